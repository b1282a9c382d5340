#include "service/register/schema.h"

#include <algorithm>
#include <utility>

#include "service/register/tables.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {
namespace {

// From this version the table `reprise` records the games' tables. A table for that would need a
// new grant to every role that opens the store. Without `heartbeat`, a replica of 1.0.0 prunes no
// history and reports that it is not serving.
constexpr size_t kRecordsGames = 3;
constexpr Migration kAddGames{R"(
ALTER TABLE reprise DROP COLUMN heartbeat;
ALTER TABLE reprise ADD COLUMN games BYTEA NOT NULL DEFAULT '';
)"};

struct GameRecord {
  std::string game;
  uint64_t version = 0;
  bool is_untold = false;
};
REPRISE_FIELDS(GameRecord, "One game's tables.", (1, game), (2, version), (3, is_untold));

struct GameRecords {
  std::vector<GameRecord> games;
};
REPRISE_FIELDS(GameRecords, "The games that have tables in a store.", (1, games));

Status read_game_versions(Sql& sql, TableVersions& versions) {
  Result<GameRecords> records;
  REPRISE_TRY(sql.run("SELECT games FROM reprise", {},
                      [&](Row row) { records = decode<GameRecords>(row[0].bytes); }));
  if (!records)
    return fail_with(ErrorCode::kDamaged, "the store's record of its games' tables is damaged");
  for (const GameRecord& record : records->games) {
    versions.games[record.game] = static_cast<size_t>(record.version);
    if (record.is_untold) versions.untold.insert(record.game);
  }
  return {};
}

Status write_game_versions(Sql& sql, const TableVersions& versions) {
  GameRecords records;
  for (const auto& [game, version] : versions.games)
    records.games.push_back({game, version, versions.untold.contains(game)});
  REPRISE_TRY(sql.run("UPDATE reprise SET games = $1", {Blob{encode(records)}}));
  return {};
}

// `whose` is empty for the register's own.
Status check_known(std::string_view whose, int64_t stored, size_t known) {
  if (stored >= 0 && std::cmp_less_equal(stored, known)) return {};
  return fail_with(ErrorCode::kRefused, "the store's tables", whose, " are at version ", stored,
                   ", and this build knows up to ", known);
}

Status run_steps(Sql& sql, std::string_view whose, std::span<const Migration> migrations,
                 size_t from, size_t to) {
  if (from <= to) return run_scripts(sql, migrations.first(to).subspan(from));
  return fail_with(ErrorCode::kRefused, "the store's tables", whose, " are at version ", from,
                   " already");
}

}  // namespace

size_t TableVersions::of(std::string_view game) const {
  const auto found = games.find(game);
  return found == games.end() ? 0 : found->second;
}

bool TableVersions::is_behind(const TableVersions& other) const {
  return own < other.own ||
         std::ranges::any_of(
             other.games, [&](const auto& theirs) { return of(theirs.first) < theirs.second; });
}

bool TableVersions::needs_migration_to(const TableVersions& other) const {
  return (own > 0 && own < other.own) || std::ranges::any_of(games, [&](const auto& ours) {
           return ours.second < other.of(ours.first);
         });
}

TableVersions Schema::newest() const {
  TableVersions versions{register_migrations().size()};
  for (const GameTables& tables : games_)
    versions.games.emplace(tables.game, tables.migrations.size());
  return versions;
}

Result<TableVersions> Schema::versions_in(Sql& sql) const {
  REPRISE_LET(const int64_t own, stored_version(sql));
  REPRISE_TRY(check_known("", own, register_migrations().size()));
  TableVersions versions{static_cast<size_t>(own)};
  if (versions.own >= kRecordsGames) REPRISE_TRY(read_game_versions(sql, versions));
  const bool includes_a_game = versions.own == 2;
  for (const GameTables& tables : games_) {
    if (includes_a_game && tables.was_in_register) versions.games.emplace(tables.game, 1);
    REPRISE_TRY(check_known(cat(" for ", tables.game),
                            static_cast<int64_t>(versions.of(tables.game)),
                            tables.migrations.size()));
  }
  // Nothing would say whose they are, so they could be neither kept in step nor guarded.
  if (includes_a_game && versions.games.empty()) {
    return fail_with(ErrorCode::kRefused, "the store's tables are at version ", own,
                     ", which includes those of a game that this build lacks; migrate it first "
                     "with a build that has every game");
  }
  return versions;
}

