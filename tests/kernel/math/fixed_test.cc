// The references are the compiler's 128-bit integers and the C library's long double functions,
// whose 64-bit significand holds any Fixed exactly.
#include "sim/kernel/math/fixed.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "sim/kernel/math/dice.h"
#include "sim/kernel/math/fixed_math.h"
#include "sim/kernel/math/integer.h"
#include "sim/kernel/math/vec2.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

using Big = __int128_t;
using BigSize = __uint128_t;
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);

constexpr Real kUnitsInOne = Fixed::kOne;

// Millions of cases would be slow as Catch2 assertions.
#define HOLDS(condition, ...) \
  if (!(condition)) {         \
    CAPTURE(__VA_ARGS__);     \
    FAIL(#condition);         \
  }

BigSize big(Wide n) { return (BigSize{n.high} << 64U) | n.low; }
Wide wide(BigSize n) { return {static_cast<uint64_t>(n >> 64U), static_cast<uint64_t>(n)}; }
BigSize square(Big n) { return static_cast<BigSize>(n) * static_cast<BigSize>(n); }
Real real(Fixed n) { return static_cast<Real>(n.raw) / kUnitsInOne; }
Real units_off(Fixed n, Real truth) { return std::abs(real(n) - truth) * kUnitsInOne; }

int64_t clamped(Big n, int64_t least = -kMaxInt64) {
  return static_cast<int64_t>(std::clamp<Big>(n, least, kMaxInt64));
}

// Halves go away from zero.
Big nearest(Big n, Big d) {
  const Big rest = n % d;
  const bool away = 2 * (rest < 0 ? -rest : rest) >= (d < 0 ? -d : d);
  return (n / d) + (away ? ((n < 0) != (d < 0) ? -1 : 1) : 0);
}

bool is_nearest_root(uint64_t root, BigSize n) {
  if (root == 0) return n == 0;
  return square(root) - root < n && (n <= square(root) + root || root == kMaxUint64);
}

// The extremes, the neighbours of every `stride`th power of two, then seeded numbers of every size.
std::vector<int64_t> samples(int stride, int seeded) {
  std::vector<int64_t> all = {0, 3, -3, kMaxInt64, kMaxInt64 - 1, -kMaxInt64, kMinInt64};
  for (int bit = 0; bit < 63; bit += stride) {
    for (const int64_t nudge : {-1, 0, 1}) {
      all.push_back((int64_t{1} << bit) + nudge);
      all.push_back(-all.back());
    }
  }
  for (Dice dice(Stream{1, 2}); seeded > 0; --seeded) {
    const auto bits = static_cast<int64_t>(dice.draw64());
    all.push_back(bits >> dice.pick(64));
  }
  return all;
}

template <class Check>
void for_each_pair(Check check) {
  const std::vector<int64_t> all = samples(2, 100);
  for (const int64_t a : all) {
    for (const int64_t b : all) check(a, b);
  }
  SUCCEED();
}

template <class Check>
void for_each_triple(Check check) {
  const std::vector<int64_t> all = samples(31, 25);
  for (const int64_t a : all) {
    for (const int64_t b : all) {
      for (const int64_t c : all) check(a, b, c);
    }
  }
  SUCCEED();
}

TEST_CASE("Integers saturate where the true result does not fit") {
  for_each_pair([](int64_t a, int64_t b) {
    HOLDS(saturating_add(a, b) == clamped(Big{a} + b, kMinInt64), a, b);
    HOLDS(saturating_sub(a, b) == clamped(Big{a} - b, kMinInt64), a, b);
    HOLDS(saturating_mul(a, b) == clamped(Big{a} * b, kMinInt64), a, b);
  });
}

TEST_CASE("Overflow is found alike with and without the compiler's built-ins") {
  using Operation = bool (*)(int64_t, int64_t, int64_t&);
  const auto gives = [](Operation overflows, int64_t a, int64_t b, Big truth) {
    int64_t result = 0;
    const bool overflowed = overflows(a, b, result);
    return result == static_cast<int64_t>(truth) && overflowed == (result != truth);
  };
  for_each_pair([&](int64_t a, int64_t b) {
    for (const Operation add : {add_overflows, portable::add_overflows})
      HOLDS(gives(add, a, b, Big{a} + b), a, b);
    for (const Operation sub : {sub_overflows, portable::sub_overflows})
      HOLDS(gives(sub, a, b, Big{a} - b), a, b);
    for (const Operation mul : {mul_overflows, portable::mul_overflows})
      HOLDS(gives(mul, a, b, Big{a} * b), a, b);
  });
}

TEST_CASE("Wide products and quotients are the same with and without a 128-bit type") {
  for_each_triple([](uint64_t a, uint64_t b, uint64_t c) {
    HOLDS(big(portable::multiply(a, b)) == BigSize{a} * b, a, b);
    HOLDS(multiply_wide(a, b) == portable::multiply(a, b), a, b);
    const Wide n{a, b};
    const BigSize quotient = c == 0 ? kMaxUint64 : std::min<BigSize>(big(n) / c, kMaxUint64);
    HOLDS(portable::divide(n, c) == quotient, a, b, c);
    const auto x = static_cast<int64_t>(a);
    const auto y = static_cast<int64_t>(b);
    const auto limit = static_cast<int64_t>(c);
    HOLDS(squares_within(x, y, limit) == portable::squares_within(x, y, limit), a, b, c);
    HOLDS(divide_wide(n, c) == quotient, a, b, c);
    HOLDS(big(n + Wide{b, c}) == big(n) + big({b, c}), a, b, c);
    HOLDS((n < Wide{b, c}) == (big(n) < big({b, c})), a, b, c);
  });
}

TEST_CASE("A product is divided without losing its high bits") {
  for_each_triple([](int64_t a, int64_t b, int64_t c) {
    if (c == 0) return;
    HOLDS(mul_div(a, b, c) == clamped(Big{a} * b / c), a, b, c);
    HOLDS(mul_div_nearest(a, b, c) == clamped(nearest(Big{a} * b, c)), a, b, c);
  });
}

TEST_CASE("Fixed arithmetic rounds to the nearest and saturates evenly") {
  for_each_pair([](int64_t a, int64_t b) {
    HOLDS((Fixed{a} + Fixed{b}).raw == clamped(Big{a} + b), a, b);
    HOLDS((Fixed{a} - Fixed{b}).raw == clamped(Big{a} - b), a, b);
    HOLDS((Fixed{a} * b).raw == clamped(Big{a} * b), a, b);
    HOLDS((Fixed{a} * Fixed{b}).raw == clamped(nearest(Big{a} * b, Fixed::kOne)), a, b);
    if (b == 0) return;
    HOLDS((Fixed{a} / b).raw == clamped(nearest(a, b)), a, b);
    HOLDS((Fixed{a} / Fixed{b}).raw == clamped(nearest(Big{a} * Fixed::kOne, b)), a, b);
  });
}

TEST_CASE("Dividing by zero saturates, and zero over zero is zero") {
  CHECK(Fixed{1} / Fixed{} == Fixed::max());
  CHECK(Fixed{-1} / 0 == -Fixed::max());
  CHECK(Fixed{} / Fixed{} == Fixed{});
  CHECK(mul_div(-1, 1, 0) == -kMaxInt64);
}

TEST_CASE("A Fixed becomes a whole number in three ways") {
  for (const int64_t raw : samples(1, 2000)) {
    const Fixed n{raw};
    HOLDS(n.floor() == std::llround(std::floor(real(n))), raw);
    HOLDS(n.ceil() == std::llround(std::ceil(real(n))), raw);
    HOLDS(n.round() == std::llround(real(n)), raw);
    HOLDS((-n).raw == clamped(-Big{raw}), raw);
    HOLDS(n.abs().raw == clamped(Big{raw} * n.sign()), raw);
  }
  CHECK(Fixed::ratio(-5, 2).round() == -3);
}

TEST_CASE("The root of a wide number is the nearest, on both sides of every step") {
  for (const uint64_t root : samples(1, 50'000)) {
    // The result steps up after root^2 + root, and the root rounded down does at root^2.
    for (const BigSize step : {square(root), square(root) + root}) {
      for (const BigSize n : {step - 1, step, step + 1}) {
        HOLDS(is_nearest_root(nearest_root(wide(n)), n), wide(n).high, wide(n).low);
      }
    }
  }
  // The first guess is at its worst where the top byte changes.
  for (BigSize top = 1; top <= 256; ++top) {
    for (const BigSize n : {(top << 120U) - 1, top << 120U}) {
      HOLDS(is_nearest_root(nearest_root(wide(n)), n), wide(n).high, wide(n).low);
    }
  }
  CHECK(nearest_root({kMaxUint64, kMaxUint64}) == kMaxUint64);
}

TEST_CASE("The square root is exact to the last place") {
  std::vector<int64_t> all = samples(1, 200'000);
  for (int64_t raw = 0; raw < 65'536; ++raw) all.insert(all.end(), {raw, kMaxInt64 - raw});
  for (const int64_t raw : all) {
    const BigSize n = raw < 0 ? 0 : static_cast<BigSize>(raw) << 32U;
    HOLDS(is_nearest_root(sqrt(Fixed{raw}).raw, n), raw);
  }
  CHECK((sqrt(Fixed::whole(25'000)) * 100).floor() == 15'811);
  CHECK(sqrt(Fixed::whole(144)) == Fixed::whole(12));
  CHECK(sqrt(Fixed::whole(2)).raw == 0x1'6A09'E668);
}

TEST_CASE("Sine and cosine are within a unit at any angle, and mirror exactly") {
  std::vector<int64_t> all = samples(1, 100'000);
  for (int64_t i = -4096; i <= 4096; ++i) {
    for (const int64_t nudge : {-1, 0, 1}) all.push_back((kPi.raw * i / 1024) + nudge);
  }
  for (const int64_t raw : all) {
    const Fixed angle{raw};
    HOLDS(units_off(sin(angle), std::sin(real(angle))) < 0.53L, raw);
    HOLDS(units_off(cos(angle), std::cos(real(angle))) < 0.53L, raw);
    if (raw == kMinInt64) continue;
    HOLDS(sin(-angle) == -sin(angle), raw);
    HOLDS(cos(-angle) == cos(angle), raw);
  }
  CHECK(sin(Fixed{}) == Fixed{});
  CHECK(cos(Fixed{}) == Fixed::whole(1));
  CHECK(sin(kHalfPi) == Fixed::whole(1));
  CHECK(cos(kPi) == Fixed::whole(-1));
}

TEST_CASE("The arctangent is within two units at any point, and mirrors exactly") {
  const auto check = [](int64_t rise, int64_t run) {
    const Fixed y{rise};
    const Fixed x{run};
    HOLDS(units_off(atan2(y, x), std::atan2(real(y), real(x))) < 2, rise, run);
    if (rise <= 0 || run == kMinInt64) return;
    HOLDS(atan2(-y, x) == -atan2(y, x), rise, run);
    HOLDS(atan2(y, -x) == kPi - atan2(y, x), rise, run);
  };
  for_each_pair(check);
  for (int64_t rise = 0; rise <= 16'384; ++rise) check(rise, 16'384);
  CHECK(atan2(Fixed{}, Fixed{}) == Fixed{});
  CHECK(atan2(Fixed{}, Fixed{-1}) == kPi);
  CHECK(atan2(Fixed{7}, Fixed{7}) == kPi / 4);
}

TEST_CASE("A dot product is rounded once") {
  for_each_triple([](int64_t a, int64_t b, int64_t c) {
    const int64_t d = clamped(1 - Big{c});
    const Fixed result = dot({Fixed{a}, Fixed{b}}, {Fixed{c}, Fixed{d}});
    HOLDS(result.raw == clamped(nearest((Big{a} * c) + (Big{b} * d), Fixed::kOne)), a, b, c);
  });
  const Vec2 least{Fixed{kMinInt64}, Fixed{kMinInt64}};
  CHECK(dot(least, least) == Fixed::max());
}

TEST_CASE("A length is exact to the last place") {
  for_each_pair([](int64_t x, int64_t y) {
    const int64_t size = length({Fixed{x}, Fixed{y}}).raw;
    const BigSize n = square(x) + square(y);
    HOLDS(n > square(kMaxInt64) ? size == kMaxInt64 : is_nearest_root(size, n), x, y);
  });
}

TEST_CASE("Being within a distance is decided exactly") {
  for_each_triple([](int64_t a, int64_t b, int64_t c) {
    const Vec2 from{Fixed{a}, Fixed{b / 4}};
    const Vec2 to{Fixed{b}, Fixed{}};
    const BigSize across = square(Big{a} - b);
    const bool near = c >= 0 && across <= square(c) && square(b / 4) <= square(c) - across;
    HOLDS(within(from, to, Fixed{c}) == near, a, b, c);
    HOLDS(within(to, from, Fixed{c}) == near, a, b, c);
  });
  const Vec2 corner{Fixed::whole(-3), Fixed::whole(4)};
  CHECK(within({}, corner, Fixed::whole(5)));
  CHECK_FALSE(within({}, corner, Fixed::whole(5) - Fixed{1}));
}

TEST_CASE("Scaling to a length keeps the direction, and mirrors exactly") {
  for_each_triple([](int64_t x, int64_t y, int64_t size) {
    if (x == 0 && y == 0) return;
    const Vec2 v{Fixed{x}, Fixed{y}};
    const Vec2 scaled = with_length(v, Fixed{size});
    const Real factor = real(Fixed{size}) / std::hypot(real(v.x), real(v.y));
    HOLDS(units_off(scaled.x, real(v.x) * factor) <= 2, x, y, size);
    HOLDS(units_off(scaled.y, real(v.y) * factor) <= 2, x, y, size);
    if (x == kMinInt64) return;
    HOLDS((with_length({v.y, -v.x}, Fixed{size}) == Vec2{scaled.y, -scaled.x}), x, y, size);
  });
  CHECK(with_length({}, Fixed::whole(1)) == Vec2{});
  CHECK(with_length({Fixed{3}, Fixed{-4}}, Fixed::whole(10)) ==
        Vec2{Fixed::whole(6), Fixed::whole(-8)});
}

}  // namespace
}  // namespace reprise
