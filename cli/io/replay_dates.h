// Between a replay's ticks and dates, by the game's own clock. Times are milliseconds since 1970.
#pragma once

#include <optional>
#include <string>

#include "cli/flags.h"
#include "replay/file/playback.h"

namespace reprise::cli {

// A save has no date if its game has no clock, if it began at no given time, or if only its rules
// could say and they are not loaded.
std::optional<int64_t> date_of(const Library& library, const Save& save);
// Likewise of a replay's tick, under the epoch then in force.
std::optional<int64_t> date_of(const Replay& replay, Tick tick, Timestamp epoch);
// Likewise of a replay's last save. It reads only that.
std::optional<int64_t> end_date_of(const Replay& replay);

// RFC 3339, or empty.
std::string date_text(std::optional<int64_t> time);

// The last tick that had been reached by then. A time outside the replay is an error.
Result<Tick> last_tick_by(const Replay& replay, const TickOrTime& when);

// The stretch that `--from` and `--to` give, with a note if their times may not be the wall's.
struct TickRange {
  std::optional<Tick> from;
  std::optional<Tick> to;
};
Result<TickRange> ticks_between(const Replay& replay, const std::optional<TickOrTime>& from,
                                const std::optional<TickOrTime>& to);

}  // namespace reprise::cli
