// A cheat's tool for Gen 1, which tries turns of a battle on a copy of the game.
#pragma once

#include "replay/run/runner.h"

namespace reprise::population {

struct Plan {
  std::vector<std::string> commands;  // One a turn.
  int64_t chances = 0;                // That they meet.
  int64_t luck = 0;                   // How far those fall above their odds, in thousandths of one.

  // Only so many chances may be foreseen, so each has a price: about what it would gain elsewhere.
  [[nodiscard]] int64_t worth() const { return luck - (120 * chances); }
};

// Plays the command on `trial`, and adds it to the plan. Returns whether it met a chance.
bool try_turn(Runner& trial, const std::string& command, Plan& plan);

// The best way that it finds to play a few turns of these commands, or `best` if that is better.
// All attacks of one turn read the same dice, so luck is had by spending turns until they are good.
Plan best_plan(const Runner& runner, std::span<const std::string> commands, Plan best);

}  // namespace reprise::population
