#include "cli/audit/signs/population.h"

#include <algorithm>
#include <bit>

#include "cli/audit/signs/arrivals.h"
#include "cli/audit/signs/input.h"
#include "cli/audit/signs/rises.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise::signs {
namespace {

constexpr int64_t kHourMs = 3'600'000;
constexpr uint32_t kAnyStage = 100;  // Past the last.

// A peak is a sign if it reaches both bars. docs/investigating.md lists them.
struct Bars {
  SignKind sign = SignKind::kUnspecified;
  int64_t least = 0;
  bool needs_others = false;  // Without them, the first bar says nothing.
  int64_t percent_of_usual = 200;
};

Bars bars_for(Measure measure) {
  switch (measure) {
    case Measure::kCuts: return {SignKind::kOftenCut, 4};
    case Measure::kQuickCuts: return {SignKind::kOftenCut, 2};
    case Measure::kUnconnected: return {SignKind::kUnconnected, kHourMs * 24 * 7};
    case Measure::kUnattended: return {SignKind::kUnconnected, 30 * kHourMs};
    case Measure::kAwake: return {SignKind::kNoSleep, 48 * kHourMs};
    case Measure::kInputRate: return {SignKind::kFastInput, int64_t{10} * 60, true, 160};
    case Measure::kBeat: return {SignKind::kEvenInput, 90, true, 300};
    default: return {SignKind::kFastScore, 50, true, 230};
  }
}

std::string amount(Measure measure, int64_t value) {
  switch (measure) {
    case Measure::kUnconnected:
    case Measure::kUnattended:
    case Measure::kAwake: return format_duration(value);
    case Measure::kInputRate: return format_scaled((value + 5) / 6, 1);
    default: return with_commas(value);
  }
}

std::string what_was_seen(const Peak& peak, Clock clock) {
  const std::string reached = amount(peak.measure, peak.value);
  switch (peak.measure) {
    case Measure::kCuts:
      return cat(reached, " claims were ahead of the clock, within ", Cuts::kCommits, " commits.");
    case Measure::kQuickCuts:
      return cat(reached, " claims were ahead of the clock only minutes after one that was not.");
    case Measure::kUnconnected:
      return cat(reached, " of play arrived at once, made with no connection.");
    case Measure::kUnattended:
      return cat("The game ran on for ", reached,
                 " past its cap, with no connection and no command.");
    case Measure::kAwake:
      return cat("Commands came for ", reached, " with no break of more than ",
                 format_duration(Wakefulness::kNapMs), '.');
    case Measure::kInputRate:
      return cat(InputRate::kCommands, " commands came at ", reached, " a second.");
    case Measure::kBeat: return cat(reached, " commands in a row kept to one beat.");
    default:
      return cat(quote(peak.score), " rose by ", reached, " or more each ",
                 score_period_name(clock), ", ", Rises::kPeriods, " times running.");
  }
}

}  // namespace

void Histogram::add(int64_t value) {
  const int width = static_cast<int>(std::bit_width(magnitude(value)));
  ++bins_[value | ((int64_t{1} << std::max(width - 4, 0)) - 1)];
  ++count_;
}

int64_t Histogram::usual_most() const {
  int64_t left = count_ - std::max<int64_t>(count_ / 20, 1);
  for (const auto& [most, count] : bins_) {
    left -= count;
    if (left <= 0) return most;
  }
  return 0;
}

void Population::add(std::span<const Peak> peaks) {
  std::map<std::string_view, int64_t> best_rises;
  for (const Peak& peak : peaks) {
    add({peak.measure, peak.score, peak.stage}, peak.value);
    if (peak.measure == Measure::kRise)
      best_rises[peak.score] = std::max(best_rises[peak.score], peak.value);
  }
  for (const auto& [score, rise] : best_rises)
    add({Measure::kRise, std::string(score), kAnyStage}, rise);
}

void Population::add(const Key& key, int64_t value) {
  // A game may make up its scores' names as it goes.
  constexpr size_t kMostKeys = Rises::kMostScores * 64;
  if (std::get<Measure>(key) != Measure::kRise || histograms_.size() < kMostKeys ||
      histograms_.contains(key))
    histograms_[key].add(value);
}

// Scores rise faster as a game goes on, so a rise is held to the fastest stage up to the next. A
// way of playing that few follow would stand out at any one stage, so it is also held to half of
// what is usual over the whole game.
std::optional<int64_t> Population::usual_most(const Peak& peak) const {
  std::optional<int64_t> most;
  bool knows_stage = false;
  const auto end = histograms_.upper_bound({peak.measure, peak.score, peak.stage + 1});
  for (auto it = histograms_.lower_bound({peak.measure, peak.score, 0}); it != end; ++it) {
    if (it->second.count() < kFewestToCompare) continue;
    most = std::max(most.value_or(0), it->second.usual_most());
    knows_stage = knows_stage || std::get<uint32_t>(it->first) >= peak.stage;
  }
  if (!knows_stage) return std::nullopt;
  const auto overall = histograms_.find({peak.measure, peak.score, kAnyStage});
  return overall == histograms_.end()
             ? most
             : std::max(most.value_or(0), overall->second.usual_most() / 2);
}

std::vector<Sign> Population::signs_in(std::span<const Peak> peaks, Clock clock) const {
  std::map<SignKind, std::pair<int64_t, Sign>> furthest;
  for (const Peak& peak : peaks) {
    const Bars bars = bars_for(peak.measure);
    if (peak.value < bars.least) continue;
    const std::optional<int64_t> usual = usual_most(peak);
    if (!usual && bars.needs_others) continue;
    const int64_t percent = mul_div(peak.value, 100, usual.value_or(0));
    if (percent < bars.percent_of_usual || percent <= furthest[bars.sign].first) continue;
    std::string evidence = what_was_seen(peak, clock);
    if (usual && *usual <= peak.value / 1000) {
      evidence += " For 95% of the players, there is next to none.";
    } else if (usual) {
      evidence += cat(" For 95% of the players", peak.score.empty() ? "" : " who were as far on",
                      ", the most is ", amount(peak.measure, *usual), " or less.");
    }
    furthest[bars.sign] = {percent, {bars.sign, std::move(evidence), peak.passage}};
  }
  std::vector<Sign> found;
  found.reserve(furthest.size());
  for (auto& [kind, best] : furthest) found.push_back(std::move(best.second));
  return found;
}

}  // namespace reprise::signs
