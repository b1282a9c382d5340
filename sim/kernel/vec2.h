#pragma once

#include "sim/kernel/fields.h"
#include "sim/kernel/fixed.h"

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
};
REPRISE_FIELDS(Vec2, "A point or a movement: x to the right, y down.", (1, x), (2, y));

}  // namespace reprise
