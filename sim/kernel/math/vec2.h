// Vectors of Fixed. Mirroring the arguments of any function here mirrors its result exactly.
#pragma once

#include <cstdint>

#include "sim/kernel/math/fixed.h"
#include "sim/kernel/math/integer.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

struct Vec2 {
  Fixed x;
  Fixed y;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator*(Vec2 a, Fixed k) { return {a.x * k, a.y * k}; }
  constexpr Vec2& operator+=(Vec2 b) { return *this = *this + b; }
  constexpr Vec2& operator-=(Vec2 b) { return *this = *this - b; }
};
REPRISE_FIELDS(Vec2, "A point or a movement: x to the right, y down.", (1, x), (2, y));

// These two round once, to the nearest, and saturate only if the result itself does not fit.
Fixed dot(Vec2 a, Vec2 b);
Fixed length(Vec2 v);

// The same direction at another length, or the opposite one if `size` is negative. Each part is
// within two units of the last place, however short `v` is. Zero stays zero.
Vec2 with_length(Vec2 v, Fixed size);

// Whether two points are at most `distance` apart: exact, and with no root.
constexpr bool within(Vec2 a, Vec2 b, Fixed distance) {
  const auto reach = static_cast<uint64_t>(distance.raw);
  const auto wrapped = [](Fixed p, Fixed q) {
    return static_cast<uint64_t>(p.raw) - static_cast<uint64_t>(q.raw);
  };
  // Most points are far apart, and one comparison shows it. Wrapping can only hide a gap.
  if (wrapped(a.x, b.x) + reach > 2 * reach || wrapped(a.y, b.y) + reach > 2 * reach) return false;
  int64_t dx = 0;
  int64_t dy = 0;
  if (sub_overflows(a.x.raw, b.x.raw, dx) || sub_overflows(a.y.raw, b.y.raw, dy) ||
      distance.raw < 0) {
    return false;
  }
  return squares_within(dx, dy, distance.raw);
}

}  // namespace reprise
