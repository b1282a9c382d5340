// Storing what a turn did.
#pragma once

#include "service/register/requests.h"
#include "service/rooms/room_turn.h"

namespace reprise {

struct RoomWrite {
  const StoredRoom& parent;
  const RoomChange* change = nullptr;  // Null if the room stays as it is.
  RequestRow request = {};
  int64_t now = 0;
  int64_t arrived = 0;        // By the server's own clock.
  bool ends_vacancy = false;  // The seats of deleted players have been emptied.
};

// Compare and swap: returns false, and does nothing, if the room is no longer as it was read, a new
// one's id is taken, or the request's is. With nothing to store, it succeeds at once.
Result<bool> write_room(Store& store, const RoomWrite& write);

}  // namespace reprise
