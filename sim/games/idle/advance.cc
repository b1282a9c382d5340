// The fast path. It passes over ticks in which only clocks move, and plays runs of quiet cycles
// (see hauls.h) in passes, each of which may end in a level. Whatever else happens, it hands that
// tick to Game::step.
//
// It calls the rules of rules.h and hero.h with counts. Where it has to restate one, a comment says
// which, and "advance equals stepping on random packs", in tests/games/idle/advance_test.cc, holds
// the two equal.
#include "sim/games/idle/game.h"
#include "sim/games/idle/hauls.h"
#include "sim/games/idle/melee.h"
#include "sim/games/idle/tally.h"

namespace reprise::idle {
namespace {

// Fewer cycles than this are quicker stepped than planned.
constexpr int64_t kSmallestBatch = 8;
// On one plan. No pack can take a stack from quiet to saturated in so few.
constexpr int kMostPasses = 64;
// Fights beyond these would need large tables, and are stepped.
constexpr int64_t kHardestBlow = 1 << 14;
constexpr int64_t kMostFoeSwingsACycle = 64;

struct Run {
  int64_t cycles = 0;
  int64_t successes = 0;
};

// The shortest run of the draws that holds `wanted` passes, or all of them.
Run run_to_pass(std::span<const uint32_t> draws, Chance chance, int64_t wanted) {
  Run run;
  // No n cycles can hold more than n successes, so these leaps never overshoot.
  while (run.cycles < std::ssize(draws) && run.successes < wanted) {
    const int64_t leap = std::min<int64_t>(std::ssize(draws) - run.cycles, wanted - run.successes);
    run.successes += count_passes(
        draws.subspan(static_cast<size_t>(run.cycles), static_cast<size_t>(leap)), chance);
    run.cycles += leap;
  }
  return run;
}

// Restates which draws `swing` reads.
std::span<const uint32_t> blows_of(Reach reach, std::span<const uint32_t> draws,
                                   std::vector<uint32_t>& buffer) {
  const std::span<uint32_t> damage = room_for(buffer, draws.size() / 2);
  strike(reach, draws, damage);
  return damage;
}

class FastPath {
 public:
  FastPath(Context& context, State& state, Tick last)
      : context_(context), content_(context.content), state_(state), last_(last) {}

