// MovePlayers: taking dormant players to the pack in force, so that their old rules can go.
#include "service/register/roster.h"
#include "service/register/trial.h"
#include "service/register/turn.h"

namespace reprise::rpc {
namespace {

enum class Moved : uint8_t { kNo, kYes, kTooActive, kOwedTime };

// A move plays no tick, since a device may hold a log of that time. So it must wait while a
// catch-up would pay some under an earlier pack. Time past the cap is held, not given up, for the
// same reason.
Result<bool> take_due_patches(Turn& turn) {
  const Runner& runner = turn.runner();
  const int64_t now = turn.seen().now;
  int64_t held = turn.seen().player.context.held_at(now);
  if (runner.info().clock == Clock::kAlwaysOn) {
    REPRISE_LET(held, unaccounted(runner, now, held));
    const int64_t last = turn.patches().back().time;
    if (last > turn.time_of_last_fix() && last_tick_by(runner, last - held) > runner.tick())
      return false;
  }
  turn.hold(held);
  REPRISE_TRY(turn.take_patches_by(now));
  return true;
}

struct Mover {
  Register& reg;
  const Call& call;
  int64_t now;
  int64_t active_by;
  bool is_dry_run;

  [[nodiscard]] Result<Moved> move(const std::string& player) const {
    constexpr int kMostAttempts = 4;
    const RequestId id = RequestId::none();
    for (int attempts = 0; attempts < kMostAttempts; ++attempts) {
      REPRISE_LET(TurnInputs seen, read_turn_inputs(reg, player, id, now, std::nullopt, call));
      if (seen.player.active_at > active_by) break;
      // It is this player's trouble, where a turn would take it for the replica's.
      REPRISE_TRY(reg.sim.library.rules(seen.player.game, seen.player.head.rules_version));
      // They land when a device is there to hear of them, and after its log.
      seen.waiting.clear();
      Turn turn(reg, id, std::move(seen), call);
      REPRISE_TRY(turn.begin());
      if (turn.patches().empty()) return Moved::kNo;
      REPRISE_LET(const bool taken, take_due_patches(turn));
      if (!taken) return Moved::kOwedTime;
      if (!turn.upgrade_error().empty())
        return fail_with(ErrorCode::kRefused, turn.upgrade_error());
      if (is_dry_run) return Moved::kYes;
      REPRISE_LET(const std::optional<Save> stored,
                  turn.conclude({.change = Change::kMoved, .writer = call.caller.name}, {}));
      if (stored) return Moved::kYes;
    }
    return Moved::kTooActive;
  }
};

// Those who pass the filter, idle or not, and are not on the pack in force.
Result<std::vector<v1::ListedPlayer>> players_behind(Register& reg, PlayerFilter filter,
                                                     const std::string& last, int64_t most,
                                                     int64_t now) {
  const Library& library = reg.sim.library;
  REPRISE_TRY(library.rules(filter.game));
  REPRISE_LET(const auto activations, reg.store->get<std::vector<Activation>>([&](Sql& sql) {
    return read_activations(sql, filter.game);
  }));
  filter.except_rules = rules_in_force(library, filter.game, activations, now);
  REPRISE_TRY(reg.check_playable(filter.game, filter.except_rules));
  REPRISE_LET(const PackRef target, active_pack(library, filter.game, activations, now));
  filter.except_hash = target->hash;
  filter.active_by = kMaxInt64;
  return reg.store->get<std::vector<v1::ListedPlayer>>(
      [&](Sql& sql) { return read_roster(sql, filter, last, most); });
}

}  // namespace

Status move_players(Register& reg, const v1::MovePlayersRequest& request,
                    v1::MovePlayersResponse& reply, const Call& call) {
  REPRISE_TRY(check_name("filter.game", request.filter().game()));
  REPRISE_TRY(check_name("pageToken", request.page_token(), 0));
  REPRISE_LET(const Page page, Page::of("", request.page_size()));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(const PlayerFilter filter, PlayerFilter::of(request.filter(), now));
  REPRISE_LET(const std::vector<v1::ListedPlayer> players,
              players_behind(reg, filter, request.page_token(), page.size, now));
  if (std::ssize(players) == page.size) reply.set_next_page_token(players.back().player());

  const Mover mover{reg, call, now,
                    request.filter().has_idle_for() ? filter.active_by : now - reg.options.grace_ms,
                    request.dry_run()};
  std::vector<Result<Moved>> outcomes(players.size());
  call.pool.for_each(players.size(), [&](size_t i) {
    outcomes[i] = call.cancelled && call.cancelled()
                      ? fail_with(ErrorCode::kCancelled, "the move was cancelled")
                      : mover.move(players[i].player());
  });
  for (size_t i = 0; i < players.size(); ++i) {
    if (outcomes[i]) {
      if (*outcomes[i] == Moved::kYes) reply.set_moved_count(reply.moved_count() + 1);
      if (*outcomes[i] == Moved::kTooActive) reply.set_active_count(reply.active_count() + 1);
      if (*outcomes[i] == Moved::kOwedTime) reply.set_owed_count(reply.owed_count() + 1);
      continue;
    }
    REPRISE_LET(auto stuck, as_stuck(reg, players[i], Failure(outcomes[i].error())));
    if (stuck) *reply.add_stuck() = std::move(*stuck);
  }
  return {};
}

}  // namespace reprise::rpc
