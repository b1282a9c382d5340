// A game on a player's device: it keeps the log that the server will want, and follows the server's
// clock and answers.
#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "client/rolling_recorder.h"
#include "replay/analysis/reports.h"
#include "replay/rules/library.h"
#include "replay/run/catch_up.h"

namespace reprise {

// A longer pause than this is an absence. A hidden tab's timers may fire only once a minute.
inline constexpr int64_t kLongestPauseMs = 120'000;

// Only a script can fail and then be asked again.
inline bool runs_script(const Runner& runner) {
  return runner.rules().state_type().kind == Kind::kJson;
}

// A call in which the rules fail changes nothing.
class Play {
 public:
  // Play is bounded by its player, not by a budget.
  static const Budget& budget();

  Play(const Library& library, Runner runner);
  // A snapshot, which nothing listens to.
  Play(const Play& other);
  Play& operator=(const Play&) = delete;
  ~Play() = default;

  [[nodiscard]] const Library& library() const { return *library_; }
  [[nodiscard]] const Runner& runner() const { return runner_; }
  [[nodiscard]] const CommandLog& log() const { return log_; }
  // The same, with a mark if it was live and would show nobody. A server that keeps only saves
  // would take such a log, if it came late, for the start of an absence.
  [[nodiscard]] CommandLog log_to_send() const;
  void listen(EventSink sink);

  Status send(std::string command);
  Status press(std::string_view held, std::string_view pressed);
  Status advance(Tick ticks);
  Status let_bot_play(uint64_t seed, Tick ticks);
  // Plays a log that was made from the same save, as far as `end`.
  Status redo(const CommandLog& log, Tick end);
  void roll_back(const Play& snapshot);

  void set_clock(int64_t server_now, int64_t local_now);
  [[nodiscard]] Tick ticks_due(int64_t local_now) const;
  // Notes in the log that somebody is here.
  void mark();
  // Runs time away up to `now`, which must be within the cap.
  Result<CaughtUp> catch_up(int64_t now);

  // What becomes of the commands that a head does not answer.
  enum class Resume : uint8_t {
    kAtStamps,  // Each is applied where it was, or on the head's tick if that is later.
    kAtHead,    // Play ran ahead of the clock, so they are carried back and it stays there.
    kNever,     // They followed from a save that has been replaced.
  };
  // Each changes nothing if it fails. The first works out for itself how to resume.
  Result<Rebased> rebase(Save head, size_t answered);
  Result<Rebased> rebase(Save head, size_t answered, Resume how);
  // In place of a rebase on a head that is just what this play made: it only shortens the log.
  void forget(const Save& head, size_t answered);

  // kUnspecified stops the recording.
  Status record(Detail detail, size_t most_bytes);
  [[nodiscard]] Result<std::string> recording() const;
  // For a long stretch that would be slow to record. The recording begins again after it.
  template <class Work>
  auto unrecorded(Work work) -> decltype(work()) {
    const std::optional<RollingRecorder> paused = std::exchange(recorder_, std::nullopt);
    attach();
    auto result = work();
    if (paused) {
      REPRISE_LET(recorder_, paused->restarted(runner_));
    }
    attach();
    return result;
  }

 private:
  // Points the runner at this object's own event sink and recorder.
  void attach();
  // For work that takes several calls of the rules, and only adds to the log.
  template <class Work>
  auto undone_if_rules_fail(Work work) -> decltype(work());
  // As `send`, but a command at which the rules throw is refused.
  Status send_again(const std::string& command);
  [[nodiscard]] Result<Tick> tick_after(Tick ticks) const;
  Status mark_if_quiet();

  const Library* library_;
  Runner runner_;
  Tick log_start_;
  CommandLog log_;
  std::optional<RollingRecorder> recorder_;
  EventSink sink_;
  int64_t clock_offset_ = 0;
  Tick live_until_;  // Where the last short advance ended.
};

}  // namespace reprise
