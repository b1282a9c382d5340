// The calls that make one save from another.
#include <algorithm>

#include "replay/analysis/check.h"
#include "replay/run/bot.h"
#include "replay/run/catch_up.h"
#include "replay/run/import.h"
#include "service/simulator/convert.h"
#include "service/simulator/simulator.h"

namespace reprise::rpc {
namespace {

constexpr int kMostEvents = 100'000;

// A recorder, if the request asks for a replay.
class OptionalReplay {
 public:
  template <class Request>
  Status begin(const Request& request, Simulator::Opened& opened, Tick expected_ticks = {}) {
    if (!request.has_record()) return {};
    REPRISE_LET(Recording recording, recording_from(request.record()));
    recording.expected_ticks = std::clamp(expected_ticks, Tick{0}, kLastTick);
    recorder_.emplace(opened.runner, opened.save, std::move(recording));
    return {};
  }

  template <class Response>
  Status finish(Runner& runner, Response& reply) {
    if (!recorder_) return {};
    REPRISE_LET(*reply.mutable_replay(), recorder_->finish(runner));
    return {};
  }

 private:
  std::optional<Recorder> recorder_;
};

// Fills in a reply's save, tick and state hash.
template <class Request, class Response>
Status put_save(const Rules& rules, const Save& save, const Request& request, Response& reply) {
  reply.set_tick(save.tick.count);
  reply.set_state_hash(state_hash_of(save));
  return PayloadWriter(request.reply_form(), request.save())
      .write(rules, save, *reply.mutable_save());
}

constexpr Reading::Parts kStanding = Reading::kFinished | Reading::kScores;

template <class Response>
Status put_standing(const Runner& runner, Response& reply) {
  REPRISE_LET(const Reading* reading, runner.read(kStanding));
  reply.set_finished(reading->finished);
  put(reading->scores, *reply.mutable_scores());
  return {};
}

Result<PackRef> importing_pack(const Library& library, const v1::ImportSaveRequest& request) {
  std::vector<std::string> games;
  for (const Rules* rules : library.games()) {
    if (rules->description().imports_saves &&
        (request.game().empty() || request.game() == rules->info().name))
      games.emplace_back(rules->info().name);
  }
  if (games.empty())
    return fail_with(ErrorCode::kNotFound, "no game ",
                     request.game().empty() ? "" : quote(request.game()) + " ",
                     "here imports saves");
  if (games.front() != games.back())
    return fail("name the game; these import saves: ", join(games, ", "));
  return library.pack(games[0], request.rules_version(), request.content_hash());
}

// The state that the first `count` commands of a log leave, if all are legal.
Result<std::optional<std::string>> state_after(Runner runner, const CommandLog& log, size_t count) {
  runner.listen({});
  runner.record_to(nullptr);
  for (const auto& [tick, command] : std::span(log.commands).first(count)) {
    REPRISE_LET(const Issuer issuer, runner.issuer_of(command.data));
    const Status played = runner.run_to(tick).and_then(
        [&, bytes = command.data] { return runner.apply(bytes, issuer); });
    REPRISE_TRY(unless_rules_failed(played));
    if (!played) return std::nullopt;
  }
  REPRISE_LET(std::string state, runner.state_bytes());
  return state;
}

// Whether a log with no first index is the game's whole log, and not one that begins at the save.
// It is if its commands fall either side of the save just where the save's count says.
Result<bool> is_whole_log(const CommandLog& log, const Simulator::Opened& opened) {
  const Save& save = opened.save;
  if (log.first_index || save.commands_applied == 0 || log.commands.size() < save.commands_applied)
    return false;
  const auto applied = static_cast<size_t>(save.commands_applied);
  if (log.commands[applied - 1].tick > save.tick) return false;
  if (log.commands.front().tick < save.tick) return true;
  // All are on the save's own tick, so the stamps cannot tell. If they are what made this save, and
  // would change it again, either reading could be meant.
  const Result<Runner> fresh = Runner::start(opened.runner.pack(), save.seed, save.setup.data,
                                             save.epoch, opened.runner.budget());
  REPRISE_TRY(unless_rules_failed(fresh));
  if (!fresh) return false;
  REPRISE_LET(const std::optional<std::string> from_start, state_after(*fresh, log, applied));
  if (from_start != save.state->data) return false;
  REPRISE_LET(const std::optional<std::string> from_save, state_after(opened.runner, log, applied));
  if (from_save == save.state->data) return false;
  return fail(
      "it begins with the commands that made the save, so it may be the whole log or a new ",
      R"(one; write it as {"firstIndex": N, "commands": [...]}, with 0 to skip them or )", applied,
      " to apply them again");
}

// Plays the request's log or bot, and returns the commands that were applied.
Result<CommandLog> play(const v1::SimulateRequest& request, Simulator::Opened& opened,
                        Tick last_tick, v1::SimulateResponse& reply) {
  Runner& runner = opened.runner;
  CommandLog applied;
  if (request.has_bot_seed()) {
    REPRISE_TRY(
        play_bot(runner, request.bot_seed(), last_tick, request.return_log() ? &applied : nullptr));
    return applied;
  }
  REPRISE_LET(CommandLog log, at(log_from(opened.rules(), request.log()), "log"));
  REPRISE_LET(const bool whole, at(is_whole_log(log, opened), "log"));
  if (whole) log.first_index = 0;
  REPRISE_LET(const size_t first, resume_index(runner, log));
  size_t next = first;
  REPRISE_LET(const std::optional<Refusal> refusal, play_log(runner, log, next, last_tick, true));
  if (refusal) {
    put(*refusal, *reply.mutable_refusal());
  } else {
    REPRISE_TRY(runner.run_to(last_tick));
    reply.set_left_count(log.commands.size() - next);
  }
  applied.commands.assign(log.commands.begin() + static_cast<ptrdiff_t>(first),
                          log.commands.begin() + static_cast<ptrdiff_t>(next));
  return applied;
}

Result<int64_t> end_of_absence(const Simulator& sim, const v1::AdvanceOfflineRequest& request,
                               const Runner& runner) {
  if (!request.has_away()) return sim.now_of(request);
  REPRISE_LET(const int64_t away, at(millis_from(request.away()), "away"));
  const int64_t now = time_of(runner) + away;
  if (Timestamp::from_millis(now).millis() != now)
    return at<int64_t>(fail("it ends after the year 9999"), "away");
  return now;
}

}  // namespace

Status new_save(const Simulator& sim, const v1::NewSaveRequest& request, v1::NewSaveResponse& reply,
                const Call& call) {
  const Budget budget = sim.budget(call);
  REPRISE_LET(const PackRef pack,
              sim.library.pack(request.game(), request.rules_version(), request.content_hash()));
  REPRISE_LET(const std::string setup,
              at(bytes_from(pack->rules.setup_type(), request.setup()), "setup"));
  REPRISE_LET(const int64_t now, sim.now_of(request));
  const uint64_t seed = request.has_seed() ? request.seed() : sim.seed_for(pack->rules);
  REPRISE_LET(const Runner runner,
              Runner::start(pack, seed, setup, Timestamp::from_millis(now), budget));
  REPRISE_LET(Save save, runner.snapshot());
  sim.sealer(call).seal(save);
  reply.set_state_hash(state_hash_of(save));
  return PayloadWriter(request.reply_form(), request.setup())
      .write(pack->rules, save, *reply.mutable_save());
}

Status import_save(const Simulator& sim, const v1::ImportSaveRequest& request,
                   v1::ImportSaveResponse& reply, const Call& call) {
  REPRISE_LET(const PackRef pack, importing_pack(sim.library, request));
  REPRISE_LET(ImportedSave imported,
              import_file(pack, request.file(),
                          request.has_seed() ? request.seed() : sim.seed_for(pack->rules)));
  sim.sealer(call).seal(imported.save);
  reply.mutable_notes()->Assign(imported.notes.begin(), imported.notes.end());
  return PayloadWriter(request.reply_form(), {})
      .write(pack->rules, imported.save, *reply.mutable_save());
}

Status simulate(const Simulator& sim, const v1::SimulateRequest& request,
                v1::SimulateResponse& reply, const Call& call) {
  const Budget budget = sim.budget(call, request.plain());
  REPRISE_LET(Simulator::Opened opened, at(sim.open(request.save(), budget), "save"));
  Runner& runner = opened.runner;
  const Tick ticks{request.ticks()};
  if (ticks < Tick{0} || ticks > kLastTick - runner.tick())
    return fail_with(ticks < Tick{0} ? ErrorCode::kInvalid : ErrorCode::kTooLarge,
                     "ticks: it must be from 0 to ", (kLastTick - runner.tick()).count);
  OptionalReplay replay;
  REPRISE_TRY(replay.begin(request, opened, ticks));

  const PayloadWriter payloads(request.reply_form(), request.save());
  const Type& event_type = runner.rules().event_type();
  const auto hear = [&](Tick tick, std::string_view event) {
    if (reply.events_size() == kMostEvents) {
      reply.set_omitted_event_count(reply.omitted_event_count() + 1);
      return;
    }
    v1::TimedEvent& timed = *reply.add_events();
    timed.set_tick(tick.count);
    static_cast<void>(payloads.write(event_type, std::string(event), *timed.mutable_event()));
  };
  if (request.return_events()) runner.listen({Listening::kAll, hear});

  REPRISE_LET(const CommandLog applied, play(request, opened, runner.tick() + ticks, reply));
  if (request.return_log())
    REPRISE_TRY(payloads.write(opened.rules().log_type(), encode(applied), *reply.mutable_log()));
  reply.set_applied_count(runner.envelope().commands_applied - opened.save.commands_applied);
  REPRISE_TRY(replay.finish(runner, reply));
  REPRISE_TRY(put_standing(runner, reply));
  REPRISE_LET(const Save save, runner.child_of(opened.save));
  return put_save(opened.rules(), save, request, reply);
}

Status verify_save(const Simulator& sim, const v1::VerifySaveRequest& request,
                   v1::VerifySaveResponse& reply, const Call& call) {
  const Budget budget = sim.budget(call, request.plain());
  REPRISE_LET(Simulator::Opened opened, at(sim.open_to_seal(request.save(), budget, call), "save"));
  const Rules& rules = opened.rules();
  REPRISE_LET(const CommandLog log, at(log_from(rules, request.log()), "log"));
  REPRISE_LET(const Claim claim, at(claim_from(rules, request.claim()), "claim"));
  REPRISE_LET(const std::vector<std::string> server_commands,
              at(commands_from(rules, request.server_commands()), "serverCommands"));
  VerifyClock clock;
  REPRISE_LET(clock.now, sim.now_of(request));
  if (request.has_tolerance()) {
    REPRISE_LET(clock.tolerance, at(millis_from(request.tolerance()), "tolerance"));
  }
  OptionalReplay replay;
  REPRISE_TRY(replay.begin(request, opened));

  REPRISE_LET(Judgement judged,
              verify(opened.runner, opened.save, log, claim, clock, server_commands, kStanding));
  put_judgement(judged, claim, reply);
  REPRISE_LET(const Origin origin, origin_of(opened.runner.pack(), opened.save, opened.sealed));
  reply.set_origin(static_cast<v1::Origin>(origin));
  set_millis(*reply.mutable_now(), clock.now);
  REPRISE_TRY(replay.finish(opened.runner, reply));
  REPRISE_TRY(put_standing(opened.runner, reply));
  sim.sealer(call).seal(judged.true_save);
  return put_save(rules, judged.true_save, request, reply);
}

Status advance_offline(const Simulator& sim, const v1::AdvanceOfflineRequest& request,
                       v1::AdvanceOfflineResponse& reply, const Call& call) {
  const Budget budget = sim.budget(call, request.plain());
  REPRISE_LET(Simulator::Opened opened, at(sim.open_to_seal(request.save(), budget, call), "save"));
  Runner& runner = opened.runner;
  const Rules& rules = opened.rules();
  REPRISE_LET(const std::vector<std::string> commands,
              at(commands_from(rules, request.commands()), "commands"));
  REPRISE_LET(const std::vector<std::string> server_commands,
              at(commands_from(rules, request.server_commands()), "serverCommands"));
  REPRISE_LET(const int64_t now, end_of_absence(sim, request, runner));
  OptionalReplay replay;
  REPRISE_TRY(replay.begin(request, opened));

  REPRISE_LET(const CaughtUp caught, catch_up(runner, now));
  for (size_t i = 0; i < commands.size(); ++i) {
    REPRISE_LET(const std::optional<std::string> refusal, runner.offer(commands[i]));
    if (refusal)
      put(refusal_of(rules, i, runner.tick(), commands[i], *refusal), *reply.add_refusals());
  }
  REPRISE_TRY(apply_server_commands(runner, server_commands));

  REPRISE_TRY(put_recap(rules, caught, PayloadWriter(request.reply_form(), request.save()), reply));
  set_millis(*reply.mutable_now(), now);
  REPRISE_TRY(replay.finish(runner, reply));
  REPRISE_LET(Save save, runner.child_of(opened.save));
  sim.sealer(call).seal(save);
  return put_save(rules, save, request, reply);
}

Status upgrade_save(const Simulator& sim, const v1::UpgradeSaveRequest& request,
                    v1::UpgradeSaveResponse& reply, const Call& call) {
  const Budget budget = sim.budget(call);
  REPRISE_LET(Simulator::Opened opened, at(sim.open_to_seal(request.save(), budget, call), "save"));
  REPRISE_LET(const PackRef next,
              sim.library.pack(opened.save.game, request.rules_version(), request.content_hash()));
  OptionalReplay replay;
  REPRISE_TRY(replay.begin(request, opened));
  const Rules& old_rules = opened.rules();
  REPRISE_TRY(opened.runner.upgrade(next));

  REPRISE_LET(Save save, opened.runner.child_of(opened.save));
  REPRISE_LET(const std::vector<Difference> changes,
              diff_bytes(old_rules.state_type(), opened.save.state->data, next->rules.state_type(),
                         save.state->data));
  put(changes, *reply.mutable_changes());
  reply.set_old_content_hash(opened.save.content_hash);
  reply.set_content_hash(next->hash);
  reply.set_old_rules_version(opened.save.rules_version);
  reply.set_rules_version(save.rules_version);
  REPRISE_TRY(replay.finish(opened.runner, reply));
  sim.sealer(call).seal(save);
  return PayloadWriter(request.reply_form(), request.save())
      .write(next->rules, save, *reply.mutable_save());
}

}  // namespace reprise::rpc
