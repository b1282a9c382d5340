// What a player of the platformer presses, in the game's own time.
#pragma once

#include "replay/run/runner.h"
#include "tests/population/cast.h"

namespace reprise::population {

struct Performance {
  std::vector<LoggedCommand> commands;
  Tick end;
};

// It depends on nothing but the role, so a copier can have another's.
Performance perform(const PackRef& pack, const Role& role);

}  // namespace reprise::population
