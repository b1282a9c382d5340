// The fast path. It passes over ticks in which only clocks move, and plays runs of quiet cycles
// (see hauls.h) in batches. Whatever else happens, it hands that tick to Game::step.
#include "sim/games/idle/game.h"
#include "sim/games/idle/hauls.h"

namespace reprise::idle {
namespace {

// Fewer cycles than this are quicker stepped than planned.
constexpr int64_t kSmallestBatch = 8;
constexpr int64_t kLargestXpTable = 1 << 14;

// A fight in the few numbers that quiet swings change. Ticks count from the start of the batch.
struct Melee {
  int64_t hp = 0;
  int64_t foe_hp = 0;
  int64_t foe_due = 0;
  int64_t regen_due = 0;
  int64_t swings = 0;
  int64_t foe_swings = 0;
  int64_t hits = 0;
  int64_t kills = 0;
  int64_t meals = 0;
  BlowXp xp;
};

// What a batch of swings is played with, and how far it may go.
struct MeleePlan {
  Duel duel;
  Foe foe;
  int64_t swing_ticks = 0;
  int64_t regen_period = 0;
  std::span<const uint32_t> hero_dice;
  std::span<const uint32_t> foe_dice;
  std::span<const BlowXp> xp_by_damage;
  int64_t most_kills = 0;
  int64_t most_meals = 0;
  BlowXp most_xp;
};

void regenerate(const MeleePlan& plan, Melee& melee, int64_t until) {
  for (; melee.regen_due <= until; melee.regen_due += plan.regen_period) {
    melee.hp = mended(melee.hp, 1, plan.duel.max_hp);
  }
}

// Plays the monster's swings up to a tick, and says whether all were quiet.
bool take_blows(const MeleePlan& plan, Melee& melee, int64_t until) {
  for (; melee.foe_due <= until; melee.foe_due += plan.foe.speed) {
    const auto at = static_cast<size_t>(2 * melee.foe_swings++);
    if (at == plan.foe_dice.size()) return false;
    regenerate(plan, melee, melee.foe_due);
    const bool eats = plan.duel.hungry(melee.hp);
    melee.meals += int64_t{eats};
    melee.hp = mended(melee.hp, int64_t{eats} * plan.duel.meal, plan.duel.max_hp) -
               plan.duel.foe.damage(plan.foe_dice[at], plan.foe_dice[at + 1]);
    if (melee.hp <= 0 || melee.meals > plan.most_meals) return false;
  }
  return true;
}

// Stops before the first cycle that is not quiet. Hits and kills are too random to branch on.
Melee trade_blows(const MeleePlan plan, Melee melee) {
  int64_t now = 0;
  for (size_t at = 0; at < plan.hero_dice.size(); at += 2) {
    Melee next = melee;
    now += plan.swing_ticks;
    if (!take_blows(plan, next, now)) break;
    const int64_t dealt =
        std::min(plan.duel.hero.damage(plan.hero_dice[at], plan.hero_dice[at + 1]), next.foe_hp);
    const BlowXp xp = plan.xp_by_damage[static_cast<size_t>(dealt)];
    next.xp = {next.xp.style + xp.style, next.xp.hitpoints + xp.hitpoints};
    next.hits += int64_t{dealt > 0};
    const int64_t killed{dealt == next.foe_hp};
    next.kills += killed;
    next.foe_hp += (-killed & plan.foe.hp) - dealt;
    next.foe_due += -killed & (now + plan.foe.speed - next.foe_due);
    if (next.kills > plan.most_kills || next.xp.style > plan.most_xp.style ||
        next.xp.hitpoints > plan.most_xp.hitpoints) {
      break;
    }
    ++next.swings;
    melee = next;
  }
  regenerate(plan, melee, melee.swings * plan.swing_ticks);
  return melee;
}

class FastPath {
 public:
  FastPath(Context& context, State& state, Tick last)
      : context_(context), content_(context.content), state_(state), last_(last) {}

