// Players who give cards to each other and stake them in rooms, and are restored and deleted, all
// through the troubles of the whole-system test.
#pragma once

#include <list>
#include <map>

#include "replay/file/playback.h"
#include "replay/rules/cipher.h"
#include "service/register/mail/ledger.h"
#include "sim/kernel/schema/value_json.h"
#include "tests/service/register/troubles.h"
#include "tests/service/rooms/room_rig.h"
#include "tests/support/from_json.h"

namespace reprise::test {

class CardClub {
 public:
  CardClub(RoomRig& rig, Troubles& troubles, Library& devices, Dice& dice)
      : rig_(rig), troubles_(troubles), library_(devices), dice_(dice) {
    must(devices.add_game(cards::kTable));
    for (size_t i = 0; i < kMembers; ++i) admit(cat("member-", i));
  }

  void act() {
    const std::string player = anyone();
    switch (dice_.pick(12)) {
      case 0: return restore(player);
      case 1: return dice_.one_in(4) ? replace(player) : keep_time();
      case 2:
        return give(player, cat(R"({"door": {"shut": )", dice_.one_in(3) ? "true" : "false", "}}"));
      case 3:
      case 4: {
        const std::string to = anyone();
        return give(player,
                    cat(R"({"give": {"player": ")", to, R"(", "card": )", any_card(), "}}"));
      }
      case 5: return open_room(player);
      default: return play_in_a_room();
    }
  }

  void settle() {
    for (const Table& room : rooms_)
      troubles_.send<v1::CloseRoomResponse>(rig_.at_room<v1::CloseRoomRequest>(room.id));
    // What the first round refuses, the second brings home.
    for (int round = 0; round < 3; ++round) {
      rig_.keep_time();
      for (size_t i = 0; i < kMembers; ++i)
        troubles_.send<v1::CatchUpResponse>(rig_.catch_up_request(cat("member-", i)));
    }
    for (size_t i = 0; i < kMembers; ++i) count_hand(cat("member-", i));
    for (Table& room : rooms_) check(room);
    count_written_off();
    CHECK(rig_.number("SELECT COUNT(*) FROM mail_moves WHERE state = 1") == 0);
    CHECK(unaccounted_ == table::Pot{});
  }

 private:
  static constexpr size_t kMembers = 8;

  struct Table {
    std::string id;
    std::string commitment;
    std::array<std::string, 2> players;
    std::array<std::vector<std::string>, 2> heard = {};  // Each seat's updates, as they came.
    bool is_over = false;
  };

  std::string anyone() { return cat("member-", dice_.pick(kMembers)); }
  uint32_t any_card() { return dice_.pick(cards::kKinds); }

  void count(const table::Pot& held) {
    for (size_t card = 0; card < held.size(); ++card) unaccounted_[card] -= held[card];
  }

  void count_hand(const std::string& player) {
    const Save save = must(decode<Save>(rig_.head_of(player).save().data()));
    count(must(decode<cards::State>(save.state->data)).hand);
  }

  void admit(const std::string& player) {
    auto request = rig_.request_for<v1::CreatePlayerRequest>(player);
    request.set_game("cards");
    troubles_.send<v1::CreatePlayerResponse>(request);
    for (int32_t& cards : unaccounted_) cards += cards::kDealt;
  }

  // Their cards go with them, and another takes their id.
  void replace(const std::string& player) {
    count_hand(player);
    for (Table& room : rooms_) {
      if (std::ranges::count(room.players, player) == 0) continue;
      std::ranges::replace(room.players, player, std::string());
      room.is_over = true;
    }
    must(rig_.store.connect()->run("SELECT number, body FROM mail_pieces", {}, [&](Row row) {
      bodies_.try_emplace(row[0].number, row[1].text());
    }));
    troubles_.send<v1::DeletePlayerResponse>(rig_.request_for<v1::DeletePlayerRequest>(player));
    admit(player);
    ++troubles_.seen["player deleted"];
  }

  void restore(const std::string& player) {
    const uint64_t head = rig_.head_of(player).counter();
    auto request = rig_.request_for<v1::RestorePlayerRequest>(player);
    request.set_counter(head - dice_.pick(std::min<uint64_t>(head, 12) + 1));
    troubles_.send<v1::RestorePlayerResponse>(request);
  }

  void give(const std::string& player, const std::string& command) {
    SyncedDevice device(rig_, library_, player);
    device.network = [this](const Message& sent, Message& reply) {
      return troubles_.attempt(sent, reply);
    };
    Troubles::open(device);
    v1::Payload payload;
    payload.set_json(command);
    // They may have no such card.
    static_cast<void>(device.play().send(must(bytes_from(*cards::kTable.command.type, payload))));
    Troubles::save(device);
  }

