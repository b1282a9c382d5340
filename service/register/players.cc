#include "service/register/players.h"

#include "service/register/compression.h"
#include "service/register/mail/broadcasts.h"
#include "service/register/requests.h"
#include "service/rpc/crypto.h"
#include "sim/kernel/base/hash.h"

namespace reprise {

Result<PlayerRow> PlayerRow::read(Sql& sql, const std::string& id, const Player* known) {
  REPRISE_TRY(check_name("player", id));
  std::optional<PlayerRow> found;
  Result<BroadcastCursor> cursor;
  const int64_t known_counter = known == nullptr ? -1 : static_cast<int64_t>(known->head.counter);
  REPRISE_TRY(sql.run(
      "SELECT game, joined, import_digest, hidden, writer, head_hash, held, activation, judged_at, "
      "spent, moves, moved_from, rebuild_cost, cuts, active_at, played_at, last_record, "
      "tail_weight, is_at_rest, counter, settled, save, is_packed, broadcasts FROM players "
      "LEFT JOIN heads ON player = id AND settled > $2 WHERE id = $1",
      {id, known_counter}, [&](Row row) {
        const bool is_known = known != nullptr && known_counter >= row[20].number;
        cursor = decode<BroadcastCursor>(row[23].bytes);
        found = {{.id = id,
                  .game = row[0].text(),
                  .joined = row[1].number,
                  .import_digest = row[2].text(),
                  .hidden = row[3].number != 0,
                  .writer = row[4].text(),
                  .head_hash = row[5].text(),
                  .context = {row[6].number, row[7].count(), row[8].number, row[9].number,
                              row[10].count(), static_cast<uint32_t>(row[11].number),
                              cursor.value_or(BroadcastCursor())},
                  .rebuild_cost = row[12].number,
                  .cuts = row[13].count(),
                  .active_at = row[14].number,
                  .played_at = row[15].number,
                  .head_bytes = is_known ? known->head_bytes : unpacked_save(row[21], row[22]),
                  .last_record = row[16].count(),
                  .tail_weight = row[17].number,
                  .is_at_rest = row[18].number != 0},
                 row[19].count(),
                 is_known ? known->head.counter : row[20].count()};
      }));
  if (!found) return fail_with(ErrorCode::kNotFound, "there is no player ", quote(id));
  if (!cursor)
    return fail_with(ErrorCode::kDamaged, "the row of ", quote(id),
                     " is damaged in its broadcasts");
  return std::move(*found);
}

bool PlayerRow::follow(std::span<const LogRow> tail) {
  std::string& bytes = player.head_bytes;
  for (const LogRow& row : tail) {
    if (row.counter != base_counter + 1 || row.counter > counter || !row.record) continue;
    std::optional<std::string> next = decompress(row.record->delta.data, bytes);
    if (!next) break;
    parent_bytes = std::exchange(bytes, std::move(*next));
    ++base_counter;
  }
  const Save& head = player.head = decode<Save>(bytes).value_or(Save{});
  return head.state && head.counter == counter && head.game == player.game &&
         to_hex(hash_bytes(bytes)) == player.head_hash;
}

Result<Player> read_player(Sql& sql, const std::string& id, const Player* known) {
  REPRISE_LET(PlayerRow row, PlayerRow::read(sql, id, known));
  std::vector<LogRow> tail;
  if (row.base_counter < row.counter) {
    REPRISE_LET(tail, read_tail(sql, id, row.base_counter + 1));
  }
  if (row.follow(tail)) return std::move(row.player);
  if (known != nullptr) return read_player(sql, id);
  return fail_with(ErrorCode::kDamaged, "the stored save of ", quote(id),
                   " does not agree with its hash, its counter or its game");
}

Result<std::optional<Save>> read_recent_save(Sql& sql, const std::string& id, uint64_t counter) {
  REPRISE_LET(PlayerRow row, PlayerRow::read(sql, id));
  Save save;
  if (counter + 1 == row.base_counter) {
    REPRISE_TRY(sql.run("SELECT parent FROM heads WHERE player = $1", {id}, [&](Row found) {
      const std::optional<std::string> bytes = decompress(found[0].bytes, row.player.head_bytes);
      save = decode<Save>(bytes.value_or("")).value_or(Save{});
    }));
  } else if (counter >= row.base_counter) {
    REPRISE_LET(const std::vector<LogRow> tail, read_tail(sql, id));
    row.counter = counter;
    row.follow(tail);
    save = std::move(row.player.head);
  }
  return save.state && save.counter == counter ? std::optional(std::move(save)) : std::nullopt;
}

Result<Player> lock_player(Sql& sql, const std::string& id) {
  REPRISE_TRY(check_name("player", id));
  REPRISE_LET(const bool locked, lock_player_row(sql, id));
  if (!locked) return fail_with(ErrorCode::kNotFound, "there is no player ", quote(id));
  return read_player(sql, id);
}

Result<bool> lock_player_row(Sql& sql, const std::string& id) {
  REPRISE_LET(const int64_t locked,
              sql.run("UPDATE players SET is_at_rest = 0 WHERE id = $1", {id}));
  return locked > 0;
}

Result<bool> try_lock_player(Sql& sql, const std::string& id) {
  REPRISE_LET(const int64_t locked, sql.run(locking(sql, "SELECT 1 FROM players WHERE id = $1",
                                                    "NO KEY UPDATE SKIP LOCKED"),
                                            {id}));
  return locked > 0;
}

void describe(const Save& save, HistoryEntry& entry) {
  entry.counter = save.counter;
  entry.tick = save.tick;
  entry.state_hash = hash_bytes(save.state->data);
}

Result<bool> add_player(Sql& sql, const Player& player, const HistoryEntry& entry,
                        const std::vector<Score>& scores) {
  const Save& head = player.head;
  LogRecord first{entry};
  describe(head, first.entry);
  first.entry.has_checkpoint = true;
  // Earlier ones were not meant for them.
  REPRISE_LET(first.entry.broadcasts.last, last_broadcast(sql, player.game));
  first.news = {score_news({}, scores, first.entry)};
  first.news[0].time = player.joined;  // Which may be before an import, and settles ties.
  const std::string record = encode(first);
  const uint64_t checksum = checksum_of(player.id, record);
  const std::string save = encode(head);
  REPRISE_LET(
      const int64_t added,
      sql.run("INSERT INTO players (id, game, joined, import_digest, hidden, writer, counter, "
              "head_hash, activation, rebuild_cost, rules_version, content_hash, active_at, "
              "last_record, tail_weight, broadcasts) VALUES ($1, $2, $3, $4, 0, '', 0, $5, $6, 0, "
              "$7, $8, $12, $9, $10, $11) ON CONFLICT DO NOTHING",
              {player.id, player.game, player.joined, Blob{player.import_digest},
               to_hex(hash_bytes(save)), player.context.activation, head.rules_version,
               head.content_hash, checksum, kRecordWeight + std::ssize(record),
               Blob{encode(first.entry.broadcasts)}, player.active_at}));
  if (added == 0) return false;
  REPRISE_LET(const int64_t number, add_to_log(sql, player.id, 0, LogFlag::kStartsTail, 0,
                                               entry.arrived, checksum, record));
  REPRISE_TRY(sql.send("UPDATE players SET tail = $2 WHERE id = $1", {player.id, number}));
  REPRISE_TRY(add_checkpoint(sql, player.id, first.entry, save));
  REPRISE_TRY(sql.send(
      "INSERT INTO heads SELECT player, is_packed, save, $2 FROM checkpoints WHERE player = $1",
      {player.id, Blob{}}));
  return true;
}

Result<bool> was_import_deleted(Sql& sql, std::string_view id, std::string_view import_digest) {
  REPRISE_LET(const int64_t found, sql.run("SELECT 1 FROM deleted_imports WHERE digest = $1",
                                           {Blob{digest({id, import_digest})}}));
  return found > 0;
}

Status note_import_deleted(Sql& sql, std::string_view id, std::string_view import_digest) {
  return sql.send("INSERT INTO deleted_imports VALUES ($1) ON CONFLICT DO NOTHING",
                  {Blob{digest({id, import_digest})}});
}

Result<int64_t> enqueue(Sql& sql, std::string_view player, const SentCommand& sent) {
  return sql.number(
      "INSERT INTO server_commands (player, applied_counter, record) VALUES ($1, 0, $2) RETURNING "
      "number",
      {player, Blob{encode(sent)}});
}

Result<bool> update_queued(Sql& sql, const Queued& queued) {
  return sql
      .run(
          "UPDATE server_commands SET applied_counter = $3, record = $4 WHERE number = $1 AND "
          "record = $2",
          {queued.number, Blob{queued.record}, queued.applied_counter, Blob{encode(queued.sent)}})
      .map([](int64_t rows) { return rows == 1; });
}

Result<std::vector<Queued>> read_queue(Sql& sql, std::string_view player, uint64_t first,
                                       uint64_t last, int64_t after, int64_t most) {
  std::vector<Queued> queue;
  Status sound;
  REPRISE_TRY(sql.run(
      "SELECT number, applied_counter, record FROM server_commands "
      "WHERE player = $1 AND applied_counter BETWEEN $2 AND $3 AND number > $4 ORDER BY number "
      "LIMIT $5",
      {player, first, last, after, most}, [&](Row row) {
        Result<SentCommand> sent = decode<SentCommand>(row[2].bytes);
        if (sent) queue.push_back({row[0].number, row[1].count(), std::move(*sent), row[2].text()});
        if (!sent)
          sound = fail_with(ErrorCode::kDamaged, "server command ", row[0].number, " is damaged");
      }));
  REPRISE_TRY(sound);
  return queue;
}

}  // namespace reprise
