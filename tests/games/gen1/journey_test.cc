#include "replay/rules/forms.h"
#include "replay/rules/native.h"
#include "replay/run/verify.h"
#include "tests/games/gen1/harness.h"

namespace reprise::gen1 {
namespace {

struct Trip : test::Play<Game> {
  // In that area, with that party and the lab behind it.
  Trip(std::string_view area, const std::vector<Monster>& party, const Content& rules = pack())
      : Play(rules, 1, {"Ada", "Rex"}) {
    state.area = named<AreaKind>(area);
    state.beaten[named<TrainerKind>("rival-lab")] = true;
    for (const Monster& monster : party) state.party.push_back(monster);
  }
  ItemId stock(std::string_view item) {
    const ItemId id = named<ItemKind>(item);
    ++state.bag[id];
    state.obtained[id] = true;
    return id;
  }
  void win() {
    while (state.fight) must(apply(state.prompts.empty() ? Command(Attack{1}) : Command(Learn{})));
  }
  // What a typed line shows.
  std::string type(std::string_view line, Assets assets = {}) {
    const Typed<Command> typed = Game::interpret(pack(), state, line, assets);
    if (!typed.command) return typed.reply.text;
    heard.clear();
    if (const Status applied = apply(*typed.command); !applied) return applied.error().message;
    std::vector<Timed<Event>> told;
    told.reserve(heard.size());
    for (const Heard& one : heard) told.push_back({one.tick, one.event});
    last = Game::narrate(pack(), state, told, assets);
    return last.text;
  }

