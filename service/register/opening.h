// Opening a store of any version, and copying one whole.
#pragma once

#include "service/register/schema.h"
#include "service/store/store.h"

namespace reprise {

// With its tables at the schema's newest versions. An older release may be serving an older store,
// so that is migrated only for a connector with `on_migrated`. If it is only to be read, what is
// read is a private copy, under TMPDIR.
Result<std::unique_ptr<Store>> open_store(Connector connector, const Schema& schema = {});

// A new and private SQLite store under TMPDIR, which goes with the last copy of its connector.
Result<Connector> scratch_connector();

// Copies one snapshot of a store, which may be in use, into another that is empty. They may be of
// different kinds. A new one gets the same versions of the tables. It is refused if either has
// tables that the schema lacks. Returns the number of rows.
Result<int64_t> copy_store(const Connector& from, const Connector& to, const Schema& schema = {});

}  // namespace reprise
