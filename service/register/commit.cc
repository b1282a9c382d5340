#include "service/register/commit.h"

#include <algorithm>

#include "replay/file/recorder.h"
#include "service/register/evidence.h"
#include "sim/kernel/base/hash.h"

namespace reprise::rpc {
namespace {

// An assumed turn holds up a short lane, and may have to be played again.
constexpr Tick kLongestAssumed{1 << 14};
// Play that arrives this long after it was stamped was made with no connection.
constexpr int64_t kLateMs = 600'000;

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
        clock_{turn.seen().now, reg.options.tolerance_ms,
               turn.seen().player.context.held_at(turn.seen().now)} {}

  Result<bool> run() {
    if (turn_.is_anothers(request_.device()))
      return turn_away(v1::COMMIT_OUTCOME_SUPERSEDED, "another device has taken over");
    if (!turn_.is_retry() && request_.counter() != turn_.parent().counter && !was_moved())
      return turn_away(v1::COMMIT_OUTCOME_STALE, "the save that it was played from has moved on");
    if (const Status read = read_request(); !read) return keep_unreadable(read.error());
    if (turn_.is_assumed() && claim_.tick > runner_.tick() + kLongestAssumed) return false;

    // The device has only the pack that it played under, so a patch that came and went is nothing
    // to it.
    turn_.skip_undone_patches(clock_.now);
    REPRISE_LET(const bool is_outdated, is_under_other_pack() ? true : has_overdue_patch());
    if (is_outdated && turn_.is_assumed()) return false;
    reply_.set_outcome(is_outdated ? v1::COMMIT_OUTCOME_UPDATE_REQUIRED
                                   : v1::COMMIT_OUTCOME_COMMITTED);
    const bool is_compared = !is_outdated && !claims_no_state();
    REPRISE_LET(forgery_, is_compared ? "" : forgery_in_uncompared());
    if (is_outdated && first_ == log_.commands.size() && log_.marks.empty() && !turn_.is_retry()) {
      if (!forgery_.empty()) REPRISE_TRY(keep_alone(failure(forgery_, turn_.parent().counter)));
      return reply_with_head();
    }
    REPRISE_LET(Judgement judged, is_compared ? judge() : play_under_patches());
    if (turn_.is_retry() && turn_.seen().stored_by.request == 0)
      judged = as_first_judged(std::move(judged));
    return store(judged);
  }

 private:
  [[nodiscard]] const Rules& rules() const { return runner_.pack()->rules; }

  // A retry may say otherwise than the first call did.
  [[nodiscard]] bool is_slice() const {
    return turn_.is_retry() ? turn_.seen().stored_by.is_slice : request_.partial();
  }

  // A device that cannot play its log knows no state but the last.
  [[nodiscard]] bool claims_no_state() const {
    return is_slice() && !claim_.state && claim_.state_hash.empty() && claim_.fault.empty();
  }

  // Whether only moves have come between the device's head and ours. No device hears of those, so
  // its log is as good as any that is late for a patch.
  [[nodiscard]] bool was_moved() const {
    const uint64_t head = turn_.parent().counter;
    return request_.counter() < head &&
           head - request_.counter() <= turn_.seen().player.context.moves;
  }

  [[nodiscard]] uint32_t named_rules_version() const {
    const uint32_t version =
        request_.rules_version() == 0 ? claim_.rules_version : request_.rules_version();
    if (version != 0) return version;
    return was_moved() ? turn_.seen().player.context.moved_from : turn_.parent().rules_version;
  }

  // Those that the device played under.
  [[nodiscard]] Result<const Rules*> named_rules() const {
    return reg_.sim.library.rules(turn_.parent().game, named_rules_version());
  }

  [[nodiscard]] const Rules& log_rules() const { return *named_rules().value_or(&rules()); }

