#include <cmath>
#include <map>

#include "reprise/testing.h"
#include "sim/games/ring/game.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/games/ring/worked_bouts.h"
#include "tests/support/catch.h"
#include "tests/support/effort.h"
#include "tests/support/every_target.h"
#include "tests/support/files.h"
#include "tests/support/from_json.h"

namespace reprise::ring {
namespace {

using test::must;
using Blows = std::vector<std::array<int32_t, 3>>;

const Content kContent;
constexpr Fighter kCaller{15, 9, 8, 30, 10};
constexpr Fighter kCalled{13, 11, 7, 36, 11};

std::array<int32_t, 3> row(const Blow& blow) {
  return {blow.tick, static_cast<int32_t>(blow.side), blow.damage};
}

auto figures(const BoutResult& o) {
  return std::tuple(o.winner, o.on_points, o.ticks, o.caller_hp, o.called_hp);
}

// Lists a bout, and checks that stepping, advancing and the plain odds agree.
std::pair<BoutResult, Blows> fight_every_way(const Fighter& caller, const Fighter& called,
                                             uint32_t seed) {
  std::vector<Blow> listed(1);
  const BoutResult end = fight_and_list(caller, called, seed, listed);
  Blows blows;
  for (const Blow& blow : listed) blows.push_back(row(blow));
  REQUIRE(count_wins_plain(caller, called, seed, 1) == (end.winner == Side::kCaller ? 1 : 0));

  test::Play<Game> stepped(kContent, seed, {caller, called});
  test::Play<Game> advanced = stepped;
  stepped.step(kBoutTicks + 10);
  for (Dice dice(Stream{seed, 1}); advanced.tick < stepped.tick;) {
    advanced.advance(dice.between(0, 700));
    advanced.save_and_reload();
  }
  Blows heard;
  for (const Blow& blow : stepped.events<Blow>()) heard.push_back(row(blow));
  REQUIRE(heard == blows);
  REQUIRE((figures(outcome(stepped.state)) == figures(end)));
  REQUIRE(test::differences(stepped.state, advanced.state).empty());
  return {end, blows};
}

Fighter random_fighter(Dice& dice) {
  const auto figure = [&](int64_t usual) {
    return static_cast<int32_t>(dice.between(1, dice.one_in(12) ? kLargestStat : usual));
  };
  return {figure(200), figure(200), figure(200), figure(60), figure(150)};
}

// The caller's chance of winning, by carrying the chance of every pair of hitpoints from swing to
// swing. It shares nothing with the rules but the two chances to hit, which the test gives.
double exact_odds(const Fighter& caller, const Fighter& called, std::array<double, 2> hit_chance) {
  std::map<std::array<int, 2>, double> chances = {{{caller.max_hp, called.max_hp}, 1.0}};
  const std::array<Fighter, 2> sides = {caller, called};
  const auto swing_once = [&](size_t side) {
    std::map<std::array<int, 2>, double> next;
    const int max_hit = 1 + (sides[side].strength / 2);
    for (const auto& [hp, chance] : chances) {
      const double lands = hp[0] > 0 && hp[1] > 0 ? hit_chance[side] : 0;
      next[hp] += chance * (1 - lands);
      for (int damage = 1; damage <= max_hit; ++damage) {
        std::array<int, 2> after = hp;
        after[1 - side] = std::max(0, hp[1 - side] - damage);
        next[after] += chance * lands / max_hit;
      }
    }
    chances = next;
  };
  for (int tick = 1; tick <= 6000; ++tick) {
    if (tick % caller.swing_ticks == 0) swing_once(0);
    if (tick % called.swing_ticks == 0) swing_once(1);
  }
  double wins = 0;
  for (const auto& [hp, chance] : chances)
    wins += hp[0] * called.max_hp > hp[1] * caller.max_hp ? chance : 0;
  return wins;
}

TEST_CASE("sfc32 gives the published outputs") {
  const std::map<uint32_t, std::array<uint32_t, 3>> expected = {
      {0, {1255788323, 229556502, 1129684417}},
      {42, {3681621431, 4250209148, 940641817}},
      {4294967295, {2955192266, 571914508, 1442885222}}};
  for (const auto& [seed, outputs] : expected) {
    Sfc32 dice = Sfc32::seeded(seed);
    for (const uint32_t output : outputs) CHECK(dice.next() == output);
  }
}

TEST_CASE("the outputs that hit are those whose roll is within the threshold") {
  for (uint32_t threshold = 1; threshold < kHitFaces; ++threshold) {
    const auto first_miss = static_cast<uint32_t>(outputs_up_to(threshold, kHitFaces));
    REQUIRE(die(first_miss - 1, kHitFaces) == threshold);
    REQUIRE(die(first_miss, kHitFaces) == threshold + 1);
  }
  CHECK(outputs_up_to(0, kHitFaces) == 0);
  CHECK(outputs_up_to(kHitFaces, kHitFaces) == uint64_t{1} << 32U);
}

TEST_CASE("the worked example") {
  CHECK(hit_threshold(kCaller, kCalled) == 6538);
  CHECK(hit_threshold(kCalled, kCaller) == 6000);
  const auto [end, blows] = fight_every_way(kCaller, kCalled, 42);
  CHECK(blows == Blows{{30, 0, 0},
                       {36, 1, 0},
                       {60, 0, 3},
                       {72, 1, 0},
                       {90, 0, 0},
                       {108, 1, 4},
                       {120, 0, 0},
                       {144, 1, 0},
                       {150, 0, 3},
                       {180, 0, 0},
                       {180, 1, 1},
                       {210, 0, 0},
                       {216, 1, 5}});
  CHECK((figures(end) == figures({Side::kCalled, false, 216, 0, 5})));
}

TEST_CASE("a tie on points goes to the called") {
  const Fighter asleep{1, 1, 1, 6001, 10};
  CHECK((figures(fight_every_way(asleep, asleep, 1).first) ==
         figures({Side::kCalled, true, 6000, 10, 10})));
}

void check_bouts(std::string_view cases) {
  const std::vector<JsonLine> lines = must(parse_json_lines(cases));
  REQUIRE(!lines.empty());
  for (const JsonLine& line : lines) {
    INFO("line " << line.number);
    const auto field = [&](const char* key) { return *line.json.find(key); };
    const auto number = [&](const char* key) { return std::stoi(field(key).text); };
    const auto fighter = [&](const char* key) {
      return must(from_json<Fighter>(print_json(field(key))));
    };
    Blows expected;
    for (const Json& b : field("blows").items)
      expected.push_back(
          {std::stoi(b.items[0].text), std::stoi(b.items[1].text), std::stoi(b.items[2].text)});
    const auto [end, blows] =
        fight_every_way(fighter("caller"), fighter("called"),
                        static_cast<uint32_t>(std::stoul(field("seed").text)));
    CHECK(blows == expected);
    CHECK(
        (figures(end) == figures({field("winner").text == "caller" ? Side::kCaller : Side::kCalled,
                                  field("onPoints").text == "true", number("ticks"),
                                  number("callerHp"), number("calledHp")})));
  }
}

TEST_CASE("the original game's bouts come out blow for blow", "[.outside_bouts]") {
  check_bouts(test::outside_cases("ring.jsonl"));
}

TEST_CASE("bouts worked by hand come out blow for blow") { check_bouts(test::kWorkedBouts); }

TEST_CASE("every path agrees on random fighters") {
  Dice dice(Stream{7, 7});
  for (int round = 0; round < 150; ++round) {
    const Fighter caller = random_fighter(dice);
    const Fighter called = random_fighter(dice);
    const uint32_t bouts = dice.pick(round % 10 == 0 ? 1500 : 100);
    const uint32_t first = round == 0 ? 0 - bouts : dice.draw() / 2;
    fight_every_way(caller, called, first);
    const uint32_t expected = count_wins_plain(caller, called, first, bouts);
    test::on_every_target([&] { REQUIRE(count_wins(caller, called, first, bouts) == expected); });
  }
}

TEST_CASE("listing agrees with every figure at either end of its range") {
  std::vector<Blow> listed;
  for (uint32_t corner = 0; corner < 1024; ++corner) {
    const auto figure = [&](uint32_t bit) { return (corner >> bit & 1U) == 0 ? 1 : kLargestStat; };
    const Fighter caller{figure(0), figure(1), figure(2), figure(3), figure(4)};
    const Fighter called{figure(5), figure(6), figure(7), figure(8), figure(9)};
    Blows blows;
    Hitpoints hp{caller.max_hp, called.max_hp};
    Sfc32 dice = Sfc32::seeded(corner);
    const int32_t ended = play_ticks(caller, called, hp, dice, 0, kBoutTicks,
                                     [&](Blow blow) { blows.push_back(row(blow)); });
    const BoutResult end = result_of(caller, called, hp, ended);
    REQUIRE((figures(fight_and_list(caller, called, corner, listed)) == figures(end)));
    REQUIRE(std::ranges::equal(listed, blows, {}, row));
  }
}

TEST_CASE("every path agrees where a swing is sure to hit, or to miss") {
  const Fighter sure{kLargestStat, 3, kLargestStat, 30, 10};
  const Fighter hopeless{1, 3, 1, 20, 40};
  REQUIRE(hit_threshold(sure, hopeless) == kHitFaces);
  REQUIRE(hit_threshold(hopeless, sure) == 0);
  const Fighter wild{kLargestStat, 3, 1, 30, 10};
  // Its blows go on falling on the fallen, whose hitpoints must not wrap round.
  const Fighter giant{kLargestStat, kLargestStat, 1, 1, 1};
  for (const auto& [caller, called] : {std::pair(sure, hopeless), std::pair(wild, wild),
                                       std::pair(giant, wild), std::pair(wild, giant)}) {
    fight_every_way(caller, called, 1);
    const uint32_t expected = count_wins_plain(caller, called, 0, 64);
    test::on_every_target(
        [&, a = caller, b = called] { REQUIRE(count_wins(a, b, 0, 64) == expected); });
  }
}

TEST_CASE("odds agree with an exact calculation") {
  constexpr uint32_t kBouts = test::rounds(1'000'000U);
  const auto agree = [](const Fighter& caller, const Fighter& called,
                        std::array<double, 2> hit_chance) {
    const double p = exact_odds(caller, called, hit_chance);
    CHECK(count_wins(caller, called, 0, kBouts) ==
          Approx(p * kBouts).margin(4 * std::sqrt(kBouts * p * (1 - p))));
  };
  agree(kCaller, kCalled, {0.6538, 0.6});
  agree({8, 4, 8, 1100, 12}, {8, 6, 28, 1500, 13}, {0.25, 0.5});  // Nearly always on points.
}

TEST_CASE("a fighter's figures are checked") {
  CHECK_THAT(test::why(Game::start(kContent, {Fighter{1, 1, 1, 0, 1}, {}}, 1)),
             Catch::StartsWith("caller: swingTicks is 0"));
}

}  // namespace
}  // namespace reprise::ring