  void run() {
    while (context_.tick < last_) {
      if (hero_.step_due() == nullptr) {
        if (state_.action && state_.action->elapsed_ticks == 0) batch();
        if (context_.tick == last_) return;
        skip_to(next_event() - Tick{1});
      }
      ++context_.tick;
      Game::step(context_, state_);
    }
  }

 private:
  [[nodiscard]] const Activity& activity() const {
    return content_.activities[state_.action->activity];
  }
  [[nodiscard]] bool monster_is_up() const {
    return state_.combat.fight && state_.combat.fight->monster == state_.action->activity;
  }

  // The first tick in which more than clocks may move.
  [[nodiscard]] Tick next_event() const {
    const Tick now = context_.tick;
    if (!state_.action) return last_;
    Tick next =
        std::min(last_, now + Tick{state_.action->duration_ticks - state_.action->elapsed_ticks});
    if (!hero_.fighting()) return std::clamp(hero_.ambush_due(), now + Tick{1}, next);
    if (!monster_is_up()) return now + Tick{1};
    next = std::min(next, now + Tick{state_.combat.fight->swing_in});
    if (const int64_t period = hero_.regen_period()) next = std::min(next, next_beat(now, period));
    const int64_t favour = state_.combat.favour;
    if (favour == 0 && hero_.stock(state_.combat.offering) == 0) return next;
    return std::min(next, last_quiet_second(std::max<int64_t>(favour - 1, 0)) + Tick{1});
  }

  // The last tick before favour has drained for more than `seconds`.
  [[nodiscard]] Tick last_quiet_second(int64_t seconds) const {
    return next_beat(context_.tick, kTicksPerSecond) +
           Tick{(std::min(seconds, kLastTick.count) * kTicksPerSecond) - 1};
  }

  // Does what time alone does to the hero.
  void pass_to(Tick to) {
    if (!hero_.fighting()) {
      rest(content_, state_, context_.tick, to);
    } else {
      drain_favour(context_, state_, beats(context_.tick, to, kTicksPerSecond));
    }
    context_.tick = to;
  }

  void skip_to(Tick to) {
    const int64_t ticks = (to - context_.tick).count;
    if (ticks == 0) return;
    if (state_.action) state_.action->elapsed_ticks += ticks;
    if (hero_.fighting()) state_.combat.fight->swing_in -= ticks;
    pass_to(to);
  }

  // Whole cycles that end by a tick, short of the last of a count.
  [[nodiscard]] int64_t cycles_until(Tick end) const {
    const Action& action = *state_.action;
    const int64_t cycles = (std::min(end, last_) - context_.tick).count / action.duration_ticks;
    return action.remaining > 0 ? std::min(cycles, action.remaining - 1) : cycles;
  }

  void finish_cycles(int64_t cycles, int64_t successes) {
    count_cycles(content_, state_, cycles, successes);
    pass_to(context_.tick + Tick{cycles * state_.action->duration_ticks});
  }

  // Called as a cycle begins. Quiet cycles cannot change the start check, so it is made once.
  void batch() {
    const Action& action = *state_.action;
    if (cycles_until(last_) < kSmallestBatch ||
        action.duration_ticks != hero_.cycle_ticks(activity()) || hero_.obstacle(action.activity)) {
      return;
    }
    hauls_.plan();
    if (activity().work != Work::kFight) {
      batch_work();
    } else if (monster_is_up()) {
      batch_fight();
    }
  }

  // Cycles after which every input is still more than enough for another.
  [[nodiscard]] int64_t cycles_supplied() const {
    int64_t cycles = kMaxInt64;
    for (const Stack& input : activity().inputs) {
      cycles = std::min(cycles, ((state_.bank[input.item] - 1) / input.qty) - 1);
    }
    return cycles;
  }

  [[nodiscard]] bool are_quiet(std::span<const Stack> stacks) const {
    return std::ranges::all_of(stacks,
                               [&](const Stack& stack) { return hauls_.is_quiet(stack.item); });
  }

