// The entry point of a game's plug-in.
#include "sim/kernel/game/plugin.h"

#include "sim/games/builtin.h"

extern "C" [[gnu::visibility("default")]] const reprise::Plugin* reprise_plugin() {
  static const reprise::Plugin kPlugin{.table = reprise::builtin_games().front()};
  return &kPlugin;
}
