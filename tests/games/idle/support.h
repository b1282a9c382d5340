// A hero to test with, addressed by string ids.
#pragma once

#include <map>

#include "reprise/testing.h"
#include "sim/games/idle/game.h"
#include "tests/support/catch.h"

namespace reprise::idle {

const GameTable& table();

using test::must;
using test::why;
using Files = std::map<std::string, std::string>;

// To compare with, so that a failure prints the other side.
inline const std::string kNothing;

// The built-in pack.
const Content& pack(uint32_t rules_version = Game::kInfo.rules_version);
Files pack_files();
// Throws if the pack has problems.
Content load(const Files& files, uint32_t rules_version = Game::kInfo.rules_version);
// One line for each.
std::string problems_of(const Files& files);
// Replaces the first `from` in one file, which must hold it.
Files edited(Files files, const std::string& file, const std::string& from, const std::string& to);
// A small pack with any figures at all that loads.
Files random_pack(uint64_t seed);

struct Player : test::Play<Game> {
  explicit Player(const Content& with = pack(), uint64_t seed = 1);

  template <class Kind>
  [[nodiscard]] Id<Kind> id(std::string_view name) const {
    const Id<Kind> found = content->catalog.find<Kind>(name);
    if (!found) throw std::runtime_error(cat("no ", Kind::kName, ' ', name));
    return found;
  }
  [[nodiscard]] ItemId item(std::string_view name) const { return id<ItemKind>(name); }
  [[nodiscard]] SkillId skill(std::string_view name) const { return id<SkillKind>(name); }
  [[nodiscard]] ActivityId activity(std::string_view name) const { return id<ActivityKind>(name); }
  [[nodiscard]] const Activity& about(std::string_view name) const {
    return content->activities[activity(name)];
  }
  [[nodiscard]] Hero hero() const { return {*content, state}; }

  int64_t& bank(std::string_view name) { return state.bank[item(name)]; }
  int64_t& xp(std::string_view name) { return state.xp_tenths[skill(name)]; }
  int64_t& room(std::string_view name) { return state.hall.rooms[id<RoomKind>(name)]; }
  void set_level(std::string_view name, int64_t level);
  void wear(std::string_view name);
  void swear(std::string_view name) { state.god = id<GodKind>(name); }
  // Adds stacks of plain gear until there are this many.
  void fill_bank(int64_t stacks);

  void run(const Command& command) { must(apply(command)); }
  // The reason, after checking that nothing changed.
  std::string refusal(const Command& command);
  void start(std::string_view name, int64_t count = 0) { run(Start{activity(name), count}); }
  // Lets the bot play for a number of moves, on the fast path.
  void let_bot_play(Dice& dice, int moves);
};

}  // namespace reprise::idle
