// Bringing a stored room up to the present, and doing one thing in it. Every call that may change a
// room comes to this, and so does a deadline. So whichever is first fires that, and only once.
#pragma once

#include <functional>

#include "service/register/register.h"
#include "service/rooms/room_turn.h"

namespace reprise {

struct Visit {
  const std::string& room;
  int64_t now = 0;
  std::string_view player = {};  // Whose seat the stored room is to name.
  RequestId id = RequestId::none();
  // What to do, unless the room has ended. It may be called more than once.
  std::function<Result<WriteResult>(RoomTurn& turn, const StoredRoom& room)> act = {};
  // The last two are for ending a room whose rules fail: with no more ticks, and with no rules at
  // all.
  enum class Way : uint8_t { kInTime, kHalted, kAbandoning } way = Way::kInTime;
};

// For a request that writes to a room.
template <class Request>
Result<Visit> visit_for(const Register& reg, const Request& request) {
  Visit visit{request.room()};
  if constexpr (requires { request.player(); }) {
    REPRISE_TRY(check_name("player", request.player()));
    visit.player = request.player();
  }
  REPRISE_LET(visit.id, RequestId::of(request));
  REPRISE_LET(visit.now, reg.sim.now_of(request));
  return visit;
}

// For a field of a request.
inline Status check_payload_size(std::string_view field, const v1::Payload& payload) {
  constexpr size_t kLargest = size_t{64} << 10U;
  if (payload.ByteSizeLong() <= kLargest) return {};
  return at<void>(fail_with(ErrorCode::kTooLarge, "it may be at most ", kLargest, " bytes"), field);
}

// As it is kept and sent. It is never empty.
inline std::string refusal_text(std::string_view reason) {
  return reason.empty() ? "the rules refuse it" : clipped(printable(reason));
}

struct Visited {
  WriteResult outcome;
  std::optional<SeatUpdate> update = {};  // The one that the outcome names, if this write made it.
  std::string game = {};                  // With that.
  bool is_mail_stuck = false;             // Some waits, and the room took none.
};

Result<Visited> visit_room(Register& reg, const Visit& visit, const Call& call);

// A room as it stands, once all that was due in it has been done if it can be.
Result<StoredRoom> read_present_room(Register& reg, const std::string& id, std::string_view player,
                                     int64_t now, const Call& call);

// The outcome that a retry must have, if this is one. It is durable.
Result<std::optional<WriteResult>> recall_outcome(Register& reg, const RequestId& id);

// What rules say as they fail may give away what a room hides. This reports it to the operator, and
// gives the error that a caller may have.
Failure hide_room_fault(const Register& reg, const std::string& room, std::string_view cause);

}  // namespace reprise
