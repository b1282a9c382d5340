#pragma once

#include <chrono>
#include <string>

#include "sim/kernel/game/game_table.h"

namespace reprise::cli {

// Turns wall time into ticks, with pause, step and speed.
class GameClock {
 public:
  explicit GameClock(const GameInfo& info);

  // Returns whether the key was one of its own: p . + -
  bool take_key(char key);
  void pause() { paused_ = true; }
  // The ticks that have fallen due since the last call.
  Tick due();
  // Forgets the time since then.
  void restart() { last_ = std::chrono::steady_clock::now(); }

  [[nodiscard]] Tick seconds(int64_t count) const { return Tick{count * ticks_per_second_}; }
  [[nodiscard]] std::string status() const;

 private:
  int64_t ticks_per_second_;
  int doublings_ = 0;  // Of the speed.
  bool paused_ = false;
  int64_t steps_ = 0;
  int64_t owed_ = 0;  // In millionths of a tick.
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace reprise::cli
