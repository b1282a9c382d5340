// What particular moves do.
#include "sim/games/gen1/engine.h"

namespace reprise::gen1 {
namespace {

constexpr uint32_t kComputerFumbleChance = 64;
constexpr uint32_t kMostPayDay = 999'999;

bool scales_a_stat(Stage stage) { return stage < Stage::kAccuracy; }
Stat stat_of(Stage stage) { return static_cast<Stat>(static_cast<int>(stage) + 1); }

void cancel_recharge(Battler& battler) {
  if (battler.lock == Lock::kRecharging) battler.lock = Lock::kNone;
}

// The cartridge takes one low byte from the other, with the borrow from comparing the high ones.
bool seems_unhurt(int hp, int most) {
  const int borrow = hp / 256 < most / 256 ? 1 : 0;
  return (hp - most - borrow) % 256 == 0;
}

// Whether Bide or Counter could yet read the last damage. A roll that nothing could notice is not
// drawn, so that most play has the same dice under both versions of the rules.
bool may_be_returned(const Dex& dex, const Battle& battle) {
  const auto counters = [&](const MoveSlot& slot) {
    const Effect effect = dex.moves[slot.move].effect;
    return effect == Effect::kCounter || effect == Effect::kMetronome;
  };
  const auto can_counter = [&](const Monster& one) {
    return std::ranges::any_of(one.moves, counters);
  };
  return battle.last_damage != 0 && std::ranges::any_of(battle.sides, [&](const Side& side) {
           return side.battler.lock == Lock::kBiding || std::ranges::any_of(side.team, can_counter);
         });
}

}  // namespace

void set_stage(Battler& battler, Stage stage, int value, int most) {
  battler.stages[stage] = static_cast<int8_t>(value);
  if (!scales_a_stat(stage)) return;
  const uint32_t scaled = battler.stored[stat_of(stage)] * stage_percent(value) / 100;
  battler.working[stat_of(stage)] = static_cast<uint16_t>(std::clamp<uint32_t>(scaled, 1, most));
}

bool Engine::change_stage(Side& user, Side& target, Stage stage, int by) {
  Battler& battler = target.battler;
  const int direction = by > 0 ? 1 : -1;
  if (battler.stages[stage] == direction * kTopStage) return false;
  const int value = std::clamp(battler.stages[stage] + by, -kTopStage, kTopStage);
  if (scales_a_stat(stage) && battler.working[stat_of(stage)] == (by > 0 ? kTopStat : 1)) {
    battler.stages[stage] = static_cast<int8_t>(value - direction);
    return false;
  }
  set_stage(battler, stage, value, by > 0 || dex_.first_rules() ? kTopStat : kTopFallenStat);
  // Both of these pile on what was there before, as on the cartridge.
  if (battle_.mode != Mode::kLink) boost_by_badges(target);
  apply_penalty(foe_of(user));
  tell(by > 0 ? Beat::kRose : Beat::kFell, target, by * direction, {}, stage);
  return true;
}

void Engine::reload_stats(Side& side) {
  Battler& battler = side.battler;
  if (!battler.transformed) battler.stored = side.monster().stats;
  battler.working = battler.stored;
  for (const Stage stage : kEnumValues<Stage>) set_stage(battler, stage, battler.stages[stage]);
  apply_penalty(side);
  boost_by_badges(side);
}

uint32_t Engine::special_damage(const Side& user, const Side& foe, const Move& move) {
  const uint32_t level = user.monster().level;
  switch (move.effect) {
    case Effect::kOneHitKo: return knockout_damage(user, foe, move);
    case Effect::kLevelDamage: return level;
    case Effect::kSuperFang: return std::max(1, foe.monster().hp / 2);
    case Effect::kPsywave:
      return rolls_.between(is_computer(user) ? 0 : 1, std::max(2U, level * 3 / 2) - 1);
    case Effect::kCounter: {
      if (!foe.selected) return 0;
      const Move& theirs = dex_.moves[foe.selected];
      // Bide has a power of 1 as it strikes.
      const bool powered = theirs.power != 0 || passing_[index(foe)].unleashed;
      const bool returnable = powered && theirs.effect != Effect::kCounter &&
                              has_type({Element::kNormal, Element::kFighting}, theirs.type);
      return returnable ? 2U * battle_.last_damage : 0;
    }
    default: return move.amount;
  }
}

uint32_t Engine::knockout_damage(const Side& user, const Side& foe, const Move& move) {
  if (user.battler.working[Stat::kSpeed] < foe.battler.working[Stat::kSpeed]) return 0;
  uint16_t damage = 65535;
  // Types and the roll apply, in 16 bits. Only a substitute leaves that figure for Bide to read.
  if (!foe.battler.substitute || dex_.first_rules()) return damage;
  if (has_type(user.battler.types, move.type)) damage += damage / 2;
  const Multipliers halves = dex_.against(move.type, foe.battler.types);
  damage = static_cast<uint16_t>(damage * halves.first / 2);
  damage = static_cast<uint16_t>(damage * halves.second / 2);
  return rolled_damage(damage, rolls_.between(kLeastRoll, kMostRoll));
}

void Engine::after_hit(Side& user, Side& foe, const Move& move) {
  const int damage = battle_.last_damage;
  Monster& monster = user.monster();
  switch (move.effect) {
    case Effect::kDrain:
    case Effect::kDreamEater:
      battle_.last_damage = static_cast<uint16_t>(std::max(1, damage / 2));
      monster.gain_hp(battle_.last_damage);
      tell(Beat::kHealed, user, battle_.last_damage);
      return;
    case Effect::kRecoil: {
      const int recoil = std::min<int>(monster.hp, std::max(1, damage / move.amount));
      monster.hp -= static_cast<uint16_t>(recoil);
      tell(Beat::kRecoiled, user, recoil);
      return;
    }
    case Effect::kMultiHit:
    case Effect::kTwoHits: {
      const uint32_t planned = move.effect == Effect::kTwoHits ? 2 : roll_hit_count();
      uint32_t landed = 1;
      bool broke = false;
      for (; landed < planned && foe.monster().hp != 0 && !broke; ++landed) {
        broke = strike(foe, damage) == Landing::kBrokeSubstitute;
      }
      tell(Beat::kHitTimes, foe, landed);
      if (broke || move.chance == 0) return;
      break;
    }
    case Effect::kExplode: explode(user); return;
    case Effect::kRage: user.battler.lock = Lock::kRaging; return;
    case Effect::kPayDay:
      if (index(user) == 0 || (is_computer(user) && !dex_.first_rules())) {
        battle_.pay_day = std::min(kMostPayDay, battle_.pay_day + (2U * monster.level));
      }
      tell(Beat::kScatteredCoins, user);
      return;
    default: break;
  }
  if (foe.monster().hp != 0) side_effect(user, foe, move);
}

void Engine::side_effect(Side& user, Side& foe, const Move& move) {
  const bool exposed = !foe.battler.substitute;
  switch (move.effect) {
    case Effect::kRecharge: user.battler.lock = Lock::kRecharging; break;
    case Effect::kTwoHits:
    case Effect::kPoisonChance: ailment_chance(foe, move, Ailment::kPoison); break;
    case Effect::kBurnChance: ailment_chance(foe, move, Ailment::kBurn); break;
    case Effect::kFreezeChance: ailment_chance(foe, move, Ailment::kFreeze); break;
    case Effect::kParalysisChance: ailment_chance(foe, move, Ailment::kParalysis); break;
    case Effect::kFlinchChance:
      if (exposed && rolls_.chance(move.chance)) {
        passing_[index(foe)].flinched = true;
        cancel_recharge(foe.battler);
      }
      break;
    case Effect::kDropChance:
      if (exposed && !computer_fumbles(user) && rolls_.chance(move.chance)) {
        change_stage(user, foe, move.stage, -move.amount);
      }
      break;
    case Effect::kConfusionChance:
      if (foe.battler.confusion_turns == 0 && rolls_.chance(move.chance)) confuse(foe);
      break;
    default: break;
  }
}

void Engine::ailment_chance(Side& foe, const Move& move, Ailment ailment) {
  if (foe.battler.substitute) return;
  Monster& monster = foe.monster();
  if (monster.ailment == Ailment::kFreeze && ailment == Ailment::kBurn) {
    monster.cure();
    tell(Beat::kThawed, foe);
    return;
  }
  const Element immune = ailment == Ailment::kPoison ? Element::kPoison : move.type;
  if (monster.ailment == Ailment::kNone && !has_type(foe.battler.types, immune) &&
      rolls_.chance(move.chance)) {
    inflict(foe, ailment);
  }
}

void Engine::inflict(Side& target, Ailment ailment) {
  constexpr EnumArray<Ailment, Beat> kBeats{{Beat::kFailed, Beat::kFellAsleep, Beat::kWasFrozen,
                                             Beat::kWasParalyzed, Beat::kWasBurned,
                                             Beat::kWasPoisoned}};
  Monster& monster = target.monster();
  monster.ailment = ailment;
  monster.sleep_turns = ailment == Ailment::kSleep ? rolls_.between(1, 7) : 0;
  // A cartridge forgets to cancel the recharge when its own player's Pokemon is frozen.
  const bool forgets = ailment == Ailment::kFreeze && !is_computer(target) && !dex_.first_rules();
  if (monster.dormant() && !forgets) cancel_recharge(target.battler);
  apply_penalty(target);
  tell(kBeats[ailment], target);
}

void Engine::confuse(Side& target) {
  target.battler.confusion_turns = rolls_.between(2, 5);
  tell(Beat::kWasConfused, target);
}

void Engine::explode(Side& user) {
  tell(Beat::kDamaged, user, user.monster().hp);
  user.monster().hp = 0;
  user.monster().cure();
  user.battler.seeded = false;
}

bool Engine::computer_fumbles(const Side& user) {
  return is_computer(user) && rolls_.chance(kComputerFumbleChance);
}

// False if it failed. A miss tells of itself.
bool Engine::status_move(Side& user, Side& foe, const Move& move) {
  Battler& battler = user.battler;
  switch (move.effect) {
    case Effect::kRaise: return change_stage(user, user, move.stage, move.amount);
    case Effect::kHeal: return heal(user, false);
    case Effect::kRest: return heal(user, true);
    case Effect::kReflect: return raise_guard(user, battler.reflect, move);
    case Effect::kLightScreen: return raise_guard(user, battler.light_screen, move);
    case Effect::kMist: return raise_guard(user, battler.mist, move);
    case Effect::kFocusEnergy: return raise_guard(user, battler.focus_energy, move);
    case Effect::kHaze: haze(user, foe); return true;
    case Effect::kTransform: transform(user, foe); return true;
    case Effect::kEscape: return escape(user, foe);
    case Effect::kSubstitute: return make_substitute(user);
    case Effect::kSplash: return false;
    case Effect::kBide:
      battler.lock = Lock::kBiding;
      battler.lock_turns = rolls_.between(2, 3);
      battler.bide_damage = 0;
      return true;
    case Effect::kConversion:
      if (foe.battler.out_of_reach) return false;
      battler.types = foe.battler.types;
      tell(Beat::kConverted, user);
      return true;
    default: return aimed_move(user, foe, move);
  }
}

bool Engine::can_affect(const Side& foe, const Move& move) const {
  const Battler& battler = foe.battler;
  const bool healthy = foe.monster().ailment == Ailment::kNone;
  switch (move.effect) {
    case Effect::kLower: return !battler.substitute && !battler.mist;
    case Effect::kSleep: return healthy;
    case Effect::kPoison:
    case Effect::kToxic:
      return healthy && !battler.substitute && !has_type(battler.types, Element::kPoison);
    case Effect::kParalyze:
      return healthy && (move.type != Element::kElectric ||
                         dex_.against(move.type, battler.types).quarters() != 0);
    case Effect::kConfuse: return !battler.substitute && battler.confusion_turns == 0;
    case Effect::kLeechSeed: return !battler.seeded && !has_type(battler.types, Element::kGrass);
    case Effect::kDisable: return battler.disabled_slot == 0;
    default: return true;
  }
}

bool Engine::aimed_move(Side& user, Side& foe, const Move& move) {
  if (move.effect == Effect::kSleep && foe.battler.lock == Lock::kRecharging) {
    inflict(foe, Ailment::kSleep);
    return true;
  }
  if (move.effect == Effect::kDisable && !dex_.first_rules()) build_rage(foe);
  if (!can_affect(foe, move)) {
    // These aim before they find that they are of no use, and a miss clears the last damage.
    const bool aims = move.effect == Effect::kLeechSeed ||
                      (move.effect == Effect::kConfuse && !foe.battler.substitute);
    if (aims && !dex_.first_rules() && may_be_returned(dex_, battle_))
      hits(user, foe, move, move.accuracy_byte);
    return false;
  }
  if (move.effect == Effect::kLower && computer_fumbles(user)) return false;
  if (!hits(user, foe, move, move.accuracy_byte)) {
    tell(Beat::kMissed, user);
    return true;
  }
  switch (move.effect) {
    case Effect::kLower: return change_stage(user, foe, move.stage, -move.amount);
    case Effect::kDisable: return disable(foe);
    case Effect::kMimic: return mimic(user, foe);
    case Effect::kSleep: inflict(foe, Ailment::kSleep); break;
    case Effect::kParalyze: inflict(foe, Ailment::kParalysis); break;
    case Effect::kConfuse: confuse(foe); break;
    case Effect::kToxic:
      foe.battler.toxic = true;
      foe.battler.toxic_count = 0;
      [[fallthrough]];
    case Effect::kPoison: inflict(foe, Ailment::kPoison); break;
    default: foe.battler.seeded = true; tell(Beat::kWasSeeded, foe);
  }
  return true;
}

bool Engine::raise_guard(Side& user, bool& guard, const Move& move) {
  if (std::exchange(guard, true)) return false;
  tell(move.effect == Effect::kFocusEnergy ? Beat::kFocused : Beat::kGuarded, user, 0, move.id);
  return true;
}

bool Engine::heal(Side& user, bool rest) {
  Monster& monster = user.monster();
  const int missing = monster.max_hp() - monster.hp;
  if (dex_.first_rules() ? missing == 0 || missing == 255 || missing == 511
                         : seems_unhurt(monster.hp, monster.max_hp())) {
    return false;
  }
  if (rest) {
    monster.ailment = Ailment::kSleep;
    monster.sleep_turns = 2;
    tell(Beat::kFellAsleep, user);
  }
  const int gain = rest ? missing : std::min(missing, monster.max_hp() / 2);
  monster.gain_hp(gain);
  tell(Beat::kHealed, user, gain);
  return true;
}

void Engine::haze(Side& user, Side& foe) {
  for (Side& side : battle_.sides) {
    Battler& battler = side.battler;
    battler.stages = {};
    battler.working = battler.stored;
    battler.confusion_turns = 0;
    battler.end_disable();
    battler.seeded = battler.toxic = battler.sure_hit = false;
    battler.reflect = battler.light_screen = battler.mist = battler.focus_energy = false;
  }
  if (foe.monster().dormant()) {
    passing_[index(foe)].idle = true;
    stall(foe);
  }
  foe.monster().cure();
  tell(Beat::kHazed, user);
}

bool Engine::disable(Side& foe) {
  Battler& battler = foe.battler;
  if (dex_.first_rules()) build_rage(foe);
  InlineList<uint8_t, kMostMoves> slots;
  for (size_t i = 0; i < battler.moves.size(); ++i) {
    if (battler.moves[i].pp != 0) slots.push_back(static_cast<uint8_t>(i + 1));
  }
  if (slots.empty()) return false;
  battler.disabled_slot = slots[rolls_.pick(slots.size())];
  battler.disabled_turns = rolls_.between(1, 8);
  tell(Beat::kWasDisabled, foe, 0, battler.moves[battler.disabled_slot - 1].move);
  return true;
}

bool Engine::mimic(Side& user, const Side& foe) {
  if (user.battler.slot == 0) return false;
  const MoveSet& theirs = foe.battler.moves;
  const bool chosen =
      battle_.mode != Mode::kLink && index(user) == 0 && copy_ >= 1 && copy_ <= theirs.size();
  const MoveId copied = theirs[chosen ? copy_ - 1U : rolls_.pick(theirs.size())].move;
  user.battler.moves[user.battler.slot - 1].move = copied;
  tell(Beat::kCopied, user, 0, copied);
  return true;
}

void Engine::transform(Side& user, const Side& foe) {
  Battler& battler = user.battler;
  const Battler& model = foe.battler;
  battler.species = model.species;
  battler.types = model.types;
  battler.stored = model.stored;
  battler.working = model.working;
  battler.stored[Stat::kHp] = battler.working[Stat::kHp] = user.monster().stats[Stat::kHp];
  battler.stages = model.stages;
  if (dex_.first_rules()) battler.end_disable();
  battler.remember_barred_move();
  battler.moves = model.moves;
  for (MoveSlot& slot : battler.moves) slot = {slot.move, 5};
  battler.slot = 0;
  battler.transformed = true;
  tell(Beat::kTransformed, user);
}

bool Engine::escape(Side& user, const Side& foe) {
  if (battle_.mode != Mode::kWild) return false;
  const uint32_t own = user.monster().level;
  const uint32_t theirs = foe.monster().level;
  if (own < theirs && rolls_.pick(own + theirs + 1) < theirs / 4) return false;
  battle_.outcome = Outcome::kEscaped;
  tell(Beat::kEndedBattle, user);
  return true;
}

bool Engine::make_substitute(Side& user) {
  Monster& monster = user.monster();
  const auto cost = static_cast<uint8_t>(monster.max_hp() / 4);
  if (user.battler.substitute || monster.hp < cost) return false;
  monster.hp -= cost;
  user.battler.substitute = true;
  user.battler.substitute_hp = cost;
  tell(Beat::kMadeSubstitute, user, cost);
  return true;
}

}  // namespace reprise::gen1
