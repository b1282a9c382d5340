#include "sim/kernel/math/fixed_math.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

namespace reprise {
namespace {

// Below, "Qn" is an unsigned number with n fraction bits.

constexpr uint64_t kLowHalf = 0xFFFFFFFF;

// The product of a number and a Q64, in the first one's format.
constexpr uint64_t times(uint64_t n, uint64_t fraction) { return multiply_wide(n, fraction).high; }

// c[0] - c[1] x + c[2] x^2 - ..., for x in Q64. Each term must be less than the one before.
template <size_t N>
constexpr uint64_t alternating_series(const std::array<uint64_t, N>& c, uint64_t x) {
  uint64_t sum = 0;
  for (size_t i = N; i-- > 0;) sum = c[i] - times(sum, x);
  return sum;
}

// Entry i is sqrt((i + 0.5) * 2^16), rounded up: a first guess from a number's top byte.
constexpr std::array<uint16_t, 256> kRootGuesses = [] {
  std::array<uint16_t, 256> guesses{};
  uint32_t root = 0;
  for (uint32_t i = 0; i < guesses.size(); ++i) {
    while (root * root < (i << 16U) + (1U << 15U)) ++root;
    guesses[i] = static_cast<uint16_t>(root);
  }
  return guesses;
}();

// Rounds down. `n` is at least 2^62. The guess has 8 good bits, and each of Newton's steps doubles
// them and never lands below the answer.
uint64_t root_of_word(uint64_t n) {
  const auto top = static_cast<uint32_t>(n >> 32U);
  const uint32_t guess = uint32_t{kRootGuesses[top >> 24U]} << 4U;
  const uint64_t better = uint64_t{guess + (top / guess)} << 15U;
  uint64_t root = std::min((better + (n / better)) / 2, kLowHalf);
  while (root * root > n) --root;
  return root;
}

// Rounds down. `n` is at least 2^126. The low half comes from one more of Newton's steps, which
// overshoots by one at most (Zimmermann's "Karatsuba square root").
uint64_t root_of_wide(Wide n) {
  const uint64_t upper = root_of_word(n.high);
  const uint64_t rest = n.high - (upper * upper);
  const uint64_t lower = std::min(((rest << 31U) | (n.low >> 33U)) / upper, kLowHalf);
  const uint64_t root = (upper << 32U) | lower;
  return n < multiply_wide(root, root) ? root - 1 : root;
}

constexpr Wide shifted_left(Wide n, int bits) {
  if (bits == 0) return n;
  if (bits >= 64) return {n.low << (bits - 64), 0};
  return {(n.high << bits) | (n.low >> (64 - bits)), n.low << bits};
}

constexpr uint64_t kQuarterTurn = uint64_t{1} << 62U;
constexpr uint64_t kHalfTurn = uint64_t{1} << 63U;

// The angle's size as a fraction of a turn, in Q64. Whole turns wrap away, and the constant is long
// enough that the largest angle loses nothing by it.
uint64_t turn_of(Fixed angle) {
  constexpr Wide kTurnsPerRadian{0x28BE60DB, 0x9391054A7F09D5F4};  // 1 / (2 pi) in Q96.
  const uint64_t size = magnitude(angle.raw);
  return (size * kTurnsPerRadian.high) + times(size, kTurnsPerRadian.low);
}

// Taylor's series for sin(2h) / 2h in powers of h^2: 4^k / (2k + 1)! in Q63. At a right angle, the
// first term left out is a fortieth of a unit.
constexpr std::array<uint64_t, 8> kSineTerms = [] {
  std::array<uint64_t, 8> terms{uint64_t{1} << 63U};
  for (size_t k = 1; k < terms.size(); ++k) terms[k] = terms[k - 1] / (k * (2 * k + 1)) * 2;
  return terms;
}();

Fixed sine_of_turn(uint64_t turn) {
  constexpr uint64_t kQuarterPi = 0xC90FDAA22168C234;  // Q64.
  const uint64_t within_half = turn % kHalfTurn;
  const uint64_t acute = within_half > kQuarterTurn ? kHalfTurn - within_half : within_half;
  const uint64_t half_angle = times(acute, kQuarterPi) * 4;  // Radians in Q64.
  const uint64_t series = alternating_series(kSineTerms, times(half_angle, half_angle));
  const uint64_t sine = times(series, half_angle);  // Q62.
  return {with_sign((sine + (1U << 29U)) >> 30U, turn >= kHalfTurn)};
}

// atan(k / 16) in Q64.
constexpr std::array<uint64_t, 17> kArctangents = {
    0x0000000000000000, 0x0FFAADDB967EF4E3, 0x1FD5BA9AAC2F6DC6, 0x2F72F6979CB6044D,
    0x3EB6EBF25901BAC5, 0x4D89DCDC1FAF2F34, 0x5BD86507937BC239, 0x6993BB0F308FF2DB,
    0x76B19C1586ED3DA2, 0x832BF4A6D9867E2A, 0x8F005D5EF7F59F9B, 0x9A2F80E671BDDA20,
    0xA4BC7D1934F70924, 0xAEAC4C38B4D8C080, 0xB8053E2BC2319E73, 0xC0CE85B8AC526640,
    0xC90FDAA22168C234};

// Taylor's series for atan(z) / z in powers of z^2, in Q63.
constexpr std::array<uint64_t, 4> kArctangentTerms = {uint64_t{1} << 63U, (uint64_t{1} << 63U) / 3,
                                                      (uint64_t{1} << 63U) / 5,
                                                      (uint64_t{1} << 63U) / 7};

// atan(rise / run) in units, for rise <= run and run > 0. It turns the point back by a tabled
// angle, which leaves a slope under 1/16 for the series.
int64_t arctangent(uint64_t rise, uint64_t run) {
  constexpr unsigned kHeadroom = 6;
  const int shift = std::countl_zero(run);
  rise = (rise << shift) >> kHeadroom;
  run = (run << shift) >> kHeadroom;
  const uint64_t k = 16 * rise / run;
  const uint64_t slope = divide_wide({(16 * rise) - (k * run), 0}, (16 * run) + (k * rise));
  const uint64_t rest = times(alternating_series(kArctangentTerms, times(slope, slope)), slope);
  const uint64_t angle = kArctangents[static_cast<size_t>(k)] + (2 * rest);
  return static_cast<int64_t>((angle + (1U << 31U)) >> 32U);
}

}  // namespace

uint64_t nearest_root(Wide n) {
  if (n == Wide{}) return 0;
  const int zeros = n.high != 0 ? std::countl_zero(n.high) : 64 + std::countl_zero(n.low);
  const uint64_t root = root_of_wide(shifted_left(n, zeros / 2 * 2)) >> (zeros / 2);
  // (root + 1/2)^2 lies between root^2 + root and the next whole number.
  const bool round_up = multiply_wide(root, root) + Wide{0, root} < n;
  return round_up && root != kMaxUint64 ? root + 1 : root;
}

Fixed sqrt(Fixed n) {
  if (n.raw <= 0) return {};
  return {static_cast<int64_t>(nearest_root(shifted_left({0, magnitude(n.raw)}, 32)))};
}

Fixed sin(Fixed angle) {
  const Fixed sine = sine_of_turn(turn_of(angle));
  return angle.raw < 0 ? -sine : sine;
}

Fixed cos(Fixed angle) { return sine_of_turn(turn_of(angle) + kQuarterTurn); }

Fixed atan2(Fixed y, Fixed x) {
  const uint64_t rise = magnitude(y.raw);
  const uint64_t run = magnitude(x.raw);
  if (rise == 0 && run == 0) return {};
  const int64_t acute = rise <= run ? arctangent(rise, run) : kHalfPi.raw - arctangent(run, rise);
  const int64_t angle = x.raw < 0 ? kPi.raw - acute : acute;
  return {y.raw < 0 ? -angle : angle};
}

}  // namespace reprise
