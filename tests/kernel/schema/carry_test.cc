// Carrying a state between two versions of its type, and reading the old one.
#include "sim/kernel/schema/carry.h"

#include "reprise/testing.h"
#include "sim/kernel/schema/proto_writer.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/support/catch.h"

namespace reprise::carrying {
namespace {

using Catch::Contains;
using test::must;
using test::why;

struct ToolKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "tool";
};

enum class Mood : uint8_t { kCalm, kCross };
REPRISE_ENUM(Mood, "", kCalm, kCross);
enum class MoreMoods : uint8_t { kSerene, kCross, kGlad };
REPRISE_ENUM(MoreMoods, "", kSerene, kCross, kGlad);
enum class Shifted : uint8_t { kCalm, kGlad, kCross };
REPRISE_ENUM(Shifted, "", kCalm, kGlad, kCross);
enum class Fewer : uint8_t { kCalm };
REPRISE_ENUM(Fewer, "", kCalm);

struct Pet {
  int32_t age = 0;
  int32_t fleas = 0;
};
REPRISE_FIELDS(Pet, "", (1, age), (2, fleas));

struct Washed {
  int64_t years = 0;
};
REPRISE_FIELDS(Washed, "", (1, years));
REPRISE_RETIRED(Washed, 2, 7);

struct Careless {
  int32_t age = 0;
};
REPRISE_FIELDS(Careless, "", (1, age));

struct Inserted {
  int32_t age = 0;
  int32_t ticks = 0;
  int32_t fleas = 0;
};
REPRISE_FIELDS(Inserted, "", (1, age), (2, ticks), (3, fleas));

struct Nap {};
REPRISE_FIELDS(Nap, "");

using Chore = std::variant<Nap, Pet>;
REPRISE_ONE_OF(Chore, "", (1, nap), (2, walk));
using LaterChore = std::variant<Washed>;
REPRISE_ONE_OF(LaterChore, "", (2, walk));
REPRISE_RETIRED(LaterChore, 1);

template <class T>
struct Box {
  T held{};
};
template <class T>
constexpr auto reprise_fields(std::type_identity<Box<T>> /*unused*/) {
  return detail::field_list("Box", "", detail::member<1, T>(0, "held"));
}

template <class From, class To>
std::string objection() {
  const Status fits = check_carries({kTypeOf<Box<From>>, 1}, {kTypeOf<Box<To>>, 3});
  return fits ? "" : fits.error().message;
}

template <class From, class To>
std::string carried(std::string_view json, Carrying how) {
  const Value value = must(value_from_json(kTypeOf<From>, must(parse_json(json))));
  const Result<Value> next = carry_fields({kTypeOf<From>, 1}, {kTypeOf<To>, 3}, value, how);
  return next ? summarise(kTypeOf<To>, *next) : next.error().message;
}

TEST_CASE("a member may be renamed, widened or retired, and an enum may grow") {
  CHECK(objection<std::vector<Pet>, InlineList<Washed, 4>>().empty());
  CHECK(objection<Mood, MoreMoods>().empty());
  CHECK(objection<EnumArray<Mood, Pet>, EnumArray<MoreMoods, Washed>>().empty());
  CHECK(carried<Box<std::vector<Chore>>, Box<std::vector<LaterChore>>>(
            R"({"held": [{"nap": {}}, {"walk": {"age": -4, "fleas": 9}}]})", Carrying::kSaved) ==
        "{held: [walk{years: -4}]}");
}

TEST_CASE("a change that would misread old saves names the field, the versions and the remedy") {
  CHECK(objection<std::vector<Pet>, std::vector<Careless>>() ==
        "held[].fleas: rules 1 have it, and rules 3 do not; retire its number with "
        "REPRISE_RETIRED(Careless, 2), and have `migrate` keep what it was worth");
  CHECK(objection<int64_t, Fixed>() ==
        "held: it is a signed integer in rules 1 and a Fixed in rules 3; retire its number, give "
        "it a new one, and fill it in `migrate`");
  CHECK_THAT((objection<int32_t, uint32_t>()), Contains("an unsigned integer in rules 3"));
  CHECK_THAT((objection<std::array<Pet, 2>, std::vector<Pet>>()), Contains("an array in rules 1"));
  CHECK_THAT((objection<Pet, Inserted>()),
             Contains("held.fleas: it is number 2 in rules 1, which rules 3 give to ticks"));
  CHECK_THAT((objection<Washed, Pet>()), Contains("held.fleas: rules 1 retired number 2"));
  CHECK_THAT((objection<std::optional<Mood>, std::optional<Shifted>>()),
             Contains("held: Mood::kCross is 1 in rules 1 and 2 in rules 3; keep each enumerator"));
  CHECK_THAT((objection<EnumArray<Mood, bool>, EnumArray<Shifted, bool>>()),
             Contains("held.cross: Mood::kCross is 1"));
  CHECK_THAT((objection<Mood, Fewer>()), Contains("rules 1 have Mood::kCross, and rules 3 do not"));
}

TEST_CASE("a command is carried whole or not at all") {
  const auto command = [](std::string_view json) {
    return carried<Chore, LaterChore>(json, Carrying::kCommand);
  };
  CHECK(command(R"({"walk": {"age": 2}})") == "walk{years: 2}");
  CHECK(command(R"({"walk": {"fleas": 2}})") == "walk.fleas: rules 1 have it, and rules 3 do not");
  CHECK(command(R"({"nap": {}})") == "nap: rules 1 have it, and rules 3 do not");
  CHECK_THAT((carried<Box<Mood>, Box<Shifted>>(R"({"held": "cross"})", Carrying::kCommand)),
             Contains("kCross is 1 in rules 1 and 2"));
}

TEST_CASE("retired numbers are reserved in the .proto") {
  const std::array roots = {&kTypeOf<LaterChore>};
  CHECK_THAT(write_proto("p", "", roots), Contains("    Washed walk = 2;\n  }\n  reserved 1;\n}") &&
                                              Contains("  sint64 years = 1;\n  reserved 2, 7;\n}"));
}

struct Home {
  std::vector<Pet> pets;
  Mood mood = Mood::kCalm;
  Id<ToolKind> in_hand;
  IdMap<ToolKind, uint32_t> shed;
  std::optional<Chore> chore;
  Fixed warmth;
};
REPRISE_FIELDS(Home, "", (1, pets), (2, mood), (3, in_hand), (4, shed), (5, chore), (6, warmth));

struct Flat {
  Id<ToolKind> in_hand;
};
REPRISE_FIELDS(Flat, "", (3, in_hand));
REPRISE_RETIRED(Flat, 1, 2, 4, 5, 6);

constexpr std::string_view kHome = R"({"pets": [{"age": 300, "fleas": 1}, {"age": -2}],
  "mood": "cross", "inHand": "axe", "shed": {"axe": 2, "saw": 5}, "chore": {"walk": {"age": 7}},
  "warmth": "2147483648"})";

