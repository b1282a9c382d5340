#pragma once

#include <span>

#include "sim/kernel/game_table.h"

namespace reprise {

// The games that this program or library was linked with. CMake writes the definition.
std::span<const GameTable* const> builtin_games();

}  // namespace reprise
