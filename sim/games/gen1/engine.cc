// The order of a turn, and the path of an attack.
#include "sim/games/gen1/engine.h"

#include <bit>

#include "sim/kernel/base/inlining.h"

namespace reprise::gen1 {
namespace {

constexpr uint32_t kEvenChance = 128;
constexpr uint32_t kFullParalysisChance = 63;
constexpr uint32_t kSelfHitPower = 40;
constexpr uint32_t kMostDamage = 65535;
// Metronome and Mirror Move can call each other.
constexpr int kMostCalls = 8;

uint32_t base_damage(uint32_t level, uint32_t power, uint32_t attack, uint32_t defense,
                     bool explodes) {
  // The cartridge works in bytes, so a stat of 1024 or more wraps round.
  const bool scaled = (attack | defense) > 255;
  attack = std::max(1U, attack >> (scaled ? 2U : 0U)) % 256;
  defense = (defense >> (scaled ? 2U : 0U)) % 256;
  defense = std::max(1U, defense >> (explodes ? 1U : 0U));
  return std::min(997U, ((2 * level / 5) + 2) * power * attack / defense / 50) + 2;
}

uint32_t critical_chance(uint32_t base_speed, bool high, bool focused) {
  const uint32_t half = base_speed / 2;
  if (focused) return high ? std::min(255U, 4 * (half / 2)) : half / 4;
  return std::min(255U, half * (high ? 8 : 1));
}

// Most stages are 0, and the roll to hit then need not wait for the division.
uint32_t staged(uint32_t accuracy, int stage) {
  return stage == 0 ? accuracy : accuracy * stage_percent(stage) / 100;
}

// The tick of poison, a burn or Leech Seed, all of which advance Toxic's counter.
uint32_t drain_tick(Side& side) {
  Monster& monster = side.monster();
  uint32_t damage = std::max(1, monster.max_hp() / 16);
  if (side.battler.toxic) {
    if (side.battler.toxic_count < 255) ++side.battler.toxic_count;
    damage *= side.battler.toxic_count;
  }
  monster.hp -= static_cast<uint16_t>(std::min<uint32_t>(damage, monster.hp));
  return damage;
}

void interrupt(Battler& battler) {
  if (battler.lock != Lock::kRaging) battler.lock = Lock::kNone;
}

// The cartridge counts in the byte that also holds the PP Ups, so 0 less 1 is 63.
void add_pp(MoveSlot& slot, int amount) {
  const auto byte = static_cast<uint8_t>((slot.pp_ups * (kTopPp + 1)) + slot.pp + amount);
  slot.pp = byte % (kTopPp + 1);
  slot.pp_ups = byte / (kTopPp + 1);
}

}  // namespace

uint32_t formula_damage(const Dex& dex, const Side& user, const Side& target, const Move& move,
                        bool critical) {
  const Stat attack_stat = move.special ? Stat::kSpecial : Stat::kAttack;
  const Stat defense_stat = move.special ? Stat::kSpecial : Stat::kDefense;
  uint32_t level = user.monster().level;
  uint32_t attack = user.battler.working[attack_stat];
  uint32_t defense = target.battler.working[defense_stat];
  const std::array screens{target.battler.reflect, target.battler.light_screen};
  defense <<= screens[move.special ? 1 : 0] ? 1U : 0U;
  if (critical) {
    level *= 2;
    attack = user.monster().stats[attack_stat];
    defense = target.monster().stats[defense_stat];
  }
  uint32_t damage =
      base_damage(level, move.power, attack, defense, move.effect == Effect::kExplode);
  damage += has_type(user.battler.types, move.type) ? damage / 2 : 0;
  return dex.against(move.type, target.battler.types).apply(damage);
}

void Engine::record(Beat beat, const Side& side, uint32_t amount, MoveId move, Stage stage) {
  log_->push_back({beat, static_cast<uint8_t>(index(side) + 1), side.monster().species, move,
                   static_cast<uint16_t>(std::min(amount, kMostDamage)), stage});
}

void Engine::report(Aim aim, const Side& user, uint32_t in_256, bool succeeded) {
  const bool to_hit = aim == Aim::kHit;
  chances_->push_back(index(user) == 0
                          ? Chance{Slice::of(to_hit ? "hit" : "critical"), in_256, 256, succeeded}
                          : Chance{Slice::of(to_hit ? "foe-miss" : "foe-no-critical"), 256 - in_256,
                                   256, !succeeded});
}

void Engine::begin() {
  for (const size_t side : {1, 0}) {
    send_out(battle_.sides[side], std::countr_zero(battle_.sides[side].standing()));
  }
}

void Engine::send_out(Side& side, size_t member) {
  side.active = static_cast<uint8_t>(member);
  const Monster& monster = side.monster();
  Battler& battler = side.battler;
  battler = {};
  battler.species = monster.species;
  battler.types = dex_.species[monster.species].both_types;
  battler.stored = monster.stats;
  battler.working = monster.stats;
  battler.moves = monster.moves;
  apply_penalty(side);
  if (battle_.mode != Mode::kLink) boost_by_badges(side);

  Side& foe = foe_of(side);
  side.last_used = {};
  foe.last_used = {};
  if (foe.battler.lock == Lock::kTrapping) foe.battler.lock = Lock::kNone;
  tell(Beat::kSentOut, side);
}

void Engine::boost_by_badges(Side& side) {
  if (index(side) != 0) return;
  constexpr std::array<std::pair<Badge, Stat>, 4> kBoosts{{{Badge::kBoulder, Stat::kAttack},
                                                           {Badge::kThunder, Stat::kDefense},
                                                           {Badge::kSoul, Stat::kSpeed},
                                                           {Badge::kVolcano, Stat::kSpecial}}};
  for (const auto& [badge, stat] : kBoosts) {
    uint16_t& value = side.battler.working[stat];
    if (battle_.badges[badge])
      value = static_cast<uint16_t>(std::min(kTopStat, value + (value / 8)));
  }
}

void Engine::play_turn(Choice first, Choice second, Meddler* meddler) {
  passing_ = {};
  copy_ = first.copy;
  select(0, first);
  select(1, second);
  const bool first_leads = first_side_leads(first, second);
  Side& leader = first_leads ? battle_.sides[0] : battle_.sides[1];
  Side& follower = first_leads ? battle_.sides[1] : battle_.sides[0];
  if (!act(leader, follower, first_leads ? first : second, meddler) ||
      !act(follower, leader, first_leads ? second : first, meddler)) {
    settle_faints();
  }
  for (Side& side : battle_.sides) {
    Battler& battler = side.battler;
    if (battler.lock == Lock::kTrapping && battler.lock_turns == 0) battler.lock = Lock::kNone;
  }
  if (++battle_.turns == kMostTurns && battle_.outcome == Outcome::kUndecided) {
    battle_.outcome = Outcome::kTie;
  }
}

inline void Engine::select(size_t side, Choice choice) {
  if (choice.action == Action::kSwitch) return;
  Side& own = battle_.sides[side];
  if (choice.slot != 0) [[likely]] {
    own.stalled.reset();
    own.battler.slot = choice.slot;
    own.selected = own.battler.moves[choice.slot - 1].move;
  } else if (own.battler.lock != Lock::kNone) {
    return;
  } else if (own.monster().dormant()) {
    // Should it thaw this turn, it repeats its last choice, if it has made one.
    passing_[side].idle = !recall_choice(own);
  } else if (battle_.sides[1 - side].battler.lock == Lock::kTrapping) {
    passing_[side].held = true;
    stall(own);
  } else if (choice.action == Action::kMove) {
    own.stalled.reset();
    own.battler.slot = 0;
    own.selected = dex_.struggle;
  }
}

// A newcomer takes over the side's last choice only where two cartridges would agree on it.
bool Engine::recall_choice(Side& side) const {
  Battler& battler = side.battler;
  if (battler.slot != 0 || dex_.first_rules()) return battler.slot != 0;
  if (side.selected == battler.moves[0].move) battler.slot = 1;
  return battler.slot != 0 || side.selected == dex_.struggle;
}

// The cartridge overwrites the side's choice of move, and only a new choice puts it right.
void Engine::stall(Side& side) {
  if (!dex_.first_rules()) side.stalled = true;
}

inline bool Engine::first_side_leads(Choice first, Choice second) {
  if (first.action != Action::kMove || second.action != Action::kMove) {
    return first.action != Action::kMove;
  }
  const auto haste = [&](size_t side) {
    const Side& own = battle_.sides[side];
    const bool chose = own.selected && !passing_[side].held && own.stalled != true;
    const int priority = chose ? dex_.moves[own.selected].priority : 0;
    return (priority * (kTopFallenStat + 1)) + own.battler.working[Stat::kSpeed];
  };
  const int lead = haste(0) - haste(1);
  return lead == 0 ? rolls_.chance(kEvenChance) : lead > 0;
}

// Whether the turn goes on. Left to itself, GCC calls this and `can_move`, at 4% of a turn.
REPRISE_INLINE_FOR_SPEED bool Engine::act(Side& user, Side& foe, Choice choice, Meddler* meddler) {
  if (choice.action == Action::kSwitch) {
    switch_to(user, foe, choice.slot - 1);
  } else if (choice.action == Action::kMove &&
             (meddler == nullptr || !meddler->replaces_move(index(user)))) {
    if (can_move(user, foe) && !continue_locked_move(user, foe)) use_move(user, foe);
    if (foe.monster().hp == 0 || battle_.outcome != Outcome::kUndecided) return false;
  }
  if (user.monster().ailment >= Ailment::kBurn || user.battler.seeded) {
    take_residual_damage(user, foe);
  }
  return user.monster().hp != 0;
}

// Whoever was holding the leaver starts its move again, which is Metronome if that called it.
void Engine::switch_to(Side& user, Side& foe, size_t member) {
  const Battler& holder = foe.battler;
  if (holder.lock == Lock::kTrapping && holder.slot != 0 && !dex_.first_rules()) {
    const MoveId picked = holder.moves[holder.slot - 1].move;
    if (dex_.moves[picked].effect == Effect::kMetronome) foe.selected = picked;
  }
  send_out(user, member);
}

void Engine::take_residual_damage(Side& side, Side& foe) {
  const Ailment ailment = side.monster().ailment;
  if (ailment >= Ailment::kBurn) {
    tell(ailment == Ailment::kBurn ? Beat::kBurnDamage : Beat::kPoisonDamage, side,
         drain_tick(side));
  }
  if (side.battler.seeded) {
    const uint32_t damage = drain_tick(side);
    foe.monster().gain_hp(static_cast<int>(damage));
    tell(Beat::kSeedDamage, side, damage);
  }
}

void Engine::settle_faints() {
  if (battle_.outcome != Outcome::kUndecided) return;
  for (Side& side : battle_.sides) {
    if (side.monster().hp != 0) continue;
    side.monster().cure();
    side.battler.lock = Lock::kNone;
    tell(Beat::kFainted, side);
    if (dex_.first_rules()) continue;
    // The foe's Bide forgets its sum. The player's keeps the low byte, by a slip of the cartridge.
    uint16_t& sum = foe_of(side).battler.bide_damage;
    sum = is_computer(side) ? sum % 256 : 0;
  }
  const bool first_out = battle_.sides[0].standing() == 0;
  const bool second_out = battle_.sides[1].standing() == 0;
  if (first_out) {
    battle_.outcome = second_out ? Outcome::kTie : Outcome::kSide2Won;
  } else if (second_out) {
    battle_.outcome = Outcome::kSide1Won;
  }
}

REPRISE_INLINE_FOR_SPEED bool Engine::can_move(Side& user, Side& foe) {
  Monster& monster = user.monster();
  Battler& battler = user.battler;
  const Passing passing = passing_[index(user)];
  const auto stopped = [&](Beat beat) {
    tell(beat, user, 0, beat == Beat::kDisabled ? user.selected : MoveId{});
    return false;
  };
  if (monster.dormant()) {
    lie_dormant(user);
    return false;
  }
  if (passing.idle || (user.stalled == true && !passing.held)) return false;
  if (passing.held || foe.battler.lock == Lock::kTrapping) return stopped(Beat::kHeld);
  if (passing.flinched) return stopped(Beat::kFlinched);
  if (battler.lock == Lock::kRecharging) {
    battler.lock = Lock::kNone;
    return stopped(Beat::kRecharging);
  }
  if (battler.disabled_turns != 0 && --battler.disabled_turns == 0) {
    battler.end_disable();
    tell(Beat::kDisableEnded, user);
  }
  if (battler.confusion_turns != 0 && !overcomes_confusion(user, foe)) return false;
  if (battler.disabled_slot != 0 && picked_disabled_move(user)) {
    if (battler.lock == Lock::kCharging) battler.lock = Lock::kNone;
    return stopped(Beat::kDisabled);
  }
  if (monster.ailment == Ailment::kParalysis && rolls_.chance(kFullParalysisChance)) {
    interrupt(battler);  // In the middle of Fly or Dig, it stays out of reach.
    return stopped(Beat::kFullyParalyzed);
  }
  return true;
}

void Engine::lie_dormant(Side& user) {
  Monster& monster = user.monster();
  const bool has_turn = user.stalled != true;
  if (has_turn) user.last_used = {};
  if (monster.ailment == Ailment::kFreeze) {
    tell(Beat::kFrozen, user);
  } else if (has_turn && --monster.sleep_turns == 0) {
    monster.cure();
    tell(Beat::kWoke, user);
  } else {
    tell(Beat::kAsleep, user);
  }
}

bool Engine::picked_disabled_move(const Side& user) const {
  const Battler& battler = user.battler;
  if (dex_.first_rules()) return battler.disabled_slot == battler.slot;
  return battler.barred_move() == user.selected;
}

bool Engine::overcomes_confusion(Side& user, Side& foe) {
  Battler& battler = user.battler;
  if (--battler.confusion_turns == 0) {
    tell(Beat::kConfusionEnded, user);
    return true;
  }
  tell(Beat::kConfused, user);
  if (!rolls_.chance(kEvenChance)) return true;
  interrupt(battler);
  battler.out_of_reach = false;
  tell(Beat::kHurtItself, user);
  const uint32_t defense = battler.working[Stat::kDefense] * (foe.battler.reflect ? 2U : 1U);
  land(user, foe,
       base_damage(user.monster().level, kSelfHitPower, battler.working[Stat::kAttack], defense,
                   false));
  return false;
}

// Whether that was the whole action.
inline bool Engine::continue_locked_move(Side& user, Side& foe) {
  Battler& battler = user.battler;
  if (battler.lock == Lock::kNone || battler.lock == Lock::kCharging) [[likely]]
    return false;
  const Move& move = dex_.moves[user.selected];
  if (battler.lock == Lock::kBiding) {
    continue_bide(user, foe);
    return true;
  }
  tell(Beat::kContinued, user, 0, move.id);
  if (battler.lock == Lock::kTrapping) {
    --battler.lock_turns;
    if (battle_.last_damage != 0) strike(foe, battle_.last_damage);
    return true;
  }
  if (battler.lock == Lock::kRaging && !dex_.first_rules()) user.last_used = move.id;
  const bool tires = battler.lock == Lock::kThrashing && --battler.lock_turns == 0;
  attack(user, foe, move, battler.kept_accuracy);
  if (tires) {
    battler.lock = Lock::kNone;
    confuse(user);
  }
  return true;
}

void Engine::continue_bide(Side& user, Side& foe) {
  Battler& battler = user.battler;
  // A one-hit KO that lands on a substitute is enough to overflow the cartridge's 16 bits.
  const auto fit = [&](uint32_t n) {
    return static_cast<uint16_t>(dex_.first_rules() ? std::min(n, kMostDamage) : n);
  };
  battler.bide_damage = fit(battler.bide_damage + battle_.last_damage);
  if (--battler.lock_turns != 0) {
    tell(Beat::kBiding, user);
    return;
  }
  battler.lock = Lock::kNone;
  passing_[index(user)].unleashed = !dex_.first_rules();
  battle_.last_damage = fit(2U * battler.bide_damage);
  tell(battle_.last_damage == 0 ? Beat::kFailed : Beat::kUnleashed, user);
  if (battle_.last_damage != 0) strike(foe, battle_.last_damage);
}

inline void Engine::use_move(Side& user, Side& foe) {
  Battler& battler = user.battler;
  const Move* move = &dex_.moves[user.selected];
  for (int calls = 0; move->effect == Effect::kMetronome || move->effect == Effect::kMirrorMove;
       ++calls) {
    tell(Beat::kUsed, user, 0, move->id);
    user.last_used = move->id;
    battle_.last_damage = 0;
    const MoveId called = calls < kMostCalls ? called_move(*move, foe) : MoveId{};
    if (!called) {
      spend_pp(user);
      tell(Beat::kFailed, user);
      return;
    }
    give_back_pp(user);
    user.selected = called;
    move = &dex_.moves[called];
  }
  if (move->effect == Effect::kCharge || move->effect == Effect::kVanish) {
    const bool begins = battler.lock != Lock::kCharging;
    battler.lock = begins ? Lock::kCharging : Lock::kNone;
    if (move->effect == Effect::kVanish || !(begins || dex_.first_rules()))
      battler.out_of_reach = begins;
    if (begins) {
      tell(Beat::kCharging, user, 0, move->id);
      return;
    }
  }
  tell(Beat::kUsed, user, 0, move->id);
  user.last_used = move->id;
  spend_pp(user);
  if (!deals_damage(move->effect)) {
    if (clears_last_damage(move->effect)) battle_.last_damage = 0;
    if (!status_move(user, foe, *move)) tell(Beat::kFailed, user);
    return;
  }
  if (move->effect == Effect::kThrash) {
    battler.lock = Lock::kThrashing;
    battler.lock_turns = rolls_.between(2, 3);
  } else if (move->effect == Effect::kTrap && foe.battler.lock == Lock::kRecharging) {
    foe.battler.lock = Lock::kNone;
  }
  attack(user, foe, *move, move->accuracy_byte);
}

// A calling move's PP is given back even to the Pokemon's own move, which Transform had spared.
void Engine::give_back_pp(Side& user) {
  const Battler& battler = user.battler;
  MoveSet& own = user.monster().moves;
  if (battler.transformed && battler.slot - 1U < own.size() && !dex_.first_rules())
    add_pp(own[battler.slot - 1], 1);
}

MoveId Engine::called_move(const Move& move, const Side& foe) {
  if (move.effect == Effect::kMetronome) {
    return dex_.metronome_moves[rolls_.pick(dex_.metronome_moves.size())];
  }
  return foe.last_used == move.id ? MoveId{} : foe.last_used;
}

inline void Engine::spend_pp(Side& user) {
  Battler& battler = user.battler;
  if (battler.slot == 0 || is_computer(user)) return;
  if (!dex_.first_rules()) [[likely]] {
    if (user.selected == dex_.struggle) return;  // As Mirror Move can make it.
    add_pp(battler.moves[battler.slot - 1], -1);
    if (!battler.transformed) add_pp(user.monster().moves[battler.slot - 1], -1);
    return;
  }
  uint8_t& pp = battler.moves[battler.slot - 1].pp;
  if (pp == 0) return;
  --pp;
  if (battler.transformed) return;
  uint8_t& own = user.monster().moves[battler.slot - 1].pp;
  own = std::min(own, pp);
}

void Engine::attack(Side& user, Side& foe, const Move& move, uint32_t accuracy) {
  const bool by_formula = uses_formula(move.effect);
  const bool typed = by_formula || move.effect == Effect::kOneHitKo;
  const int quarters = typed ? dex_.against(move.type, foe.battler.types).quarters() : 4;
  if (move.effect == Effect::kCounter && !dex_.first_rules() &&
      special_damage(user, foe, move) == 0) {
    tell(Beat::kFailed, user);  // Before it can miss, which would clear the last damage.
    return;
  }
  if (!hits(user, foe, move, accuracy)) {
    miss(user, foe, move, Beat::kMissed);
    return;
  }
  if (move.effect == Effect::kTrap) {  // It holds even a target that it cannot hurt.
    user.battler.lock = Lock::kTrapping;
    user.battler.lock_turns = roll_hit_count() - 1;
  }
  bool critical = false;
  uint32_t damage = 0;
  if (quarters != 0) {
    damage = by_formula ? roll_damage(user, foe, move, critical) : special_damage(user, foe, move);
  }
  if (damage == 0) {
    if (move.effect != Effect::kCounter) battle_.last_damage = 0;
    const Beat otherwise = by_formula ? Beat::kMissed : Beat::kFailed;
    miss(user, foe, move, quarters == 0 ? Beat::kImmune : otherwise);
    return;
  }
  if (log_ != nullptr && by_formula) [[unlikely]]
    tell_of_blow(foe, critical, quarters);
  if (strike(foe, damage) != Landing::kBrokeSubstitute && move.effect != Effect::kNone) {
    after_hit(user, foe, move);
  }
}

void Engine::tell_of_blow(const Side& foe, bool critical, int quarters) {
  if (critical) tell(Beat::kCritical, foe);
  if (quarters != 4) tell(quarters > 4 ? Beat::kSuperEffective : Beat::kNotEffective, foe);
}

inline uint32_t Engine::roll_damage(const Side& user, const Side& foe, const Move& move,
                                    bool& critical) {
  critical = roll_for(Aim::kCritical, user,
                      critical_chance(dex_.species[user.battler.species].base[Stat::kSpeed],
                                      move.high_critical, user.battler.focus_energy));
  const uint32_t damage = formula_damage(dex_, user, foe, move, critical);
  return rolled_damage(damage, rolls_.between(kLeastRoll, kMostRoll));
}

bool Engine::hits(Side& user, const Side& foe, const Move& move, uint32_t accuracy) {
  if (move.effect == Effect::kSwift) return true;
  const bool reachable = !foe.battler.out_of_reach && (move.effect != Effect::kDreamEater ||
                                                       foe.monster().ailment == Ailment::kSleep);
  user.battler.kept_accuracy = static_cast<uint8_t>(accuracy);
  if (reachable) [[likely]] {
    if (user.battler.sure_hit) return true;
    accuracy = staged(accuracy, user.battler.stages[Stage::kAccuracy]);
    accuracy = staged(accuracy, -foe.battler.stages[Stage::kEvasion]);
    accuracy = std::clamp(accuracy, 1U, 255U);
    user.battler.kept_accuracy = static_cast<uint8_t>(accuracy);
    if (roll_for(Aim::kHit, user, accuracy)) return true;
  }
  battle_.last_damage = 0;
  return false;
}

void Engine::miss(Side& user, Side& foe, const Move& move, Beat how) {
  tell(how, how == Beat::kImmune ? foe : user);
  if (move.effect == Effect::kCrash) {
    tell(Beat::kCrashed, user);
    land(user, foe, 1);
  } else if (move.effect == Effect::kExplode) {
    explode(user);
    if (!dex_.first_rules()) build_rage(foe);
  }
}

// If the target has a substitute, the damage goes to that of `shield`: for a Pokemon that hurts
// itself, the cartridge looks at the foe's.
inline Engine::Landing Engine::land(Side& target, Side& shield, uint32_t damage) {
  if (!target.battler.substitute) [[likely]] {
    Monster& monster = target.monster();
    battle_.last_damage = static_cast<uint16_t>(std::min<uint32_t>(damage, monster.hp));
    monster.hp -= battle_.last_damage;
    tell(Beat::kDamaged, target, battle_.last_damage);
    return Landing::kOnPokemon;
  }
  battle_.last_damage = static_cast<uint16_t>(std::min(damage, kMostDamage));
  Battler& owner = shield.battler;
  if (!owner.substitute) return Landing::kOnSubstitute;
  if (damage > owner.substitute_hp) {
    owner.substitute = false;
    owner.substitute_hp = 0;
    tell(Beat::kSubstituteBroke, shield);
    return Landing::kBrokeSubstitute;
  }
  owner.substitute_hp -= static_cast<uint8_t>(damage);
  tell(Beat::kSubstituteHit, shield, damage);
  return Landing::kOnSubstitute;
}

Engine::Landing Engine::strike(Side& target, uint32_t damage) {
  const Landing landing = land(target, target, damage);
  build_rage(target);
  return landing;
}

void Engine::build_rage(Side& side) {
  if (side.battler.lock == Lock::kRaging && side.monster().hp != 0)
    change_stage(side, side, Stage::kAttack, 1);
}

uint8_t Engine::roll_hit_count() {
  constexpr std::array<uint8_t, 8> kHits{2, 2, 2, 3, 3, 3, 4, 5};
  return kHits[rolls_.pick(kHits.size())];
}

}  // namespace reprise::gen1
