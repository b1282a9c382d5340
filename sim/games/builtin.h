#pragma once

#include <span>

#include "sim/kernel/game_table.h"

namespace reprise {

// The games that this build was made with: one for each folder beside this file.
std::span<const GameTable* const> builtin_games();

}  // namespace reprise
