#include "tests/population/foresight.h"

#include "reprise/testing.h"

namespace reprise::population {

Plan try_turn(Runner& trial, const std::string& command) {
  Plan plan{{command}};
  trial.listen({.hear_chance = [&](Tick /*tick*/, const Chance& chance) {
    ++plan.chances;
    plan.luck += (chance.lucky ? 1000 : 0) - (int64_t{1000} * chance.ways / chance.of);
  }});
  const bool is_refused = test::must(trial.offer(command)).has_value();
  trial.listen({});
  if (is_refused) return {};
  test::must(trial.run_to(trial.tick() + Tick{1}));
  return plan;
}

Plan luckiest_plan(const Runner& runner, std::span<const std::string> commands, int turns) {
  Plan best;
  for (const std::string& command : commands) {
    Runner trial = runner;
    Plan plan = try_turn(trial, command);
    if (plan.chances == 0) continue;
    const Plan rest = turns > 1 ? luckiest_plan(trial, commands, turns - 1) : Plan();
    if (rest.luck > 0) {
      plan.commands.insert(plan.commands.end(), rest.commands.begin(), rest.commands.end());
      plan.chances += rest.chances;
      plan.luck += rest.luck;
    }
    if (best.commands.empty() || plan.luck > best.luck) best = std::move(plan);
  }
  return best;
}

}  // namespace reprise::population
