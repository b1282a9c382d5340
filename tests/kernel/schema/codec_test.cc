#include "sim/kernel/schema/codec.h"

#include "reprise/testing.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/support/catch.h"
#include "tests/support/effort.h"
#include "tests/support/from_json.h"
#include "tests/support/sample.h"

namespace reprise::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

const Type& sample_type() { return kTypeOf<Sample>; }

std::string bytes_of(std::string_view json) {
  return must(json_to_bytes(sample_type(), must(parse_json(json))));
}

std::string refusal(std::string_view json) {
  return why(from_json<Sample>(json, sample_catalog()));
}

std::string reloaded(std::string_view bytes) {
  const Catalog catalog = sample_catalog();
  return encode(must(decode<Sample>(bytes, catalog)), catalog);
}

std::string changes(std::string_view a, std::string_view b) {
  std::string lines;
  for (const Difference& d : diff(sample_type(), must(value_from_bytes(sample_type(), bytes_of(a))),
                                  must(value_from_bytes(sample_type(), bytes_of(b))))) {
    lines += cat(d.path, ' ', d.left, ' ', d.right, ';');
  }
  return lines;
}

TEST_CASE("a member left out of a field list is noticed") {
  STATIC_REQUIRE(detail::takes_initialisers<Sample>(std::make_index_sequence<22>{}));
  STATIC_REQUIRE(!detail::takes_initialisers<Sample>(std::make_index_sequence<23>{}));
}

TEST_CASE("bytes follow the wire format's specification") {
  CHECK(bytes_of(R"({"big": 150})") == "\x20\x96\x01");
  CHECK(bytes_of(R"({"signedSmall": -2, "flag": true})") == "\x08\x01\x18\x03");
  CHECK(bytes_of(R"({"limit": 0})") == "\x60\x00"s);
  CHECK(bytes_of(R"({"numbers": [1, 0]})") == "\x72\x02\x02\x00"s);
  CHECK(bytes_of(R"({"bank": {"tin": 1, "iron": 0}})") == "\x9A\x01\x07\x0A\x03tin\x10\x02");
  CHECK(bytes_of(R"({"dice": [0, 0, 0], "pile": {"count": 0}, "name": ""})").empty());
}

TEST_CASE("decoding starts from zero, not from initialisers") {
  const Sample sample = must(decode<Sample>("\x6A\x00"s, sample_catalog()));
  CHECK(!sample.flag);
  CHECK(sample.pockets[1].count == 0);
  CHECK(sample.spare.value_or(Pile{}).count == 0);
  CHECK(sample.bank.size() == 3);
}

TEST_CASE("the one-pass codec, the tree and JSON agree on random values") {
  const Catalog catalog = sample_catalog();
  Dice dice(Stream{1, 1});
  for (int round = 0; round < test::rounds(1500); ++round) {
    const Value value = random_value(sample_type(), catalog, dice);
    const std::string bytes = value_to_bytes(sample_type(), value);
    Sample sample;
    REQUIRE(must(decode(sample_type(), catalog, bytes, &sample)));
    REQUIRE(encode(sample, catalog) == bytes);
    REQUIRE(must(canonicalise(sample_type(), bytes)) == bytes);
    REQUIRE(bytes_of(print_json(value_to_json(sample_type(), value))) == bytes);
    REQUIRE(bytes_of(print_json(value_to_json(sample_type(), value, Zeros::kLeftOut))) == bytes);
  }
}

TEST_CASE("the one-pass codec and the tree agree on map keys of every length") {
  std::vector<std::string> names;
  for (size_t length = 1; length <= 130; ++length) {
    // Those of one length differ in just one place, so that a lax comparison would confuse them.
    for (const size_t place : {size_t{0}, length / 2, length - 1})
      names.push_back(std::string(length, 'x').replace(place, 1, "y"));
  }
  Catalog catalog;
  catalog.define(OreKind::kIndex, names);
  Sample sample;
  catalog.fit(sample.bank);
  for (const Id<OreKind> id : sample.bank.ids()) {
    if (id.number % 2 == 0) sample.bank[id] = kMinInt64 + id.number;
  }
  const std::string bytes = encode(sample, catalog);
  CHECK(must(canonicalise(kTypeOf<Sample>, bytes)) == bytes);
  CHECK(encode(must(decode<Sample>(bytes, catalog)), catalog) == bytes);
}

TEST_CASE("damaged bytes are called canonical only if they are") {
  const Catalog catalog = sample_catalog();
  Dice dice(Stream{2, 2});
  int loaded = 0;
  for (int round = 0; round < test::rounds(6000); ++round) {
    std::string bytes = value_to_bytes(sample_type(), random_value(sample_type(), catalog, dice));
    if (bytes.empty()) continue;
    bytes[dice.pick(bytes.size())] = static_cast<char>(dice.one_in(2) ? 0 : dice.draw());
    Sample sample;
    const Result<bool> canonical = decode(sample_type(), catalog, bytes, &sample);
    if (!canonical) continue;
    ++loaded;
    REQUIRE(encode(sample, catalog) == must(canonicalise(sample_type(), bytes)));
    REQUIRE(*canonical == (encode(sample, catalog) == bytes));
  }
  CHECK(loaded > test::rounds(1000));
}

