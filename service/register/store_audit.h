// Auditing a store: playing each player's history again and comparing it with every row they have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/analysis/check.h"
#include "service/register/register.h"

namespace reprise {

struct AuditedPlayer {
  Origin origin = Origin::kUnproven;  // Of the oldest save that is kept.
  Tick tick = {};
  std::string fault = {};               // Empty if all agrees.
  std::vector<Difference> fields = {};  // Left is stored, and right is played.
  std::string game = {};
  uint64_t seed = 0;
  std::optional<int64_t> time = {};  // Of the last save that was played again.
  std::vector<Score> scores = {};    // The head's, if all agrees.
};

// Up to `most` ids that come after `last`.
Result<std::vector<std::string>> list_players(Register& reg, const std::string& last, int64_t most);

// Fails only if it cannot judge. The store may be in use.
Result<AuditedPlayer> audit_player(Register& reg, const std::string& id);

}  // namespace reprise
