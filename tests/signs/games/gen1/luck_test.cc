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

// On one turn of battle in three, a cheat tries each move on a copy and keeps the luckiest.
bool is_found_peeking(uint64_t seed) {
  Gambler gambler(pack(), seed);
  signs::LuckTest test;
  while (!gambler.is_done()) {
    const bool peeks = gambler.state.fight && gambler.whims.one_in(3);
    const std::optional<Gambler> before = peeks ? std::optional(gambler) : std::nullopt;
    gambler.play_safe();
    for (uint32_t slot = 1; before && slot <= kMostMoves; ++slot) {
      Gambler tried = *before;
      if (tried.apply(Attack{slot}) && surplus_of(tried.chances) > surplus_of(gambler.chances))
        gambler = tried;
    }
    for (const Chance& chance : gambler.chances) test.add(chance, {});
  }
  return test.sign().has_value();
}

// A collector, who before one throw in three runs from every Pokemon that the ball would not hold.
// Gives the throws that they had made when the sign showed, if it did.
std::optional<int> throws_until_found(uint64_t seed) {
  Gambler gambler(pack(), seed);
  signs::LuckTest test;
  const Use ball{named<ItemKind>("poke-ball")};
  bool foresees = false;
  for (int throws = 0; gambler.tick < Tick{10'000};) {
    gambler.state.bag[ball.item] = 1;
    gambler.state.box.clear();
    Gambler tried = gambler;
    const bool can_throw = tried.apply(ball).has_value();
    if (can_throw && (!foresees || tried.chances.front().lucky)) {
      gambler = tried;
      foresees = gambler.whims.one_in(3);
      ++throws;
    } else if (!gambler.apply(can_throw ? Command(Run{}) : Command(Search{}))) {
      gambler.play_safe();
    }
    for (const Chance& chance : gambler.chances) test.add(chance, {});
    if (test.sign()) return throws;
  }
  return std::nullopt;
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

TEST_CASE("a collector who foresees one throw in three is found") {
  CHECK(throws_until_found(1).value() < 500);
}

TEST_CASE("how soon journeys that look ahead are found", "[.long]") {
  std::vector<int> throws;
  int peekers = 0;
  for (int seed = 0; seed < 100; ++seed) {
    throws.push_back(throws_until_found(seed).value());
    peekers += is_found_peeking(seed) ? 1 : 0;
  }
  std::ranges::sort(throws);
  std::cout << cat("collectors: half in ", throws[49], " throws, all in ", throws[99], "; ",
                   peekers, " of 100 who try each move\n");
  CHECK(throws[94] < 500);
}

}  // namespace
}  // namespace reprise::gen1
