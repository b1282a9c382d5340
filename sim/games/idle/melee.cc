// Each loop's speed is the length of its chain from one swing to the next, so choices are made with
// masks and minimums, of which no compiler makes a branch.
#include "sim/games/idle/melee.h"

namespace reprise::idle {
namespace {

constexpr int64_t if_negative(int64_t test, int64_t value) { return (test >> 63U) & value; }

// `n` if it is not negative, or else `instead`, which is then the greater.
constexpr int64_t unless_negative(int64_t n, int64_t instead) {
  return static_cast<int64_t>(std::min(static_cast<uint64_t>(n), static_cast<uint64_t>(instead)));
}

// In each cycle the monster swings `sure` times, and perhaps once more. kSure is that number, or -1
// if it is known only at run time.
template <int kSure>
Attacked attack_at(const Attack& plan, std::span<const uint32_t> blows, int64_t* const kill_ticks,
                   int64_t* const foe_ticks) {
  const int64_t swing_ticks = plan.swing_ticks;
  const int64_t speed = plan.foe.speed;
  const int64_t sure = kSure >= 0 ? kSure : swing_ticks / speed;
  const int64_t odd_ticks = swing_ticks % speed;
  const BlowXp* const xp_by_damage = plan.xp_by_damage.data();
  const int64_t* const last_kill = kill_ticks + plan.most_kills;
  // Hitpoints and the wait for a swing are held one short, so that running out is turning negative.
  const int64_t full = plan.foe.hp - 1;
  int64_t hp = plan.fight.hp - 1;
  int64_t wait = plan.fight.swing_in - 1;
  BlowXp room = plan.xp_within_level;
  int64_t now = 0;
  int64_t* kill = kill_ticks;
  int64_t* foe = foe_ticks;
  for (const int64_t damage : blows) {
    const int64_t left = hp - damage;
    int64_t* const next_kill = kill + if_negative(left, 1);
    if (next_kill > last_kill) break;

    for (int64_t i = 0; i <= sure; ++i) foe[i] = now + wait + 1 + (i * speed);
    wait -= odd_ticks;
    foe += sure + if_negative(wait, 1);
    wait = std::max(unless_negative(wait, wait + speed), if_negative(left, speed - 1));

    now += swing_ticks;
    *std::exchange(kill, next_kill) = now;
    const BlowXp& xp = xp_by_damage[std::min(damage, hp + 1)];
    hp = unless_negative(left, full);
    room = {room.style - xp.style, room.hitpoints - xp.hitpoints};
    if ((room.style | room.hitpoints) < 0) break;
  }
  const BlowXp gained{plan.xp_within_level.style - room.style,
                      plan.xp_within_level.hitpoints - room.hitpoints};
  return {now / swing_ticks,
          kill - kill_ticks,
          foe - foe_ticks,
          gained,
          {plan.fight.monster, hp + 1, wait + 1}};
}

// beats() from a fixed tick, by a multiplication. Exact while ticks * period is below 2^63.
class Metronome {
 public:
  Metronome(Tick start, int64_t period)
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

template <bool kRegenerates>
Defended defend_with(const Defence& plan, std::span<const uint32_t> blows,
                     std::span<const int64_t> ticks, int64_t end) {
  const Duel duel = plan.duel;
  Metronome regen(plan.start, kRegenerates ? plan.regen_period : 1);
  // Hitpoints are held as their margin over hunger, whose sign says whether to eat.
  const int64_t full = duel.margin(duel.max_hp);
  const int64_t barely_alive = duel.margin(1);
  int64_t margin = duel.margin(plan.hp);
  int64_t meals_left = plan.most_meals;
  for (size_t i = 0; i < ticks.size(); ++i) {
    // One limit serves for both kinds of healing, as nobody at full health is hungry.
    if constexpr (kRegenerates) margin += regen.until(ticks[i]);
    meals_left -= if_negative(margin, 1);
    margin = mended(margin, if_negative(margin, duel.meal), full) - blows[i];
    if (((margin - barely_alive) | meals_left) < 0) return {i};
  }
  int64_t hp = margin - duel.margin(0);
  if constexpr (kRegenerates) hp = mended(hp, regen.until(end), duel.max_hp);
  return {ticks.size(), hp, plan.most_meals - meals_left};
}

}  // namespace

Attacked attack(const Attack& plan, std::span<const uint32_t> blows, int64_t* kill_ticks,
                int64_t* foe_ticks) {
  switch (plan.swing_ticks / plan.foe.speed) {
    case 0: return attack_at<0>(plan, blows, kill_ticks, foe_ticks);
    case 1: return attack_at<1>(plan, blows, kill_ticks, foe_ticks);
    default: return attack_at<-1>(plan, blows, kill_ticks, foe_ticks);
  }
}

Defended defend(const Defence& plan, std::span<const uint32_t> blows,
                std::span<const int64_t> ticks, int64_t end) {
  return plan.regen_period > 0 ? defend_with<true>(plan, blows, ticks, end)
                               : defend_with<false>(plan, blows, ticks, end);
}

}  // namespace reprise::idle
