#include "cli/audit/pages/scores.h"

#include <algorithm>
#include <set>

#include "cli/audit/pages/words.h"
#include "replay/run/clock.h"

namespace reprise::cli::pages {
namespace {

constexpr int64_t kColumns = 250;

// Of each column of time, it keeps the first point, the last, the lowest and the highest.
std::vector<ScorePoint> thinned(const std::vector<ScorePoint>& points) {
  const int64_t start = points.front().time;
  const int64_t width = ((points.back().time - start) / kColumns) + 1;
  std::vector<ScorePoint> kept;
  for (auto first = points.begin(); first != points.end();) {
    const int64_t column = (first->time - start) / width;
    const auto end = std::ranges::lower_bound(first, points.end(), start + ((column + 1) * width),
                                              {}, &ScorePoint::time);
    const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &ScorePoint::value);
    for (const auto point : std::set{first, lowest, highest, end - 1}) kept.push_back(*point);
    first = end;
  }
  return kept;
}

}  // namespace

void ScoreLine::add(ScorePoint point) {
  points.insert(std::ranges::upper_bound(points, point.time, {}, &ScorePoint::time), point);
  if (std::ssize(points) > 8 * kColumns) points = thinned(points);
}

int64_t ScoreLine::lowest() const { return std::ranges::min(points, {}, &ScorePoint::value).value; }

int64_t ScoreLine::highest() const {
  return std::ranges::max(points, {}, &ScorePoint::value).value;
}

Status ScoreHistory::add(const HistoryPage& page, const Replay& replay) {
  if (std::ranges::none_of(page.entries, [&](const v1::HistoryEntry& entry) {
        return period_.holds(millis_of(entry.time()));
      }))
    return {};
  // A file has one entry, however long it is.
  const int64_t readings = page.file.empty() ? 1 : 50;
  REPRISE_LET(Playback playback, Playback::begin(replay));
  const Runner& runner = playback.runner();
  for (const v1::HistoryEntry& entry : page.entries) {
    const int64_t time = millis_of(entry.time());
    const Tick first = runner.tick();
    const Tick ticks = Tick{entry.tick()} - first;
    const int64_t earliest = page.file.empty() ? std::min(last_time_, time) : 0;
    // Ticks are counted back from the entry, so a line is level while the game does not run.
    const auto time_now = [&] {
      const Tick left = Tick{entry.tick()} - runner.tick();
      return std::max(time - ticks_to_millis(runner.info(), left), earliest);
    };
    REPRISE_TRY(read(runner, time_now()));
    for (int64_t i = 1; i <= readings; ++i) {
      REPRISE_TRY(playback.play_to(first + Tick{mul_div(ticks.count, i, readings)}));
      REPRISE_TRY(read(runner, time_now()));
    }
    last_time_ = time;
  }
  return {};
}

Status ScoreHistory::read(const Runner& runner, int64_t time) {
  if (!period_.holds(time)) return {};
  REPRISE_LET(const Reading* reading, runner.read(Reading::kScores));
  for (const Score& score : reading->scores) {
    auto line = std::ranges::find(lines_, score.name, &ScoreLine::name);
    if (line == lines_.end() && lines_.size() < kMostScores)
      line = lines_.insert(line, {score.name});
    if (line != lines_.end()) line->add({time, score.value});
  }
  return {};
}

}  // namespace reprise::cli::pages
