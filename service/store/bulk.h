// Writing many rows at once.
#pragma once

#include "service/store/migration.h"

namespace reprise {

// Inserts rows of `width` values, 256 to a statement. `into` is a table, perhaps with its columns.
Status insert_rows(Sql& sql, std::string_view into, size_t width, std::span<const Datum> values,
                   std::string_view on_conflict = "");

// Into an empty table of the same columns, perhaps in the other dialect. Returns the number of
// rows.
Result<int64_t> copy_table(Sql& from, Sql& to, const TableOutline& table);

}  // namespace reprise