  void batch_work() {
    const ActivityId id = state_.action->activity;
    const Activity& work = activity();
    const Chance chance = hero_.success(work);
    const int64_t xp = award(work.xp, hero_.xp_rate(work.skill));
    const Tick end = hero_.ambush_due() - Tick{1};
    for (bool more = true; more;) {
      const int64_t most = std::min(cycles_until(end), cycles_supplied());
      if (most <= 0 || !are_quiet(work.outputs)) return;
      const int64_t ahead = cycles_until(last_);
      Stretch successes = Stretch::ahead(state_.counts.successes[id], ahead);
      successes.count =
          std::min({successes.count, most, xp > 0 ? hero_.xp_within_level(work.skill) / xp : most});
      successes.count = hauls_.count_quiet(successes);

      Stretch cycles = successes;
      more = successes.count == successes.reach;
      if (!chance.certain()) {
        cycles = Stretch::ahead(state_.counts.cycles(id), ahead);
        cycles.count = std::min(cycles.count, most);
        try_cycles(chance, cycles, successes);
        more = cycles.count == cycles.reach || successes.count == successes.reach;
      }
      craft(state_, work, successes.count, cycles.count - successes.count);
      hauls_.collect(successes);
      gain_xp(state_, work.skill, xp * successes.count);
      finish_cycles(cycles.count, successes.count);
    }
  }

  // Shortens both stretches until the one holds exactly the other's successes.
  void try_cycles(Chance chance, Stretch& cycles, Stretch& successes) {
    auto draws = cycles.on(cycle_tape_, hero_.stream(activity(), Purpose::kSuccess));
    if (!are_quiet(activity().fail_outputs)) draws = draws.first(seek(draws, 0, chance.bound));
    // No run of n cycles can hold more than n successes.
    size_t tried = 0;
    int64_t passed = 0;
    while (tried < draws.size() && passed < successes.count) {
      const size_t run =
          std::min(draws.size() - tried, static_cast<size_t>(successes.count - passed));
      passed += count_passes(draws.subspan(tried, run), chance);
      tried += run;
    }
    while (tried < draws.size() && !chance.passes(draws[tried])) ++tried;
    cycles.count = static_cast<int64_t>(tried);
    successes.count = passed;
  }

  // Units that can go and still leave a stack.
  [[nodiscard]] int64_t spare(ItemId item) const {
    return std::max<int64_t>(hero_.stock(item) - 1, 0);
  }

  // How much can be added to what the next first step counts, if it counts this, short of its goal.
  [[nodiscard]] int64_t short_of_step(Goal goal, ActivityId monster = {}) const {
    const FirstStep* step = hero_.next_step();
    const bool counted = step != nullptr && step->goal == goal && step->monster == monster;
    return counted ? step->count - hero_.progress(*step) - 1 : kMaxInt64;
  }

  // The last tick through which the boon is sure to stay as it is, on spare offerings alone.
  [[nodiscard]] Tick boon_steady_until() const {
    const Combat& combat = state_.combat;
    if (combat.favour == 0) return hero_.stock(combat.offering) == 0 ? last_ : context_.tick;
    const int64_t burnt = std::min(spare(combat.offering), short_of_step(Goal::kOffer));
    const int64_t each = combat.offering ? content_.items[combat.offering].favour : 0;
    return last_quiet_second(saturating_add(combat.favour - 1, saturating_mul(burnt, each)));
  }

  // Spare units could be counted twice if one item were put to two uses.
  [[nodiscard]] bool supplies_overlap() const {
    const ItemId food = state_.combat.food;
    const ItemId offering = state_.combat.offering;
    return (food && (food == offering || food == hero_.ammo())) ||
           (offering && offering == hero_.ammo());
  }

  // Rates change only with gear, the god or the hall, so the table lasts as long as the monster.
  std::span<const BlowXp> xp_by_damage(int64_t most) {
    if (std::exchange(tabled_, &activity()) != &activity()) xp_table_.clear();
    const BlowXp rates = hero_.blow_rates();
    while (std::ssize(xp_table_) <= most) {
      xp_table_.push_back(blow_xp(activity(), rates, std::ssize(xp_table_)));
    }
    return xp_table_;
  }

