// CatchUp: time away, in a leg for each pack that was in force.
#include "service/register/turn.h"

namespace reprise::rpc {
namespace {

Status run_legs(Turn& turn, int64_t already_lost_to_cap, const PayloadWriter& payloads,
                v1::CatchUpResponse& reply) {
  Runner& runner = turn.runner();
  const GameInfo& info = runner.info();
  const int64_t now = turn.seen().now;
  REPRISE_LET(const Tick cap_ticks, cap_of(runner));
  const int64_t cap = info.clock == Clock::kAlwaysOn ? ticks_to_millis(info, cap_ticks) : 0;
  // The cap is on the whole absence, not on each leg of it.
  const int64_t held = std::max(turn.seen().player.context.held_at(now), already_lost_to_cap);
  REPRISE_LET(const int64_t lost, unaccounted(runner, now, held));
  spill(runner, lost);
  turn.hold(0);
  const auto run_leg = [&](int64_t until, int64_t lost_ms) -> Status {
    REPRISE_LET(CaughtUp caught, catch_up(runner, until));
    caught.add_loss(lost_ms, cap);
    v1::Leg& leg = *reply.add_legs();
    leg.set_content_hash(runner.pack()->hash);
    leg.set_rules_version(runner.info().rules_version);
    return put_recap(runner.pack()->rules, caught, payloads, leg);
  };
  const int64_t reached = info.clock == Clock::kAlwaysOn ? time_of(runner) : now;
  REPRISE_TRY(turn.take_patches_by(std::max(reached, turn.time_of_last_fix())));
  while (!turn.patches().empty()) {
    const int64_t until = turn.patches().front().time;
    if (until > time_of(runner)) REPRISE_TRY(run_leg(until, 0));
    REPRISE_TRY(turn.take_patches_by(until));
  }
  return run_leg(now, lost);
}

}  // namespace

Status catch_up_player(Register& reg, const v1::CatchUpRequest& request, v1::CatchUpResponse& reply,
                       const Call& call) {
  const PayloadWriter payloads(request.reply_form(), {});
  REPRISE_LET(const int64_t already_lost_to_cap,
              at(millis_from(request.already_lost_to_cap()), "alreadyLostToCap"));
  return take_turn(reg, request, std::nullopt, reply, call, [&](Turn& turn) -> Result<bool> {
    if (request.only_if_writer() && turn.is_anothers(request.device())) {
      reply.set_superseded(true);
      REPRISE_TRY(reg.put_head(turn.parent(), payloads, call, *reply.mutable_head()));
      return true;
    }
    REPRISE_TRY(run_legs(turn, already_lost_to_cap, payloads, reply));
    return turn.finish({.change = Change::kCaughtUp, .writer = request.device()}, {}, payloads,
                       reply);
  });
}

}  // namespace reprise::rpc
