// What people type: text, decimals, times and content files.
#include <catch2/catch.hpp>

#include "reprise/testing.h"
#include "sim/kernel/content/content.h"
#include "sim/kernel/math/decimal.h"
#include "tests/support/sample.h"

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

// The seconds are those of `date -u +%s`.
TEST_CASE("times are RFC 3339, in any zone, and never without one") {
  const auto millis = [](const char* text) { return test::must(parse_timestamp(text)).millis(); };
  CHECK(millis("2026-01-01T20:00:00Z") == 1'767'297'600'000);
  CHECK(millis("2026-01-01 21:30:00.250+01:30") == 1'767'297'600'250);
  CHECK(millis("2024-02-28T19:00:00-05:00") == 1'709'164'800'000);
  CHECK(format_timestamp(Timestamp::from_millis(1'709'164'800'250)) == "2024-02-29T00:00:00.250Z");
  CHECK(format_timestamp(Timestamp::from_millis(kMaxInt64)) == "9999-12-31T23:59:59.999Z");
  CHECK_THAT(test::why(parse_timestamp("2026-01-01T20:00:00")), Catch::Contains("no time zone"));
  for (const char* text : {"2026-02-29T00:00:00Z", "1969-12-31T23:59:59Z", "01/02/2026", "",
                           "2026-01-01T24:00:00Z", "2026-01-01T20:00:00Zx", "2026-01-01T20:00.5Z",
                           "2026-01-01 20:00 EST", "2026-01-01 20:00 UTC+1"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_timestamp(text));
  }
}

TEST_CASE("lengths of time need their units") {
  CHECK(test::must(parse_duration("1h30m")) == 5'400'000);
  CHECK(test::must(parse_duration("2.5d")) == 216'000'000);
  CHECK(test::must(parse_duration("1 min 250ms")) == 60'250);
  for (const char* text : {"1.5 Hours", "1 hr 30 mins", "90 MIN", "PT1H30M", "P0DT90M", ".5h 60m"})
    CHECK(test::must(parse_duration(text)) == 5'400'000);
  for (const char* text : {"", "8", "h", ".h", "-1h", "8 years", "1,5h", "1:30", "1h1h", "0.5ms",
                           "1M", "P1M", "P1MT1H", "PT"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_duration(text));
  }
  CHECK(format_duration(30'600'000) == "8 h 30 min");
  CHECK(format_duration(0) == "0 s");
}

TEST_CASE("text is read as editors save it, and shown so that a terminal obeys none of it") {
  using namespace std::string_view_literals;
  CHECK(normalise_text("\xEF\xBB\xBFx\r\ny\rz") == "x\ny\nz");
  CHECK(normalise_text("\xFF\xFE\xE9\0\x3D\xD8\x00\xDE"sv) == "\xC3\xA9\xF0\x9F\x98\x80");
  CHECK(normalise_text("\0{\0}"sv) == "{}");
  for (const char* bad : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\x80"})
    CHECK_FALSE(is_utf8(bad));
  CHECK(printable("\x1B[2J\n\xC3\xA9\xFF") == "\\x1b[2J\\x0a\xC3\xA9\\xff");
  CHECK(quote(std::string(100, 'x')) == cat('"', std::string(80, 'x'), "...\""));
  CHECK(with_commas(-1'234'567) == "-1,234,567");
  CHECK(with_commas(999) == "999");
}

TEST_CASE("base64 gives the vectors of RFC 4648") {
  for (const auto& [bytes, text] : std::vector<std::pair<std::string, std::string>>{
           {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foo", "Zm9v"}, {"foobar", "Zm9vYmFy"}}) {
    CHECK(to_base64(bytes) == text);
    CHECK(from_base64(text) == bytes);
  }
  CHECK(from_base64("-_8") == "\xFB\xFF");
  CHECK_FALSE(from_base64("Z"));
  CHECK_FALSE(from_base64("Zg!!"));
}

std::string problem_lines(const ContentReader& reader) {
  std::string lines;
  for (const Problem& problem : reader.problems()) lines += problem.to_string() + '\n';
  return lines;
}

TEST_CASE("a content reader lists every problem with its file and path, and goes on") {
  const std::vector<ContentFile> files = {{"ores.json", {R"([{"$comment": "skipped"},
          {"id": "tin", "level": 0, "chance": 0.125, "next": "tim"},
          {"id": "tin", "Level": "high"}, {"id": "Big Rock", "level": 3}])"}}};
  ContentReader reader(files);
  const std::vector<Place> ores = reader.required("ores.json").items();
  REQUIRE(ores.size() == 3);
  Catalog catalog;
  reader.define_ids<test::OreKind>(catalog, {{ores[0]["id"], ores[1]["id"], ores[2]["id"]}});
  CHECK(ores[0]["level"].integer(1, 99) == 1);
  CHECK(ores[1]["level"].integer(1, 99) == 1);
  CHECK(ores[2]["level"].integer(1, 99) == 3);
  CHECK(ores[0]["chance"].scaled(3, 0, 1000) == 125);
  CHECK(ores[1]["chance"].scaled_or(7, 3, 0, 1000) == 7);
  CHECK_FALSE(ores[0]["next"].id<test::OreKind>(catalog));
  CHECK_FALSE(reader.optional("absent.json").present());
  CHECK(reader.required("gone.json")["level"].integer(1, 99) == 1);
  CHECK(problem_lines(reader) == R"(ores.json: [2:tin].id: the id "tin" is used twice
ores.json: [3:Big Rock].id: "Big Rock" is not an id: use up to 64 lower-case letters, digits and hyphens
ores.json: [1:tin].level: 0 is outside 1 to 99
ores.json: [2:tin].level: "high" is not a number
ores.json: [1:tin].next: there is no ore "tim"; did you mean "tin"?
gone.json: the file is missing
)");
}

TEST_CASE("a content reader fills a described type, and keeps the defaults of what is absent") {
  const std::vector<ContentFile> files = {
      {"a.json", {R"({"speed": 2.5, "pile": {"ore": "iron"}, "bank": {"tin": 4}, "small": 256,
                      "dice": [1], "hand": "right-hand", "sped": 1})"}},
      {"b.json", {"{\n\"speed\": }"}}};
  const Catalog catalog = test::sample_catalog();
  ContentReader reader(files);
  test::Sample sample;
  reader.required("a.json").read(sample, catalog);
  reader.required("b.json").read(sample, catalog);
  CHECK(sample.speed.raw == Fixed::kOne * 5 / 2);
  CHECK(sample.pile.count == 7);
  CHECK(catalog.name(sample.pile.ore) == "iron");
  CHECK(sample.bank[catalog.find<test::OreKind>("tin")] == 4);
  CHECK(sample.hand == test::Hand::kRightHand);
  CHECK(reader.problems().size() == 4);
  using Catch::Contains;
  CHECK_THAT(problem_lines(reader), Contains("a.json: small: 256 is outside 0 to 255") &&
                                        Contains("dice: has 1 elements; expected 3") &&
                                        Contains(R"(did you mean "speed"?)") &&
                                        Contains("b.json: line 2"));
}

}  // namespace
}  // namespace reprise