  void batch_fight() {
    MeleePlan plan{hero_.duel(activity().foe), activity().foe, state_.action->duration_ticks,
                   hero_.regen_period()};
    const int64_t hardest = std::min<int64_t>(plan.duel.hero.max_hit, plan.foe.hp);
    if (hardest > std::min(kLargestXpTable, cycles_until(last_) * kSmallestBatch) ||
        supplies_overlap()) {
      return;
    }
    plan.xp_by_damage = xp_by_damage(hardest);
    while (fight_page(plan)) {
    }
  }

  // Says whether it stopped only for want of dice.
  bool fight_page(MeleePlan& plan) {
    const ActivityId id = state_.action->activity;
    const Activity& monster = activity();
    const int64_t ahead = cycles_until(last_);
    Stretch swings = Stretch::ahead(state_.counts.cycles(id), ahead);
    swings.count = std::min({swings.count, cycles_until(boon_steady_until()),
                             hero_.ammo() ? spare(hero_.ammo()) : kMaxInt64});
    if (swings.count <= 0) return false;
    Stretch kills = Stretch::ahead(state_.counts.successes[id], ahead);
    kills.count = std::min({kills.count, swings.count, short_of_step(Goal::kKill, id)});
    const Stretch blows = Stretch::ahead(state_.counts.monster_swings[id],
                                         ((last_ - context_.tick).count / plan.foe.speed) + 1);
    plan.hero_dice = swings.on(cycle_tape_, hero_.stream(monster, Purpose::kHeroSwing), 2);
    plan.foe_dice = blows.on(foe_tape_, hero_.stream(monster, Purpose::kFoeSwing), 2);
    plan.most_kills = hauls_.count_quiet(kills);
    plan.most_meals = spare(state_.combat.food);
    plan.most_xp = {hero_.xp_within_level(hero_.skill_of(monster)),
                    hero_.xp_within_level(content_.hitpoints)};

    const Fight& fight = *state_.combat.fight;
    const Tick regen = plan.regen_period > 0 ? next_beat(context_.tick, plan.regen_period) : kNever;
    const Melee melee = trade_blows(
        plan, {state_.combat.hp, fight.hp, fight.swing_in, (regen - context_.tick).count});
    kills.count = melee.kills;
    commit(melee, kills);
    return melee.swings > 0 && (melee.swings == swings.reach || melee.kills == kills.reach ||
                                melee.foe_swings == blows.reach);
  }

  void commit(const Melee& melee, Stretch kills) {
    Combat& combat = state_.combat;
    combat.hp = melee.hp;
    combat.fight->hp = melee.foe_hp;
    combat.fight->swing_in = melee.foe_due - (melee.swings * state_.action->duration_ticks);
    state_.counts.monster_swings[combat.fight->monster] += melee.foe_swings;
    if (melee.meals > 0) state_.bank[combat.food] -= melee.meals;
    use_ammo(content_, state_, melee.hits);
    gain_blow_xp(content_, state_, melee.xp);
    hauls_.collect(kills);
    if (const Range purse = activity().foe.coins; purse.most > 0) {
      int64_t coins = 0;
      for (const uint32_t draw : kills.on(coin_tape_, hero_.stream(activity(), Purpose::kCoins))) {
        coins += hero_.kill_coins(within(purse, draw));
      }
      earn(state_, coins);
    }
    finish_cycles(melee.swings, melee.kills);
  }

  Context& context_;
  const Content& content_;
  State& state_;
  Tick last_;
  Hero hero_{content_, state_};
  Hauls hauls_{context_, state_};
  Tape cycle_tape_;
  Tape foe_tape_;
  Tape coin_tape_;
  const Activity* tabled_ = nullptr;
  std::vector<BlowXp> xp_table_;
};

}  // namespace

void Game::advance(Context& context, State& state, Tick count) {
  FastPath(context, state, context.tick + count).run();
}

}  // namespace reprise::idle