  void keep_time() {
    rig_.fault.countdown = dice_.one_in(2) ? dice_.between(1, 30) : 0;
    const bool is_set = rig_.fault.countdown != 0;
    static_cast<void>(Timekeeper(*rig_.replicas[dice_.pick(2)].reg, 1).make_round());
    if (rig_.fault.countdown.exchange(0) == 0 && is_set) ++troubles_.seen["failure at a deadline"];
  }

  void open_room(const std::string& player) {
    const std::string other = anyone();
    if (other == player) return;
    const std::string id = cat("table-", rooms_.size());
    const auto reply =
        troubles_.send<v1::CreateRoomResponse>(rig_.open_request(id, "table", {player, other}));
    rooms_.push_back({id, reply.room().commitment(), {player, other}});
  }

  void play_in_a_room() {
    std::vector<Table*> open;
    for (Table& room : rooms_) {
      if (!room.is_over) open.push_back(&room);
    }
    if (open.empty()) return;
    Table& room = *open[dice_.pick(open.size())];
    for (uint32_t moves = 1 + dice_.pick(6); moves > 0 && !room.is_over; --moves) {
      const size_t seat = dice_.pick(2);
      const std::string& player = room.players[seat];
      const table::View view = listen(room, seat);
      if (dice_.one_in(3)) {
        give(player, stake(room.id, any_card()));
      } else if (!room.is_over) {
        const std::string command =
            dice_.one_in(4) ? take(any_card()) : choose(view.own->cards.at(0));
        troubles_.send<v1::SendRoomCommandResponse>(rig_.command_request(room.id, player, command));
      }
    }
  }

  // Goes on from the last update that the seat had, on whichever replica.
  table::View listen(Table& room, size_t seat) {
    std::vector<std::string>& heard = room.heard[seat];
    auto request = rig_.at_room<v1::ListRoomUpdatesRequest>(room.id, room.players[seat]);
    request.set_after(std::ssize(heard));
    const auto page = troubles_.send<v1::ListRoomUpdatesResponse>(request);
    for (const v1::RoomUpdate& update : page.updates()) heard.push_back(update.SerializeAsString());
    room.is_over = page.over();
    v1::RoomUpdate last;
    REQUIRE(last.ParseFromString(heard.back()));
    return must(decode<table::View>(last.view().data()));
  }

  void check(Table& room) {
    INFO(room.id);
    for (const size_t seat : {0, 1}) {
      if (room.players[seat].empty()) continue;
      listen(room, seat);
      const auto whole = rig_.updates(room.id, room.players[seat]).updates();
      REQUIRE(std::ranges::equal(whole, room.heard[seat], {}, &Message::SerializeAsString));
    }
    v1::CheckReplayRequest request;
    request.set_replay(must(rig_.replay(room.id)).replay());
    REQUIRE(must(rig_.call<v1::CheckReplayResponse>(request)).verdict() ==
            v1::REPLAY_VERDICT_ACCEPTED);
    const ReplayFile file = must(ReplayFile::open(request.replay()));
    const RoomTerms& terms = *file.header().start.room;
    REQUIRE(must(commitment_to(terms.key.data, terms.salt.data)) == room.commitment);

    const Budget budget;
    const Playback end = must(Playback::seek({file, rig_.library(), budget}, file.last_tick()));
    const auto state = must(decode<table::State>(must(end.runner().state_bytes())));
    count(state.pot);
    const bool has_cards = !state.hands.empty() && !state.hands[0].cards.empty();
    if (!end.runner().envelope().room->closed)
      ++troubles_.seen[has_cards ? "room timed out" : "room played out"];
  }

  void count_written_off() {
    v1::ListMailRequest request;
    request.set_written_off(true);
    request.set_page_size(1000);
    const auto listed = must(rig_.call<v1::ListMailResponse>(request));
    for (const v1::MailPiece& piece : listed.pieces()) {
      const std::string& body = bodies_.try_emplace(piece.number(), piece.body()).first->second;
      for (const v1::MailMove& move : piece.moves()) {
        if (move.state() == v1::MAIL_MOVE_STATE_WRITTEN_OFF)
          unaccounted_[must(from_json<cards::Card>(body)).card] -=
              static_cast<int32_t>(move.amount());
      }
    }
    const auto made = [&](MoveKind kind) {
      return static_cast<int>(rig_.number(cat(
          "SELECT COUNT(*) FROM mail_moves WHERE state = 2 AND kind = ", static_cast<int>(kind))));
    };
    troubles_.seen["mail returned"] = made(MoveKind::kReturn);
    troubles_.seen["mail taken back"] = made(MoveKind::kTakeBack);
    troubles_.seen["mail given again"] = made(MoveKind::kAssuredMail);
  }

  RoomRig& rig_;
  Troubles& troubles_;
  Library& library_;
  Dice& dice_;
  std::list<Table> rooms_;
  std::map<int64_t, std::string> bodies_;  // By piece, since a deletion may empty them.
  table::Pot unaccounted_ =
      {};  // Of each card: all that were dealt, less all that have been found.
};

}  // namespace reprise::test
