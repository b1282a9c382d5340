#include "service/register/boards/period.h"

#include <algorithm>
#include <charconv>
#include <chrono>

#include "service/simulator/simulator.h"

namespace reprise::boards {
namespace {

// 1970 began on a Thursday, which is the day that says what year a week is in.
constexpr int64_t kMondayToThursday = 3;
constexpr std::string_view kSeasonPrefix = "season-";

int64_t week_of_day(int64_t day) { return (day + kMondayToThursday) / 7; }

std::chrono::year_month_day date_of_day(int64_t day) {
  return std::chrono::sys_days(std::chrono::days(day));
}

int64_t day_of_date(int year, unsigned month, unsigned day) {
  return std::chrono::sys_days(std::chrono::year(year) / std::chrono::month(month) /
                               std::chrono::day(day))
      .time_since_epoch()
      .count();
}

int64_t first_week_of(int year) { return week_of_day(day_of_date(year, 1, 4)); }

std::string two_digits(int64_t number) { return cat(number < 10 ? "0" : "", number); }

// 0 if there are none.
uint32_t digits_at(std::string_view text, size_t start, size_t most) {
  text = text.substr(std::min(start, text.size()), most);
  uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// Right for any name that `period_name` gives.
Period guess_period(std::string_view name) {
  if (name.starts_with(kSeasonPrefix))
    return {ScorePeriod::kSeason, digits_at(name, kSeasonPrefix.size(), name.size())};
  const auto year = static_cast<int>(digits_at(name, 0, 4));
  if (year < 1970) return {};
  if (name.find('W') != std::string_view::npos)
    return {ScorePeriod::kWeek, first_week_of(year) + digits_at(name, 6, 2) - 1};
  const uint32_t month = std::clamp(digits_at(name, 5, 2), 1U, 12U);
  return {ScorePeriod::kDay, day_of_date(year, month, digits_at(name, 8, 2))};
}

PeriodBounds season_bounds(int64_t version, std::span<const Activation> activations) {
  PeriodBounds bounds;
  for (const Activation& one : activations) {
    if (one.number == 0) continue;
    if (one.rules_version == version && !bounds.start) bounds.start = one.time;
    if (one.rules_version > version && !bounds.end) bounds.end = one.time;
  }
  // The rules that a game had before any activation are listed at time 0.
  if (bounds.start == 0) bounds.start.reset();
  return bounds;
}

}  // namespace

Period period_at(ScorePeriod kind, int64_t time, uint32_t rules_version) {
  switch (kind) {
    case ScorePeriod::kDay: return {kind, time / kDayMs};
    case ScorePeriod::kWeek: return {kind, week_of_day(time / kDayMs)};
    case ScorePeriod::kSeason: return {kind, rules_version};
    default: return {};
  }
}

std::string period_name(Period period) {
  switch (period.kind) {
    case ScorePeriod::kDay: {
      const std::chrono::year_month_day date = date_of_day(period.number);
      return cat(int{date.year()}, '-', two_digits(unsigned{date.month()}), '-',
                 two_digits(unsigned{date.day()}));
    }
    case ScorePeriod::kWeek: {
      const int year{date_of_day(period.number * 7).year()};
      return cat(year, "-W", two_digits(period.number - first_week_of(year) + 1));
    }
    case ScorePeriod::kSeason: return cat(kSeasonPrefix, period.number);
    default: return "all-time";
  }
}

Result<Period> parse_period(std::string_view name) {
  const Period period = guess_period(name);
  if (period.number >= 0 && period_name(period) == name) return period;
  return fail("period: ", quote(name),
              " is not a day such as 2026-12-30, a week such as 2026-W53, a season such as "
              "season-2, or all-time");
}

PeriodBounds bounds_of(Period period, std::span<const Activation> activations) {
  switch (period.kind) {
    case ScorePeriod::kDay: return {period.number * kDayMs, (period.number + 1) * kDayMs};
    case ScorePeriod::kWeek: {
      const int64_t monday = (period.number * 7) - kMondayToThursday;
      return {std::max<int64_t>(monday, 0) * kDayMs, (monday + 7) * kDayMs};
    }
    case ScorePeriod::kSeason: return season_bounds(period.number, activations);
    default: return {};
  }
}

}  // namespace reprise::boards
