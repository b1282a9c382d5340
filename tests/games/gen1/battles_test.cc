// Whole battles, against pkmn/engine's results and against the invariants.
#include <cmath>

#include "sim/kernel/schema/names.h"
#include "tests/games/gen1/harness.h"
#include "tests/support/effort.h"

namespace reprise::gen1 {
namespace {

template <class Request, class Answer>
Request request_in(Json line) {
  std::erase_if(line.items, [](const Json& member) {
    return find_field(kTypeOf<Answer>, member.key).has_value();
  });
  return read_json<Request>(line);
}

std::vector<JsonLine> outside_lines(const std::string& name) {
  return must(parse_json_lines(test::outside_cases(name).value_or("")));
}

TEST_CASE("Damage is exactly pkmn/engine's") {
  for (const JsonLine& line : outside_lines("gen1-damage.jsonl")) {
    INFO("line " << line.number);
    const DamageAnswer answer = must(BattleQuestions<Content>::damage(
        pack(), request_in<DamageRequest, DamageAnswer>(line.json)));
    Json expected = Json::object();
    for (const char* key : {"damage", "attackerStats", "defenderStats"})
      expected.add(key, *line.json.find(key));
    CHECK(test::differences(answer, read_json<DamageAnswer>(expected)).empty());
  }
}

TEST_CASE("Matchups are within 4.5 standard errors of pkmn/engine's") {
  constexpr double kBattles = test::rounds(20'000);
  for (const JsonLine& line : outside_lines("gen1-matchups.jsonl")) {
    auto request = request_in<MatchupRequest, MatchupAnswer>(line.json);
    INFO(request.id << ", " << request.theme);
    const double tolerance = 4.5 * std::sqrt((1 / kBattles) + (1.0 / request.battles));
    request.battles = static_cast<uint32_t>(kBattles);
    const MatchupAnswer answer = must(BattleQuestions<Content>::matchup(pack(), request, {}));
    const auto theirs = [&](const char* key) { return std::stod(line.json.find(key)->text); };
    const double rate = theirs("winRate");
    CHECK(answer.side1_wins / kBattles ==
          Approx(rate).margin(tolerance * std::sqrt(rate * (1 - rate))));
    CHECK(answer.turns / kBattles ==
          Approx(theirs("meanTurns")).margin(tolerance * theirs("sdTurns")));
  }
}

// The plain form of the options.
Options allowed_by_checks(const Battle& battle, size_t side) {
  Options allowed;
  for (uint8_t slot = 0; slot <= kTeamSize; ++slot) {
    if (check_choice(pack().dex, battle, side, {Action::kMove, slot})) allowed.moves |= 1U << slot;
    if (check_choice(pack().dex, battle, side, {Action::kSwitch, slot}))
      allowed.switches |= 1U << (slot - 1U);
  }
  return allowed;
}

// Plays as a referee does, with plain dice, a listener and a check after every turn.
void play_plainly(Battle& battle, Stream stream, bool check_options) {
  Rolls rolls(stream);
  std::vector<Happening> log;
  Engine engine(pack().dex, battle, rolls, &log);
  const auto choose = [&](size_t side) {
    const Options open = options(battle, side);
    const Options allowed = check_options ? allowed_by_checks(battle, side) : open;
    if (open.moves != allowed.moves || open.switches != allowed.switches)
      FAIL("the options differ");
    const uint32_t count = std::popcount(open.moves) + std::popcount(open.switches);
    return pick_choice(open, drawn(rolls.pick(count), count));
  };
  while (battle.outcome == Outcome::kUndecided) {
    for (const size_t side : {0, 1}) {
      if (battle.sides[side].monster().hp == 0)
        engine.send_out(battle.sides[side], choose(side).slot - 1U);
    }
    const Choice first = choose(0);
    engine.play_turn(first, choose(1));
    must(check_battle(pack().dex, battle));
  }
}

// Returns how many were ended by the limit on turns.
int play_random_battles(uint64_t count) {
  int stalled = 0;
  for (uint64_t seed = 0; seed < count; ++seed) {
    Dice dice(Stream{seed, 1});
    Battle fast;
    for (Side& side : fast.sides)
      side.team =
          random_team(pack().dex, dice, seed % 2 == 0 ? Legality::kAnyMoves : Legality::kLearnable);
    Rolls rolls(Stream{seed, 2}, 0, Rolls::Path::kVector);
    Engine engine(pack().dex, fast, rolls);
    engine.begin();
    Battle plain = fast;
    engine.play_out(Policy::kMovesAndSwitches);
    play_plainly(plain, Stream{seed, 2}, seed < test::rounds(200U));
    const std::string differences = test::differences(fast, plain, pack().catalog);
    if (!differences.empty()) FAIL("seed " << seed << ": " << differences);
    stalled += fast.turns == kMostTurns ? 1 : 0;
  }
  return stalled;
}

TEST_CASE("Random battles keep the invariants, end, and are the same on the fast path") {
  CHECK(play_random_battles(test::rounds(2000U)) < 20);
}

TEST_CASE("So do a million", "[.long]") {
  const int stalled = play_random_battles(1'000'000);
  WARN(stalled << " reached the limit on turns");
  CHECK(stalled < 10'000);
}

TEST_CASE("A question says what is wrong with it") {
  const auto ask = [](const DamageRequest& request) {
    return why(BattleQuestions<Content>::damage(pack(), request));
  };
  const Combatant mew{"Mew", 50};
  CHECK(ask({mew, mew, "Growl"}) == "Growl does not use the damage formula");
  CHECK(ask({mew, {"Mew", 101}, "Pound"}) == "defender: level is 101, outside 1 to 100");
  CHECK_THAT(ask({{"Pikchu", 5}, mew, "Pound"}),
             Contains("attacker: there is no species") && Contains("pikachu"));
  CHECK_THAT(ask({{"Mew", 5, {1, 0, 0, 0, 0}}, mew, "Pound"}), Contains("the HP DV is 1"));
}

}  // namespace
}  // namespace reprise::gen1
