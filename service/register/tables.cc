#include "service/register/tables.h"

#include <array>

#include "service/register/history.h"
#include "service/register/packs.h"
#include "service/register/requests.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {
namespace {

// Times are milliseconds since 1970.
constexpr std::string_view kTables1 = R"(
CREATE TABLE players (
  id TEXT PRIMARY KEY,
  game TEXT NOT NULL,
  joined BIGINT NOT NULL,
  import_digest BYTEA NOT NULL,
  hidden BIGINT NOT NULL,
  writer TEXT NOT NULL,
  counter BIGINT NOT NULL,
  head_hash TEXT NOT NULL,
  head BYTEA NOT NULL);

CREATE TABLE history (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  counter BIGINT NOT NULL,
  checksum BIGINT NOT NULL,
  entry BYTEA NOT NULL,
  PRIMARY KEY (player, counter)) {CLUSTERED};

CREATE TABLE checkpoints (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  counter BIGINT NOT NULL,
  time BIGINT NOT NULL,
  is_oldest BIGINT NOT NULL,
  save BYTEA NOT NULL,
  PRIMARY KEY (player, counter));
CREATE INDEX checkpoints_by_time ON checkpoints (time) WHERE is_oldest = 0;

CREATE TABLE server_commands (
  number {SERIAL},
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  applied_counter BIGINT NOT NULL,
  record BYTEA NOT NULL);
CREATE INDEX server_commands_by_player ON server_commands (player, applied_counter);

CREATE TABLE receipts (
  digest BYTEA PRIMARY KEY,
  use_digest BYTEA NOT NULL,
  number BIGINT NOT NULL) {CLUSTERED};

CREATE TABLE failed_claims (
  number {SERIAL},
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  summary BYTEA NOT NULL,
  evidence BYTEA NOT NULL);
CREATE INDEX failed_claims_by_player ON failed_claims (player, number);

CREATE TABLE scores (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  board TEXT NOT NULL,
  game TEXT NOT NULL,
  score BIGINT NOT NULL,
  joined BIGINT NOT NULL,
  imported BIGINT NOT NULL,
  PRIMARY KEY (player, board)) {CLUSTERED};
CREATE INDEX scores_by_board ON scores (game, board, score DESC, joined, player);

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  digest BYTEA NOT NULL,
  time BIGINT NOT NULL,
  outcome BYTEA NOT NULL);
CREATE INDEX requests_by_time ON requests (time);

CREATE TABLE packs (
  game TEXT NOT NULL,
  hash TEXT NOT NULL,
  files BYTEA NOT NULL,
  PRIMARY KEY (game, hash));

CREATE TABLE activations (
  game TEXT NOT NULL,
  number BIGINT NOT NULL,
  rules_version BIGINT NOT NULL,
  hash TEXT NOT NULL,
  time BIGINT NOT NULL,
  PRIMARY KEY (game, number));
)";

// A replica of 1.0.0 that was left running must be able to change nothing. So it finds no head in
// `players`, and cannot delete a player who has one in `heads`, nor fill a row of `activations`.
constexpr std::string_view kTables3 =
    // The saves and entries that are there already stay uncompressed. `settled` is the counter of
    // the save in `heads`, and `parent` the one before it, compressed against it. `tail` is the
    // number of the player's last row in the log, which is unsettled if `tail_weight` is above 0.
    // What a history costs to rebuild is at first taken to be too much, so the next save is a
    // checkpoint. `broadcasts` is a BroadcastCursor.
    R"(
CREATE TABLE heads (
  player TEXT PRIMARY KEY REFERENCES players,
  is_packed BIGINT NOT NULL,
  save BYTEA NOT NULL,
  parent BYTEA NOT NULL);
INSERT INTO heads SELECT id, 0, head, {NO BYTES} FROM players;

ALTER TABLE players DROP COLUMN head;
ALTER TABLE players ADD COLUMN held BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN activation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN rebuild_cost BIGINT NOT NULL DEFAULT 1099511627776;
ALTER TABLE players ADD COLUMN cuts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN judged_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN spent BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN rules_version BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN content_hash TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN active_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN moves BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN moved_from BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN settled BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN tail BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN tail_weight BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN last_record BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN played_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN is_at_rest BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN broadcasts BYTEA NOT NULL DEFAULT {NO BYTES};
UPDATE players SET settled = counter;
CREATE INDEX players_by_pack ON players (game, rules_version, content_hash);

