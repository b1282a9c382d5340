#include "cli/io/csv.h"

#include "sim/kernel/base/text.h"

namespace reprise::cli {
namespace {

// A spreadsheet would run it, quoted or not.
bool is_formula(std::string_view cell) {
  const bool is_negative_number =
      cell.size() > 1 && cell[0] == '-' &&
      cell.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  return cell.substr(0, 1).find_first_of("=+-@") == 0 && !is_negative_number;
}

bool is_whole_number(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

void append_cell(std::string& line, std::string_view text) {
  if (is_whole_number(text) && !is_long_number(text)) {
    line += text;
    return;
  }
  const std::string shown = printable(text);
  line += is_formula(trim(shown)) ? "\"'" : "\"";
  for (const char c : shown) {
    if (c == '"') line += c;
    line += c;
  }
  line += '"';
}

}  // namespace

bool is_long_number(std::string_view cell) {
  constexpr size_t kDigitsKept = 15;
  return cell.size() > kDigitsKept && is_whole_number(cell);
}

std::string csv_line(std::span<const std::string> cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (!line.empty()) line += ',';
    append_cell(line, cell);
  }
  return line + "\r\n";
}

}  // namespace reprise::cli
