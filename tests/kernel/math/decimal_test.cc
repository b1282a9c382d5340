// Decimals, read and written exactly.
#include "sim/kernel/math/decimal.h"

#include "reprise/testing.h"
#include "sim/kernel/math/dice.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

TEST_CASE("decimals are read exactly, or refused") {
  using test::must;
  CHECK(must(parse_scaled("0.07", 4)) == 700);
  CHECK(must(parse_scaled("-1.5e3", 0)) == -1500);
  CHECK(must(parse_scaled("9007199254740993", 0)) == 9'007'199'254'740'993);
  CHECK(must(parse_scaled("-9223372036854775808", 0)) == kMinInt64);
  CHECK(must(parse_unsigned("18446744073709551615")) == kMaxUint64);
  CHECK(must(parse_rounded("5623.999999999962", 1)) == 56'240);
  CHECK(must(parse_rounded("-2.5", 0)) == -3);
  CHECK(must(parse_rounded("1e-30", 0)) == 0);
  CHECK(test::why(parse_scaled("0.125", 2)) == R"("0.125" has more than 2 decimal places)");
  for (const char* text : {"", "-", "1,5", "1e", "0x10", "1.5", "9223372036854775808", "1e9999"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_scaled(text, 0));
  }
  CHECK_FALSE(parse_unsigned("-1"));
  CHECK_FALSE(parse_unsigned("18446744073709551616"));
  CHECK(format_scaled(-105, 3) == "-0.105");
  CHECK(format_scaled(1200, 2) == "12");
}

TEST_CASE("fixed point prints as the shortest decimal that reads back") {
  CHECK(format_fixed(Fixed{-Fixed::kOne / 2}) == "-0.5");
  CHECK(format_fixed(test::must(parse_fixed("0.1"))) == "0.1");
  Dice dice(Stream{4, 4});
  for (int round = 0; round < 2000; ++round) {
    const int64_t bits = static_cast<int64_t>(dice.draw64());
    const Fixed value{bits >> dice.between(4, 63)};
    REQUIRE(test::must(parse_fixed(format_fixed(value))).raw == value.raw);
  }
}

}  // namespace
}  // namespace reprise
