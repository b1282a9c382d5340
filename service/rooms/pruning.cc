// Deleting ended rooms.
#include "service/register/mail/mail.h"
#include "service/rooms/rooms.h"

namespace reprise {
namespace {

constexpr int64_t kRoomsPrunedAtOnce = 64;

Result<bool> delete_room(Sql& sql, int64_t number, const std::string& id, int64_t now) {
  REPRISE_TRY(begin_deletion(sql));
  REPRISE_LET(const int64_t locked,
              sql.run(locking(sql, "SELECT 1 FROM rooms WHERE number = $1", "UPDATE"), {number}));
  if (locked == 0) return false;
  sql.allow(std::chrono::minutes(1));
  REPRISE_TRY(forget_mail_party(sql, {true, id}, now));
  for (const char* table : {"room_updates", "room_steps"})
    REPRISE_TRY(sql.send(cat("DELETE FROM ", table, " WHERE room = $1"), {number}));
  REPRISE_TRY(sql.send("DELETE FROM rooms WHERE number = $1", {number}));
  return true;
}

// `select` gives the number and the id of each.
Result<int64_t> delete_rooms(Register& reg, std::string_view select,
                             std::initializer_list<Datum> values, bool erases) {
  std::vector<std::pair<int64_t, std::string>> rooms;
  REPRISE_TRY(reg.store->glance([&](Sql& sql) -> Status {
    rooms.clear();
    REPRISE_TRY(sql.run(select, values,
                        [&](Row row) { rooms.emplace_back(row[0].number, row[1].text()); }));
    return {};
  }));
  int64_t pruned = 0;
  for (const auto& room : rooms) {
    bool is_ours = false;
    REPRISE_TRY(reg.store->write([&](Sql& sql) -> Status {
      REPRISE_LET(is_ours, delete_room(sql, room.first, room.second, reg.sim.clock()));
      if (erases) sql.erase_deleted();
      return {};
    }));
    if (is_ours) ++pruned;
  }
  return pruned;
}

Result<int64_t> prune_ended_rooms(Register& reg, int64_t time, std::string_view game) {
  return delete_rooms(reg,
                      "SELECT number, id FROM rooms WHERE ended_at > 0 AND ended_at < $1 AND "
                      "kept_until < $2 AND ($3 = '' OR game = $3) ORDER BY ended_at LIMIT $4",
                      {time, reg.sim.clock(), game, kRoomsPrunedAtOnce}, false);
}

// Those whose every player has been deleted. `<> 0` keeps it from the index of all ended rooms.
Result<int64_t> prune_deserted_rooms(Register& reg) {
  return delete_rooms(reg,
                      "SELECT number, id FROM rooms WHERE number IN (SELECT room FROM room_seats "
                      "WHERE player = '') AND ended_at <> 0 AND kept_until < $1 AND NOT EXISTS "
                      "(SELECT 1 FROM room_seats WHERE room = rooms.number AND player <> '') "
                      "LIMIT $2",
                      {reg.sim.clock(), kRoomsPrunedAtOnce}, true);
}

}  // namespace

Result<bool> RoomPruner::prune(Register& reg) {
  // The search reads every seat of a deleted player.
  constexpr int64_t kSearchGapMs = 3'600'000;
  const int64_t now = reg.sim.clock();
  const int64_t retention = reg.options.retention_ms;
  REPRISE_LET(const int64_t old, retention == 0 ? 0 : prune_ended_rooms(reg, now - retention, ""));
  if (now < next_search_) return old > 0;
  next_search_ = now + kSearchGapMs;
  REPRISE_LET(const int64_t deserted, prune_deserted_rooms(reg));
  if (deserted > 0) next_search_ = now;
  return old + deserted > 0;
}

Status rpc::prune_rooms(Register& reg, const v1::PruneRoomsRequest& request,
                        v1::PruneRoomsResponse& reply, const Call& /*call*/) {
  REPRISE_TRY(check_name("game", request.game(), 0));
  if (!request.has_ended_before()) return fail("endedBefore: it is missing");
  REPRISE_LET(const int64_t time, at(millis_from(request.ended_before()), "endedBefore"));
  REPRISE_LET(const int64_t pruned, prune_ended_rooms(reg, time, request.game()));
  reply.set_pruned_count(static_cast<uint64_t>(pruned));
  reply.set_more(pruned > 0);
  return {};
}

}  // namespace reprise
