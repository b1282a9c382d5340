// What is usual among a game's players, and which peaks are far beyond it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>

#include "cli/audit/signs/peak.h"

namespace reprise::signs {

// Counts of values, to within an eighth, in memory that does not grow with their number.
class Histogram {
 public:
  void add(int64_t value);
  [[nodiscard]] int64_t count() const { return count_; }
  // What all but the top twentieth stay within, rounded up. One alone at the top never sets it.
  [[nodiscard]] int64_t usual_most() const;

 private:
  std::map<int64_t, int64_t> bins_;  // By the most that each holds.
  int64_t count_ = 0;
};

// Of one game.
class Population {
 public:
  // Fewer say nothing of what is usual.
  static constexpr int64_t kFewestToCompare = 20;

  void add(std::span<const Peak> peaks);
  // For each kind, the peak that is furthest beyond what is usual, if any is far enough.
  [[nodiscard]] std::vector<Sign> signs_in(std::span<const Peak> peaks, Clock clock) const;

 private:
  using Key = std::tuple<Measure, std::string, uint32_t>;  // With a rise's score and stage.

  void add(const Key& key, int64_t value);
  [[nodiscard]] std::optional<int64_t> usual_most(const Peak& peak) const;

  std::map<Key, Histogram> histograms_;
};

}  // namespace reprise::signs
