// `secure_delete` overwrites a row where it lies. But when SQLite rearranges a page it may leave
// old copies of rows in the page's unused middle, and a few deleted names in a hundred would stay
// there.
#pragma once

#include "service/store/sqlite_handle.h"

namespace reprise {

// From here on, pages that this connection checkpoints reach the file with that middle set to
// zeros. It is for one that is about to close, and does nothing to a database of over 2^24 pages.
void blank_unused_bytes(SqliteHandle& db);

}  // namespace reprise
