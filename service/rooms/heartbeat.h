// The record of when servers were serving. Nobody can move in the gaps, so rooms' clocks stand
// still in them. Each room takes its own gaps at its next visit, in the write that it makes anyway.
//
// A row of `heartbeat` is one server's unbroken stretch, from `id` to `time`. Stretches may
// overlap, and the last to begin is also the last to end.
#pragma once

#include <vector>

#include "service/rooms/stored_room.h"
#include "service/store/store.h"

namespace reprise {

inline constexpr std::chrono::milliseconds kBeatGap(1000);

class Heartbeat {
 public:
  // With no room open it writes only the start of a stretch, so that an idle store stays quiet.
  Status beat(Store& store, int64_t now);

 private:
  int64_t since_ = 0;
  int64_t last_ = 0;  // The last beat that reached the store.
};

// Those that a room has yet to take, in order. `clock` is the server's own. There are none before
// a store was first served, and it reads nothing unless there may be one.
Result<std::vector<Outage>> read_outages(Sql& sql, const StoredRoom& room, int64_t clock);

}  // namespace reprise
