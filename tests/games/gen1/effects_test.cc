#include "tests/games/gen1/duel.h"

namespace reprise::gen1 {
namespace {

TEST_CASE("One move's damage, cost and draws") {
  struct Case {
    const char* move;
    Script script;
    int dealt;
    int taken;
  };
  const std::vector<Case> cases{
      {"Pound", blow(), 35, 0},
      {"Pound", {drawn(254), kHigh, kLow}, 29, 0},   // 35 * 217 / 255.
      {"Pound", {drawn(255)}, 0, 0},                 // The miss in 256.
      {"Pound", {kLow, drawn(49), kHigh}, 67, 0},    // 82 * 40 / 50 + 2.
      {"Pound", {kLow, drawn(50), kHigh}, 35, 0},    // Base Speed 100 gives 50.
      {"Slash", {kLow, drawn(254), kHigh}, 116, 0},  // Eight times that, up to 255.
      {"Swift", {kHigh, kHigh}, 52, 0},
      {"Lick", {kLow}, 0, 0},  // Ghost does nothing to Psychic.
      {"Double-Edge", blow(), 86, 21},
      {"Jump Kick", {kHigh}, 0, 1},
      {"Explosion", blow(), 288, kFull},  // Defense is 117.
      {"Explosion", {kHigh}, 0, kFull},
      {"Fury Attack", blow({drawn(2, 8)}), 28, 0},
      {"Fury Attack", blow({drawn(3, 8)}), 42, 0},
      {"Fury Attack", blow({drawn(7, 8)}), 70, 0},
      {"Bonemerang", blow(), 88, 0},
      {"Horn Drill", {drawn(75)}, kFull, 0},
      {"Horn Drill", {drawn(76)}, 0, 0},
      {"Night Shade", {kLow}, 100, 0},
      {"Dragon Rage", {kLow}, 40, 0},
      {"Psywave", {kLow, kLow}, 1, 0},
      {"Psywave", {kLow, kHigh}, 149, 0},
      {"Super Fang", {kLow}, 170, 0},
      {"Dream Eater", {}, 0, 0},
      {"Counter", {}, 0, 0},
      {"Teleport", {}, 0, 0}};
  for (const Case& one : cases) {
    INFO(one.move);
    Duel duel({one.move});
    duel.turn(1, 0, one.script);
    CHECK(duel.dealt() == one.dealt);
    CHECK(duel.taken() == one.taken);
    CHECK(duel.battle.outcome == Outcome::kUndecided);
  }
}

TEST_CASE("A side effect comes just below its chance, and not at it") {
  const auto check = [](const char* move, uint32_t chance, const Script& after, auto happened) {
    INFO(move);
    Duel spared({move});
    spared.turn(1, 0, blow({drawn(chance)}));
    CHECK_FALSE(happened(spared.foe));
    Duel struck({move});
    Script script = blow({drawn(chance - 1)});
    script.insert(script.end(), after.begin(), after.end());
    struck.turn(1, 0, script);
    CHECK(happened(struck.foe));
  };
  const auto has = [](Ailment ailment) {
    return [=](const Side& side) { return side.monster().ailment == ailment; };
  };
  check("Poison Sting", 52, {}, has(Ailment::kPoison));
  check("Sludge", 103, {}, has(Ailment::kPoison));
  check("Twineedle", 52, {}, has(Ailment::kPoison));
  check("Ember", 26, {},
        [](const Side& side) { return side.battler.working[Stat::kAttack] == 117; });
  check("Fire Blast", 77, {}, has(Ailment::kBurn));
  check("Ice Beam", 26, {}, has(Ailment::kFreeze));
  check("Body Slam", 77, {kHigh},
        [](const Side& side) { return side.battler.working[Stat::kSpeed] == 50; });
  check("Headbutt", 77, {}, [](const Side& side) { return side.battler.moves[0].pp == 40; });
  check("Psychic", 85, {},
        [](const Side& side) { return side.battler.working[Stat::kSpecial] == 155; });
  check("Psybeam", 25, {kHigh, kHigh},
        [](const Side& side) { return side.battler.confusion_turns == 4; });
}

TEST_CASE("Types that are immune to an effect draw nothing for it") {
  Duel({"Body Slam"}, {}, "Snorlax").turn(1, 0, blow());
  Duel({"Sludge"}, {}, "Muk").turn(1, 0, blow());
  Duel({"Toxic"}, {}, "Muk").turn(1, 0, {});
  Duel({"Thunder Wave"}, {}, "Golem").turn(1, 0, {});
  Duel({"Leech Seed"}, {}, "Tangela").turn(1, 0, {});
}

TEST_CASE("The chart has the cartridge's oddities") {
  const auto quarters = [](Element attack, Element target) {
    return pack().dex.against(attack, {target, target}).quarters();
  };
  CHECK(quarters(Element::kGhost, Element::kPsychic) == 0);
  CHECK(quarters(Element::kPsychic, Element::kGhost) == 4);
  CHECK(quarters(Element::kPoison, Element::kBug) == 8);
  CHECK(quarters(Element::kIce, Element::kFire) == 4);
}

TEST_CASE("Focus Energy quarters the chance of a critical hit") {
  Duel duel({"Focus Energy", "Pound"});
  duel.turn(1, 0, {});
  duel.turn(2, 0, {kLow, drawn(12), kHigh});
  CHECK(duel.dealt() == 35);
  duel.turn(2, 0, {kLow, drawn(11), kHigh});
  CHECK(duel.dealt() == 35 + 67);
}

TEST_CASE("Sleep costs the turn of waking, and Dream Eater drains") {
  Duel duel({"Spore", "Dream Eater"}, {"Pound"});
  duel.own.monster().hp = 100;
  duel.turn(1, 1, {kLow, drawn(1, 7)});
  duel.turn(2, 0, blow());
  CHECK(duel.dealt() == 64);  // 86 + 43, halved.
  CHECK(duel.own.monster().hp == 132);
  CHECK(duel.foe.monster().ailment == Ailment::kNone);
}

TEST_CASE("Only fire thaws") {
  Duel duel({"Ice Beam", "Ember"});
  duel.turn(1, 0, blow({kLow}));
  duel.turn(0, 0, {});
  CHECK(duel.foe.monster().ailment == Ailment::kFreeze);
  duel.turn(2, 0, blow());
  CHECK(duel.foe.monster().ailment == Ailment::kNone);
}

TEST_CASE("A stage change applies the foe's paralysis again") {
  Duel duel({"Thunder Wave", "Swords Dance"}, {"Pound"});
  duel.turn(1, 1, {kLow, drawn(62)});
  CHECK(duel.taken() == 0);
  duel.turn(2, 0, {drawn(63)});
  CHECK(duel.own.battler.working[Stat::kAttack] == 470);
  CHECK(duel.foe.battler.working[Stat::kSpeed] == 12);
}

TEST_CASE("Badge boosts compound, and the computer's stat drops can fail") {
  Duel duel({"Harden"}, {"Growl"}, "Mew", Mode::kTrainer);
  duel.battle.badges[Badge::kBoulder] = true;
  duel.turn(1, 1, {drawn(63)});
  duel.turn(1, 0, {});
  CHECK(duel.own.battler.working[Stat::kAttack] == 297);  // 235, 264, 297.
  duel.turn(0, 1, {drawn(64), kLow});
  CHECK(duel.own.battler.working[Stat::kAttack] == 174);  // 155 and an eighth.
  CHECK(duel.foe.monster().moves[0].pp == 40);
}

TEST_CASE("Accuracy is scaled by stages, and Mist stops drops") {
  Duel duel({"Sand Attack"}, {"Pound", "Mist"});
  duel.turn(1, 1, {kLow, drawn(168)});
  CHECK(duel.taken() == 0);
  duel.turn(0, 2, {});
  duel.turn(1, 0, {});
  CHECK(duel.foe.battler.stages[Stage::kAccuracy] == -1);
}

TEST_CASE("Leech Seed advances Toxic's counter") {
  Duel duel({"Toxic", "Leech Seed"});
  duel.own.monster().hp = 100;
  duel.turn(1, 0, {kLow});
  duel.turn(2, 0, {kLow});
  CHECK(duel.dealt() == 21 + 42 + 63);
  CHECK(duel.own.monster().hp == 163);
}

TEST_CASE("A self-hit meets the foe's Reflect") {
  Duel duel({"Confuse Ray", "Reflect"});
  duel.turn(1, 0, {kLow, kHigh, drawn(127)});
  CHECK(duel.dealt() == 35);
  duel.turn(2, 0, {kLow});
  CHECK(duel.dealt() == 35 + 18);  // Attack 58 against Defense 117.
}

TEST_CASE("Fly dodges, and pays its PP when it strikes") {
  Duel duel({"Fly"}, {"Pound"});
  duel.turn(1, 1, {});
  CHECK(duel.pp() == 15);
  duel.turn(0, 0, blow());
  CHECK(duel.dealt() == 60);
  CHECK(duel.pp() == 14);
}

TEST_CASE("Full paralysis leaves a digger out of reach") {
  Duel duel({"Dig"}, {"Pound"});
  duel.turn(1, 0, {});
  duel.own.monster().ailment = Ailment::kParalysis;
  duel.turn(0, 1, {kLow});
  duel.turn(0, 1, {kHigh});
  CHECK(duel.taken() == 0);
}

TEST_CASE("Hyper Beam needs a recharge unless it causes a faint") {
  Duel duel({"Hyper Beam"});
  duel.turn(1, 0, blow());
  CHECK(options(duel.battle, 0).switches == 0);
  duel.turn(0, 0, {});
  CHECK(duel.dealt() == 128);
  duel.foe.monster().hp = 1;
  duel.turn(1, 0, blow());
  CHECK(duel.own.battler.lock == Lock::kNone);
}

TEST_CASE("Thrash goes on for one PP, scales its accuracy again and ends in confusion") {
  Duel duel({"Thrash"});
  duel.foe.battler.stages[Stage::kEvasion] = 1;
  duel.turn(1, 0, {kLow, drawn(167), kHigh, kHigh});
  duel.turn(0, 0, {drawn(110)});
  duel.turn(0, 0, blow({kLow}));
  CHECK(duel.dealt() == 154);
  CHECK(duel.pp() == 19);
  CHECK(duel.own.battler.confusion_turns == 2);
}

TEST_CASE("Wrap repeats its damage and holds even a Ghost") {
  for (const auto& [species, dealt] : {std::pair{"Mew", 28}, std::pair{"Gengar", 0}}) {
    Duel duel({"Wrap"}, {"Surf"}, species);
    duel.turn(1, 1, dealt == 0 ? Script{kLow, kLow} : Script{kLow, kLow, kHigh, kHigh});
    duel.turn(0, 0, {});
    CHECK(duel.dealt() == dealt);
    CHECK(duel.taken() == 0);
    CHECK(duel.own.battler.lock == Lock::kNone);
  }
}

TEST_CASE("Quick Attack goes first, and Counter last") {
  Duel duel({"Counter", "Explosion"}, {"Pound", "Quick Attack"});
  duel.turn(1, 1, blow({kLow}));
  CHECK(duel.dealt() == 70);
  duel.own.monster().hp = 1;
  duel.turn(2, 2, blow());
  CHECK(duel.dealt() == 70);
}

TEST_CASE("Bide returns double, and Rage builds") {
  Duel biding({"Bide"}, {"Dragon Rage"});
  biding.turn(1, 1, {kLow, kLow});
  biding.turn(0, 1, {kLow});
  biding.turn(0, 0, {});
  CHECK(biding.dealt() == 160);

  Duel raging({"Rage"}, {"Dragon Rage"});
  raging.turn(1, 1, blow({kLow}));
  raging.turn(0, 0, blow());
  CHECK(raging.dealt() == 18 + 27);  // Attack 88 against Defense 58.
  CHECK(raging.pp() == 19);
}

TEST_CASE("Healing fails 255 short of full") {
  Duel duel({"Recover", "Rest"});
  duel.own.monster().hp = 85;
  duel.turn(1, 0, {});
  CHECK(duel.own.monster().hp == 85);
  duel.own.monster().hp = 84;
  duel.turn(1, 0, {});
  CHECK(duel.own.monster().hp == 254);
  duel.turn(2, 0, {});
  CHECK(duel.taken() == 0);
  CHECK(duel.own.monster().sleep_turns == 2);
}

TEST_CASE("Light Screen halves special damage until Haze") {
  Duel duel({"Light Screen", "Haze"}, {"Water Gun"});
  duel.turn(1, 1, blow());
  CHECK(duel.taken() == 18);
  duel.turn(2, 1, blow());
  CHECK(duel.taken() == 18 + 35);
}

TEST_CASE("Disable bars a move until its count runs out") {
  Duel duel({"Disable"}, {"Pound"});
  duel.turn(1, 1, {kLow, kLow, drawn(1, 8)});
  CHECK(why(check_choice(pack().dex, duel.battle, 1, {Action::kMove, 1})) == "Pound is disabled");
  duel.turn(0, 0, {});
  CHECK(options(duel.battle, 1).moves == 0b110);
}

TEST_CASE("Moves that copy") {
  Duel duel({"Mimic", "Metronome", "Mirror Move"}, {"Sonic Boom"});
  duel.turn(1, 1, {kLow, kLow, kLow});
  CHECK(duel.own.battler.moves[0].move == named<MoveKind>("Sonic Boom"));
  duel.turn(3, 0, {kLow});
  CHECK(duel.dealt() == 20);
  duel.turn(2, 0, {drawn(2, 163)});  // Absorb, Acid, Acid Armor.
  CHECK(duel.own.battler.stages[Stage::kDefense] == 2);
  duel.play({Action::kSwitch, 2}, duel.move(1, 0), {});
  duel.play({Action::kSwitch, 1}, duel.move(1, 0), {});
  CHECK(duel.own.battler.moves[0].move == named<MoveKind>("Mimic"));

  Duel shifter({"Conversion", "Transform"}, {"Lick"}, "Gengar");
  shifter.turn(1, 0, {});
  CHECK(shifter.own.battler.types == Types{Element::kGhost, Element::kPoison});
  shifter.turn(2, 0, {});
  CHECK(shifter.own.battler.working[Stat::kSpecial] == 295);
  CHECK(shifter.own.battler.moves[0].pp == 5);
  CHECK(shifter.taken() == 0);
}

TEST_CASE("A substitute stops poison, and whoever breaks it survives an explosion") {
  Duel duel({"Substitute"}, {"Toxic", "Explosion", "Dragon Rage"});
  duel.turn(1, 1, {});
  duel.turn(0, 3, {kLow});
  CHECK(duel.own.battler.substitute_hp == 45);
  duel.turn(0, 2, blow());
  CHECK(duel.taken() == 85);
  CHECK(duel.dealt() == 0);
  duel.own.monster().hp = 85;
  duel.turn(1, 0, {});
  CHECK(duel.own.monster().hp == 0);
}

TEST_CASE("Pay Day, and Roar in the wild") {
  Duel duel({"Pay Day", "Roar"}, {}, "Mew", Mode::kWild);
  duel.turn(1, 0, blow());
  CHECK(duel.battle.pay_day == 200);
  duel.own.monster().level = 50;
  duel.turn(2, 0, {drawn(24, 151)});
  CHECK(duel.battle.outcome == Outcome::kUndecided);
  duel.turn(2, 0, {drawn(25, 151)});
  CHECK(duel.battle.outcome == Outcome::kEscaped);
}

TEST_CASE("Struggle costs half its damage, and a speed tie is a toss") {
  Duel duel({"Pound"});
  for (MoveSlot& slot : duel.own.battler.moves) slot.pp = 0;
  duel.foe.battler.working[Stat::kSpeed] = 235;
  duel.turn(0, 0, {drawn(128), kLow, kHigh, kHigh});
  CHECK(duel.dealt() == 44);
  CHECK(duel.taken() == 22);
}

TEST_CASE("Catching and fleeing") {
  const Item& ball = pack().items[named<ItemKind>("Poke Ball")];
  Monster mew = trained("Mew", 100, {"Pound"});  // 340 * 255 / 12 / 85 is 85.
  scripted({drawn(45), drawn(85)},
           [&](Rolls& rolls) { CHECK(roll_catch(ball, mew, 45, rolls).caught); });
  scripted({drawn(45), drawn(86)},
           [&](Rolls& rolls) { CHECK_FALSE(roll_catch(ball, mew, 45, rolls).caught); });
  scripted({drawn(46)}, [&](Rolls& rolls) { CHECK(roll_catch(ball, mew, 45, rolls).shakes == 0); });
  mew.ailment = Ailment::kFreeze;
  scripted({drawn(24)}, [&](Rolls& rolls) { CHECK(roll_catch(ball, mew, 45, rolls).caught); });
  scripted({drawn(71)}, [&](Rolls& rolls) { CHECK(roll_catch(ball, mew, 45, rolls).shakes == 1); });

  scripted({}, [](Rolls& rolls) { CHECK(roll_escape(50, 50, 0, rolls)); });
  scripted({drawn(94)}, [](Rolls& rolls) { CHECK(roll_escape(50, 100, 1, rolls)); });
  scripted({drawn(95)}, [](Rolls& rolls) { CHECK_FALSE(roll_escape(50, 100, 1, rolls)); });
}

TEST_CASE("The computer's choice of move") {
  Fight fight{Duel({}, {"Toxic", "Confusion", "Pin Missile"}).battle};
  const auto choice = [&](const TrainerClass* trainer, uint32_t draw) {
    int slot = 0;
    scripted({draw},
             [&](Rolls& rolls) { slot = roll_foe_move(pack().dex, fight, trainer, rolls); });
    return slot;
  };
  CHECK(choice(nullptr, drawn(126)) == 2);
  CHECK(choice(nullptr, drawn(127)) == 3);
  const TrainerClass shrewd{.minds_types = true};
  CHECK(choice(&shrewd, kLow) == 3);
  const TrainerClass sparing{.spares_the_ailing = true};
  CHECK(choice(&sparing, kLow) == 1);
  fight.battle.sides[0].monster().ailment = Ailment::kBurn;
  CHECK(choice(&sparing, kLow) == 2);
}

}  // namespace
}  // namespace reprise::gen1
