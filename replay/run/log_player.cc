#include "replay/run/log_player.h"

#include <algorithm>

#include "replay/file/playback.h"
#include "replay/rules/forms.h"

namespace reprise {
namespace {

std::string stamped_too_early(const Runner& runner) {
  return cat("it is stamped before tick ", runner.tick().count, ", which has passed");
}

}  // namespace

Refusal refusal_of(const Runner& runner, uint64_t index, Tick tick, std::string_view command,
                   std::string reason) {
  return {index, tick, clipped(summarise_bytes(*runner.table().command.type, command)),
          clipped(std::move(reason))};
}

Result<size_t> resume_index(const Runner& runner, const CommandLog& log) {
  const uint64_t applied = runner.envelope().commands_applied;
  const uint64_t first = log.first_index.value_or(applied);
  if (first > applied)
    return at<size_t>(
        fail("it begins at command ", first, ", but the save has applied only ", applied), "log");
  return static_cast<size_t>(std::min<uint64_t>(applied - first, log.commands.size()));
}

Result<std::optional<Refusal>> play_log(Runner& runner, const CommandLog& log, size_t& first,
                                        Tick last_tick, bool from_server) {
  for (; first < log.commands.size() && log.commands[first].tick <= last_tick; ++first) {
    const auto& [tick, command] = log.commands[first];
    if (tick < runner.tick())
      return refusal_of(runner, first, tick, command.data, stamped_too_early(runner));
    REPRISE_TRY(runner.run_to(tick));
    const Status applied =
        runner.apply(command.data, from_server ? runner.issuer_of(command.data) : Issuer::kPlayer);
    if (!applied) return refusal_of(runner, first, tick, command.data, applied.error().message);
  }
  return std::nullopt;
}

void hand_back(const Runner& runner, const CommandLog& log, size_t first, size_t end,
               std::string_view reason, Returned& returned) {
  returned.count += end - first;
  for (size_t i = first; i < end && returned.listed.size() < Returned::kMostListed; ++i) {
    const auto& [tick, command] = log.commands[i];
    returned.listed.push_back(refusal_of(runner, i, tick, command.data, std::string(reason)));
  }
}

LogPlayer::LogPlayer(Runner& runner, const CommandLog& log, size_t first, VerifyClock clock)
    : runner_(runner), log_(log), clock_(clock), next_(first) {
  outcome_.held_ms = unaccounted(runner, clock.now, clock.held_ms.value_or(0));
  work_out_allowed_tick();
}

void LogPlayer::work_out_allowed_tick() {
  if (runner_.table().info.clock != Clock::kNone) {
    outcome_.allowed_tick =
        last_tick_by(runner_, saturating_add(clock_.now - outcome_.held_ms, clock_.tolerance));
    return;
  }
  // With no clock to bound it, a claim of a few bytes could ask for any amount of work.
  constexpr int64_t kSpareTurns = 65'536;
  const int64_t turns =
      saturating_add(std::ssize(log_.commands), std::max(kSpareTurns, clock_.tolerance));
  outcome_.allowed_tick = std::min(Tick{saturating_add(runner_.tick().count, turns)}, kLastTick);
}

void LogPlayer::note_presence() {
  somebody_came_ = true;
  if (outcome_.held_ms == 0) return;
  outcome_.held_ms = std::min(outcome_.held_ms, past_cap(runner_, clock_.now));
  work_out_allowed_tick();
}

// Runs to the last mark up to `last`, and says whether there was one. Marks matter only while time
// is held.
Result<bool> LogPlayer::pass_marks_to(Tick last) {
  if (outcome_.held_ms == 0) return false;
  std::optional<Tick> latest;
  for (; next_mark_ < log_.marks.size() && log_.marks[next_mark_] <= last; ++next_mark_) {
    if (log_.marks[next_mark_] >= runner_.tick()) latest = log_.marks[next_mark_];
  }
  if (!latest) return false;
  REPRISE_TRY(runner_.run_to(*latest));
  note_presence();
  return true;
}

Status LogPlayer::apply_next() {
  const std::string& logged = log_.commands[next_].command.data;
  if (renaming_.empty()) return runner_.apply(logged);
  std::string command = logged;
  for (const PackRef& pack : renaming_)
    command = with_renames(*pack->table().command.type, pack->catalog, command);
  return runner_.apply(command);
}

void LogPlayer::hand_back_next(std::string_view reason) {
  hand_back(runner_, log_, next_, next_ + 1, reason, outcome_.returned);
  ++next_;
}

void LogPlayer::follow_renames() { renaming_.push_back(runner_.pack()); }

Result<std::optional<Refusal>> LogPlayer::play_to(Tick last) {
  for (;;) {
    const Tick reach = std::min(last, allowed_tick());
    const bool is_due = has_next() && log_.commands[next_].tick <= reach;
    const Tick stop = is_due ? log_.commands[next_].tick : reach;
    REPRISE_LET(const bool marked, pass_marks_to(stop));
    if (marked) continue;
    REPRISE_TRY(runner_.run_to(stop));
    if (!is_due) return std::nullopt;
    const Status applied = stop < runner_.tick() ? fail(stamped_too_early(runner_)) : apply_next();
    if (!applied) {
      return refusal_of(runner_, next_, stop, log_.commands[next_].command.data,
                        applied.error().message);
    }
    ++next_;
    note_presence();
  }
}

Status LogPlayer::play_leniently_to(Tick last) {
  for (;;) {
    REPRISE_LET(const std::optional<Refusal> refusal, play_to(last));
    if (!refusal) return {};
    hand_back_next(refusal->reason);
    note_presence();
  }
}

std::optional<Refusal> LogPlayer::refuse_next(Tick claimed) const {
  if (!has_next()) return std::nullopt;
  const auto& [tick, command] = log_.commands[next_];
  return refusal_of(runner_, next_, tick, command.data,
                    cat("it is stamped after the claimed tick, ", claimed.count));
}

LogOutcome LogPlayer::finish_cut() && {
  // A log that is sent again skips as many commands as were applied. Where no counter stops that,
  // those applied must stay the first of the log.
  const bool may_come_again = log_.first_index && !clock_.held_ms;
  while (has_next() && runner_.table().info.clock == Clock::kAlwaysOn) {
    if (const Status applied = apply_next()) {
      ++next_;
      ++outcome_.carried_count;
    } else {
      hand_back_next(cat("it was carried to tick ", runner_.tick().count, ", where ",
                         applied.error().message));
      if (may_come_again) break;
    }
  }
  return end(
      cat("it is stamped after tick ", runner_.tick().count, ", the last that the clock allows"),
      true);
}

LogOutcome LogPlayer::finish(std::string_view reason) && { return end(reason, false); }

LogOutcome LogPlayer::end(std::string_view reason, bool was_cut) {
  hand_back(runner_, log_, next_, log_.commands.size(), reason, outcome_.returned);
  // A caller that cannot hold time gives it up, unless this looks like a slice of longer play.
  const bool is_slice = somebody_came_ && time_of(runner_) + outcome_.held_ms < clock_.now;
  if (was_cut || (!clock_.held_ms && !is_slice))
    outcome_.lost_ms = spill(runner_, std::exchange(outcome_.held_ms, 0));
  return std::move(outcome_);
}

}  // namespace reprise
