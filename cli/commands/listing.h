// The lists that `show` makes of a replay.
#pragma once

#include <optional>
#include <string>

#include "cli/flags.h"
#include "replay/file/playback.h"

namespace reprise::cli {

struct Listing {
  bool commands = false;
  bool events = false;
  bool told = false;
  std::string field;
  std::optional<TickOrTime> from;
  std::optional<TickOrTime> to;
  bool dates = false;
  std::string player;  // A replay does not say whose it is.

  [[nodiscard]] bool any() const { return commands || events || told || !field.empty(); }
  [[nodiscard]] bool has_dates() const { return dates || (from && from->time) || (to && to->time); }
  // `tick` stands for `from` and `to`, where they are not given.
  Status print(const Replay& replay, std::optional<Tick> tick, bool json) const;
};

}  // namespace reprise::cli
