#include "sim/games/idle/model.h"

#include "sim/games/idle/rules.h"

namespace reprise::idle {
namespace {

constexpr int64_t kMilliHour = kMilli * kTicksPerHour;
// Ingredients nest no deeper than this in any pack worth the name, and a loop must end somewhere.
constexpr int kDeepestRecipe = 32;

int64_t times(int64_t n, Fixed by) { return mul_div_nearest(n, by.raw, Fixed::kOne); }

// What `rolls` rolls of one drop's table give of it.
int64_t expected(const Table& table, const Drop& drop, int64_t rolls) {
  const int64_t units = saturating_mul(rolls, table.rolls * (drop.qty.least + drop.qty.most));
  return mul_div_nearest(units, drop.weight, 2 * table.total);
}

bool is_made_by(const Content& content, ItemId item, int64_t level) {
  return std::ranges::any_of(content.activities.ids(), [&](ActivityId id) {
    const Activity& recipe = content.activities[id];
    return recipe.level <= level && std::ranges::count(recipe.outputs, item, &Stack::item) > 0;
  });
}

void wear_kit(const Content& content, State& state, const Climb& climb, int64_t level) {
  if (climb.kits.empty() && climb.work != Work::kCraft) {
    const bool melee = climb.skill == content.style_skills[Style::kMelee];
    dress(content, state, melee ? Style::kMelee : Style::kSorcery, [&](ItemId id) {
      const Item& item = content.items[id];
      return item.boost.amount == 0 && Hero{content, state}.can_wear(item) &&
             is_made_by(content, id, level);
    });
  }
  for (const Kit& kit : climb.kits) {
    if (kit.level > level) continue;
    for (const ItemId item : kit.items) state.worn[*content.items[item].slot] = item;
  }
}

// Lowers the effort of whatever one activity gives, and says whether any fell.
bool ease(const Activity& activity, Pace rate, std::span<const Stack> gives,
          IdMap<ItemKind, int64_t>& efforts) {
  // An hour of the activity, and the making of all that it uses in that hour.
  int64_t hour = kMilliHour;
  for (const Stack& input : activity.inputs) {
    if (efforts[input.item] == kMaxInt64) return false;
    add(hour, mul_div(efforts[input.item],
                      saturating_mul(input.qty, rate.successes + rate.failures), kMilli));
  }
  bool fell = false;
  for (const Stack& stack : gives) {
    const int64_t each = mul_div(hour, kMilli, stack.qty);
    fell = fell || each < efforts[stack.item];
    efforts[stack.item] = std::min(efforts[stack.item], each);
  }
  return fell;
}

}  // namespace

Pace pace(const Hero& hero, const Activity& activity) {
  Pace pace;
  if (activity.work == Work::kFight) {
    pace.successes =
        mul_div_nearest(kMilliHour, Fixed::kOne, ticks_to_kill(hero, activity.foe).raw);
  } else {
    const int64_t ticks = hero.cycle_ticks(activity);
    const Fixed chance = hero.success(activity).fraction();
    pace.successes = times(kMilliHour, chance / ticks);
    pace.failures = times(kMilliHour, (Fixed::whole(1) - chance) / ticks);
  }
  const int64_t xp = mul_div_nearest(activity.xp, hero.xp_rate(hero.skill_of(activity)), kWhole);
  pace.xp = mul_div_nearest(pace.successes, xp, kWhole);
  return pace;
}

std::vector<Stack> yields(const Hero& hero, const Activity& activity, Pace pace) {
  std::vector<Stack> all;
  const int64_t doubled = times(pace.successes, hero.doubling(activity).fraction());
  hero.each_table(activity, [&](const Table& table, Stream /*picks*/, bool own) {
    for (const Drop& drop : table.drops) {
      merge(all, drop.item, expected(table, drop, pace.successes + (own ? doubled : 0)));
    }
  });
  for (const Stack& made : activity.outputs) {
    merge(all, made.item, saturating_mul(made.qty, pace.successes));
  }
  for (const Stack& spoilt : activity.fail_outputs) {
    merge(all, spoilt.item, saturating_mul(spoilt.qty, pace.failures));
  }
  return all;
}

int64_t worth(const Content& content, std::span<const Stack> stacks) {
  int64_t sum = 0;
  for (const Stack& stack : stacks)
    add(sum, saturating_mul(stack.qty, content.items[stack.item].value));
  return sum;
}

int64_t xp_per_hour(const Hero& hero, const Activity& activity) { return pace(hero, activity).xp; }

int64_t income(const Hero& hero, const Activity& activity) {
  const Pace rate = pace(hero, activity);
  const Range coins = activity.foe.coins;
  const int64_t loot = mul_div_nearest(
      rate.successes, hero.kill_coins(kMilli * (coins.least + coins.most)), 2 * kMilli);
  return saturating_add(worth(hero.content, yields(hero, activity, rate)), loot) -
         saturating_mul(worth(hero.content, activity.inputs), rate.successes + rate.failures);
}

int64_t damage_taken(const Hero& hero, const Foe& foe) {
  const int64_t period = hero.regen_period();
  const int64_t taken = times(kMilliHour, damage_per_tick(hero.duel(foe).foe, foe.speed));
  return std::max<int64_t>(taken - (period > 0 ? kMilliHour / period : 0), 0);
}

std::optional<int64_t> cycles_supplied(const Hero& hero, const Activity& activity) {
  std::optional<int64_t> cycles;
  for (const Stack& input : activity.inputs) {
    cycles = std::min(cycles.value_or(kMaxInt64), hero.stock(input.item) / input.qty);
  }
  return cycles;
}

bool gives(const Activity& activity, ItemId item) {
  return std::ranges::count(activity.outputs, item, &Stack::item) > 0 ||
         std::ranges::any_of(activity.drops, [&](const Table& table) {
           return is_sure(table) && table.drops.front().item == item;
         });
}

bool is_open(const Hero& hero, const Activity& activity) {
  return hero.level(hero.skill_of(activity)) >= activity.level &&
         std::ranges::all_of(activity.needs, [&](const Requirement& need) {
           return hero.level(need.skill) >= need.level;
         });
}

int64_t merit(const Content& content, ItemId item) {
  if (!item) return kMinInt64;
  const Item& it = content.items[item];
  return (2 * it.attack) + (4 * it.strength) + it.defence - (4 * it.speed) + it.gather +
         (it.boost.amount / 100);
}

State plain_hero(const Content& content, int64_t level) {
  State state = new_hero(content, 0);
  const int64_t xp =
      content.curve[static_cast<size_t>(std::clamp<int64_t>(level, 1, content.top_level()) - 1)];
  for (const SkillId skill : state.xp_tenths.ids()) state.xp_tenths[skill] = xp;
  state.combat.hp = Hero{content, state}.max_hp();
  return state;
}

State climber(const Content& content, const Climb& climb, int64_t level) {
  State state = plain_hero(content, level);
  wear_kit(content, state, climb, level);
  return state;
}

bool is_part_of(const Climb& climb, const Activity& activity) {
  return activity.work == climb.work && !activity.quick &&
         (climb.category.empty() || activity.category == climb.category);
}

ActivityId next_rung(const Hero& hero, const Climb& climb) {
  return best_by(hero, climb.skill, xp_per_hour,
                 [&](ActivityId id) { return is_part_of(climb, hero.content.activities[id]); });
}

std::optional<int64_t> climb_ticks(const Content& content, const Climb& climb, int64_t from) {
  int64_t ticks = 0;
  for (int64_t level = from; level < content.top_level(); ++level) {
    const State state = climber(content, climb, level);
    const Hero hero{content, state};
    const ActivityId best = next_rung(hero, climb);
    const int64_t rate = best ? xp_per_hour(hero, content.activities[best]) : 0;
    if (rate == 0) return std::nullopt;
    add(ticks, mul_div_nearest(hero.xp_within_level(climb.skill) + 1, kMilliHour / 10, rate));
  }
  return ticks;
}

IdMap<ItemKind, int64_t> effort(const Hero& hero) {
  struct Way {
    const Activity* activity;
    Pace rate;
    std::vector<Stack> gives;
  };
  std::vector<Way> ways;
  for (const ActivityId id : hero.content.activities.ids()) {
    const Activity& activity = hero.content.activities[id];
    if (!is_open(hero, activity)) continue;
    const Pace rate = pace(hero, activity);
    ways.push_back({&activity, rate, yields(hero, activity, rate)});
  }
  IdMap<ItemKind, int64_t> efforts(hero.content.items.size());
  for (const ItemId item : efforts.ids()) efforts[item] = kMaxInt64;
  bool fell = true;
  for (int depth = 0; fell && depth < kDeepestRecipe; ++depth) {
    fell = false;
    for (const Way& way : ways) fell = ease(*way.activity, way.rate, way.gives, efforts) || fell;
  }
  return efforts;
}

std::string in_hours(int64_t ticks) {
  const int64_t tenths = mul_div_nearest(ticks, 10, kTicksPerHour);
  return cat(tenths / 10, '.', tenths % 10);
}

}  // namespace reprise::idle
