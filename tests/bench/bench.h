// Every benchmark reports its time in "plain bouts", a unit measured in the same run, so that
// figures from two machines can be compared.
#pragma once

#include <benchmark/benchmark.h>

#include <map>

#include "sim/kernel/game/game_table.h"

namespace reprise::bench {

// Level 99 in the best smithed gear.
inline constexpr Fighter kTopFighter{
    .attack = 147, .strength = 130, .defence = 174, .swing_ticks = 30, .max_hp = 108};

// One bout between two top fighters in an ordinary scalar loop.
double plain_bout_seconds();

// What `make()` gives, worked out once for each key, however often a benchmark is repeated.
template <class Key, class Make>
const auto& remembered(Key key, Make make) {
  static std::map<Key, decltype(make())> made;
  if (!made.contains(key)) made.emplace(key, make());
  return made.at(key);
}

// Adds the counter `bouts`: the time of one iteration, or of one of its `items`, in plain bouts.
inline void report_in_bouts(benchmark::State& state, double items = 1) {
  state.counters["bouts"] = benchmark::Counter(
      plain_bout_seconds() * items,
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}

}  // namespace reprise::bench
