// All the tables of a store: the register's, and those of each game that has some. Each set has
// versions of its own, so a build may have any of the games.
#pragma once

#include <map>
#include <set>
#include <string>

#include "service/store/migration.h"

namespace reprise {

struct GameTables {
  std::string_view game;
  std::span<const Migration> migrations;  // The first makes version 1.
  // Version 2 of the register's tables included version 1 of these, and kept no record of it.
  bool was_in_register = false;
};

// What a store holds, or a build knows.
struct TableVersions {
  size_t own = 0;  // The register's. 0 if there are no tables.
  std::map<std::string, size_t, std::less<>> games = {};
  // Games that had players before they had tables, and whose hooks have yet to be told of those.
  std::set<std::string, std::less<>> untold = {};

  [[nodiscard]] size_t of(std::string_view game) const;
  // Whether any set of tables is older here than there, or is missing here.
  [[nodiscard]] bool is_behind(const TableVersions& other) const;
  // Whether any is older, and not merely missing. The build that made it may still be serving it.
  [[nodiscard]] bool needs_migration_to(const TableVersions& other) const;
};

// The tables that a build knows. It leaves any others as they are.
class Schema {
 public:
  Schema() = default;
  explicit Schema(std::vector<GameTables> games) : games_(std::move(games)) {}

  [[nodiscard]] TableVersions newest() const;
  // Fails for tables that a later release has migrated.
  Result<TableVersions> versions_in(Sql& sql) const;
  // The games that have tables there, and none here.
  [[nodiscard]] std::vector<std::string> unknown_games(const TableVersions& stored) const;

  // Makes the tables, or brings them and their rows up to the newest versions.
  Status migrate(Sql& sql) const;
  // Brings tables that hold no rows up to these versions.
  Status make_tables(Sql& sql, const TableVersions& wanted) const;

  // Those that hold data. Each comes after those that it refers to.
  [[nodiscard]] std::vector<TableOutline> tables_at(const TableVersions& versions) const;

 private:
  enum class Rows : uint8_t { kNone, kUpdated };
  Status bring_to(Sql& sql, const TableVersions& wanted, Rows rows) const;

  std::vector<GameTables> games_;
};

// Within the write that tells them. Returns false if another replica has done so.
Result<bool> mark_told(Sql& sql, std::string_view game);

// Fails if another build has migrated the tables since they were at `opened`.
Status check_unchanged(Sql& sql, const TableVersions& opened);

}  // namespace reprise
