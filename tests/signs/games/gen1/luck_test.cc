// The test of luck on real journeys.
#include "cli/audit/signs/luck.h"

#include <iostream>

#include "tests/games/gen1/gambler.h"
#include "tests/support/effort.h"

namespace reprise::gen1 {
namespace {

// How far the chances fell the player's way beyond their odds, in 256ths of a chance.
int64_t surplus_of(const std::vector<Chance>& chances) {
  int64_t surplus = 0;
  for (const Chance& chance : chances)
    surplus += (chance.lucky ? 256 : 0) - (int64_t{256} * chance.ways / chance.of);
  return surplus;
}

// An honest player who takes risks for as long as recent luck has been good.
void ride_luck(uint64_t seed, std::span<signs::LuckTest> tests) {
  Gambler gambler(pack(), seed);
  int64_t recent = 0;
  while (!gambler.is_done()) {
    recent > 0 ? gambler.play_rashly() : gambler.play_safe();
    recent = (recent * 3 / 4) + surplus_of(gambler.chances);
    for (signs::LuckTest& test : tests) {
      for (const Chance& chance : gambler.chances) test.add(chance, {});
    }
  }
}

// On one turn of battle in three, a cheat tries these commands on copies and keeps the luckiest.
bool is_found_peeking(uint64_t seed, const std::vector<Command>& tries) {
  Gambler gambler(pack(), seed);
  signs::LuckTest test;
  while (!gambler.is_done()) {
    gambler.state.bag[named<ItemKind>("poke-ball")] = 10;
    const bool peeks = gambler.state.fight && gambler.whims.one_in(3);
    const std::optional<Gambler> before = peeks ? std::optional(gambler) : std::nullopt;
    gambler.play_safe();
    for (size_t i = 0; before && i < tries.size(); ++i) {
      Gambler tried = *before;
      if (tried.apply(tries[i]) && surplus_of(tried.chances) > surplus_of(gambler.chances))
        gambler = tried;
    }
    for (const Chance& chance : gambler.chances) test.add(chance, {});
  }
  return test.sign().has_value();
}

std::string check_honest_journeys(int journeys) {
  int at_20 = 0;
  int at_100 = 0;
  for (int seed = 0; seed < journeys; ++seed) {
    std::array tests{signs::LuckTest(20), signs::LuckTest(100)};
    ride_luck(seed, tests);
    at_20 += tests[0].sign() ? 1 : 0;
    at_100 += tests[1].sign() ? 1 : 0;
  }
  CHECK(at_20 <= journeys / 20);
  CHECK(at_100 <= journeys / 100);
  return cat("of ", journeys, " journeys, ", at_20, " at 1 in 20 and ", at_100, " at 1 in 100\n");
}

TEST_CASE("honest journeys that ride their luck show the sign no more often than its bound") {
  check_honest_journeys(test::rounds(20));
}

TEST_CASE("the rate of false alarms on journeys", "[.long]") {
  std::cout << check_honest_journeys(2000);
}

TEST_CASE("how many journeys that look one turn ahead are found", "[.long]") {
  int throwers = 0;
  int fighters = 0;
  for (int seed = 0; seed < 100; ++seed) {
    throwers += is_found_peeking(seed, {Use{named<ItemKind>("poke-ball")}}) ? 1 : 0;
    fighters += is_found_peeking(seed, {Attack{1}, Attack{2}, Attack{3}, Attack{4}}) ? 1 : 0;
  }
  std::cout << cat("of 100 each, ", throwers, " who try a ball and ", fighters, " who try moves\n");
  CHECK(throwers >= 25);
}

}  // namespace
}  // namespace reprise::gen1
