// Writing many rows at once.
#pragma once

#include "service/store/migration.h"

namespace reprise {

// Runs a statement for rows of `width` values, 256 at a time. In it, {ROWS} stands for a SELECT of
// them, whose columns are column1, column2 and so on.
Status run_on_rows(Sql& sql, std::string_view statement, size_t width,
                   std::span<const Datum> values, const OnRow& on_row = {});

// Inserts them so. `into` is a table, perhaps with its columns.
Status insert_rows(Sql& sql, std::string_view into, size_t width, std::span<const Datum> values,
                   std::string_view on_conflict = "");

// Into an empty table of the same columns, perhaps in the other dialect. Returns the number of
// rows.
Result<int64_t> copy_table(Sql& from, Sql& to, const TableOutline& table);

}  // namespace reprise
