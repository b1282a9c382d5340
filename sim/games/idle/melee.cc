#include "sim/games/idle/melee.h"

namespace reprise::idle {
namespace {

// `value` if the condition holds, or else 0. As a mask, so that no compiler makes a branch of it.
constexpr int64_t only_if(bool condition, int64_t value) { return -int64_t{condition} & value; }

// With kSteps of 0, the monster can swing any number of times in a cycle.
template <int kSteps>
Attacked attack_at(const Attack& plan, std::span<const uint32_t> dice, int64_t* const kill_ticks,
                   int64_t* const foe_ticks) {
  const Reach reach = plan.reach;
  const int64_t swing_ticks = plan.swing_ticks;
  const int64_t speed = plan.foe.speed;
  const int64_t full = plan.foe.hp;
  const int64_t steps = kSteps > 0 ? kSteps : plan.foe_swings_a_cycle();
  const BlowXp* const xp_by_damage = plan.xp_by_damage.data();
  const int64_t* const last_kill = kill_ticks + plan.most_kills;
  BlowXp room = plan.xp_within_level;
  int64_t hp = plan.fight.hp;
  int64_t due = plan.fight.swing_in;
  int64_t now = 0;
  int64_t hits = 0;
  int64_t* kill = kill_ticks;
  int64_t* foe = foe_ticks;
  for (const uint32_t *draw = dice.data(), *end = draw + dice.size(); draw != end; draw += 2) {
    const int64_t dealt = std::min(reach.damage(draw[0], draw[1]), hp);
    const bool killed = dealt == hp;
    if (kill + int64_t{killed} > last_kill) break;
    now += swing_ticks;
    for (int64_t step = 0; step < steps; ++step) {
      const bool swings = due <= now;
      *foe = due;
      foe += int64_t{swings};
      due += only_if(swings, speed);
    }
    *kill = now;
    kill += int64_t{killed};
    hits += int64_t{dealt > 0};
    hp += only_if(killed, full) - dealt;
    due = std::max(due, only_if(killed, now + speed));
    room.style -= xp_by_damage[dealt].style;
    room.hitpoints -= xp_by_damage[dealt].hitpoints;
    if ((room.style | room.hitpoints) < 0) break;
  }
  return {
      now / swing_ticks,
      hits,
      kill - kill_ticks,
      foe - foe_ticks,
      {plan.xp_within_level.style - room.style, plan.xp_within_level.hitpoints - room.hitpoints},
      {plan.fight.monster, hp, due - now}};
}

template <bool kRegenerates>
Defended defend_with(const Defence& plan, std::span<const uint32_t> dice,
                     std::span<const int64_t> ticks, int64_t end) {
  const Duel duel = plan.duel;
  int64_t hp = plan.hp;
  int64_t meals = 0;
  int64_t regained = 0;
  const auto regenerate = [&](int64_t tick) {
    if constexpr (kRegenerates) {
      const int64_t total = beats(plan.start, plan.start + Tick{tick}, plan.regen_period);
      hp = mended(hp, total - std::exchange(regained, total), duel.max_hp);
    }
  };
  for (size_t i = 0; i < ticks.size(); ++i) {
    regenerate(ticks[i]);
    const bool eats = duel.hungry(hp);
    meals += int64_t{eats};
    hp = mended(hp, only_if(eats, duel.meal), duel.max_hp) -
         duel.foe.damage(dice[2 * i], dice[(2 * i) + 1]);
    if (hp <= 0 || meals > plan.most_meals) return {i};
  }
  regenerate(end);
  return {ticks.size(), hp, meals};
}

}  // namespace

Attacked attack(const Attack& plan, std::span<const uint32_t> dice, int64_t* kill_ticks,
                int64_t* foe_ticks) {
  switch (plan.foe_swings_a_cycle()) {
    case 1: return attack_at<1>(plan, dice, kill_ticks, foe_ticks);
    case 2: return attack_at<2>(plan, dice, kill_ticks, foe_ticks);
    default: return attack_at<0>(plan, dice, kill_ticks, foe_ticks);
  }
}

Defended defend(const Defence& plan, std::span<const uint32_t> dice, std::span<const int64_t> ticks,
                int64_t end) {
  return plan.regen_period > 0 ? defend_with<true>(plan, dice, ticks, end)
                               : defend_with<false>(plan, dice, ticks, end);
}

}  // namespace reprise::idle
