// Sets scenes in Mossvale's built-in world.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reprise/testing.h"
#include "sim/games/mossvale/rules.h"
#include "tests/support/catch.h"

namespace reprise::mossvale {

const GameTable& table();

using test::must;
using test::why;

// The smallest step that a position can take.
inline constexpr Fixed kHair{1};

constexpr Fixed px(int64_t n) { return Fixed::whole(n); }
constexpr Vec2 px(int64_t x, int64_t y) { return {px(x), px(y)}; }

// The middle crossroads, with open paths on four sides and nobody in sight.
inline constexpr Vec2 kCrossroads = px(576, 848);

inline const Content& pack() {
  static const Content kPack = test::load_content<Game>(test::builtin_files(table()));
  return kPack;
}

struct Edit {
  std::string file;
  std::string from;
  std::string to;
};

// The built-in files, with the first match of each edit replaced.
inline std::vector<ContentFile> edited(const std::vector<Edit>& edits) {
  std::vector<ContentFile> files = test::builtin_files(table());
  for (const Edit& edit : edits) {
    std::string& text = std::ranges::find(files, edit.file, &ContentFile::name)->data.data;
    text.replace(text.find(edit.from), edit.from.size(), edit.to);
  }
  return files;
}

template <class Kind>
Id<Kind> id_of(std::string_view name) {
  const Id<Kind> id = pack().catalog.find<Kind>(name);
  REQUIRE(id);
  return id;
}

struct Session : test::Play<Game> {
  explicit Session(const Content& world = pack()) : Play(world) {}

  Hero& hero() { return state.world.hero; }
  Enemy& enemy(std::string_view name) {
    return state.world.enemies[id_of<EnemyKind>(name).index()];
  }
  [[nodiscard]] Hud shown() const { return must(hud(*content, {}, saved())); }
  void run(const Command& command) { must(apply(command)); }

  // Stands the hero at the crossroads, and an enemy this far from there.
  Enemy& meet(std::string_view name, Vec2 offset) {
    hero().position = kCrossroads;
    enemy(name).position = kCrossroads + offset;
    return enemy(name);
  }

  void slay(std::string_view name) {
    Enemy& foe = meet(name, {});
    foe.hp = 1;
    hero().cooldown_ticks = 0;
    run(Attack{});
  }

  void take(std::string_view name) {
    hero().position = content->pickups[id_of<PickupKind>(name)].position;
    step();
  }

  // What the villager says.
  std::string visit(std::string_view name) {
    hero().position = content->villagers[id_of<VillagerKind>(name)].position;
    run(Talk{});
    const Speech speech = shown().speech.value();
    run(Resume{});
    return speech.text;
  }

  // The reason, having checked that the refusal left no trace.
  std::string refusal(const Command& command) {
    const State before = state;
    const size_t events_before = heard.size();
    const Status status = apply(command);
    CHECK(test::differences(before, state, content->catalog).empty());
    CHECK(heard.size() == events_before);
    return why(status);
  }

  // Lets the bot make one move.
  void let_bot(Dice& dice) {
    const BotMove<Command> move = Game::bot(*content, saved(), dice);
    if (move.command) run(*move.command);
    step(move.wait.count);
  }
};

using Texts = std::vector<std::string>;

}  // namespace reprise::mossvale
