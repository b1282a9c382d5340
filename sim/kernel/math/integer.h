// Integer arithmetic that is defined for every input, the same on 32- and 64-bit machines.
#pragma once

#include <cstdint>
#include <limits>

namespace reprise {

inline constexpr int64_t kMaxInt64 = std::numeric_limits<int64_t>::max();
inline constexpr int64_t kMinInt64 = std::numeric_limits<int64_t>::min();
inline constexpr uint64_t kMaxUint64 = std::numeric_limits<uint64_t>::max();

constexpr uint64_t magnitude(int64_t n) {
  return n < 0 ? 0 - static_cast<uint64_t>(n) : static_cast<uint64_t>(n);
}

// Saturates at +/-(2^63 - 1), so that negating the inputs negates the result even there.
constexpr int64_t with_sign(uint64_t size, bool negative) {
  const int64_t clamped = size > uint64_t{kMaxInt64} ? kMaxInt64 : static_cast<int64_t>(size);
  return negative ? -clamped : clamped;
}

// An unsigned 128-bit intermediate.
struct Wide {
  uint64_t high = 0;
  uint64_t low = 0;

  friend constexpr bool operator==(Wide, Wide) = default;
  friend constexpr bool operator<(Wide a, Wide b) {
    return a.high != b.high ? a.high < b.high : a.low < b.low;
  }
  friend constexpr Wide operator+(Wide a, Wide b) {
    const uint64_t sum = a.low + b.low;
    return {a.high + b.high + (sum < a.low ? 1 : 0), sum};
  }
};

// The reference forms, in standard C++. They run where a compiler has no built-in for them.
namespace portable {

constexpr Wide multiply(uint64_t a, uint64_t b) {
  constexpr uint64_t kLow = 0xFFFFFFFF;
  const uint64_t low = (a & kLow) * (b & kLow);
  const uint64_t cross = ((a >> 32U) * (b & kLow)) + (low >> 32U);
  const uint64_t other = ((a & kLow) * (b >> 32U)) + (cross & kLow);
  return {((a >> 32U) * (b >> 32U)) + (cross >> 32U) + (other >> 32U), a * b};
}

// These three give the result modulo 2^64, and say whether the true one differs from it.
constexpr bool add_overflows(int64_t a, int64_t b, int64_t& sum) {
  sum = static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  return (sum < a) != (b < 0);
}

constexpr bool sub_overflows(int64_t a, int64_t b, int64_t& difference) {
  difference = static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
  return (difference > a) != (b < 0);
}

constexpr bool mul_overflows(int64_t a, int64_t b, int64_t& product) {
  product = static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
  const Wide most{0, magnitude((a < 0) != (b < 0) ? kMinInt64 : kMaxInt64)};
  return most < multiply(magnitude(a), magnitude(b));
}

constexpr uint64_t divide(Wide n, uint64_t divisor) {
  if (n.high >= divisor) return kMaxUint64;
  if (n.high == 0) return n.low / divisor;
  for (int bit = 0; bit < 64; ++bit) {
    const bool carry = (n.high >> 63U) != 0;
    n = {(n.high << 1U) | (n.low >> 63U), n.low << 1U};
    if (carry || n.high >= divisor) n = {n.high - divisor, n.low | 1U};
  }
  return n.low;
}

constexpr bool squares_within(int64_t x, int64_t y, int64_t limit) {
  const auto square = [](int64_t n) { return multiply(magnitude(n), magnitude(n)); };
  return !(square(limit) < square(x) + square(y));
}

}  // namespace portable

#ifdef __GNUC__
constexpr bool add_overflows(int64_t a, int64_t b, int64_t& sum) {
  return __builtin_add_overflow(a, b, &sum);
}
constexpr bool sub_overflows(int64_t a, int64_t b, int64_t& difference) {
  return __builtin_sub_overflow(a, b, &difference);
}
constexpr bool mul_overflows(int64_t a, int64_t b, int64_t& product) {
  return __builtin_mul_overflow(a, b, &product);
}
#else
using portable::add_overflows;
using portable::mul_overflows;
using portable::sub_overflows;
#endif

// Clang for Microsoft's runtime has the type, and no function to divide it with.
#if defined(__GNUC__) && defined(__SIZEOF_INT128__)
constexpr Wide multiply_wide(uint64_t a, uint64_t b) {
  const __uint128_t product = __uint128_t{a} * b;
  return {static_cast<uint64_t>(product >> 64U), static_cast<uint64_t>(product)};
}

// Rounds down. A quotient that does not fit, or a divisor of zero, gives 2^64 - 1.
constexpr uint64_t divide_wide(Wide n, uint64_t divisor) {
  if (n.high >= divisor) return kMaxUint64;
  if (n.high == 0) return n.low / divisor;
  return static_cast<uint64_t>(((__uint128_t{n.high} << 64U) | n.low) / divisor);
}

// Whether x^2 + y^2 <= limit^2.
constexpr bool squares_within(int64_t x, int64_t y, int64_t limit) {
  const auto square = [](int64_t n) { return static_cast<__uint128_t>(__int128_t{n} * n); };
  return square(x) + square(y) <= square(limit);
}
#else
constexpr Wide multiply_wide(uint64_t a, uint64_t b) { return portable::multiply(a, b); }
constexpr uint64_t divide_wide(Wide n, uint64_t divisor) { return portable::divide(n, divisor); }
constexpr bool squares_within(int64_t x, int64_t y, int64_t limit) {
  return portable::squares_within(x, y, limit);
}
#endif

constexpr int64_t saturating_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (!add_overflows(a, b, sum)) return sum;
  return b < 0 ? kMinInt64 : kMaxInt64;
}

constexpr int64_t saturating_sub(int64_t a, int64_t b) {
  int64_t difference = 0;
  if (!sub_overflows(a, b, difference)) return difference;
  return b > 0 ? kMinInt64 : kMaxInt64;
}

constexpr int64_t saturating_mul(int64_t a, int64_t b) {
  int64_t product = 0;
  if (!mul_overflows(a, b, product)) return product;
  return (a < 0) != (b < 0) ? kMinInt64 : kMaxInt64;
}

// With no branch, for a sign that cannot be predicted. `n` is not the least int64_t.
constexpr int64_t negated_if(bool test, int64_t n) {
  const int64_t mask = -int64_t{test};
  return (n ^ mask) - mask;
}

// a * b / c to the nearest, halves away from zero, saturating. x / 0 saturates and 0 / 0 is 0.
constexpr int64_t mul_div_nearest(int64_t a, int64_t b, int64_t c) {
  if (a == 0 || b == 0) return 0;
  const Wide product = multiply_wide(magnitude(a), magnitude(b)) + Wide{0, magnitude(c) / 2};
  return with_sign(divide_wide(product, magnitude(c)), ((a < 0) != (b < 0)) != (c < 0));
}

// The same, rounded towards zero.
constexpr int64_t mul_div(int64_t a, int64_t b, int64_t c) {
  if (a == 0 || b == 0) return 0;
  const Wide product = multiply_wide(magnitude(a), magnitude(b));
  return with_sign(divide_wide(product, magnitude(c)), ((a < 0) != (b < 0)) != (c < 0));
}

}  // namespace reprise
