#include "replay/run/clock.h"

#include <algorithm>

namespace reprise {

int64_t ticks_to_millis(const GameInfo& info, Tick ticks) {
  return info.clock == Clock::kNone ? 0 : mul_div(ticks.count, 1000, info.ticks_per_second);
}

int64_t time_of(const Runner& runner) {
  return runner.envelope().epoch.millis() + ticks_to_millis(runner.table().info, runner.tick());
}

Tick cap_of(const Runner& runner) {
  const GameTable& table = runner.table();
  if (table.info.clock == Clock::kNone) return {};
  return std::clamp(Tick{table.cap(runner.content(), runner.subject().state)}, Tick{0}, kLastTick);
}

int64_t past_cap(const Runner& runner, int64_t now) {
  const GameInfo& info = runner.table().info;
  if (info.clock == Clock::kNone) return 0;
  const int64_t reach =
      runner.envelope().epoch.millis() + ticks_to_millis(info, runner.tick() + cap_of(runner));
  return std::max<int64_t>(now - reach, 0);
}

int64_t unaccounted(const Runner& runner, int64_t now, int64_t held_ms) {
  if (runner.table().info.clock == Clock::kNone) return 0;
  // The clock may have been set back since.
  return std::max(past_cap(runner, now), std::min(held_ms, now - time_of(runner)));
}

int64_t spill(Runner& runner, int64_t ms) {
  if (ms > 0) runner.move_epoch(Timestamp::from_millis(runner.envelope().epoch.millis() + ms));
  return ms;
}

Tick last_tick_by(const Runner& runner, int64_t time) {
  const GameInfo& info = runner.table().info;
  if (info.clock == Clock::kNone) return kLastTick;
  const Tick tick{
      mul_div(saturating_sub(time, runner.envelope().epoch.millis()), info.ticks_per_second, 1000)};
  return std::clamp(tick, runner.tick(), kLastTick);
}

}  // namespace reprise
