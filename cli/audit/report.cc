#include "cli/audit/report.h"

#include <algorithm>

#include "cli/io/print.h"

namespace reprise::cli {
namespace {

constexpr size_t kMostKept = 1000;
constexpr size_t kMostBars = 15;

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Reprise audit</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.05rem; margin: 2rem 0 .5rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: .2rem .8rem .2rem 0; vertical-align: top; overflow-wrap: anywhere; }
.cases td:first-child { min-width: 16em; }
.chart th { font-weight: normal; width: 30%; }
.chart .count { width: 6rem; text-align: right; font-variant-numeric: tabular-nums; }
.bar { height: 1.1rem; min-width: 2px; margin-top: .2rem; background: #3b7dd8; border-radius: 0 3px 3px 0; }
.cases tr { border-top: 1px solid #8884; }
.cases td:nth-child(2), .cases td:nth-child(3) { white-space: nowrap; }
</style>
<h1>Reprise audit</h1>
)";

std::string html_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) {
    out += std::string_view("<>&\"'").find(c) == std::string_view::npos ? cat(c)
                                                                        : cat("&#", int{c}, ';');
  }
  return out;
}

std::string chart(std::string_view title, const Tally& tally) {
  const auto rows = tally.sorted();
  if (rows.empty()) return "";
  std::string out = cat("<h2>", title, "</h2>\n<table class=\"chart\">\n");
  for (const auto& [label, count] : std::span(rows).first(std::min(rows.size(), kMostBars))) {
    out +=
        cat("<tr><th>", html_text(label), "<td class=\"count\">", with_commas(count),
            R"(<td><div class="bar" style="width:)", count * 100 / rows[0].second, "%\"></div>\n");
  }
  return cat(
      out, "</table>\n",
      rows.size() > kMostBars ? cat("<p>And ", rows.size() - kMostBars, " rarer.</p>\n") : "");
}

// A spreadsheet would run a cell that begins like a formula, quoted or not.
std::string csv_cell(std::string_view text) {
  const std::string shown = printable(text);
  const std::string_view start = trim(shown);
  const bool is_number = start.size() > 1 &&
                         start.find_first_not_of("0123456789.", 1) == std::string_view::npos &&
                         start[0] == '-';
  const bool is_formula = !start.empty() &&
                          std::string_view("=+-@").find(start[0]) != std::string_view::npos &&
                          !is_number;
  std::string out = is_formula ? "\"'" : "\"";
  for (const char c : shown) out.append(c == '"' ? 2 : 1, c);
  return out + '"';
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
  std::string page = cat(kPageHead, "<p>", headline(), ".</p>\n", chart("By verdict", verdicts),
                         chart("By first forged field", fields), chart("By origin", origins));
  if (listed.empty()) return page;
  page += cat("<h2>Not accepted",
              std::ssize(listed) < rejected + errors
                  ? cat(": the first ", with_commas(std::ssize(listed)))
                  : "",
              "</h2>\n<table class=\"cases\">\n<tr><th>Case<th>Verdict<th>Tick<th>Why\n");
  for (const Finding& finding : listed) {
    page += cat("<tr><td>", html_text(finding.name), "<td>", html_text(finding.verdict), "<td>",
                finding.failed() ? "" : cat(finding.tick.count), "<td>",
                html_text(finding.reason()), '\n');
  }
  return page + "</table>\n";
}

std::string csv_header() { return "name,verdict,origin,tick,field,claimed,simulated,message\r\n"; }

std::string csv_row(const Finding& f) {
  const std::vector<std::string> cells = {
      csv_cell(f.name),  csv_cell(f.verdict), csv_cell(f.origin),    cat(f.tick.count),
      csv_cell(f.field), csv_cell(f.claimed), csv_cell(f.simulated), csv_cell(f.message)};
  return join(cells, ",") + "\r\n";
}

}  // namespace reprise::cli
