// Encodings, characters, escapes and base64.
#include "sim/kernel/base/text.h"

#include "sim/kernel/base/encoding.h"
#include "sim/kernel/math/dice.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

TEST_CASE("text is read as editors save it") {
  using namespace std::string_view_literals;
  CHECK(normalise_text("\xEF\xBB\xBFx\r\ny\rz") == "x\ny\nz");
  CHECK(normalise_text("\xFF\xFE\xE9\0\x3D\xD8\x00\xDE"sv) == "\xC3\xA9\xF0\x9F\x98\x80");
  CHECK(normalise_text("\0{\0}"sv) == "{}");
  CHECK(normalise_text("{\0\r\0\n\0}\0"sv) == "{\n}");
  CHECK(normalise_text("\xFE\xFF\xD8\x3D\xDE\x00"sv) == "\xF0\x9F\x98\x80");
}

TEST_CASE("malformed UTF-16 stays malformed, and spoils nothing after it") {
  using namespace std::string_view_literals;
  for (const std::string_view file :
       {"\xFE\xFF\xD8\x3D"sv, "\xFE\xFF\xDE\x00"sv, "\xFE\xFF\0a\0"sv, "\xFE\xFF\xD8\x3D\0"sv})
    CHECK_FALSE(is_utf8(normalise_text(file)));
  const std::string text = normalise_text("\xFE\xFF\xD8\x3D\0\n\0z"sv);
  CHECK_FALSE(is_utf8(text));
  CHECK(text.ends_with("\nz"));
}

TEST_CASE("text is counted and cut by characters, and a stray byte is one") {
  const std::string_view text = "a\xC3\xA9\xF0\x9F\x98\x80\xE2";
  CHECK(count_characters(text) == 4);
  CHECK(first_characters(text, 2) == "a\xC3\xA9");
  CHECK(first_characters(text, 9) == text);
}

TEST_CASE("checking UTF-8 by the word agrees with reading it by the character") {
  Dice dice(Stream{1, stream_name("utf-8")});
  int valid = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string text(dice.pick(40), 'a');
    text.insert(dice.pick(text.size() + 1), std::string("\xF0\x9F\x98\x80", dice.pick(5)));
    std::string_view rest = text;
    while (!rest.empty() && take_code_point(rest)) {
    }
    REQUIRE(is_utf8(text) == rest.empty());
    valid += rest.empty() ? 1 : 0;
  }
  CHECK((valid > 500 && valid < 1500));
}

TEST_CASE("text is shown so that a terminal obeys none of it") {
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

}  // namespace
}  // namespace reprise
