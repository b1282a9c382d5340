#include "sim/kernel/math/decimal.h"

#include <algorithm>
#include <optional>

namespace reprise {
namespace {

constexpr int kMostPlaces = 18;

std::optional<uint64_t> times_ten_to(uint64_t n, int exponent) {
  for (; exponent > 0 && n != 0; --exponent) {
    if (n > kMaxUint64 / 10) return std::nullopt;
    n *= 10;
  }
  return n;
}

constexpr uint64_t ten_to(int exponent) {
  uint64_t power = 1;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, std::string_view any_of) {
  if (text.empty() || any_of.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::optional<int> take_exponent(std::string_view& text) {
  if (!take(text, "eE")) return 0;
  const bool negative = text.starts_with('-');
  take(text, "+-");
  const std::string_view digits = take_digits(text);
  if (digits.empty()) return std::nullopt;
  int exponent = 0;
  for (const char digit : digits) exponent = std::min((exponent * 10) + (digit - '0'), 9999);
  return negative ? -exponent : exponent;
}

Failure too_large(std::string_view text) { return fail(quote(text), " is out of range"); }

Result<uint64_t> exact_size(const Decimal& number, int places, std::string_view text) {
  if (number.exponent + places < 0) {
    if (places == 0) return fail(quote(text), " is not a whole number");
    return fail(quote(text), " has more than ", places, " decimal places");
  }
  const std::optional<uint64_t> size = times_ten_to(number.digits, number.exponent + places);
  if (!size) return too_large(text);
  return *size;
}

}  // namespace

Result<Decimal> parse_decimal(std::string_view text) {
  constexpr size_t kLongest = 400;
  std::string_view rest = trim(text);
  Decimal number{.negative = rest.starts_with('-')};
  take(rest, "+-");
  const std::string_view whole = take_digits(rest);
  const std::string_view fraction = take(rest, ".") ? take_digits(rest) : std::string_view();
  const std::optional<int> exponent = take_exponent(rest);
  if (whole.empty() || !exponent || !rest.empty() || text.size() > kLongest) {
    return fail(quote(text), " is not a number");
  }
  std::string digits = cat(whole, fraction);
  number.exponent = *exponent - static_cast<int>(fraction.size());
  for (; digits.ends_with('0'); digits.pop_back()) ++number.exponent;
  for (const char c : digits) {
    const auto digit = static_cast<uint64_t>(c - '0');
    if (number.digits > (kMaxUint64 - digit) / 10) return fail(quote(text), " has too many digits");
    number.digits = (number.digits * 10) + digit;
  }
  return number.digits == 0 ? Decimal{} : number;
}

Result<int64_t> parse_scaled(std::string_view text, int places) {
  REPRISE_LET(const Decimal number, parse_decimal(text));
  REPRISE_LET(const uint64_t size, exact_size(number, places, text));
  if (size > magnitude(number.negative ? kMinInt64 : kMaxInt64)) return too_large(text);
  return static_cast<int64_t>(number.negative ? 0 - size : size);
}

Result<int64_t> parse_rounded(std::string_view text, int places) {
  REPRISE_LET(const Decimal number, parse_decimal(text));
  const int dropped = -(number.exponent + places);
  if (dropped <= 0) return parse_scaled(text, places);
  if (dropped > kMostPlaces + 1) return 0;
  const uint64_t unit = ten_to(dropped);
  return with_sign(divide_wide(Wide{0, number.digits} + Wide{0, unit / 2}, unit), number.negative);
}

Result<uint64_t> parse_unsigned(std::string_view text) {
  REPRISE_LET(const Decimal number, parse_decimal(text));
  if (number.negative) return fail(quote(text), " is below zero");
  return exact_size(number, 0, text);
}

Result<Fixed> parse_fixed(std::string_view text) {
  REPRISE_LET(const Decimal number, parse_decimal(text));
  const int places = std::clamp(-number.exponent, 0, kMostPlaces);
  REPRISE_LET(const uint64_t size, exact_size(number, places, text));
  const uint64_t unit = ten_to(places);
  const uint64_t raw = divide_wide(multiply_wide(size, Fixed::kOne) + Wide{0, unit / 2}, unit);
  if (raw > uint64_t{kMaxInt64}) return too_large(text);
  return Fixed{with_sign(raw, number.negative)};
}

std::string format_scaled(int64_t scaled, int places) {
  const uint64_t unit = ten_to(places);
  // Adding the unit keeps the fraction's leading zeros.
  std::string fraction = std::to_string(unit + (magnitude(scaled) % unit)).substr(1);
  while (fraction.ends_with('0')) fraction.pop_back();
  return cat(scaled < 0 ? "-" : "", magnitude(scaled) / unit, fraction.empty() ? "" : ".",
             fraction);
}

std::string format_fixed(Fixed value) {
  const uint64_t size = magnitude(value.raw);
  const auto fraction = static_cast<int64_t>(size % Fixed::kOne);
  const std::string whole = cat(value.raw < 0 ? "-" : "", size / Fixed::kOne);
  for (int places = 0;; ++places) {  // Ten places always suffice.
    const auto unit = static_cast<int64_t>(ten_to(places));
    const int64_t digits = mul_div_nearest(fraction, unit, Fixed::kOne);
    if (Fixed::ratio(digits, unit).raw == fraction) {
      return whole + format_scaled(digits, places).substr(1);
    }
  }
}

}  // namespace reprise
