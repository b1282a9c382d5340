// Every figure that follows from a state. Stepping, the fast path, the bot and the questions all
// read them here.
#pragma once

#include <span>

#include "sim/games/idle/events.h"
#include "sim/games/idle/luck.h"
#include "sim/kernel/game/game_table.h"

namespace reprise::idle {

inline constexpr Tick kNever = kLastTick * 4;
inline constexpr int64_t kBareSlots = 30;
inline constexpr int64_t kBareCap = 4 * kTicksPerHour;
inline constexpr int64_t kMostWeighed = 10;
inline constexpr Range kAmbushGap{9'000, 36'000};

// The terms on which the hero meets one monster just now.
struct Duel {
  Reach hero;
  Reach foe;
  int64_t max_hp = 0;
  int64_t hungry_below = 0;  // 0 with no food to hand.
  int64_t meal = 0;

  // Whether the hero eats before the monster's swing.
  [[nodiscard]] constexpr bool is_hungry(int64_t hp) const { return hp < hungry_below; }
};

constexpr int64_t mended(int64_t hp, int64_t amount, int64_t max_hp) {
  return std::min(hp + amount, max_hp);
}

// How many multiples of `period` are in (from, to].
constexpr int64_t beats(Tick from, Tick to, int64_t period) {
  return (to.count / period) - (from.count / period);
}

constexpr Tick next_beat(Tick after, int64_t period) {
  return {((after.count / period) + 1) * period};
}

constexpr int64_t quarter_more(int64_t n) { return ((5 * n) + 2) / 4; }

constexpr int64_t road_coins(int64_t drawn) { return quarter_more(drawn); }
constexpr int64_t stolen_in_rout(int64_t coins) { return mul_div_nearest(coins, 5, 100); }

// Tenths of xp for `part` in `whole` of a base, lifted by `rate` in basis points.
constexpr int64_t award(int64_t base, int64_t rate, int64_t part = 1, int64_t whole = 1) {
  return mul_div_nearest(saturating_mul(base, part), rate, kWhole * kFinePerTenth * whole);
}

struct BlowXp {
  int64_t style = 0;
  int64_t hitpoints = 0;
};

// `rates` holds the two skills' xp rates.
constexpr BlowXp blow_xp(const Activity& monster, BlowXp rates, int64_t dealt) {
  return {award(monster.xp, rates.style, dealt, monster.foe.hp),
          award(monster.xp, rates.hitpoints, dealt, 3 * monster.foe.hp)};
}

// A node's cycle with a tool, before it is held to at least one tick.
int64_t cut_ticks(const Activity& node, const Item& tool);

int64_t level_at(const Content& content, int64_t xp_tenths);

// The weight of a fish, which never falls as the draw rises.
int64_t weigh(const Content& content, const Activity& water, int64_t level, Range grams,
              uint32_t draw);
int64_t trophy_line(Range grams);

// The swings that it takes on average to deal `hp`, overkill and misses included.
Fixed swings_to_kill(Reach reach, int64_t hp);
Fixed damage_per_tick(Reach reach, int64_t swing_ticks);

struct Hero {
  const Content& content;
  const State& state;

  // A skill that the pack lacks stays at level 1.
  [[nodiscard]] int64_t level(SkillId skill) const;
  // Tenths that can be gained without a level.
  [[nodiscard]] int64_t xp_within_level(SkillId skill) const;
  [[nodiscard]] int64_t fighting_level() const;
  [[nodiscard]] bool can_wear(const Item& item) const;
  // What the god and the hall give together.
  [[nodiscard]] int64_t perk(PerkKind kind, SkillId skill = {}) const;
  // In basis points of the base.
  [[nodiscard]] int64_t xp_rate(SkillId skill) const;
  [[nodiscard]] int64_t looks() const;
  [[nodiscard]] int64_t cap_ticks() const;

  [[nodiscard]] int64_t stock(ItemId item) const { return item ? state.bank[item] : 0; }
  [[nodiscard]] int64_t stacks() const;
  [[nodiscard]] int64_t capacity() const;
  [[nodiscard]] bool has_free_slot(int64_t freed = 0) const {
    return stacks() - freed < capacity();
  }
  [[nodiscard]] bool stocks_all(const Table& table) const;
  [[nodiscard]] bool has_room(const Table& table) const {
    return stocks_all(table) || has_free_slot();
  }
  [[nodiscard]] bool has_room(const Activity& activity) const;
  [[nodiscard]] int64_t stack_worth(ItemId item) const {
    return saturating_mul(state.bank[item], content.items[item].value);
  }
  [[nodiscard]] int64_t bank_worth() const;
  [[nodiscard]] int64_t wealth() const;

