// Opening a store of any version, and copying one whole.
#pragma once

#include "service/register/tables.h"
#include "service/store/store.h"

namespace reprise {

// With its tables at this build's version. An older store that is only to be read is left as it is,
// since an older release may be serving it: what is read is then a private copy, under TMPDIR.
Result<std::unique_ptr<Store>> open_store(Connector connector, GameMigration game = nullptr);

// Copies one snapshot of a store, which may be in use, into another that is empty. They may be of
// different kinds. A new one gets the same version of the tables. Returns the number of rows.
Result<int64_t> copy_store(const Connector& from, const Connector& to,
                           GameMigration game = nullptr);

}  // namespace reprise