std::vector<std::string> Schema::unknown_games(const TableVersions& stored) const {
  std::vector<std::string> unknown;
  for (const auto& [game, version] : stored.games) {
    if (std::ranges::count(games_, game, &GameTables::game) == 0) unknown.push_back(game);
  }
  return unknown;
}

Status Schema::bring_to(Sql& sql, const TableVersions& wanted, Rows rows) const {
  REPRISE_TRY(lock_for_migration(sql));
  REPRISE_LET(const TableVersions stored, versions_in(sql));
  REPRISE_TRY(store_version(sql, wanted.own));
  REPRISE_TRY(run_steps(sql, "", register_migrations(), stored.own, wanted.own));
  TableVersions made = stored;
  for (const GameTables& tables : games_) {
    const std::string game(tables.game);
    const size_t from = stored.of(game);
    REPRISE_TRY(run_steps(sql, cat(" for ", game), tables.migrations, from, wanted.of(game)));
    if (wanted.of(game) == 0) continue;
    made.games[game] = wanted.of(game);
    REPRISE_LET(const int64_t earlier_players,
                from > 0 ? 0 : sql.run("SELECT 1 FROM players WHERE game = $1 LIMIT 1", {game}));
    if (earlier_players > 0 || wanted.untold.contains(game)) made.untold.insert(game);
  }
  if (rows == Rows::kUpdated && stored.own > 0) {
    REPRISE_TRY(update_rows(sql, register_migrations().subspan(stored.own)));
    for (const GameTables& tables : games_) {
      if (const size_t version = stored.of(tables.game); version > 0)
        REPRISE_TRY(update_rows(sql, tables.migrations.subspan(version)));
    }
  }
  if (wanted.own < kRecordsGames) return {};
  // Last, since from here until the commit a replica that is starting cannot read the version.
  if (stored.own < kRecordsGames) REPRISE_TRY(run_scripts(sql, {&kAddGames, 1}));
  return write_game_versions(sql, made);
}

Status Schema::migrate(Sql& sql) const { return bring_to(sql, newest(), Rows::kUpdated); }

Status Schema::make_tables(Sql& sql, const TableVersions& wanted) const {
  return bring_to(sql, wanted, Rows::kNone);
}

std::vector<TableOutline> Schema::tables_at(const TableVersions& versions) const {
  std::vector<TableOutline> all = tables_made_by(register_migrations().first(versions.own));
  for (const GameTables& tables : games_) {
    const std::vector<TableOutline> more =
        tables_made_by(tables.migrations.first(versions.of(tables.game)));
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

Result<bool> mark_told(Sql& sql, std::string_view game) {
  REPRISE_TRY(lock_for_migration(sql));
  TableVersions stored;
  REPRISE_TRY(read_game_versions(sql, stored));
  if (stored.untold.erase(std::string(game)) == 0) return false;
  REPRISE_TRY(write_game_versions(sql, stored));
  return true;
}

Status check_unchanged(Sql& sql, const TableVersions& opened) {
  REPRISE_LET(const int64_t own, sql.number("SELECT version FROM reprise"));
  if (std::cmp_not_equal(own, opened.own)) {
    return fail_with(ErrorCode::kBroken, "the store's tables have changed to version ", own,
                     ", and this build serves ", opened.own);
  }
  TableVersions stored;
  REPRISE_TRY(read_game_versions(sql, stored));
  for (const auto& [game, version] : stored.games) {
    if (version == opened.of(game)) continue;
    return fail_with(ErrorCode::kBroken, "the store's tables for ", printable(game),
                     " have changed to version ", version, " since this build opened it");
  }
  return {};
}

}  // namespace reprise
