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
  std::vector<Score> scores_before = {};
  std::vector<Score> scores = {};
};

// What a turn took for granted, so as not to read it.
struct Assumptions {
  int64_t activations_stamp = 0;
  // And always, that no server command waits.
};

// The same, ready to be written. It is stored only if its parent is still the head, its request's
// id is free, and what it assumes is so.
struct Append {
  Append(const Player& parent, const NextHead& next, const RequestId& id);

  // Whether it is a record and nothing more, and so may be written along with others'.
  [[nodiscard]] bool is_plain() const;
  [[nodiscard]] int64_t weight() const { return kRecordWeight + std::ssize(record); }

  // The record tells apart heads that are equal in their bytes, and not in their writer or times.
  std::string parent_hash;
  uint64_t parent_record = 0;
  std::optional<Assumptions> assumptions = {};
  bool needs_rest = false;  // Its game's hooks will not be told of it.

  Player player;       // As it will be, but that `head` has no state.
  HistoryEntry entry;  // Without its actions.
  bool changes_pack = false;
  std::string record;
  RequestRow request;
};

// Compare and swap: returns false, and does nothing, if it may not be stored. If it may, the player
// is locked.
Result<bool> append(Sql& sql, Append& next);

// The same, given the store's activations_stamp.
Result<bool> append(Sql& sql, Append& next, int64_t stamp);

}  // namespace reprise
