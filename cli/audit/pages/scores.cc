#include "cli/audit/pages/scores.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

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

// Plays to a tick, taking at most so many actions, and reads the scores there.
using ReadAt = std::function<Status(Tick tick, size_t most_actions)>;

// It reads before each server command too, so that what one takes shows as a peak and a step.
Status read_through_entry(const v1::HistoryEntry& entry, Steps& steps, const ReadAt& read_at) {
  size_t actions = 0;
  for (bool is_over = false; !is_over && !steps.done();) {
    const Step& step = steps.get();
    if (step.is == Step::Is::kServerCommand)
      REPRISE_TRY(read_at(step.tick, std::exchange(actions, 0)));
    if (step.is_action()) ++actions;
    is_over = step.ends_entry(entry.tick(), entry.state_hash());
    REPRISE_TRY(steps.next());
  }
  return read_at(Tick{entry.tick()}, actions);
}

// A file has one entry, however long it is.
Status read_through_file(Tick first, Tick last, const ReadAt& read_at) {
  constexpr int64_t kReadings = 50;
  for (int64_t i = 1; i <= kReadings; ++i)
    REPRISE_TRY(read_at(first + Tick{mul_div((last - first).count, i, kReadings)}, SIZE_MAX));
  return {};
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
  REPRISE_LET(Playback playback, Playback::begin(replay));
  REPRISE_LET(Steps steps, Steps::from(replay.file));
  const Runner& runner = playback.runner();
  for (const v1::HistoryEntry& entry : page.entries) {
    const int64_t time = millis_of(entry.time());
    const Tick first = runner.tick();
    const Tick last{entry.tick()};
    const int64_t earliest = page.file.empty() ? std::min(last_time_, time) : 0;
    const auto read_at = [&](Tick tick, size_t most_actions) -> Status {
      REPRISE_TRY(playback.play_to(tick, most_actions));
      // Ticks are counted back from the entry, so a line is level while the game does not run.
      const int64_t left_ms = ticks_to_millis(runner.info(), last - runner.tick());
      return read(runner, std::max(time - left_ms, earliest));
    };
    if (entry.change() == v1::HISTORY_CHANGE_RESTORED) hold_level_until(time);
    REPRISE_TRY(read_at(first, 0));
    REPRISE_TRY(page.file.empty() ? read_through_entry(entry, steps, read_at)
                                  : read_through_file(first, last, read_at));
    last_time_ = time;
  }
  return {};
}

void ScoreHistory::hold_level_until(int64_t time) {
  if (!period_.holds(time)) return;
  for (ScoreLine& line : lines_) {
    if (line.points.back().time < time) line.add({time, line.points.back().value});
  }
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
