#include "cli/terminal/game_clock.h"

#include <algorithm>
#include <utility>

#include "sim/kernel/base/text.h"

namespace reprise::cli {

// A turn-based game is watched at a turn a second.
GameClock::GameClock(const GameInfo& info)
    : ticks_per_second_(std::max(info.ticks_per_second, 1U)) {}

bool GameClock::take_key(char key) {
  switch (key) {
    case 'p': paused_ = !paused_; return true;
    case '+': doublings_ = std::min(doublings_ + 1, 12); return true;
    case '-': doublings_ = std::max(doublings_ - 1, -4); return true;
    case '.':
      paused_ = true;
      ++steps_;
      return true;
    default: return false;
  }
}

Tick GameClock::due() {
  constexpr int64_t kMillion = 1'000'000;
  const auto then = last_;
  restart();
  // After a suspension the game goes on from where it was.
  const int64_t micros = std::min(
      std::chrono::duration_cast<std::chrono::microseconds>(last_ - then).count(), kMillion / 4);
  if (!paused_)
    owed_ += doublings_ >= 0 ? (micros * ticks_per_second_) << doublings_
                             : (micros * ticks_per_second_) >> -doublings_;
  const int64_t ticks = (owed_ / kMillion) + std::exchange(steps_, 0);
  owed_ %= kMillion;
  return Tick{ticks};
}

std::string GameClock::status() const {
  return cat(doublings_ >= 0 ? cat('x', 1 << doublings_) : cat("x1/", 1 << -doublings_),
             paused_ ? "  PAUSED" : "");
}

}  // namespace reprise::cli
