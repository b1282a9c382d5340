// These loops call the rules that fight.cc does, and restate the order in which it calls them.
// "advance equals stepping on random packs", in tests/games/idle/advance_test.cc, holds them equal.
#include "sim/games/idle/melee.h"

namespace reprise::idle {
namespace {

// Restates `beats` from a fixed tick, with a multiplication in place of the division. It is exact
// while ticks * period is below 2^63.
class BeatCounter {
 public:
  BeatCounter(Tick start, int64_t period)
      : phase_(start.count % period), inverse_(((uint64_t{1} << 63U) / period) + 1) {}

  // How many have come since it was last asked.
  int64_t until(int64_t tick) {
    const auto total = static_cast<int64_t>(multiply_wide(2 * (phase_ + tick), inverse_).high);
    return total - std::exchange(counted_, total);
  }

 private:
  int64_t phase_;
  uint64_t inverse_;
  int64_t counted_ = 0;
};

}  // namespace

// Restates the order of `face_monster` and `swing_at_monster`.
Attacked attack(const Attack plan, std::span<const uint32_t> blows, int64_t* kill_ticks,
                int64_t* foe_ticks) {
  const int64_t most_foe_swings = plan.foe_swings_a_cycle();
  Fight fight = plan.fight;
  BlowXp xp_left = plan.xp_within_level;
  int64_t now = 0;
  int64_t* kill_tick = kill_ticks;
  int64_t* foe_tick = foe_ticks;
  for (const int64_t damage : blows) {
    const bool kills = damage >= fight.hp;
    if (kill_tick == kill_ticks + plan.most_kills && kills) break;

    // The monster's clock runs. Each swing that it might make is written, and those due are kept.
    // There are seldom more than two.
    foe_tick[0] = now + fight.swing_in;
    foe_tick[1] = foe_tick[0] + plan.foe.speed;
    for (int64_t i = 2; i < most_foe_swings; ++i) foe_tick[i] = foe_tick[i - 1] + plan.foe.speed;
    foe_tick += swings_due(fight, plan.foe, plan.swing_ticks);
    now += plan.swing_ticks;

    // The hero swings, and learns from what was dealt.
    const BlowXp& xp = plan.xp_by_damage[static_cast<size_t>(wound_monster(fight, damage))];
    xp_left = {xp_left.style - xp.style, xp_left.hitpoints - xp.hitpoints};

    // Another monster takes the place of one that falls.
    if (kills) {
      *kill_tick++ = now;
      fight = fresh_fight(fight.monster, plan.foe);
    }
    if (xp_left.style < 0 || xp_left.hitpoints < 0) break;
  }
  return {.swings = now / plan.swing_ticks,
          .kills = kill_tick - kill_ticks,
          .foe_swings = foe_tick - foe_ticks,
          .xp = {plan.xp_within_level.style - xp_left.style,
                 plan.xp_within_level.hitpoints - xp_left.hitpoints},
          .fight = fight};
}

// Restates the order of `face_monster` and `take_blow`: regenerate, eat if hungry, take the blow.
Defended defend(const Defence plan, std::span<const uint32_t> blows, std::span<const int64_t> ticks,
                int64_t end) {
  const Duel& duel = plan.duel;
  const bool regenerates = plan.regen_period > 0;
  BeatCounter regained(plan.start, regenerates ? plan.regen_period : 1);
  int64_t hp = plan.hp;
  int64_t meals = 0;
  for (size_t i = 0; i < ticks.size(); ++i) {
    if (regenerates) hp = mended(hp, regained.until(ticks[i]), duel.max_hp);

    const bool eats = duel.is_hungry(hp);
    meals += eats ? 1 : 0;
    hp = mended(hp, eats ? duel.meal : 0, duel.max_hp);

    hp -= blows[i];
    if (hp <= 0 || meals > plan.most_meals) return {i};
  }
  if (regenerates) hp = mended(hp, regained.until(end), duel.max_hp);
  return {ticks.size(), hp, meals};
}

}  // namespace reprise::idle
