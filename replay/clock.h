// The time bucket. It fills in real time and holds at most the save's cap, so a minute is paid once
// however the calls are sliced. All times are milliseconds since 1970.
#pragma once

#include <cstdint>

#include "replay/runner.h"

namespace reprise {

inline constexpr int64_t kDefaultToleranceMs = 5000;

// The length of some ticks, rounded down. 0 in a game with no clock.
int64_t ticks_to_millis(const GameInfo& info, Tick ticks);

// epoch + tick * the length of a tick, rounded down.
int64_t time_of(const Runner& runner);

// Moves the epoch forward, if need be, until the save's time is at most one cap behind `now`.
// Returns the time so lost.
int64_t spill_past_cap(Runner& runner, int64_t now);

// The last tick whose time is at or before `time`. Never one that the runner has passed.
Tick last_tick_by(const Runner& runner, int64_t time);

}  // namespace reprise
