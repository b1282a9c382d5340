#include "cli/io/csv_reader.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "cli/io/lines.h"

namespace reprise::cli {
namespace {

constexpr size_t kLongestCsvRow = size_t{1} << 20U;

// RFC 4180, with spaces allowed around a cell. No library for it is in both Debian and conda-forge.
class CsvParser {
 public:
  explicit CsvParser(char delimiter) : delimiter_(delimiter) {}

  // The cells of the row that this line ends. Nothing if it ends inside quotes.
  Result<std::optional<std::vector<std::string>>> add_line(std::string_view line) {
    size_ += line.size() + 1;
    if (size_ > kLongestCsvRow) return too_large("the row", kLongestCsvRow);
    for (const char c : line) {
      if (!add(c))
        return fail("a quote is out of place; put the cell in quotes, and double those inside it");
    }
    if (is_within_row()) {
      cell_ += '\n';
      return std::nullopt;
    }
    end_cell();
    size_ = 0;
    return std::exchange(cells_, {});
  }

  [[nodiscard]] bool is_within_row() const { return at_ == At::kQuoted; }

 private:
  enum class At : uint8_t { kStart, kBare, kQuoted, kClosingQuote, kAfterQuotes };

  bool add(char c) {
    if (at_ == At::kQuoted) {
      if (c == '"') at_ = At::kClosingQuote;
      if (c != '"') cell_ += c;
    } else if (c == delimiter_) {
      end_cell();
    } else if (c == '"') {
      if (at_ == At::kBare || at_ == At::kAfterQuotes) return false;
      if (at_ == At::kClosingQuote) cell_ += c;
      at_ = At::kQuoted;
    } else if (c == ' ' || c == '\t') {
      if (at_ == At::kClosingQuote) at_ = At::kAfterQuotes;
      cell_ += c;
    } else {
      if (at_ == At::kClosingQuote || at_ == At::kAfterQuotes) return false;
      at_ = At::kBare;
      cell_ += c;
    }
    return true;
  }

  void end_cell() {
    cells_.emplace_back(trim(cell_));
    cell_.clear();
    at_ = At::kStart;
  }

  char delimiter_;
  At at_ = At::kStart;
  std::string cell_;
  std::vector<std::string> cells_;
  size_t size_ = 0;  // Of the row so far.
};

struct CsvHeader {
  char delimiter = ',';
  std::vector<std::string> names;
};

Result<CsvHeader> find_csv_header(LineReader& lines, std::span<const std::string> needed) {
  while (true) {
    REPRISE_LET(const std::optional<std::string> line, lines.next());
    if (!line) return fail(lines.name(), ": no line names the columns ", join(needed, " and "));
    for (const char delimiter : {',', ';', '\t'}) {
      const auto names = CsvParser(delimiter).add_line(absl::AsciiStrToLower(*line));
      if (!names || !*names) continue;
      const auto is_named = [&](const auto& name) { return std::ranges::count(**names, name) > 0; };
      if (std::ranges::all_of(needed, is_named)) return CsvHeader{delimiter, **names};
    }
  }
}

Status name_cells(const std::vector<std::string>& names, std::vector<std::string> cells,
                  CsvRow& row) {
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].empty()) continue;
    if (i >= names.size()) return fail("it has more cells than the header");
    if (!names[i].empty() && !row.cells.emplace(names[i], std::move(cells[i])).second)
      return fail("two columns are called ", quote(names[i]));
  }
  return {};
}

}  // namespace

std::string_view CsvRow::operator[](std::string_view column) const {
  const auto found = cells.find(column);
  return found == cells.end() ? std::string_view() : found->second;
}

Status for_each_csv_row(const std::string& path, std::span<const std::string> needed,
                        const std::function<Status(const CsvRow&)>& visit) {
  REPRISE_LET(InputFile file, InputFile::open(path));
  LineReader lines(std::move(file), kLongestCsvRow);
  REPRISE_LET(const CsvHeader header, find_csv_header(lines, needed));
  CsvParser parser(header.delimiter);
  CsvRow row;
  const auto take = [&](std::string_view line) -> Status {
    if (!is_utf8(line)) return fail("it is not UTF-8 text; save the table as CSV UTF-8");
    REPRISE_LET(auto cells, parser.add_line(line));
    if (!cells) return {};
    REPRISE_TRY(name_cells(header.names, std::move(*cells), row));
    return visit(row);
  };
  while (true) {
    REPRISE_LET(const std::optional<std::string> line, lines.next());
    if (!line) break;
    if (!parser.is_within_row()) row = {lines.number(), {}};
    REPRISE_TRY(at(take(*line), lines.name(), ": line ", row.line));
  }
  if (!parser.is_within_row()) return {};
  return fail(lines.name(), ": line ", row.line, ": a quote is never closed");
}

}  // namespace reprise::cli
