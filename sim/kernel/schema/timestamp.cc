// The calendar is std::chrono's, and only the digits are read here. The libraries that read times
// do it through streams, locales and floating point, which the WebAssembly module must do without.
#include "sim/kernel/schema/timestamp.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace reprise {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;

class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] bool at_digit() const { return !done() && rest_[0] >= '0' && rest_[0] <= '9'; }

  bool take(std::string_view any_of) {
    if (done() || any_of.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(std::string_view any_of) { ok_ = take(any_of) && ok_; }

  int number(int digits, int most) {
    int n = 0;
    for (; digits > 0 && at_digit(); --digits, rest_.remove_prefix(1))
      n = (n * 10) + (rest_[0] - '0');
    ok_ = ok_ && digits == 0 && n <= most;
    return n;
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

uint32_t scan_nanos(TimeScanner& in) {
  if (!in.take(".,")) return 0;
  int nanos = in.number(1, 9) * 100'000'000;
  for (int unit = 10'000'000; in.at_digit(); unit /= 10) nanos += in.number(1, 9) * unit;
  return static_cast<uint32_t>(nanos);
}

int scan_zone_seconds(TimeScanner& in) {
  in.take(" ");
  if (in.take("Zz")) return 0;
  const bool west = in.take("-");
  if (!west) in.expect("+");
  int minutes = in.number(2, 23) * 60;
  if (in.take(":") || in.at_digit()) minutes += in.number(2, 59);
  return (west ? -minutes : minutes) * 60;
}

std::string padded(uint64_t n, size_t width) {
  const std::string digits = std::to_string(n);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

}  // namespace

Timestamp Timestamp::from_millis(int64_t millis) {
  const auto kept =
      static_cast<uint64_t>(std::clamp<int64_t>(millis, 0, (kLastSecond * 1000) + 999));
  return {kept / 1000, static_cast<uint32_t>(kept % 1000) * 1'000'000};
}

Result<Timestamp> parse_json_time(std::string_view text) {
  TimeScanner in(trim(text));
  const std::chrono::year year(in.number(4, 9999));
  in.expect("-");
  const std::chrono::month month(static_cast<unsigned>(in.number(2, 12)));
  in.expect("-");
  const std::chrono::year_month_day date(year, month,
                                         std::chrono::day(static_cast<unsigned>(in.number(2, 31))));
  in.expect("Tt ");
  int64_t seconds = int64_t{in.number(2, 23)} * 3600;
  in.expect(":");
  seconds += int64_t{in.number(2, 59)} * 60;
  const bool has_seconds = in.take(":");
  if (has_seconds) seconds += in.number(2, 60);
  const uint32_t nanos = has_seconds ? scan_nanos(in) : 0;
  if (in.ok() && in.done())
    return fail(quote(text), " has no time zone; end it with Z or an offset such as +01:00");
  seconds -= scan_zone_seconds(in);
  if (!in.ok() || !in.done() || !date.ok()) {
    return fail(quote(text), " is not an RFC 3339 time such as 2026-01-31T08:00:00Z");
  }
  seconds += std::chrono::sys_days(date).time_since_epoch().count() * kSecondsPerDay;
  const Timestamp time{static_cast<uint64_t>(seconds), nanos};
  if (!time.valid()) return fail(quote(text), " is outside the years 1970 to 9999");
  return time;
}

std::string format_timestamp(Timestamp time) {
  const uint64_t seconds = std::min(time.seconds, Timestamp::kLastSecond);
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(static_cast<int>(seconds / kSecondsPerDay)))};
  std::string fraction = padded(time.nanos, 9);
  while (fraction.ends_with("000")) fraction.resize(fraction.size() - 3);
  return cat(static_cast<int>(date.year()), '-', padded(static_cast<unsigned>(date.month()), 2),
             '-', padded(static_cast<unsigned>(date.day()), 2), 'T', padded(seconds / 3600 % 24, 2),
             ':', padded(seconds / 60 % 60, 2), ':', padded(seconds % 60, 2),
             fraction.empty() ? "" : ".", fraction, 'Z');
}

std::string format_duration(int64_t millis) {
  struct Unit {
    std::string_view shown;
    int64_t millis;
  };
  constexpr std::array<Unit, 5> kUnits = {
      {{"d", 86'400'000}, {"h", 3'600'000}, {"min", 60'000}, {"s", 1000}, {"ms", 1}}};
  for (size_t i = 0; i + 1 < kUnits.size(); ++i) {
    const Unit& unit = kUnits[i];
    const Unit& next = kUnits[i + 1];
    if (millis < unit.millis) continue;
    const int64_t rest = millis % unit.millis / next.millis;
    return cat(millis / unit.millis, ' ', unit.shown,
               rest == 0 ? "" : cat(' ', rest, ' ', next.shown));
  }
  return millis == 0 ? "0 s" : cat(millis, " ms");
}

}  // namespace reprise
