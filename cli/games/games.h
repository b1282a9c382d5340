// What a game's folder adds to the program. Each folder here, NAME, defines
// `GameCommands NAME_commands()`, and CMake lists those that exist.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/command.h"

namespace reprise::cli {

class App;
class Demo;
struct StoreFlags;

// What `register import GAME OLD.sqlite` was asked.
struct DatabaseImport {
  const std::string& path;
  const StoreFlags& store;  // Which has not been opened.
  bool dry_run = false;
  bool force = false;
};

using TellTransfer = std::function<void(int64_t time, std::string words)>;

struct GameCommands {
  // Commands that help lists under a heading of the game's own, which this sets.
  void (*add_section)(CommandTree& program) = [](CommandTree& /*program*/) {};
  // Commands that call what the game adds to the register. Help lists them with the service.
  void (*add_to_service)(CommandTree& program) = [](CommandTree& /*program*/) {};
  // Its steps of `reprise demo`.
  Status (*show_demo)(Demo& demo) = [](Demo& /*demo*/) { return Status(); };
  // For a dossier: what a player of `game` has passed on, where no mail or server command shows it.
  Status (*tell_transfers)(App& app, const std::string& game, const std::string& player,
                           const TellTransfer& tell) = nullptr;
  // Moves in the whole database of the server that a game, `database_of`, first ran on.
  std::string_view database_of = {};
  Result<Exit> (*import_database)(App& app, const DatabaseImport& asked) = nullptr;
};

// In the order of the folders' names.
std::vector<GameCommands> game_commands();

}  // namespace reprise::cli
