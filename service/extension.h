// The seam by which a game brings a server side of its own: calls, tables and hooks. It is the only
// way in, so nothing in service/ outside games/NAME knows of that game.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "service/register/register.h"

namespace reprise {

// A game has at most one. Any member but `game` may be left out.
struct Extension {
  std::string_view game;

  // Adds the calls that need no store.
  void (*add_simulator_methods)(const Simulator& sim, Methods& methods) = nullptr;

  // Its own tables, whose version the store records under the game's name. They may refer to the
  // register's, but not to another game's. A build that lacks the extension leaves them alone, and
  // refuses to copy the store or to change that game's players.
  std::span<const Migration> migrations = {};
  bool was_in_register = false;  // As in GameTables.

  // Asked of each version of the game's rules, plug-ins included, before a store is touched.
  Status (*check_rules)(const Library& library, const Rules& rules) = nullptr;
  // The register comes to own them.
  std::unique_ptr<Hooks> (*make_hooks)(Register& reg) = nullptr;
  // Adds the calls that need the store.
  void (*add_register_methods)(Register& reg, Methods& methods) = nullptr;
};

// One for each folder of service/games, which defines `Extension reprise::NAME::extension()`.
std::span<const Extension> builtin_extensions();

// The Simulator's calls, and the extensions' that need no store.
void add_simulator_methods(const Simulator& sim, std::span<const Extension> extensions,
                           Methods& methods);

// Opens the register with the extensions' tables and hooks, and adds its calls and theirs.
Result<std::unique_ptr<Register>> open_register(Simulator& sim,
                                                std::span<const Extension> extensions,
                                                Connector connector, RegisterOptions options,
                                                Methods& methods);

// Adds rules and their packs to a simulator that may be serving, after the checks that
// `open_register` makes. `reg` is null if it has no register. One thread at a time may call it.
Status add_latecomers(Simulator& sim, Register* reg, std::span<const Extension> extensions,
                      Library latecomers);

// For `copy_store`.
Schema schema_of(std::span<const Extension> extensions);

}  // namespace reprise
