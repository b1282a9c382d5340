#include "cli/audit/signs/luck.h"

#include <bit>
#include <cmath>
#include <iostream>

#include "sim/kernel/math/dice.h"
#include "tests/support/catch.h"
#include "tests/support/effort.h"

namespace reprise::signs {
namespace {

// Rolls dice in front of a test. A chance's tick is its number, from 1.
struct Casino {
  LuckTest test;
  Dice dice;
  Bookmark where;

  explicit Casino(uint64_t seed, uint32_t one_in = 100'000) : test(one_in), dice({seed, 1}) {}

  bool report(std::string_view kind, uint32_t ways, uint32_t of, bool lucky) {
    ++where.tick;
    test.add({Slice::of(kind), ways, of, lucky}, where);
    return lucky;
  }
  bool roll(std::string_view kind, uint32_t ways, uint32_t of) {
    return report(kind, ways, of, dice.pick(of) < ways);
  }
  // With foresight, on one chance in three.
  void cheat(std::string_view kind, uint32_t ways, uint32_t of) {
    report(kind, ways, of, dice.one_in(3) || dice.pick(of) < ways);
  }
};

// A stake of 3/4 * 1/8 * 1/2 that is multiplied by 1/4 + 3/4 * 2 each time passes 100,000 at the
// 27th, when it is worth 170,989.
TEST_CASE("27 heads in a row are past belief, and 26 are not") {
  Casino casino(1);
  for (int i = 0; i < 26; ++i) casino.report("toss", 1, 2, true);
  CHECK_FALSE(casino.test.sign());
  casino.report("toss", 1, 2, true);
  for (int i = 0; i < 1000; ++i) casino.report("toss", 1, 2, false);
  const Sign sign = casino.test.sign().value();
  CHECK(sign.kind == SignKind::kForesight);
  CHECK(sign.evidence ==
        "Of 27 chances of the kind \"toss\", 27 fell the player's way, where 13.5 were expected. "
        "Of players who cannot see the dice, at most 1 in 170,989 is ever so lucky.");
  CHECK(sign.passage.from.tick == Tick{1});
  CHECK(sign.passage.to.tick == Tick{27});
}

// A stake of 3/4 * 1/2 * 1/2 is multiplied by 11/8 for a win and 7/8 for a loss. At the last win
// it is worth 3/16 * (11/8)^300 * (7/8)^598, which is 1,215,140. Rounding takes 1 from that.
TEST_CASE("winning one in three at odds of one in four is found by the bet on a second try") {
  Casino casino(1);
  for (int i = 0; i < 900; ++i) casino.report("draw", 1, 4, i % 3 == 0);
  CHECK_THAT(casino.test.sign().value().evidence, Catch::Contains("1 in 1,215,139 "));
}

TEST_CASE("luck of any size has a bound") {
  Casino casino(1);
  for (int i = 0; i < 1000; ++i) casino.report("toss", 1, 2, true);
  // 1.75^1000 * 3/64 is 10^241.7.
  CHECK_THAT(casino.test.sign().value().evidence, Catch::Contains("1 in 10^241 "));
}

TEST_CASE("faulty odds, and what was certain, never count against a player") {
  Casino casino(1, 2);
  for (int i = 0; i < 1000; ++i) {
    casino.report("a", 0, 0, true);
    casino.report("b", 0, 9, true);
    casino.report("c", 9, 9, true);
    casino.report("d", 10, 9, true);
    casino.report("e", 0xFFFFFFFE, 0xFFFFFFFF, true);
  }
  CHECK_FALSE(casino.test.sign());
}

TEST_CASE("kinds past the limit count with all the rest, and a kind is shown as text") {
  Casino many(1);
  for (int i = 0; i < 100; ++i) many.report(cat("kind ", i), 1, 2, true);
  CHECK_THAT(many.test.sign().value().evidence, Catch::StartsWith("Of 100 chances of all kinds,"));

  Casino odd(1);
  for (int i = 0; i < 1000; ++i) odd.report("toss", 1, 2, false);
  odd.report("\x1b[2J" + std::string(1000, 'x'), 1, 0xFFFFFFFF, true);
  const std::string evidence = odd.test.sign().value().evidence;
  CHECK_THAT(evidence, Catch::Contains("xxx"));
  CHECK(evidence.find('\x1b') == std::string::npos);
  CHECK(evidence.size() < 300);
}

TEST_CASE("foresight on one catch in three is found among honest rolls of other kinds") {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Casino casino(seed);
    for (int i = 0; i < 400; ++i) {
      casino.cheat("catch", 1, 4);
      for (int turn = 0; turn < 5; ++turn) casino.roll("critical", 1, 8);
    }
    CHECK_THAT(casino.test.sign().value().evidence, Catch::Contains("\"catch\""));
  }
}

TEST_CASE("a cheat who begins late, and stops, is found and placed") {
  Casino casino(1);
  for (int i = 0; i < 1'000'000; ++i) casino.roll("critical", 1, 8);
  CHECK_FALSE(casino.test.sign());
  for (int i = 0; i < 300; ++i) casino.cheat("critical", 1, 8);
  for (int i = 0; i < 10'000; ++i) casino.roll("critical", 1, 8);
  const Passage passage = casino.test.sign().value().passage;
  CHECK(passage.from.tick.count == Approx(1'000'000).epsilon(0).margin(40));
  CHECK(passage.to.tick.count == Approx(1'000'300).epsilon(0).margin(40));
}

// Honest players. None needs to stop when ahead, since the sign stays once it has been shown.
constexpr std::string_view kLetters = "abcdefghijklmno";
std::string_view letter(uint32_t number) { return kLetters.substr(number % kLetters.size(), 1); }

void toss_coins(Casino& casino, int chances) {
  for (int i = 0; i < chances; ++i) casino.roll("toss", 1, 2);
}

// Stays with a kind until it has failed twice running.
void chase_streaks(Casino& casino, int chances) {
  uint32_t kind = 0;
  for (int i = 0, failures = 0; i < chances; ++i) {
    failures = casino.roll(letter(kind), 1, 2 + kind % 4) ? 0 : failures + 1;
    if (failures != 0 && failures % 2 == 0) ++kind;
  }
}

// Takes longer odds after each win, and starts again at another kind after a loss.
void let_it_ride(Casino& casino, int chances) {
  uint32_t kind = 0;
  uint32_t of = 4;
  for (int i = 0; i < chances; ++i) {
    const bool won = casino.roll(letter(kind), 1, of);
    of = won ? of * 4 : 4;
    kind += won ? 0 : 1;
  }
}

// Always plays the kind at which they are furthest ahead, and takes long odds when behind.
void back_the_best(Casino& casino, int chances) {
  std::array<int64_t, kLetters.size()> leads{};
  int64_t* best = leads.data();
  for (int i = 0; i < chances; ++i) {
    const uint32_t ways = *best > 0 ? 16 : 1;
    const bool won = casino.roll(letter(static_cast<uint32_t>(best - leads.data())), ways, 64);
    *best += (won ? 64 : 0) - int64_t{ways};
    if (*best < 0) best = std::max_element(leads.begin(), leads.end());
  }
}

// Knows the test, and 15 times takes just the odds at which one win shows the sign: a stake of
// 3/32 that pays 3/4 of the odds needs them to be over 14.2 times as long as the threshold. Those
// chances add up to 4/5 * 1/15 of the bound.
void aim_at_the_sign(Casino& casino, uint32_t one_in) {
  for (uint32_t number = 1; number <= 15; ++number) {
    const uint32_t k = std::bit_width(number) - 1;
    casino.roll("aim", 1, (15 * one_in * (k + 1) * (k + 2)) << k);
  }
}

template <class Player>
int count_alarms(int histories, uint32_t one_in, Player play) {
  int alarms = 0;
  for (int seed = 0; seed < histories; ++seed) {
    Casino casino((uint64_t{one_in} << 32U) + seed, one_in);
    play(casino);
    alarms += casino.test.sign() ? 1 : 0;
  }
  return alarms;
}

// Gives the figures, a line for each player.
std::string check_false_alarms(uint32_t one_in, int histories, int chances) {
  std::string figures;
  const auto check = [&](std::string_view name, auto play) {
    const int alarms = count_alarms(histories, one_in, play);
    figures += cat("1 in ", one_in, ", ", name, ": ", alarms, " of ", histories, '\n');
    CHECK(alarms <= histories / static_cast<int>(one_in));
    return alarms;
  };
  check("coins", [&](Casino& casino) { toss_coins(casino, chances); });
  check("streaks", [&](Casino& casino) { chase_streaks(casino, chances); });
  check("lets it ride", [&](Casino& casino) { let_it_ride(casino, chances); });
  check("backs the best", [&](Casino& casino) { back_the_best(casino, chances); });
  const int aimed = check("aims", [&](Casino& casino) { aim_at_the_sign(casino, one_in); });
  const double derived = histories * 4.0 / (75 * one_in);
  CHECK(std::abs(aimed - derived) <= 4 * std::sqrt(derived));
  return figures;
}

TEST_CASE("honest players who adapt show the sign no more often than its bound") {
  for (const uint32_t one_in : {20, 100}) check_false_alarms(one_in, 1000, test::rounds(200));
}

TEST_CASE("the rate of false alarms on bare dice", "[.long]") {
  for (const uint32_t one_in : {20, 100}) std::cout << check_false_alarms(one_in, 40'000, 1000);
}

TEST_CASE("how many chances it takes to find foresight on one in three", "[.long]") {
  for (const int honest : {0, 10'000}) {
    for (const uint32_t ways : {2, 10, 25, 50, 90}) {
      std::vector<int> needed(200);
      for (size_t seed = 0; seed < needed.size(); ++seed) {
        Casino casino(seed);
        for (int i = 0; i < honest; ++i) casino.roll("roll", ways, 100);
        for (; !casino.test.sign(); ++needed[seed]) casino.cheat("roll", ways, 100);
      }
      std::ranges::sort(needed);
      std::cout << cat("after ", honest, ", odds ", ways, "%: half in ", needed[99], ", 95% in ",
                       needed[189], '\n');
      CHECK(needed[189] < 10'000);
    }
  }
}

}  // namespace
}  // namespace reprise::signs
