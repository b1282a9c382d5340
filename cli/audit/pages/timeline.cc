#include "cli/audit/pages/timeline.h"

#include <algorithm>
#include <array>

#include "cli/audit/pages/words.h"
#include "service/simulator/simulator.h"

namespace reprise::cli::pages {
namespace {

std::vector<std::string> headlines_in(const TimelineRow& row) {
  if (row.count > 1) return row.details;
  return {cat(date_words(row.time), ": ", row.headline)};
}

void merge_into(TimelineRow& row, const TimelineRow& later) {
  constexpr size_t kMostHeadlines = 3;
  row.details = headlines_in(row);
  for (std::string& headline : headlines_in(later))
    if (row.details.size() < kMostHeadlines) row.details.push_back(std::move(headline));
  row.count += later.count;
  row.length = saturating_add(row.length, later.length);
  row.last_time = std::max(row.last_time, later.last_time);
}

void merge_within(int64_t grain, std::vector<TimelineRow>& rows) {
  std::vector<TimelineRow> merged;
  for (TimelineRow& row : rows) {
    if (!merged.empty() && merged.back().time / grain == row.time / grain) {
      merge_into(merged.back(), row);
    } else {
      merged.push_back(std::move(row));
    }
  }
  rows = std::move(merged);
}

Json row_values(const TimelineRow& row, size_t index) {
  const HappeningWords& words = happening_words(row.kind);
  Json json = text_values({{"id", cat("row-", index)},
                           {"time", date_words(row.time, "%H:%M")},
                           {"label", words.label},
                           {"tone", words.tone},
                           {"headline", row.summary()},
                           {"link", row.link}});
  std::vector<std::string> details = row.details;
  if (row.count > 1 && words.tone == "routine") details.clear();
  if (const int64_t more = row.count - std::ssize(details); !details.empty() && more > 0)
    details.push_back(cat("And ", with_commas(more), " more."));
  json.add("details", text_list(details));
  return json;
}

}  // namespace

const HappeningWords& happening_words(Happening kind) {
  static constexpr std::array<HappeningWords, 16> kWords = {{
      {"Start", "starts", "routine"},
      {"Away", "absences", "routine"},
      {"Device", "changes of device", "routine"},
      {"Play", "sittings", "routine"},
      {"Sent late", "stretches that were sent late", "notice"},
      {"Purchase", "purchases", "goods"},
      {"Take-back", "take-backs", "staff"},
      {"Transfer", "transfers", "goods"},
      {"From the server", "commands from the server", "goods"},
      {"Failed claim", "times that claims failed", "failure"},
      {"Desync", "times that claims failed as many players' did", "notice"},
      {"Cut", "times that claims were cut", "notice"},
      {"Restore", "restores", "staff"},
      {"Patch", "patches", "staff"},
      {"Boards", "hidings and returns", "staff"},
      {"Sign", "signs", "sign"},
  }};
  return kWords[static_cast<size_t>(kind)];
}

std::string TimelineRow::summary() const {
  if (count == 1) return headline;
  return cat(with_commas(count), ' ', happening_words(kind).plural,
             length > 0 ? cat(", ", length_words(length), " in all") : "", ", up to ",
             date_words(last_time));
}

void Timeline::add(TimelineRow row) {
  if (!period_.holds(row.time)) return;
  OfKind& kind = kinds_[row.kind];
  kind.rows.push_back(std::move(row));
  if (kind.rows.size() <= kMostRowsOfKind) return;
  std::ranges::stable_sort(kind.rows, {}, &TimelineRow::time);
  // It leaves room, so as not to do this at every row. The latest keep their details meanwhile.
  for (kind.grain = std::max(kind.grain, kDayMs);; kind.grain *= 2) {
    merge_within(kind.grain, kind.rows);
    if (kind.rows.size() <= kMostRowsOfKind * 3 / 4) return;
  }
}

std::vector<TimelineRow> Timeline::rows() const {
  std::vector<TimelineRow> all;
  for (const auto& [kind, of_kind] : kinds_)
    all.insert(all.end(), of_kind.rows.begin(), of_kind.rows.end());
  std::ranges::stable_sort(all, {}, &TimelineRow::time);
  return all;
}

Json timeline_values(const std::vector<TimelineRow>& rows) {
  Json days = Json::array();
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].time / kDayMs != rows[i - 1].time / kDayMs) {
      days.items.push_back(text_values({{"day", date_words(rows[i].time, "%A %-d %B %Y")}}));
      days.items.back().add("rows", Json::array());
    }
    days.items.back().find("rows")->items.push_back(row_values(rows[i], i));
  }
  return days;
}

}  // namespace reprise::cli::pages
