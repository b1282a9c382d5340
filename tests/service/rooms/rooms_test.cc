// Rooms: seats, retries, deadlines, shared dice, patches, mail and their ends.
#include "service/rooms/rooms.h"

#include <thread>

#include "replay/rules/cipher.h"
#include "tests/service/rooms/room_rig.h"
#include "tests/support/effort.h"
#include "tests/support/stateless_backend.h"

namespace reprise::test {
namespace {

using Catch::Contains;

template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "" : result.error().message;
}

int64_t room_score(RoomRig& rig, const std::string& game, const std::string& board,
                   const std::string& player) {
  v1::GetBoardRequest request;
  request.set_game(game);
  request.set_board(board);
  request.set_player(player);
  return must(rig.call<v1::GetBoardResponse>(request)).own().score();
}

TEST_CASE("a room is played to its end, and only then has a replay, which checks") {
  RoomRig rig(GENERATE(dialects()));
  rig.create("ada", "cards");
  const v1::Room room = rig.open("den");
  CHECK(room.commitment() == must(commitment_to(key_from(0), key_from(1))));
  const std::vector<uint32_t> pile = table::shuffled(8, secret_of(key_from(0)));
  CHECK(rig.view("den", "ada").own->cards == std::vector{pile[6], pile[7]});
  CHECK(rig.view("den", "bo").own->cards == std::vector{pile[4], pile[5]});
  CHECK(!rig.view("den", "").own);

  CHECK(rig.send("den", "bo", choose(pile[6])) == cat("you have no ", pile[6]));
  CHECK_THAT(
      error_of(rig.call<v1::SendRoomCommandResponse>(rig.command_request("den", "cy", choose(1)))),
      Contains("has no seat"));
  rig.play_round("den");
  CHECK((code_of(rig.replay("den")) == ErrorCode::kRefused));
  rig.restart();
  rig.play_round("den");
  CHECK(rig.send("den", "ada", choose(1)) == "the room has ended");
  CHECK(rig.updates("den", "bo").over());
  CHECK(room_score(rig, "table", "rounds", "ada") ==
        int64_t{pile[6] > pile[4]} + int64_t{pile[7] > pile[5]});

  v1::CheckReplayRequest check;
  check.set_replay(must(rig.replay("den")).replay());
  check.set_untrusted(true);
  const auto checked = must(rig.call<v1::CheckReplayResponse>(check));
  CHECK(checked.verdict() == v1::REPLAY_VERDICT_ACCEPTED);
  CHECK(must(ReplayFile::open(check.replay())).header().start.room->commitment ==
        room.commitment());
  CHECK(rig.faults().empty());
}

TEST_CASE("a game that says nothing of rooms is played in one, and shows nothing") {
  RoomRig rig(GENERATE(dialects()));
  CHECK_THAT(
      error_of(rig.call<v1::CreateRoomResponse>(rig.open_request("den", "cards", {"ada", "bo"}))),
      Contains("seats 1"));
  rig.open("den", "cards", {"ada"});
  CHECK(rig.send("den", "ada", R"({"door": {"shut": true}})").empty());
  CHECK(rig.send("den", "ada", R"({"grant": {}})") == "only the server may give this command");
  const v1::ListRoomUpdatesResponse page = rig.updates("den", "ada");
  REQUIRE(page.updates_size() == 1);
  CHECK(!page.updates(0).has_view());
  CHECK_THAT(
      error_of(rig.call<v1::GetRoomViewResponse>(rig.at_room<v1::GetRoomViewRequest>("den"))),
      Contains("no spectators"));
}

TEST_CASE("seats are never given twice, and the last to leave ends the room") {
  RoomRig rig(GENERATE(dialects()));
  rig.open("den");
  const auto join_room = [&](const std::string& player) {
    return rig.call<v1::JoinRoomResponse>(rig.at_room<v1::JoinRoomRequest>("den", player));
  };
  const auto leave = [&](const std::string& player) {
    must(rig.call<v1::LeaveRoomResponse>(rig.at_room<v1::LeaveRoomRequest>("den", player)));
  };
  CHECK((code_of(join_room("ada")) == ErrorCode::kExists));
  CHECK(must(join_room("cy")).seat() == 3);
  CHECK(must(join_room("dee")).refusal_reason() == "the room is full");
  leave("ada");
  CHECK(rig.updates("den", "ada").over());
  const int before = rig.updates("den", "ada").updates_size();
  CHECK(must(join_room("ada")).seat() == 4);
  auto earlier = rig.at_room<v1::ListRoomUpdatesRequest>("den", "ada");
  earlier.set_seat(1);
  CHECK(must(rig.call<v1::ListRoomUpdatesResponse>(earlier)).updates_size() == before);
  earlier.set_seat(2);
  CHECK((code_of(rig.call<v1::ListRoomUpdatesResponse>(earlier)) == ErrorCode::kNotFound));
  leave("bo");
  CHECK(must(join_room("dee")).refusal_reason() == "the pile has run out");
  leave("cy");
  CHECK(!rig.look("den", "ada").room().has_end_time());
  leave("ada");
  CHECK(must(rig.replay("den")).room().seats_size() == 4);
  CHECK(rig.faults().empty());
}

TEST_CASE("a seat's updates are paged from any place, and an answer to an old one is refused") {
  RoomRig rig(GENERATE(dialects()));
  rig.open("den");
  auto late = rig.command_request("den", "ada", choose(rig.view("den", "ada").own->cards[1]));
  late.set_after(rig.look("den", "ada").update().number());
  rig.play_round("den");
  CHECK_THAT(must(rig.call<v1::SendRoomCommandResponse>(late)).refusal_reason(),
             Contains("the latest is 4"));

  const auto all = rig.updates("den", "ada").updates();
  REQUIRE(all.size() == 4);
  auto page = rig.at_room<v1::ListRoomUpdatesRequest>("den", "ada");
  page.set_page_size(1);
  for (int after = 0; after < all.size(); ++after) {
    page.set_after(after);
    const auto one = must(rig.call<v1::ListRoomUpdatesResponse>(page));
    REQUIRE(one.updates_size() == 1);
    CHECK(one.updates(0).SerializeAsString() == all[after].SerializeAsString());
    CHECK(one.more() == (after < 3));
  }
  CHECK(rig.updates("den", "ada", 4).updates().empty());
  page.set_after(5);
  CHECK((code_of(rig.call<v1::ListRoomUpdatesResponse>(page)) == ErrorCode::kTooLarge));
  page.set_after(-1);
  CHECK_THAT(why(rig.call<v1::ListRoomUpdatesResponse>(page)), Contains("after: it is negative"));
  late.set_after(-1);
  CHECK_THAT(why(rig.call<v1::SendRoomCommandResponse>(late)), Contains("after: it is negative"));
}

TEST_CASE("a failure at each statement of a room's writes leaves all of it or none") {
  RoomRig rig(GENERATE(dialects()));
  rig.fault.after_running = GENERATE(false, true);
  rig.create("ada", "cards");
  bool reached = true;
  int64_t rounds_won = 0;
  for (int64_t statement = 1; reached; statement += kThinning) {
    reached = false;
    const auto send = [&]<class Response>(const Message& request, Response reply) {
      rig.fault.countdown = statement;
      const Result<Response> first = rig.call<Response>(request);
      reached = rig.fault.countdown.exchange(0) == 0 || reached;
      REQUIRE((first || first.error().code == ErrorCode::kUnavailable));
      reply = must(rig.call<Response>(request));
      if (first) REQUIRE(first->SerializeAsString() == reply.SerializeAsString());
      return reply;
    };
    const std::string room = cat("den-", statement);
    send(rig.open_request(room, "table", {"ada"}), v1::CreateRoomResponse());
    REQUIRE(send(rig.at_room<v1::JoinRoomRequest>(room, "bo"), v1::JoinRoomResponse()).seat() == 2);
    send(rig.at_room<v1::LeaveRoomRequest>(room, "bo"), v1::LeaveRoomResponse());
    const auto early = rig.command_request(room, "ada", take(0));
    REQUIRE(send(early, v1::SendRoomCommandResponse()).refusal_reason() ==
            "the pot has no such card");
    rig.play_cards("ada", {stake(room)});
    REQUIRE(rig.view(room, "ada").pot[0] == 1);
    REQUIRE(!must(rig.call<v1::SendRoomCommandResponse>(early)).refusal_reason().empty());
    for (const table::View view = rig.view(room, "ada"); const uint32_t card : view.own->cards) {
      REQUIRE(send(rig.command_request(room, "ada", choose(card)), v1::SendRoomCommandResponse())
                  .refusal_reason()
                  .empty());
    }
    REQUIRE(rig.play_cards("ada")[0] == cards::kDealt);
    REQUIRE(room_score(rig, "table", "rounds", "ada") == (rounds_won += 2));
  }
  CHECK(rig.faults().empty());
}

TEST_CASE("PostgreSQL's one statement stores just what the plain write does") {
  if (GENERATE(dialects()) != Dialect::kPostgres) return;
  const auto rows_after_play = [](Dialect dialect) {
    RoomRig rig(dialect);
    Dice dice(Stream{Catch::rngSeed(), 0});
    for (int room = 0; room < 8; ++room) rig.open(cat(room));
    for (int move = 0; move < rounds(200); ++move) {
      rig.now += dice.between(0, 2 * kSecond);
      const std::string room = cat(dice.pick(8));
      const char* player = dice.one_in(3) ? "ada" : "bo";
      const auto request = rig.command_request(room, player, choose(1 + dice.pick(8)));
      for (uint32_t times = 1 + dice.pick(2); times > 0; --times)
        must(rig.call<v1::SendRoomCommandResponse>(request));
    }
    std::vector<std::string> rows;
    for (const char* table : {"rooms", "room_steps", "room_updates", "requests"}) {
      must(rig.store.connect()->run(cat("SELECT * FROM ", table), {}, [&](Row row) {
        std::string& text = rows.emplace_back(table);
        for (const Datum& value : row)
          text += value.is == Datum::Is::kNumber ? cat(' ', value.number) : cat(' ', value.bytes);
      }));
    }
    std::ranges::sort(rows);
    return rows;
  };
  CHECK((rows_after_play(Dialect::kPostgres) == rows_after_play(Dialect::kSqlite)));
}

TEST_CASE("a deadline fires once, at its own time, whoever comes to it") {
  RoomRig rig(GENERATE(dialects()));
  rig.create("ada", "cards");
  const int rooms = rounds(20) + 1;
  for (int i = 0; i < rooms; ++i) {
    rig.open(cat(i), "table", {"ada"});
    if (i < 5) rig.play_cards("ada", {stake(cat(i))});
    rig.play_round(cat(i), {"ada"});
  }
  rig.now += 60 * kSecond - 1;
  rig.keep_time();
  CHECK(rig.number("SELECT COUNT(*) FROM rooms WHERE ended_at > 0") == 0);
  rig.restart();
  rig.now += kHour;
  {
    const std::jthread first(
        [&] { static_cast<void>(Timekeeper(*rig.replicas[0].reg, 2).make_round()); });
    const std::jthread second(
        [&] { static_cast<void>(Timekeeper(*rig.replicas[1].reg, 2).make_round()); });
    CHECK(rig.send("0", "ada", take(0)) == "the room has ended");
  }
  CHECK(rig.number(cat("SELECT COUNT(*) FROM rooms WHERE due_at = 0 AND ended_at = ",
                       kNewYear + kMinute)) == rooms);
  CHECK(room_score(rig, "table", "rounds", "ada") == rooms);
  CHECK(rig.play_cards("ada")[0] == cards::kDealt);
  CHECK(rig.faults().empty());
}

TEST_CASE(
    "mail that was posted before a deadline lands before it, however late the room is visited") {
  RoomRig rig(GENERATE(dialects()));
  for (const char* player : {"ada", "bo"}) rig.create(player, "cards");
  rig.open("den");
  rig.play_round("den");
  rig.now += 59 * kSecond;
  for (const char* player : {"ada", "bo"}) rig.play_cards(player, {stake("den", 0)});
  rig.now += 2 * kSecond;
  rig.play_cards("ada", {stake("den", 1)});
  rig.keep_time();
  const table::Pot adas = rig.play_cards("ada");
  // The winner has both of the early stakes, and the late one has come back.
  CHECK(std::max(adas[0], rig.play_cards("bo")[0]) == cards::kDealt + 1);
  CHECK(adas[1] == cards::kDealt);
  CHECK(rig.faults().empty());
}

// Time passes while these servers are up.
void serve_for(RoomRig& rig, int seconds, std::span<Heartbeat> servers) {
  for (int second = 0; second <= seconds; ++second) {
    if (second > 0) rig.now += kSecond;
    for (Heartbeat& server : servers) must(server.beat(*rig.reg().store, rig.now));
  }
}

TEST_CASE("a room's clock stands still while no server is serving") {
  RoomRig rig(GENERATE(dialects()));
  std::array<Heartbeat, 2> servers;
  serve_for(rig, 5, servers);
  CHECK(rig.number("SELECT MAX(time) FROM heartbeat") == kNewYear);
  const int64_t start = rig.now;
  for (const char* room : {"den", "hut"}) {
    rig.open(room);
    rig.play_round(room);
  }
  const v1::Room run = rig.open("run", "daily", {"ada"});
  const std::string move = choose(rig.view("den", "bo").own->cards.at(0));
  const int64_t heard = rig.look("den", "bo").update().number();
  serve_for(rig, 3, servers);

  rig.now += kHour;
  SECTION("a call comes before the next beat") {
    CHECK(!rig.look("den", "bo").room().has_end_time());
  }
  SECTION("the servers start again") { servers = {}; }
  // One that is down alone stops nothing.
  serve_for(rig, 1, servers);
  serve_for(rig, 4, std::span(servers).first(1));
  serve_for(rig, 0, servers);
  rig.now += kMinute;
  serve_for(rig, 0, servers);
  const int64_t moved = start + kHour + kMinute;

  auto request = rig.command_request("den", "bo", move);
  request.set_after(heard);
  const auto reply = must(rig.call<v1::SendRoomCommandResponse>(request));
  CHECK(reply.refusal_reason().empty());
  CHECK(must(millis_from(reply.update().start_time())) == moved);
  for (const size_t replica : {0, 1}) rig.keep_time(replica);
  CHECK(must(millis_from(rig.look("hut", "bo").room().start_time())) == moved);
  CHECK(rig.number("SELECT due_at FROM rooms WHERE id = 'hut'") == moved + kMinute);
  CHECK(rig.look("run", "ada").room().close_time().seconds() == run.close_time().seconds());

  serve_for(rig, 52, std::span(servers).first(1));
  CHECK(must(millis_from(rig.look("hut", "bo").room().end_time())) == moved + kMinute);
  v1::CheckReplayRequest check;
  check.set_replay(must(rig.replay("hut")).replay());
  check.set_untrusted(true);
  CHECK(must(rig.call<v1::CheckReplayResponse>(check)).verdict() == v1::REPLAY_VERDICT_ACCEPTED);
  CHECK(rig.faults().empty());
}

TEST_CASE("a server that once had its clock ahead stops no room's") {
  RoomRig rig(Dialect::kSqlite);
  std::array<Heartbeat, 1> server;
  serve_for(rig, 1, server);
  const int64_t start = rig.now;
  rig.open("den");
  must(server[0].beat(*rig.reg().store, rig.now + kHour));
  serve_for(rig, 10, server);
  CHECK(must(millis_from(rig.look("den", "bo").room().start_time())) == start);
}

TEST_CASE("a room whose visit failed rests, unless the store was out") {
  RoomRig rig(Dialect::kSqlite);
  rig.open("den");
  rig.play_round("den");
  rig.now += kMinute;
  Timekeeper timekeeper(rig.reg(), 1);
  rig.number("ALTER TABLE room_steps RENAME TO lost");
  must(timekeeper.make_round());
  rig.number("ALTER TABLE lost RENAME TO room_steps");
  must(timekeeper.make_round());
  CHECK(rig.number("SELECT ended_at FROM rooms") == 0);
  rig.number("ALTER TABLE rooms RENAME TO lost");
  CHECK(!timekeeper.make_round());
  rig.number("ALTER TABLE lost RENAME TO rooms");
  must(timekeeper.make_round());
  CHECK(rig.number("SELECT ended_at FROM rooms") == rig.now);
}

TEST_CASE("a room that was left for years is caught up in several writes") {
  RoomRig rig(Dialect::kSqlite);
  rig.open("den");
  rig.now += (kFullEffort ? 400 : 200) * kDayMs;
  rig.play_round("den");
  CHECK(rig.view("den", "ada").due == Tick{(rig.now - kNewYear) / kSecond} + table::kTimeToChoose);
  CHECK(rig.number("SELECT COUNT(*) FROM room_steps") > 3);
}

TEST_CASE("a day's rooms share their dice, once for each player, and open when it has closed") {
  RoomRig rig(GENERATE(dialects()));
  rig.create("ada", "cards");
  rig.now += 23 * kHour;
  const v1::Room first = rig.open("ada-1", "daily", {"ada"});
  const v1::Room second = rig.open("bo-1", "daily", {"bo"});
  CHECK(first.commitment() != second.commitment());
  const std::vector<uint32_t> hand = rig.view("ada-1", "ada").own->cards;
  CHECK(rig.view("bo-1", "bo").own->cards == hand);
  for (int round = 0; round < 2; ++round) rig.play_round("ada-1", {"ada"});
  CHECK(room_score(rig, "daily", "today", "ada") == 2);
  auto again = rig.open_request("ada-2", "daily", {"ada"});
  set_millis(*again.mutable_now(), rig.now + (2 * kHour));
  CHECK_THAT(error_of(rig.call<v1::CreateRoomResponse>(again)),
             Contains("has had a seat under these shared dice"));
  CHECK_THAT(error_of(rig.replay("ada-1")), Contains("opens at 2026-01-02T00:01:00Z"));

  rig.now += kHour;
  auto backdated = rig.command_request("bo-1", "bo", choose(hand[0]));
  set_millis(*backdated.mutable_now(), rig.now - kMinute);
  CHECK(must(rig.call<v1::SendRoomCommandResponse>(backdated)).refusal_reason() ==
        "the room has ended");
  CHECK(!rig.replay("bo-1"));
  rig.open("ada-2", "daily", {"ada"});
  CHECK(rig.view("ada-2", "ada").own->cards != hand);
  rig.now += kMinute;
  CHECK(rig.replay("bo-1"));
  CHECK(rig.faults().empty());
}

TEST_CASE("rooms follow patches or keep their rules, as their game says") {
  RoomRig rig(GENERATE(dialects()));
  for (const char* player : {"ada", "bo"}) rig.create(player, "cards");
  for (const char* game : {"table", "club"}) {
    rig.open(game, game);
    rig.patch_pile(game, 9, false);
    rig.now += kSecond;
    for (int round = 0; round < 2; ++round) rig.play_round(game);
    rig.open(cat(game, "-2"), game);
    CHECK(rig.view(cat(game, "-2"), "ada").pile == 9);
  }
  CHECK(rig.view("table", "ada").pile == 8);
  CHECK(rig.view("club", "ada").pile == 9);
  CHECK(rig.replay("club"));
  CHECK(rig.faults().empty());
}

TEST_CASE("a player brings a copy of what their stored save answers") {
  RoomRig rig(GENERATE(dialects()));
  rig.create("ada", "cards");
  rig.create("bo", "cards");
  rig.create("cy", "mossvale");
  rig.play_cards("ada", {R"({"give": {"player": "bo"}})"});
  rig.open("den", "club", {"ada"});
  CHECK(rig.view("den", "ada").own->brought == cards::kDealt - 1);
  const auto join_room = [&](const std::string& player) {
    return rig.call<v1::JoinRoomResponse>(rig.at_room<v1::JoinRoomRequest>("den", player));
  };
  // Bo has not been back since her gift was taken from him.
  CHECK(rig.play_cards("bo")[0] == cards::kDealt + 1);
  must(rig.call<v1::RestorePlayerResponse>(rig.request_for<v1::RestorePlayerRequest>("ada")));
  rig.open("shed", "club", {"bo"});
  CHECK(rig.view("shed", "bo").own->brought == cards::kDealt);
  CHECK_THAT(error_of(join_room("cy")),
             Contains("plays mossvale, and this room is for players of cards"));
  GameTable forgery = cards::kTable;
  forgery.info.name = "forgery";
  for (Replica& replica : rig.replicas) must(replica.sim.library.add_game(forgery));
  rig.create("eve", "forgery");
  CHECK_THAT(error_of(join_room("eve")), Contains("plays forgery"));
  CHECK_THAT(error_of(join_room("dee")), Contains("there is no player"));
  rig.play_cards("bo", {R"({"door": {"shut": true}})"});
  CHECK(must(join_room("bo")).refusal_reason() == "the door is shut");
  CHECK(must(rig.call<v1::CreateRoomResponse>(rig.open_request("hut", "club", {"ada", "bo"})))
            .refusal_reason() == "seat 2: the door is shut");
  CHECK(rig.number("SELECT COUNT(*) FROM rooms") == 2);
}

TEST_CASE("a stake reaches a room once, or comes back, and a restore takes it out again") {
  RoomRig rig(GENERATE(dialects()));
  for (const char* player : {"ada", "cy"}) rig.create(player, "cards");
  rig.open("den");
  rig.play_cards("ada", {stake("den"), stake("den"), stake("nowhere")});
  rig.play_cards("cy", {stake("den")});
  rig.keep_time();
  CHECK(rig.play_cards("cy")[0] == cards::kDealt);
  CHECK(rig.play_cards("ada")[0] == cards::kDealt - 2);
  CHECK(rig.view("den", "bo").pot[0] == 2);

  // Bo is not in the register, so what he takes comes back to the pot.
  CHECK(rig.send("den", "bo", take(0)).empty());
  CHECK(rig.view("den", "bo").pot[0] == 2);
  must(rig.call<v1::RestorePlayerResponse>(rig.request_for<v1::RestorePlayerRequest>("ada")));
  CHECK(rig.view("den", "bo").pot[0] == 0);
  CHECK(rig.play_cards("ada", {stake("den", 1)}) == table::Pot{10, 9, 10});
  must(rig.call<v1::CloseRoomResponse>(rig.at_room<v1::CloseRoomRequest>("den")));
  CHECK(rig.play_cards("ada") == table::Pot{10, 10, 10});
  CHECK(rig.faults().empty());

  rig.number("UPDATE mail_moves SET counter = counter + 1 WHERE is_room = 1");
  CHECK_THAT(rig.faults(), Contains("den: the mail that it posted and took"));
}

TEST_CASE("the audit finds a room whose rows have been changed") {
  RoomRig rig(GENERATE(dialects()));
  for (const char* room : {"den", "hut"}) rig.open(room);
  rig.play_round("den");
  rig.play_round("hut");
  rig.number("UPDATE rooms SET head = (SELECT head FROM rooms WHERE id = 'hut') WHERE id = 'den'");
  CHECK(rig.faults() == "den: the room's head is not what its steps make\n");
  rig.number("DELETE FROM room_steps WHERE step = 1");
  CHECK_THAT(rig.faults(), Contains("hut: the room's step 1 is missing"));
}

TEST_CASE("a deleted player leaves their seats, and their id with them") {
  RoomRig rig(GENERATE(dialects()));
  rig.create("ada", "cards");
  rig.open("den");
  rig.open("hut", "table", {"bo"});
  rig.play_round("hut", {"bo"});
  for (const char* player : {"ada", "bo"}) {
    must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>(player)));
    // An earlier time would reopen boards that have closed.
    CHECK(rig.number("SELECT MIN(due_at) FROM rooms WHERE due_at > 0") == rig.now);
    rig.keep_time();
    CHECK(rig.number(cat("SELECT COUNT(*) FROM room_seats WHERE player = '", player, "'")) == 0);
    CHECK(rig.view("den", "").seated == (player == std::string("ada") ? 1 : 0));
  }
  CHECK(rig.number("SELECT COUNT(*) FROM rooms WHERE ended_at > 0") == 2);
  rig.create("ada", "cards");
  CHECK(!rig.call<v1::GetRoomViewResponse>(rig.at_room<v1::GetRoomViewRequest>("den", "ada")));
  CHECK(rig.faults().empty());
}

