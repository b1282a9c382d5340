// Rows for spreadsheets, as RFC 4180 has them.
#pragma once

#include <span>
#include <string>

namespace reprise::cli {

// Whether it is a whole number with more digits than a spreadsheet keeps.
bool is_long_number(std::string_view cell);

// One whole row, with its CRLF. A cell that a spreadsheet would run as a formula begins with `'`.
std::string csv_line(std::span<const std::string> cells);

}  // namespace reprise::cli
