// Roots and trigonometry in integers alone, so that every machine gets the same bits. A "unit" is
// the last place of a Fixed, 2^-32. Angles are in radians.
#pragma once

#include <cstdint>

#include "sim/kernel/math/fixed.h"
#include "sim/kernel/math/integer.h"

namespace reprise {

// Rounded down, which makes it even: a half and a quarter of it are exact.
inline constexpr Fixed kPi{13'493'037'704};
inline constexpr Fixed kHalfPi{kPi.raw / 2};

// The whole number nearest to the square root, or 2^64 - 1 if that is 2^64.
uint64_t nearest_root(Wide n);

// The nearest Fixed to the true root. A negative number gives 0.
Fixed sqrt(Fixed n);

// Within one unit for any angle, and never beyond +/-1. Exactly, sin(-a) is -sin(a) and cos(-a) is
// cos(a).
Fixed sin(Fixed angle);
Fixed cos(Fixed angle);

// The angle from the x axis to (x, y), in [-kPi, kPi] and within two units. (0, 0) gives 0.
// Exactly, for y > 0: atan2(-y, x) is -atan2(y, x), and atan2(y, -x) is kPi - atan2(y, x).
Fixed atan2(Fixed y, Fixed x);

}  // namespace reprise
