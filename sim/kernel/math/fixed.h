// The one fractional type: 32 whole bits and 32 fraction bits.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

#include "sim/kernel/math/integer.h"

namespace reprise {

// Products and quotients round to the nearest, halves away from zero, and everything saturates at
// +/-max(). So negating the inputs always negates the result, and a mirrored game plays mirrored.
struct Fixed {
  static constexpr int64_t kOne = int64_t{1} << 32U;

  int64_t raw = 0;  // In units of 2^-32.

  static constexpr Fixed whole(int64_t n) { return Fixed{kOne} * n; }
  static constexpr Fixed ratio(int64_t n, int64_t d) { return {mul_div_nearest(n, kOne, d)}; }
  static constexpr Fixed max() { return {kMaxInt64}; }

  [[nodiscard]] constexpr int64_t floor() const { return raw >> 32U; }
  [[nodiscard]] constexpr int64_t ceil() const { return floor() + (raw % kOne != 0 ? 1 : 0); }
  [[nodiscard]] constexpr int64_t round() const {
    return with_sign((magnitude(raw) + (kOne / 2)) >> 32U, raw < 0);
  }
  [[nodiscard]] constexpr Fixed abs() const { return {with_sign(magnitude(raw), false)}; }
  [[nodiscard]] constexpr int sign() const { return (raw > 0 ? 1 : 0) - (raw < 0 ? 1 : 0); }

  friend constexpr auto operator<=>(Fixed, Fixed) = default;

  friend constexpr Fixed operator-(Fixed a) { return {saturating_sub(0, a.raw)}; }
  friend constexpr Fixed operator+(Fixed a, Fixed b) { return even(saturating_add(a.raw, b.raw)); }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return even(saturating_sub(a.raw, b.raw)); }
  friend constexpr Fixed operator*(Fixed a, int64_t n) { return even(saturating_mul(a.raw, n)); }
  friend constexpr Fixed operator/(Fixed a, int64_t n) { return {mul_div_nearest(a.raw, 1, n)}; }
  friend constexpr Fixed operator/(Fixed a, Fixed b) { return ratio(a.raw, b.raw); }
  friend constexpr Fixed operator*(Fixed a, Fixed b) {
    const Wide wide = multiply_wide(magnitude(a.raw), magnitude(b.raw)) + Wide{0, kOne / 2};
    const uint64_t size =
        wide.high >> 32U != 0 ? kMaxUint64 : (wide.high << 32U) | (wide.low >> 32U);
    return {with_sign(size, (a.raw < 0) != (b.raw < 0))};
  }

  constexpr Fixed& operator+=(Fixed b) { return *this = *this + b; }
  constexpr Fixed& operator-=(Fixed b) { return *this = *this - b; }
  constexpr Fixed& operator*=(Fixed b) { return *this = *this * b; }

 private:
  // Two's complement reaches one further below zero than above it.
  static constexpr Fixed even(int64_t value) { return {std::max(value, -kMaxInt64)}; }
};

}  // namespace reprise
