#pragma once

#include <stdexcept>

#include "sim/games/builtin.h"

namespace reprise::test {

// The table of a built-in game's newest rules.
inline const GameTable& builtin_table(std::string_view game) {
  for (const GameTable* table : builtin_games()) {
    if (table->info.name == game) return *table;
  }
  throw std::runtime_error(cat("this build has no game ", game));
}

}  // namespace reprise::test
