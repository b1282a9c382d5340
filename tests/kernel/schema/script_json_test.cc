#include "sim/kernel/schema/script_json.h"

#include "sim/kernel/schema/value_json.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

std::string respelled(std::string_view text) { return script_text(parse_json(text).value()); }

std::vector<std::string> json_differences(std::string_view left, std::string_view right) {
  std::vector<std::string> lines;
  for (const Difference& field : diff(kJsonType, value_from_bytes(kJsonType, left).value(),
                                      value_from_bytes(kJsonType, right).value()))
    lines.push_back(cat(field.path, ": ", field.left, " | ", field.right));
  return lines;
}

using Lines = std::vector<std::string>;

// The expected texts are what Node's JSON.stringify(JSON.parse(text)) gives.
TEST_CASE("a script's JSON is spelled as JavaScript spells it") {
  CHECK(respelled("[1.0, -0.0, 1E2, 12.50, 1e20, 1e21, 1.5e300, -123456789012345680000]") ==
        "[1,0,100,12.5,100000000000000000000,1e+21,1.5e+300,-123456789012345680000]");
  CHECK(respelled("[0.000001, 1e-07, 1.25e-6, 1.25e-7, 5e-324, 1.7976931348623157E308]") ==
        "[0.000001,1e-7,0.00000125,1.25e-7,5e-324,1.7976931348623157e+308]");
  CHECK(respelled(R"({ "b": "\u0009\u0008\u000c\r\n\u001f\/\u00e9\u007f\\\"", "a": null })") ==
        "{\"b\":\"\\t\\b\\f\\r\\n\\u001f/\u00e9\x7f\\\\\\\"\",\"a\":null}");
}

TEST_CASE("a script's message keeps its bytes through JSON") {
  const std::string state = R"({"z":[0.1,1e+21,{"$Dice":["7",3]}],"a":"\t","":true})";
  const std::string file =
      print_json(bytes_to_json(kJsonType, state).value(), JsonLayout::kIndented);
  CHECK(json_to_bytes(kJsonType, parse_json(file).value()).value() == state);
  CHECK_THAT(value_from_bytes(kJsonType, "{\"a\":").error().message,
             Catch::Contains("malformed JSON"));
}

TEST_CASE("a script's states differ by field") {
  CHECK(json_differences(R"({"a":1.0,"b":[1,2]})", R"({"a":1,"b":[1,2]})").empty());
  CHECK(json_differences(R"({"gold":1,"bag":{"iron-ore":2},"old":{"x":[]}})",
                         R"({"gold":"1","bag":{"iron-ore":3,"new":null}})") ==
        Lines{"gold: 1 | \"1\"", "bag[iron-ore]: 2 | 3", "bag.new: absent | null",
              "old.x: [] | absent"});
  CHECK(json_differences(R"({"q":[1],"r":{"a":1}})", R"({"q":[1,{"n":2}],"r":[1]})") ==
        Lines{"q.length: 1 | 2", "q[1].n: absent | 2", "r: an object | a list", "r[0]: absent | 1",
              "r.a: 1 | absent"});
}

TEST_CASE("the order of keys is reported only where nothing else differs") {
  CHECK(json_differences(R"({"bag":{"a":1,"b":2}})", R"({"bag":{"b":2,"a":1}})") ==
        Lines{R"(bag (order of keys): "a" first | "b" first)"});
  CHECK(json_differences(R"({"a":1,"b":2})", R"({"b":3,"a":1})") == Lines{"b: 2 | 3"});
}

TEST_CASE("a long key above many values is not repeated without end") {
  std::string wide = cat("{\"", std::string(1'000'000, 'k'), "\":[0");
  for (int i = 0; i < 100'000; ++i) wide += ",0";
  const Lines lines = json_differences(wide + "]}", "{}");
  CHECK(lines.size() < 100);
  CHECK_THAT(lines.back(), Catch::StartsWith("(the rest)"));
}

}  // namespace
}  // namespace reprise
