#include "service/register/players.h"

#include <algorithm>

#include "service/register/requests.h"
#include "sim/kernel/hash.h"

namespace reprise {
namespace {

constexpr std::string_view kSelectPlayer =
    "SELECT game, joined, import_digest, hidden, writer, counter, head_hash, head FROM players "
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
              decode<Save>(row[7].bytes).value_or(Save{})};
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

Status update_scores(Sql& sql, const Player& player, const NextHead& next) {
  if (!std::ranges::equal(next.scores_before, next.scores, {}, &Score::name, &Score::name)) {
    // Hiding moves no counter, so it may have changed since the player was read.
    REPRISE_LET(const Player current, read_player(sql, player.id));
    return rewrite_scores(sql, current, next.scores);
  }
  for (size_t i = 0; i < next.scores.size(); ++i) {
    const Score& score = next.scores[i];
    if (score.value == next.scores_before[i].value) continue;
    REPRISE_TRY(sql.run("UPDATE scores SET score = $3 WHERE player = $1 AND board = $2",
                        {player.id, score.name, score.value}));
  }
  return {};
}

}  // namespace

Result<Player> read_player(Sql& sql, const std::string& id) {
  return select_player(sql, kSelectPlayer, id);
}

Result<Player> lock_player(Sql& sql, const std::string& id) {
  return select_player(
      sql, cat(kSelectPlayer, sql.dialect() == Dialect::kPostgres ? " FOR NO KEY UPDATE" : ""), id);
}

NextHead::NextHead(const Save& save, Entry made)
    : entry(std::move(made)), encoded(encode(save)), hash(to_hex(hash_bytes(encoded))) {
  entry.counter = save.counter;
  entry.tick = save.tick;
  entry.state_hash = hash_bytes(save.state->data);
}

Result<bool> add_player(Sql& sql, const Player& player, const Entry& entry,
                        const std::vector<Score>& scores) {
  const NextHead first(player.head, entry);
  REPRISE_LET(
      const int64_t added,
      sql.run(
          "INSERT INTO players VALUES ($1, $2, $3, $4, 0, '', 0, $5, $6) ON CONFLICT DO NOTHING",
          {player.id, player.game, player.joined, Blob{player.import_digest}, first.hash,
           Blob{first.encoded}}));
  if (added == 0) return false;
  REPRISE_TRY(append_history(sql, player.id, first.entry, first.encoded));
  REPRISE_TRY(rewrite_scores(sql, player, scores));
  return true;
}

Result<bool> move_head(Sql& sql, const Player& player, const NextHead& next) {
  // The hash tells this player from one who was deleted and had the same id.
  REPRISE_LET(
      const int64_t moved,
      sql.run("UPDATE players SET counter = $4, head_hash = $5, head = $6, writer = $7 WHERE id = "
              "$1 AND counter = $2 AND head_hash = $3",
              {player.id, player.head.counter, player.head_hash, next.entry.counter, next.hash,
               Blob{next.encoded},
               next.entry.change == Change::kCaughtUp ? next.entry.writer : player.writer}));
  if (moved == 0) return false;
  REPRISE_TRY(append_history(sql, player.id, next.entry, next.encoded));
  REPRISE_TRY(update_scores(sql, player, next));
  return true;
}

Status rewrite_scores(Sql& sql, const Player& player, const std::vector<Score>& scores) {
  REPRISE_TRY(sql.run("DELETE FROM scores WHERE player = $1", {player.id}));
  if (player.hidden) return {};
  for (const Score& score : scores) {
    REPRISE_TRY(sql.run("INSERT INTO scores VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
                        {player.id, score.name, player.game, score.value, player.joined,
                         !player.import_digest.empty()}));
  }
  return {};
}

Result<int64_t> enqueue(Sql& sql, std::string_view player, const Paperwork& sent) {
  return sql.number(
      "INSERT INTO server_commands (player, applied_counter, record) VALUES ($1, 0, $2) RETURNING "
      "number",
      {player, Blob{encode(sent)}});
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
        Result<Paperwork> sent = decode<Paperwork>(row[2].bytes);
        if (sent) queue.push_back({row[0].number, row[1].count(), std::move(*sent)});
        if (!sent)
          sound = fail_with(ErrorCode::kDamaged, "server command ", row[0].number, " is damaged");
      }));
  REPRISE_TRY(sound);
  return queue;
}

}  // namespace reprise
