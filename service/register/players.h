// A player's row, their head and their queue of server commands.
#pragma once

#include <string>
#include <vector>

#include "service/register/log.h"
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
  int64_t active_at = 0;        // The time of their last save that was not a move.
  int64_t played_at = 0;        // The latest time at which they have committed or caught up.
  std::string head_bytes = {};  // `head`, as it was stored.
  uint64_t last_record = 0;     // The checksum of the log's record that made the head.
  int64_t tail_weight = 0;
  bool is_at_rest = false;  // As their game's hooks last said.
};

// The head is the last one that was settled, and the differences that the tail holds. A `known`
// earlier state of the same player may spare reading some of them.
Result<Player> read_player(Sql& sql, const std::string& id, const Player* known = nullptr);
// The same, and no other write touches the player until this one ends.
Result<Player> lock_player(Sql& sql, const std::string& id);
// The lock alone. It ends the player's rest. Returns false if there is no such player.
Result<bool> lock_player_row(Sql& sql, const std::string& id);

// For housekeeping, which waits for nobody and ends no rest. Returns false if they are busy too.
Result<bool> try_lock_player(Sql& sql, const std::string& id);

// read_player in its steps, for those who need a player whose head may be damaged.
struct PlayerRow {
  Player player;                  // Its `head_bytes` are those of a save on the way to the head.
  uint64_t counter = 0;           // The head's.
  uint64_t base_counter = 0;      // That save's.
  std::string parent_bytes = {};  // Of the save before it, once `follow` has passed that.

  static Result<PlayerRow> read(Sql& sql, const std::string& id, const Player* known = nullptr);
  // Brings `head` and `head_bytes` forward, and says whether they are then what the row names.
  bool follow(std::span<const LogRow> tail);
};

// A save that can be had with no playing: one in the tail, the settled one, or its parent. None for
// any other. It is not checked against a hash.
Result<std::optional<Save>> read_recent_save(Sql& sql, const std::string& id, uint64_t counter);

// Returns false, and does nothing, if the id is taken.
Result<bool> add_player(Sql& sql, const Player& player, const HistoryEntry& entry,
                        const std::vector<Score>& scores);

// Whether a player of this id was imported from these bytes, and then deleted. Only a digest of the
// two is kept, so that running the import again does not bring them back.
Result<bool> was_import_deleted(Sql& sql, std::string_view id, std::string_view import_digest);
Status note_import_deleted(Sql& sql, std::string_view id, std::string_view import_digest);

// Fills in what an entry says of its save.
void describe(const Save& save, HistoryEntry& entry);

struct Queued {
  int64_t number = 0;  // A broadcast has no row, and minus its own number.
  uint64_t applied_counter = 0;
  SentCommand sent;
  std::string record = {};  // `sent`, as it was read.

  // 0 unless it is one.
  [[nodiscard]] uint64_t broadcast() const {
    return number < 0 ? static_cast<uint64_t>(-number) : 0;
  }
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
