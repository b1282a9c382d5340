// The questions that screens ask.
#include "sim/games/idle/advice.h"
#include "sim/games/idle/model.h"
#include "tests/games/idle/support.h"

namespace reprise::idle {
namespace {

template <class Row, class Key>
Row row_of(const std::vector<Row>& rows, Key Row::* key, Key wanted) {
  const auto found = std::ranges::find(rows, wanted, key);
  REQUIRE(found != rows.end());
  return *found;
}

Threat threat_to(const Player& play, std::string_view monster) {
  return row_of(must(ask_danger(pack(), {}, play.saved())).threats, &Threat::monster,
                play.activity(monster));
}

TEST_CASE("the sheet gives levels, slots and hitpoints") {
  Player play;
  play.state.xp_tenths[SkillId::at(1)] = pack().curve.back();
  const Sheet sheet = must(ask_sheet(pack(), {}, play.saved()));
  CHECK(sheet.bank_slots == 30);
  CHECK(sheet.max_hp == 10);
  CHECK(sheet.skills.at(0).level == 1);
  CHECK(sheet.skills.at(0).xp_tenths_at_level == 0);
  CHECK(sheet.skills.at(0).xp_tenths_at_next == pack().curve[1]);
  CHECK(sheet.skills.at(1).level == 99);
  CHECK(sheet.skills.at(1).xp_tenths_at_next == 0);
}

TEST_CASE("the sheet gives the bank's figures and the fighter's") {
  Player play;
  play.set_level("combat", 10);
  play.wear("iron-spear");
  play.wear("copper-mark");
  play.swear("ashkar");
  play.bank("copper-ore") = 10;
  play.bank("obol") = 2;
  play.state.coins = 7;
  play.state.slots_bought = 2;
  Sheet sheet = must(ask_sheet(pack(), {}, play.saved()));
  CHECK(sheet.total_level == 19);
  CHECK(sheet.slots_used == 2);
  CHECK(sheet.slot_price == 700);
  CHECK(sheet.bank_worth == 240);
  CHECK(sheet.wealth == 240 + 7 + 44 + 1);
  CHECK(sheet.cap_ticks == 144'000);
  CHECK(sheet.fighter.attack == 14 + 11);
  CHECK(sheet.fighter.swing_ticks == 36);
  CHECK(sheet.max_hit == 12);  // Strength 14 + 8.
  CHECK_FALSE(sheet.ammo);
  CHECK_FALSE(sheet.boon_holds);
  CHECK(sheet.limits.open == 10'000);
  play.state.combat.favour = 1;
  sheet = must(ask_sheet(pack(), {}, play.saved()));
  CHECK(sheet.boon_holds);
  CHECK(sheet.max_hit == 13);  // 22 * 1.15 is 25.
}

TEST_CASE("a preview gives a command's refusal or its effect") {
  Player play;
  play.bank("iron-ore") = 10;
  play.bank("pine-staff") = 1;
  const auto preview = [&](const Command& command) {
    return must(ask_preview(pack(), {command}, play.saved()));
  };
  play.state.ring.owed = 30;
  const Preview sale = preview(Sell{play.item("iron-ore"), 10});
  CHECK(sale.refusal == kNothing);
  CHECK(sale.coins == 110 - 30);
  CHECK(sale.sheet.debt == 0);
  CHECK(preview(BuySlot{}).refusal == play.refusal(BuySlot{}));
  CHECK(preview(Equip{play.item("pine-staff")}).sheet.style == Style::kSorcery);
  CHECK(must(ask_preview(pack(), {}, play.saved())).sheet.debt == 30);
}

TEST_CASE("the bank's stacks say what they are worth, heal and need") {
  Player play;
  play.bank("trout") = 3;
  play.bank("iron-sword") = 1;
  const std::vector<Holding> stacks = must(ask_bank(pack(), {}, play.saved())).stacks;
  CHECK(stacks.size() == 2);
  const Holding trout = row_of(stacks, &Holding::item, play.item("trout"));
  CHECK(trout.worth == 60);
  CHECK(trout.heals == 7);
  CHECK(trout.obstacle == kNothing);
  CHECK(row_of(stacks, &Holding::item, play.item("iron-sword")).obstacle ==
        "Iron sword needs Combat level 10");
}

TEST_CASE("each first step says how far it has come, and where to work on it") {
  Player play;
  play.state.stats.items[play.item("copper-ore")] = 12;
  play.state.stats.items[play.item("copper-bar")] = 2;
  play.state.first_steps.done[play.id<StepKind>("equip-pick")] = true;
  const std::vector<StepProgress> steps = must(ask_first_steps(pack(), {}, play.saved())).steps;
  std::string told;
  for (const StepProgress& step : steps) {
    told += cat(step.have, '/', step.need, ' ',
                step.activity ? pack().catalog.name(step.activity) : "-", ' ');
  }
  CHECK(told ==
        "10/10 copper-vein 2/5 copper-bar 0/1 copper-pick 1/1 - 0/10 pine-stand 0/5 burn-pine "
        "0/5 rain-pool 0/3 cook-minnow 0/3 hill-goat 0/5 wild-thyme 0/1 - 0/1 - 0/1 - ");
  CHECK(steps.at(8).skill == play.skill("combat"));
  CHECK(steps.at(8).reward == 100);
  CHECK(steps.at(3).done);
}

TEST_CASE("the slab gives the authors' trophy lines, and the levels that open them") {
  Player play;
  play.state.slab.push_back({play.item("raw-minnow"), 40});
  const std::vector<SlabLine> lines = must(ask_slab(pack(), {}, play.saved())).lines;
  CHECK(lines.size() == 11);
  const auto line = [&](const char* fish) {
    return row_of(lines, &SlabLine::fish, play.item(cat("raw-", fish)));
  };
  std::string told;
  for (const char* fish : {"minnow", "perch", "eel", "carp", "smelt", "pale-fish", "char"}) {
    told += cat(line(fish).trophy_line, '@', line(fish).trophy_level, ' ');
  }
  CHECK(told == "86@28 1333@37 6665@62 32375@92 210@97 57125@98 3810@99 ");
  CHECK(line("minnow").best == 40);
  CHECK(line("minnow").reach == 47);  // 5 and just under half of 85.
  CHECK(line("minnow").bounty == 30'000);
  CHECK(line("perch").water == play.activity("the-cistern"));
  CHECK(line("perch").reach == 0);
}

TEST_CASE("the wares have their prices, obstacles and caps") {
  Player play;
  play.swear("maren");
  play.state.coins = 425'000;
  play.run(Buy{play.id<WareKind>("lamp")});
  play.run(Buy{play.id<WareKind>("release")});
  const std::vector<WareTerms> wares = must(ask_wares(pack(), {}, play.saved())).wares;
  const auto ware = [&](const char* id) {
    return row_of(wares, &WareTerms::ware, play.id<WareKind>(id));
  };
  CHECK(ware("lamp").sold_out);
  CHECK(ware("lamp-oil").obstacle == kNothing);
  CHECK(ware("lamp-oil").cap_ticks == 720'000);
  CHECK(ware("long-wick").obstacle == "Long wick needs Lamp oil first");
  CHECK(ware("release").price == 200'000);
  CHECK(ware("release").owned == 1);
  CHECK_FALSE(ware("release").sold_out);
  CHECK(ware("release").obstacle == "there is no oath to end");
}

TEST_CASE("a threat has both sides' odds, the food that it takes and a verdict") {
  Player play;
  const Threat goat = threat_to(play, "hill-goat");
  CHECK(goat.hero.hit_bp == 7'000);  // 7 / 10
  CHECK(goat.hero.max_hit == 4);     // 3, and a quarter more.
  CHECK(goat.foe.hit_bp == 3'000);   // 3 / 10
  CHECK(goat.foe.max_hit == 1);
  CHECK(goat.ticks_to_kill == 154);    // 3.596 hits for 8 hitpoints, at 30 / 0.7 ticks each.
  CHECK(goat.ticks_to_fall == 1'000);  // 0.3 of a hitpoint in 30 ticks.
  CHECK(goat.verdict == Peril::kWearing);
  CHECK(threat_to(play, "boar").verdict == Peril::kNeedsFood);
  CHECK(threat_to(play, "quarryman-shade").verdict == Peril::kDeadly);

  play.bank("minnow") = 20;
  play.run(SetFood{play.item("minnow")});
  const Threat fed = threat_to(play, "hill-goat");
  CHECK(fed.verdict == Peril::kSafe);
  CHECK(fed.meals_per_hour == 120);
  CHECK(fed.food_ticks == 6'000);
}

TEST_CASE("a safe fight never kills while the food lasts, and the bot agrees with the verdicts") {
  int safe = 0;
  for (const int64_t level : {1, 12, 30, 70}) {
    for (const char* food : {"minnow", "eel", "pale-fish"}) {
      Player fed;
      fed.state = plain_hero(pack(), level);
      fed.bank(food) = 1'000'000;
      fed.run(SetFood{fed.item(food)});
      for (const Threat& threat : must(ask_danger(pack(), {}, fed.saved())).threats) {
        CHECK(is_safe(fed.hero(), pack().activities[threat.monster]) ==
              (threat.verdict <= Peril::kWearing));
        Player play = fed;
        if (threat.verdict != Peril::kSafe || !play.apply(Start{threat.monster})) continue;
        play.advance(kTicksPerHour);
        CHECK(play.state.stats.deaths == 0);
        ++safe;
      }
    }
  }
  CHECK(safe > 50);
}

TEST_CASE("the danger says what a death and the road would cost") {
  Player play;
  const RoadTerms road = must(ask_danger(pack(), {}, play.saved())).road;
  CHECK(road.bonus_bp == 2'500);
  CHECK(road.rout_bp == 500);
  CHECK(road.gap_ticks.least == 9'000);
  CHECK(road.ambusher == play.id<AmbusherKind>("footpad"));
  // 6.8 hits for 16 hitpoints, at 30 / 0.7 ticks each, while 5/12 * 1.5 is lost in every 26.
  CHECK(road.wound == 7);
  CHECK(road.win_bp / 100 == 58);

  for (const char* item : {"copper-sword", "copper-cuirass", "copper-pick"}) play.wear(item);
  play.state.coins = 30;
  const auto risks = [&] {
    std::string told;
    for (const ItemAtRisk& risk : must(ask_danger(pack(), {}, play.saved())).at_risk) {
      told += cat(risk.fee, risk.lost ? " lost " : " kept ");
    }
    return told;
  };
  CHECK(risks() == "28 kept 72 lost ");
  play.run(SetFerryman{false});
  CHECK(risks() == "28 lost 72 lost ");
  play.bank("obol") = 3;
  CHECK(risks() == "28 kept 72 kept ");
  CHECK(must(ask_danger(pack(), {}, play.saved())).fare.qty == 3);
}

}  // namespace
}  // namespace reprise::idle
