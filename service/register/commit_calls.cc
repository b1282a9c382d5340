// CommitSave and CatchUp. Each reads a player, plays outside any transaction, and stores the result
// by compare and swap. Play is a pure function of what was read, so a retry gets its first reply by
// playing the same again from the history.
#include <algorithm>

#include "replay/recorder.h"
#include "service/register/register.h"
#include "sim/kernel/rename.h"

namespace reprise::rpc {
namespace {

constexpr size_t kLargestEvidence = size_t{8} << 20U;
constexpr int64_t kMostDelivered = 1000;
constexpr int kMostAttempts = 16;

// All that a turn of play depends on, beside its request.
struct Situation {
  Player player;
  std::vector<Activation> activations;
  std::vector<Queued> waiting;
  int64_t now = 0;
  bool is_retry = false;
};

Result<Situation> read_situation(Sql& sql, const Library& library, const std::string& player,
                                 const RequestId& id, int64_t now) {
  Situation seen{.now = now};
  REPRISE_LET(const std::optional<Outcome> first, id.recall(sql));
  REPRISE_LET(seen.player, read_player(sql, player));
  REPRISE_LET(seen.activations, read_activations(sql, seen.player.game));
  const auto counter = static_cast<uint64_t>(first ? first->number : 0);
  REPRISE_LET(seen.waiting, read_queue(sql, player, counter, counter, 0, kMostDelivered));
  if (!first) return seen;
  if (counter > seen.player.head.counter)
    return fail_with(ErrorCode::kNotFound,
                     "the player that this request wrote to has been deleted");
  REPRISE_LET(seen.player.head, rebuild_save(sql, library, player, counter - 1));
  seen.activations.resize(std::min<size_t>(first->activations, seen.activations.size()));
  seen.now = first->now;
  seen.is_retry = true;
  return seen;
}

// One player's save on its way to the next.
class Turn {
 public:
  Turn(Register& reg, Situation seen, Budget budget)
      : reg_(reg), seen_(std::move(seen)), budget_(std::move(budget)) {}
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  Status begin() {
    REPRISE_LET(runner_, reg_.load(seen_.player.head, budget_));
    REPRISE_LET(patches_,
                patches_due(reg_.sim.library, *runner_->pack(), seen_.activations, seen_.now));
    scores_before_ = runner_->scores();
    runner_->record_to(&log_);
    listen();
    return {};
  }

  [[nodiscard]] const Situation& seen() const { return seen_; }
  [[nodiscard]] const Save& parent() const { return seen_.player.head; }
  [[nodiscard]] const std::vector<Patch>& patches() const { return patches_; }
  Runner& runner() { return *runner_; }

  // A save that cannot move plays on where it is, and nothing is lost.
  void upgrade(const Patch& patch) {
    const Status moved = runner_->upgrade(patch.pack);
    upgrade_error_ = moved ? "" : printable(moved.error().message);
  }

  [[nodiscard]] bool is_anothers(std::string_view device) const {
    return !seen_.is_retry && !seen_.player.writer.empty() && seen_.player.writer != device;
  }

  // Recording is left out of every honest commit, so this plays the log once more.
  [[nodiscard]] Result<std::string> record(const CommandLog& log, const Claim& claim,
                                           VerifyClock clock) const {
    Save start = parent();
    REPRISE_LET(Runner runner, reg_.load(start, budget_));
    Recorder recorder(runner, start, {});
    REPRISE_TRY(verify(runner, start, log, claim, clock));
    return recorder.finish(runner);
  }

  // A device is never sent to update when its save could not.
  [[nodiscard]] bool is_past_grace() const {
    if (patches_.empty() || seen_.now - patches_.front().time <= reg_.options.grace_ms)
      return false;
    Runner trial = *runner_;
    trial.record_to(nullptr);
    return std::ranges::any_of(
        patches_, [&](const Patch& patch) { return trial.upgrade(patch.pack).has_value(); });
  }

  // Applies the server commands, and stores the save unless this is a retry. `more` adds to the
  // same write. Returns false if another write got there first.
  template <class Response>
  Result<bool> finish(Entry entry, const RequestId& id, const Store::Work& more,
                      const PayloadWriter& payloads, const Call& call, Response& reply) {
    deliver();
    Save save = runner_->child_of(parent());
    entry.time = seen_.now;
    entry.actions = std::move(log_.actions);
    if (!seen_.is_retry) {
      REPRISE_LET(const bool stored, store(NextHead(save, std::move(entry)), id, more));
      if (!stored) return false;
    }
    reply.set_upgrade_error(upgrade_error_);
    REPRISE_TRY(
        reg_.put_commands(save.game, delivered_, payloads, *reply.mutable_server_commands()));
    REPRISE_TRY(reg_.put_head(std::move(save), payloads, call, *reply.mutable_head()));
    return true;
  }

