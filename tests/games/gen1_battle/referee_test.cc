#include <catch2/catch.hpp>

#include "reprise/testing.h"
#include "sim/games/gen1_battle/game.h"

namespace reprise::gen1_battle {

const GameTable& table();

namespace {

using Catch::Contains;
using test::must;
using test::why;

const Content& pack() {
  static const Content kPack = test::load_content<Game>(test::builtin_files(table()));
  return kPack;
}

constexpr const char* kPaste = R"(=== [gen1ou] Two ===

Bull (Tauros) (M)
Ability: No Ability
- Body Slam
- Hyper Beam

Chansey
Level: 55
EVs: 252 HP / 252 Def / 252 SpA / 252 SpD / 252 Spe
IVs: 2 Atk
- Soft-Boiled
)";

Setup pasted(const std::string& text) { return {{.paste = text}, {.paste = kPaste}}; }

TEST_CASE("A paste gives Showdown's stats") {
  const gen1::Team team = must(Game::start(pack(), pasted(kPaste), 1)).battle.sides[0].team;
  REQUIRE(team.size() == 2);
  CHECK(team[0].stats.values == std::array<uint16_t, 5>{353, 298, 288, 318, 238});
  CHECK(team[0].moves[0].pp == 24);
  CHECK(team[1].stats[gen1::Stat::kAttack] == 11);  // 2 * (5 + 1) * 55 / 100 + 5.
}

TEST_CASE("An illegal team is refused") {
  const auto refusal = [](const std::string& text) {
    return why(Game::start(pack(), pasted(text), 1));
  };
  CHECK(refusal("Tauros\n- Spore") == "side1: member 1: Tauros cannot know Spore at level 100");
  CHECK_THAT(refusal("Charmander\nLevel: 8\n- Ember"), Contains("cannot know Ember at level 8"));
  CHECK_THAT(refusal("Mew\n- Pound\n- pound"), Contains("Pound is listed twice"));
  CHECK_THAT(refusal("Mew"), Contains("0 moves"));
  CHECK_THAT(refusal("Mew @ Leftovers\n- Pound"),
             Contains("line 1: generation 1 has no held items"));
  CHECK_THAT(refusal("Mew\nEVs: 300 HP"), Contains("line 2"));
  CHECK_THAT(refusal("Togepi\n- Pound"), Contains("there is no species"));
  CHECK_THAT(refusal(cat(kPaste, kPaste, kPaste, kPaste)), Contains("8 members"));
  CHECK(Game::start(pack(), pasted("Raichu\n- Agility"), 1));  // Learned as Pikachu.
}

TEST_CASE("A turn waits for both sides, and an illegal choice is refused") {
  test::Play<Game> game(pack(), 1, pasted(kPaste));
  CHECK(why(game.apply(Attack{3, 1})) == "side is 3; expected 1 or 2");
  CHECK(why(game.apply(Attack{1, 3})) == "side 1: Tauros has no move 3");
  CHECK(why(game.apply(Send{2, 1})) == "side 2: Tauros is already out");
  must(game.apply(Send{1, 2}));
  CHECK(why(game.apply(Attack{1, 1})) == "side 1 has already chosen for this turn");
  game.step();
  CHECK(game.state.battle.turns == 0);
  must(game.apply(Send{2, 2}));
  game.step();
  CHECK(game.state.battle.turns == 1);
  must(game.apply(Forfeit{1}));
  CHECK(game.state.battle.outcome == gen1::Outcome::kSide2Won);
  CHECK(why(game.apply(Attack{2, 1})) == "the battle is over");
}

TEST_CASE("The bot finishes a battle, the same whether it is heard, saved or advanced") {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    test::Play<Game> heard(pack(), seed);
    test::Play<Game> silent = heard;
    silent.listening = Listening::kNone;
    Dice dice(Stream{seed, 1});
    while (!Game::finished(heard.state)) {
      const BotMove<Command> move = Game::bot(pack(), heard.saved(), dice);
      must(heard.apply(move.command.value()));
      must(silent.apply(*move.command));
      heard.step(move.wait.count * 2);
      silent.advance(move.wait.count * 2);
      silent.save_and_reload();
    }
    CHECK(test::differences(heard.state, silent.state, pack().catalog).empty());
    CHECK(heard.events<Ending>().size() == 1);
  }
}

}  // namespace
}  // namespace reprise::gen1_battle
