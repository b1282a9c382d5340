// Where rules 1 stray from the cartridge. Each comment names the routine of pret/pokered that
// gives the expected value.
#include "tests/games/gen1/duel.h"

namespace reprise::gen1 {
namespace {

// A duel under either version of the rules.
struct Bout : Duel {
  bool first;

  template <class... Rest>
  Bout(bool first_rules, std::vector<std::string> mine, std::vector<std::string> theirs = {},
       Rest... rest)
      : Duel(std::move(mine), std::move(theirs), rest...), first(first_rules) {
    if (first) dex = &first_pack().dex;
  }
  // What is expected now, or else under rules 1.
  template <class T>
  [[nodiscard]] T pick(T now, T before) const {
    return first ? before : now;
  }
};

// TransformEffect_ leaves wPlayerDisabledMove, which the menu reads, and
// wPlayerDisabledMoveNumber, which CheckPlayerStatusConditions compares with the chosen move.
TEST_CASE("Disable outlasts Transform, in its slot and in its move") {
  Bout bout(GENERATE(false, true), {"Disable", "Growl", "Dragon Rage"},
            {"Transform", "Dragon Rage"});
  bout.turn(1, 1, {kLow, drawn(1, 3), kHigh});
  CHECK(options(bout.battle, 1).moves == bout.pick(0b11010U, 0b11110U));
  bout.turn(0, 3, bout.pick<Script>({kLow}, {kLow, kLow}));  // The first draw breaks a tie.
  CHECK(bout.taken() == bout.pick(0, 40));
}

TEST_CASE("A disabled slot may lie past the moves that Transform gives") {
  Duel duel({"Disable"}, {"Transform", "Pound", "Growl"});
  duel.turn(1, 1, {kLow, drawn(3, 4), drawn(2, 8)});
  CHECK(options(duel.battle, 1).moves == 0b110);
  duel.turn(0, 0, {kLow});  // They are now as fast as each other.
  CHECK(duel.foe.battler.moves[1].pp == 5);
  duel.turn(0, 0, {kLow});
  CHECK(duel.foe.battler.moves[1].pp == 4);
  CHECK_FALSE(duel.foe.battler.disabled_move);
}

TEST_CASE("Disable stops Mimic's copy of the move") {
  Bout bout(GENERATE(false, true), {"Disable", "Dragon Rage"}, {"Mimic", "Dragon Rage"});
  bout.turn(1, 1, {kLow, drawn(1, 3), kHigh, kLow, drawn(1, 3)});
  bout.turn(0, 1, bout.pick<Script>({}, {kLow}));
  CHECK(bout.taken() == bout.pick(0, 40));
}

// HealEffect_: cp of the high bytes, and then sbc of the low.
TEST_CASE("Healing fails only where the cartridge's comparison says so") {
  struct Case {
    uint16_t hp;
    uint16_t most;
    bool heals;
  };
  for (const Case one :
       {Case{256, 511, true}, Case{257, 512, false}, Case{1, 512, false}, Case{255, 510, false},
        Case{512, 767, true}, Case{256, 767, false}, Case{256, 512, true}, Case{511, 511, false}}) {
    INFO(one.hp << " of " << one.most);
    Duel duel({"Recover"});
    duel.own.monster().stats[Stat::kHp] = one.most;
    duel.own.monster().hp = one.hp;
    duel.turn(1, 0, {});
    CHECK((duel.own.monster().hp > one.hp) == one.heals);
  }
}

// StatModifierDownEffect has a floor and no cap, and GetDamageVarsForEnemyAttack keeps one byte.
TEST_CASE("A stat that falls can pass 999, and then wraps in the formula") {
  Bout bout(GENERATE(false, true), {"Growl"}, {"Pound"});
  bout.foe.battler.stored[Stat::kAttack] = 350;
  set_stage(bout.foe.battler, Stage::kAttack, 5);
  bout.turn(1, 1, {kLow, kLow, kHigh, kHigh});
  CHECK(bout.foe.battler.working[Stat::kAttack] == bout.pick(1050, 999));
  CHECK(bout.taken() == bout.pick(5, 146));  // Attack 6, or 249, against Defense 58.
}

// ExecutePlayerMove reaches HandleBuildingRage before DisableEffect, and after a missed explosion.
TEST_CASE("Rage builds on a Disable or an Explosion that misses") {
  Bout bout(GENERATE(false, true), {"Rage"}, {GENERATE("Disable", "Explosion")});
  bout.turn(1, 1, blow({kHigh}));
  CHECK(bout.own.battler.stages[Stage::kAttack] == bout.pick(1, 0));
}

// Each turn of Rage goes through DisplayUsedMoveText, which sets what Mirror Move reads.
TEST_CASE("A newcomer can mirror a Rage that was already under way") {
  Bout bout(GENERATE(false, true), {"Rage"}, {"Mirror Move"});
  bout.turn(1, 0, blow());
  bout.play(bout.move(0, 0), {Action::kSwitch, 2}, blow());
  bout.turn(0, 1, blow(bout.pick<Script>(blow(), {})));
  CHECK(bout.taken() == bout.pick(18, 0));
}

// PlayerCanExecuteChargingMove.
TEST_CASE("Any charged move brings a stranded digger back in reach") {
  Bout bout(GENERATE(false, true), {"Solar Beam"});
  bout.own.battler.out_of_reach = true;
  bout.turn(1, 0, {});
  CHECK(bout.own.battler.out_of_reach);
  bout.turn(0, 0, blow());
  CHECK(bout.own.battler.out_of_reach == bout.first);
}

// LeechSeedEffect_ and ConfusionEffect call MoveHitTest first, and HandleCounterMove last.
TEST_CASE("Which failures clear the last damage") {
  const bool first = GENERATE(false, true);
  for (const char* move : {"Leech Seed", "Supersonic"}) {
    Bout bout(first, {move}, {"Counter"}, "Tangela");
    bout.foe.battler.confusion_turns = 1;
    bout.battle.last_damage = 50;
    bout.turn(1, 0, bout.pick<Script>({kHigh}, {}));
    CHECK(bout.battle.last_damage == bout.pick(0, 50));
  }
  Bout bout(first, {"Counter"}, {"Fly"});
  bout.battle.last_damage = 50;
  bout.turn(1, 1, {});
  CHECK(bout.battle.last_damage == bout.pick(50, 0));
}

// RemoveFaintedPlayerMon clears both bytes of the sum, and FaintEnemyPokemon only the high one.
TEST_CASE("Bide forgets its sum when the foe faints") {
  const Mode mode = GENERATE(Mode::kLink, Mode::kTrainer);
  Bout bout(GENERATE(false, true), {"Bide"}, {"Explosion"}, "Mew", mode);
  bout.turn(1, 0, {kHigh});
  bout.own.battler.bide_damage = 300;
  bout.turn(0, 1, {kHigh});
  CHECK(bout.own.battler.bide_damage == bout.pick(mode == Mode::kLink ? 0 : 44, 300));
}

// OneHitKOEffect_ sets 65535, which RandomizeDamage then scales.
TEST_CASE("Bide's sum overflows") {
  Bout bout(GENERATE(false, true), {"Bide", "Substitute"}, {"Horn Drill", "Dragon Rage"});
  bout.turn(2, 0, {});
  bout.foe.battler.working[Stat::kSpeed] = 235;
  bout.turn(1, 1, bout.pick<Script>({kLow, kLow, kLow, kHigh}, {kLow, kLow, kLow}));
  bout.turn(0, 2, {kLow, kLow});
  bout.turn(0, 0, {kLow});
  CHECK(bout.dealt() == bout.pick(78, kFull));  // Twice 65535 + 40, in 16 bits.
}

// DecrementPP takes one from the whole byte.
TEST_CASE("A Wrap that starts again with no PP left has 63") {
  Bout bout(GENERATE(false, true), {"Wrap"});
  bout.own.battler.moves[0].pp = bout.own.monster().moves[0].pp = 1;
  bout.turn(1, 0, {kLow, kHigh, kHigh, kHigh});
  bout.play(bout.move(0, 0), {Action::kSwitch, 2}, {kHigh});
  CHECK(bout.pp() == bout.pick(63, 0));
}

uint32_t metronome_picks(std::string_view name) {
  const std::vector<MoveId>& moves = pack().dex.metronome_moves;
  const auto place = std::ranges::find(moves, named<MoveKind>(name)) - moves.begin();
  return drawn(static_cast<uint32_t>(place), static_cast<uint32_t>(moves.size()));
}

// MainInBattleLoop, where the linked foe has switched.
TEST_CASE("A hold that Metronome began starts again as Metronome") {
  Bout bout(GENERATE(false, true), {"Metronome"});
  bout.turn(1, 0, {metronome_picks("Wrap"), kLow, kHigh, kHigh, kHigh});
  bout.play(bout.move(0, 0), {Action::kSwitch, 2},
            bout.pick<Script>({metronome_picks("Dragon Rage"), kLow}, {kHigh}));
  CHECK(bout.dealt() == bout.pick(40, 0));
}

// IncrementMovePP makes neither of DecrementPP's exceptions.
TEST_CASE("PP that a called move gives back") {
  const bool first = GENERATE(false, true);
  Bout mirror(first, {"Mirror Move"});
  mirror.foe.last_used = pack().dex.struggle;
  mirror.turn(1, 0, blow());
  CHECK(mirror.pp() == mirror.pick(20, 19));

  Bout shifter(first, {"Transform"}, {"Metronome"});
  shifter.turn(1, 0, {});
  shifter.turn(1, 0, {kLow, metronome_picks("Splash")});
  CHECK(shifter.own.battler.moves[0].pp == 4);
  CHECK(shifter.pp() == shifter.pick(10, 9));
}

// ExecutePlayerMove returns at once while the chosen move is CANNOT_MOVE.
TEST_CASE("Sleep does not wear off for a side that has picked no move since it was held") {
  Bout bout(GENERATE(false, true), {"Wrap", "Spore"});
  bout.turn(1, 0, {kLow, kLow, kHigh, kHigh});
  bout.turn(0, 0, {});
  bout.play(bout.move(0, 2), {Action::kSwitch, 2}, {kLow, kHigh});
  bout.turn(0, 0, {});
  CHECK(bout.foe.monster().sleep_turns == bout.pick(7, 6));
  bout.play(bout.move(0, 0), {Action::kSwitch, 1}, {});
  bout.turn(0, 0, {});
  CHECK_FALSE(bout.foe.stalled);
}

// HazeEffect_ sets CANNOT_MOVE too.
TEST_CASE("Haze leaves a sleeper helpless if it is locked into a move") {
  Bout bout(GENERATE(false, true), {"Spore", "Haze"}, {"Solar Beam"});
  bout.turn(0, 1, {});
  bout.turn(1, 0, {kLow, kHigh});
  bout.turn(2, 0, {});
  bout.turn(0, 0, bout.pick<Script>({}, blow()));
  CHECK(bout.taken() == bout.pick(0, 102));
}

// FreezeBurnParalyzeEffect calls ClearHyperBeam only on the player's turn.
TEST_CASE("Freezing cancels only the computer's recharge") {
  const Mode mode = GENERATE(Mode::kLink, Mode::kWild);
  Bout bout(GENERATE(false, true), {"Ice Beam"}, {"Hyper Beam"}, "Mew", mode);
  bout.turn(0, 1, blow());
  bout.turn(1, 0, blow({kLow}));
  CHECK((bout.foe.battler.lock == Lock::kRecharging) == bout.pick(mode == Mode::kLink, false));
}

// SendOutMon resets the menu's place to the first move, and leaves wPlayerSelectedMove.
TEST_CASE("A thawed newcomer uses the side's last choice if that is its own first move") {
  Bout bout(GENERATE(false, true), {"Ember"}, {"Dragon Rage"});
  bout.foe.team[1].ailment = Ailment::kFreeze;
  bout.turn(0, 1, {kLow});
  bout.play(bout.move(0, 0), {Action::kSwitch, 2}, {});
  bout.turn(1, 0, blow(bout.pick<Script>({kLow}, {})));
  CHECK(bout.taken() == bout.pick(80, 40));
}

// CheckPlayerStatusConditions sets the power that HandleCounterMove reads.
TEST_CASE("Counter returns Bide") {
  Bout bout(GENERATE(false, true), {"Counter", "Dragon Rage"}, {"Bide"});
  bout.turn(0, 1, {kLow});
  bout.turn(2, 0, {kLow});
  bout.turn(1, 0, {kLow});
  CHECK(bout.taken() == 160);                   // It adds up the last damage on both turns.
  CHECK(bout.dealt() == bout.pick(kFull, 40));  // 40, and then up to 320.
}

// PayDayEffect_ adds to one total, whoever's turn it is.
TEST_CASE("The computer's Pay Day pays the player") {
  Bout bout(GENERATE(false, true), {}, {"Pay Day"}, "Mew", Mode::kWild);
  bout.turn(0, 1, blow());
  CHECK(bout.battle.pay_day == bout.pick(200U, 0U));
}

}  // namespace
}  // namespace reprise::gen1
