// The fast path's inner loops for a fight. Until the hero falls, the hero's swings do not depend on
// the monster's, so each side gets a loop of its own. They take their plans by value, so that what
// they write cannot seem to change them.
#pragma once

#include "sim/games/idle/rules.h"

namespace reprise::idle {

// Ticks count from the start of the run.
struct Attack {
  int64_t swing_ticks = 0;
  Foe foe;
  Fight fight;
  std::span<const BlowXp> xp_by_damage;
  BlowXp xp_within_level;
  int64_t most_kills = 0;

  // No fewer than the monster can swing in one cycle of the hero's.
  [[nodiscard]] int64_t foe_swings_a_cycle() const { return (swing_ticks / foe.speed) + 1; }
};

struct Attacked {
  int64_t swings = 0;
  int64_t kills = 0;
  int64_t foe_swings = 0;
  BlowXp xp;
  Fight fight;
};

// Plays swings that roll the given damage. Stops before a kill too many, and after a swing that
// gains a level. Writes the tick of each kill and of each of the monster's swings. `foe_ticks`
// needs room for `foe_swings_a_cycle` for each blow, and one place more.
Attacked attack(Attack plan, std::span<const uint32_t> blows, int64_t* kill_ticks,
                int64_t* foe_ticks);

struct Defence {
  Duel duel;
  int64_t hp = 0;
  int64_t most_meals = 0;
  int64_t regen_period = 0;
  Tick start;
};

struct Defended {
  size_t swings = 0;
  int64_t hp = 0;
  int64_t meals = 0;
};

// Takes the monster's swings at the given ticks, and regenerates up to tick `end`. If a swing would
// kill or need a meal too many, all that holds of the result is the number of those before it.
Defended defend(Defence plan, std::span<const uint32_t> blows, std::span<const int64_t> ticks,
                int64_t end);

}  // namespace reprise::idle
