#include "replay/run/log_player.h"

#include <algorithm>

#include "replay/rules/forms.h"
#include "replay/rules/seasons.h"

namespace reprise {
namespace {

// Plays a player's commands as far as they are stamped up to `last`, and then runs to `until`. One
// that is stamped before the one that it follows is refused.
Result<PlayResult> play_stamped(Runner& runner, std::span<const LoggedCommand> logged, Tick last,
                                Tick until, Reading::Parts wanted) {
  std::vector<TimedCommand> commands;
  Tick reached = runner.tick();
  bool goes_back = false;
  for (const auto& [tick, command] : logged) {
    if (tick > last) break;
    goes_back = tick < reached;
    if (goes_back) break;
    commands.push_back({reached = tick, command.data});
  }
  REPRISE_LET(PlayResult played, runner.play(commands, goes_back ? reached : until, wanted));
  if (goes_back && !played.refusal)
    played.refusal = cat("it is stamped before tick ", reached.count, ", which has passed");
  return played;
}

}  // namespace

Refusal refusal_of(const Rules& rules, uint64_t index, Tick tick, std::string_view command,
                   std::string reason) {
  return {index, tick, clipped(summarise_bytes(rules.command_type(), command)),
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
  // After a stop they go one by one, or a log of server commands would be read again for each.
  for (size_t most = log.commands.size();;) {
    const std::span rest = std::span(log.commands).subspan(first);
    REPRISE_LET(PlayResult played, play_stamped(runner, rest.first(std::min(most, rest.size())),
                                                last_tick, runner.tick(), 0));
    first += played.applied;
    if (!played.refusal && played.applied == 0) return std::nullopt;
    if (!played.refusal) continue;
    const auto& [tick, command] = log.commands[first];
    if (from_server && tick == runner.tick()) {
      REPRISE_LET(const Issuer issuer, runner.issuer_of(command.data));
      if (issuer == Issuer::kServer) {
        REPRISE_LET(played.refusal, runner.offer(command.data, issuer));
      }
    }
    if (played.refusal)
      return refusal_of(runner.rules(), first, tick, command.data, std::move(*played.refusal));
    ++first;
    most = 1;
  }
}

void hand_back(const Rules& rules, const CommandLog& log, size_t first, size_t end,
               std::string_view reason, HandedBack& handed_back) {
  handed_back.count += end - first;
  for (size_t i = first; i < end && handed_back.listed.size() < HandedBack::kMostListed; ++i) {
    const auto& [tick, command] = log.commands[i];
    handed_back.listed.push_back(refusal_of(rules, i, tick, command.data, std::string(reason)));
  }
}

Result<LogPlayer> LogPlayer::begin(Runner& runner, const CommandLog& log, size_t first,
                                   VerifyClock clock) {
  LogPlayer player(runner, log, first, clock);
  REPRISE_LET(player.outcome_.held_ms, unaccounted(runner, clock.now, clock.held_ms.value_or(0)));
  player.work_out_allowed_tick();
  return player;
}

void LogPlayer::work_out_allowed_tick() {
  if (runner_.info().clock != Clock::kNone) {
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

Status LogPlayer::note_presence() {
  somebody_came_ = true;
  if (outcome_.held_ms == 0) return {};
  REPRISE_LET(const int64_t past, past_cap(runner_, clock_.now));
  outcome_.held_ms = std::min(outcome_.held_ms, past);
  work_out_allowed_tick();
  return {};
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
  REPRISE_TRY(runner_.run_to(*latest, Reading::kCap));
  REPRISE_TRY(note_presence());
  return true;
}

Result<std::string> LogPlayer::next_command() const {
  std::string command = log_.commands[next_].command.data;
  const Rules* rules = log_rules_;
  for (const PackRef& pack : renaming_) {
    // A device may be ahead of its head, which has since caught up.
    const bool is_older = pack->rules.info().rules_version < rules->info().rules_version;
    if (is_older && &pack != &renaming_.back()) continue;
    REPRISE_LET(command, carry_command(*rules, *pack, command));
    rules = &pack->rules;
  }
  return command;
}

// All the commands that are due go together, if they can. While time is held, each may move the
// allowed tick. And once one has been handed back, so may all the rest be.
Result<PlayResult> LogPlayer::play_next(Tick reach, Reading::Parts wanted) {
  if (outcome_.held_ms == 0 && renaming_.empty() && outcome_.handed_back.count == 0)
    return play_stamped(runner_, std::span(log_.commands).subspan(next_), reach, reach, wanted);
  Result<std::string> command = next_command();
  if (!command) {
    REPRISE_TRY(runner_.run_to(log_.commands[next_].tick));
    return PlayResult{0, std::move(command.error().message)};
  }
  const LoggedCommand next{log_.commands[next_].tick, {std::move(*command)}};
  return play_stamped(runner_, {&next, 1}, reach, next.tick,
                      outcome_.held_ms == 0 ? 0 : Reading::kCap);
}

void LogPlayer::hand_back_next(std::string_view reason) {
  hand_back(*log_rules_, log_, next_, next_ + 1, reason, outcome_.handed_back);
  ++next_;
}

void LogPlayer::follow_renames() { renaming_.push_back(runner_.pack()); }

Result<std::optional<Refusal>> LogPlayer::play_to(Tick last, Reading::Parts wanted) {
  for (;;) {
    const Tick reach = std::min(last, allowed_tick());
    const bool is_due = has_next() && log_.commands[next_].tick <= reach;
    const Tick stop = is_due ? log_.commands[next_].tick : reach;
    REPRISE_LET(const bool marked, pass_marks_to(stop));
    if (marked) continue;
    if (!is_due) {
      REPRISE_TRY(runner_.run_to(reach, wanted));
      return std::nullopt;
    }
    REPRISE_LET(PlayResult played, play_next(reach, wanted));
    next_ += played.applied;
    if (played.applied > 0) REPRISE_TRY(note_presence());
    if (played.threw) outcome_.rules_threw = true;
    if (played.refusal && outcome_.rules_threw) {
      hand_back_next(*played.refusal);
      REPRISE_TRY(note_presence());
    } else if (played.refusal) {
      const auto& [tick, command] = log_.commands[next_];
      return refusal_of(*log_rules_, next_, tick, command.data, std::move(*played.refusal));
    }
  }
}

Status LogPlayer::play_leniently_to(Tick last) {
  for (;;) {
    REPRISE_LET(const std::optional<Refusal> refusal, play_to(last));
    if (!refusal) return {};
    hand_back_next(refusal->reason);
    REPRISE_TRY(note_presence());
  }
}

std::optional<Refusal> LogPlayer::refuse_next(Tick claimed) const {
  if (!has_next()) return std::nullopt;
  const auto& [tick, command] = log_.commands[next_];
  return refusal_of(*log_rules_, next_, tick, command.data,
                    cat("it is stamped after the claimed tick, ", claimed.count));
}

Result<LogOutcome> LogPlayer::finish_cut() && {
  // A log that is sent again skips as many commands as were applied. Where no counter stops that,
  // those applied must stay the first of the log.
  const bool may_come_again = log_.first_index && !clock_.held_ms;
  while (has_next() && runner_.info().clock == Clock::kAlwaysOn) {
    const Result<std::string> command = next_command();
    REPRISE_LET(const std::optional<std::string> refusal,
                command ? runner_.offer(*command) : std::optional(command.error().message));
    if (!refusal) {
      ++next_;
      ++outcome_.carried_count;
    } else {
      hand_back_next(cat("it was carried to tick ", runner_.tick().count, ", where ", *refusal));
      if (may_come_again) break;
    }
  }
  return end(
      cat("it is stamped after tick ", runner_.tick().count, ", the last that the clock allows"),
      true);
}

LogOutcome LogPlayer::finish(std::string_view reason) && { return end(reason, false); }

LogOutcome LogPlayer::end(std::string_view reason, bool was_cut) {
  hand_back(*log_rules_, log_, next_, log_.commands.size(), reason, outcome_.handed_back);
  // A caller that cannot hold time gives it up, unless this looks like a slice of longer play.
  const bool is_slice = somebody_came_ && time_of(runner_) + outcome_.held_ms < clock_.now;
  if (was_cut || (!clock_.held_ms && !is_slice))
    outcome_.lost_ms = spill(runner_, std::exchange(outcome_.held_ms, 0));
  return std::move(outcome_);
}

}  // namespace reprise
