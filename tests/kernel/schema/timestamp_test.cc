// Times in JSON, and lengths of time in messages.
#include "sim/kernel/schema/timestamp.h"

#include "reprise/testing.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

// The seconds are those of `date -u +%s`.
TEST_CASE("times are RFC 3339, in any zone, and never without one") {
  const auto millis = [](const char* text) { return test::must(parse_json_time(text)).millis(); };
  CHECK(millis("2026-01-01T20:00:00Z") == 1'767'297'600'000);
  CHECK(millis("2026-01-01 21:30:00.250+01:30") == 1'767'297'600'250);
  CHECK(millis("2026-01-01 21:00 +0100") == 1'767'297'600'000);
  CHECK(millis("2024-02-28T19:00:00-05:00") == 1'709'164'800'000);
  CHECK(format_timestamp(Timestamp::from_millis(1'709'164'800'250)) == "2024-02-29T00:00:00.250Z");
  CHECK(format_timestamp(Timestamp::from_millis(kMaxInt64)) == "9999-12-31T23:59:59.999Z");
  CHECK_THAT(test::why(parse_json_time("2026-01-01T20:00:00")), Catch::Contains("no time zone"));
  for (const char* text : {"2026-02-29T00:00:00Z", "1969-12-31T23:59:59Z", "01/02/2026", "",
                           "2026-01-01T24:00:00Z", "2026-01-01T20:00:00Zx", "2026-01-01T20:00.5Z",
                           "2026-01-01 20:00 EST", "2026-01-01 20:00 UTC+1"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_json_time(text));
  }
}

TEST_CASE("a length of time is shown in its two largest units") {
  CHECK(format_duration(30'600'000) == "8 h 30 min");
  CHECK(format_duration(694'861'001) == "8 d 1 h");
  CHECK(format_duration(250) == "250 ms");
  CHECK(format_duration(0) == "0 s");
}

}  // namespace
}  // namespace reprise