  void run() {
    while (context_.tick < last_) {
      if (state_.action && state_.action->elapsed_ticks == 0 && hero_.step_due() == nullptr)
        batch();
      if (context_.tick == last_) return;
      if (hero_.step_due() == nullptr) skip_to(next_event() - Tick{1});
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

  // The first tick in which more than clocks may move. Restates when `Game::step`, `face_monster`
  // and `end_tick` act.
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

  // The last tick before favour has drained for more than `seconds`. Restates that `face_monster`
  // drains it on each whole second.
  [[nodiscard]] Tick last_quiet_second(int64_t seconds) const {
    return next_beat(context_.tick, kTicksPerSecond) +
           Tick{(std::min(seconds, kLastTick.count) * kTicksPerSecond) - 1};
  }

  // Does what time alone does to the hero, in the place of `end_tick` or `face_monster`.
  void pass_to(Tick to) {
    if (!hero_.fighting()) {
      rest(content_, state_, context_.tick, to);
    } else {
      drain_favour(context_, state_, beats(context_.tick, to, kTicksPerSecond));
    }
    context_.tick = to;
  }

  // Nothing falls due on the way, so the clocks of the cycle and the monster only count.
  void skip_to(Tick to) {
    const int64_t ticks = (to - context_.tick).count;
    if (ticks == 0) return;
    if (state_.action) state_.action->elapsed_ticks += ticks;
    if (hero_.fighting()) state_.combat.fight->swing_in -= ticks;
    pass_to(to);
  }

  // Whole cycles that end by a tick, short of the last of a count, which `complete_cycle` ends.
  [[nodiscard]] int64_t cycles_until(Tick end) const {
    const Action& action = *state_.action;
    const int64_t cycles = (std::min(end, last_) - context_.tick).count / action.duration_ticks;
    return action.remaining > 0 ? std::min(cycles, action.remaining - 1) : cycles;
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
      const int64_t xp = award(activity().xp, hero_.xp_rate(activity().skill));
      for (int pass = 0; pass < kMostPasses && work_pass(xp); ++pass) {
      }
    } else if (monster_is_up() && !supplies_overlap()) {
      for (int pass = 0; pass < kMostPasses && fight_pass(); ++pass) {
      }
    }
  }

  // Cycles after which every input is still more than enough for another. Restates what `craft`
  // uses and `Hero::obstacle` asks for.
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

  // Each kind of pass says whether another can follow on the same plan.
  //
  // Restates `complete_work`: which draw decides a cycle, and that each success earns the same xp.
  bool work_pass(int64_t xp) {
    const ActivityId id = state_.action->activity;
    const Activity& work = activity();
    const int64_t most = std::min(cycles_until(hero_.ambush_due()), cycles_supplied());
    if (most <= 0 || !are_quiet(work.outputs)) return false;
    const int64_t ahead = cycles_until(last_);
    Stretch successes = Stretch::ahead(state_.counts.successes[id], ahead);
    const int64_t within_level = xp > 0 ? hero_.xp_within_level(work.skill) / xp : most;
    successes.count = std::min(successes.count, std::min(within_level, most - 1) + 1);
    successes.count = hauls_.count_quiet(successes);

    const Chance chance = hero_.success(work);
    Run run{successes.count, successes.count};
    std::span<const uint32_t> draws;
    if (!chance.certain()) {
      Stretch cycles = Stretch::ahead(state_.counts.cycles(id), ahead);
      cycles.count = std::min(cycles.count, most);
      draws = cycles.on(cycle_tape_, hero_.stream(work, Purpose::kSuccess));
      if (!are_quiet(work.fail_outputs)) draws = draws.first(seek(draws, 0, chance.bound));
      run = run_to_pass(draws, chance, successes.count);
      successes.count = run.successes;
    }
    if (run.cycles == 0) return false;

    const Tick start = context_.tick;
    const Tick cycle{state_.action->duration_ticks};
    craft(state_, work, run.successes, run.cycles - run.successes);
    hauls_.collect(successes, [&](int64_t i) {
      return start +
             (cycle * (chance.certain() ? i + 1 : run_to_pass(draws, chance, i + 1).cycles));
    });
    count_cycles(content_, state_, run.cycles, run.successes);
    pass_to(start + (cycle * run.cycles) - Tick{1});
    ++context_.tick;
    learn(work.skill, xp * run.successes);
    return !end_tick(context_, state_);
  }

  void learn(SkillId skill, int64_t xp) {
    const int64_t level = hero_.level(skill);
    gain_xp(state_, skill, xp);
    tell_level(context_, state_, skill, level);
  }

  // Units that can go and still leave a stack.
  [[nodiscard]] int64_t spare(ItemId item) const {
    return std::max<int64_t>(hero_.stock(item) - 1, 0);
  }

  // How much can be added to what the next first step counts, if it counts this, short of its goal.
  // Restates the test in `Hero::step_due`.
  [[nodiscard]] int64_t short_of_step(Goal goal, ActivityId monster = {}) const {
    const FirstStep* step = hero_.next_step();
    const bool counted = step != nullptr && step->goal == goal && step->monster == monster;
    return counted ? step->count - hero_.progress(*step) - 1 : kMaxInt64;
  }

  // The last tick through which the boon is sure to stay as it is, on spare offerings alone.
  // Restates how long `drain_favour` makes them last.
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
    if (std::exchange(tabled_, &activity()) != &activity()) {
      xp_table_.clear();
      rates_ = hero_.blow_rates();
    }
    while (std::ssize(xp_table_) <= most) {
      xp_table_.push_back(blow_xp(activity(), rates_, std::ssize(xp_table_)));
    }
    return xp_table_;
  }

