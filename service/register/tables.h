// The register's tables: their versions, and copying them whole.
#pragma once

#include "service/register/store.h"

namespace reprise {

// Fails for a database that a later release has migrated.
Result<bool> tables_are_current(Sql& sql);

Status migrate(Sql& sql);

// Copies one snapshot of a store, which may be in use, into another that is empty. They may be of
// different kinds. Returns the number of rows.
Result<int64_t> copy_store(Store& from, Store& to);

}  // namespace reprise
