// Reading the files of a content pack.
#include "sim/kernel/content/content.h"

#include "reprise/testing.h"
#include "tests/support/catch.h"
#include "tests/support/sample.h"

namespace reprise {
namespace {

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
