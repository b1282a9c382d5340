// Making and changing tables, in either dialect.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "service/store/sql.h"

namespace reprise {

// The step from one version of some tables to the next. Once released it is never edited: a change
// is a new one.
struct Migration {
  // Statements, each ended by a semicolon. A table comes after those that it refers to. Types are
  // BIGINT, TEXT and BYTEA. `number {SERIAL}` is a key that the store gives out, and {CLUSTERED}
  // after a table keeps its rows in the order of their keys. {NO BYTES} is an empty BYTEA.
  std::string_view script = {};
  // For rows from before the script. It runs once every script has, so it can use today's code.
  Status (*update_rows)(Sql& sql) = nullptr;
};

Status run_scripts(Sql& sql, std::span<const Migration> migrations);
Status update_rows(Sql& sql, std::span<const Migration> migrations);

// Comes first in a write that changes tables. Replicas may start together, and then all wait for
// the one that is first.
Status lock_for_migration(Sql& sql);

// The table `reprise` has one row, which holds this. It is 0 if there is no such table.
Result<int64_t> stored_version(Sql& sql);
Status store_version(Sql& sql, size_t version);

// A write that leaves nothing behind, and waits for no other's lock.
Status touch(Sql& sql);

struct TableOutline {
  std::string_view name;
  bool is_numbered = false;  // The store gives each row its `number`.
};

// Each comes after those that it refers to.
std::vector<TableOutline> tables_made_by(std::span<const Migration> migrations);

}  // namespace reprise
