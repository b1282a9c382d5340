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

// Hitpoints an hour that a monster takes, less those that a boon gives back, in thousandths.
int64_t damage_taken(const Hero& hero, const Foe& foe);

constexpr int64_t in_bp(Chance chance) { return (chance.fraction() * kWhole).round(); }

// How many cycles the bank has the inputs for, or nothing if the activity takes none.
std::optional<int64_t> cycles_supplied(const Hero& hero, const Activity& activity);

// Whether every success gives the item.
bool gives(const Activity& activity, ItemId item);

// Whether the hero's levels allow it, whatever the bank holds.
bool is_open(const Hero& hero, const Activity& activity);

// Thousandths of a point an hour.
int64_t xp_per_hour(const Hero& hero, const Activity& activity);

using Measure = int64_t (*)(const Hero&, const Activity&);

// Of a skill's open activities that `allowed` passes, the one that measures highest, or none.
template <class Allowed>
ActivityId best_by(const Hero& hero, SkillId skill, Measure measure, Allowed allowed) {
  ActivityId best;
  int64_t most = 0;
  for (const ActivityId id : hero.content.activities.ids()) {
    const Activity& activity = hero.content.activities[id];
    if (hero.skill_of(activity) != skill || !is_open(hero, activity) || !allowed(id)) continue;
    if (const int64_t figure = measure(hero, activity); !best || figure > most) {
      most = figure;
      best = id;
    }
  }
  return best;
}

// At sale value.
int64_t worth(const Content& content, std::span<const Stack> stacks);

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

// The hero that the model assumes at one level of a climb, and the best xp open to them.
State climber(const Content& content, const Climb& climb, int64_t level);
bool is_part_of(const Climb& climb, const Activity& activity);
ActivityId next_rung(const Hero& hero, const Climb& climb);

// Ticks from a level to the top, or nothing if a level on the way offers no xp.
std::optional<int64_t> climb_ticks(const Content& content, const Climb& climb, int64_t from);

// Thousandths of a tick for one hero to come by one of each item, ingredients included, by the
// quickest way open at the hero's levels. kMaxInt64 where there is none.
IdMap<ItemKind, int64_t> effort(const Hero& hero);

// "39.4", to a tenth of an hour.
std::string in_hours(int64_t ticks);

}  // namespace reprise::idle
