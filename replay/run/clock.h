// Game time against the wall clock. A save never runs ahead of the wall, and runs at most one cap
// past the last sign that somebody was there. All times are milliseconds since 1970.
#pragma once

#include <cstdint>

#include "replay/run/runner.h"

namespace reprise {

inline constexpr int64_t kDefaultToleranceMs = 5000;

// The length of some ticks, rounded down. 0 in a game with no clock.
int64_t ticks_to_millis(const GameInfo& info, Tick ticks);

// epoch + tick * the length of a tick, rounded down.
int64_t time_of(const Runner& runner);

// How far the save may run with nobody there.
Result<Tick> cap_of(const Runner& runner);

// How much of the time up to `now` would be past the cap, if nobody came after the runner's tick.
Result<int64_t> past_cap(const Runner& runner, int64_t now);

// The time that no log has accounted for: what is past the cap now, or `held_ms`, which was past it
// at an earlier call. Without that memory, each slice of an absence would earn a cap of its own.
Result<int64_t> unaccounted(const Runner& runner, int64_t now, int64_t held_ms);

// Gives time up for good, by moving the epoch forward. Returns `ms`.
int64_t spill(Runner& runner, int64_t ms);

// The last tick whose time is at or before `time`. Never one that the runner has passed.
Tick last_tick_by(const Runner& runner, int64_t time);

}  // namespace reprise