TEST_CASE("an ended room goes a day after it ends, once all its players have been deleted") {
  RoomRig rig(GENERATE(dialects()));
  rig.create("ada", "cards");
  rig.open("den", "table", {"ada"});
  rig.open("hut");
  rig.play_cards("ada", {stake("den")});
  must(rig.call<v1::CloseRoomResponse>(rig.at_room<v1::CloseRoomRequest>("hut")));
  must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>("ada")));
  rig.keep_time();
  RoomPruner pruner;
  CHECK(!must(pruner.prune(rig.reg())));
  CHECK(rig.number("SELECT MAX(LENGTH(body)) FROM mail_pieces") > 0);
  rig.now += 25 * kHour;
  CHECK(must(pruner.prune(rig.reg())));
  CHECK((code_of(rig.replay("den")) == ErrorCode::kNotFound));
  CHECK(rig.replay("hut"));
  CHECK(rig.number("SELECT COUNT(*) FROM mail_pieces WHERE LENGTH(body) > 0") == 0);
  CHECK(rig.faults().empty());
}

TEST_CASE("rooms are listed, and ended ones are pruned after a day") {
  RoomRig rig(GENERATE(dialects()));
  rig.open("den");
  rig.open("hut", "table", {"cy"});
  rig.open("run", "daily", {"ada"});
  must(rig.call<v1::CloseRoomResponse>(rig.at_room<v1::CloseRoomRequest>("den")));
  must(rig.call<v1::CloseRoomResponse>(rig.at_room<v1::CloseRoomRequest>("run")));
  const auto listed = [&](const std::string& game, const std::string& player, v1::RoomState state) {
    v1::ListRoomsRequest request;
    request.set_game(game);
    request.set_player(player);
    request.set_state(state);
    request.set_page_size(1);
    std::string ids;
    do {
      const auto page = must(rig.call<v1::ListRoomsResponse>(request));
      for (const v1::Room& room : page.rooms()) ids += room.room() + ' ';
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return ids;
  };
  CHECK(listed("table", "", {}) == "den hut ");
  CHECK(listed("", "ada", {}) == "den run ");
  CHECK(listed("", "", v1::ROOM_STATE_OPEN) == "hut ");
  for (const char* left : {"den hut run ", "hut run ", "hut "}) {
    v1::PruneRoomsRequest prune;
    set_millis(*prune.mutable_ended_before(), rig.now + kDayMs);
    must(rig.call<v1::PruneRoomsResponse>(prune));
    CHECK(listed("", "", {}) == left);
    rig.now += 25 * kHour;
  }
  for (const char* table : {"room_steps", "room_updates", "room_seats"})
    CHECK(rig.number(cat("SELECT COUNT(DISTINCT room) FROM ", table)) == 1);
  rig.open("den");
}

TEST_CASE("commands that race in one room, on two replicas, are each played once") {
  RoomRig rig(GENERATE(dialects()));
  rig.settles_every = 0;
  rig.open("den", "table", {"ada", "bo", "cy"});
  constexpr int64_t kEach = 10;
  std::atomic<int> played = 0;
  {
    std::vector<std::jthread> threads;
    for (const char* player : {"ada", "bo", "ada", "bo"}) {
      threads.emplace_back([&, player, command = choose(rig.view("den", player).own->cards[0])] {
        for (int i = 0; i < kEach; ++i) {
          const auto reply =
              rig.call<v1::SendRoomCommandResponse>(rig.command_request("den", player, command));
          if (reply && reply->refusal_reason().empty()) ++played;
        }
      });
    }
  }
  CHECK(played == 4 * kEach);
  CHECK(rig.number("SELECT MAX(step) FROM room_steps") == 4 * kEach);
  CHECK(rig.faults().empty());
}

TEST_CASE("why a room's rules failed is told to the operator alone, and nothing is stored") {
  RoomRig rig(GENERATE(dialects()));
  rig.open("den");
  Calls calls;
  Replica failing;
  must(failing.sim.library.add_game(std::make_unique<StatelessBackend>(table::kTables[0], calls)));
  failing.sim.clock = [&] { return rig.now.load(); };
  failing.reg = must(open_register(failing.sim, {}, rig.store.connector(), {}, failing.methods));
  std::string reported;
  failing.reg->report_room_fault = [&](const std::string& fault) { reported = fault; };
  LocalBackend backend(failing.methods, failing.pool);

  const auto request =
      rig.command_request("den", "ada", choose(rig.view("den", "ada").own->cards[0]));
  must(failing.sim.library.pack("table"));
  for (int64_t call = 0;; ++call) {
    calls = {.failing = call};
    v1::SendRoomCommandResponse reply;
    const Status sent = backend.call(request, reply);
    if (calls.count <= call) break;
    CHECK(error_of(sent) == "the room's rules failed, and nothing was changed");
    CHECK_THAT(std::exchange(reported, ""), Contains("the rules crashed"));
    REQUIRE(rig.number("SELECT MAX(step) FROM room_steps") == 0);
  }
  CHECK(rig.number("SELECT MAX(step) FROM room_steps") == 1);

  v1::ListRoomsRequest list;
  list.set_state(v1::ROOM_STATE_FAULTY);
  v1::ListRoomsResponse faulty;
  CHECK((code_of(
             rpc::list_rooms(rig.reg(), list, faulty, {failing.pool, {}, {"shop", kGameServer}})) ==
         ErrorCode::kUnproven));
  faulty = must(rig.call<v1::ListRoomsResponse>(list));
  REQUIRE(faulty.faults_size() == 1);
  CHECK(faulty.faults(0).room() == "den");
  CHECK_THAT(faulty.faults(0).message(), Contains("the rules crashed"));

  auto close = rig.at_room<v1::CloseRoomRequest>("den");
  v1::CloseRoomResponse closed;
  calls = {.failing = 1};
  CHECK(!backend.call(close, closed));
  close.set_force(true);
  calls = {.failing = 1};
  must(backend.call(close, closed));
  CHECK(rig.updates("den", "bo").over());

  rig.open("hut");
  rig.Rig::restart();
  auto unplayable = rig.at_room<v1::CloseRoomRequest>("hut");
  CHECK((code_of(rig.call<v1::CloseRoomResponse>(unplayable)) == ErrorCode::kUnavailable));
  unplayable.set_force(true);
  must(rig.call<v1::CloseRoomResponse>(unplayable));
  rig.restart();
  CHECK(rig.updates("hut", "bo").over());
  CHECK(rig.faults().empty());
}

// Its scores or results are malformed, which is a failure, once it has been sent card 1.
GameTable jammed(GameTable game) {
  game.info.name = game.room.info != nullptr ? "jammed-table" : "jammed-cards";
  game.scores = [](const void* /*content*/, Subject save, Output out) {
    if (static_cast<const cards::State*>(save.state)->hand[1] > cards::kDealt) out.write("\xff");
  };
  if (game.room.info == nullptr) return game;
  game.scores = nullptr;
  game.room.results = [](const void* /*content*/, const void* state, uint32_t /*seat*/,
                         Output out) {
    if (static_cast<const table::State*>(state)->pot[1] > 0) out.write("\xff");
  };
  return game;
}

TEST_CASE("mail that would leave a save or a room failing goes back") {
  RoomRig rig(GENERATE(dialects()));
  for (Replica& replica : rig.replicas) {
    for (const GameTable& game : {cards::kTable, table::kTables[0]})
      must(replica.sim.library.add_game(jammed(game)));
  }
  rig.create("ada", "cards");
  rig.create("bo", "jammed-cards");
  rig.open("den", "jammed-table");
  for (const uint32_t card : {1, 0})
    rig.play_cards("ada",
                   {stake("den", card), cat(R"({"give": {"player": "bo", "card": )", card, "}}")});
  CHECK(rig.play_cards("bo") == table::Pot{11, 10, 10});
  CHECK(rig.view("den", "ada").pot == table::Pot{1, 0, 0});
  CHECK(rig.play_cards("ada") == table::Pot{8, 10, 10});
  // A stranger's mail cannot make a room faulty, and so move it to other rules.
  CHECK(rig.number("SELECT COUNT(*) FROM rooms WHERE fault <> ''") == 0);
  CHECK(rig.faults().empty());
}

// To take card 0 posts too much, 1 tells too much, and 2 has the next tick make too large a state.
struct Glutton : table::Game {
  static constexpr GameInfo kInfo{.name = "glutton"};

  static Status apply(Context& context, State& state, const Command& command) {
    const uint32_t card = std::get<table::Take>(command).card;
    for (int i = 0; card == 0 && i < 4097; ++i) context.post(Address::of_seat(1), {0});
    for (int i = 0; card == 1 && i < 1 << 17; ++i)
      context.tell(Audience::only(2), table::Choose{1});
    if (card == 2) state.due = context.tick + Tick{1};
    return {};
  }
  static void step(Context& context, State& state) {
    if (state.due == context.tick) state.pile.resize(size_t{1} << 20U, UINT32_MAX);
  }
};

TEST_CASE("a room that would pass a limit fails, and can still be closed") {
  static constexpr GameTable kGlutton = make_table<Glutton>(table::kFiles);
  RoomRig rig(Dialect::kSqlite);
  std::string reported;
  for (Replica& replica : rig.replicas) {
    must(replica.sim.library.add_game(kGlutton));
    replica.reg->report_room_fault = [&](const std::string& fault) { reported = fault; };
  }
  rig.open("den", "glutton");
  CHECK(!rig.call<v1::SendRoomCommandResponse>(rig.command_request("den", "ada", take(0))));
  CHECK_THAT(reported, Contains("more than 4096 pieces of mail"));
  CHECK(!rig.call<v1::SendRoomCommandResponse>(rig.command_request("den", "ada", take(1))));
  CHECK_THAT(reported, Contains("of seat 2 would be larger than 1048576 bytes"));
  CHECK(rig.send("den", "ada", take(2)).empty());
  rig.now += kSecond;
  rig.keep_time();
  CHECK_THAT(reported, Contains("its state would be larger than 4194304 bytes"));
  auto close = rig.at_room<v1::CloseRoomRequest>("den");
  close.set_force(true);
  must(rig.call<v1::CloseRoomResponse>(close));
  CHECK(rig.updates("den", "bo").over());
  CHECK(rig.faults().empty());
}

TEST_CASE("a fix takes a room past a patch under which it fails") {
  RoomRig rig(Dialect::kSqlite);
  GameTable game = table::kTables[1];
  game.info.name = "frail";
  game.room.results = [](const void* content, const void* /*state*/, uint32_t /*seat*/,
                         Output out) {
    if (static_cast<const table::Content*>(content)->pile == 9) out.write("\xff");
  };
  for (Replica& replica : rig.replicas) must(replica.sim.library.add_game(game));
  rig.create("ada", "cards");
  rig.open("den", "frail", {"ada"});
  rig.patch_pile("frail", 9, false);
  CHECK(!rig.call<v1::SendRoomCommandResponse>(rig.command_request("den", "ada", take(0))));
  rig.patch_pile("frail", 10, true);
  rig.play_round("den", {"ada"});
  CHECK(rig.view("den", "ada").pile == 10);
}

TEST_CASE("a result counts for the day of its deadline, and not of the call that fires that") {
  RoomRig rig(GENERATE(dialects()));
  rig.create("ada", "cards");
  rig.now += kDayMs - kMinute - kSecond;
  rig.open("den", "table", {"ada"});
  rig.play_round("den", {"ada"});
  rig.now += kHour;
  v1::GetBoardRequest request;
  request.set_game("table");
  request.set_board("today");
  request.set_period("2026-01-01");
  CHECK(!must(rig.call<v1::GetBoardResponse>(request)).closed());
  CHECK(rig.send("den", "ada", take(0)) == "the room has ended");
  const auto board = must(rig.call<v1::GetBoardResponse>(request));
  CHECK(board.closed());
  CHECK(board.top().at(0).score() == 1);
}

TEST_CASE("a room that keeps its rules takes a fix only if they have failed in it") {
  RoomRig rig(Dialect::kSqlite);
  for (const char* room : {"sound", "faulty"}) rig.open(room);
  rig.number("UPDATE rooms SET fault = 'it threw' WHERE id = 'faulty'");
  rig.patch_pile("table", 9, true);
  for (const char* room : {"sound", "faulty"}) rig.play_round(room);
  CHECK(rig.view("sound", "ada").pile == 8);
  CHECK(rig.view("faulty", "ada").pile == 9);
  CHECK(rig.number("SELECT COUNT(*) FROM rooms WHERE fault <> ''") == 0);
}

}  // namespace
}  // namespace reprise::test
