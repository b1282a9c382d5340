// Who is in the population: each player's game, habit and cheat.
#pragma once

#include <string>
#include <vector>

#include "cli/audit/signs/sign.h"
#include "tests/population/whims.h"

namespace reprise::population {

using Cheat = signs::SignKind;
inline constexpr Cheat kHonest = Cheat::kUnspecified;

// Most players join in the eight weeks from 2026-03-01.
inline constexpr int64_t kLaunch = 1'772'323'200'000;
inline constexpr int64_t kJoiningDays = 56;

// What most marks a player out. Those of one game also share traits, in varying degrees.
struct Habit {
  std::string_view game;
  std::string_view name;
  uint32_t share = 0;  // Of a thousand players.
};

// A release of a game's client, whose claims are a little wrong while it is out.
struct FaultyRelease {
  std::string_view game;
  std::string_view name;
  std::string_view field;
  int64_t error = 0;
  int64_t from = 0;
  int64_t to = 0;
};

struct Role {
  uint64_t seed = 0;  // The population's.
  std::string id;
  Habit habit;
  int64_t first_day = 0;  // Its midnight in UTC.
  Cheat cheat = kHonest;
  const FaultyRelease* release = nullptr;
  const Role* original = nullptr;  // Whom they copy.

  [[nodiscard]] bool is(std::string_view name) const { return habit.name == name; }
  [[nodiscard]] Whims whims(std::string_view purpose) const { return {seed, purpose, id}; }
};

// In the order of their ids, with so many cheats of each kind. Roles point to one another, so the
// list must not be copied.
std::vector<Role> cast_roles(uint64_t seed, size_t players, size_t cheats);

// CSV, with the columns player, game, kind and habit.
std::string truth_of(const std::vector<Role>& roles);

}  // namespace reprise::population
