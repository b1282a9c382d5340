// What is done with whatever loads.
#pragma once

#include "replay/run/runner.h"
#include "tests/fuzz/input.h"

namespace reprise::fuzz {

// Keeps an input's work to some milliseconds, whatever ticks it names.
const Budget& small_budget();

// Opens the save, if it is valid, and plays on from it.
void exercise(const PackRef& pack, Save save, Input& in);

// Looks at the game in every way that it offers, and plays it with the input's commands and the
// bot's. It holds the game to the contract in docs/sdk.md.
void exercise(Runner runner, Input& in);

}  // namespace reprise::fuzz
