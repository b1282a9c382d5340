// What the dealings read of a save, a pack and an event. It all comes from bytes, so the rules may
// be a plug-in's. check_rules.h makes sure that those bytes mean what they do here.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "service/register/register.h"
#include "sim/games/idle/game.h"

namespace reprise::dealings {

using ContentRef = std::shared_ptr<const idle::Content>;

// The pack's files as the built-in rules read them, with the pack's own catalog. The recent ones
// are kept.
Result<ContentRef> content_of(const Pack& pack);
Result<ContentRef> content_in_force(const Register& reg, Sql& sql, int64_t now);

// A commit that is booked reads these. The rest of a state is many times larger.
struct StateView {
  IdMap<idle::SkillKind, int64_t> xp_tenths;
  EnumArray<idle::Slot, idle::ItemId> worn;
  idle::Hall hall;
  idle::Wheel wheel;
  idle::Ring ring;
  std::optional<idle::Account> account;

  [[nodiscard]] int64_t debt() const { return idle::debt_of({.ring = ring, .account = account}); }
};
REPRISE_FIELDS(StateView, "Some fields of a State.", (7, xp_tenths), (8, worn), (14, hall),
               (15, wheel), (16, ring), (21, account));

struct SaveView {
  static Result<SaveView> of(const Pack& pack, std::string_view state);

  // In the best of the fighting styles.
  [[nodiscard]] int64_t level() const;

  ContentRef content;
  StateView state;
};

// Whether two states are alike in all that a commit books: their level and their dealings.
Result<bool> looks_the_same(const Pack& pack, std::string_view before, std::string_view after);

struct StatsView {
  static constexpr uint32_t kFieldOfState = 20;
  static Result<StatsView> of(std::string_view state);

  int64_t bought_in = 0;
  int64_t cashed_out = 0;
  int64_t bouts = 0;
  int64_t bouts_won = 0;
};
REPRISE_FIELDS(StatsView, "Some fields of a State's Stats.", (13, bought_in), (14, cashed_out),
               (15, bouts), (16, bouts_won));

// The only alternatives of an Event that are read, and of a Command that are read or written.
inline constexpr std::array<std::string_view, 5> kBookedEvents = {"gave", "bought_in", "cashed_out",
                                                                  "settled", "revoked"};
inline constexpr std::array<std::string_view, 5> kSentCommands = {"sync_hall", "pay_out",
                                                                  "settle_bout", "grant", "revoke"};

// The name of the alternative that some bytes hold. Empty if `one_of` has no such.
std::string_view alternative_in(const Type& one_of, std::string_view bytes);

// Whether it is among kBookedEvents.
bool is_booked(std::string_view event);
// None unless it is.
Result<std::optional<idle::Event>> booked_event(std::string_view bytes, const Catalog& catalog);

}  // namespace reprise::dealings
