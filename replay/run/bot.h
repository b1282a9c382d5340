#pragma once

#include "replay/run/runner.h"

namespace reprise {

// Lets the game's bot play up to `last_tick`, and adds its commands to `log` if that is given. A
// refused command is a fault in the game, and an error.
Status play_bot(Runner& runner, uint64_t seed, Tick last_tick, CommandLog* log);

}  // namespace reprise
