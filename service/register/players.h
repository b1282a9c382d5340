// A player's rows: the head, the queue of server commands and the scores.
#pragma once

#include <string>
#include <vector>

#include "service/register/boards/posting.h"
#include "service/register/history.h"
#include "service/register/sent_command.h"

namespace reprise {

struct Player {
  std::string id;
  std::string game = {};
  int64_t joined = 0;
  std::string import_digest = {};  // Empty unless they were imported.
  bool hidden = false;
  std::string writer = {};
  std::string head_hash = {};
  Save head = {};
  HeadContext context = {};
  int64_t rebuild_cost = 0;  // The work of the entries since the last checkpoint.
  uint64_t cuts = 0;
  int64_t active_at = 0;  // The time of their last save that was not a move.
};

Result<Player> read_player(Sql& sql, const std::string& id);
// The same, and no other write touches the player until this one ends.
Result<Player> lock_player(Sql& sql, const std::string& id);
// The lock alone. Returns false if there was a lock to take and no such player to take it on.
Result<bool> lock_player_row(Sql& sql, const std::string& id);

// Returns false, and does nothing, if the id is taken.
Result<bool> add_player(Sql& sql, const Player& player, const HistoryEntry& entry,
                        const std::vector<Score>& scores);

// A save that is ready to follow a player's head.
struct NextHead {
  NextHead(const Save& save, HistoryEntry made);

  HistoryEntry entry;
  std::string state;  // The bytes of its state alone.
  std::string encoded;
  std::string hash;
  uint32_t rules_version;
  std::string content_hash;
  HeadContext context;
  std::vector<Score> scores_before;
  std::vector<Score> scores;
};

// Compare and swap: returns false, and does nothing, if the head is no longer the one in `player`.
Result<bool> move_head(Sql& sql, const Player& player, const NextHead& next);

struct Queued {
  int64_t number = 0;
  uint64_t applied_counter = 0;
  SentCommand sent;
  std::string record = {};  // `sent`, as it was read.
};

// Returns its number. It leaves the head alone, so it never makes a save stale.
Result<int64_t> enqueue(Sql& sql, std::string_view player, const SentCommand& sent);

// Compare and swap: returns false, and does nothing, if its row has changed since it was read.
Result<bool> update_queued(Sql& sql, const Queued& queued);

// Up to `most` whose applied counter is from `first` to `last`, in order, from number `after` on.
// Counter 0 is for those that wait.
Result<std::vector<Queued>> read_queue(Sql& sql, std::string_view player, uint64_t first,
                                       uint64_t last, int64_t after = 0, int64_t most = kMaxInt64);

}  // namespace reprise
