#include "cli/audit/report_html.h"

#include <algorithm>
#include <array>
#include <bit>

#include "cli/io/html.h"
#include "cli/io/print.h"
#include "report_page.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::cli {
namespace {

struct ReportTerm {
  std::string_view word;
  const char* tone;  // A class of the page's.
  const char* meaning;
};

constexpr auto kVerdictTerms = std::to_array<ReportTerm>({
    {"accepted", "good",
     "Played again, it gives the same result. That shows that it was legal, and not who played it "
     "or how."},
    {"mismatch", "bad",
     "The player's save is not what their own commands make. It was edited, or their game worked "
     "it out wrongly: many players wrong in one field points to the game."},
    {"illegal-command", "bad",
     "The player gave a command that the rules refuse, or one that only the server may give."},
    {"ahead-of-clock", "doubt",
     "More play is claimed than there was time for. A sped-up game gives this, and so does a "
     "device "
     "whose clock is wrong."},
    {"diverged", "bad",
     "Played again, it does not give what was recorded. The record was altered or damaged, or was "
     "made by a build that plays differently."},
    {"untrusted", "doubt",
     "It plays again as recorded, but rests on something that a player could have made up, such as "
     "its starting point."},
    {"unbalanced", "bad",
     "The register's own accounts of what passed between players do not add up."},
    {"error", "plain",
     "It could not be judged, as when a file is damaged or its content is missing. This says "
     "nothing against the player."},
});

constexpr auto kOriginTerms = std::to_array<ReportTerm>({
    {"fresh", "plain", "It starts from a new game."},
    {"sealed", "plain", "It starts from a save that a trusted key signed."},
    {"imported", "plain",
     "Its start says that it came from another program, which proves nothing."},
    {"unproven", "plain", "Nothing in it shows where its start came from."},
});

void add_term(Json& row, std::string_view word, std::span<const ReportTerm> terms) {
  const auto term = std::ranges::find(terms, word, &ReportTerm::word);
  row.add("label", Json::string(std::string(word)));
  row.add("tone", Json::string(term == terms.end() ? "plain" : term->tone));
  row.add("meaning", Json::string(term == terms.end() ? "" : term->meaning));
}

// Sixteen for each doubling, so that one case can be seen beside a million.
int64_t bar_length(int64_t count) {
  const auto n = static_cast<uint64_t>(count);
  const auto doublings = std::bit_width(n) - 1;
  return (16 * static_cast<int64_t>(doublings)) + static_cast<int64_t>((n << 4U) >> doublings);
}

std::string share_text(int64_t count, int64_t of) {
  const int64_t thousandths = mul_div_nearest(count, 1000, of);
  if (thousandths == 0) return "<0.1%";
  return thousandths == 1000 && count < of ? ">99.9%" : format_scaled(thousandths, 1) + '%';
}

void add_chart(Json& charts, std::string title, const Tally& tally, int64_t cases,
               std::span<const ReportTerm> terms = {}) {
  const auto rows = tally.sorted();
  if (rows.empty()) return;
  Json& chart = charts.items.emplace_back(Json::object());
  chart.add("title", Json::string(std::move(title)));
  const size_t shown = std::min(rows.size(), Tally::kMostShown);
  if (shown < rows.size()) chart.add("rarer", Json::string(cat(rows.size() - shown)));
  Json& bars = chart.add("bars", Json::array());
  for (const auto& [label, count] : std::span(rows).first(shown)) {
    Json& bar = bars.items.emplace_back(Json::object());
    add_term(bar, label, terms);
    bar.add("count", Json::string(with_commas(count)));
    bar.add("share", Json::string(share_text(count, cases)));
    bar.add("percent", Json::number(bar_length(count) * 100 / bar_length(rows[0].second)));
  }
}

Json listed_row(const Finding& finding) {
  Json row = Json::object();
  row.add("player", Json::string(finding.player));
  row.add("name", Json::string(finding.name == finding.player ? "" : finding.name));
  const char* const before_tick = finding.game.empty() ? "tick " : ", tick ";
  row.add("game",
          Json::string(finding.failed() ? finding.game
                                        : cat(finding.game, before_tick, finding.tick.count)));
  row.add("time", Json::string(finding.time));
  row.add("reason", Json::string(finding.reason()));
  return row;
}

// The rarest first, and the long ones folded.
Json lists_by_verdict(const AuditTotals& totals) {
  constexpr int64_t kMostUnfolded = 25;
  Json lists = Json::array();
  auto verdicts = totals.verdicts.sorted();
  std::ranges::reverse(verdicts);
  for (const auto& [verdict, count] : verdicts) {
    const auto listed = totals.listed.find(verdict);
    if (listed == totals.listed.end()) continue;
    Json& list = lists.items.emplace_back(Json::object());
    add_term(list, verdict, kVerdictTerms);
    list.add("count", Json::string(counted(count, "case")));
    list.add("open", Json::boolean(count <= kMostUnfolded));
    if (std::ssize(listed->second) < count)
      list.add("first", Json::string(with_commas(std::ssize(listed->second))));
    Json& rows = list.add("rows", Json::array());
    for (const Finding& finding : listed->second) rows.items.push_back(listed_row(finding));
  }
  return lists;
}

Json register_section(const FailedClaimTotals& failed) {
  Json section = Json::object();
  section.add("scope", Json::string(std::string(FailedClaimTotals::kScope)));
  section.add("held", Json::string(failed.text()));
  section.add("any", Json::boolean(failed.claims > 0));
  if (std::ssize(failed.most) < failed.players)
    section.add("first", Json::string(with_commas(std::ssize(failed.most))));
  Json& rows = section.add("players", Json::array());
  for (const auto& [count, player] : failed.most) {
    Json& row = rows.items.emplace_back(Json::object());
    row.add("player", Json::string(player));
    row.add("count", Json::string(with_commas(count)));
  }
  return section;
}

}  // namespace

std::string report_html(const AuditTotals& totals, Json made) {
  Json page = Json::object();
  page.add("headline", Json::string(totals.headline()));
  if (totals.failed_claims) page.add("register", register_section(*totals.failed_claims));
  page.add("anyListed", Json::boolean(!totals.listed.empty()));
  page.add("lists", lists_by_verdict(totals));
  Json& charts = page.add("charts", Json::array());
  add_chart(charts, "By verdict", totals.verdicts, totals.cases, kVerdictTerms);
  add_chart(charts, "Rejected, by the first field that differs", totals.fields, totals.cases);
  add_chart(charts, "By origin", totals.origins, totals.cases, kOriginTerms);
  page.add("made", std::move(made));
  return render_html(kReportPage, page);
}

}  // namespace reprise::cli
