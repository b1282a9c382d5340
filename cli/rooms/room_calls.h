// What the commands of `reprise room` have in common.
#pragma once

#include "cli/commands/register_calls.h"
#include "cli/rooms/seat.h"

namespace reprise::cli {

inline Flag& declare_room(Flags& flags, std::string& room) {
  return flags.argument("ROOM", room, "The room's name");
}

inline Flag& declare_viewer(Flags& flags, std::string& player) {
  return flags.text("PLAYER", player, "", "A seated player [a spectator]");
}

// It looks from a seat. That may make a deadline fall due, so it writes.
struct SeatedCommand : StoreCommand {
  std::string room;
  std::string player;

  [[nodiscard]] StoreAccess access() const final { return StoreAccess::kWrite; }

  [[nodiscard]] v1::GetRoomViewRequest view_request() const {
    v1::GetRoomViewRequest request;
    request.set_room(room);
    request.set_player(player);
    return request;
  }
};

// Prints a reply that may be the rules' refusal.
template <class Response, class PrintWords>
Result<Exit> show_answer(const App& app, const Response& reply, PrintWords print_words) {
  if (reply.refusal_reason().empty()) return show_reply(app, reply, print_words);
  return show_reply(
      app, reply, [&] { say("refused: ", printable(reply.refusal_reason())); }, Exit::kRejected);
}

}  // namespace reprise::cli
