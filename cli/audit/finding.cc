#include "cli/audit/finding.h"

#include <array>
#include <variant>

#include "cli/io/csv.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::cli {
namespace {

using MaybeCount = std::optional<int64_t>;

struct FindingColumn {
  const char* key;
  std::variant<std::string Finding::*, Tick Finding::*, Json Finding::*, MaybeCount Finding::*>
      member;
};

// A new one goes last, since spreadsheets know them by position.
constexpr auto kFindingColumns = std::to_array<FindingColumn>({
    {"name", &Finding::name},
    {"verdict", &Finding::verdict},
    {"origin", &Finding::origin},
    {"tick", &Finding::tick},
    {"field", &Finding::field},
    {"claimed", &Finding::claimed},
    {"simulated", &Finding::simulated},
    {"message", &Finding::message},
    {"player", &Finding::player},
    {"game", &Finding::game},
    {"time", &Finding::time},
    {"seed", &Finding::seed},
    {"scores", &Finding::scores},
    {"command", &Finding::command},
    {"failedClaims", &Finding::failed_claims},
});

Json to_cell(const std::string& text) { return Json::string(text); }
Json to_cell(Tick tick) { return Json::string(cat(tick.count)); }
Json to_cell(const Json& json) { return json; }
Json to_cell(const MaybeCount& count) { return count ? Json::number(*count) : Json(); }

Status from_cell(Json cell, std::string& text) {
  text = std::move(cell.text);
  return {};
}
Status from_cell(const Json& cell, Tick& tick) {
  REPRISE_LET(tick.count, parse_scaled(cell.text, 0));
  return {};
}
Status from_cell(Json cell, Json& json) {
  json = std::move(cell);
  return {};
}
Status from_cell(const Json& cell, MaybeCount& count) {
  if (cell.form == Json::Form::kNull) return {};
  REPRISE_LET(count, parse_scaled(cell.text, 0));
  return {};
}

}  // namespace

Result<Finding> Finding::from_line(std::string_view line) {
  REPRISE_LET(Json json, parse_json(line));
  Finding finding;
  for (const FindingColumn& column : kFindingColumns) {
    Json* cell = json.find(column.key);
    if (cell == nullptr) continue;
    const auto read = [&](auto member) { return from_cell(std::move(*cell), finding.*member); };
    REPRISE_TRY(at(std::visit(read, column.member), column.key));
  }
  if (finding.verdict.empty()) return fail("it is not a line of an audit");
  return finding;
}

void Finding::set_error(std::string why) {
  verdict = "error";
  message = std::move(why);
}

std::string Finding::who() const {
  return player.empty() || player == name ? name : cat(player, " (", name, ')');
}

std::string Finding::reason() const {
  if (field.empty()) return message;
  return cat(field, ": claimed ", claimed, ", simulated ", simulated, message.empty() ? "" : "; ",
             message);
}

Json Finding::json() const {
  Json json = Json::object();
  json.items.reserve(kFindingColumns.size());
  for (const auto& [key, member] : kFindingColumns)
    json.add(key, std::visit([&](auto held) { return to_cell(this->*held); }, member));
  return json;
}

std::string csv_header() {
  std::vector<std::string> keys;
  keys.reserve(kFindingColumns.size());
  for (const FindingColumn& column : kFindingColumns) keys.emplace_back(column.key);
  return join(keys, ",") + "\r\n";
}

std::string csv_row(Json finding) {
  std::vector<std::string> cells;
  cells.reserve(kFindingColumns.size());
  for (Json& cell : finding.items)
    cells.push_back(cell.form < Json::Form::kArray ? std::move(cell.text) : print_json(cell));
  return csv_line(cells);
}

}  // namespace reprise::cli
