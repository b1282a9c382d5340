// Exact reading and writing of decimal numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/kernel/base/result.h"
#include "sim/kernel/math/fixed.h"

namespace reprise {

// digits * 10^exponent, with no trailing zero in `digits`.
struct Decimal {
  bool negative = false;
  uint64_t digits = 0;
  int exponent = 0;
};

// Reads a number as JSON spells it.
Result<Decimal> parse_decimal(std::string_view text);

// The number times 10^places, which must be whole and fit.
Result<int64_t> parse_scaled(std::string_view text, int places);

// The number times 10^places, to the nearest, halves away from zero.
Result<int64_t> parse_rounded(std::string_view text, int places);

Result<uint64_t> parse_unsigned(std::string_view text);

// The nearest fixed-point number.
Result<Fixed> parse_fixed(std::string_view text);

// scaled / 10^places, with no trailing zeros.
std::string format_scaled(int64_t scaled, int places);

// The shortest decimal that reads back as `value`.
std::string format_fixed(Fixed value);

}  // namespace reprise
