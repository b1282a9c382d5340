// Resolving time away.
#pragma once

#include <optional>
#include <string>

#include "replay/run/runner.h"

namespace reprise {

struct CaughtUp {
  Tick ticks;
  int64_t lost_ms = 0;               // To the cap.
  std::optional<std::string> recap;  // The game's own message, if it has one.
  std::string text;                  // For a player.

  // Counts time that was past a cap of `cap_ms`, and tells of it.
  void add_loss(int64_t ms, int64_t cap_ms);
};

// Runs every whole tick up to `now` that the cap allows. Only a game that is always on catches up;
// a real-time one just has its epoch moved.
Result<CaughtUp> catch_up(Runner& runner, int64_t now);

}  // namespace reprise
