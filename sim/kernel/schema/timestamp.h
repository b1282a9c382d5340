// Wall time, which only the edge of the engine sees. It is counted in milliseconds since 1970.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

// The bytes and the JSON of google.protobuf.Timestamp, from 1970 to the year 9999.
struct Timestamp {
  static constexpr bool kIsTime = true;
  static constexpr uint64_t kLastSecond = 253'402'300'799;

  uint64_t seconds = 0;
  uint32_t nanos = 0;

  // Clamped to that range.
  static Timestamp from_millis(int64_t millis);
  [[nodiscard]] bool valid() const { return seconds <= kLastSecond && nanos < 1'000'000'000; }
  [[nodiscard]] int64_t millis() const {
    return static_cast<int64_t>((seconds * 1000) + (nanos / 1'000'000));
  }
};
REPRISE_FIELDS(Timestamp, "A moment in UTC.", (1, seconds), (2, nanos));

// A time in a save's JSON: RFC 3339, perhaps with spaces or without seconds. A time with no zone is
// an error, since it would mean different things on two machines.
Result<Timestamp> parse_json_time(std::string_view text);
std::string format_timestamp(Timestamp time);

// "8 h 30 min", to the two largest units.
std::string format_duration(int64_t millis);

}  // namespace reprise
