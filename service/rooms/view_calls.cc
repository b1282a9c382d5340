// The calls that read what seats and strangers may know of rooms.
#include <utility>

#include "service/rooms/rooms.h"
#include "service/rooms/visit.h"

namespace reprise::rpc {
namespace {

// With no player, a spectator's.
Result<uint32_t> seat_to_show(const StoredRoom& room, std::string_view player) {
  if (player.empty() && !room.head.has_spectators)
    return fail("player: it is missing, and ", room.head.save.game, " has no spectators");
  if (!player.empty() && room.seat == 0)
    return fail_with(ErrorCode::kNotFound, quote(player), " has no seat in the room ",
                     quote(room.id));
  return room.seat;
}

Status check_was_theirs(Sql& sql, const StoredRoom& room, uint32_t seat, std::string_view player) {
  REPRISE_LET(const std::vector<SeatedPlayer> seated, read_seats(sql, room.number, {&seat, 1}));
  if (!player.empty() && !seated.empty() && seated[0].player == player) return {};
  return fail_with(ErrorCode::kNotFound, "seat: ", seat, " has never been theirs");
}

// The one at `after` comes first, to show that it is there and whether it was the last.
void put_updates(const Register& reg, const StoredRoom& room, std::vector<SeatUpdate> updates,
                 const Page& page, const v1::ListRoomUpdatesRequest& request,
                 v1::ListRoomUpdatesResponse& reply) {
  constexpr size_t kPageBytes = size_t{2} << 20U;
  size_t bytes = 0;
  for (SeatUpdate& update : updates) {
    reply.set_more(reply.updates_size() == page.size || bytes > kPageBytes);
    if (reply.more()) return;
    reply.set_over(update.last);
    if (std::cmp_equal(update.number, request.after())) continue;
    v1::RoomUpdate& listed = *reply.add_updates();
    put_update(reg.sim.library, room.head.save.game, std::move(update), {request.reply_form(), {}},
               listed);
    bytes += listed.ByteSizeLong();
  }
}

Result<std::string> select_rooms(const v1::ListRoomsRequest& request) {
  constexpr std::array kStates = {"", " AND ended_at = 0", " AND ended_at > 0", " AND fault <> ''"};
  if (!v1::RoomState_IsValid(request.state()))
    return fail("state: there is no state ", int{request.state()});
  return cat("SELECT id, fault FROM rooms WHERE number > $1 AND ",
             request.game().empty() ? "$3 = ''" : "game = $3", " AND ",
             request.player().empty() ? "$4 = ''"
                                      : "number IN (SELECT room FROM room_seats WHERE player = $4)",
             kStates[static_cast<size_t>(request.state())], " ORDER BY number LIMIT $2");
}

}  // namespace

Status get_room_view(Register& reg, const v1::GetRoomViewRequest& request,
                     v1::GetRoomViewResponse& reply, const Call& call) {
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_TRY(read_present_room(reg, request.room(), request.player(), now, call));
  // Again, so that the room and the update are of one moment.
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const StoredRoom room, read_room(sql, request.room(), request.player()));
    REPRISE_LET(const uint32_t seat, seat_to_show(room, request.player()));
    REPRISE_LET(const auto seats, read_seats(sql, room.number, room.head.save.room->seats));
    REPRISE_LET(SeatUpdate update, read_last_update(sql, room.number, seat));
    put_room(room, seats, *reply.mutable_room());
    put_update(reg.sim.library, room.head.save.game, std::move(update), {request.reply_form(), {}},
               *reply.mutable_update());
    return {};
  });
}

Status list_room_updates(Register& reg, const v1::ListRoomUpdatesRequest& request,
                         v1::ListRoomUpdatesResponse& reply, const Call& call) {
  if (request.after() < 0) return fail("after: it is negative");
  REPRISE_LET(const Page page, Page::of("", request.page_size()));
  REPRISE_LET(const StoredRoom room,
              read_present_room(reg, request.room(), request.player(), reg.sim.clock(), call));
  REPRISE_LET(const uint32_t latest, seat_to_show(room, request.player()));
  const uint32_t seat = request.seat() == 0 ? latest : request.seat();
  const auto first = static_cast<uint64_t>(std::max<int64_t>(request.after(), 1));
  std::vector<SeatUpdate> updates;
  REPRISE_TRY(reg.store->glance([&](Sql& sql) -> Status {
    if (seat != latest) REPRISE_TRY(check_was_theirs(sql, room, seat, request.player()));
    REPRISE_LET(updates, read_updates(sql, room.number, seat, first, page.size + 2));
    return {};
  }));
  if (updates.empty())
    return fail_with(ErrorCode::kTooLarge, "after: seat ", seat, " has had no update ",
                     request.after());
  reply.set_seat(seat);
  put_updates(reg, room, std::move(updates), page, request, reply);
  return {};
}

Status list_rooms(Register& reg, const v1::ListRoomsRequest& request, v1::ListRoomsResponse& reply,
                  const Call& call) {
  REPRISE_TRY(check_name("game", request.game(), 0));
  REPRISE_TRY(check_name("player", request.player(), 0));
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  REPRISE_LET(const std::string select, select_rooms(request));
  const bool shows_faults = request.state() == v1::ROOM_STATE_FAULTY;
  if (shows_faults && (call.caller.roles & (kSupport | kAuditor)) == 0)
    return fail_with(ErrorCode::kUnproven, "only support and auditors may list faulty rooms");
  return reg.store->read([&](Sql& sql) -> Status {
    std::vector<std::string> ids;
    REPRISE_TRY(
        sql.run(select, {page.after, page.size, request.game(), request.player()}, [&](Row row) {
          ids.push_back(row[0].text());
          if (!shows_faults) return;
          v1::RoomFault& fault = *reply.add_faults();
          fault.set_room(ids.back());
          fault.set_message(row[1].text());
        }));
    for (const std::string& id : ids) {
      REPRISE_LET(const StoredRoom room, read_room(sql, id));
      REPRISE_LET(const auto seats, read_seats(sql, room.number, room.head.save.room->seats));
      put_room(room, seats, *reply.add_rooms());
      if (reply.rooms_size() == page.size) reply.set_next_page_token(cat(room.number));
    }
    return {};
  });
}

}  // namespace reprise::rpc