TEST_CASE("any valid encoding gives the same canonical bytes") {
  CHECK(reloaded("\x20\x05\x08\x01") == "\x08\x01\x20\x05");      // Out of order.
  CHECK(reloaded("\x08\x00\x42\x00\x5A\x00"s).empty());           // Zeros spelled out.
  CHECK(reloaded("\x20\x85\x80\x00"s) == "\x20\x05");             // A long varint.
  CHECK(reloaded("\x20\x01\x20\x02") == "\x20\x02");              // The last stands.
  CHECK(reloaded("\x70\x02\x72\x01\x04") == "\x72\x02\x02\x04");  // Unpacked.
  CHECK(reloaded("\x5A\x02\x10\x02\x5A\x05\x0A\x03tin") ==
        "\x5A\x07\x0A\x03tin\x10\x02");  // Merged.
}

TEST_CASE("errors name the place and the cause") {
  CHECK(refusal(R"({"bank": {"coper": 1}})") ==
        R"(bank: there is no ore "coper"; did you mean "copper"?)");
  CHECK(refusal(R"({"jobs": [{"rest": {}}, {"dig": {"cout": 1}}]})") ==
        R"(jobs[1].dig: Pile has no key "cout"; did you mean "count"?)");
  CHECK_THAT(refusal(R"({"speed": 10})"), Contains(R"(write "42949672960" for 10, or "10" for)"));
  CHECK(refusal(R"({"small": 256})") == "small: 256 is out of range");
  CHECK(refusal(R"({"big": 1.5})") == R"(big: "1.5" is not a whole number)");
  for (const char* thousand : {R"({"big": 1.000})", R"({"big": "1.000"})"})
    CHECK(refusal(thousand) == R"(big: "1.000" is not a whole number in digits alone)");
  CHECK(bytes_of(R"({"big": 20.0})") == bytes_of(R"({"big": 20})"));
  CHECK(refusal(R"({"recent": ["tin", "tin", "tin", "tin"]})") == "recent: more than 3 elements");
  CHECK(refusal(R"({"jobs": [{}]})") == "jobs[0]: the Job is empty");
  CHECK(refusal(R"({"pile": {"count": 1, "count": 2}})") ==
        R"(pile: the key "count" is given twice)");
  CHECK_THAT(refusal(R"({"signedSmall": 1, "signed_small": 2})"), Contains("given twice"));
  CHECK_THAT(refusal("{\n  \"flag\": tru\n}"), Contains("line 2, column"));
  CHECK_THAT(refusal(std::string(100, '[')), Contains("nested more than 64 deep"));
  CHECK(why(decode<Sample>("\xB0\x01\x01")) == "Sample has no field number 22");
  CHECK(why(decode<Sample>("\x42\x05"
                           "ab")) == "the bytes end in the middle of a value");
  CHECK(why(decode<Sample>("\x42\x01\xFF")) == "name: the text is not UTF-8");
}

TEST_CASE("JSON is read as people write it, and 64-bit numbers stay exact") {
  const std::string plain = bytes_of(R"({"signedSmall": 100, "hand": "HAND_RIGHT_HAND"})");
  CHECK(bytes_of("\xEF\xBB\xBF{\"signed_small\": \"1e2\",\r\n\"hand\": \"right-hand\", \"spare\": "
                 "null}") == plain);
  CHECK(bytes_of("\xFF\xFE{\0\"\0b\0i\0g\0\"\0:\0001\0}\0"s) == "\x20\x01");
  const std::string extremes = R"({"big":"18446744073709551615","tick":"-9223372036854775808"})";
  CHECK(print_json(must(bytes_to_json(sample_type(), bytes_of(extremes), Zeros::kLeftOut))) ==
        extremes);
}

TEST_CASE("a diff gives each path with both values") {
  CHECK(changes(R"({"bank": {"tin": 3}})", R"({"bank": {"gold": 9, "tin": 4}})") ==
        "bank[gold] 0 9;bank[tin] 3 4;");
  CHECK(changes(R"({"speed": 6442450944})", "{}") == "speed 1.5 0;");
  CHECK(changes(R"({"limit": 0})", "{}") == "limit 0 absent;");
  CHECK(changes(R"({"held": {"rightHand": "tin"}})", "{}") == "held.rightHand tin none;");
  CHECK(changes(R"({"jobs": [{"rest": {}}]})",
                R"({"jobs": [{"dig": {"count": 2}}, {"rest": {}}]})") ==
        "jobs.length 1 2;jobs[0] rest dig;jobs[0].dig.count 0 2;jobs[1] none rest;");
}

TEST_CASE("two values have a diff exactly when their bytes differ") {
  const Catalog catalog = sample_catalog();
  Dice dice(Stream{3, 3});
  for (int round = 0; round < test::rounds(3000); ++round) {
    Value a = random_value(sample_type(), catalog, dice);
    a.items.resize(sample_type().field_count);
    Value b = a;
    const uint32_t field = dice.pick(sample_type().field_count);
    b.items[field] = random_value(*sample_type().fields()[field].type, catalog, dice);
    REQUIRE(diff(sample_type(), a, b).empty() ==
            (value_to_bytes(sample_type(), a) == value_to_bytes(sample_type(), b)));
  }
}

}  // namespace
}  // namespace reprise::test
