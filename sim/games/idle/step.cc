// One tick, and the cycles of gathering and crafting that end in it.
#include "sim/games/idle/game.h"

namespace reprise::idle {
namespace {

// Puts a catch on the slab if it is the best of its kind, and returns the base xp that this adds.
int64_t record_catch(const Context& context, State& state, const Activity& water, Stack caught) {
  const Hero hero{context.content, state};
  const Item& fish = context.content.items[caught.item];
  const int64_t nth = state.counts.successes[state.action->activity];
  uint32_t draw = 0;
  for (int64_t i = 0; i < std::min(caught.qty, kMostWeighed); ++i) {
    draw = std::max(draw, hero.weights(water, caught.item, i).draw(nth));
  }
  const int64_t grams = weigh(context.content, water, hero.level(water.skill), fish.grams, draw);
  const bool best = grams > hero.best_grams(caught.item);
  context.emit(Weighed{caught.item, grams, best});
  if (!best) return 0;

  const auto found = std::ranges::find(state.slab, caught.item, &Record::fish);
  Record& record = found != state.slab.end() ? *found : state.slab.emplace_back();
  record = {caught.item, grams, context.tick, record.trophy};
  if (!record.trophy && grams >= trophy_line(fish.grams)) {
    record.trophy = true;
    earn(state, fish.bounty);
    announce(context, Trophy{caught.item, grams, fish.bounty});
  }
  const int64_t band = fish.grams.most - fish.grams.least;
  return kFinePerTenth * award(water.xp, kWhole, grams - fish.grams.least, band);
}

void complete_gathering(const Context& context, State& state, const Activity& node) {
  std::vector<Stack> haul = take_haul(context, state);
  int64_t base = node.xp;
  for (const Stack& stack : haul) {
    if (node.weighs && context.content.items[stack.item].grams.most > 0) {
      add(base, record_catch(context, state, node, stack));
    }
  }
  const int64_t xp = award(base, Hero{context.content, state}.xp_rate(node.skill));
  gain_xp(state, node.skill, xp);
  context.emit(Gained{state.action->activity, xp, std::move(haul)});
}

void complete_crafting(const Context& context, State& state, const Activity& recipe, bool success) {
  const auto gone = [&](const Stack& input) { return state.bank[input.item] < input.qty; };
  if (std::ranges::any_of(recipe.inputs, gone)) return;
  craft(state, recipe, success ? 1 : 0, success ? 0 : 1);
  const Hero hero{context.content, state};
  const int64_t xp = success ? award(recipe.xp, hero.xp_rate(recipe.skill)) : 0;
  gain_xp(state, recipe.skill, xp);
  if (context.hears(Listening::kAll)) {
    context.emit(
        Gained{state.action->activity, xp, success ? recipe.outputs : recipe.fail_outputs});
  }
}

// Says whether the cycle succeeded.
bool complete_work(const Context& context, State& state, const Activity& activity) {
  const Hero hero{context.content, state};
  const bool success = hero.success(activity).passes(hero.stream(activity, Purpose::kSuccess),
                                                     state.counts.cycles(state.action->activity));
  if (activity.work == Work::kCraft) {
    complete_crafting(context, state, activity, success);
  } else if (success) {
    complete_gathering(context, state, activity);
  }
  return success;
}

void complete_cycle(const Context& context, State& state) {
  const Content& content = context.content;
  const Hero hero{content, state};
  const Action action = *state.action;
  const Activity& activity = content.activities[action.activity];
  const bool fight = activity.work == Work::kFight;
  const std::array skills{hero.skill_of(activity), fight ? content.hitpoints : SkillId{}};
  const std::array before{hero.level(skills[0]), hero.level(skills[1])};

  const bool success =
      fight ? swing_at_monster(context, state) : complete_work(context, state, activity);
  if (success) roll_finds(context, state, state.counts.successes[action.activity]);
  for (size_t i = 0; i < skills.size(); ++i) tell_level(context, state, skills[i], before[i]);
  count_cycles(content, state, 1, success ? 1 : 0);

  if (action.remaining == 1) {
    take_from_queue(content, state);
    if (!state.action) announce(context, Finished{action.activity});
  } else if (const std::optional<Stopped> stopped = hero.obstacle(action.activity)) {
    announce(context, *stopped);
    take_from_queue(content, state);
  } else {
    begin(content, state, {action.activity, state.action->remaining});
  }
}

}  // namespace

void merge(std::vector<Stack>& stacks, ItemId item, int64_t qty) {
  const auto found = std::ranges::find(stacks, item, &Stack::item);
  if (found == stacks.end()) {
    stacks.push_back({item, qty});
  } else {
    add(found->qty, qty);
  }
}

void begin(const Content& content, State& state, Order order) {
  const int64_t ticks = Hero{content, state}.cycle_ticks(content.activities[order.activity]);
  state.action = Action{order.activity, ticks, 0, order.count};
}

void take_from_queue(const Content& content, State& state) {
  const auto next = std::ranges::find_if(state.queue, [&](const Order& order) {
    return !Hero{content, state}.obstacle(order.activity);
  });
  if (next == state.queue.end()) {
    state.action.reset();
    state.queue.clear();
    return;
  }
  begin(content, state, *next);
  state.queue.erase(state.queue.begin(), next + 1);
}

void halt(const Content& content, State& state) {
  state.action.reset();
  state.queue.clear();
  leave_fight(content, state);
}

void count_cycles(const Content& content, State& state, int64_t cycles, int64_t successes) {
  Action& action = *state.action;
  state.counts.successes[action.activity] += successes;
  state.counts.failures[action.activity] += cycles - successes;
  if (action.remaining > 0) action.remaining -= cycles;
  if (const SkillId skill = Hero{content, state}.skill_of(content.activities[action.activity])) {
    add(state.stats.actions[skill], cycles);
  }
}

void craft(State& state, const Activity& recipe, int64_t successes, int64_t failures) {
  for (const Stack& input : recipe.inputs) {
    state.bank[input.item] -= input.qty * (successes + failures);
  }
  obtain(state, recipe.outputs, successes);
  obtain(state, recipe.fail_outputs, failures);
}

std::vector<Stack> take_haul(const Context& context, State& state) {
  const Hero hero{context.content, state};
  const ActivityId id = state.action->activity;
  const Activity& source = context.content.activities[id];
  const int64_t nth = state.counts.successes[id];
  const bool doubled = hero.doubling(source).passes(hero.stream(source, Purpose::kDouble), nth);
  std::vector<Stack> haul;
  hero.each_table(source, [&](const Table& table, Stream picks, bool own) {
    roll(table, picks, nth, [&](const Drop& drop, int64_t qty) {
      if (own && doubled) qty *= 2;
      merge(haul, drop.item, qty);
      if (drop.rare) announce(context, RareDrop{id, drop.item, qty});
    });
  });
  obtain(state, haul);
  return haul;
}

void tell_level(const Context& context, const State& state, SkillId skill, int64_t from) {
  const int64_t to = Hero{context.content, state}.level(skill);
  if (to > from) announce(context, Levelled{skill, from, to});
}

void roll_finds(const Context& context, State& state, int64_t nth) {
  const Hero hero{context.content, state};
  const Activity& source = context.content.activities[state.action->activity];
  std::vector<Stack> found;
  hero.each_look(source, [&](const Table& finds, Stream picks) {
    roll(finds, picks, nth, [&](const Drop& drop, int64_t qty) { merge(found, drop.item, qty); });
  });
  if (found.empty()) return;
  const SkillId skill = hero.finder_of(source);
  if (!hero.has_room(context.content.skills[skill].finds)) return;
  obtain(state, found);
  announce(context, Found{skill, std::move(found)});
}

void rest(const Content& content, State& state, Tick from, Tick to) {
  const int64_t seconds = beats(from, to, kTicksPerSecond);
  if (seconds > 0)
    state.combat.hp = mended(state.combat.hp, seconds, Hero{content, state}.max_hp());
}

bool end_tick(const Context& context, State& state) {
  const Hero hero{context.content, state};
  const bool ambushed = context.tick >= state.road.ambush_at && context.tick >= hero.ambush_due();
  if (ambushed) ambush(context, state);
  if (!hero.fighting()) rest(context.content, state, context.tick - Tick{1}, context.tick);
  const FirstStep* step = hero.step_due();
  if (step == nullptr) return ambushed;
  state.first_steps.done[step->id] = true;
  earn(state, step->reward);
  announce(context, StepDone{step->id, step->reward});
  return true;
}

void Game::step(Context& context, State& state) {
  if (Hero{context.content, state}.fighting()) face_monster(context, state);
  if (state.action && ++state.action->elapsed_ticks >= state.action->duration_ticks) {
    complete_cycle(context, state);
  }
  end_tick(context, state);
}

}  // namespace reprise::idle
