// Measures of when a player's commits reached the server, by the server's clock.
#pragma once

#include <array>
#include <deque>
#include <optional>

#include "cli/audit/signs/peak.h"

namespace reprise::signs {

// A commit, from the save before it to its own. The times are those at which the two were made.
struct Arrival {
  Passage passage;
  bool has_commands = false;
  bool is_cut = false;
  int64_t unconnected_ms = 0;
};

// A real-time game that keeps making fewer ticks than the clock allows, at one steady speed. Pauses
// lose time too, but unevenly, and between them the game is at full speed.
class SlowMotion {
 public:
  void add(const Arrival& arrival, const GameInfo& game);
  [[nodiscard]] std::optional<Sign> sign() const;

 private:
  // The case for one speed, which grows with each lap near it and shrinks with any other.
  struct Case {
    Passage passage;
    int64_t weight = 0;
    int64_t laps = 0;
    int64_t near_laps = 0;
    int64_t played_ms = 0;  // Of those.
    int64_t passed_ms = 0;
  };

  void weigh(const Passage& lap, int64_t played_ms);

  std::optional<Passage> lap_;  // The latest commits, until they are long enough to time.
  uint64_t laps_ = 0;
  std::array<Case, 160> cases_;  // From 82% of full speed down to 16%.
  Case strongest_;
};

// The most claims that were cut, of any so many commits in a row.
class Cuts {
 public:
  static constexpr int64_t kCommits = 8;
  // A clock that is only set wrong is ahead from the first. One that was right a few minutes ago
  // runs fast, so fewer of those cuts say as much.
  static constexpr int64_t kCommitsForQuick = 32;
  static constexpr int64_t kQuickMs = 600'000;

  void add(const Arrival& arrival);

  Peak peak{Measure::kCuts};
  Peak quick_peak{Measure::kQuickCuts};

 private:
  using Recent = std::deque<std::pair<int64_t, Bookmark>>;  // With each one's number as a commit.

  void count(const Passage& commit, bool is_cut, int64_t window, Recent& recent, Peak& most) const;

  int64_t commits_ = 0;
  std::optional<int64_t> last_right_time_;  // Of the commit before, unless it was cut.
  Recent recent_;
  Recent recent_quick_;
};

// The most play, in milliseconds, that was made with no connection and arrived together.
class Unconnected {
 public:
  void add(const Arrival& arrival);

  Peak peak{Measure::kUnconnected, 0};

 private:
  Bookmark from_;
  int64_t total_ms_ = 0;
};

// The longest, in milliseconds, that a game ran on past its cap with no connection and no command.
// Only the marks in its log vouch for that time.
class Unattended {
 public:
  void run_to(const Bookmark& place, Tick cap, const GameInfo& game);
  void attend(const Bookmark& place) { attended_ = place; }

  Peak peak{Measure::kUnattended, 0};

 private:
  std::optional<Bookmark> attended_;
};

}  // namespace reprise::signs
