// What led to each save. An entry holds only what was done and the hash that came of it; a whole
// save is kept now and then, and the rest are made again from there.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "replay/file/replayer.h"
#include "replay/rules/library.h"
#include "replay/run/observer.h"
#include "replay/run/verify.h"
#include "service/store/store.h"

namespace reprise {

// A save is kept whole, as a checkpoint, once making it again would be this much of a runner's
// work, which is some 40 ms. So is the first under new rules, so that no later one needs the old.
inline constexpr int64_t kCheckpointWork = int64_t{1} << 20U;
// For opening a save and writing the next.
inline constexpr int64_t kWorkPerEntry = 1024;
// History is pruned back to a checkpoint, so a register that prunes has one at least this often.
inline constexpr uint64_t kCheckpointGap = 256;
// A runner counts ticks and commands, and a script takes about so many times as long over them.
inline constexpr int64_t kScriptSlowness = 32;

enum class Change : uint8_t {
  kUnspecified,
  kCreated,
  kImported,
  kCommitted,
  kCaughtUp,
  kRestored,
  kMoved
};
REPRISE_ENUM(Change, "What made a save.", kUnspecified, kCreated, kImported, kCommitted, kCaughtUp,
             kRestored, kMoved);

// A save has been offered its game's broadcasts up to `last`, or is younger than they are.
struct BroadcastCursor {
  uint64_t last = 0;
  std::vector<uint64_t> owed = {};  // Those that its rules could not take, in order.

  bool operator==(const BroadcastCursor&) const = default;
};
REPRISE_FIELDS(BroadcastCursor, "Which broadcasts a save holds.", (1, last), (2, owed));

// What the register knows of a head that the save itself does not say.
struct HeadContext {
  int64_t held_ms = 0;      // As in a LogOutcome.
  uint64_t activation = 0;  // As in a Position.
  int64_t judged_at = 0;    // The `now` at which it was made.
  int64_t spent = 0;        // Of an Allowance.
  // How many of the latest saves were made by moves, which no device has heard of, and the version
  // of the rules before them.
  uint64_t moves = 0;
  uint32_t moved_from = 0;
  BroadcastCursor broadcasts = {};

  // What was held by a clock that has since been set back had not really passed.
  [[nodiscard]] int64_t held_at(int64_t now) const {
    return std::max<int64_t>(held_ms - std::max<int64_t>(judged_at - now, 0), 0);
  }
};
REPRISE_FIELDS(HeadContext, "Where a head stands in time and among patches.", (1, held_ms),
               (2, activation), (3, judged_at), (4, spent), (5, moves), (6, moved_from),
               (7, broadcasts));

struct HistoryEntry {
  uint64_t counter = 0;
  Change change = Change::kUnspecified;
  int64_t time = 0;
  std::string writer = {};
  Verdict verdict = Verdict::kUnspecified;
  std::vector<Action> actions = {};
  Tick tick = {};
  uint64_t state_hash = 0;
  uint64_t restored_counter = 0;
  std::string reason = {};
  uint64_t request = 0;  // The mark of the request that made it.
  int64_t arrived = 0;   // By the server's own clock.
  int64_t work = 0;
  int64_t unconnected_ms = 0;
  // What it was played from, for a retry.
  HeadContext parent_context = {};
  uint64_t activations = 0;
  bool has_checkpoint = false;  // Not said of those from release 1.0.0.
  BroadcastCursor broadcasts = {};
  bool is_slice = false;

  // Whether its save is made from the one before, and not given whole.
  [[nodiscard]] bool is_played() const {
    return change == Change::kCommitted || change == Change::kCaughtUp || change == Change::kMoved;
  }
};
REPRISE_FIELDS(HistoryEntry, "How one save came to be.", (1, counter), (2, change), (3, time),
               (4, writer), (5, verdict), (6, actions), (7, tick), (8, state_hash),
               (9, restored_counter), (10, reason), (11, request), (12, arrived), (13, work),
               (14, unconnected_ms), (15, parent_context), (16, activations), (17, has_checkpoint),
               (18, broadcasts), (19, is_slice));

// Of a stored entry or record. It differs by player, so that none passes as another's.
uint64_t checksum_of(std::string_view player, std::string_view bytes);

template <class... Parts>
Failure broken_history(uint64_t counter, const Parts&... parts) {
  return fail_with(ErrorCode::kDamaged, "history at counter ", counter, ": ", parts...);
}

// Notes what a runner does.
class ActionLog final : public Observer {
 public:
  std::vector<Action> actions;

  void command(const TimedCommand& command) override { actions.push_back(action_of(command)); }
  void epoch_move(Tick tick, Timestamp epoch) override {
    actions.emplace_back(EpochMove{tick, epoch});
  }
  void upgrade(Tick tick, const Pack& pack) override {
    std::get<Upgrade>(actions.emplace_back(std::in_place_type<Upgrade>)) = {
        tick, pack.rules.info().rules_version, pack.hash};
  }
  Result<Tick> leave_tick(const Runner& /*runner*/) override { return kLastTick; }
};

// The bytes of a save, from a column and the one that says whether it is compressed. Empty if they
// are damaged.
std::string unpacked_save(const Datum& save, const Datum& is_packed);

Status add_checkpoint(Sql& sql, std::string_view player, const HistoryEntry& entry,
                      std::string_view save);

// Overwrites the entry that has the same counter, of a player who is locked.
Status replace_history(Sql& sql, std::string_view player, const HistoryEntry& entry);

// Entries from `first`, with no gaps: up to `most`, and no more than fit in about 4 MiB unless the
// first alone is larger. A row that fails its checksum is an error. Outside a snapshot, the player
// must be locked.
Result<std::vector<HistoryEntry>> read_history(Sql& sql, std::string_view player, uint64_t first,
                                               size_t most);

// The counter of the oldest save that is kept.
Result<uint64_t> oldest_counter(Sql& sql, std::string_view player);

// The last whole save at or before `counter`.
Result<Save> read_checkpoint(Sql& sql, std::string_view player, uint64_t counter);

// Does what an entry did. It is an error if that does not give the hash that was stored.
Status redo(const Library& library, const HistoryEntry& entry, Runner& runner);

// The save that follows `parent` by a played entry. What that posts is put in `posted`.
Result<Save> redo_save(const Library& library, const HistoryEntry& entry, Save parent,
                       const std::function<bool()>& cancelled = {},
                       std::vector<PostedMail>* posted = nullptr);

Result<Save> rebuild_save(Sql& sql, const Library& library, std::string_view player,
                          uint64_t counter, const std::function<bool()>& cancelled = {});

// For up to `most` checkpoints older than `time`, drops all that came before. Returns how many.
Result<int64_t> prune_history(Sql& sql, int64_t time, int64_t most);

}  // namespace reprise
