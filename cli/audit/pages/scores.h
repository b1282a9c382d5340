// A player's scores over time, thinned to what a chart can show.
#pragma once

#include <string>
#include <vector>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/pages/timeline.h"
#include "replay/file/playback.h"

namespace reprise::cli::pages {

struct ScorePoint {
  int64_t time = 0;
  int64_t value = 0;
};

struct ScoreLine {
  std::string name;
  // By time, and never empty. Thinning keeps the ends, the peaks and the troughs.
  std::vector<ScorePoint> points = {};

  void add(ScorePoint point);
  [[nodiscard]] int64_t lowest() const;
  [[nodiscard]] int64_t highest() const;
};

class ScoreHistory {
 public:
  static constexpr size_t kMostScores = 100;

  explicit ScoreHistory(TimeSpan period) : period_(period) {}

  // Plays the page, unless it is outside the period.
  Status add(const HistoryPage& page, const Replay& replay);
  // In the game's own order.
  [[nodiscard]] const std::vector<ScoreLine>& lines() const { return lines_; }

 private:
  Status read(const Runner& runner, int64_t time);
  void hold_level_until(int64_t time);

  TimeSpan period_;
  std::vector<ScoreLine> lines_;
  int64_t last_time_ = 0;
};

}  // namespace reprise::cli::pages
