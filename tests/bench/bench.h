// What the benchmarks share.
#pragma once

#include <benchmark/benchmark.h>

#include <map>

#include "sim/kernel/game/game_table.h"

namespace reprise::bench {

// Level 99 in the best smithed gear.
inline constexpr Fighter kTopFighter{
    .attack = 147, .strength = 130, .defence = 174, .swing_ticks = 30, .max_hp = 108};

// What `make()` gives, worked out once for each key, however often a benchmark is repeated.
template <class Key, class Make>
const auto& remembered(Key key, Make make) {
  static std::map<Key, decltype(make())> made;
  if (!made.contains(key)) made.emplace(key, make());
  return made.at(key);
}

}  // namespace reprise::bench
