// Fights, favour, death and the road.
#include "tests/games/idle/support.h"

namespace reprise::idle {
namespace {

using Catch::Contains;

std::string figures(Fighter f) {
  return cat(f.attack, '/', f.strength, '/', f.defence, ' ', f.swing_ticks, ' ', f.max_hp);
}

// Each swing as its tick, with a * for the hero's.
std::string swings(const Player& play) {
  std::string list;
  for (const auto& [tick, event] : play.heard) {
    if (const Swung* swung = std::get_if<Swung>(&event))
      list += cat(tick.count, swung->by_hero ? "* " : " ");
  }
  return list;
}

// Cannot die soon, and takes many swings to kill anything.
Player sturdy() {
  Player play;
  play.set_level("hitpoints", 99);
  play.state.combat.hp = 108;
  return play;
}

void fight_to_the_death(Player& play) {
  play.set_level("combat", 70);
  play.start("the-stone");
  play.advance(10'000);
  REQUIRE(play.events<Died>().size() == 1);
}

TEST_CASE("a fighter is levels and gear") {
  Player play;
  CHECK(figures(play.hero().fighter()) == "5/5/5 30 10");
  for (const char* skill : {"combat", "hitpoints"}) play.set_level(skill, 99);
  for (const char* piece : {"sword", "shield", "helm", "cuirass", "greaves", "boots", "gauntlets",
                            "javelin", "ring", "pendant", "pick"}) {
    play.wear(cat("aether-", piece));
  }
  play.wear("bull-hide-cape");
  play.swear("maren");
  play.state.combat.favour = 9;
  CHECK(figures(Game::fighter(pack(), play.state)) == "147/130/174 30 108");
  play.wear("aether-spear");
  CHECK(figures(play.hero().fighter()) == "141/135/174 36 108");
  // The staff takes the Sorcery level, and javelins stop counting.
  play.wear("elder-staff");
  CHECK(figures(play.hero().fighter()) == "44/23/76 30 108");
}

TEST_CASE("hit chance, max hit and weakness") {
  Player play;
  const Duel boar = play.hero().duel(play.about("boar").foe);
  CHECK(boar.hero.hit.bound == 2'505'397'590);  // 7/12 of 2^32, rounded up.
  CHECK(boar.foe.hit.bound == 1'982'292'599);   // 6/13.
  CHECK(boar.foe.max_hit == 4);
  CHECK(boar.hero.max_hit == 4);  // 3, and a quarter more.
  CHECK(play.hero().duel(play.about("adder").foe).hero.max_hit == 3);
  CHECK(boar.foe.damage(0, 0) == 1);
  CHECK(boar.foe.damage(0, 0xFFFFFFFF) == 4);
  CHECK(boar.foe.damage(0xFFFFFFFF, 0) == 0);
}

TEST_CASE("a stat boon holds only while there is favour, and rounds exactly") {
  Player play;
  play.set_level("combat", 46);
  play.swear("ashkar");
  CHECK(play.hero().duel(play.about("adder").foe).hero.max_hit == 26);
  play.state.combat.favour = 1;
  CHECK(play.hero().duel(play.about("adder").foe).hero.max_hit == 30);  // 57.5 is 58.
}

TEST_CASE("the monster keeps its own clock, and goes first when both are due") {
  Player play = sturdy();
  play.start("quarry-rat");
  play.step(60);
  CHECK(swings(play) == "25 30* 50 60* ");
  play.heard.clear();
  play.start("adder");
  play.step(30);
  CHECK(swings(play) == "90 90* ");
}

TEST_CASE("a kill stands a fresh monster up with its clock reset") {
  Player play = sturdy();
  play.start("quarry-rat");
  while (play.events<Killed>().empty()) play.step(30);
  CHECK(play.state.combat.fight->hp == 12);
  CHECK(play.state.combat.fight->swing_in == 25);
}

TEST_CASE("the zone gates a fight, and a wounded monster waits for a queued one") {
  Player play = sturdy();
  CHECK_THAT(play.refusal(Start{play.activity("boar")}), Contains("Combat level 10"));
  play.set_level("combat", 25);
  play.start("discobolus", 6);
  play.step(180);
  const int64_t left = play.state.combat.fight->hp;
  REQUIRE(left < 107);
  CHECK_FALSE(play.state.action);
  play.run(Enqueue{play.activity("discobolus")});
  play.step();
  CHECK(play.state.combat.fight->hp == left);
  play.run(Stop{});
  CHECK_FALSE(play.state.combat.fight);
}

TEST_CASE("starting a fight afresh after every swing is no different from fighting on") {
  Player steady = sturdy();
  steady.set_level("combat", 99);
  steady.wear("gold-sword");
  Player restless = steady;
  steady.start("minotaur");
  steady.step(300);
  for (int swing = 0; swing < 10; ++swing) {
    if (swing % 2 == 0) restless.run(Stop{});
    restless.start("minotaur");
    restless.step(30);
  }
  CHECK(restless.state.counts.monster_swings[restless.activity("minotaur")] == 300 / 34);
  CHECK(test::differences(steady.state, restless.state, pack().catalog) == kNothing);
}

TEST_CASE("each monster waits with its own clock, and under rules 1 with none") {
  const uint32_t version = GENERATE(1U, 2U);
  const bool queued = GENERATE(false, true);
  Player play(pack(version));
  play.set_level("hitpoints", 99);
  play.set_level("combat", 99);
  play.state.combat.hp = 108;
  for (int turn = 0; turn < 2; ++turn) {
    for (const char* monster : {"minotaur", "discobolus"}) {
      play.run(queued ? Command(Enqueue{play.activity(monster), 1})
                      : Start{play.activity(monster)});
      play.step(30);
      play.save_and_reload();
    }
  }
  // It swings after 34 ticks, and has been fought for 60.
  CHECK(play.state.counts.monster_swings[play.activity("minotaur")] == (version == 1 ? 0 : 1));
}

TEST_CASE("a swing is as slow as the slowest gear worn during it, from rules 2") {
  const uint32_t version = GENERATE(1U, 2U);
  Player play(pack(version));
  play.bank("copper-spear") = play.bank("copper-sword") = 1;
  play.start("adder");
  play.step(29);
  play.run(Equip{play.item("copper-spear")});
  play.run(Equip{play.item("copper-sword")});
  play.step(7);
  CHECK(swings(play) == (version == 1 ? "30 30* " : "30 36* "));
}

TEST_CASE("under rules 1 barring the road starts its gap again") {
  Player play(pack(1));
  play.run(SetRoad{true});
  const Tick gap = play.state.road.ambush_at;
  play.step(7);
  play.run(SetRoad{false});
  play.run(SetRoad{true});
  CHECK(play.state.road.ambush_at == gap + Tick{7});
}

TEST_CASE("xp is paid for damage dealt, with a third to hitpoints") {
  Player play;
  const BlowXp xp = blow_xp(play.about("quarry-rat"), {11'000, kWhole}, 5);
  CHECK(xp.style == 119);     // 26 * 5 / 12 * 1.1
  CHECK(xp.hitpoints == 36);  // 26 * 5 / 36
  play.set_level("combat", 99);
  play.start("hill-goat");
  while (play.events<Killed>().size() < 10) play.step(30);
  CHECK(play.xp("combat") == 130'344'310 + 1'600);
  CHECK(play.bank("bone") == 10);
  CHECK(play.state.counts.successes[play.activity("hill-goat")] == 10);
}

TEST_CASE("a landed blow uses ammunition from the bank and then the slot") {
  Player play = sturdy();
  const bool staff = GENERATE(false, true);
  const char* ammo = staff ? "copper-mark" : "copper-javelin";
  if (staff) {
    play.wear("pine-staff");
    CHECK_THAT(play.refusal(Start{play.activity("adder")}), Contains("needs marks"));
  }
  play.wear(ammo);
  play.bank(ammo) = 4;
  play.start("adder");
  play.step(900);
  CHECK((staff ? play.state.stats.cast : play.state.stats.thrown) == 5);
  CHECK_FALSE(play.state.worn[Slot::kAmmo]);
  CHECK(play.state.action.has_value() == !staff);
  CHECK(play.xp(staff ? "combat" : "sorcery") == 0);
}

TEST_CASE("the hero eats one meal, below the line, just before the monster swings") {
  Player play = sturdy();
  play.bank("perch") = 9;
  play.room("larder") = 1;
  play.run(SetFood{play.item("perch")});
  const int hp = GENERATE(26, 27);  // A quarter of 108 is 27.
  play.state.combat.hp = hp;
  play.start("adder");
  play.step(29);
  CHECK(play.state.combat.hp == hp);
  play.step();
  CHECK(play.bank("perch") == (hp == 26 ? 8 : 9));
  CHECK(play.state.combat.hp + play.events<Swung>().at(0).damage ==
        (hp == 26 ? 32 : 27));  // 5.5 is 6.
}

TEST_CASE("favour drains each second of a fight, and an offering is burnt when it runs out") {
  Player play = sturdy();
  play.bank("thyme-sprig") = 2;
  play.run(SetOffering{play.item("thyme-sprig")});
  play.step(100);
  CHECK(play.bank("thyme-sprig") == 2);
  play.start("adder");
  std::string favour;
  for (int second = 0; second < 14; ++second) {
    play.step(10);
    favour += cat(play.state.combat.favour);
  }
  CHECK(favour == "65432165432100");
  CHECK(play.state.stats.offered == 2);
}

TEST_CASE("regeneration is the only healing in a fight but food") {
  Player play = sturdy();
  play.swear("vessith");
  play.state.combat.hp = 60;
  play.state.combat.favour = 25;
  play.start("adder");
  play.step(600);
  int64_t taken = 0;
  for (const Swung& swung : play.events<Swung>()) taken += swung.by_hero ? 0 : swung.damage;
  CHECK(play.state.combat.hp == 60 - taken + 4);
}

TEST_CASE("a death costs an obol, or else coins, or else the item") {
  Player play;
  for (const char* item : {"iron-helm", "copper-javelin", "iron-pick"}) play.wear(item);
  play.state.coins = 134;
  play.run(Enqueue{play.activity("copper-vein")});
  bool keeps = true;
  SECTION("an obol, whatever the setting") {
    play.bank("obol") = 2;
    play.run(SetFerryman{false});
    fight_to_the_death(play);
    CHECK(play.bank("obol") == 1);
    CHECK(play.state.coins == 134);
  }
  SECTION("twice its value, less the pyre's discount") {
    play.room("pyre") = 3;
    fight_to_the_death(play);
    CHECK(play.state.stats.spent == 94);  // 134 * 0.7
    CHECK(play.state.coins == 40);
  }
  SECTION("the item, if the purse is short or the hero will not pay") {
    const bool pay = GENERATE(true, false);
    play.run(SetFerryman{pay});
    play.state.coins -= pay ? 1 : 0;
    fight_to_the_death(play);
    keeps = false;
  }
  CHECK(static_cast<bool>(play.state.worn[Slot::kHead]) == keeps);
  CHECK(play.state.stats.ferried == (keeps ? 1 : 0));
  CHECK(play.state.worn[Slot::kPickaxe]);
  CHECK(play.state.stats.deaths == 1);
  CHECK(play.state.combat.hp == play.hero().max_hp());
  CHECK_FALSE((play.state.action || play.state.combat.fight));
}

TEST_CASE("the open road pays a quarter more for a kill") {
  Player barred;
  barred.set_level("combat", 99);
  barred.set_level("hitpoints", 99);
  barred.state.combat.hp = 108;
  barred.start("boar");
  Player open = barred;
  open.run(SetRoad{true});
  barred.step(1'500);
  open.step(1'500);
  constexpr std::array<int64_t, 7> kMore{0, 0, 3, 4, 5, 6, 8};
  const std::vector<Killed> kills = barred.events<Killed>();
  REQUIRE(kills.size() > 20);
  for (size_t i = 0; i < kills.size(); ++i) {
    CHECK(open.events<Killed>().at(i).coins == kMore.at(static_cast<size_t>(kills[i].coins)));
  }
}

TEST_CASE("an ambush waits for work, and barring the road only pauses its gap") {
  Player play;
  play.run(SetRoad{true});
  const int64_t gap = play.state.road.ambush_at.count;
  CHECK((gap >= 9'000 && gap <= 36'000));
  play.step(7);
  play.run(SetRoad{true});
  CHECK(play.state.road.ambush_at.count == gap);
  play.run(SetRoad{false});
  play.step(5);
  play.save_and_reload();
  play.run(SetRoad{true});
  CHECK(play.state.road.ambush_at.count == gap + 5);
  play.advance(50'000);
  play.start("hill-goat");
  play.step(50);
  CHECK(play.events<Ambushed>().empty());
  play.start("copper-vein");
  play.step();
  CHECK(play.events<Ambushed>().at(0).ambusher == play.id<AmbusherKind>("footpad"));
  play.set_level("combat", 45);
  CHECK(play.hero().ambusher() == play.id<AmbusherKind>("deep-prowler"));
}

TEST_CASE("an ambush's odds and wound follow from the expected fight") {
  Player play;
  // The same recurrence in doubles: the hero hits 7 times in 10 for 1 to 4, against 16 hitpoints.
  std::array<double, 17> expected{};
  for (size_t h = 1; h <= 16; ++h) {
    expected.at(h) = 1 / 0.7;
    for (size_t d = 1; d <= 4 && d < h; ++d) expected.at(h) += expected.at(h - d) / 4;
  }
  const double kill = expected[16] * 30;
  const double loss = 5.0 / 12 * 1.5 / 26;
  const Foe& footpad = pack().ambushers[play.id<AmbusherKind>("footpad")].foe;
  const AmbushOdds odds = ambush_odds(play.hero(), footpad);
  CHECK(static_cast<double>(odds.win.bound) / 0x1p32 == Approx((10 / loss) / ((10 / loss) + kill)));
  CHECK(odds.wound == 7);
  CHECK(kill * loss == Approx(7).margin(0.5));
  const Foe& toll_taker = pack().ambushers[play.id<AmbusherKind>("the-toll-taker")].foe;
  CHECK(ambush_odds(play.hero(), toll_taker).win.bound == 429'496'730);
  play.set_level("combat", 99);
  CHECK(ambush_odds(play.hero(), footpad).win.bound == 4'080'218'931);
}

TEST_CASE("a won ambush pays and the work goes on; a rout takes a twentieth and ends it") {
  int routs = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Player play(pack(), seed);
    play.state.coins = 1'010;
    play.run(SetRoad{true});
    play.start("pine-stand");
    play.advance(play.state.road.ambush_at.count);
    const Ambushed told = play.events<Ambushed>().at(0);
    const int64_t rested = play.tick.count % 10 == 0 ? 1 : 0;
    routs += told.won ? 0 : 1;
    CHECK(play.state.action.has_value() == told.won);
    CHECK(play.state.combat.hp == 3 + rested);  // 10 - 7 after a win, and 2.5 after a rout.
    CHECK(play.xp("combat") == (told.won ? 300 : 0));
    CHECK(play.xp("hitpoints") == (told.won ? 100 : 0));
    CHECK(play.state.coins == (told.won ? 1'010 + std::clamp<int64_t>(told.coins, 8, 25) : 959));
    CHECK(play.state.road.ambush_at >= play.tick + Tick{9'000});
  }
  CHECK((routs > 0 && routs < 20));
}

}  // namespace
}  // namespace reprise::idle
