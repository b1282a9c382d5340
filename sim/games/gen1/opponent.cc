// What the player does not choose: the computer's moves and items, and disobedience.
#include <bit>

#include "sim/games/gen1/journey.h"

namespace reprise::gen1 {
namespace {

constexpr std::array<uint32_t, kMostMoves> kSlotWeights{63, 64, 63, 66};

bool only_inflicts(const Move& move) {
  constexpr std::array kEffects{Effect::kSleep, Effect::kPoison, Effect::kToxic, Effect::kParalyze};
  return std::ranges::count(kEffects, move.effect) != 0;
}

// Pay Day and Swift are here because of where they fall in the cartridge's list of effects.
bool sets_up(const Move& move) {
  constexpr std::array kEffects{Effect::kRaise,       Effect::kLower,      Effect::kPayDay,
                                Effect::kSwift,       Effect::kConversion, Effect::kHaze,
                                Effect::kHeal,        Effect::kRest,       Effect::kTransform,
                                Effect::kLightScreen, Effect::kReflect};
  return std::ranges::count(kEffects, move.effect) != 0;
}

bool is_alternative(const Move& other, const Move& move) {
  const bool is_fly = other.effect == Effect::kVanish && other.type == Element::kFlying;
  const bool fixed = other.effect >= Effect::kLevelDamage && other.effect <= Effect::kSuperFang;
  return is_fly || fixed || (other.type != move.type && other.power != 0);
}

// The lower, the better liked.
int dislike(const Dex& dex, const Fight& fight, const TrainerClass& trainer, const Move& move) {
  const auto& [player, own] = fight.battle.sides;
  int score = 0;
  if (trainer.spares_the_ailing && only_inflicts(move) &&
      player.monster().ailment != Ailment::kNone)
    score += 5;
  if (trainer.sets_up && fight.foe_turns == 1 && sets_up(move)) --score;
  if (!trainer.minds_types) return score;
  const int halves = dex.against(move.type, player.battler.types).first;
  if (halves > 2) return score - 1;
  const auto better = [&](const MoveSlot& slot) {
    return is_alternative(dex.moves[slot.move], move);
  };
  return halves < 2 && std::ranges::any_of(own.battler.moves, better) ? score + 1 : score;
}

int obedience_limit(const Badges& badges) {
  if (badges[Badge::kEarth]) return kTopLevel;
  if (badges[Badge::kMarsh]) return 70;
  if (badges[Badge::kRainbow]) return 50;
  return badges[Badge::kCascade] ? 30 : 10;
}

}  // namespace

uint8_t roll_foe_move(const Dex& dex, const Fight& fight, const TrainerClass* trainer,
                      Rolls& rolls) {
  const MoveSet& moves = fight.battle.sides[1].battler.moves;
  const uint32_t usable = options(fight.battle, 1).moves;
  InlineList<uint8_t, kMostMoves> liked;
  int best = 0;
  uint32_t weight = 0;
  for (size_t i = 0; i < moves.size(); ++i) {
    if ((usable >> (i + 1)) % 2 == 0) continue;
    const int score =
        trainer == nullptr ? 0 : dislike(dex, fight, *trainer, dex.moves[moves[i].move]);
    if (liked.empty() || score < best) {
      liked.clear();
      best = score;
      weight = 0;
    }
    if (score != best) continue;
    liked.push_back(static_cast<uint8_t>(i));
    weight += kSlotWeights[i];
  }
  if (liked.empty()) return 0;
  // One draw over the allowed slots has the same odds as drawing until one is allowed.
  uint32_t left = rolls.pick(weight);
  const uint8_t* slot = liked.begin();
  for (; left >= kSlotWeights[*slot]; ++slot) left -= kSlotWeights[*slot];
  return *slot + 1;
}

Choice Journey::foe_choice() {
  const Fight& fight = *state_.fight;
  if (fight.ghost) return {Action::kPass};
  const TrainerClass* trainer =
      fight.trainer ? &content_.classes[content_.trainers[fight.trainer].trainer_class] : nullptr;
  return {Action::kMove, roll_foe_move(dex_, fight, trainer, rolls_)};
}

bool Journey::replaces_move(size_t side) {
  return side == 0 ? disobeys() : state_.fight->trainer && trainer_acts();
}

bool Journey::disobeys() {
  const Monster& monster = own().monster();
  const int limit = obedience_limit(state_.badges);
  const bool has_say = own().battler.lock == Lock::kNone && !monster.dormant();
  if (!monster.traded || monster.level <= limit || !has_say) return false;
  if (std::cmp_less(rolls_.pick(monster.level + limit), limit)) return false;
  tell({Topic::kDisobeyed, monster.species});
  return true;
}

bool Journey::trainer_acts() {
  Fight& fight = *state_.fight;
  const TrainerClass& trainer = content_.classes[content_.trainers[fight.trainer].trainer_class];
  if (trainer.tactics.empty() || fight.foe_items >= trainer.items_each) return false;
  Monster& monster = foe().monster();
  const uint32_t bench = foe().standing() & ~(1U << foe().active);
  const uint32_t roll = rolls_.byte();
  const auto tactic = std::ranges::find_if(trainer.tactics, [&](const Tactic& one) {
    return roll < one.chance && (one.item || bench != 0) &&
           (one.hp_below == 0 || monster.hp < monster.max_hp() / one.hp_below) &&
           (!one.if_ailing || monster.ailment != Ailment::kNone);
  });
  if (tactic == trainer.tactics.end()) return false;
  if (!tactic->item) {
    engine().send_out(foe(), std::countr_zero(bench));
    face_new_foe();
    return true;
  }
  ++fight.foe_items;
  const Item& item = content_.items[tactic->item];
  tell({.topic = Topic::kFoeUsedItem,
        .species = monster.species,
        .item = item.id,
        .trainer = fight.trainer});
  if (item.purpose == Purpose::kHeal) {
    treat(item, monster);
  } else {
    use_on_battler(item, foe());
  }
  return true;
}

}  // namespace reprise::gen1
