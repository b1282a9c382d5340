// Expected values, worked from the figures that the rules roll with. Nothing here changes a state.
#pragma once

#include "sim/games/idle/hero.h"

namespace reprise::idle {

// Rates are kept in thousandths, so that a rare drop still has one.
inline constexpr int64_t kMilli = 1'000;

// An activity done without a break, with supplies to hand, at the hero's present levels.
struct Pace {
  int64_t successes = 0;  // An hour, in thousandths. In a fight, kills.
  int64_t failures = 0;   // Likewise. None in a fight.
  int64_t xp = 0;         // Likewise, in the activity's own skill.
};
Pace pace(const Hero& hero, const Activity& activity);

// Thousandths of a unit an hour of each item that comes in. Finds are left out.
std::vector<Stack> yields(const Hero& hero, const Activity& activity, Pace pace);

// Thousandths of a coin an hour: what comes in at its sale value, less a recipe's inputs.
int64_t income(const Hero& hero, const Activity& activity);

// Hitpoints an hour that a monster takes, in thousandths.
int64_t damage_taken(const Hero& hero, const Foe& foe);

// Whether the hero's levels allow it, whatever the bank holds.
bool is_open(const Hero& hero, const Activity& activity);

// The activity with the most xp an hour in a skill among those that `allowed` passes, or none.
template <class Allowed>
ActivityId best_xp(const Hero& hero, SkillId skill, Allowed allowed) {
  ActivityId best;
  int64_t most = -1;
  for (const ActivityId id : hero.content.activities.ids()) {
    const Activity& activity = hero.content.activities[id];
    if (hero.skill_of(activity) != skill || !is_open(hero, activity) || !allowed(id)) continue;
    if (const int64_t xp = pace(hero, activity).xp; xp > most) {
      most = xp;
      best = id;
    }
  }
  return best;
}

// A rough order of the items of one slot, in which nothing ranks lowest.
int64_t merit(const Content& content, ItemId item);

// A hero with no god, hall or gear, and one level in every skill.
State plain_hero(const Content& content, int64_t level);

// Fills every slot with the best item of the pack that suits a style and that `allowed` passes.
template <class Allowed>
void dress(const Content& content, State& state, Style style, Allowed allowed) {
  state.worn = {};
  for (const ItemId id : content.items.ids()) {
    const Item& item = content.items[id];
    const bool styled = item.slot == Slot::kWeapon || item.slot == Slot::kAmmo;
    if (!item.slot || (styled && item.style != style) || !allowed(id)) continue;
    ItemId& worn = state.worn[*item.slot];
    if (merit(content, id) > merit(content, worn)) worn = id;
  }
}

// One level of a climb: the hero that the model assumes, and the best that there is to do.
struct Rung {
  State state;
  ActivityId activity;
  int64_t xp = 0;  // An hour, in thousandths.
};
Rung rung(const Content& content, const Climb& climb, int64_t level);

// Ticks from some xp to the top level, or nothing if a level on the way offers no xp.
std::optional<int64_t> climb_ticks(const Content& content, const Climb& climb, int64_t from_tenths);

// Thousandths of a tick for one hero to come by one of each item, ingredients included, by the
// quickest way open at the hero's levels. kMaxInt64 where there is none.
IdMap<ItemKind, int64_t> effort(const Hero& hero);

// "39.4", to a tenth of an hour.
std::string in_hours(int64_t ticks);

}  // namespace reprise::idle
