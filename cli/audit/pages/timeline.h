// All that happened to one player, by date. It stays small however long their history is.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/json.h"

namespace reprise::cli::pages {

// Of those at one instant, this is the order.
enum class Happening : uint8_t {
  kStart,
  kAway,
  kDevice,
  kSitting,
  kUnconnected,
  kPurchase,
  kTakeBack,
  kTransfer,
  kServerCommand,
  kFailedClaim,
  kDesync,
  kCut,
  kRestore,
  kPatch,
  kHiding,
  kSign,
};

struct HappeningWords {
  std::string_view label;
  std::string_view plural;
  std::string_view tone;  // A class of the style sheet. "routine" ones are not charted.
};
const HappeningWords& happening_words(Happening kind);

// What is further apart than this is not of one sitting.
inline constexpr int64_t kLongestPauseMs = 1'800'000;

// Milliseconds since 1970, with both ends in it.
struct TimeSpan {
  int64_t from = 0;
  int64_t to = 0;

  [[nodiscard]] bool holds(int64_t time) const { return from <= time && time <= to; }
};

struct TimelineRow {
  Happening kind = Happening::kStart;
  int64_t time = 0;
  std::string headline = {};
  std::vector<std::string> details = {};
  std::string link = {};  // The id of a part of the page.
  int64_t length = 0;     // Added up when rows are merged.

  // A merged row stands for several, and its details are the first few of their headlines.
  int64_t count = 1;
  int64_t last_time = time;

  [[nodiscard]] std::string summary() const;
};

class Timeline {
 public:
  static constexpr size_t kMostRowsOfKind = 200;

  explicit Timeline(TimeSpan period) : period_(period) {}

  [[nodiscard]] TimeSpan period() const { return period_; }
  // In any order. One outside the period is left out.
  void add(TimelineRow row);
  // By time.
  [[nodiscard]] std::vector<TimelineRow> rows() const;

 private:
  struct OfKind {
    std::vector<TimelineRow> rows;
    int64_t grain = 0;  // Rows within one multiple of this have been merged.
  };

  TimeSpan period_;
  std::map<Happening, OfKind> kinds_;
};

// For the template: days, each with its rows, whose ids are `row-INDEX`.
Json timeline_values(const std::vector<TimelineRow>& rows);

}  // namespace reprise::cli::pages