  Telling last;
};

Monster mewtwo() { return trained("Mewtwo", 70, {"Swift"}); }

TEST_CASE("The committed log reaches the Hall of Fame, and a forged claim is rejected by name") {
  const Rules rules(native_backend(table()));
  const PackRef loaded =
      reprise::load_pack(rules, rules.builtin_files(), ContentSource::kBuiltIn).value();
  const CommandLog log =
      must(log_from_json(rules, test::source_file("tests/golden/gen1-champion.jsonl")));
  const Budget budget;
  const Runner fresh = must(Runner::start(loaded, 1, "", {}, budget));
  const Tick end = log.commands.back().tick;
  const auto judge = [&](const State& claimed) {
    Runner runner = fresh;
    return must(verify(runner, must(fresh.snapshot()), log,
                       {end, Bytes{encode(claimed, pack().catalog)}}, {}));
  };
  const State truth = must(
      decode<State>(judge(must(Game::start(pack(), {}, 1))).true_save.state->data, pack().catalog));
  CHECK(truth.championships == 1);
  CHECK(std::ranges::count(truth.badges.values, true) == 8);
  CHECK(judge(truth).verdict == Verdict::kAccepted);

  const auto forged = [&](auto forge) {
    State claimed = truth;
    forge(claimed);
    const Judgement judgement = judge(claimed);
    REQUIRE(judgement.verdict == Verdict::kMismatch);
    return judgement.mismatches.at(0).path;
  };
  CHECK_THAT(forged([](State& s) { ++s.party[1].level; }), Contains("party[1].level"));
  CHECK_THAT(forged([](State& s) { s.party[0].moves[2].move = named<MoveKind>("Spore"); }),
             Contains("party[0].moves[2].move"));
  CHECK_THAT(forged([](State& s) { s.badges[Badge::kSoul] = false; }), Contains("badges.soul"));
  CHECK_THAT(forged([](State& s) { s.owned[named<SpeciesKind>("Mew")] = true; }),
             Contains("owned[mew]"));
}

Command any_command(const State& state, Dice& dice) {
  const auto small = [&] { return dice.pick(8); };
  const auto item = [&] {
    return ItemId{static_cast<uint16_t>(dice.pick(pack().items.size() + 1))};
  };
  const auto area = [&] {
    return AreaId{static_cast<uint16_t>(dice.pick(pack().areas.size() + 1))};
  };
  const Area& here = pack().areas[state.area];
  const std::vector<Command> commands{
      Go{area()},
      Fly{area()},
      Search{small()},
      Heal{},
      Buy{item(), small()},
      Sell{item(), small()},
      Use{item(), small(), small()},
      Use{item(), 1, 1},
      Send{small()},
      Deposit{small()},
      Withdraw{small()},
      Attack{small(), small()},
      Run{},
      Toss{static_cast<Missile>(dice.pick(3))},
      Learn{small()},
      Evolve{false},
      LinkTrade{small()},
      Take{here.offers.empty() ? OfferId{} : here.offers[dice.pick(here.offers.size())]},
      Challenge{here.trainers.empty() ? TrainerId{}
                                      : here.trainers[dice.pick(here.trainers.size())]}};
  return commands[dice.pick(commands.size())];
}

// Every state on the way is valid, and so is each that a stray command would lead to from there.
void play_to_champion(uint64_t seed) {
  INFO("seed " << seed);
  test::Play<Game> game(pack(), seed);
  game.listening = Listening::kNone;
  Dice dice(Stream{seed, 1});
  while (game.state.championships == 0 && game.tick < Tick{60'000}) {
    test::Play<Game> stray = game;
    for (int i = 0; i < 3; ++i) {
      if (stray.apply(any_command(stray.state, dice))) must(Game::validate(pack(), stray.saved()));
    }
    const BotMove<Command> move = Game::bot(pack(), game.saved(), dice);
    if (!move.command) FAIL("the bot gave up:\n" << Game::picture(pack(), game.saved()));
    must(game.apply(*move.command));
    game.step();
    if (game.tick.count % 50 == 0) game.save_and_reload();
  }
  INFO(Game::picture(pack(), game.saved()));
  CHECK(game.state.championships == 1);
}

TEST_CASE("The bot becomes Champion") { play_to_champion(2); }

TEST_CASE("It does from any seed", "[.long]") {
  for (uint64_t seed = 0; seed < 30; ++seed) play_to_champion(seed);
}

TEST_CASE("A gate says what it is waiting for") {
  Trip trip("viridian-city", {mewtwo()});
  CHECK(why(trip.apply(Go{named<AreaKind>("pewter-city")})) ==
        "the way to Route 2 needs the Pokedex");
  CHECK(why(trip.apply(Challenge{named<TrainerKind>("brock")})) == "Brock is in Pewter Gym");
  CHECK(why(trip.apply(Attack{1})) == "you are not in a battle");
}

TEST_CASE("Beating Brock pays experience, money, a badge and a TM") {
  Trip trip("pewter-gym", {mewtwo()});
  const uint32_t before = trip.state.party[0].experience;
  must(trip.apply(Challenge{named<TrainerKind>("brock")}));
  CHECK(why(trip.apply(Use{trip.stock("Poke Ball")})) == "a trainer's Pokemon cannot be caught");
  trip.win();
  // Geodude: 86 * 12 / 7 and half again. Onix: 108 * 14 / 7 and half again.
  CHECK(trip.state.party[0].experience - before == 220 + 324);
  CHECK(trip.state.party[0].stat_experience[Stat::kDefense] == 100 + 160);
  CHECK(trip.state.money == 3000 + 1386);
  CHECK(trip.state.badges[Badge::kBoulder]);
  CHECK(trip.state.bag[named<ItemKind>("TM34")] == 1);
}

TEST_CASE("Defeat halves the money and leads back to the last centre") {
  Trip trip("pewter-gym", {trained("Magikarp", 2, {"Splash"})});
  must(trip.apply(Challenge{named<TrainerKind>("brock")}));
  trip.win();
  CHECK(trip.state.money == 1500);
  CHECK(trip.state.area == named<AreaKind>("pallet-town"));
  CHECK_FALSE(trip.state.badges[Badge::kBoulder]);
}

TEST_CASE("Levels, stones, trades and machines") {
  Trip trip("celadon-city",
            {trained("Bulbasaur", 19, {"Tackle", "Growl", "Cut", "Vine Whip"}),
             trained("Eevee", 5, {"Tackle"}), trained("Kadabra", 20, {"Confusion"})});
  const Team& party = trip.state.party;
  must(trip.apply(Use{trip.stock("Rare Candy"), 1}));
  CHECK(why(trip.apply(Heal{})) == "first say whether Bulbasaur is to learn Poison Powder");
  CHECK_THAT(why(trip.apply(Learn{3})), Contains("cannot be forgotten"));
  must(trip.apply(Learn{2}));
  must(trip.apply(Evolve{true}));
  CHECK(party[0].species == named<SpeciesKind>("Ivysaur"));
  CHECK(party[0].moves[1].move == named<MoveKind>("Poison Powder"));
  CHECK(why(trip.apply(Use{trip.stock("HM03"), 2})) == "Eevee cannot learn Surf");
  must(trip.apply(Use{trip.stock("Water Stone"), 2}));
  must(trip.apply(Use{named<ItemKind>("HM03"), 2}));
  CHECK(party[1].knows(named<MoveKind>("Surf")));
  CHECK(trip.state.bag[named<ItemKind>("HM03")] == 1);
  must(trip.apply(LinkTrade{3}));
  CHECK(trip.state.owned[named<SpeciesKind>("Alakazam")]);
}

TEST_CASE("A trade that comes during a fight waits for its end") {
  const bool first_rules = GENERATE(false, true);
  Trip trip("pewter-gym", {mewtwo(), trained("Kadabra", 20, {"Confusion"})},
            first_rules ? first_pack() : pack());
  must(trip.apply(Challenge{named<TrainerKind>("brock")}));
  must(trip.apply(LinkTrade{2}));
  trip.save_and_reload();
  CHECK(trip.state.team()[1].species == named<SpeciesKind>("Kadabra"));
  trip.win();
  CHECK(trip.state.party[1].species == named<SpeciesKind>(first_rules ? "Kadabra" : "Alakazam"));
  CHECK_FALSE(trip.state.trades_due);
}

// Brock's Geodude is out, and knows only Tackle.
struct AtBrocks : Trip {
  AtBrocks() : Trip("pewter-gym", {trained("Mew", 70, {"Wrap"}), mewtwo()}) {
    must(apply(Challenge{named<TrainerKind>("brock")}));
    foe().battler.moves.resize(1);
    foe().monster().moves.resize(1);
    heard.clear();
  }
  Side& foe() { return state.fight->battle.sides[1]; }
  [[nodiscard]] std::string_view foe_used() const {
    for (const Happening& one : events<Happening>()) {
      if (one.side == 2 && one.beat == Beat::kUsed) return pack().catalog.name(one.move);
    }
    return "nothing";
  }
};

// MainInBattleLoop shows the player's menu, and acts on it, before it calls SelectEnemyMove.
TEST_CASE("The computer picks its move after the player's item or switch") {
  AtBrocks woken;
  woken.foe().monster().ailment = Ailment::kSleep;
  woken.foe().monster().sleep_turns = 5;
  must(woken.apply(Use{woken.stock("Poke Flute")}));
  CHECK(woken.foe_used() == "tackle");

  AtBrocks freed;
  Side& own = freed.state.fight->battle.sides[0];
  own.selected = named<MoveKind>("Wrap");
  own.battler.lock = Lock::kTrapping;
  own.battler.lock_turns = 2;
  must(freed.apply(Send{2}));
  CHECK(freed.foe_used() == "tackle");
}

TEST_CASE("Shops and the box") {
  Trip trip("viridian-city", {mewtwo(), trained("Pidgey", 3, {"Gust"})});
  trip.type("buy 3 poké ball");
  trip.type("SELL pokeball");
  CHECK(trip.state.money == 2500);
  CHECK(trip.type("buy poke ball 20") == "that costs $4000 and you have $2500");
  trip.type("deposit mewtwo");
  CHECK(trip.type("deposit 1") == "keep one Pokemon that can fight");
  trip.type("withdraw 1");
  CHECK(trip.state.party[1].level == 70);
}

TEST_CASE("The safari takes its fee, and ends with the last ball") {
  Trip trip("fuchsia-city", {mewtwo()});
  must(trip.apply(Go{named<AreaKind>("safari-zone")}));
  CHECK(trip.state.money == 2500);
  CHECK(trip.state.safari_balls == 30);
  if (!trip.state.fight) must(trip.apply(Search{}));
  CHECK_THAT(why(trip.apply(Attack{1})), Contains("on safari"));
  trip.state.safari_balls = 1;
  trip.type("ball");
  CHECK(trip.state.area == named<AreaKind>("fuchsia-city"));
}

TEST_CASE("A new game in typed lines") {
  Trip trip("pallet-town", {});
  trip.state = must(Game::start(pack(), {}, 1));
  CHECK_THAT(trip.type("Ada"), Contains("Ada, good."));
  CHECK_THAT(trip.type("Rex"), Contains("Prof. Oak: Squirtle"));
  CHECK_THAT(trip.type("  SQUIRTLE "),
             Contains("BULBASAUR  Lv.5") && Contains("║   FIGHT         BAG"));
  CHECK(trip.last.music == "data/audio/bgm/trainer_battle.mp3");
  CHECK_THAT(trip.type("fight"), Contains("[2] TAIL WHIP"));
  CHECK_THAT(trip.type("tailwhip"), Contains("SQUIRTLE used TAIL WHIP!"));
  CHECK_THAT(trip.type("dance"), Contains("is not a command"));
  for (int i = 0; i < 50 && trip.state.fight; ++i) trip.type("1");
  CHECK(trip.last.autosave);
  CHECK_THAT(trip.type("Go  North"), Contains("You reach Route 1."));
}

TEST_CASE("Sprites come from the user's folder") {
  const Assets assets{
      nullptr, [](void* /*user*/, Slice path, Output bytes) {
        if (path.view() == "data/sprites/pokemon-ascii-mini.json") {
          bytes.write(R"({"150": ["ab.", "2", "3", "4", "5", "6", "legs"], "074": ["rock"]})");
        }
      }};
  Trip trip("pewter-gym", {mewtwo()});
  CHECK_THAT(trip.type("talk to brock", assets),
             Contains("rock ║") && Contains("║  .ba") && !Contains("sgel"));
}

TEST_CASE("A bad save or pack is refused by its field") {
  Trip trip("pewter-gym", {mewtwo()});
  must(trip.apply(Challenge{named<TrainerKind>("brock")}));
  trip.state.fight->battle.sides[1].battler.stages[Stage::kSpeed] = 7;
  CHECK(why(Game::validate(pack(), trip.saved())) ==
        "fight: battle: sides[1]: battler: stages is 7, outside -6 to 6");

  std::vector<ContentFile> files = test::builtin_files(table());
  for (ContentFile& file : files) {
    replace_all(file.data.data, R"("hpFactor": 8)", R"("hpFactor": 0)");
    replace_all(file.data.data, R"("into": "ivysaur")", R"("into": "bulbasaur")");
  }
  CHECK_THROWS_WITH(test::load_content<Game>(files),
                    Contains("hpFactor") && Contains("is a circle"));
}

}  // namespace
}  // namespace reprise::gen1
