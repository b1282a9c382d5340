#include "cli/io/times.h"

#include <absl/strings/ascii.h>
#include <absl/time/time.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace reprise::cli {
namespace {

// Abseil reads one short name for each unit, and none longer than the hour.
struct TimeUnit {
  std::string_view names;  // Each between spaces.
  const char* abseil_name;
  int64_t multiple = 1;
};
constexpr std::array<TimeUnit, 6> kTimeUnits = {{{" w week weeks ", "h", 168},
                                                 {" d day days ", "h", 24},
                                                 {" h hr hrs hour hours ", "h"},
                                                 {" m min mins minute minutes ", "m"},
                                                 {" s sec secs second seconds ", "s"},
                                                 {" ms millisecond milliseconds ", "ms"}}};

// Takes `size` bytes, or all that there are, and any spaces after them.
std::string_view take_word(std::string_view& text, size_t size) {
  const std::string_view word = text.substr(0, size);
  text = trim(text.substr(word.size()));
  return word;
}

}  // namespace

Result<Timestamp> parse_timestamp(std::string_view text) {
  constexpr size_t kDateSize = 10;
  std::string typed(trim(text));
  // A space in a format also matches none, which would let a day run into its hour.
  if (typed.find(' ') == kDateSize) typed[kDateSize] = 'T';
  replace_all(typed, ",", ".");  // ISO 8601 allows either before a fraction.
  for (const char* format : {"%E4Y-%m-%d%ET%H:%M:%E*S", "%E4Y-%m-%d%ET%H:%M"}) {
    absl::Time time;
    if (absl::ParseTime(cat(format, " %Ez"), typed, &time, nullptr)) {
      const timespec since = absl::ToTimespec(time);
      const Timestamp stamp{static_cast<uint64_t>(since.tv_sec),
                            static_cast<uint32_t>(since.tv_nsec)};
      if (!stamp.valid()) return fail(quote(text), " is outside the years 1970 to 9999");
      return stamp;
    }
    if (absl::ParseTime(format, typed, &time, nullptr))
      return fail(quote(text), " has no time zone; end it with Z or an offset such as +01:00");
  }
  return fail(quote(text), " is not an RFC 3339 time such as 2026-01-31T08:00:00Z");
}

Result<int64_t> parse_duration(std::string_view text) {
  const Failure malformed = fail(quote(text), " is not a length of time such as 8h, 1h30m or 45s");
  std::string_view rest = trim(text);
  // ISO 8601 begins with a P, and its M is months until a T has come.
  bool before_t = rest.starts_with('P');
  if (before_t) take_word(rest, 1);
  bool after_t = false;
  std::array<bool, kTimeUnits.size()> seen{};
  absl::Duration total;
  do {
    if (before_t && rest.starts_with('T')) {
      take_word(rest, 1);
      after_t = std::exchange(before_t, false);
    }
    const std::string_view amount = take_word(rest, rest.find_first_not_of("0123456789."));
    const std::string_view name =
        take_word(rest, rest.find_first_of(before_t ? "0123456789. T" : "0123456789. "));
    if (amount.empty()) return malformed;
    if (name.empty()) return fail(quote(text), ": ", amount, " needs a unit: w, d, h, m, s or ms");
    if (name == "M" && !after_t)
      return fail(quote(text), ": M could be months; write m for minutes, or d for days");
    const std::string spaced = absl::AsciiStrToLower(cat(' ', name, ' '));
    const auto unit = std::ranges::find_if(kTimeUnits, [&](const TimeUnit& u) {
      return u.names.find(spaced) != std::string_view::npos;
    });
    absl::Duration term;
    if (unit == kTimeUnits.end() || !absl::ParseDuration(cat(amount, unit->abseil_name), &term))
      return malformed;
    if (std::exchange(seen[static_cast<size_t>(unit - kTimeUnits.begin())], true))
      return fail(quote(text), " gives the unit ", trim(spaced), " twice");
    total += term * unit->multiple;
  } while (!rest.empty());
  if (absl::Trunc(total, absl::Milliseconds(1)) != total)
    return fail(quote(text), " is finer than a millisecond");
  return absl::ToInt64Milliseconds(total);
}

}  // namespace reprise::cli
