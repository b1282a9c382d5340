// The two replicas of a Rig, with the test games' rooms and with keys that a test controls.
#pragma once

#include <deque>

#include "reprise/v1/rooms.pb.h"
#include "service/rooms/room_history.h"
#include "service/rooms/timekeeper.h"
#include "tests/service/register/harness.h"
#include "tests/support/table.h"

namespace reprise::test {

inline std::string key_from(uint64_t number) {
  std::string key = cat(number);
  key.resize(kSecretKeySize, '.');
  return key;
}

inline std::string choose(uint32_t card) { return cat(R"({"choose": {"card": )", card, "}}"); }
inline std::string take(uint32_t card) { return cat(R"({"take": {"card": )", card, "}}"); }
inline std::string stake(std::string_view room, uint32_t card = 0) {
  return cat(R"({"give": {"room": ")", room, R"(", "card": )", card, "}}");
}

class RoomRig : public Rig {
 public:
  explicit RoomRig(Dialect dialect, RegisterOptions options = {}) : Rig(dialect, options) {
    furnish();
  }

  void restart() {
    Rig::restart();
    furnish();
  }

  template <class Request>
  Request at_room(const std::string& room, const std::string& player = "") {
    Request request;
    request.set_room(room);
    if constexpr (requires { request.player(); }) request.set_player(player);
    if constexpr (requires { request.request_id(); }) request.set_request_id(next_id());
    return request;
  }

  v1::CreateRoomRequest open_request(const std::string& room, const std::string& game,
                                     const std::vector<std::string>& players) {
    auto request = at_room<v1::CreateRoomRequest>(room);
    request.set_game(game);
    request.mutable_players()->Assign(players.begin(), players.end());
    return request;
  }
  v1::Room open(const std::string& room, const std::string& game = "table",
                const std::vector<std::string>& players = {"ada", "bo"}) {
    const auto reply = must(call<v1::CreateRoomResponse>(open_request(room, game, players)));
    REQUIRE(reply.refusal_reason().empty());
    return reply.room();
  }

  v1::SendRoomCommandRequest command_request(const std::string& room, const std::string& player,
                                             const std::string& json) {
    auto request = at_room<v1::SendRoomCommandRequest>(room, player);
    request.mutable_command()->set_json(json);
    request.set_reply_form(v1::PAYLOAD_FORM_DATA);
    return request;
  }
  // Gives the refusal.
  std::string send(const std::string& room, const std::string& player, const std::string& json) {
    return must(call<v1::SendRoomCommandResponse>(command_request(room, player, json)))
        .refusal_reason();
  }

  v1::GetRoomViewResponse look(const std::string& room, const std::string& player) {
    return must(call<v1::GetRoomViewResponse>(at_room<v1::GetRoomViewRequest>(room, player)));
  }
  table::View view(const std::string& room, const std::string& player) {
    return must(decode<table::View>(look(room, player).update().view().data()));
  }
  v1::ListRoomUpdatesResponse updates(const std::string& room, const std::string& player,
                                      int64_t after = 0) {
    auto request = at_room<v1::ListRoomUpdatesRequest>(room, player);
    request.set_after(after);
    return must(call<v1::ListRoomUpdatesResponse>(request));
  }
  Result<v1::GetRoomReplayResponse> replay(const std::string& room) {
    return call<v1::GetRoomReplayResponse>(at_room<v1::GetRoomReplayRequest>(room));
  }

  // Each plays the first card of their hand.
  void play_round(const std::string& room,
                  const std::vector<std::string>& players = {"ada", "bo"}) {
    for (const std::string& player : players)
      REQUIRE(send(room, player, choose(view(room, player).own->cards.at(0))).empty());
  }

  void patch_pile(const std::string& game, int size, bool is_fix) {
    v1::PutContentRequest patch;
    patch.set_game(game);
    put(std::vector<ContentFile>{{"rules.json", {cat(R"({"pile": )", size, '}')}}},
        *patch.mutable_files());
    auto activate = activate_request(must(call<v1::PutContentResponse>(patch)).content_hash());
    activate.set_game(game);
    activate.set_fix(is_fix);
    must(call<v1::ActivateContentResponse>(activate));
  }

  void keep_time(size_t replica = 0) { must(Timekeeper(*replicas[replica].reg, 1).make_round()); }

  // A commit in the game of cards. Gives the hand after it.
  table::Pot play_cards(const std::string& player, const std::vector<std::string>& commands = {}) {
    Device device(*this, player, head_of(player));
    for (const std::string& command : commands) device.give(command);
    device.commit();
    return must(decode<cards::State>(must(device.runner().state_bytes()))).hand;
  }

  // All that `audit --store` finds.
  std::string faults() {
    std::string found = audit() + join(must(reg().audit_game_tables()), "\n");
    for (const AuditedRoom& room : must(audit_rooms(reg(), "", kMaxInt64))) {
      if (!room.fault.empty()) found += cat(room.id, ": ", room.fault, '\n');
    }
    return found;
  }

  std::atomic<uint64_t> keys_drawn = 0;

 private:
  void furnish() {
    for (Replica& replica : replicas) {
      Library latecomers;
      must(latecomers.add_game(cards::kTable));
      for (const GameTable& game : table::kTables) must(latecomers.add_game(game));
      must(add_latecomers(replica.sim, replica.reg.get(), {}, std::move(latecomers)));
      replica.sim.draw_key = [this] { return key_from(keys_drawn++); };
    }
  }
};

}  // namespace reprise::test
