// The ring's generator. A bout is short and its draws are in series, so Philox would only cost
// time.
#pragma once

#include <bit>
#include <cstdint>

#include "sim/kernel/math/dice.h"
#include "sim/kernel/schema/fields.h"

namespace reprise::ring {

inline constexpr uint32_t kGoldenRatio = 0x9E3779B9;
inline constexpr uint32_t kScrambleFirst = 0x85EBCA6B;
inline constexpr uint32_t kScrambleSecond = 0xC2B2AE35;
inline constexpr int kWarmUpDraws = 12;

// The MurmurHash3 finaliser.
constexpr uint32_t scramble(uint32_t x) {
  x = (x ^ (x >> 16U)) * kScrambleFirst;
  x = (x ^ (x >> 13U)) * kScrambleSecond;
  return x ^ (x >> 16U);
}

struct Sfc32 {
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  uint32_t n = 0;

  static constexpr Sfc32 seeded(uint32_t seed) {
    const auto word = [&](uint32_t i) {
      return scramble((seed ^ kGoldenRatio) + (i * kGoldenRatio));
    };
    Sfc32 dice{word(1), word(2), word(3), word(4)};
    for (int i = 0; i < kWarmUpDraws; ++i) dice.next();
    return dice;
  }

  constexpr uint32_t next() {
    const uint32_t output = a + b + n;
    *this = {b ^ (b >> 9U), 9 * c, std::rotl(c, 21) + output, n + 1};
    return output;
  }

  // From 1 to `faces`.
  constexpr uint32_t die(uint32_t faces) { return 1 + below(next(), faces); }
};
REPRISE_FIELDS(Sfc32, "The state of the sfc32 generator.", (1, a), (2, b), (3, c), (4, n));

}  // namespace reprise::ring
