// CommitSave. Whatever the outcome, each command of the log is applied or is handed back.
#include <algorithm>

#include "replay/recorder.h"
#include "service/register/evidence.h"
#include "service/register/turn.h"

namespace reprise::rpc {
namespace {

constexpr size_t kLargestCommit = size_t{8} << 20U;
// Play that arrives this long after it was stamped was made with no connection.
constexpr int64_t kLateMs = 600'000;

// No person gives more commands than this, and each is work for the server and a row's worth of
// history. Stamps count only as far as the wall clock, so the allowance cannot be invented.
Status check_density(const Runner& runner, const CommandLog& log, size_t first, int64_t latest) {
  constexpr size_t kAtOnce = 10'000;
  constexpr int64_t kPerSecond = 100;
  constexpr size_t kWithNoClock = 131'072;
  const GameInfo& info = runner.table().info;
  if (info.clock == Clock::kNone) {
    if (log.commands.size() - first <= kWithNoClock) return {};
    return fail_with(ErrorCode::kTooLarge, "a commit may hold at most ", kWithNoClock,
                     " commands; send it in slices");
  }
  const int64_t per_second = std::max(kPerSecond, int64_t{2} * info.ticks_per_second);
  const Tick wall = last_tick_by(runner, latest);
  for (size_t i = first + kAtOnce; i < log.commands.size(); ++i) {
    const Tick span = std::clamp(log.commands[i].tick, runner.tick(), wall) - runner.tick();
    if (std::cmp_less(i - first - kAtOnce, mul_div(span.count, per_second, info.ticks_per_second)))
      continue;
    return fail_with(ErrorCode::kTooLarge, "command ", i, ": a commit may hold ", kAtOnce,
                     " commands, and ", per_second, " more for each second that they span");
  }
  return {};
}

class Commit {
 public:
  Commit(Register& reg, Turn& turn, const v1::CommitSaveRequest& request,
         v1::CommitSaveResponse& reply, const Call& call)
      : reg_(reg),
        turn_(turn),
        request_(request),
        reply_(reply),
        call_(call),
        payloads_(request.reply_form(), request.claim()),
        runner_(turn.runner()),
        clock_{turn.seen().now, reg.options.tolerance_ms, turn.seen().player.footing.held_ms} {}

  // Returns false if another write got there first.
  Result<bool> run() {
    if (turn_.is_anothers(request_.device()))
      return turn_away(v1::COMMIT_OUTCOME_SUPERSEDED, "another device has taken over");
    if (!turn_.is_retry() && request_.counter() != turn_.parent().counter)
      return turn_away(v1::COMMIT_OUTCOME_STALE, "the save that it was played from has moved on");
    if (const Status read = read_request(); !read) return keep_unreadable(read.error());

    // The device has only the pack that it played under, so a patch that came and went is nothing
    // to it.
    turn_.skip_undone_patches(clock_.now);
    const bool is_outdated = is_under_other_pack() || has_overdue_patch();
    reply_.set_outcome(is_outdated ? v1::COMMIT_OUTCOME_UPDATE_REQUIRED
                                   : v1::COMMIT_OUTCOME_COMMITTED);
    if (is_outdated && first_ == log_.commands.size() && log_.marks.empty())
      return reply_with_head();
    REPRISE_LET(const Judgement judged, is_outdated ? play_under_patches() : judge());
    return store(judged);
  }

 private:
  [[nodiscard]] const Rules& rules() const { return runner_.pack()->rules; }

  Status read_request() {
    REPRISE_LET(claim_, at(claim_from(rules(), request_.claim()), "claim"));
    REPRISE_LET(log_, at(log_from(rules(), request_.log()), "log"));
    REPRISE_LET(first_, resume_index(runner_, log_));
    if (turn_.is_retry()) return {};
    return at(check_density(runner_, log_, first_, clock_.now + clock_.tolerance), "log");
  }

  Result<bool> reply_with_head() {
    REPRISE_TRY(reg_.put_head(turn_.parent(), payloads_, call_, *reply_.mutable_head()));
    return true;
  }

  [[nodiscard]] v1::FailedClaim summary(v1::ClaimKind kind, uint64_t counter) const {
    v1::FailedClaim summary;
    summary.set_kind(kind);
    summary.set_counter(counter);
    set_millis(*summary.mutable_time(), clock_.now);
    return summary;
  }

  // For a commit that moves no head.
  Status keep_alone(v1::FailedClaim summary) {
    const Evidence evidence(request_, std::move(summary));
    return reg_.store->write([&](Sql& sql) {
      return lock_player(sql, request_.player()).and_then([&](const Player& /*player*/) {
        return evidence.keep(sql);
      });
    });
  }

  Result<bool> keep_unreadable(const Error& error) {
    v1::FailedClaim kept = summary(v1::CLAIM_KIND_FAILED, turn_.parent().counter);
    kept.set_error(clipped(printable(error.message)));
    REPRISE_TRY(keep_alone(std::move(kept)));
    return Failure(error);
  }

  Result<bool> turn_away(v1::CommitOutcome outcome, std::string_view reason) {
    reply_.set_outcome(outcome);
    REPRISE_LET(log_, at(log_from(rules(), request_.log()), "log"));
    if (log_.commands.empty()) return reply_with_head();
    Returned returned;
    hand_back(runner_, log_, 0, log_.commands.size(), reason, returned);
    put_returned(returned, reply_);
    v1::FailedClaim kept = summary(v1::CLAIM_KIND_RETURNED, turn_.parent().counter);
    put_returned(returned, kept);
    REPRISE_TRY(keep_alone(std::move(kept)));
    return reply_with_head();
  }

