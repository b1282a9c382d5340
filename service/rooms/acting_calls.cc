// The calls that act in a room: a command, leaving and closing.
#include <utility>

#include "service/rooms/rooms.h"
#include "service/rooms/visit.h"

namespace reprise::rpc {
namespace {

Status require_seated(const RoomTurn& turn, const StoredRoom& room, std::string_view player) {
  if (turn.is_taken(room.seat)) return {};
  return fail_with(ErrorCode::kNotFound, quote(player), " has no seat in the room ",
                   quote(room.id));
}

Result<WriteResult> play_command(RoomTurn& turn, uint32_t seat,
                                 const v1::SendRoomCommandRequest& request) {
  const Runner& runner = turn.runner();
  REPRISE_LET(const std::string command,
              at(bytes_from(runner.rules().command_type(), request.command()), "command"));
  if (request.after() != 0 && std::cmp_not_equal(request.after(), turn.updates_of(seat))) {
    return WriteResult{.refusal_reason = cat("it answers update ", request.after(),
                                             ", and the latest is ", turn.updates_of(seat))};
  }
  REPRISE_LET(const std::optional<std::string> refusal, turn.send(seat, command));
  if (refusal) return WriteResult{.refusal_reason = refusal_text(*refusal)};
  return WriteResult{.number = static_cast<int64_t>(turn.updates_of(seat)), .seat = seat};
}

bool lacks_rules(Register& reg, const std::string& id) {
  const auto room = reg.store->get<StoredRoom>([&](Sql& sql) { return read_room(sql, id); });
  return room && !reg.sim.library.rules(room->head.save.game, room->head.save.rules_version);
}

}  // namespace

Status send_room_command(Register& reg, const v1::SendRoomCommandRequest& request,
                         v1::SendRoomCommandResponse& reply, const Call& call) {
  if (request.after() < 0) return fail("after: it is negative");
  REPRISE_TRY(check_payload_size("command", request.command()));
  REPRISE_LET(Visit visit, visit_for(reg, request));
  visit.act = [&](RoomTurn& turn, const StoredRoom& room) -> Result<WriteResult> {
    REPRISE_TRY(require_seated(turn, room, request.player()));
    return play_command(turn, room.seat, request);
  };
  REPRISE_LET(Visited visited, visit_room(reg, visit, call));
  const WriteResult& outcome = visited.outcome;
  reply.set_refusal_reason(outcome.refusal_reason);
  if (!outcome.refusal_reason.empty()) return {};
  if (!visited.update) {
    REPRISE_TRY(reg.store->glance([&](Sql& sql) -> Status {
      REPRISE_LET(const StoredRoom room, read_room(sql, request.room()));
      REPRISE_LET(auto found, read_updates(sql, room.number, outcome.seat,
                                           static_cast<uint64_t>(outcome.number), 1));
      if (found.empty()) return fail_with(ErrorCode::kNotFound, "the room has been pruned");
      visited.game = room.head.save.game;
      visited.update = std::move(found.front());
      return {};
    }));
  }
  put_update(reg.sim.library, visited.game, std::move(*visited.update),
             {request.reply_form(), request.command()}, *reply.mutable_update());
  return {};
}

Status leave_room(Register& reg, const v1::LeaveRoomRequest& request,
                  v1::LeaveRoomResponse& /*reply*/, const Call& call) {
  REPRISE_LET(Visit visit, visit_for(reg, request));
  visit.act = [&](RoomTurn& turn, const StoredRoom& room) -> Result<WriteResult> {
    REPRISE_TRY(require_seated(turn, room, request.player()));
    REPRISE_TRY(turn.leave(room.seat));
    return WriteResult{};
  };
  REPRISE_TRY(visit_room(reg, visit, call));
  return {};
}

// Where the rules fail, each way asks less of them than the one before.
Status close_room(Register& reg, const v1::CloseRoomRequest& request,
                  v1::CloseRoomResponse& /*reply*/, const Call& call) {
  REPRISE_LET(Visit visit, visit_for(reg, request));
  visit.act = [](RoomTurn& turn, const StoredRoom& /*room*/) {
    return turn.close().map([] { return WriteResult{}; });
  };
  Result<Visited> closed;
  for (const auto way : {Visit::Way::kInTime, Visit::Way::kHalted, Visit::Way::kAbandoning}) {
    visit.way = way;
    closed = visit_room(reg, visit, call);
    // A worker that died once is no reason to end a room without paying out what it holds.
    if (!request.force() || closed ||
        (unless_rules_failed(closed) && !lacks_rules(reg, request.room())))
      break;
  }
  return closed ? Status() : Failure(closed.error());
}

}  // namespace reprise::rpc
