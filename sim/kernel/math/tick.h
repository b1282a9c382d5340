#pragma once

#include <compare>
#include <cstdint>

namespace reprise {

// A moment of game time, or a length of it.
struct Tick {
  int64_t count = 0;

  friend constexpr auto operator<=>(Tick, Tick) = default;
  friend constexpr Tick operator+(Tick a, Tick b) { return {a.count + b.count}; }
  friend constexpr Tick operator-(Tick a, Tick b) { return {a.count - b.count}; }
  friend constexpr Tick operator*(Tick a, int64_t n) { return {a.count * n}; }
  friend constexpr int64_t operator/(Tick a, Tick b) { return a.count / b.count; }
  friend constexpr Tick operator%(Tick a, Tick b) { return {a.count % b.count}; }
  constexpr Tick& operator+=(Tick b) { return *this = *this + b; }
  constexpr Tick& operator-=(Tick b) { return *this = *this - b; }
  constexpr Tick& operator++() { return *this += Tick{1}; }
  constexpr Tick& operator--() { return *this -= Tick{1}; }
};

// No save goes past this, 580 years at 60 ticks a second. A game's `validate` holds the ticks in
// its state to the same order, and then none of the arithmetic above can overflow.
inline constexpr Tick kLastTick{int64_t{1} << 40U};

}  // namespace reprise