ALTER TABLE history ADD COLUMN unpacked_size BIGINT NOT NULL DEFAULT 0;
ALTER TABLE checkpoints ADD COLUMN is_packed BIGINT NOT NULL DEFAULT 0;

ALTER TABLE failed_claims ADD COLUMN kind BIGINT NOT NULL DEFAULT 1;
ALTER TABLE failed_claims ADD COLUMN digest BIGINT NOT NULL DEFAULT 0;
CREATE INDEX failed_claims_by_kind ON failed_claims (kind, number);

ALTER TABLE activations RENAME TO old_activations;
CREATE TABLE activations (
  game TEXT NOT NULL,
  number BIGINT NOT NULL,
  rules_version BIGINT NOT NULL,
  hash TEXT NOT NULL,
  time BIGINT NOT NULL,
  fix BIGINT NOT NULL,
  cancelled BIGINT NOT NULL,
  stamp BIGINT NOT NULL,
  PRIMARY KEY (game, number));
INSERT INTO activations SELECT *, 0, 0, 0 FROM old_activations;
DROP TABLE old_activations;

CREATE TABLE bundles (
  game TEXT NOT NULL,
  rules_version BIGINT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (game, rules_version));
)"
    // The log has no key to `players`, which would need an index that every commit wrote to.
    R"(
CREATE TABLE log (
  number {SERIAL},
  player TEXT NOT NULL,
  counter BIGINT NOT NULL,
  flag BIGINT NOT NULL,
  previous BIGINT NOT NULL,
  arrived BIGINT NOT NULL,
  checksum BIGINT NOT NULL,
  record BYTEA NOT NULL);
CREATE INDEX log_by_flag ON log (flag, number) WHERE flag > 0;
)"
    // Spans count a board's rows: see boards/ladder.h. Each board's first starts before any place.
    // The scores so far are on all-time boards, and count from when their players joined.
    R"(
CREATE TABLE boards (
  number {SERIAL},
  game TEXT NOT NULL,
  name TEXT NOT NULL,
  kind BIGINT NOT NULL,
  period BIGINT NOT NULL,
  lowest_first BIGINT NOT NULL,
  UNIQUE (game, name, kind, period));
CREATE INDEX boards_by_age ON boards (game, name, number);
INSERT INTO boards (game, name, kind, period, lowest_first)
  SELECT game, board, 0, 0, 0 FROM scores GROUP BY game, board ORDER BY game, board;

ALTER TABLE scores RENAME TO old_scores;
CREATE TABLE scores (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  board BIGINT NOT NULL,
  score BIGINT NOT NULL,
  reached BIGINT NOT NULL,
  arrived BIGINT NOT NULL,
  counter BIGINT NOT NULL,
  imported BIGINT NOT NULL,
  hidden BIGINT NOT NULL,
  past BYTEA NOT NULL DEFAULT {NO BYTES},
  PRIMARY KEY (player, board)) {CLUSTERED};
INSERT INTO scores (player, board, score, reached, arrived, counter, imported, hidden)
  SELECT player, number, score, old_scores.joined, 0, counter, imported, 0
  FROM old_scores JOIN players ON id = player
  JOIN boards ON boards.game = old_scores.game AND name = board;
DROP TABLE old_scores;
CREATE INDEX scores_by_board ON scores (board, hidden, score, reached, arrived, player);

CREATE TABLE spans (
  number {SERIAL},
  board BIGINT NOT NULL REFERENCES boards ON DELETE CASCADE,
  score BIGINT NOT NULL,
  reached BIGINT NOT NULL,
  arrived BIGINT NOT NULL,
  player TEXT NOT NULL,
  size BIGINT NOT NULL,
  UNIQUE (board, score, reached, arrived, player));
CREATE INDEX spans_by_player ON spans (player);
INSERT INTO spans (board, score, reached, arrived, player, size)
  SELECT number, -9223372036854775807 - 1, -9223372036854775807 - 1, 0, '', 0 FROM boards;
