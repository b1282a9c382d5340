// How fast a player's scores rise by their own play.
#pragma once

#include <deque>
#include <map>
#include <span>

#include "cli/audit/signs/peak.h"

namespace reprise::signs {

// Scores are read a period apart: an hour of an always-on game, a minute of a real-time one, or a
// hundred turns.
Tick score_period(const GameInfo& game);
std::string_view score_period_name(Clock clock);

// For each score and stage: the most that it rose in each of kPeriods periods in a row. One
// windfall is not a rate.
class Rises {
 public:
  static constexpr size_t kPeriods = 3;
  static constexpr size_t kMostScores = 256;

  // What the server gave or changed was not earned, so no period may hold it.
  void begin_run() { ++run_; }
  void add(const Bookmark& where, std::span<const Score> scores);
  void put_peaks(std::vector<Peak>& peaks) const;

 private:
  struct Track {
    uint64_t run = 0;
    std::deque<std::pair<Bookmark, int64_t>> recent;
    std::map<uint32_t, Peak> peaks;
  };

  uint64_t run_ = 0;
  std::map<std::string, Track> tracks_;
};

}  // namespace reprise::signs
