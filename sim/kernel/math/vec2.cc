#include "sim/kernel/math/vec2.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/kernel/math/fixed_math.h"

namespace reprise {
namespace {

uint64_t hypotenuse(uint64_t x, uint64_t y) {
  return nearest_root(multiply_wide(x, x) + multiply_wide(y, y));
}

struct Product {
  Wide size;
  bool negative = false;
};

Product product(Fixed a, Fixed b) {
  return {multiply_wide(magnitude(a.raw), magnitude(b.raw)), (a.raw < 0) != (b.raw < 0)};
}

constexpr Wide negated(Wide n) { return Wide{~n.high, ~n.low} + Wide{0, 1}; }

}  // namespace

Fixed dot(Vec2 a, Vec2 b) {
  Product greater = product(a.x, b.x);
  Product lesser = product(a.y, b.y);
  if (greater.size < lesser.size) std::swap(greater, lesser);
  const Wide other = greater.negative == lesser.negative ? lesser.size : negated(lesser.size);
  const Wide sum = greater.size + other + Wide{0, Fixed::kOne / 2};
  const uint64_t size = sum.high >> 32U != 0 ? kMaxUint64 : (sum.high << 32U) | (sum.low >> 32U);
  return {with_sign(size, greater.negative)};
}

Fixed length(Vec2 v) {
  return {with_sign(hypotenuse(magnitude(v.x.raw), magnitude(v.y.raw)), false)};
}

Vec2 with_length(Vec2 v, Fixed size) {
  const uint64_t x = magnitude(v.x.raw);
  const uint64_t y = magnitude(v.y.raw);
  if ((x | y) == 0) return {};
  // Lengthened first, so that rounding the root costs a short vector nothing.
  const int shift = std::max(std::countl_zero(x | y) - 1, 0);
  const uint64_t whole = hypotenuse(x << shift, y << shift);
  const auto scaled = [&](uint64_t part, bool negative) {
    const Wide wide = multiply_wide(part << shift, magnitude(size.raw)) + Wide{0, whole / 2};
    return Fixed{with_sign(divide_wide(wide, whole), negative != (size.raw < 0))};
  };
  return {scaled(x, v.x.raw < 0), scaled(y, v.y.raw < 0)};
}

}  // namespace reprise
