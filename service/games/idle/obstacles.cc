#include "service/games/idle/obstacles.h"

#include "service/games/ring/bout_calls.h"
#include "service/games/ring/bout_message.h"

namespace reprise::dealings {
namespace {

template <class... Parts>
Obstacle because(v1::Obstacle kind, const Contender& side, const Parts&... parts) {
  return {kind, cat(quote(side.account->player), parts...)};
}

Obstacle resting(v1::Obstacle kind, const Contender& side, int64_t until, std::string_view what) {
  return because(kind, side, " may not ", what, " again for ",
                 (until - side.account->now + 999) / 1000, " s");
}

Obstacle slot_locked(v1::Obstacle kind, const Contender& side, idle::Slot slot) {
  return {kind, cat("the ", slot_name(slot), " slot of ", quote(side.account->player),
                    " is locked until a loss is collected")};
}

}  // namespace

Result<Contender> Contender::of(Register& reg, const PlayerAccount& account,
                                std::span<const Activation> activations) {
  const Budget budget;
  REPRISE_LET(Player player, read_player(account.sql, account.player));
  REPRISE_LET(Runner runner, reg.load(player.head, budget));
  REPRISE_LET(const std::vector<Patch> patches,
              patches_due(reg.sim.library, *runner.pack(), activations, account.now));
  Status moved;
  for (const Patch& patch : patches) {
    moved = runner.upgrade(patch.pack);
    REPRISE_TRY(unless_rules_failed(moved));
  }
  if (!moved)
    return refuse("the save of ", quote(player.id),
                  " cannot move to the active pack: ", moved.error().message);
  if (!patches.empty()) {
    REPRISE_LET(player.head.state->data, runner.state_bytes());
  }
  REPRISE_LET(SaveView view, SaveView::of(*runner.pack(), player.head.state->data));
  REPRISE_LET(const Fighter fighter, ring::fighter_of(runner));
  return Contender{std::move(view), &account, fighter_message(fighter), player.hidden};
}

std::vector<idle::Slot> Contender::stakes() const {
  std::vector<idle::Slot> slots;
  for (const idle::Slot slot : kEnumValues<idle::Slot>) {
    if (can_be_lost(slot) && state.worn[slot]) slots.push_back(slot);
  }
  return slots;
}

std::optional<Obstacle> obstacle_between(const Contender& caller, const Contender& called) {
  constexpr std::string_view kOutside = " has not stepped into the ring";
  if (!caller.state.ring.open) return because(v1::OBSTACLE_CALLER_OUTSIDE, caller, kOutside);
  if (caller.hidden) return because(v1::OBSTACLE_CALLER_HIDDEN, caller, " is hidden");
  if (!called.state.ring.open) return because(v1::OBSTACLE_CALLED_OUTSIDE, called, kOutside);
  if (called.hidden) return because(v1::OBSTACLE_CALLED_HIDDEN, called, " is hidden");
  const PlayerAccount& ours = *caller.account;
  const PlayerAccount& theirs = *called.account;
  if (theirs.now - theirs.seen > kLongestAbsenceMs)
    return because(v1::OBSTACLE_CALLED_AWAY, called, " has been away for more than 7 days");
  if (ours.in_debt()) return because(v1::OBSTACLE_CALLER_IN_DEBT, caller, " is in debt");
  if (theirs.in_debt()) return because(v1::OBSTACLE_CALLED_IN_DEBT, called, " is in debt");
  if (const int64_t until = ours.record.may_call_at; ours.now < until)
    return resting(v1::OBSTACLE_CALLER_RESTING, caller, until, "call anyone out");
  if (const int64_t until = theirs.record.may_be_called_at; theirs.now < until)
    return resting(v1::OBSTACLE_CALLED_RESTING, called, until, "be called out");
  return std::nullopt;
}

std::optional<Obstacle> obstacle_in(idle::Slot slot, const Contender& caller,
                                    const Contender& called) {
  if (!caller.state.worn[slot]) {
    return because(v1::OBSTACLE_NO_STAKE, caller, " wears nothing to stake in the ",
                   slot_name(slot), " slot");
  }
  if (caller.worth(slot) < called.worth(slot)) {
    return Obstacle{v1::OBSTACLE_SMALL_STAKE,
                    cat("the stake, ", caller.worn(slot), ", is worth ", caller.worth(slot),
                        " coins, and the prize ", called.worth(slot))};
  }
  if (caller.account->is_locked(slot)) return slot_locked(v1::OBSTACLE_CALLER_LOCKED, caller, slot);
  if (called.account->is_locked(slot)) return slot_locked(v1::OBSTACLE_CALLED_LOCKED, called, slot);
  return std::nullopt;
}

}  // namespace reprise::dealings
