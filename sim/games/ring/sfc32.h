// The ring's generator. A bout is short and its draws are in series, so Philox would only cost
// time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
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

// A die shows from 1 to `faces`.
constexpr uint32_t die(uint32_t output, uint32_t faces) { return 1 + below(output, faces); }

// The outputs below this are those for which a die shows `most` or less.
constexpr uint64_t outputs_up_to(uint32_t most, uint32_t faces) {
  return ((uint64_t{most} << 32U) + faces - 1) / faces;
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

  // A die that is not thrown shows 0, and takes no output.
  constexpr uint32_t die_if(bool thrown, uint32_t faces) { return thrown ? die(next(), faces) : 0; }
};
REPRISE_FIELDS(Sfc32, "The state of the sfc32 generator.", (1, a), (2, b), (3, c), (4, n));

// The same outputs, made a batch ahead. Then `die_if` needs no branch, which could not be
// predicted.
class Sfc32Ahead {
 public:
  explicit constexpr Sfc32Ahead(Sfc32 source) : source_(source) {}

  constexpr uint32_t next() {
    if (at_ >= kBatch) [[unlikely]]
      refill();
    return outputs_[at_++];
  }

  // At most once after each `next`.
  constexpr uint32_t die_if(bool thrown, uint32_t faces) {
    const uint32_t count = thrown ? 1 : 0;
    const uint32_t shown = die(outputs_[at_], faces);
    at_ += count;
    return shown * count;
  }

 private:
  static constexpr size_t kBatch = 16;

  // The last output may not have been taken yet, so it moves to the front.
  constexpr void refill() {
    outputs_[0] = outputs_[kBatch];
#pragma GCC unroll 16
    for (size_t i = 1; i <= kBatch; ++i) outputs_[i] = source_.next();
    at_ -= kBatch;
  }

  Sfc32 source_;
  std::array<uint32_t, kBatch + 1> outputs_{};
  size_t at_ = kBatch + 1;
};

}  // namespace reprise::ring