  // melee.h plays the swings. This restates that `swing_at_monster` uses ammunition on each hit.
  bool fight_pass() {
    const ActivityId id = state_.action->activity;
    const Activity& monster = activity();
    const Duel duel = hero_.duel(monster.foe);
    const int64_t ahead = cycles_until(last_);
    Attack plan{state_.action->duration_ticks, monster.foe, *state_.combat.fight};
    Stretch swings = Stretch::ahead(state_.counts.cycles(id), ahead);
    swings.count = std::min({swings.count, cycles_until(boon_steady_until()),
                             hero_.ammo() ? spare(hero_.ammo()) : kMaxInt64});
    const int64_t hardest = std::min<int64_t>(duel.hero.max_hit, monster.foe.hp);
    if (swings.count <= 0 || hardest > std::min(kHardestBlow, ahead * kSmallestBatch) ||
        plan.foe_swings_a_cycle() > kMostFoeSwingsACycle) {
      return false;
    }
    Stretch kills = Stretch::ahead(state_.counts.successes[id], ahead);
    kills.count = std::min({kills.count, swings.count, short_of_step(Goal::kKill, id)});
    plan.most_kills = hauls_.count_quiet(kills);
    plan.xp_by_damage = xp_by_damage(hardest);
    plan.xp_within_level = {hero_.xp_within_level(hero_.skill_of(monster)),
                            hero_.xp_within_level(content_.hitpoints)};
    const Defence defence{duel, state_.combat.hp, spare(state_.combat.food), hero_.regen_period(),
                          context_.tick};
    room_for(kill_ticks_, static_cast<size_t>(swings.count));
    room_for(foe_ticks_, static_cast<size_t>(swings.count * plan.foe_swings_a_cycle()) + 1);

    auto blows =
        blows_of(duel.hero, swings.on(cycle_tape_, hero_.stream(monster, Purpose::kHeroSwing), 2),
                 hero_blows_);
    // At most twice: if the hero cannot take every blow quietly, again up to the cycle before that.
    while (true) {
      const Attacked attacked = attack(plan, blows, kill_ticks_.data(), foe_ticks_.data());
      if (attacked.swings == 0) return false;
      const auto ticks = std::span(foe_ticks_).first(static_cast<size_t>(attacked.foe_swings));
      const auto dice =
          foe_tape_.read(hero_.stream(monster, Purpose::kFoeSwing),
                         2 * state_.counts.monster_swings[id], 2 * attacked.foe_swings);
      const Defended defended = defend(defence, blows_of(duel.foe, dice, foe_blows_), ticks,
                                       attacked.swings * plan.swing_ticks);
      if (defended.swings == ticks.size()) {
        const auto misses = count_passes(blows.first(static_cast<size_t>(attacked.swings)), {1});
        use_ammo(content_, state_, attacked.swings - misses);
        kills.count = attacked.kills;
        return commit(attacked, defended, kills);
      }
      blows = blows.first(static_cast<size_t>((ticks[defended.swings] - 1) / plan.swing_ticks));
    }
  }

  // Restates the draw in `swing_at_monster`, and that `Hero::kill_coins` adds nothing off the road.
  int64_t coins_of(Stretch kills) {
    const Range purse = activity().foe.coins;
    if (purse.most == 0) return 0;
    const auto draws = kills.on(coin_tape_, hero_.stream(activity(), Purpose::kCoins));
    if (!state_.road.open) return tally(draws, purse.least, width(purse), {draws}, {draws});
    int64_t coins = 0;
    for (const uint32_t draw : draws) coins += hero_.kill_coins(within(purse, draw));
    return coins;
  }

  // Restates that `eat` uses one of the food.
  bool commit(const Attacked& attacked, const Defended& defended, Stretch kills) {
    Combat& combat = state_.combat;
    const Tick start = context_.tick;
    combat.hp = defended.hp;
    combat.fight = attacked.fight;
    state_.counts.monster_swings[attacked.fight.monster] += attacked.foe_swings;
    if (defended.meals > 0) state_.bank[combat.food] -= defended.meals;
    count_cycles(content_, state_, attacked.swings, attacked.kills);

    pass_to(start + Tick{attacked.swings * state_.action->duration_ticks});
    hauls_.collect(kills,
                   [&](int64_t i) { return start + Tick{kill_ticks_[static_cast<size_t>(i)]}; });
    earn(state_, coins_of(kills));
    learn(hero_.skill_of(activity()), attacked.xp.style);
    learn(content_.hitpoints, attacked.xp.hitpoints);
    return !end_tick(context_, state_);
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
  BlowXp rates_;
  std::vector<BlowXp> xp_table_;
  std::vector<uint32_t> hero_blows_;
  std::vector<uint32_t> foe_blows_;
  std::vector<int64_t> kill_ticks_;
  std::vector<int64_t> foe_ticks_;
};

}  // namespace

void Game::advance(Context& context, State& state, Tick count) {
  FastPath(context, state, context.tick + count).run();
}

}  // namespace reprise::idle