  // Play under another pack would be a mismatch, and no fault of the player's.
  [[nodiscard]] bool is_under_other_pack() const {
    const std::string& named =
        request_.content_hash().empty() ? claim_.content_hash : request_.content_hash();
    return !named.empty() && named != turn_.parent().content_hash;
  }

  // The last tick that may be played before the first of `patches` is taken. It is in the past if
  // none may. A game with no clock cannot show when it was played, and is given the benefit.
  [[nodiscard]] Tick end_of_grace(std::span<const Patch> patches) const {
    constexpr Tick kPast{-1};
    if (std::ranges::any_of(patches, &Patch::is_fix)) return kPast;
    const int64_t end = patches.front().time + reg_.options.grace_ms;
    if (end >= clock_.now || runner_.table().info.clock == Clock::kNone) return kLastTick;
    return end < time_of(runner_) ? kPast : last_tick_by(runner_, end);
  }

  // A device is never sent to update when its save could not.
  [[nodiscard]] bool has_overdue_patch() const {
    for (std::span patches = turn_.patches(); !patches.empty(); patches = patches.subspan(1)) {
      if (claim_.tick <= end_of_grace(patches)) return false;
      Runner trial = runner_;
      trial.record_to(nullptr);
      if (trial.upgrade(patches.front().pack)) return true;
    }
    return false;
  }

  Result<Judgement> judge() {
    REPRISE_LET(Judgement judged, verify(runner_, turn_.parent(), log_, claim_, clock_));
    if (judged.verdict == Verdict::kAccepted) return judged;
    // Recording is left out of every accepted commit, so this plays the log once more.
    Save start = turn_.parent();
    REPRISE_LET(Runner runner, reg_.load(start, turn_.budget()));
    Recorder recorder(runner, start, {});
    REPRISE_TRY(verify(runner, start, log_, claim_, clock_));
    reply_.set_replay(recorder.finish(runner));
    return judged;
  }

  // Plays the log at its own stamps, moving to each patch where its grace ends. The claim cannot
  // match, so it is not compared.
  Result<Judgement> play_under_patches() {
    LogPlayer player(runner_, log_, first_, clock_);
    if (is_under_other_pack()) player.follow_renames();
    while (!turn_.patches().empty()) {
      const Tick end = end_of_grace(turn_.patches());
      if (claim_.tick <= end) break;
      if (end >= runner_.tick()) REPRISE_TRY(player.play_leniently_to(end));
      if (runner_.tick() < end) break;
      if (turn_.take_patch()) player.follow_renames();
    }
    REPRISE_TRY(player.play_leniently_to(claim_.tick));
    if (claim_.tick <= player.allowed_tick())
      return Judgement{.log = std::move(player).finish("it is stamped after the claimed tick")};
    return Judgement{.verdict = Verdict::kAheadOfClock, .log = std::move(player).finish_cut()};
  }

  // Whether the save is still so far behind the present that more of its log may follow.
  [[nodiscard]] bool is_behind() const {
    const GameInfo& info = runner_.table().info;
    if (info.clock == Clock::kNone) return false;
    // A real-time game is not caught up, so in live play it may trail by its cap.
    const int64_t slack =
        info.clock == Clock::kAlwaysOn ? 0 : ticks_to_millis(info, cap_of(runner_));
    return clock_.now - time_of(runner_) > slack + kLateMs;
  }

  [[nodiscard]] std::optional<Evidence> evidence_of(const Judgement& judged) const {
    const bool failed =
        judged.verdict == Verdict::kMismatch || judged.verdict == Verdict::kIllegalCommand;
    const bool cut = judged.verdict == Verdict::kAheadOfClock;
    if (!failed && !cut && judged.log.returned.count == 0) return std::nullopt;
    const v1::ClaimKind lesser = cut ? v1::CLAIM_KIND_CUT : v1::CLAIM_KIND_RETURNED;
    v1::FailedClaim kept =
        summary(failed ? v1::CLAIM_KIND_FAILED : lesser, turn_.parent().counter + 1);
    put_judgement(judged, claim_, kept);
    return Evidence(request_, std::move(kept));
  }

  Result<bool> store(const Judgement& judged) {
    put_judgement(judged, claim_, reply_);
    set_millis(*reply_.mutable_lost_to_cap(), judged.log.lost_ms);
    turn_.hold(judged.log.held_ms);
    const bool behind = is_behind();
    turn_.take_patches_by(behind || request_.more() ? time_of(runner_) : clock_.now);

    const int64_t played = ticks_to_millis(rules().info(), runner_.tick() - turn_.parent().tick);
    const std::optional<Evidence> evidence = evidence_of(judged);
    return turn_.finish(
        {.change = Change::kCommitted,
         .writer = request_.device(),
         .verdict = judged.verdict,
         .unconnected_ms = behind || played > kLateMs ? played : 0},
        [&](Sql& sql) { return evidence ? evidence->keep(sql) : Status(); }, payloads_, reply_);
  }

  Register& reg_;
  Turn& turn_;
  const v1::CommitSaveRequest& request_;
  v1::CommitSaveResponse& reply_;
  const Call& call_;
  PayloadWriter payloads_;
  Runner& runner_;
  VerifyClock clock_;
  Claim claim_;
  CommandLog log_;
  size_t first_ = 0;
};

}  // namespace

Status commit_save(Register& reg, const v1::CommitSaveRequest& request,
                   v1::CommitSaveResponse& reply, const Call& call) {
  if (request.ByteSizeLong() > kLargestCommit)
    return fail_with(ErrorCode::kTooLarge, "a commit may be at most ", kLargestCommit >> 20U,
                     " MiB; send it in slices");
  return take_turn(reg, request, request.counter(), reply, call,
                   [&](Turn& turn) { return Commit(reg, turn, request, reply, call).run(); });
}

}  // namespace reprise::rpc
