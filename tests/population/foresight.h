// A cheat's tool for Gen 1, which tries turns of a battle on a copy of the game.
#pragma once

#include "replay/run/runner.h"

namespace reprise::population {

struct Plan {
  std::vector<std::string> commands;  // One a turn.
  int64_t chances = 0;                // That they meet.
  int64_t luck = 0;                   // How far those fall above their odds, in thousandths of one.
};

// The plan of this one command, which is played on `trial`. It is empty if the rules refuse it.
Plan try_turn(Runner& trial, const std::string& command);

// The luckiest way to play up to `turns` of these commands. All
// attacks of one turn read the same dice, so luck is had by spending turns until they are good.
Plan luckiest_plan(const Runner& runner, std::span<const std::string> commands, int turns);

}  // namespace reprise::population
