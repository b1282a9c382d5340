#include "replay/clock.h"

#include <algorithm>

namespace reprise {

int64_t ticks_to_millis(const GameInfo& info, Tick ticks) {
  return info.clock == Clock::kNone ? 0 : mul_div(ticks.count, 1000, info.ticks_per_second);
}

int64_t time_of(const Runner& runner) {
  return runner.envelope().epoch.millis() + ticks_to_millis(runner.table().info, runner.tick());
}

int64_t spill_past_cap(Runner& runner, int64_t now) {
  const GameTable& table = runner.table();
  if (table.info.clock == Clock::kNone) return 0;
  const Tick cap =
      std::clamp(Tick{table.cap(runner.content(), runner.subject().state)}, Tick{0}, kLastTick);
  const int64_t least_epoch = now - ticks_to_millis(table.info, runner.tick() + cap);
  const int64_t lost = least_epoch - runner.envelope().epoch.millis();
  if (lost <= 0) return 0;
  runner.move_epoch(Timestamp::from_millis(least_epoch));
  return lost;
}

Tick last_tick_by(const Runner& runner, int64_t time) {
  const GameInfo& info = runner.table().info;
  if (info.clock == Clock::kNone) return kLastTick;
  const Tick tick{
      mul_div(saturating_sub(time, runner.envelope().epoch.millis()), info.ticks_per_second, 1000)};
  return std::clamp(tick, runner.tick(), kLastTick);
}

}  // namespace reprise
