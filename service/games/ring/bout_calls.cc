#include "service/games/ring/bout_calls.h"

#include <atomic>

#include "service/games/ring/bout_message.h"
#include "service/simulator/batch.h"
#include "sim/games/ring/game.h"

namespace reprise::ring {
namespace {

Result<Fighter> fighter_from(const Simulator& sim, const v1::Fighter& figures,
                             const v1::Payload* save) {
  Fighter fighter{figures.attack(), figures.strength(), figures.defence(), figures.swing_ticks(),
                  figures.max_hp()};
  if (save != nullptr) {
    const Budget budget;
    REPRISE_LET(const Simulator::Opened opened, sim.open(*save, budget));
    REPRISE_LET(fighter, fighter_of(opened.runner));
  }
  REPRISE_TRY(check_fighter(fighter));
  return fighter;
}

template <class Request>
Result<std::pair<Fighter, Fighter>> fighters_from(const Simulator& sim, const Request& request) {
  REPRISE_LET(const Fighter caller,
              at(fighter_from(sim, request.caller(),
                              request.has_caller_save() ? &request.caller_save() : nullptr),
                 "caller"));
  REPRISE_LET(const Fighter called,
              at(fighter_from(sim, request.called(),
                              request.has_called_save() ? &request.called_save() : nullptr),
                 "called"));
  return std::pair(caller, called);
}

Result<std::string> record_bout(const Simulator& sim, const Setup& setup, uint32_t seed, Tick ticks,
                                const v1::RecordOptions& options, const Call& call) {
  const Budget budget;
  REPRISE_LET(const PackRef pack, sim.library.pack(Game::kInfo.name));
  REPRISE_LET(Runner runner, Runner::start(pack, seed, encode(setup), {}, budget));
  REPRISE_LET(Recording recording, recording_from(options));
  recording.signer = sim.sealer(call).signer();
  REPRISE_LET(Save start, runner.snapshot());
  Recorder recorder(runner, std::move(start), std::move(recording));
  REPRISE_TRY(runner.run_to(ticks));
  return recorder.finish(runner);
}

Status estimate_odds(const Simulator& sim, const v1::EstimateOddsRequest& request,
                     v1::EstimateOddsResponse& reply, const Call& call) {
  // Even of the longest bouts, this many take only some milliseconds.
  constexpr uint64_t kShare = 2048;
  REPRISE_LET(const auto fighters, fighters_from(sim, request));
  if (request.bouts() == 0) return fail("bouts: it must be at least 1");
  const auto count = request.plain() ? count_wins_plain : count_wins;
  std::atomic<uint32_t> wins = 0;
  std::atomic<bool> cancelled = false;
  call.pool.for_each((request.bouts() + kShare - 1) / kShare, [&](size_t share) {
    if (cancelled || (call.cancelled && call.cancelled())) {
      cancelled = true;
      return;
    }
    const uint64_t first = share * kShare;
    wins += count(fighters.first, fighters.second, static_cast<uint32_t>(first),
                  static_cast<uint32_t>(std::min(kShare, request.bouts() - first)));
  });
  if (cancelled) return fail_with(ErrorCode::kCancelled, "the count was cancelled");
  reply.set_bouts(request.bouts());
  reply.set_caller_wins(wins);
  reply.set_called_wins(request.bouts() - wins);
  return {};
}

Lane bout_lane(const v1::ResolveBoutRequest& request) {
  return request.has_record() || request.has_caller_save() || request.has_called_save()
             ? Lane::kShort
             : Lane::kAtOnce;
}

}  // namespace

Result<Fighter> fighter_of(const Runner& runner) {
  if (!runner.rules().description().has_fighter)
    return fail_with(ErrorCode::kRefused, "a save of ", runner.envelope().game, " has no fighter");
  REPRISE_LET(const Reading* reading, runner.read(Reading::kFighter));
  return reading->fighter;
}

Status resolve_bout(const Simulator& sim, const v1::ResolveBoutRequest& request,
                    v1::ResolveBoutResponse& reply, const Call& call) {
  REPRISE_LET(const auto fighters, fighters_from(sim, request));
  const auto& [caller, called] = fighters;
  const uint32_t seed =
      request.has_seed() ? request.seed() : static_cast<uint32_t>(sim.draw_seed());
  // One for each thread, so that a bout allocates nothing but its reply.
  thread_local std::vector<Blow> blows;
  const BoutResult outcome = fight_and_list(caller, called, seed, blows);
  if (!request.omit_blows()) {
    reply.mutable_blows()->Reserve(static_cast<int>(blows.size()));
    for (const Blow& blow : blows) put_blow(blow, *reply.add_blows());
  }
  put_outcome(caller, called, outcome, reply);
  reply.set_seed(seed);
  if (request.has_record()) {
    REPRISE_LET(*reply.mutable_replay(), record_bout(sim, {caller, called}, seed,
                                                     Tick{outcome.ticks}, request.record(), call));
  }
  return {};
}

void add_bout_methods(const Simulator& sim, Methods& methods) {
  // Each blow would otherwise be an allocation of its own.
  methods.add(sim, resolve_bout, bout_lane).uses_arena = true;
  const auto bouts =
      batch<resolve_bout, v1::BatchResolveBoutsRequest, v1::BatchResolveBoutsResponse>;
  methods.add(sim, bouts, Lane::kLong).uses_arena = true;
  methods.add(sim, estimate_odds, Lane::kLong);
}

}  // namespace reprise::ring
