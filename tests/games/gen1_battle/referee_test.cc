
#include "reprise/testing.h"
#include "sim/games/gen1_battle/game.h"
#include "tests/support/catch.h"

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

std::string refusal(const std::string& text) { return why(Game::start(pack(), pasted(text), 1)); }

TEST_CASE("An illegal team is refused") {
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

gen1::Team team_of(const std::string& text, const Content& content = pack()) {
  return must(Game::start(content, pasted(text), 1)).battle.sides[0].team;
}

// Each pair is one team to Showdown's importer.
TEST_CASE("A team is the same in each of Showdown's forms and spellings") {
  const std::string tauros =
      "Tauros\nLevel: 70\nEVs: 4 HP / 40 Atk / 80 Def / 120 SpA / 200 Spe\n"
      "IVs: 2 Atk / 10 SpA / 22 Spe\n- Body Slam\n- Blizzard";
  const std::string jolteon = "Jolteon\n- Thunderbolt";
  const std::vector<std::pair<std::string, std::string>> pairs{
      {jolteon, "Jolteon @  \nAbility: No Ability\nSerious Nature\n- Thunderbolt\n- \n-"},
      {jolteon, "Sp@rk (Jolteon) (F) @ No Item\nTrait: None\nPokeball: Safari Ball\n~ TBolt"},
      {jolteon, "[a|b] (Jolteon)\xC2\xA0\n-\xC2\xA0Thunderbolt"},
      {jolteon + "\n\n" + tauros, jolteon + "\n---\n" + tauros},
      {jolteon + "\n\n" + tauros,
       "Jolteon|||-|Thunderbolt|||||||]"
       "Ox|tauros||NoAbility|BodySlam,blizzard|Serious|4,40,80,120,0,200|M|,2,,10,,22|S|70|0,,,,,"
       "\n"},
      {tauros,
       "Tauros\nLevel: 70\nEVs: 4 HP / 40+ Attack / 80 Def / 120 Spc / 200 Spd / 8 SpD\n"
       "IVs: 2 Atk / 10 SAtk / 22 Spd\n- Body Slam\n- Blizzard"},
      {tauros, R"([{"name": "Ox", "species": "Tauros", "item": "", "level": 70,
                    "evs": {"hp": 4, "atk": 40, "def": 80, "spa": 120, "spd": 8, "spe": 200},
                    "ivs": {"hp": 31, "atk": 2, "spa": 10, "spe": 22},
                    "moves": ["bodyslam", "Blizzard"]}])"},
      {"Hitmonlee\n- High Jump Kick\n\nKingler\n- Vise Grip",
       "Hitmonlee\n- Hi Jump Kick\n\nKingler\n- ViceGrip"}};
  for (const auto& [plain, other] : pairs) {
    INFO(other);
    const auto start = [](const std::string& text) {
      return must(Game::start(pack(), pasted(text), 1));
    };
    CHECK(test::differences(start(plain), start(other), pack().catalog).empty());
  }
  // (2 * (110 + 11) + 200 / 4) * 70 / 100 + 5.
  CHECK(team_of(tauros)[0].stats[gen1::Stat::kSpeed] == 209);
}

TEST_CASE("A fault in a packed or JSON team is named") {
  CHECK(refusal("Mew||||Pound|||||||]Mew|||Pound") ==
        "side1: member 2: a packed set has 12 fields, and this has 4");
  CHECK(refusal("Mew||||Pound||1,2|||||") == "side1: member 1: EVs has 2 figures; expected 6");
  CHECK_THAT(refusal("Mew||||Pound||||,32,,,,|||"), Contains("IVs: \"32\" is not a figure"));
  CHECK_THAT(refusal("Mew||Leftovers||Pound|||||||"), Contains("no held items"));
  CHECK_THAT(refusal(R"([{"species": "Mew", "evs": {"luck": 1}}])"), Contains("is not a stat"));
  CHECK(refusal("Mew\nIVs: 30 HP / 0 Atk\n- Pound") ==
        "side1: line 2: the HP IV is 30, but the other four make it 14");
}

TEST_CASE("Yellow's moves and gift moves are legal from their levels") {
  for (const char* paste : {"Raichu\n- Surf", "Golduck\n- Amnesia", "Charizard\n- Fly",
                            "Pinsir\nLevel: 21\n- Bind", "Primeape\n- Low Kick"}) {
    CHECK(team_of(paste).size() == 1);
  }
  CHECK_THAT(refusal("Pinsir\nLevel: 20\n- Bind"), Contains("cannot know Bind"));
  CHECK_THAT(refusal("Charmeleon\n- Fly"), Contains("cannot know Fly"));
}

TEST_CASE("Rules 1 read a paste as they did, and a pack needs no teams.json") {
  std::vector<ContentFile> files = test::builtin_files(table());
  const Content first = test::load_content<Game>(files, 1);
  CHECK(team_of("Tauros\nEVs: 252 Spd\n- Stomp", first)[0].stats[gen1::Stat::kSpeed] == 255);
  CHECK_THAT(why(Game::start(first, pasted("Raichu\n- Surf"), 1)), Contains("cannot know"));
  REQUIRE(std::erase_if(files, [](const ContentFile& f) { return f.name == "teams.json"; }) == 1);
  const Content without = test::load_content<Game>(files);
  CHECK(team_of("Tauros\nEVs: 252 Spd\n- Stomp", without)[0].stats[gen1::Stat::kSpeed] == 318);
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
