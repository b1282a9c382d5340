#include "cli/audit/remedy/take_back_table.h"

#include <map>

#include "cli/io/csv.h"
#include "cli/io/csv_reader.h"

namespace reprise::cli {
namespace {

// A spreadsheet may keep or add the apostrophe that marks a cell as text.
std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') ? trim(cell.substr(1)) : cell;
}

Result<TakeBackRow> take_back_row(const CsvRow& row) {
  const std::string_view text = unguarded(row["receipt"]);
  std::optional<TakeBackReceipt> receipt = TakeBackReceipt::parse(text);
  if (!receipt) return fail("receipt: ", quote(text), " is not one that `impact` wrote");
  const std::string_view named = row["player"];
  const std::string_view meant = trim(receipt->player);
  if (!named.empty() && !is_long_number(meant) && named != meant && unguarded(named) != meant) {
    return fail("player: ", quote(named), " has the receipt of ", quote(receipt->player),
                ". If a spreadsheet changed the id, put it right or delete that column");
  }
  REPRISE_LET(const Json command, at(parse_json(unguarded(row["command"])), "command"));
  return TakeBackRow{row.line, std::string(text), std::move(*receipt), print_json(command),
                     !row["doubts"].empty()};
}

}  // namespace

Result<std::vector<TakeBackRow>> read_take_back_table(const std::string& path, bool needs_doubts) {
  constexpr size_t kMostRows = 1'000'000;
  std::vector<std::string> needed = {"command", "receipt"};
  if (needs_doubts) needed.emplace_back("doubts");
  std::vector<TakeBackRow> rows;
  std::map<std::string, size_t> lines;  // By player.
  REPRISE_TRY(for_each_csv_row(path, needed, [&](const CsvRow& cells) -> Status {
    if (cells["command"].empty()) return {};
    if (rows.size() == kMostRows)
      return fail_with(ErrorCode::kTooLarge, "at most ", kMostRows, " rows may have a command");
    REPRISE_LET(TakeBackRow row, take_back_row(cells));
    const auto [first, is_new] = lines.emplace(row.receipt.player, row.line);
    if (!is_new) return fail(quote(first->first), " has a command on line ", first->second, " too");
    rows.push_back(std::move(row));
    return {};
  }));
  return rows;
}

}  // namespace reprise::cli
