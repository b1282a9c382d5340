// The stretches of time that boards are for: days and ISO weeks in UTC, and seasons.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "service/register/packs.h"

namespace reprise::boards {

struct Period {
  ScorePeriod kind = ScorePeriod::kUnspecified;  // Which is all time.
  int64_t number = 0;  // Days or weeks since 1970, or a version of the rules.

  [[nodiscard]] bool is_all_time() const { return kind == ScorePeriod::kUnspecified; }
  auto operator<=>(const Period&) const = default;
};

Period period_at(ScorePeriod kind, int64_t time, uint32_t rules_version);

// "2026-12-30", "2026-W53", "season-2" or "all-time".
std::string period_name(Period period);
Result<Period> parse_period(std::string_view name);

struct PeriodBounds {
  std::optional<int64_t> start = {};
  std::optional<int64_t> end = {};  // The first moment after it.
};

// A season lasts from the first activation of its rules to the first of later ones.
PeriodBounds bounds_of(Period period, std::span<const Activation> activations);

}  // namespace reprise::boards