  Status read_request() {
    REPRISE_LET(claim_, at(claim_from(rules(), request_.claim()), "claim"));
    REPRISE_LET(log_, at(log_from(log_rules(), request_.log()), "log"));
    REPRISE_LET(first_, resume_index(runner_, log_));
    if (turn_.is_retry()) return {};
    const Tick wall = last_tick_by(runner_, clock_.now + clock_.tolerance);
    last_paid_ = std::clamp(claim_.tick, Tick{0}, wall);
    Allowance trial = turn_.allowance();
    return at(trial.spend(std::span(log_.commands).subspan(first_), first_, last_paid_), "log");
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

  [[nodiscard]] v1::FailedClaim failure(std::string_view why, uint64_t counter) const {
    v1::FailedClaim kept = summary(v1::CLAIM_KIND_FAILED, counter);
    kept.set_error(clipped(printable(why)));
    return kept;
  }

  Result<bool> keep_unreadable(const Error& error) {
    if (turn_.is_assumed()) return false;
    REPRISE_TRY(keep_alone(failure(error.message, turn_.parent().counter)));
    return Failure(error);
  }

  Result<bool> turn_away(v1::CommitOutcome outcome, std::string_view reason) {
    reply_.set_outcome(outcome);
    REPRISE_LET(log_, at(log_from(log_rules(), request_.log()), "log"));
    if (log_.commands.empty()) return reply_with_head();
    HandedBack handed_back;
    hand_back(log_rules(), log_, 0, log_.commands.size(), reason, handed_back);
    put_handed_back(handed_back, reply_);
    v1::FailedClaim kept = summary(v1::CLAIM_KIND_HANDED_BACK, turn_.parent().counter);
    put_handed_back(handed_back, kept);
    REPRISE_TRY(keep_alone(std::move(kept)));
    return reply_with_head();
  }

  [[nodiscard]] const std::string& named_pack() const {
    return request_.content_hash().empty() ? claim_.content_hash : request_.content_hash();
  }

  // Play under another pack or other rules would be a mismatch, and no fault of the player's.
  [[nodiscard]] bool is_under_other_pack() const {
    return was_moved() || (!named_pack().empty() && named_pack() != turn_.parent().content_hash) ||
           named_rules_version() != turn_.parent().rules_version;
  }

  // A forger might see to it that their claim is not compared. This says what no honest device
  // could have sent, if anything.
  [[nodiscard]] Result<std::string> forgery_in_uncompared() const {
    const Result<PackRef> named = reg_.sim.library.pack(turn_.parent().game, 0, named_pack());
    REPRISE_TRY(unless_rules_failed(named));
    // The pack that was built into a plug-in goes with it.
    const bool was_ours = was_moved() || std::ranges::count(turn_.seen().activations, named_pack(),
                                                            &Activation::hash) > 0;
    if (!named && named.error().code == ErrorCode::kNotFound && !was_ours)
      return cat("it names the pack ", quote(named_pack()), ", which the server does not have");
    // What is the server's to give under one version may have been a player's under another.
    if (!named_rules()) return "";
    PackRef played_under = runner_.pack();
    if (&log_rules() != &rules()) {
      REPRISE_LET(played_under, reg_.sim.library.pack(turn_.parent().game, named_rules_version()));
    }
    for (size_t i = first_; i < log_.commands.size(); ++i) {
      const Result<Issuer> issuer = played_under->content->issuer_of(log_.commands[i].command.data);
      REPRISE_TRY(unless_rules_failed(issuer));
      if (issuer == Issuer::kServer) return cat("command ", i, " is the server's to give");
    }
    return "";
  }

  // The last tick that may be played before the first of `patches` is taken. It is in the past if
  // none may. A game with no clock cannot show when it was played, and is given the benefit.
  [[nodiscard]] Tick end_of_grace(std::span<const Patch> patches) const {
    constexpr Tick kPast{-1};
    if (std::ranges::any_of(patches, &Patch::is_fix)) return kPast;
    const int64_t end = patches.front().time + reg_.options.grace_ms;
    if (end >= clock_.now || runner_.info().clock == Clock::kNone) return kLastTick;
    return end < time_of(runner_) ? kPast : last_tick_by(runner_, end);
  }

  // A device is never sent to update when its save could not.
  [[nodiscard]] Result<bool> has_overdue_patch() const {
    for (std::span patches = turn_.patches(); !patches.empty(); patches = patches.subspan(1)) {
      if (claim_.tick <= end_of_grace(patches)) return false;
      Runner trial = runner_;
      trial.record_to(nullptr);
      REPRISE_LET(const Status moved, try_patch(trial, patches));
      if (moved) return true;
    }
    return false;
  }

  Result<Judgement> judge() {
    REPRISE_LET(Judgement judged, verify(runner_, turn_.parent(), log_, claim_, clock_, {},
                                         Reading::kScores | Reading::kCap));
    if (judged.verdict == Verdict::kAccepted) return judged;
    // Recording is left out of every accepted commit, so this plays the log once more.
    Save start = turn_.parent();
    REPRISE_LET(Runner runner, reg_.load(start, turn_.budget()));
    runner.take_throws_as_refusals();
    Recorder recorder(runner, start, {});
    REPRISE_TRY(verify(runner, start, log_, claim_, clock_));
    REPRISE_LET(*reply_.mutable_replay(), recorder.finish(runner));
    return judged;
  }

  // Plays the log at its own stamps, moving to each patch where its grace ends. The claim cannot
  // match, so it is not compared.
  Result<Judgement> play_under_patches() {
    REPRISE_LET(LogPlayer player, LogPlayer::begin(runner_, log_, first_, clock_));
    // Field numbers mean nothing without the rules that gave them. A script's commands have names.
    if (!named_rules() && rules().command_type().kind != Kind::kJson) {
      return Judgement{
          .log = std::move(player).finish(cat("it was given under rules ", named_rules_version(),
                                              ", which the server does not have"))};
    }
    player.written_under(log_rules());
    if (is_under_other_pack()) player.follow_renames();
    while (!turn_.patches().empty()) {
      const Tick end = end_of_grace(turn_.patches());
      if (claim_.tick <= end) break;
      if (end >= runner_.tick()) REPRISE_TRY(player.play_leniently_to(end));
      if (runner_.tick() < end) break;
      REPRISE_LET(const bool moved, turn_.take_patch());
      if (moved) player.follow_renames();
    }
    REPRISE_TRY(player.play_leniently_to(claim_.tick));
    if (claim_.tick <= player.allowed_tick())
      return Judgement{.log = std::move(player).finish("it is stamped after the claimed tick")};
    REPRISE_LET(LogOutcome cut, std::move(player).finish_cut());
    return Judgement{.verdict = Verdict::kAheadOfClock, .log = std::move(cut)};
  }

  // The first call was made before tables 3, when a late log was cut and the rest of it dropped. So
  // what it did is read from the history.
  Judgement as_first_judged(Judgement again) {
    const HistoryEntry& first = turn_.seen().stored_by;
    reply_.set_outcome(v1::COMMIT_OUTCOME_COMMITTED);
    if (first.verdict == again.verdict && first.verdict != Verdict::kAheadOfClock) return again;
    reply_.clear_replay();
    Judgement judged{.verdict = first.verdict, .log = {.allowed_tick = first.tick}};
    const auto applied =
        static_cast<size_t>(std::ranges::count_if(first.actions, [](const Action& action) {
          return std::holds_alternative<LoggedCommand>(action);
        }));
    hand_back(log_rules(), log_, std::min(first_ + applied, log_.commands.size()),
              log_.commands.size(), "it is stamped after the last tick that was allowed",
              judged.log.handed_back);
    return judged;
  }

  // Whether the save is still so far behind the present that more of its log may follow.
  [[nodiscard]] Result<bool> is_behind() const {
    const GameInfo& info = runner_.info();
    if (info.clock == Clock::kNone) return false;
    // A real-time game is not caught up, so in live play it may trail by its cap.
    REPRISE_LET(const Tick slack, info.clock == Clock::kAlwaysOn ? Tick{0} : cap_of(runner_));
    return clock_.now - time_of(runner_) > ticks_to_millis(info, slack) + kLateMs;
  }

  [[nodiscard]] std::optional<Evidence> evidence_of(const Judgement& judged) const {
    const uint64_t counter = turn_.parent().counter + 1;
    if (!forgery_.empty()) return Evidence(request_, failure(forgery_, counter));
    const bool failed =
        judged.verdict == Verdict::kMismatch || judged.verdict == Verdict::kIllegalCommand;
    const bool cut = judged.verdict == Verdict::kAheadOfClock;
    if (!failed && !cut && judged.log.handed_back.count == 0) return std::nullopt;
    const v1::ClaimKind lesser = cut ? v1::CLAIM_KIND_CUT : v1::CLAIM_KIND_HANDED_BACK;
    v1::FailedClaim kept = summary(failed ? v1::CLAIM_KIND_FAILED : lesser, counter);
    put_judgement(judged, claim_, kept);
    return Evidence(request_, std::move(kept));
  }

  // Of the state that the device has no need to be sent, if there is one.
  [[nodiscard]] std::string known_hash() const {
    if (!request_.omit_known_state() || reply_.outcome() != v1::COMMIT_OUTCOME_COMMITTED) return "";
    return claim_.state ? to_hex(hash_bytes(claim_.state->data)) : claim_.state_hash;
  }

  // The rest of the log was played without a patch, so the head stays as the device knew it for as
  // long as it may. With no clock to show how long, the first slice after a patch never takes it.
  [[nodiscard]] int64_t last_patch_time_for_slice() const {
    const int64_t grace = reg_.options.grace_ms;
    if (rules().info().clock != Clock::kNone) return time_of(runner_) - grace;
    return std::min(clock_.now - grace, turn_.seen().player.context.judged_at);
  }

  Result<bool> store(const Judgement& judged) {
    put_judgement(judged, claim_, reply_);
    set_millis(*reply_.mutable_lost_to_cap(), judged.log.lost_ms);
    turn_.hold(judged.log.held_ms);
    REPRISE_LET(const bool behind, is_behind());
    const int64_t reached = behind ? time_of(runner_) : clock_.now;
    REPRISE_TRY(turn_.take_patches_by(is_slice() ? last_patch_time_for_slice() : reached));
    if (is_slice()) turn_.put_off_delivery();
    if (!turn_.is_retry()) {
      const size_t end =
          judged.refusal ? static_cast<size_t>(judged.refusal->index) : log_.commands.size();
      REPRISE_TRY(turn_.allowance().spend(std::span(log_.commands).subspan(first_, end - first_),
                                          first_, last_paid_));
    }

    const int64_t played = ticks_to_millis(rules().info(), runner_.tick() - turn_.parent().tick);
    const std::optional<Evidence> evidence = evidence_of(judged);
    Store::Work keep_evidence;
    if (evidence) keep_evidence = [&](Sql& sql) { return evidence->keep(sql); };
    return turn_.finish({.change = Change::kCommitted,
                         .writer = request_.device(),
                         .verdict = judged.verdict,
                         .unconnected_ms = behind || played > kLateMs ? played : 0,
                         .is_slice = is_slice()},
                        keep_evidence, payloads_, reply_, known_hash());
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
  std::string forgery_;
  size_t first_ = 0;
  Tick last_paid_;  // The last tick whose time earns commands.
};

}  // namespace

Result<bool> play_commit(Register& reg, Turn& turn, const v1::CommitSaveRequest& request,
                         v1::CommitSaveResponse& reply, const Call& call) {
  return Commit(reg, turn, request, reply, call).run();
}

}  // namespace reprise::rpc
