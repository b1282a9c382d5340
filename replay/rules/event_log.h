// Events as bytes, for a client. rules.h types them.
#pragma once

#include <vector>

#include "sim/kernel/schema/fields.h"

namespace reprise {

struct LoggedEvent {
  Tick tick;
  Bytes event;
};
REPRISE_FIELDS(LoggedEvent, "An event and its tick.", (1, tick),
               (2, event, "The game's Event. In JSON it is an object."));

struct EventLog {
  std::vector<LoggedEvent> events;
  uint64_t dropped_count = 0;
};
REPRISE_FIELDS(EventLog, "Events in the order in which they happened.", (1, events),
               (2, dropped_count, "How many came before these, and were not taken in time."));

}  // namespace reprise
