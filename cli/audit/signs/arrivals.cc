#include "cli/audit/signs/arrivals.h"

#include <bit>
#include <cstdlib>

#include "replay/run/clock.h"

namespace reprise::signs {
namespace {

constexpr int64_t kFullSpeed = 10'000;

// What a lap says for the case that the game was slowed to the speed `guess`.
int64_t weight_of_lap(int64_t played_ms, int64_t passed_ms, int64_t guess) {
  const int64_t speed = mul_div(played_ms, kFullSpeed, passed_ms);
  const int64_t thousandths_off = mul_div(std::abs(speed - guess), 1000, guess);
  if (thousandths_off <= 20) return 6;
  if (thousandths_off <= 50) return 4;
  if (thousandths_off <= 100) return 1;
  if (speed > guess) return -8;
  // A cheat pauses too. But where laps are long most hold a pause, and some are near by chance.
  return played_ms > 15'000 ? -2 : 0;
}

}  // namespace

void SlowMotion::add(const Arrival& arrival, const GameInfo& game) {
  // A shorter lap is mostly the network's jitter.
  constexpr int64_t kShortestLapMs = 4000;
  if (!arrival.has_commands || arrival.is_cut) {
    lap_.reset();
    return;
  }
  if (!lap_ || lap_->to.tick != arrival.passage.from.tick) lap_ = arrival.passage;
  lap_->to = arrival.passage.to;
  if (lap_->to.time - lap_->from.time < kShortestLapMs) return;
  weigh(*lap_, ticks_to_millis(game, lap_->to.tick - lap_->from.tick));
  lap_.reset();
}

void SlowMotion::weigh(const Passage& lap, int64_t played_ms) {
  const int64_t passed_ms = lap.to.time - lap.from.time;
  ++laps_;
  int64_t guess = kFullSpeed * 82 / 100;
  for (Case& one : cases_) {
    const int64_t weight =
        weight_of_lap(played_ms, passed_ms, std::exchange(guess, guess * 99 / 100));
    if (one.weight <= 0 && weight <= 0) continue;
    if (one.weight <= 0) one = {lap};
    one.weight += weight;
    ++one.laps;
    if (weight <= 0) continue;
    one.passage.to = lap.to;
    ++one.near_laps;
    one.played_ms += played_ms;
    one.passed_ms += passed_ms;
    if (one.weight > strongest_.weight) strongest_ = one;
  }
}

std::optional<Sign> SlowMotion::sign() const {
  // A longer history has more chances to look steady by accident.
  const int64_t enough = 17 + (2 * static_cast<int64_t>(std::bit_width(laps_ / 8)));
  const Case& found = strongest_;
  if (found.weight < enough) return std::nullopt;
  return Sign{
      SignKind::kSlowMotion,
      cat("The game ran at ", mul_div_nearest(found.played_ms, 100, found.passed_ms),
          "% of full speed in ", with_commas(found.near_laps), " of ", with_commas(found.laps),
          " stretches between commits: ", format_duration(found.played_ms), " of play took ",
          format_duration(found.passed_ms), " by the server's clock."),
      found.passage};
}

void Cuts::add(const Arrival& arrival) {
  const auto& [from, to] = arrival.passage;
  const bool is_quick =
      last_right_time_ == from.time && to.time >= from.time && to.time - from.time <= kQuickMs;
  last_right_time_ = arrival.is_cut ? std::nullopt : std::optional(to.time);
  ++commits_;
  count(arrival.passage, arrival.is_cut, kCommits, recent_, peak);
  count(arrival.passage, arrival.is_cut && is_quick, kCommitsForQuick, recent_quick_, quick_peak);
}

void Cuts::count(const Passage& commit, bool is_cut, int64_t window, Recent& recent,
                 Peak& most) const {
  if (is_cut) recent.emplace_back(commits_, commit.from);
  if (!recent.empty() && recent.front().first <= commits_ - window) recent.pop_front();
  most.raise(std::ssize(recent), recent.empty() ? commit.from : recent.front().second, commit.to);
}

void Unconnected::add(const Arrival& arrival) {
  // A long log comes in slices.
  constexpr int64_t kTogetherMs = 600'000;
  const auto& [from, to] = arrival.passage;
  if (arrival.unconnected_ms == 0 || to.time - from.time > kTogetherMs) total_ms_ = 0;
  if (arrival.unconnected_ms == 0) return;
  if (total_ms_ == 0) from_ = from;
  total_ms_ += arrival.unconnected_ms;
  peak.raise(total_ms_, from_, to);
}

void Unattended::run_to(const Bookmark& place, Tick cap, const GameInfo& game) {
  if (attended_)
    peak.raise(ticks_to_millis(game, place.tick - attended_->tick - cap), *attended_, place);
}

}  // namespace reprise::signs