INSERT INTO spans (board, score, reached, arrived, player, size)
  SELECT board, score, reached, arrived, player,
    CASE WHEN total - ahead < 512 THEN total - ahead ELSE 512 END
  FROM (SELECT board, score, reached, arrived, player,
          ROW_NUMBER() OVER (PARTITION BY board ORDER BY score, reached, arrived, player) - 1 AS ahead
        FROM scores) AS places
  JOIN (SELECT board, COUNT(*) AS total FROM scores GROUP BY board) AS totals
  USING (board) WHERE ahead % 512 = 0;
)"
    // A room's `stamp` changes with every write to it. `due_at` is 0 or a time at which to look at
    // it, no later than its deadline. `ended_at` is 0 while it is open. It is not pruned before
    // `kept_until`. Players' ids are in `room_seats` alone, and are emptied there when they are
    // deleted. Steps and updates have no key to `rooms`, which would cost every command a look-up.
    R"(
CREATE TABLE room_keys (
  number {SERIAL},
  game TEXT NOT NULL,
  closes_at BIGINT NOT NULL,
  kind BIGINT NOT NULL,
  secret BYTEA NOT NULL,
  UNIQUE (game, closes_at, kind));

CREATE TABLE rooms (
  number {SERIAL},
  id TEXT NOT NULL UNIQUE,
  game TEXT NOT NULL,
  rules_version BIGINT NOT NULL,
  stamp BIGINT NOT NULL,
  due_at BIGINT NOT NULL,
  ended_at BIGINT NOT NULL,
  kept_until BIGINT NOT NULL,
  has_vacancy BIGINT NOT NULL DEFAULT 0,
  fault TEXT NOT NULL,
  head BYTEA NOT NULL);
CREATE INDEX rooms_by_game ON rooms (game, number);
CREATE INDEX rooms_by_rules ON rooms (game, rules_version) WHERE ended_at = 0;
CREATE INDEX rooms_by_due ON rooms (due_at, number) WHERE due_at > 0;
CREATE INDEX rooms_by_end ON rooms (ended_at) WHERE ended_at > 0;

CREATE TABLE room_seats (
  room BIGINT NOT NULL REFERENCES rooms ON DELETE CASCADE,
  seat BIGINT NOT NULL,
  player TEXT NOT NULL,
  shared_key BIGINT NOT NULL,
  PRIMARY KEY (room, seat)) {CLUSTERED};
CREATE INDEX room_seats_by_player ON room_seats (player, room, seat);
CREATE UNIQUE INDEX room_seats_by_key ON room_seats (shared_key, player)
  WHERE shared_key > 0 AND player <> '';

CREATE TABLE room_steps (
  room BIGINT NOT NULL,
  step BIGINT NOT NULL,
  record BYTEA NOT NULL,
  PRIMARY KEY (room, step));

CREATE TABLE room_updates (
  room BIGINT NOT NULL,
  seat BIGINT NOT NULL,
  place BIGINT NOT NULL,
  record BYTEA NOT NULL,
  PRIMARY KEY (room, seat, place));
)"
    // When a server last kept the rooms' time.
    R"(
CREATE TABLE heartbeat (
  id BIGINT PRIMARY KEY,
  time BIGINT NOT NULL);
)"
    // See mail/ledger.h for a move's kinds and states: state 1 is waiting. Players' ids are emptied
    // when they are deleted. A row of `restores` says that a save has the state of an earlier one,
    // and outlasts the history.
    R"(
CREATE TABLE mail_pieces (
  number {SERIAL},
  from_room BIGINT NOT NULL,
  sender TEXT NOT NULL,
  to_room BIGINT NOT NULL,
  recipient TEXT NOT NULL,
  game TEXT NOT NULL,
  time BIGINT NOT NULL,
  body BYTEA NOT NULL);
CREATE INDEX mail_by_sender ON mail_pieces (sender, from_room, number);
CREATE INDEX mail_by_recipient ON mail_pieces (recipient, to_room, number);

CREATE TABLE mail_moves (
  number {SERIAL},
  piece BIGINT NOT NULL REFERENCES mail_pieces,
  is_room BIGINT NOT NULL,
  party TEXT NOT NULL,
  kind BIGINT NOT NULL,
  state BIGINT NOT NULL,
  amount BIGINT NOT NULL,
  counter BIGINT NOT NULL,
  command BIGINT NOT NULL,
  time BIGINT NOT NULL,
  reason TEXT NOT NULL);