// The new pack calls an axe a hatchet, and has no saw.
Result<Flat> move_house(const Type& type, std::string_view bytes,
                        const std::function<void(const OldState&)>& read) {
  const Catalog catalog{{{{"hatchet"}, {{"axe", "hatchet"}}}}};
  Flat flat;
  REPRISE_TRY(migrate_state({&type, Slice::of(bytes), 1, 60}, {kTypeOf<Flat>, 2, catalog, &flat},
                            [&](const OldState& old) {
                              read(old);
                              return Status();
                            }));
  return flat;
}

Result<Flat> move_house(const std::function<void(const OldState&)>& read) {
  return move_house(kTypeOf<Home>, must(json_to_bytes(kTypeOf<Home>, must(parse_json(kHome)))),
                    read);
}

TEST_CASE("the old state is read by its old names") {
  const Flat flat = must(move_house([](const OldState& old) {
    CHECK(old.tick == Tick{60});
    CHECK(old["pets"].items()[1]["age"].as<int64_t>() == -2);
    CHECK(old["pets"].as<std::vector<Careless>>()[0].age == 300);
    CHECK(old["mood"].as<MoreMoods>() == MoreMoods::kCross);
    CHECK(old["mood"].as<std::string>() == "cross");
    CHECK(old["in_hand"].as<std::string>() == "axe");
    CHECK(old["inHand"].as<Id<ToolKind>>().number == 1);
    CHECK(old["shed"]["saw"].as<int64_t>() == 5);
    CHECK(old["shed"]["awl"].as<int64_t>() == 0);
    CHECK(old["shed"].items()[1].key() == "saw");
    CHECK(old["chore"]["walk"]["age"].as<int32_t>() == 7);
    CHECK(old["warmth"].as<Fixed>() == Fixed::ratio(1, 2));
    CHECK((old.has("chore") && old["chore"].has("walk") && old["shed"].has("saw")));
    CHECK_FALSE((old.has("garden") || old["chore"].has("nap") || old["shed"].has("awl")));
    CHECK(old.drop<ToolKind>("saw"));
    CHECK_FALSE(old.drop<ToolKind>("axe"));
    const Home whole = old.as<Home>();
    CHECK(whole.shed[whole.in_hand] == 2);
  }));
  CHECK(flat.in_hand.number == 1);
}

