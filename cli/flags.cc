#include "cli/flags.h"

#include <algorithm>

#include "cli/io/times.h"
#include "service/simulator/wall_clock.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise::cli {

Result<int64_t> parse_time(const std::string& text) {
  if (text.starts_with('@')) {
    REPRISE_LET(const int64_t millis, parse_scaled(text.substr(1), 3));
    if (Timestamp::from_millis(millis).millis() == millis) return millis;
    return fail(quote(text), " is outside the years 1970 to 9999; @ takes seconds");
  }
  if (parse_decimal(text))
    return fail(quote(text),
                " could be a date, seconds or milliseconds; write a time such as "
                "2026-01-31T08:00:00Z, or @SECONDS since 1970");
  if (same_name(text, "now")) return wall_clock();
  const bool names_utc = text.ends_with(" UTC") || text.ends_with(" GMT");
  return parse_timestamp(names_utc ? text.substr(0, text.size() - 4) + 'Z' : text)
      .map(&Timestamp::millis);
}

namespace {

Result<int64_t> parse_length(const std::string& text) { return parse_duration(text); }

Result<int64_t> parse_period(const std::string& text) {
  REPRISE_LET(const int64_t millis, parse_length(text));
  if (millis < 1000 || millis > 86'400'000) return fail(quote(text), " is outside 1s to 1d");
  return millis;
}

Result<uint64_t> parse_whole_number(const std::string& text, uint64_t least, uint64_t most) {
  // 1.000 is a thousand in much of the world.
  if (text.find_first_of(".,") != std::string::npos &&
      text.find_first_of("eE") == std::string::npos)
    return fail(quote(text), " is not a whole number in digits alone");
  REPRISE_LET(const uint64_t n, parse_unsigned(text));
  if (n < least || n > most) return fail(n, " is outside ", least, " to ", most);
  return n;
}

}  // namespace

Result<TickOrTime> parse_tick_or_time(const std::string& text) {
  const bool is_date = text.find_first_of("@:/") != std::string::npos ||
                       std::ranges::count(text, '-') > 1 || same_name(text, "now");
  if (is_date) return parse_time(text).map([](int64_t time) { return TickOrTime{.time = time}; });
  REPRISE_LET(const uint64_t tick, parse_whole_number(text, 0, kLastTick.count));
  return TickOrTime{Tick{static_cast<int64_t>(tick)}};
}

Flag& Flag::required() {
  is_required = true;
  return *this;
}

Flag& Flag::one_of(std::initializer_list<const char*> words) {
  choices.assign(words.begin(), words.end());
  return *this;
}

Flag& Flag::excludes(const char* other) {
  excluded.push_back(other);
  return *this;
}

Flag& Flag::needs(const char* other) {
  needed.push_back(other);
  return *this;
}

std::string Flag::long_name() const { return name.substr(std::min(name.find("--"), name.size())); }

bool Flag::takes_path() const {
  return kind == "FILE" || kind == "DIR" || kind == "PATH" || kind == "SAVE" || kind == "LOG";
}

Flag& Flags::add(Flag flag) { return flags_.emplace_back(std::move(flag)); }

Flag& Flags::toggle(const char* name, bool& value, const char* help) {
  return add({name, "", help, &value});
}

Flag& Flags::text(const char* name, std::string& value, const char* kind, const char* help) {
  return add({name, kind, help, &value});
}

Flag& Flags::text(const char* name, std::optional<std::string>& value, const char* kind,
                  const char* help) {
  const auto keep = [&value](const std::string& given) {
    value = given;
    return Status();
  };
  return add({name, kind, help, keep});
}

Flag& Flags::texts(const char* name, std::vector<std::string>& values, const char* kind,
                   const char* help) {
  return add({name, kind, help, &values});
}

Flag& Flags::argument(const char* name, std::string& value, const char* help) {
  return text(name, value, "", help).required();
}

Flag& Flags::output(std::string& path, const char* kind, const char* help) {
  return text("-o,--output", path, kind, help);
}

Flag& Flags::whole_number(const char* name, uint64_t least, uint64_t most, const char* help,
                          std::function<void(uint64_t)> set) {
  const auto parse = [least, most, set = std::move(set)](const std::string& text) -> Status {
    REPRISE_LET(const uint64_t n, parse_whole_number(text, least, most));
    set(n);
    return {};
  };
  return add({name, "N", help, parse});
}

Flag& Flags::number(const char* name, int64_t& value, int64_t least, int64_t most,
                    const char* help) {
  return whole_number(name, least, most, help,
                      [&value](uint64_t n) { value = static_cast<int64_t>(n); });
}

Flag& Flags::number(const char* name, uint64_t& value, uint64_t least, uint64_t most,
                    const char* help) {
  return whole_number(name, least, most, help, [&value](uint64_t n) { value = n; });
}

Flag& Flags::number(const char* name, std::optional<uint64_t>& value, uint64_t least, uint64_t most,
                    const char* help) {
  return whole_number(name, least, most, help, [&value](uint64_t n) { value = n; });
}

Flag& Flags::ticks(const char* name, std::optional<Tick>& value, const char* help, Tick least,
                   Tick most) {
  return whole_number(name, least.count, most.count, help,
                      [&value](uint64_t n) { value = Tick{static_cast<int64_t>(n)}; });
}

Flag& Flags::tick_or_time(const char* name, std::optional<TickOrTime>& value, const char* help) {
  return add({name, "N|TIME", help, [&value](const std::string& text) -> Status {
                REPRISE_LET(value, parse_tick_or_time(text));
                return {};
              }});
}

Flag& Flags::millis(const char* name, std::optional<int64_t>& value, const char* kind,
                    const char* help, Result<int64_t> (*parse)(const std::string&)) {
  return add({name, kind, help, [&value, parse](const std::string& text) -> Status {
                REPRISE_LET(value, parse(text));
                return {};
              }});
}

Flag& Flags::time(const char* name, std::optional<int64_t>& value, const char* help) {
  return millis(name, value, "TIME", help, parse_time);
}

Flag& Flags::length(const char* name, std::optional<int64_t>& value, const char* help) {
  return millis(name, value, "LENGTH", help, parse_length);
}

Flag& Flags::period(const char* name, std::optional<int64_t>& value, const char* help) {
  return millis(name, value, "LENGTH", help, parse_period);
}

Flag& Flags::settings_file(const char* name, const char* help) {
  return text(name, settings_path_.emplace(), "FILE", help);
}

}  // namespace reprise::cli
