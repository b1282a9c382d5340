// The register's tables, and their versions.
#pragma once

#include <string_view>
#include <vector>

#include "service/store/sql.h"

namespace reprise {

inline constexpr size_t kTablesVersion = 3;

// 0 if there are none. Fails for a database that a later release has migrated.
Result<size_t> tables_version(Sql& sql);

// Fails unless they are at this build's version.
Status check_tables_current(Sql& sql);

// What a game's server side does to its own rows, within the migration from version `from`.
using GameMigration = Status (*)(Sql& sql, size_t from);

// Makes the tables, or brings them and their rows up to this build's version. `game` may be null.
Status migrate(Sql& sql, GameMigration game);

// Brings tables that hold no rows up to a version.
Status make_tables(Sql& sql, size_t version);

// A write that leaves nothing behind, and waits for no other's lock.
Status touch(Sql& sql);

struct TableOutline {
  std::string_view name;
  bool is_numbered = false;  // The store gives each row its `number`.
};

// Those of a version that hold the register's data. Each comes after those that it refers to.
std::vector<TableOutline> tables_of(size_t version);

}  // namespace reprise
