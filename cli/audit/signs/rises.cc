#include "cli/audit/signs/rises.h"

#include <algorithm>
#include <bit>

namespace reprise::signs {

Tick score_period(const GameInfo& game) {
  if (game.clock == Clock::kNone) return Tick{100};
  return Tick{int64_t{game.ticks_per_second} * (game.clock == Clock::kRealTime ? 60 : 3600)};
}

std::string_view score_period_name(Clock clock) {
  if (clock == Clock::kNone) return "hundred turns";
  return clock == Clock::kRealTime ? "minute" : "hour";
}

void Rises::add(const Bookmark& where, std::span<const Score> scores) {
  for (const Score& score : scores) {
    if (score.ranking && score.ranking->lowest_first) continue;
    if (tracks_.size() == kMostScores && !tracks_.contains(score.name)) continue;
    Track& track = tracks_[score.name];
    auto& recent = track.recent;
    if (std::exchange(track.run, run_) != run_ ||
        (!recent.empty() && score.value <= recent.back().second))
      recent.clear();
    recent.emplace_back(where, score.value);
    if (recent.size() <= kPeriods) continue;
    int64_t least = kMaxInt64;
    for (size_t i = 1; i < recent.size(); ++i)
      least = std::min(least, saturating_sub(recent[i].second, recent[i - 1].second));
    const auto stage = static_cast<uint32_t>(std::bit_width(magnitude(recent.front().second)));
    track.peaks[stage].raise(least, recent.front().first, where);
    recent.pop_front();
  }
}

void Rises::put_peaks(std::vector<Peak>& peaks) const {
  for (const auto& [name, track] : tracks_) {
    for (const auto& [stage, peak] : track.peaks)
      peaks.push_back({Measure::kRise, peak.value, peak.passage, name, stage});
  }
}

}  // namespace reprise::signs
