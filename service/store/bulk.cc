#include "service/store/bulk.h"

#include <algorithm>

namespace reprise {

Status run_on_rows(Sql& sql, std::string_view statement, size_t width,
                   std::span<const Datum> values, const OnRow& on_row) {
  constexpr size_t kMostRows = 256;
  while (!values.empty()) {
    const size_t rows = std::min(values.size() / width, kMostRows);
    // A connection keeps each statement that it has seen, so only a few sizes are used.
    size_t size = 1;
    while (size < rows) size *= 4;
    std::string select = "SELECT * FROM (VALUES ";
    std::vector<Datum> padded;
    for (size_t i = 0; i < size * width; ++i) {
      select += cat(i == 0 ? "(" : i % width == 0 ? "), (" : ", ", '$', i + 1);
      padded.push_back(values[i % (rows * width)]);
    }
    padded.emplace_back(rows);
    std::string whole(statement);
    replace_all(whole, "{ROWS}", cat(select, ")) AS given WHERE true LIMIT $", padded.size()));
    REPRISE_TRY(sql.execute(whole, padded, on_row));
    values = values.subspan(rows * width);
  }
  return {};
}

Status insert_rows(Sql& sql, std::string_view into, size_t width, std::span<const Datum> values,
                   std::string_view on_conflict) {
  return run_on_rows(sql, cat("INSERT INTO ", into, " {ROWS}", on_conflict), width, values);
}

Result<int64_t> copy_table(Sql& from, Sql& to, const TableOutline& table) {
  REPRISE_LET(const int64_t taken, to.run(cat("SELECT 1 FROM ", table.name, " LIMIT 1")));
  if (taken != 0) {
    return fail_with(ErrorCode::kRefused, "the store to be written is not empty: it has ",
                     table.name);
  }
  from.allow(std::chrono::minutes(1));
  std::string insert;
  Result<int64_t> written = 0;
  REPRISE_LET(const int64_t rows, from.run(cat("SELECT * FROM ", table.name), {}, [&](Row row) {
    if (insert.empty()) {
      for (size_t i = 1; i <= row.size(); ++i)
        insert += i == 1 ? cat("INSERT INTO ", table.name, " VALUES ($1") : cat(", $", i);
      insert += ')';
    }
    if (written) written = to.execute(insert, row, {});
  }));
  REPRISE_TRY(written);
  if (to.dialect() == Dialect::kPostgres && table.is_numbered) {
    REPRISE_TRY(to.run(cat("SELECT setval(pg_get_serial_sequence('", table.name,
                           "', 'number'), MAX(number)) FROM ", table.name)));
  }
  return rows;
}

}  // namespace reprise
