#include "cli/io/csv_reader.h"

#include <absl/strings/ascii.h>
#include <csv.h>

#include <algorithm>

#include "cli/io/lines.h"

namespace reprise::cli {
namespace {

constexpr size_t kLongestCsvRow = size_t{1} << 20U;

class CsvParser {
 public:
  explicit CsvParser(char delimiter) {
    csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  // The cells of the row that this line ends. Nothing if it ends inside quotes.
  Result<std::optional<std::vector<std::string>>> add_line(std::string line) {
    line += '\n';
    size_ += line.size();
    if (size_ > kLongestCsvRow) return too_large("the row", kLongestCsvRow);
    const auto end_cell = [](void* text, size_t size, void* self) {
      static_cast<CsvParser*>(self)->cells_.emplace_back(
          trim({static_cast<const char*>(text), size}));
    };
    const auto end_row = [](int /*ending*/, void* self) {
      static_cast<CsvParser*>(self)->size_ = 0;
    };
    if (csv_parse(&parser_, line.data(), line.size(), end_cell, end_row, this) != line.size())
      return fail("a quote is out of place; put the cell in quotes, and double those inside it");
    if (is_within_row()) return std::nullopt;
    return std::exchange(cells_, {});
  }

  [[nodiscard]] bool is_within_row() const { return size_ > 0; }

 private:
  csv_parser parser_{};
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
  const auto take = [&](std::string line) -> Status {
    REPRISE_LET(auto cells, parser.add_line(std::move(line)));
    if (!cells) return {};
    REPRISE_TRY(name_cells(header.names, std::move(*cells), row));
    return visit(row);
  };
  while (true) {
    REPRISE_LET(std::optional<std::string> line, lines.next());
    if (!line) break;
    if (!parser.is_within_row()) row = {lines.number(), {}};
    REPRISE_TRY(at(take(std::move(*line)), lines.name(), ": line ", row.line));
  }
  if (!parser.is_within_row()) return {};
  return fail(lines.name(), ": line ", row.line, ": a quote is never closed");
}

}  // namespace reprise::cli
