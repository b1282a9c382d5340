// The log: every player's latest saves, in the order in which they arrived. It is the one durable
// write of a commit. Each record links to its player's last, and those that have not yet been
// settled into the other tables are the player's tail.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "service/register/boards/posting.h"
#include "service/register/history.h"

namespace reprise {

struct LogRecord {
  HistoryEntry entry;
  // The save, compressed against its parent, so that no rules are needed to have it again. A first
  // save has none.
  Bytes delta;
  std::vector<ScoreNews> news;
};
REPRISE_FIELDS(LogRecord, "One save, as the log has it.", (1, entry), (2, delta), (3, news));

// How the settler finds a tail. No other row is indexed.
enum class LogFlag : uint8_t { kNone, kStartsTail, kFillsTail };

// Ends a SELECT of the row that starts the oldest tail. Only that index gives this order.
inline constexpr std::string_view kOldestTail =
    " FROM log WHERE flag > 0 ORDER BY flag, number LIMIT 1";

// A tail's weight is what it costs to read: its bytes, and this much more for each record.
inline constexpr int64_t kRecordWeight = 4096;
// One this heavy is settled next, and one that is overdue by the write that adds to it.
inline constexpr int64_t kFullTail = int64_t{256} << 10U;
inline constexpr int64_t kOverdueTail = 4 * kFullTail;

struct LogRow {
  int64_t number = 0;
  uint64_t counter = 0;
  LogFlag flag = LogFlag::kNone;
  uint64_t checksum = 0;
  std::string bytes;
  std::optional<LogRecord> record = {};  // None if it is damaged.
};

// Gives the row's number. `previous` is that of the player's last, or 0 to start a tail.
Result<int64_t> add_to_log(Sql& sql, std::string_view player, uint64_t counter, LogFlag flag,
                           int64_t previous, int64_t arrived, uint64_t checksum,
                           std::string_view record);

// The player's tail from counter `first` on, oldest first, in one statement.
Result<std::vector<LogRow>> read_tail(Sql& sql, std::string_view player, uint64_t first = 0);

// Overwrites the entry of a sound row.
Status replace_logged_entry(Sql& sql, std::string_view player, LogRow row, HistoryEntry entry);

// What the boards have yet to be told of these players, for those of whom there is anything.
Result<std::vector<PlayerNews>> unposted_news(Sql& sql, std::span<const std::string> players);
// The same for everyone, or none if that would be more than `most_records`.
Result<std::optional<std::vector<PlayerNews>>> all_unposted_news(Sql& sql, size_t most_records);
// When the oldest of it arrived, or kMaxInt64.
Result<int64_t> oldest_unposted(Sql& sql);

}  // namespace reprise
