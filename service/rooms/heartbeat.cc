#include "service/rooms/heartbeat.h"

#include <algorithm>

namespace reprise {
namespace {

// A beat that is any later has been missed.
constexpr int64_t kLongestSilenceMs = 3 * kBeatGap.count();

Result<bool> has_open_room(Store& store) {
  int64_t found = 0;
  REPRISE_TRY(store.glance([&](Sql& sql) -> Status {
    // The order is that of the index of open rooms.
    REPRISE_LET(
        found,
        sql.run("SELECT 1 FROM rooms WHERE ended_at = 0 ORDER BY game, rules_version LIMIT 1"));
    return {};
  }));
  return found > 0;
}

}  // namespace

Status Heartbeat::beat(Store& store, int64_t now) {
  const bool is_anew = now < since_ || now - last_ > kLongestSilenceMs;
  if (is_anew) since_ = now;
  REPRISE_LET(const bool is_needed, is_anew ? true : has_open_room(store));
  if (is_needed) {
    REPRISE_TRY(store.write([&](Sql& sql) -> Status {
      REPRISE_TRY(
          sql.send("INSERT INTO heartbeat VALUES ($1, $2) ON CONFLICT DO NOTHING", {since_, now}));
      return sql.send(
          "UPDATE heartbeat SET time = $2 WHERE id IN ($1, (SELECT MAX(id) FROM heartbeat)) AND "
          "time < $2",
          {since_, now});
    }));
  }
  last_ = now;
  return {};
}

Result<std::vector<Outage>> read_outages(Sql& sql, const StoredRoom& room, int64_t clock) {
  std::vector<Outage> outages;
  if (room.served_until == 0 || room.head.ended_at != 0) return outages;
  int64_t served = std::max(room.head.time, room.head.made_at);
  if (room.served_since > served) {
    bool is_first = true;
    REPRISE_TRY(
        sql.run("SELECT id, time FROM heartbeat WHERE time > $1 OR id = (SELECT MIN(id) FROM "
                "heartbeat) ORDER BY id",
                {served}, [&](Row row) {
                  // One that has yet to begin is from a server whose clock was ahead.
                  if (!is_first && row[0].number > served && row[0].number <= clock)
                    outages.push_back({served, row[0].number});
                  is_first = false;
                  served = std::max(served, row[1].number);
                }));
  }
  // A call may reach a store that is back before the next beat does.
  served = std::max(served, room.served_until);
  if (clock - served > kLongestSilenceMs) outages.push_back({served, clock});
  return outages;
}

}  // namespace reprise
