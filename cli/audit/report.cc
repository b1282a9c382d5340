#include "cli/audit/report.h"

#include <algorithm>
#include <array>

#include "cli/io/csv.h"
#include "cli/io/html.h"
#include "cli/io/print.h"
#include "report_page.h"

namespace reprise::cli {
namespace {

constexpr size_t kMostKept = 1000;
constexpr size_t kMostBars = 15;

void add_chart(Json& charts, std::string title, const Tally& tally) {
  const auto rows = tally.sorted();
  if (rows.empty()) return;
  Json& chart = charts.items.emplace_back(Json::object());
  chart.add("title", Json::string(std::move(title)));
  if (rows.size() > kMostBars) chart.add("rarer", Json::string(cat(rows.size() - kMostBars)));
  Json& bars = chart.add("bars", Json::array());
  for (const auto& [label, count] : std::span(rows).first(std::min(rows.size(), kMostBars))) {
    Json& bar = bars.items.emplace_back(Json::object());
    bar.add("label", Json::string(label));
    bar.add("count", Json::string(with_commas(count)));
    bar.add("percent", Json::number(count * 100 / rows[0].second));
  }
}

}  // namespace

std::string Finding::reason() const {
  if (field.empty()) return message;
  return cat(field, ": claimed ", claimed, ", simulated ", simulated, message.empty() ? "" : "; ",
             message);
}

void Tally::add(const std::string& label) {
  if (!label.empty())
    ++counts_[counts_.size() < kMostKept || counts_.contains(label) ? label : "(other)"];
}

std::vector<std::pair<std::string, int64_t>> Tally::sorted() const {
  std::vector<std::pair<std::string, int64_t>> rows(counts_.begin(), counts_.end());
  std::ranges::stable_sort(rows, std::greater(), &std::pair<std::string, int64_t>::second);
  return rows;
}

Json Tally::json() const {
  Json json = Json::object();
  for (const auto& [label, count] : sorted()) json.add(label, Json::number(count));
  return json;
}

void Tally::print(std::string_view title) const {
  const auto rows = sorted();
  if (!rows.empty()) say(title);
  for (const auto& [label, count] : std::span(rows).first(std::min(rows.size(), kMostBars)))
    say("  ", padded(with_commas(count), 9), ' ', label);
  if (rows.size() > kMostBars) say("  and ", rows.size() - kMostBars, " rarer");
}

void AuditTotals::add(const Finding& finding) {
  ++cases;
  verdicts.add(finding.verdict);
  fields.add(finding.field);
  origins.add(finding.origin);
  if (finding.accepted()) return;
  ++(finding.failed() ? errors : rejected);
  if (listed.size() < kMostKept) listed.push_back(finding);
}

std::string AuditTotals::headline() const {
  return cat(counted(cases, "case"), ": ", with_commas(cases - rejected - errors), " accepted, ",
             with_commas(rejected), " rejected, ", counted(errors, "error"));
}

Json AuditTotals::json() const {
  Json json = Json::object();
  json.add("cases", Json::number(cases));
  json.add("accepted", Json::number(cases - rejected - errors));
  json.add("rejected", Json::number(rejected));
  json.add("errors", Json::number(errors));
  json.add("byVerdict", verdicts.json());
  json.add("byField", fields.json());
  json.add("byOrigin", origins.json());
  return json;
}

std::string AuditTotals::html() const {
  Json page = Json::object();
  page.add("headline", Json::string(headline()));
  Json& charts = page.add("charts", Json::array());
  add_chart(charts, "By verdict", verdicts);
  add_chart(charts, "By first forged field", fields);
  add_chart(charts, "By origin", origins);
  page.add("anyListed", Json::boolean(!listed.empty()));
  if (std::ssize(listed) < rejected + errors)
    page.add("first", Json::string(with_commas(std::ssize(listed))));
  Json& rows = page.add("listed", Json::array());
  for (const Finding& finding : listed) {
    Json& row = rows.items.emplace_back(Json::object());
    row.add("name", Json::string(finding.name));
    row.add("verdict", Json::string(finding.verdict));
    if (!finding.failed()) row.add("tick", Json::string(cat(finding.tick.count)));
    row.add("reason", Json::string(finding.reason()));
  }
  return render_html(kReportPage, page);
}

std::string csv_header() { return "name,verdict,origin,tick,field,claimed,simulated,message\r\n"; }

std::string csv_row(const Finding& f) {
  return csv_line(std::array{f.name, f.verdict, f.origin, cat(f.tick.count), f.field, f.claimed,
                             f.simulated, f.message});
}

}  // namespace reprise::cli