TEST_CASE("a misreading of the old state refuses the move, and names the path") {
  const auto fault = [](auto read) {
    return why(move_house([&](const OldState& old) { static_cast<void>(read(old)); }));
  };
  CHECK_THAT(fault([](const OldState& old) { return old["pats"]["age"].as<bool>(); }),
             Contains("`migrate` cannot read the state of rules 1: Home has no key") &&
                 Contains("did you mean"));
  CHECK_THAT(fault([](const OldState& old) { return old["warmth"].as<int64_t>(); }),
             Contains("warmth: it is a Fixed in rules 1, not a signed integer"));
  CHECK_THAT(fault([](const OldState& old) { return old["pets"].items()[0]["age"].as<int8_t>(); }),
             Contains("pets[0].age: 300 is out of range"));
  CHECK_THAT(
      fault([](const OldState& old) { return old["pets"].items()[1]["age"].as<uint64_t>(); }),
      Contains("pets[1].age: -2 is out of range"));
  CHECK_THAT(fault([](const OldState& old) { return old["chore"]["walk"].as<Inserted>(); }),
             Contains("chore.walk: fleas: it is number 2"));
  CHECK_THAT(fault([](const OldState& old) { return old["mood"].items(); }),
             Contains("mood: it is the enum Mood, not a list"));
  CHECK_THAT(fault([](const OldState& old) { return old.as<Home>(); }),
             Contains("shed[saw]: the new content has no tool"));
}

TEST_CASE("a script's state is read by name, and nothing of it carries by number") {
  constexpr std::string_view kJson = R"({"pets":[{"age":3}],"heat":0.25,"inHand":"axe","no":null})";
  const Flat flat = must(move_house(kJsonType, kJson, [](const OldState& old) {
    CHECK(old["pets"].items()[0].as<Pet>().age == 3);
    CHECK(old["heat"].as<Fixed>() == Fixed::ratio(1, 4));
    CHECK(old["inHand"].as<Id<ToolKind>>().number == 1);
    CHECK_FALSE(old["no"].as<std::optional<int32_t>>());
    CHECK((old.has("heat") && !old.has("no") && !old.has("cold")));
  }));
  CHECK_FALSE(flat.in_hand);
  CHECK_THAT(why(move_house(kJsonType, kJson,
                            [](const OldState& old) { static_cast<void>(old["pets"]["age"]); })),
             Contains("pets: it is a list with no key"));
}

}  // namespace
}  // namespace reprise::carrying
