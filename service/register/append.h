// Moving a player's head, by adding a record to the log.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/register/players.h"
#include "service/register/requests.h"

namespace reprise {

// A save that is to follow a player's head.
struct NextHead {
  Save save;
  HistoryEntry entry;
  HeadContext context = {};
  // The parent's, those just before and just after each upgrade, and its own. What an upgrade does
  // to a score is not earned.
  std::vector<std::vector<Score>> scores = {};
};

// The same, ready to be written. It is stored only if its parent is still the head, and its
// request's id is free.
struct Append {
  Append(const Player& parent, const NextHead& next, const RequestId& id);

  // Whether it is a record and nothing more, and so may be written along with others'.
  [[nodiscard]] bool is_plain() const;
  [[nodiscard]] int64_t weight() const { return kRecordWeight + std::ssize(record); }

  // The record tells apart heads that are equal in their bytes, and not in their writer or times.
  std::string parent_hash;
  uint64_t parent_record = 0;
  bool needs_empty_queue = false;  // Nobody has looked for server commands.
  bool needs_rest = false;         // Its game's hooks will not be told of it.

  Player player;       // As it will be, but that `head` has no state.
  HistoryEntry entry;  // Without its actions.
  bool changes_pack = false;
  std::string record;
  RequestRow request;
};

// Compare and swap: returns false, and does nothing, if it may not be stored. If it may, the player
// is locked.
Result<bool> append(Sql& sql, Append& next);

}  // namespace reprise
