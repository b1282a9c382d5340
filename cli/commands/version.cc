// --version: all that decides whether a file or a plug-in will work with this program.
#include "cli/commands/families.h"
#include "replay/file/records.h"
#include "reprise/reprise.h"
#include "sim/games/builtin.h"
#include "sim/kernel/game/plugin.h"

namespace reprise::cli {

std::string versions() {
  std::vector<std::string> rules;
  for (const GameTable* game : builtin_games())
    rules.push_back(cat(game->info.name, ' ', game->info.rules_version));
  return cat("reprise " REPRISE_VERSION "\nformats: replay ", kReplayFormat, ", plug-in ",
             kPluginInterface, ", C interface ", REPRISE_ABI_VERSION,
             "\nrules: ", join(rules, ", "));
}

}  // namespace reprise::cli
