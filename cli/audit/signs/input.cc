#include "cli/audit/signs/input.h"

#include <algorithm>
#include <cstdlib>

#include "replay/run/clock.h"

namespace reprise::signs {

void InputRate::add(const Bookmark& command, const GameInfo& game) {
  // One click may give many commands, and those that a cut carries all land on one tick.
  constexpr size_t kMostOnOneTick = 4;
  if (recent_.size() >= kMostOnOneTick &&
      recent_[recent_.size() - kMostOnOneTick].tick == command.tick)
    return;
  recent_.push_back(command);
  if (recent_.size() <= kCommands) return;
  const int64_t millis = ticks_to_millis(game, command.tick - recent_.front().tick);
  peak.raise(std::max<int64_t>(mul_div(kCommands, 60'000, millis), 1), recent_.front(), command);
  recent_.pop_front();
}

void InputBeat::add(const Bookmark& command) {
  if (!recent_.empty() && recent_.front() == command.tick) return;
  for (size_t i = 0; i < recent_.size(); ++i) {
    Streak& streak = streaks_[i];
    const int64_t beat = (command.tick - recent_[i]).count;
    const int64_t usual = mul_div_nearest(streak.beat_sum, 1, streak.commands);
    // Anyone keeps a beat whose gaps are not much longer than the slack.
    const bool is_too_quick = usual < 2 * kSlackTicks * static_cast<int64_t>(i + 2);
    if (is_too_quick || std::abs(beat - usual) > std::max(kSlackTicks, usual / 100))
      streak = {command};
    streak.beat_sum += beat;
    peak.raise(++streak.commands, streak.from, command);
  }
  recent_.push_front(command.tick);
  if (recent_.size() > kLongestPattern) recent_.pop_back();
}

void Wakefulness::add(const Bookmark& seen) {
  if (peak.value < 0 || std::abs(seen.time - last_seen_) > kNapMs) woke_ = seen;
  last_seen_ = seen.time;
  peak.raise(seen.time - woke_.time, woke_, seen);
}

}  // namespace reprise::signs