 private:
  void listen() {
    if (reg_.hooks_for(seen_.player.game) != nullptr)
      runner_->listen(listener_for(Listening::kNotable, hear_));
  }

  // A command was checked against the pack of its day. One that names an id that has gone since
  // keeps waiting, where support can see it.
  void deliver() {
    const Type& type = *runner_->table().command.type;
    listen();  // A catch-up has put its own listener in the place of ours.
    for (Queued& queued : seen_.waiting) {
      delivering_ = queued.number;
      Result<Value> command = value_from_bytes(type, queued.sent.command.data);
      if (!command || !carry_ids(type, runner_->pack()->catalog, *command)) continue;
      queued.sent.command.data = value_to_bytes(type, *command);
      queued.applied_counter = parent().counter + 1;
      if (runner_->apply(queued.sent.command.data, Issuer::kServer))
        delivered_.push_back(std::move(queued));
    }
  }

  Result<bool> store(NextHead next, const RequestId& id, const Store::Work& more) {
    next.scores_before = scores_before_;
    next.scores = runner_->scores();
    const Outcome outcome{static_cast<int64_t>(next.entry.counter), seen_.now,
                          seen_.activations.size()};
    const int64_t time = reg_.sim.clock();
    bool lost = false;
    const Status written = reg_.store->write([&](Sql& sql) -> Status {
      REPRISE_LET(const bool first, id.claim(sql, outcome, time));
      REPRISE_LET(const bool moved, first ? move_head(sql, seen_.player, next) : false);
      lost = !moved;
      if (lost) return fail_with(ErrorCode::kRefused, "another write came first");
      for (const Queued& queued : delivered_) {
        REPRISE_TRY(sql.run(
            "UPDATE server_commands SET applied_counter = $2, record = $3 WHERE number = $1",
            {queued.number, queued.applied_counter, Blob{encode(queued.sent)}}));
      }
      if (Hooks* hooks = reg_.hooks_for(seen_.player.game)) {
        REPRISE_TRY(hooks->played(sql, {seen_.player.id, *runner_, next.entry.counter, seen_.now},
                                  heard_, delivered_));
      }
      return more ? more(sql) : Status();
    });
    if (!lost || written.error().code == ErrorCode::kUnavailable) REPRISE_TRY(Status(written));
    return !lost;
  }

