#include "cli/audit/report.h"

#include <algorithm>

#include "cli/io/print.h"

namespace reprise::cli {
namespace {

constexpr size_t kMostKept = 1000;

std::string next_steps(const FailedClaimTotals& failed) {
  return cat(failed.claims > 0 ? "`reprise register claims` lists them. " : "",
             "`reprise investigate` looks for signs of cheating.");
}

}  // namespace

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
  for (const auto& [label, count] : std::span(rows).first(std::min(rows.size(), kMostShown)))
    say("  ", padded(with_commas(count), 9), ' ', label);
  if (rows.size() > kMostShown) say("  and ", rows.size() - kMostShown, " rarer");
}

void FailedClaimTotals::add(const std::string& player, int64_t count) {
  if (count <= 0) return;
  claims = saturating_add(claims, count);
  ++players;
  const auto place = std::ranges::upper_bound(most, count, std::greater(),
                                              &std::pair<int64_t, std::string>::first);
  most.emplace(place, count, player);
  if (most.size() > kMostKept) most.pop_back();
}

std::string FailedClaimTotals::text() const {
  if (claims == 0) return "The register holds no failed claims by these players.";
  return cat("The register holds ", counted(claims, "failed claim"), ", by ", with_commas(players),
             " of these players.");
}

void AuditTotals::add(const Finding& finding) {
  ++cases;
  verdicts.add(finding.verdict);
  fields.add(finding.field);
  origins.add(finding.origin);
  if (failed_claims) failed_claims->add(finding.player, finding.failed_claims.value_or(0));
  if (finding.accepted()) return;
  ++(finding.failed() ? errors : rejected);
  std::vector<Finding>& same = listed[finding.verdict];
  if (same.size() == kMostKept) return;
  // A command may be as large as a player likes, and no list shows it.
  same.emplace_back(finding).command = {};
}

std::string AuditTotals::headline() const {
  return cat(counted(cases, "case"), ": ", with_commas(cases - rejected - errors), " accepted, ",
             with_commas(rejected), " rejected, ", counted(errors, "error"),
             unjudged.count > 0 ? "; " + unjudged.text() : "");
}

Json AuditTotals::json() const {
  Json json = Json::object();
  json.add("cases", Json::number(cases));
  json.add("accepted", Json::number(cases - rejected - errors));
  json.add("rejected", Json::number(rejected));
  json.add("errors", Json::number(errors));
  json.add("unjudgedFiles", Json::number(unjudged.count));
  json.add("byVerdict", verdicts.json());
  json.add("byField", fields.json());
  json.add("byOrigin", origins.json());
  if (!failed_claims) return json;
  json.add("failedClaims", Json::number(failed_claims->claims));
  json.add("playersWithFailedClaims", Json::number(failed_claims->players));
  json.add("note", Json::string(cat(FailedClaimTotals::kScope, ' ', failed_claims->text(), ' ',
                                    next_steps(*failed_claims))));
  return json;
}

void AuditTotals::print() const {
  say(headline());
  verdicts.print("by verdict:");
  fields.print("by first forged field:");
  origins.print("by origin:");
  if (!failed_claims) return;
  say(FailedClaimTotals::kScope, '\n', failed_claims->text(), '\n', next_steps(*failed_claims));
}

}  // namespace reprise::cli
