#include "tests/population/foresight.h"

#include <algorithm>

#include "reprise/testing.h"

namespace reprise::population {

bool try_turn(Runner& trial, const std::string& command, Plan& plan) {
  const int64_t before = plan.chances;
  trial.listen({.hear_chance = [&](Tick /*tick*/, const Chance& chance) {
    ++plan.chances;
    plan.luck += (chance.lucky ? 1000 : 0) - (int64_t{1000} * chance.ways / chance.of);
  }});
  const bool is_refused = test::must(trial.offer(command)).has_value();
  trial.listen({});
  if (is_refused) return false;
  test::must(trial.run_to(trial.tick() + Tick{1}));
  plan.commands.push_back(command);
  return plan.chances > before;
}

Plan best_plan(const Runner& runner, std::span<const std::string> commands, Plan best) {
  constexpr int kTurns = 5;
  constexpr size_t kLinesFollowed = 3;
  struct Line {
    Runner trial;
    Plan plan;
  };
  std::vector<Line> lines{{runner, {}}};
  for (int turn = 0; turn < kTurns; ++turn) {
    for (const Line& line : std::exchange(lines, {})) {
      for (const std::string& command : commands) {
        Line longer = line;
        if (try_turn(longer.trial, command, longer.plan)) lines.push_back(std::move(longer));
      }
    }
    if (lines.empty()) break;
    std::ranges::stable_sort(lines, std::greater(),
                             [](const Line& line) { return line.plan.worth(); });
    while (lines.size() > kLinesFollowed) lines.pop_back();
    if (lines[0].plan.worth() > best.worth()) best = lines[0].plan;
  }
  return best;
}

}  // namespace reprise::population
