// Measures of when a player's commands were given.
#pragma once

#include <array>
#include <deque>

#include "cli/audit/signs/peak.h"

namespace reprise::signs {

// Commands a minute, over the quickest run of kCommands.
class InputRate {
 public:
  static constexpr size_t kCommands = 200;

  void begin_run() { recent_.clear(); }
  void add(const Bookmark& command, const GameInfo& game);

  Peak peak{Measure::kInputRate};

 private:
  std::deque<Bookmark> recent_;
};

// How many commands in a row kept to one beat. A beat may be a pattern of several commands, such
// as a press and a release.
class InputBeat {
 public:
  static constexpr int64_t kSlackTicks = 2;

  void begin_run() {
    recent_.clear();
    streaks_ = {};
  }
  void add(const Bookmark& command);

  Peak peak{Measure::kBeat};

 private:
  static constexpr size_t kLongestPattern = 8;

  struct Streak {
    Bookmark from;
    int64_t commands = 0;
    int64_t beat_sum = 0;
  };

  std::deque<Tick> recent_;                      // Newest first.
  std::array<Streak, kLongestPattern> streaks_;  // By the pattern's length, less one.
};

// The longest time, in milliseconds, for which a player was never away for more than kNapMs.
class Wakefulness {
 public:
  static constexpr int64_t kNapMs = 3 * 3'600'000LL;

  void add(const Bookmark& seen);

  Peak peak{Measure::kAwake};

 private:
  Bookmark woke_;
  int64_t last_seen_ = 0;
};

}  // namespace reprise::signs
