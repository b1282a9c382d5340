#include "replay/run/clock.h"

#include <algorithm>

namespace reprise {

int64_t ticks_to_millis(const GameInfo& info, Tick ticks) {
  return info.clock == Clock::kNone ? 0 : mul_div(ticks.count, 1000, info.ticks_per_second);
}

int64_t time_of(const Runner& runner) {
  return runner.envelope().epoch.millis() + ticks_to_millis(runner.info(), runner.tick());
}

Result<Tick> cap_of(const Runner& runner) {
  if (runner.info().clock == Clock::kNone) return Tick{0};
  REPRISE_LET(const Reading* reading, runner.read(Reading::kCap));
  return std::clamp(reading->cap, Tick{0}, kLastTick);
}

Result<int64_t> past_cap(const Runner& runner, int64_t now) {
  const GameInfo& info = runner.info();
  if (info.clock == Clock::kNone) return 0;
  REPRISE_LET(const Tick cap, cap_of(runner));
  const int64_t reach =
      runner.envelope().epoch.millis() + ticks_to_millis(info, runner.tick() + cap);
  return std::max<int64_t>(now - reach, 0);
}

Result<int64_t> unaccounted(const Runner& runner, int64_t now, int64_t held_ms) {
  if (runner.info().clock == Clock::kNone) return 0;
  REPRISE_LET(const int64_t past, past_cap(runner, now));
  // The clock may have been set back since.
  return std::max(past, std::min(held_ms, now - time_of(runner)));
}

int64_t spill(Runner& runner, int64_t ms) {
  if (ms > 0) runner.move_epoch(Timestamp::from_millis(runner.envelope().epoch.millis() + ms));
  return ms;
}

Tick last_tick_by(const Runner& runner, int64_t time) {
  const GameInfo& info = runner.info();
  if (info.clock == Clock::kNone) return kLastTick;
  const Tick tick{
      mul_div(saturating_sub(time, runner.envelope().epoch.millis()), info.ticks_per_second, 1000)};
  return std::clamp(tick, runner.tick(), kLastTick);
}

}  // namespace reprise