  [[nodiscard]] SkillId skill_of(const Activity& activity) const {
    return activity.work == Work::kFight ? content.style_skills[style()] : activity.skill;
  }
  [[nodiscard]] SkillId finder_of(const Activity& activity) const {
    return activity.work == Work::kFight ? content.style_skills[Style::kMelee] : activity.skill;
  }
  [[nodiscard]] int64_t cycle_ticks(const Activity& activity) const;
  [[nodiscard]] Chance success(const Activity& activity) const;
  [[nodiscard]] Chance doubling(const Activity& activity) const;
  // The start check.
  [[nodiscard]] std::optional<Stopped> obstacle(ActivityId id) const;
  [[nodiscard]] bool fighting() const {
    return state.action && content.activities[state.action->activity].work == Work::kFight;
  }

  // Calls `visit(table, stream, own)` for each table that a success rolls, finds aside. Those that
  // are not the source's own are the god's, which never double.
  template <class Visit>
  void each_table(const Activity& source, Visit visit) const {
    for (size_t i = 0; i < source.drops.size(); ++i) {
      visit(source.drops[i], stream(source, Purpose::kDrop, i), true);
    }
    if (!state.god || source.work != Work::kGather) return;
    const God& god = content.gods[state.god];
    for (size_t i = 0; i < god.extra_drops.size(); ++i) {
      if (god.extra_drops[i].skill != source.skill) continue;
      visit(god.extra_drops[i].table, stream(source, Purpose::kGodDrop, god.dice + i), false);
    }
  }
  // Calls `visit(table, stream)` for each look that a success has for finds.
  template <class Visit>
  void each_look(const Activity& source, Visit visit) const {
    const SkillId finder = finder_of(source);
    if (!finder) return;
    for (int64_t look = 0, count = looks(); look < count; ++look) {
      visit(content.skills[finder].finds, stream(source, Purpose::kFind, look));
    }
  }
  [[nodiscard]] Stream stream(const Activity& source, Purpose purpose, uint64_t ordinal = 0) const {
    return stream_of(state.seed, source.dice, purpose, ordinal);
  }
  [[nodiscard]] Stream weights(const Activity& water, ItemId fish, int64_t ordinal) const {
    return stream(water, Purpose::kWeight, content.items[fish].dice + ordinal);
  }
  [[nodiscard]] int64_t best_grams(ItemId fish) const;

  [[nodiscard]] Style style() const;
  // What is in the ammo slot, if it suits the weapon.
  [[nodiscard]] ItemId ammo() const;
  [[nodiscard]] int64_t max_hp() const;
  // As the ring takes the hero: levels and gear alone.
  [[nodiscard]] Fighter fighter() const;
  [[nodiscard]] Boon boon() const;
  // Ticks between hitpoints regained in a fight, or 0.
  [[nodiscard]] int64_t regen_period() const;
  [[nodiscard]] int64_t healing(ItemId food) const;
  [[nodiscard]] Duel duel(const Foe& foe) const;
  [[nodiscard]] BlowXp blow_rates() const;
  [[nodiscard]] int64_t kill_coins(int64_t drawn) const {
    return state.road.open ? road_coins(drawn) : drawn;
  }
  [[nodiscard]] int64_t ferry_fee(ItemId item) const;
  [[nodiscard]] bool pays_ferry(ItemId item) const {
    return state.combat.pay_ferryman && state.coins >= ferry_fee(item);
  }
  // Something in the bank that the ferryman takes in place of his fee.
  [[nodiscard]] ItemId fare() const;

  [[nodiscard]] AmbusherId ambusher() const;
  // The tick from which an ambush would interrupt the present action.
  [[nodiscard]] Tick ambush_due() const;

  // The first step that is being watched for, if any.
  [[nodiscard]] const FirstStep* next_step() const;
  [[nodiscard]] int64_t progress(const FirstStep& step) const;
  [[nodiscard]] const FirstStep* step_due() const;
};

// On average.
Fixed ticks_to_kill(const Hero& hero, const Foe& foe);

// Why an activity cannot go on, as the end of a sentence about it: "needs 2 Iron ore".
std::string explain(const Content& content, const Stopped& stopped);

}  // namespace reprise::idle
