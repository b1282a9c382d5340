#include "service/register/settler.h"

#include <algorithm>
#include <set>

#include "service/register/compression.h"
#include "service/register/segments.h"

namespace reprise {
namespace {

// Rows are left for `trim_log`, which drops whole pages of them. But a flag must go now, and so
// must a server command, which may name a player who is about to be deleted.
bool must_go_at_once(const LogRow& row) {
  return row.flag != LogFlag::kNone || !row.record ||
         std::ranges::any_of(row.record->entry.actions, [](const Action& action) {
           return std::holds_alternative<ServerCommand>(action);
         });
}

// Damage does not hold up the log. It is kept as it was found, for the audit to report.
Status keep_entries(Sql& sql, const std::string& id, std::vector<LogRow>& tail) {
  std::vector<HistoryEntry> entries;
  for (LogRow& row : tail) {
    if (row.record) {
      entries.push_back(std::move(row.record->entry));
    } else {
      REPRISE_TRY(sql.send("INSERT INTO history VALUES ($1, $2, $3, $4, 0) ON CONFLICT DO NOTHING",
                           {id, row.counter, row.checksum, Blob{row.bytes}}));
    }
  }
  return append_history(sql, id, entries);
}

// Gives what the boards must be told.
Result<PlayerNews> settle(Sql& sql, const std::string& id) {
  REPRISE_LET(PlayerRow found, PlayerRow::read(sql, id));
  REPRISE_LET(std::vector<LogRow> tail, read_tail(sql, id));
  const bool is_sound = found.follow(tail);
  const Player& player = found.player;
  PlayerNews news{id, player.game, !player.import_digest.empty(), player.hidden};
  for (LogRow& row : tail) {
    if (must_go_at_once(row))
      REPRISE_TRY(sql.send("DELETE FROM log WHERE number = $1", {row.number}));
    if (row.record) std::ranges::move(row.record->news, std::back_inserter(news.news));
  }
  // A link is broken, so the flagged row may be out of reach.
  if (tail.empty() || tail.front().flag != LogFlag::kStartsTail)
    REPRISE_TRY(sql.send("DELETE FROM log WHERE flag > 0 AND player = $1", {id}));
  REPRISE_TRY(keep_entries(sql, id, tail));
  if (is_sound && found.counter > 0) {
    REPRISE_TRY(sql.send("UPDATE heads SET is_packed = 1, save = $2, parent = $3 WHERE player = $1",
                         {id, Blob{compress(player.head_bytes)},
                          Blob{compress_against(found.parent_bytes, player.head_bytes)}}));
  }
  REPRISE_TRY(
      sql.send("UPDATE players SET tail_weight = 0, settled = counter WHERE id = $1", {id}));
  return news;
}

Result<std::set<std::string>> players_due(Sql& sql, int64_t time) {
  std::set<std::string> due;
  for (const LogFlag flag : {LogFlag::kFillsTail, LogFlag::kStartsTail}) {
    // SQLite uses a partial index only if it is given the index's own condition.
    REPRISE_TRY(
        sql.run("SELECT player, arrived FROM log WHERE flag > 0 AND flag >= $1 ORDER BY flag, "
                "number LIMIT $2",
                {static_cast<int>(flag), kSettledAtOnce}, [&](Row row) {
                  if (std::ssize(due) < kSettledAtOnce &&
                      (flag == LogFlag::kFillsTail || row[1].number <= time))
                    due.insert(row[0].text());
                }));
  }
  return due;
}

}  // namespace

Result<int64_t> settle_some(Sql& sql, int64_t time) {
  REPRISE_LET(const bool is_ours, try_lock_boards(sql));
  if (!is_ours) return 0;
  REPRISE_LET(const std::set<std::string> due, players_due(sql, time));
  std::vector<PlayerNews> news;
  for (const std::string& id : due) {
    REPRISE_LET(const bool locked, try_lock_player(sql, id));
    if (locked) {
      REPRISE_LET(news.emplace_back(), settle(sql, id));
    } else {
      // Someone may have deleted them by hand.
      REPRISE_TRY(
          sql.send("DELETE FROM log WHERE flag > 0 AND player = $1 AND NOT EXISTS (SELECT 1 FROM "
                   "players WHERE id = $1)",
                   {id}));
    }
  }
  REPRISE_TRY(post_scores(sql, news));
  return std::ssize(news);
}

Status settle_player(Sql& sql, const std::string& id) {
  REPRISE_TRY(lock_boards(sql));
  REPRISE_LET(const PlayerNews news, settle(sql, id));
  return post_scores(sql, {&news, 1});
}

// It is one statement, since a row that it can see then has its tail's flagged row in sight too,
// even if numbers are not committed in their order.
Result<int64_t> trim_log(Sql& sql) {
  return sql.run(cat("DELETE FROM log WHERE number >= (SELECT MIN(number) FROM log) AND number < "
                     "(SELECT MIN(bound) FROM (SELECT MIN(number) + $1 AS bound FROM log UNION ALL "
                     "SELECT (SELECT number",
                     kOldestTail, ")) AS bounds)"),
                 {kTrimmedAtOnce});
}

Result<std::optional<int64_t>> last_arrival(Sql& sql) {
  std::optional<int64_t> arrived;
  REPRISE_TRY(sql.run("SELECT arrived FROM log ORDER BY number DESC LIMIT 1", {},
                      [&](Row row) { arrived = row[0].number; }));
  return arrived;
}

}  // namespace reprise