CREATE INDEX moves_by_piece ON mail_moves (piece, number);
CREATE INDEX moves_by_party ON mail_moves (party, is_room, state, counter, number);
CREATE INDEX moves_for_rooms ON mail_moves (party) WHERE is_room = 1 AND state = 1;
CREATE INDEX moves_written_off ON mail_moves (piece) WHERE state = 5;

CREATE TABLE restores (
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  counter BIGINT NOT NULL,
  target BIGINT NOT NULL,
  PRIMARY KEY (player, counter)) {CLUSTERED};

CREATE TABLE broadcasts (
  game TEXT NOT NULL,
  number BIGINT NOT NULL,
  stamp BIGINT NOT NULL,
  record BYTEA NOT NULL,
  PRIMARY KEY (game, number));
)"
    // Each record is a Hiding of the API, less its player.
    R"(
CREATE TABLE hidings (
  number {SERIAL},
  player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
  record BYTEA NOT NULL);
CREATE INDEX hidings_by_player ON hidings (player, number);
)"
    // Each digest is of a deleted player's id and of what they were imported from.
    R"(
CREATE TABLE deleted_imports (digest BYTEA PRIMARY KEY) {CLUSTERED};
)";

// Keeps a store's games on the rules that they had.
Status pin_games_in_use(Sql& sql) {
  std::vector<std::string> games;
  REPRISE_TRY(sql.run("SELECT DISTINCT game FROM players", {},
                      [&](Row row) { games.push_back(row[0].text()); }));
  for (const std::string& game : games) {
    // With nothing activated, the newest player was given the newest rules that were loaded.
    uint32_t version = 1;
    REPRISE_TRY(
        sql.run("SELECT save FROM heads WHERE player = (SELECT id FROM players WHERE game = $1 "
                "ORDER BY joined DESC LIMIT 1)",
                {game}, [&](Row row) {
                  if (const Result<Save> head = decode<Save>(row[0].bytes))
                    version = head->rules_version;
                }));
    REPRISE_TRY(pin_rules(sql, game, version));
  }
  return pin_rules(sql, kEveryOtherGame, 1);
}

Status replace_request_ids_by_keys(Sql& sql) {
  std::vector<std::string> ids;
  REPRISE_TRY(
      sql.run("SELECT id FROM requests", {}, [&](Row row) { ids.push_back(row[0].text()); }));
  for (const std::string& id : ids)
    REPRISE_TRY(sql.run("UPDATE requests SET id = $2 WHERE id = $1", {id, request_key(id)}));
  return {};
}

// Copies out what each head is under, and when it was made. A damaged row is left to the audit.
Status describe_heads(Sql& sql) {
  constexpr size_t kPlayersAtOnce = 64;
  struct Found {
    std::string id;
    Save head;
    int64_t active_at;
  };
  for (std::string last;;) {
    std::vector<Found> page;
    REPRISE_TRY(sql.run(
        "SELECT id, save, joined, entry FROM players JOIN heads ON heads.player = id LEFT JOIN "
        "history ON history.player = id AND "
        "history.counter = players.counter WHERE id > $1 ORDER BY id LIMIT $2",
        {last, kPlayersAtOnce}, [&](Row row) {
          const HistoryEntry entry = decode<HistoryEntry>(row[3].bytes).value_or(HistoryEntry{});
          page.push_back({row[0].text(), decode<Save>(row[1].bytes).value_or(Save{}),
                          std::max(row[2].number, entry.time)});
        }));
    if (page.empty()) return {};
    for (const auto& [id, head, active_at] : page) {
      REPRISE_TRY(sql.run(
          "UPDATE players SET rules_version = $2, content_hash = $3, active_at = $4 WHERE id = $1",
          {id, head.rules_version, printable(head.content_hash), active_at}));
    }
    last = page.back().id;
  }
}

Status update_rows_to_3(Sql& sql) {
  REPRISE_TRY(pin_games_in_use(sql));
  REPRISE_TRY(replace_request_ids_by_keys(sql));
  sql.erase_deleted();
  return describe_heads(sql);
}

constexpr std::array<Migration, 3> kRegisterMigrations = {{
    {kTables1},
    {},  // It added one game's tables, which are now its extension's first version.
    {kTables3, update_rows_to_3},
}};

}  // namespace

std::span<const Migration> register_migrations() { return kRegisterMigrations; }

}  // namespace reprise
