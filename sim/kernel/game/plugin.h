// What a plug-in exports: `extern "C" const reprise::Plugin* reprise_plugin()`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/kernel/game/game_table.h"

namespace reprise {

// A release loads the plug-ins of every release before it as they are. So Type keeps its layout,
// GameTable grows only at its end, and their functions keep their meaning.
inline constexpr uint32_t kPluginInterface = 1;

inline constexpr size_t kFirstTableSize = offsetof(GameTable, migrate);

// The first member never moves, and the rest is read only if it is a known version.
struct Plugin {
  uint32_t interface_version = kPluginInterface;
  uint32_t table_size = sizeof(GameTable);
  uint32_t type_size = sizeof(Type);
  const GameTable* table = nullptr;
};

inline constexpr const char* kPluginSymbol = "reprise_plugin";

}  // namespace reprise
