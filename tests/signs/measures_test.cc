
#include "cli/audit/signs/arrivals.h"
#include "cli/audit/signs/input.h"
#include "cli/audit/signs/rises.h"
#include "sim/kernel/math/dice.h"
#include "tests/support/catch.h"

namespace reprise::signs {
namespace {

constexpr GameInfo kSixty{.clock = Clock::kRealTime, .ticks_per_second = 60};
constexpr int64_t kHour = 3'600'000;

Bookmark at_tick(int64_t tick) { return {.tick = Tick{tick}}; }
Bookmark at_time(int64_t time) { return {.time = time}; }

// Commits of five seconds' play, each of which takes `wall(n)` milliseconds to arrive.
std::optional<Sign> slow_motion_in(int commits, const std::function<int64_t(int)>& wall) {
  SlowMotion measure;
  Bookmark last;
  for (int n = 0; n < commits; ++n) {
    const Bookmark next{"", last.counter + 1, last.tick + Tick{300}, last.time + wall(n)};
    measure.add({{last, next}, true}, kSixty);
    last = next;
  }
  return measure.sign();
}

}  // namespace

TEST_CASE("the rate of input is that of the quickest 200 commands") {
  InputRate rate;
  for (int64_t i = 0; i < 200; ++i) rate.add(at_tick(i * 30), kSixty);
  CHECK(rate.peak.value == -1);
  for (int64_t i = 0; i <= 200; ++i) rate.add(at_tick(6000 + (i * 4)), kSixty);
  CHECK(rate.peak.value == 900);
  CHECK(rate.peak.passage.from.tick == Tick{6000});
  CHECK(rate.peak.passage.to.tick == Tick{6800});
}

TEST_CASE("a thousand commands on one tick are no fast input") {
  InputRate rate;
  for (int i = 0; i < 1000; ++i) rate.add(at_tick(7), kSixty);
  CHECK(rate.peak.value == -1);
}

TEST_CASE("a beat may be a pattern, and a pause ends it") {
  InputBeat beat;
  for (int64_t press = 0; press < 100; ++press) {
    const int64_t tick = (press * 40) + (press >= 70 ? 25 : 0) + (press % 2);
    beat.add(at_tick(tick));
    beat.add(at_tick(tick + 3));
  }
  // 70 presses and releases, less the first two, which have none a pattern before them.
  CHECK(beat.peak.value == 138);
}

TEST_CASE("a break of over three hours is sleep") {
  Wakefulness awake;
  for (const int64_t hour : {0, 1, 5, 8, 10, 14}) awake.add(at_time(hour * kHour));
  CHECK(awake.peak.value == 5 * kHour);
  CHECK(awake.peak.passage.from.time == 5 * kHour);
}

TEST_CASE("slow motion is found in part of a history, at any speed") {
  const int64_t percent = GENERATE(85, 80, 67, 50, 30);
  const Sign sign = slow_motion_in(200, [&](int n) {
                      return n >= 100 && n < 140 ? 500'000 / percent : 5000;
                    }).value_or(Sign());
  CHECK_THAT(sign.evidence, Catch::Contains(cat(percent, "% of full speed in 40 of 40")));
  CHECK(sign.passage.from.counter == 100);
  CHECK(sign.passage.to.counter == 140);
}

TEST_CASE("pauses and jitter that lose as much time are not slow motion") {
  Dice dice(Stream{1, 2});
  int64_t delay = 0;
  CHECK(!slow_motion_in(5000, [&](int /*n*/) {
    const int64_t before = std::exchange(delay, dice.between(0, 1500));
    return 5000 + delay - before + (dice.one_in(4) ? dice.between(500, 10'000) : 0);
  }));
}

TEST_CASE("cuts count only while they are within eight commits of each other") {
  Cuts cuts;
  for (int n = 0; n < 320; ++n) cuts.add({.is_cut = n % 3 == 0});
  CHECK(cuts.peak.value == 3);
}

TEST_CASE("a cut is quick only just after a commit that was not cut") {
  Cuts cuts;
  int64_t last = 0;
  const auto commit = [&](int64_t time, bool is_cut) {
    cuts.add({{at_time(std::exchange(last, time)), at_time(time)}, true, is_cut});
  };
  commit(1000, false);
  commit(kHour, true);
  commit(kHour + 1000, true);
  commit(kHour + 2000, false);
  CHECK(cuts.quick_peak.value == 0);
  commit(kHour + 3000, true);
  CHECK(cuts.quick_peak.value == 1);
}

TEST_CASE("slices that arrive together are one unconnected stretch") {
  Unconnected away;
  int64_t last = 0;
  for (const int64_t time : {30 * kHour, (30 * kHour) + 1000, (30 * kHour) + 2000, 60 * kHour})
    away.add({{at_time(std::exchange(last, time)), at_time(time)}, true, false, 10 * kHour});
  CHECK(away.peak.value == 30 * kHour);
}

TEST_CASE("a rise must last, and must not hold a gift") {
  Rises rises;
  int64_t tick = 0;
  const auto read = [&](std::initializer_list<int64_t> values) {
    for (const int64_t value : values)
      rises.add(at_tick(tick++), std::vector<Score>{{"gold", value}});
  };
  read({1000, 1010, 900'000, 900'020});
  rises.begin_run();
  read({5'000'000, 6'000'000, 7'000'000});
  std::vector<Peak> peaks;
  rises.put_peaks(peaks);
  REQUIRE(peaks.size() == 1);
  CHECK(peaks[0].value == 10);
  CHECK(peaks[0].stage == 10);
}

}  // namespace reprise::signs