  Register& reg_;
  Situation seen_;
  Budget budget_;
  std::optional<Runner> runner_;
  std::vector<Patch> patches_;
  std::vector<Score> scores_before_;
  ActionLog log_;
  std::vector<Queued> delivered_;
  std::string upgrade_error_;
  std::vector<PlayedEvent> heard_;
  int64_t delivering_ = 0;
  std::function<void(Tick, const void*)> hear_ = [this](Tick /*tick*/, const void* event) {
    heard_.push_back({Object(runner_->table().event, event), delivering_});
  };
};

// Calls `attempt(Turn&, RequestId)` until it says that it is done.
template <class Request, class Response, class Attempt>
Status take_turn(Register& reg, const Request& request, Response& reply, const Call& call,
                 Attempt attempt) {
  REPRISE_TRY(check_name("device", request.device()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  for (int attempts = 0; attempts < kMostAttempts; ++attempts) {
    REPRISE_LET(Situation seen, reg.store->get<Situation>([&](Sql& sql) {
      return read_situation(sql, reg.sim.library, request.player(), id, now);
    }));
    reply.Clear();
    set_millis(*reply.mutable_now(), seen.now);
    Turn turn(reg, std::move(seen), reg.sim.budget(call));
    REPRISE_TRY(turn.begin());
    REPRISE_LET(const bool done, attempt(turn, id));
    if (done) return {};
  }
  return fail_with(ErrorCode::kUnavailable,
                   "other writes to this player kept coming first; try again");
}

v1::CommitOutcome outcome_of(const Turn& turn, const v1::CommitSaveRequest& request,
                             const Claim& claim) {
  const Player& player = turn.seen().player;
  if (turn.seen().is_retry) return v1::COMMIT_OUTCOME_COMMITTED;
  if (turn.is_anothers(request.device())) return v1::COMMIT_OUTCOME_SUPERSEDED;
  if (request.counter() != player.head.counter) return v1::COMMIT_OUTCOME_STALE;
  // Play under another pack would be a mismatch, and no fault of the player's.
  const std::string& played_under =
      request.content_hash().empty() ? claim.content_hash : request.content_hash();
  const bool other_pack = !played_under.empty() && played_under != player.head.content_hash;
  return other_pack || turn.is_past_grace() ? v1::COMMIT_OUTCOME_UPDATE_REQUIRED
                                            : v1::COMMIT_OUTCOME_COMMITTED;
}

Store::Work keep_evidence(const Turn& turn, const v1::CommitSaveRequest& request,
                          const Judgement& judged, const Claim& claim) {
  if (judged.verdict == Verdict::kAccepted) return {};
  v1::FailedClaim summary;
  put_judgement(judged, claim, summary);
  summary.set_counter(turn.parent().counter + 1);
  summary.set_device(request.device());
  set_millis(*summary.mutable_time(), turn.seen().now);
  v1::FailedClaim evidence;
  *evidence.mutable_log() = request.log();
  *evidence.mutable_claim() = request.claim();
  return [&request, brief = summary.SerializeAsString(),
          whole = evidence.SerializeAsString()](Sql& sql) -> Status {
    REPRISE_TRY(sql.run("INSERT INTO failed_claims (player, summary, evidence) VALUES ($1, $2, $3)",
                        {request.player(), Blob{brief}, Blob{whole}}));
    return {};
  };
}

}  // namespace

Status commit_save(Register& reg, const v1::CommitSaveRequest& request,
                   v1::CommitSaveResponse& reply, const Call& call) {
  if (request.ByteSizeLong() > kLargestEvidence)
    return fail_with(ErrorCode::kTooLarge, "a commit may be at most ", kLargestEvidence >> 20U,
                     " MiB; commit more often");
  const PayloadWriter payloads(request.reply_form(), request.claim());
  return take_turn(reg, request, reply, call, [&](Turn& turn, const RequestId& id) -> Result<bool> {
    const Rules& rules = turn.runner().pack()->rules;
    REPRISE_LET(const Claim claim, at(claim_from(rules, request.claim()), "claim"));
    reply.set_outcome(outcome_of(turn, request, claim));
    if (reply.outcome() != v1::COMMIT_OUTCOME_COMMITTED)
      return reg.put_head(turn.parent(), payloads, call, *reply.mutable_head()).map([] {
        return true;
      });

    REPRISE_LET(const CommandLog log, at(log_from(rules, request.log()), "log"));
    const VerifyClock clock{turn.seen().now, reg.options.tolerance_ms};
    REPRISE_LET(const Judgement judged, verify(turn.runner(), turn.parent(), log, claim, clock));
    put_judgement(judged, claim, reply);
    set_millis(*reply.mutable_lost_to_cap(), judged.lost_ms);
    if (judged.verdict != Verdict::kAccepted) {
      REPRISE_LET(*reply.mutable_replay(), turn.record(log, claim, clock));
    }
    for (const Patch& patch : turn.patches()) turn.upgrade(patch);
    return turn.finish(
        {.change = Change::kCommitted, .writer = request.device(), .verdict = judged.verdict}, id,
        keep_evidence(turn, request, judged, claim), payloads, call, reply);
  });
}

Status catch_up_player(Register& reg, const v1::CatchUpRequest& request, v1::CatchUpResponse& reply,
                       const Call& call) {
  const PayloadWriter payloads(request.reply_form(), {});
  return take_turn(reg, request, reply, call, [&](Turn& turn, const RequestId& id) -> Result<bool> {
    if (request.only_if_writer() && turn.is_anothers(request.device())) {
      reply.set_superseded(true);
      REPRISE_TRY(reg.put_head(turn.parent(), payloads, call, *reply.mutable_head()));
      return true;
    }
    Runner& runner = turn.runner();
    // The cap is on the whole absence, not on each leg of it.
    int64_t lost = spill_past_cap(runner, turn.seen().now);
    const int64_t cap =
        runner.table().info.clock == Clock::kAlwaysOn ? turn.seen().now - time_of(runner) : 0;
    const auto run_leg = [&](int64_t until, bool is_last) -> Status {
      if (!is_last && until <= time_of(runner)) return {};
      REPRISE_LET(CaughtUp caught, catch_up(runner, until));
      if (is_last) caught.add_loss(std::exchange(lost, 0), cap);
      v1::Leg& leg = *reply.add_legs();
      leg.set_content_hash(runner.pack()->hash);
      return put_recap(runner.pack()->rules, caught, payloads, leg);
    };
    for (const Patch& patch : turn.patches()) {
      REPRISE_TRY(run_leg(patch.time, false));
      turn.upgrade(patch);
    }
    REPRISE_TRY(run_leg(turn.seen().now, true));
    return turn.finish({.change = Change::kCaughtUp, .writer = request.device()}, id, {}, payloads,
                       call, reply);
  });
}

}  // namespace reprise::rpc
