#include "service/register/players.h"

#include "service/register/requests.h"
#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

constexpr std::string_view kSelectPlayer =
    "SELECT game, joined, import_digest, hidden, writer, counter, head_hash, head, held, "
    "activation, rebuild_cost, cuts, judged_at, spent, moves, active_at, moved_from FROM players "
    "WHERE id = $1";

Result<Player> select_player(Sql& sql, std::string_view statement, const std::string& id) {
  REPRISE_TRY(check_name("player", id));
  std::optional<Player> player;
  bool sound = false;
  REPRISE_TRY(sql.run(statement, {id}, [&](Row row) {
    player = {id,
              row[0].text(),
              row[1].number,
              row[2].text(),
              row[3].number != 0,
              row[4].text(),
              row[6].text(),
              decode<Save>(row[7].bytes).value_or(Save{}),
              {row[8].number, row[9].count(), row[12].number, row[13].number, row[14].count(),
               static_cast<uint32_t>(row[16].number)},
              row[10].number,
              row[11].count(),
              row[15].number};
    const Save& head = player->head;
    sound = head.state && head.counter == row[5].count() && head.game == player->game &&
            to_hex(hash_bytes(row[7].bytes)) == player->head_hash;
  }));
  if (!player) return fail_with(ErrorCode::kNotFound, "there is no player ", quote(id));
  if (!sound)
    return fail_with(ErrorCode::kDamaged, "the stored save of ", quote(id),
                     " does not agree with its hash, its counter or its game");
  return std::move(*player);
}

Status post(Sql& sql, const Player& player, ScoreNews news) {
  REPRISE_TRY(lock_boards(sql));
  // Hiding moves no counter, so it may have changed since the player was read.
  REPRISE_LET(const int64_t hidden,
              sql.number("SELECT hidden FROM players WHERE id = $1", {player.id}));
  const PlayerNews posted{
      player.id, player.game, !player.import_digest.empty(), hidden != 0, {std::move(news)}};
  return post_scores(sql, {&posted, 1});
}

}  // namespace

Result<Player> read_player(Sql& sql, const std::string& id) {
  return select_player(sql, kSelectPlayer, id);
}

Result<Player> lock_player(Sql& sql, const std::string& id) {
  return select_player(sql, locking(sql, kSelectPlayer, "NO KEY UPDATE"), id);
}

Result<bool> lock_player_row(Sql& sql, const std::string& id) {
  // SQLite has one writer at a time.
  if (sql.dialect() == Dialect::kSqlite) return true;
  REPRISE_LET(const int64_t locked,
              sql.run("SELECT 1 FROM players WHERE id = $1 FOR NO KEY UPDATE", {id}));
  return locked > 0;
}

NextHead::NextHead(const Save& save, HistoryEntry made)
    : entry(std::move(made)),
      state(save.state->data),
      encoded(encode(save)),
      hash(to_hex(hash_bytes(encoded))),
      rules_version(save.rules_version),
      content_hash(save.content_hash) {
  entry.counter = save.counter;
  entry.tick = save.tick;
  entry.state_hash = hash_bytes(save.state->data);
}

Result<bool> add_player(Sql& sql, const Player& player, const HistoryEntry& entry,
                        const std::vector<Score>& scores) {
  const NextHead first(player.head, entry);
  REPRISE_LET(const int64_t added,
              sql.run("INSERT INTO players VALUES ($1, $2, $3, $4, 0, '', 0, $5, $6, 0, $7, 0, 0, "
                      "0, 0, $8, $9, $3, 0, 0) "
                      "ON CONFLICT DO NOTHING",
                      {player.id, player.game, player.joined, Blob{player.import_digest},
                       first.hash, Blob{first.encoded}, player.context.activation,
                       first.rules_version, first.content_hash}));
  if (added == 0) return false;
  REPRISE_TRY(append_history(sql, player.id, first.entry, first.encoded));
  REPRISE_TRY(post(sql, player, score_news({}, scores, entry)));
  return true;
}

Result<bool> move_head(Sql& sql, const Player& player, const NextHead& next) {
  const HistoryEntry& entry = next.entry;
  const int64_t cost = saturating_add(player.rebuild_cost, entry.work);
  const bool is_move = entry.change == Change::kMoved;
  const uint32_t moved_from =
      player.context.moves == 0 ? player.head.rules_version : player.context.moved_from;
  const bool changes_rules = next.rules_version != player.head.rules_version;
  const bool keeps_whole = !entry.is_played() || changes_rules ||
                           entry.counter % kCheckpointGap == 0 || cost >= kCheckpointWork;
  // The hash tells this player from one who was deleted and had the same id.
  REPRISE_LET(
      const int64_t moved,
      sql.run(
          "UPDATE players SET counter = $4, head_hash = $5, head = $6, writer = $7, held = $8, "
          "activation = $9, rebuild_cost = $10, cuts = cuts + $11, judged_at = $12, spent = $13, "
          "moves = $14, active_at = $15, moved_from = $16 "
          "WHERE id = $1 AND counter = $2 AND head_hash = $3",
          {player.id, player.head.counter, player.head_hash, entry.counter, next.hash,
           Blob{next.encoded}, entry.change == Change::kCaughtUp ? entry.writer : player.writer,
           next.context.held_ms, next.context.activation, keeps_whole ? 0 : cost,
           entry.verdict == Verdict::kAheadOfClock, entry.time, next.context.spent,
           is_move ? player.context.moves + 1 : 0, is_move ? player.active_at : entry.time,
           is_move ? moved_from : 0}));
  if (moved == 0) return false;
  // Apart, since SQLite rewrites an index whenever one of its columns is set.
  if (changes_rules || next.content_hash != player.head.content_hash) {
    REPRISE_TRY(sql.run("UPDATE players SET rules_version = $2, content_hash = $3 WHERE id = $1",
                        {player.id, next.rules_version, next.content_hash}));
  }
  REPRISE_TRY(
      append_history(sql, player.id, entry, keeps_whole ? next.encoded : std::string_view()));
  REPRISE_TRY(post(sql, player, score_news(next.scores_before, next.scores, entry)));
  return true;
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
