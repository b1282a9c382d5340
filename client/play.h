// A game on a player's device: it keeps the log that the server will want, and follows the server's
// clock and answers.
#pragma once

#include <optional>
#include <string_view>

#include "client/rolling_recorder.h"
#include "replay/library.h"
#include "replay/reports.h"

namespace reprise {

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
  void listen(Listener listener);

  Status send(std::string command);
  Status press(std::string_view held, std::string_view pressed);
  Status advance(Tick ticks);
  Status let_bot_play(uint64_t seed, Tick ticks);
  void roll_back(const Play& snapshot);

  void set_clock(int64_t server_now, int64_t local_now);
  [[nodiscard]] Tick ticks_due(int64_t local_now) const;
  // Changes nothing if it fails.
  Result<Rebased> rebase(Save head, size_t answered);

  // kUnspecified stops the recording.
  void record(Detail detail, size_t most_bytes);
  [[nodiscard]] Result<std::string> recording() const;

 private:
  // Points the runner at this object's own listener and recorder.
  void attach();
  [[nodiscard]] Result<Tick> tick_after(Tick ticks) const;

  const Library* library_;
  Runner runner_;
  Tick log_start_;
  CommandLog log_;
  std::optional<RollingRecorder> recorder_;
  Listener listener_;
  int64_t clock_offset_ = 0;
};

}  // namespace reprise
