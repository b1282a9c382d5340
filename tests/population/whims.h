// The dice of a simulated person, with the spreads that people's timing has.
#pragma once

#include <algorithm>

#include "sim/kernel/base/text.h"
#include "sim/kernel/math/dice.h"

namespace reprise::population {

// Times are in milliseconds.
inline constexpr int64_t kSecond = 1000;
inline constexpr int64_t kMinute = 60 * kSecond;
inline constexpr int64_t kHour = 60 * kMinute;
inline constexpr int64_t kDay = 24 * kHour;

class Whims : public Dice {
 public:
  Whims(uint64_t seed, std::string_view purpose, std::string_view player = {})
      : Dice({seed, stream_name(purpose, player)}) {}

  bool percent(int64_t chance) { return between(0, 99) < chance; }

  // Nearly normal, and within three deviations.
  int64_t about(int64_t mean, int64_t deviation) {
    for (int i = 0; i < 3; ++i) mean += between(-deviation, deviation);
    return mean;
  }

  // Each doubling is as likely as the next.
  int64_t skewed(int64_t least, int64_t most) {
    for (;;) {
      const int64_t value = between(least, most);
      if (between(1, value) <= least) return value;
    }
  }

  // One in four is over twice `least`, and one in a hundred over ten times.
  int64_t heavy_tailed(int64_t least, int64_t most) {
    constexpr int64_t kWhole = 1 << 16;
    const int64_t first = between(1, kWhole);
    return std::min(most, least * kWhole / std::max(first, between(1, kWhole)));
  }
};

}  // namespace reprise::population
