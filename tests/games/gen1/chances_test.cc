#include <map>

#include "tests/games/gen1/duel.h"
#include "tests/games/gen1/gambler.h"
#include "tests/support/effort.h"

namespace reprise::gen1 {
namespace {

// What a turn reports in which each side uses its first move.
std::string chances_of_turn(Duel& duel, const Script& script) {
  std::vector<Chance> chances;
  scripted(script, [&](Rolls& rolls) {
    Engine(*duel.dex, duel.battle, rolls, nullptr, &chances)
        .play_turn(duel.move(0, 1), duel.move(1, 1));
  });
  std::string text;
  for (const auto& [kind, ways, of, lucky] : chances)
    text += cat(kind.view(), ' ', ways, '/', of, lucky ? " won; " : " lost; ");
  return text;
}

// Mew's base Speed is 100, so it has 50 chances in 256 of a critical hit.
TEST_CASE("Hits and critical hits are reported as the player sees them") {
  Duel both({"Pound"}, {"Slam"});  // Slam's 75 percent is 191.
  CHECK(chances_of_turn(both, blow({kLow, kLow, kHigh})) ==
        "hit 255/256 won; critical 50/256 lost; foe-miss 65/256 lost; "
        "foe-no-critical 206/256 lost; ");
  CHECK(chances_of_turn(both, {kHigh, kHigh}) == "hit 255/256 lost; foe-miss 65/256 won; ");

  Duel blinded({"Sing"});  // 55 percent is 140, and 66 percent of that is 92.
  blinded.own.battler.stages[Stage::kAccuracy] = -1;
  CHECK(chances_of_turn(blinded, {kHigh}) == "hit 92/256 lost; ");

  Duel focused({"Swift"});
  focused.own.battler.focus_energy = true;
  CHECK(chances_of_turn(focused, {kLow, kHigh}) == "critical 12/256 won; ");

  Duel slashing({"Slash"});
  slashing.own.battler.sure_hit = true;
  CHECK(chances_of_turn(slashing, {kHigh, kHigh}) == "critical 255/256 lost; ");
}

TEST_CASE("The odds of a catch are the share of all rolls that catch") {
  Monster mew = trained("Mew", 100, {"Pound"});
  const auto check = [&](std::string_view name, uint32_t rate, uint32_t ways, uint32_t aims) {
    const Item& ball = pack().items[named<ItemKind>(name)];
    const Chance chance = catch_chance(ball, mew, rate);
    CHECK(chance.ways == ways);
    CHECK(chance.of == aims * 256);
    uint32_t caught = 0;
    for (uint32_t i = 0; i < aims * 256; ++i) {
      const std::array script{drawn(i / 256, aims), drawn(i % 256)};
      Rolls rolls(script);
      caught += roll_catch(ball, mew, rate, rolls).caught ? 1 : 0;
    }
    CHECK(caught == ways);
  };
  check("Poke Ball", 45, 46 * 86, 256);  // 340 * 255 / 12 / 85 is 85.
  mew.ailment = Ailment::kBurn;
  check("Great Ball", 3, (12 * 256) + (4 * 128), 201);  // 340 * 255 / 8 / 85 is 127.
  mew.ailment = Ailment::kFreeze;
  check("Ultra Ball", 255, (25 * 256) + (126 * 86), 151);
  mew.hp = 1;
  check("Ultra Ball", 45, (25 + 46) * 256, 151);
}

// Within four standard deviations, for each kind at long odds and at short ones.
void check_calibration(const Content& rules, int journeys) {
  struct Tally {
    double surplus = 0;
    double variance = 0;
  };
  std::map<std::string_view, std::array<Tally, 2>> kinds;
  for (int seed = 0; seed < journeys; ++seed) {
    Gambler gambler(rules, seed);
    for (int move = 0; !gambler.is_done(); ++move) {
      move % 3 == 0 ? gambler.play_rashly() : gambler.play_safe();
      for (const auto& [kind, ways, of, lucky] : gambler.chances) {
        const double odds = static_cast<double>(ways) / of;
        Tally& tally = kinds[kind.view()][odds < 0.5 ? 0 : 1];
        tally.surplus += (lucky ? 1 : 0) - odds;
        tally.variance += odds * (1 - odds);
      }
    }
  }
  CHECK(kinds.size() == 5);
  for (const auto& [kind, halves] : kinds) {
    for (const auto& [surplus, variance] : halves) {
      CAPTURE(kind, variance);
      CHECK(std::abs(surplus) <= (4 * std::sqrt(variance)) + 1);
    }
  }
}

TEST_CASE("Chances fall as often as their odds say") {
  check_calibration(pack(), test::rounds(10));
  check_calibration(first_pack(), test::rounds(5));
}

TEST_CASE("Chances fall as often as their odds say, over many journeys", "[.long]") {
  check_calibration(pack(), 500);
}

TEST_CASE("Listening for chances changes no state") {
  Gambler heard(pack(), 7);
  test::Play<Game> unheard(pack(), 7, {"Ada", "Rex"});
  while (!heard.is_done()) {
    const auto command = Game::bot(pack(), unheard.saved(), heard.whims).command;
    must(heard.apply(command.value()));
    must(unheard.apply(command.value()));
  }
  CHECK(test::differences(heard.state, unheard.state, pack().catalog).empty());
}

}  // namespace
}  // namespace reprise::gen1
