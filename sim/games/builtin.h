#pragma once

#include <span>
#include <vector>

#include "sim/kernel/game/game_table.h"

namespace reprise {

// The games that this program or library was linked with. CMake writes the definition.
std::span<const GameTable* const> builtin_games();

// Their earlier rules, which stored saves and replays still need.
std::vector<const GameTable*> builtin_older_rules();

}  // namespace reprise
