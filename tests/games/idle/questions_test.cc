// The progression model, the questions, the ceiling, the recap, the picture and the bot.
#include <set>

#include "sim/games/idle/model.h"
#include "tests/games/idle/support.h"
#include "tests/support/effort.h"

namespace reprise::idle {
namespace {

using Catch::Contains;

TEST_CASE("the model gives the authors' ten figures for hours to 99") {
  std::string figures;
  for (const ClimbTime& time : must(ask_hours_to_top(pack(), {})).climbs) {
    figures += cat(time.climb, ' ', time.hours, ' ');
  }
  CHECK(figures ==
        "mining 39.4 woodcutting 35.5 fishing 35.7 foraging 35.4 firemaking 30.7 cooking 36.0 "
        "smithing 33.7 inscribing 31.5 melee 36.0 casting 33.4 ");
  CHECK(must(ask_hours_to_top(pack(), {.level = 99})).climbs.at(0).ticks == 0);
  CHECK_THAT(why(ask_hours_to_top(pack(), {.level = 100})), Contains("from 1 to 99"));
}

TEST_CASE("a simulated climb lands within 3% of the model") {
  for (const Climb& climb : pack().climbs) {
    Player play;
    play.listening = Listening::kNone;
    for (const ItemId item : play.state.bank.ids()) play.state.bank[item] = 100'000'000;
    for (const SkillId skill : pack().skills.ids()) {
      if (skill != climb.skill) play.state.xp_tenths[skill] = pack().curve.back();
    }
    play.state.combat = {.hp = 108, .food = play.item("pale-fish"), .eat_at_bp = 7'500};
    for (int64_t level = 1; level < 99; level = play.hero().level(climb.skill)) {
      play.state.worn = climber(pack(), climb, level).worn;
      play.run(Start{next_rung(play.hero(), climb)});
      while (play.state.action && play.hero().level(climb.skill) == level) play.advance(level * 5);
    }
    INFO(climb.name);
    const int64_t model = climb_ticks(pack(), climb, 1).value();
    CHECK(std::abs(play.tick.count - model) * 100 <= 3 * model);
  }
}

TEST_CASE("a pack with no model of its own has the original's") {
  Files files = pack_files();
  files.erase("model.json");
  const Content bare = load(files);
  const auto answers = [](const Content& content) {
    return encode(must(ask_hours_to_top(content, {})), content.catalog) +
           encode(must(ask_coins_per_hour(content, {.level = 60})), content.catalog) +
           encode(must(ask_room_hours(content, {})), content.catalog);
  };
  CHECK(answers(bare) == answers(pack()));

  // A craft with other categories is still climbed on its humblest.
  replace_all(files.at("recipes.json"), R"("bars")", R"("ingots")");
  CHECK(must(ask_hours_to_top(load(files), {})).climbs.at(6).hours == "33.7");
}

TEST_CASE("each tier of each room costs the hours that the authors held it to") {
  constexpr std::array<Range, 3> kTenths{{{25, 50}, {120, 300}, {400, 1200}}};
  const std::vector<TierTime> tiers = must(ask_room_hours(pack(), {})).tiers;
  CHECK(tiers.size() == 18);
  for (const TierTime& time : tiers) {
    INFO(pack().rooms[time.room].name << ' ' << time.tier << ": " << time.hours);
    const Range band = kTenths.at(static_cast<size_t>(time.tier - 1));
    CHECK(time.out_of_reach.empty());
    CHECK(time.ticks * 10 >= band.least * kTicksPerHour);
    CHECK(time.ticks * 10 <= band.most * kTicksPerHour);
  }
  CHECK_FALSE(must(ask_room_hours(pack(), {.level = 1})).tiers.at(0).out_of_reach.empty());
}

TEST_CASE("coins an hour are the sale value of what comes in, less what goes in") {
  const Player play;
  // 36000 / 72 bars an hour, each worth 6 and made of ore worth 4.
  const Wage smith = must(ask_coins_per_hour(pack(), {play.skill("smithing")})).wages.at(0);
  CHECK(smith.coins_per_hour == 1'000);
  // 1275 picks an hour of thyme worth 2, and (0.8 * 150 + 0.2 * 500) / 125 in finds.
  const Wage forager = must(ask_coins_per_hour(pack(), {play.skill("foraging")})).wages.at(0);
  CHECK(forager.coins_per_hour == 4'794);
}

TEST_CASE("a rate names all that lifts it in this save") {
  Player play;
  play.set_level("fishing", 6);
  play.swear("maren");
  for (const char* item : {"oak-rod", "fishers-cape", "aether-pick"}) play.wear(item);
  play.room("hearth") = 2;
  play.room("storehouse") = 1;
  play.run(Grant{.wares = {play.id<WareKind>("second-look")}});
  const Rate rate = must(ask_rates(pack(), {play.activity("rain-pool")}, play.saved())).rates.at(0);
  CHECK(rate.cycle_ticks == 22);
  CHECK(rate.success_bp == 9'000);
  CHECK(rate.xp_per_hour == 31'016);                         // 18 * 1.17 * 0.9 * 36000 / 22
  CHECK(rate.yields.at(0).per_thousand_hours == 1'590'545);  // 1.08 * 0.9 * 36000 / 22
  std::string lifts;
  for (const Lift& lift : rate.lifts) lifts += cat(lift.source, ' ', lift.bp, ' ');
  CHECK(lifts ==
        "fishers-cape 500 oak-rod 1000 maren 1000 maren 500 hearth 200 storehouse 300 second-look "
        "10000 ");
  CHECK(must(ask_rates(pack(), {play.activity("iron-vein")}, play.saved())).rates.at(0).obstacle ==
        "needs Mining level 10");
}

TEST_CASE("a skill's rates say what is open, and how far the supplies go") {
  Player play;
  play.bank("silver-ore") = 9;
  play.bank("basalt-ore") = 7;
  const auto rates = must(ask_rates(pack(), {.skill = play.skill("smithing")}, play.saved())).rates;
  CHECK(rates.size() == 98);
  const Rate gold = *std::ranges::find(rates, play.activity("gold-bar"), &Rate::activity);
  CHECK(gold.level == 65);
  CHECK_FALSE(gold.open);
  CHECK(gold.cycles_supplied == 0);
  play.bank("gold-ore") = 5;
  const auto rate = [&](const char* id) {
    return must(ask_rates(pack(), {play.activity(id)}, play.saved())).rates.at(0);
  };
  CHECK(rate("gold-bar").cycles_supplied == 3);  // Two basalt a bar.
  CHECK(rate("copper-bar").open);
  CHECK_FALSE(rate("copper-vein").cycles_supplied);
}

TEST_CASE("the best xp, the best pay and the next unlock follow the hero's level") {
  Player play;
  play.set_level("mining", 15);
  const AboutSkill mining{play.skill("mining")};
  // 25 * 0.9 / 16 a tick, against iron's 38 * 0.75 / 26.
  CHECK(must(ask_best_xp(pack(), mining, play.saved())).rates.at(0).activity ==
        play.activity("loose-scree"));
  CHECK(must(ask_best_coins(pack(), mining, play.saved())).rates.at(0).activity ==
        play.activity("iron-vein"));
  const Unlock next = must(ask_next_unlock(pack(), mining, play.saved())).unlocks.at(0);
  CHECK(next.level == 25);
  CHECK(next.xp_to_go == 7842 - 2411);
  CHECK(next.activities == std::vector{play.activity("basalt-seam")});
  play.set_level("mining", 90);
  CHECK(must(ask_next_unlock(pack(), mining, play.saved())).unlocks.empty());
}

TEST_CASE("boons and gear are valued by the change that they make") {
  const Player play;
  const std::vector<Worth> boons =
      must(ask_boons(pack(), {play.activity("boar")}, play.saved())).worths;
  const auto of = [&](const char* god) {
    return *std::ranges::find(boons, play.id<GodKind>(god), &Worth::god);
  };
  CHECK(of("vessith").damage_per_hour == -600);
  // Defence 5 to 8 takes the boar's chance from 6/13 to 6/16, at 2.5 a hit and a swing in 35 ticks.
  CHECK(of("tharok").damage_per_hour == 964 - 1187);
  CHECK(of("maren").xp_per_hour > 0);
  CHECK_THAT(why(ask_boons(pack(), {play.activity("copper-vein")}, play.saved())),
             Contains("only in a fight"));

  const std::vector<Worth> gear =
      must(ask_gear(pack(), {play.activity("copper-vein")}, play.saved())).worths;
  // Seven picks, the miner's cape, the wreath and the rune pendant.
  CHECK(gear.size() == 10);
  // 17 xp a cycle, in 15 ticks instead of 22.
  CHECK(std::ranges::find(gear, play.item("aether-pick"), &Worth::item)->xp_per_hour ==
        40'800 - 27'818);
}

std::string ceiling(const Player& before, const Player& after, const CeilingTerms& terms = {}) {
  const Plausibility told = must(ask_ceiling(pack(), terms, before.saved(), after.saved()));
  return told.excesses.empty() ? told.answer : cat(told.answer, ' ', told.excesses.front().figure);
}

TEST_CASE("the ceiling passes honest play over long windows and short") {
  Dice dice(Stream{4, 4});
  for (uint64_t seed = 0; seed < 12; seed += test::kThinning) {
    Player play(pack(), seed);
    if (seed % 3 == 0) play.state = plain_hero(pack(), 30 + static_cast<int64_t>(seed) * 7);
    play.state.first_steps.dismissed = false;
    play.run(SetRoad{seed % 2 == 0});
    const Player first = play;
    for (int move = 0; move < 150; ++move) {
      play.heard.clear();
      Player before = play;
      play.let_bot_play(dice, 1);
      REQUIRE(ceiling(before, play) == "plausible");
      if (!play.state.action) continue;
      // The one tick in which a cycle ends.
      Player after = play;
      after.advance(play.state.action->duration_ticks - play.state.action->elapsed_ticks - 1);
      before = after;
      after.advance(1);
      REQUIRE(ceiling(before, after) == "plausible");
    }
    CHECK(ceiling(first, play) == "plausible");
  }
}

TEST_CASE("the ceiling passes the one tick of a trophy or an ambush") {
  Player play;
  play.state = plain_hero(pack(), 99);
  play.state.xp_tenths[play.skill("fishing")] = pack().curve[27];
  play.run(SetRoad{true});
  play.start("rain-pool");
  const Player start = play;
  play.advance(200'000);
  REQUIRE_FALSE(play.events<Trophy>().empty());
  REQUIRE_FALSE(play.events<Ambushed>().empty());
  for (const auto& heard : play.heard) {
    Player before = start;
    before.advance(heard.tick.count - 1);
    Player after = before;
    after.advance(1);
    CHECK(ceiling(before, after) == "plausible");
  }
}

TEST_CASE("the ceiling names the figure that play cannot explain") {
  Player before;
  before.start("copper-vein");
  Player after = before;
  after.advance(kTicksPerHour);
  CHECK(ceiling(after, before) == "implausible tick");
  SECTION("xp") {
    after.xp("smithing") = pack().curve.back();
    CHECK(ceiling(before, after) == "implausible xpTenths[smithing]");
  }
  SECTION("wealth, unless the server gave it") {
    after.bank("aether-cuirass") = 100;
    CHECK(ceiling(before, after) == "implausible wealth");
    CHECK(ceiling(before, after, {.credited = 4'564'100}) == "plausible");
  }
  SECTION("more time than the account has had, beyond one night") {
    after.advance(4 * kTicksPerHour);
    CHECK(ceiling(before, after, {.account_seconds = 3'600}) == "plausible");
    CHECK(ceiling(before, after, {.account_seconds = 3'599}) == "implausible tick");
  }
  SECTION("gains that need more time than has passed since the last save") {
    after.advance(2'000 * kTicksPerHour);
    CHECK(ceiling(before, after) == "plausible");
    CHECK(ceiling(before, after, {.seconds_between = 10}) == "implausible xpTenths[mining]");
  }
}

TEST_CASE("the recap tells what was gained, and what stopped the work and when") {
  Player play;
  play.bank("copper-ore") = 100;
  play.start("copper-bar");
  const Player before = play;
  play.advance(kTicksPerHour);
  std::vector<Timed<Event>> notable;
  notable.reserve(play.heard.size());
  for (const auto& heard : play.heard) notable.push_back({heard.tick, heard.event});
  const auto [recap, text] = Game::recap(pack(), before.saved(), play.saved(), notable);
  CHECK(recap.stops.at(0).tick == Tick{7'200});
  CHECK(std::get<Stopped>(recap.stops.at(0).cause.value()).item == play.item("copper-ore"));
  CHECK(recap.idle_ticks == Tick{28'800});
  CHECK(text ==
        "Worked    Copper bar x 100\n"
        "Learnt    Smithing +3,000 xp (level 1 to 16)\n"
        "Gained    100 Copper bar\n"
        "Used      100 Copper ore\n"
        "Stopped   after 12 min (tick 7200): Copper bar needs 1 Copper ore in the bank\n"
        "Idle      for 48 min\n");
}

TEST_CASE("the recap counts every rare find") {
  Player play;
  play.start("copper-vein");
  const Player before = play;
  play.advance(24 * kTicksPerHour);
  std::vector<Timed<Event>> notable;
  notable.reserve(play.heard.size());
  for (const auto& heard : play.heard) notable.push_back({heard.tick, heard.event});
  const Recap recap = Game::recap(pack(), before.saved(), play.saved(), notable).data;
  CHECK(recap.rare_finds.size() == 4);  // The cape, and every gem but the rough one.
  for (const RareFind& find : recap.rare_finds) CHECK(find.qty == play.state.bank[find.item]);
  CHECK(recap.stops.empty());
}

TEST_CASE("the bot comes to use every command and every skill, and finishes the first steps") {
  std::set<size_t> used;
  Dice dice(Stream{6, 6});
  Player play;
  play.listening = Listening::kNone;
  play.state.first_steps.dismissed = false;
  play.run(SyncHall{.id = 1});
  for (int i = 0; i < 4'000; ++i) {
    const BotMove<Command> move = Game::bot(pack(), play.saved(), dice);
    if (move.command) {
      used.insert(move.command->index());
      play.run(*move.command);
    }
    play.advance(move.wait.count);
    if (i % 100 != 0) continue;
    play.save_and_reload();
    const std::string picture = Game::picture(pack(), play.saved());
    const std::vector<std::string_view> lines = split_lines(picture);
    CHECK(lines.size() <= 22);
    CHECK(std::ranges::max(lines, {}, &std::string_view::size).size() <= 80);
  }
  INFO(Game::picture(pack(), play.saved()));
  CHECK(used.size() == Command(SyncHall{}).index());
  CHECK(*used.rbegin() < Command(SyncHall{}).index());
  for (const SkillId skill : pack().skills.ids()) CHECK(play.hero().level(skill) >= 40);
  for (const FirstStep& step : pack().first_steps) CHECK(play.state.first_steps.done[step.id]);
}

TEST_CASE("keys start the best work that there is") {
  Player play;
  const auto press = [&](const char* keys) {
    return Game::press(pack(), play.state, {keys, keys});
  };
  CHECK_FALSE(press(""));
  play.run(press("1").value());
  CHECK(play.state.action->activity == play.activity("copper-vein"));
  CHECK_FALSE(press("1"));
  CHECK_THAT(play.refusal(press("6").value()), Contains("needs 1 Raw minnow"));
  play.bank("iron-pick") = 1;
  play.run(press("g").value());
  CHECK(play.state.worn[Slot::kPickaxe] == play.item("iron-pick"));
  play.run(press("f").value());
  CHECK(play.hero().fighting());
  play.run(press("x").value());
  CHECK_FALSE(play.state.action);
}

}  // namespace
}  // namespace reprise::idle
