#include "service/register/log.h"

#include <algorithm>
#include <map>

#include "sim/kernel/schema/codec.h"

namespace reprise {
namespace {

// Subqueries, since a join would be planned for the size that the log once had, which is often 0.
constexpr std::string_view kSelectTail = R"(
WITH RECURSIVE tail (number) AS (
  SELECT tail FROM players WHERE id = $1 AND tail_weight > 0
  UNION ALL
  SELECT (SELECT previous FROM log WHERE log.number = tail.number AND previous < log.number
          AND counter > $2) FROM tail WHERE number > 0)
SELECT number, counter, flag, checksum, record FROM log WHERE counter >= $2 AND number )";

std::optional<LogRecord> sound_record(std::string_view player, uint64_t counter, uint64_t checksum,
                                      std::string_view bytes) {
  if (checksum != checksum_of(player, bytes)) return std::nullopt;
  Result<LogRecord> record = decode<LogRecord>(bytes);
  if (!record || record->entry.counter != counter) return std::nullopt;
  return std::move(*record);
}

// From the columns id, game, import_digest and hidden.
PlayerNews subject_of(Row row) {
  return {row[0].text(), row[1].text(), !row[2].bytes.empty(), row[3].number != 0};
}

}  // namespace

Result<int64_t> add_to_log(Sql& sql, std::string_view player, uint64_t counter, LogFlag flag,
                           int64_t previous, int64_t arrived, uint64_t checksum,
                           std::string_view record) {
  return sql.number(
      "INSERT INTO log (player, counter, flag, previous, arrived, checksum, record) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING number",
      {player, counter, static_cast<int>(flag), previous, arrived, checksum, Blob{record}});
}

Result<std::vector<LogRow>> read_tail(Sql& sql, std::string_view player, uint64_t first) {
  static const std::string kOnSqlite = cat(kSelectTail, "IN tail");
  static const std::string kOnPostgres = cat(kSelectTail, "= ANY (ARRAY (TABLE tail))");
  std::vector<LogRow> rows;
  REPRISE_TRY(sql.run(
      sql.dialect() == Dialect::kSqlite ? kOnSqlite : kOnPostgres, {player, first}, [&](Row row) {
        rows.push_back({row[0].number, row[1].count(), static_cast<LogFlag>(row[2].number),
                        row[3].count(), row[4].text(),
                        sound_record(player, row[1].count(), row[3].count(), row[4].bytes)});
      }));
  std::ranges::sort(rows, {}, &LogRow::number);
  return rows;
}

Status replace_logged_entry(Sql& sql, std::string_view player, LogRow row, HistoryEntry entry) {
  if (!row.record) return broken_history(row.counter, "the entry fails its checksum");
  row.record->entry = std::move(entry);
  const std::string bytes = encode(*row.record);
  REPRISE_TRY(sql.send("UPDATE log SET checksum = $2, record = $3 WHERE number = $1",
                       {row.number, checksum_of(player, bytes), Blob{bytes}}));
  return {};
}

Result<std::vector<PlayerNews>> unposted_news(Sql& sql, std::span<const std::string> players) {
  std::vector<PlayerNews> found;
  for (const std::string& player : players) {
    REPRISE_LET(
        const int64_t has_tail,
        sql.run(
            "SELECT id, game, import_digest, hidden FROM players WHERE id = $1 AND tail_weight > 0",
            {player}, [&](Row row) { found.push_back(subject_of(row)); }));
    if (has_tail == 0) continue;
    REPRISE_LET(std::vector<LogRow> tail, read_tail(sql, player));
    for (LogRow& row : tail) {
      if (row.record) std::ranges::move(row.record->news, std::back_inserter(found.back().news));
    }
  }
  return found;
}

Result<std::optional<std::vector<PlayerNews>>> all_unposted_news(Sql& sql, size_t most_records) {
  constexpr int64_t kMostBytes = int64_t{4} << 20U;
  // Every tail lies at or after this.
  REPRISE_LET(const int64_t start, sql.number(cat("SELECT number", kOldestTail)));
  std::vector<PlayerNews> found;
  if (start == 0) return found;
  bool is_few = false;
  REPRISE_TRY(sql.run(
      "SELECT COUNT(*), CAST(SUM(size) AS BIGINT) FROM (SELECT LENGTH(record) AS size FROM log "
      "WHERE number >= $1 ORDER BY number LIMIT $2) AS rest",
      {start, most_records + 1},
      [&](Row row) { is_few = row[0].count() <= most_records && row[1].number <= kMostBytes; }));
  if (!is_few) return std::nullopt;

  std::map<std::string, PlayerNews> by_player;
  REPRISE_TRY(sql.run(
      "SELECT id, game, import_digest, hidden, log.counter, checksum, record, flag FROM log "
      "JOIN players ON id = player WHERE number >= $1 ORDER BY number",
      {start}, [&](Row row) {
        // What comes before a player's flagged row has been settled.
        if (static_cast<LogFlag>(row[7].number) == LogFlag::kStartsTail)
          by_player.emplace(row[0].text(), subject_of(row));
        const auto of = by_player.find(row[0].text());
        if (of == by_player.end()) return;
        if (auto record = sound_record(row[0].bytes, row[4].count(), row[5].count(), row[6].bytes))
          std::ranges::move(record->news, std::back_inserter(of->second.news));
      }));
  for (auto& [player, news] : by_player) found.push_back(std::move(news));
  return found;
}

Result<int64_t> oldest_unposted(Sql& sql) {
  int64_t arrived = kMaxInt64;
  REPRISE_TRY(
      sql.run(cat("SELECT arrived", kOldestTail), {}, [&](Row row) { arrived = row[0].number; }));
  return arrived;
}

}  // namespace reprise
