// Reading a table that may have been through a spreadsheet.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "sim/kernel/base/result.h"

namespace reprise::cli {

struct CsvRow {
  size_t line = 0;  // That it begins on.
  // By their column's name, in lower case. A cell has no spaces at its ends.
  std::map<std::string, std::string, std::less<>> cells;

  // Empty if there is no such column.
  [[nodiscard]] std::string_view operator[](std::string_view column) const;
};

// The header is the first line that names all the `needed` columns, with commas, semicolons or tabs
// between them. An error of `visit` is given the row's place.
Status for_each_csv_row(const std::string& path, std::span<const std::string> needed,
                        const std::function<Status(const CsvRow&)>& visit);

}  // namespace reprise::cli
