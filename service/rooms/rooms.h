// The Rooms service, free of gRPC. It keeps its rooms in the register's store.
#pragma once

#include <string>
#include <vector>

#include "reprise/v1/rooms.pb.h"
#include "service/register/register.h"
#include "service/rooms/stored_room.h"

namespace reprise {

// Replicas' clocks may differ, so shared dice stay secret for this long after they have closed.
inline constexpr int64_t kSharedDiceLagMs = 60'000;

void add_room_methods(Register& reg, Methods& methods);

// Deletes the ended rooms that are past the retention, or whose players have all been deleted.
class RoomPruner {
 public:
  // Some at a time. Says whether there may be more.
  Result<bool> prune(Register& reg);

 private:
  int64_t next_search_ = 0;
};

void put_room(const StoredRoom& room, std::span<const SeatedPlayer> seats, v1::Room& listed);
// As bytes, if its rules are not here to give it as JSON.
void put_update(const Library& library, std::string_view game, SeatUpdate update,
                const PayloadWriter& payloads, v1::RoomUpdate& listed);

namespace rpc {

Status create_room(Register& reg, const v1::CreateRoomRequest& request,
                   v1::CreateRoomResponse& reply, const Call& call);
Status join_room(Register& reg, const v1::JoinRoomRequest& request, v1::JoinRoomResponse& reply,
                 const Call& call);
Status leave_room(Register& reg, const v1::LeaveRoomRequest& request, v1::LeaveRoomResponse& reply,
                  const Call& call);
Status close_room(Register& reg, const v1::CloseRoomRequest& request, v1::CloseRoomResponse& reply,
                  const Call& call);
Status send_room_command(Register& reg, const v1::SendRoomCommandRequest& request,
                         v1::SendRoomCommandResponse& reply, const Call& call);

Status get_room_view(Register& reg, const v1::GetRoomViewRequest& request,
                     v1::GetRoomViewResponse& reply, const Call& call);
Status list_room_updates(Register& reg, const v1::ListRoomUpdatesRequest& request,
                         v1::ListRoomUpdatesResponse& reply, const Call& call);
Status list_rooms(Register& reg, const v1::ListRoomsRequest& request, v1::ListRoomsResponse& reply,
                  const Call& call);

Status get_room_replay(Register& reg, const v1::GetRoomReplayRequest& request,
                       v1::GetRoomReplayResponse& reply, const Call& call);
Status prune_rooms(Register& reg, const v1::PruneRoomsRequest& request,
                   v1::PruneRoomsResponse& reply, const Call& call);

}  // namespace rpc
}  // namespace reprise
