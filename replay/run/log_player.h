// Playing a command log on a save.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/run/clock.h"
#include "replay/run/findings.h"
#include "replay/run/runner.h"

namespace reprise {

// `rules` are those that the command was written under.
Refusal refusal_of(const Rules& rules, uint64_t index, Tick tick, std::string_view command,
                   std::string reason);

// Where in the log the runner resumes.
Result<size_t> resume_index(const Runner& runner, const CommandLog& log);

// Applies commands from `first` until one is refused or is stamped after `last_tick`, and returns
// the refusal. `first` is left at the command that it stopped on. No clock bounds it.
Result<std::optional<Refusal>> play_log(Runner& runner, const CommandLog& log, size_t& first,
                                        Tick last_tick, bool from_server = false);

// Adds the log's commands from `first` up to `end`, none of which was applied.
void hand_back(const Rules& rules, const CommandLog& log, size_t first, size_t end,
               std::string_view reason, HandedBack& handed_back);

struct VerifyClock {
  int64_t now = 0;
  int64_t tolerance = kDefaultToleranceMs;
  // What the last judgement of this save held. Unset if the caller keeps nothing but saves.
  std::optional<int64_t> held_ms = {};
};

// What became of a log's time and of its commands.
struct LogOutcome {
  Tick allowed_tick = {};
  int64_t lost_ms = 0;  // To the cap, for good.
  int64_t held_ms = 0;  // Past the cap, unless the next log shows that somebody was there.
  uint64_t carried_count = 0;
  HandedBack handed_back = {};
  bool rules_threw = false;  // At one of those. No verdict can then rest on the log.
};

// Plays a player's log as far as the clock allows, and accounts for every command in it.
class LogPlayer {
 public:
  // `first` is the log's resume_index. The runner and the log must outlive this.
  static Result<LogPlayer> begin(Runner& runner, const CommandLog& log, size_t first,
                                 VerifyClock clock);

  // It grows as the log shows that somebody was there.
  [[nodiscard]] Tick allowed_tick() const { return outcome_.allowed_tick; }

  [[nodiscard]] bool rules_threw() const { return outcome_.rules_threw; }

  // Stops at the first command that is refused, and returns the refusal. `wanted` is as in
  // Runner::play. Once the rules have thrown at a command, it goes on as the next one does.
  Result<std::optional<Refusal>> play_to(Tick last, Reading::Parts wanted = 0);
  // For a log that was played under another pack, where a refusal is no fault of the player's: it
  // hands each refused command back and goes on.
  Status play_leniently_to(Tick last);
  // For a log that was written under other rules than those that the runner began with.
  void written_under(const Rules& rules) { log_rules_ = &rules; }
  // The commands from here on are carried to the runner's new pack and its rules. One that cannot
  // be is refused.
  void follow_renames();

  // The first command not played, which is refused for coming after the claim.
  [[nodiscard]] std::optional<Refusal> refuse_next(Tick claimed) const;

  // Each ends the log. After a claim that was cut, the commands left are applied where it was cut,
  // if the game is one in which they mean the same there.
  Result<LogOutcome> finish_cut() &&;
  // Hands back whatever is left.
  LogOutcome finish(std::string_view reason) &&;

 private:
  LogPlayer(Runner& runner, const CommandLog& log, size_t first, VerifyClock clock)
      : runner_(runner), log_(log), log_rules_(&runner.rules()), clock_(clock), next_(first) {}

  [[nodiscard]] bool has_next() const { return next_ < log_.commands.size(); }
  [[nodiscard]] Result<std::string> next_command() const;
  Result<PlayResult> play_next(Tick reach, Reading::Parts wanted);
  void hand_back_next(std::string_view reason);
  Status note_presence();
  void work_out_allowed_tick();
  Result<bool> pass_marks_to(Tick last);
  LogOutcome end(std::string_view reason, bool was_cut);

  Runner& runner_;
  const CommandLog& log_;
  const Rules* log_rules_;
  VerifyClock clock_;
  size_t next_;
  size_t next_mark_ = 0;
  bool somebody_came_ = false;
  std::vector<PackRef> renaming_;
  LogOutcome outcome_;
};

}  // namespace reprise
