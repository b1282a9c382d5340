// Mail between players, through refusals, restores and deletions, and broadcasts.
#include "service/register/mail/mail.h"

#include <thread>

#include "service/register/opening.h"
#include "tests/service/register/synced_device.h"
#include "tests/support/cards.h"

namespace reprise::test {
namespace {

using Catch::Contains;
using Cards = std::array<int32_t, cards::kKinds>;

std::string gift(std::string_view to, uint32_t card = 0, std::string_view more = "") {
  return cat(R"({"give": {"player": ")", to, R"(", "card": )", card, more, "}}");
}
std::string door(bool is_shut) {
  return cat(R"({"door": {"shut": )", is_shut ? "true" : "false", "}}");
}
std::string grant(uint32_t card, bool knocks = false) {
  return cat(R"({"grant": {"card": )", card, R"(, "knocks": )", knocks ? "true" : "false", "}}");
}

class PostOffice : public Rig {
 public:
  explicit PostOffice(Dialect dialect, RegisterOptions options = {},
                      std::initializer_list<const char*> players = {"ada", "bo"})
      : Rig(dialect, options) {
    for (Replica& replica : replicas) {
      Library latecomer;
      must(latecomer.add_game(cards::kTable));
      must(add_latecomers(replica.sim, replica.reg.get(), {}, std::move(latecomer)));
    }
    for (const char* player : players) create(player, "cards");
  }

  v1::CommitSaveRequest play_request(const std::string& player,
                                     const std::vector<std::string>& commands) {
    Device device(*this, player, head_of(player));
    device.wait();
    for (const std::string& command : commands) device.give(command);
    return device.commit_request();
  }
  v1::CommitSaveResponse play(const std::string& player,
                              const std::vector<std::string>& commands = {}) {
    return must(call<v1::CommitSaveResponse>(play_request(player, commands)));
  }
  v1::CatchUpResponse catch_up(const std::string& player) {
    return must(call<v1::CatchUpResponse>(catch_up_request(player)));
  }

  v1::RestorePlayerRequest restore_request(const std::string& player, uint64_t counter) {
    auto request = request_for<v1::RestorePlayerRequest>(player);
    request.set_counter(counter);
    return request;
  }
  v1::RestorePlayerResponse restore(const std::string& player, uint64_t counter) {
    return must(call<v1::RestorePlayerResponse>(restore_request(player, counter)));
  }
  void remove(const std::string& player) {
    must(call<v1::DeletePlayerResponse>(request_for<v1::DeletePlayerRequest>(player)));
  }

  v1::SendBroadcastRequest broadcast_request(const std::string& command) {
    v1::SendBroadcastRequest request;
    request.set_request_id(next_id());
    request.set_game("cards");
    request.mutable_command()->set_json(command);
    request.set_actor("desk");
    request.set_reason("an outage");
    return request;
  }
  int64_t broadcast(const std::string& command) {
    return must(call<v1::SendBroadcastResponse>(broadcast_request(command))).number();
  }

  cards::State state_of(const std::string& player) {
    return must(
        decode<cards::State>(must(decode<Save>(head_of(player).save().data())).state->data));
  }
  int32_t waiting_for(const std::string& player) {
    return must(call<v1::GetSaveResponse>(request_for<v1::GetSaveRequest>(player)))
        .waiting_command_count();
  }
  // How many of the first card they have, after a turn.
  int32_t collect(const std::string& player) {
    play(player);
    return state_of(player).hand[0];
  }

  // Without a player, what was written off.
  Repeated<v1::MailPiece> mail_of(const std::string& player = "") {
    v1::ListMailRequest request;
    player.empty() ? request.set_written_off(true) : request.set_player(player);
    request.set_page_size(1000);
    return must(call<v1::ListMailResponse>(request)).pieces();
  }

  std::string faults() { return audit() + join(must(reg().audit_game_tables()), "\n"); }
};

// As "ada post, bo mail (waiting)". One who is gone is a question mark.
std::string story_of(const v1::MailPiece& piece) {
  constexpr std::array kKinds = {"", "post", "mail", "assured", "return", "take-back", "restore"};
  constexpr std::array kStates = {"",           " (waiting)",   "",
                                  " (refused)", " (cancelled)", " (written off)"};
  std::vector<std::string> moves;
  for (const v1::MailMove& move : piece.moves()) {
    const std::string& id = move.party().has_room() ? move.party().room() : move.party().player();
    moves.push_back(cat(id.empty() ? "?" : id, ' ', kKinds.at(static_cast<size_t>(move.kind())),
                        kStates.at(static_cast<size_t>(move.state()))));
  }
  return join(moves, ", ");
}

TEST_CASE("mail: a gift arrives once, however often either side retries") {
  PostOffice rig(GENERATE(dialects()));
  for (int warm = 0; warm < 3; ++warm) rig.play("ada");
  const v1::CommitSaveRequest giving = rig.play_request("ada", {gift("bo", 1)});
  const auto given = must(rig.call<v1::CommitSaveResponse>(giving));
  CHECK(must(rig.call<v1::CommitSaveResponse>(giving)).DebugString() == given.DebugString());
  CHECK(rig.waiting_for("bo") == 1);

  const v1::CommitSaveRequest taking = rig.play_request("bo", {});
  const auto taken = must(rig.call<v1::CommitSaveResponse>(taking));
  CHECK(must(rig.call<v1::CommitSaveResponse>(taking)).DebugString() == taken.DebugString());
  REQUIRE(taken.server_commands_size() == 1);
  const v1::QueuedCommand& landed = taken.server_commands(0);
  CHECK(!landed.has_command());
  CHECK(landed.mail().kind() == v1::NOTICE_KIND_MAIL);
  CHECK(landed.mail().from_game() == "cards");
  CHECK(landed.events_size() == 1);
  CHECK(rig.play("bo").server_commands().empty());
  CHECK(rig.state_of("ada").hand == Cards{10, 9, 10});
  CHECK(rig.state_of("bo").hand == Cards{10, 11, 10});
  CHECK(story_of(rig.mail_of("bo")[0]) == "ada post, bo mail");
  CHECK(rig.faults().empty());
}

TEST_CASE("mail: the true save posts, whatever the verdict, and so does time away") {
  PostOffice rig(GENERATE(dialects()));
  v1::CommitSaveRequest forged =
      rig.play_request("ada", {gift("bo"), gift("bo", 0, R"(, "delay": 60)")});
  forged.mutable_claim()->set_json(R"({"tick": 0, "stateHash": "0123456789abcdef"})");
  CHECK(must(rig.call<v1::CommitSaveResponse>(forged)).verdict() == v1::VERDICT_MISMATCH);
  CHECK(rig.collect("bo") == 11);
  rig.now += kHour;
  rig.catch_up("ada");
  CHECK(rig.collect("bo") == 12);
  CHECK(rig.collect("ada") == 8);
  CHECK(rig.faults().empty());
}

TEST_CASE("mail: what cannot be delivered is back at the sender's next turn, with the reason") {
  PostOffice rig(GENERATE(dialects()));
  rig.create("miner");
  rig.play("bo", {door(true)});
  // Its JSON is {"card":0,"note":""} and the note.
  const auto sized = [](int size) { return gift("ada", 0, cat(R"(, "noteSize": )", size - 20)); };
  const auto reply = rig.play("ada", {gift("bo"), gift("miner"), gift("nobody"), gift(""),
                                      gift(R"(b\u0000o)"), gift(std::string(3000, 'x')),
                                      R"({"give": {"room": "bo"}})", sized(65'537), sized(65'536)});
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  CHECK(rig.state_of("ada").hand[0] == 1);
  const auto refusing = rig.play("bo");
  CHECK(refusing.server_commands().empty());
  CHECK(refusing.delivery_error().empty());
  rig.catch_up("miner");
  CHECK(rig.collect("ada") == 10);
  std::vector<std::string> reasons;
  for (const v1::MailPiece& piece : rig.mail_of("ada"))
    reasons.push_back(piece.moves().rbegin()->reason());
  const std::string nobody = "there is no such player";
  CHECK(reasons == std::vector<std::string>{"it was refused: the door is shut",
                                            "it was refused: idle takes no mail", nobody, nobody,
                                            nobody, nobody, "there is no such room",
                                            "it is larger than 65536 bytes", ""});
  CHECK(rig.waiting_for("bo") + rig.waiting_for("miner") == 0);
  CHECK(rig.faults().empty());
}

TEST_CASE("mail: a mailbox holds a thousand, and an address may be any bytes") {
  PostOffice rig(GENERATE(dialects()));
  std::vector<PostedMail> sack(1001, {.id = "bo", .body = "{}"});
  sack.push_back({.id = "\xff\xfe", .body = "{}"});
  sack.push_back({.kind = AddressKind::kSeat, .seat = 1, .id = "", .body = "{}"});
  must(rig.reg().store->write(
      [&](Sql& sql) { return post_mail(sql, {{false, "ada"}, "cards", 1, kNewYear}, sack); }));
  CHECK(rig.waiting_for("bo") == 1000);
  CHECK(rig.waiting_for("ada") == 3);

  auto request = rig.request_for<v1::ListMailRequest>("ada");
  request.set_page_token("999");
  request.set_page_size(2);
  const auto page = must(rig.call<v1::ListMailResponse>(request));
  REQUIRE(page.pieces_size() == 2);
  CHECK(story_of(page.pieces(0)) == "ada post, bo mail (waiting)");
  CHECK(page.pieces(1).moves(1).reason() == "the mailbox is full");
  CHECK(page.next_page_token() == "1001");
  CHECK(code_of(rig.call<v1::ListMailResponse>(v1::ListMailRequest())) == ErrorCode::kInvalid);
}

TEST_CASE("mail: a return that the rules cannot take keeps waiting") {
  PostOffice rig(GENERATE(dialects()));
  const std::vector<PostedMail> sack = {{.id = "nobody", .body = R"({"card": "ace"})"}};
  must(rig.reg().store->write(
      [&](Sql& sql) { return post_mail(sql, {{false, "ada"}, "cards", 1, kNewYear}, sack); }));
  CHECK_THAT(rig.play("ada").delivery_error(), Contains("server command 1: "));
  CHECK(story_of(rig.mail_of("ada")[0]) == "ada post, ada return (waiting)");
}

TEST_CASE("mail: a restore puts right what it crosses") {
  PostOffice rig(GENERATE(dialects()));
  rig.play("ada", {gift("bo")});
  const auto hands_are = [&](int32_t adas, int32_t bos, const std::string& story) {
    CHECK(rig.collect("bo") == bos);
    CHECK(rig.collect("ada") == adas);
    CHECK(story_of(rig.mail_of("ada")[0]) == "ada post, " + story);
    CHECK(rig.faults().empty());
  };
  SECTION("a gift that still waits is cancelled, and sent again if the restore is undone") {
    rig.restore("ada", 0);
    hands_are(10, 10, "bo mail (cancelled), ada restore");
    rig.restore("ada", 1);
    hands_are(9, 11, "bo mail (cancelled), ada restore, ada restore, bo mail");
  }
  SECTION("one that has arrived is taken back once, as the dry run says") {
    rig.play("bo");
    v1::RestorePlayerRequest request = rig.restore_request("ada", 0);
    for (const bool is_dry : {true, false, false}) {
      request.set_dry_run(is_dry);
      const auto reply = must(rig.call<v1::RestorePlayerResponse>(request));
      REQUIRE(reply.crossed_mail_size() == 1);
      CHECK(reply.crossed_mail(0).change() == 1);
      CHECK(rig.waiting_for("bo") == (is_dry ? 0 : 1));
    }
    CHECK(rig.restore("ada", 0).crossed_mail_count() == 0);
    hands_are(10, 10, "bo mail, ada restore, bo take-back");
    rig.restore("bo", 1);
    hands_are(10, 10, "bo mail, ada restore, bo take-back, bo restore, bo take-back");
  }
  SECTION("it is taken back into debt") {
    rig.play("bo");
    rig.create("cy", "cards");
    rig.play("bo", std::vector(11, gift("cy")));
    rig.restore("ada", 0);
    hands_are(10, -1, "bo mail, ada restore, bo take-back");
  }
  SECTION("a restored recipient is given it again, with no choice") {
    rig.play("bo");
    const auto reply = rig.restore("bo", 0);
    CHECK(reply.crossed().empty());
    CHECK(reply.crossed_mail(0).change() == -1);
    rig.play("bo", {door(true)});
    hands_are(9, 11, "bo mail, bo restore, bo assured");
  }
  SECTION("a return that waits is cancelled") {
    rig.play("bo", {door(true)});
    rig.restore("ada", 0);
    hands_are(10, 10, "bo mail (refused), ada return (cancelled), ada restore");
  }
  SECTION("a return that was taken comes again") {
    rig.play("bo", {door(true)});
    rig.play("ada");
    rig.restore("ada", 1);
    hands_are(10, 10, "bo mail (refused), ada return, ada restore, ada return");
  }
  SECTION("the sender answers for a recipient who is gone") {
    rig.play("bo");
    rig.remove("bo");
    rig.create("bo", "cards");
    rig.restore("ada", 0);
    hands_are(9, 10, "? mail, ada restore, ada take-back");
  }
}

TEST_CASE("mail: a restore needs none of the history that was pruned") {
  PostOffice rig(GENERATE(dialects()));
  rig.play("ada", {gift("bo")});
  rig.play("bo");
  rig.restore("ada", 0);
  rig.restore("ada", 1);
  rig.play("ada", {gift("bo")});
  rig.play("bo");
  must(rig.reg().settle_all());
  must(rig.reg().store->write([&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run("UPDATE checkpoints SET time = time + 1 WHERE counter > 2"));
    return prune_history(sql, kNewYear + 1, 10).map([](int64_t /*pruned*/) {});
  }));
  REQUIRE(rig.number("SELECT MIN(counter) FROM checkpoints WHERE player = 'ada'") == 2);
  CHECK(rig.restore("ada", 2).crossed_mail_count() == 2);
  CHECK(rig.collect("bo") == 10);
  CHECK(rig.collect("ada") == 10);
  CHECK(rig.faults().empty());
}

TEST_CASE("mail: a deletion sends back what waits, and leaves no id behind") {
  PostOffice rig(GENERATE(dialects()));
  rig.create("miner");
  rig.play("ada", {door(true), gift("bo")});
  SECTION("the recipient's") {
    rig.remove("bo");
    rig.create("bo", "cards");
    CHECK(rig.collect("bo") == 10);
    CHECK(rig.mail_of("bo").empty());
    CHECK(rig.collect("ada") == 10);
    CHECK(story_of(rig.mail_of("ada")[0]) == "ada post, ? mail (cancelled), ada return");
  }
  SECTION("the sender's, whose gift still arrives, or is written off if it is refused") {
    rig.remove("ada");
    rig.create("ada", "cards");
    const bool is_shut = GENERATE(false, true);
    rig.play("bo", {door(is_shut)});
    CHECK(rig.collect("bo") == (is_shut ? 10 : 11));
    CHECK(rig.collect("ada") == 10);
    CHECK(story_of(rig.mail_of("bo")[0]) ==
          (is_shut ? "? post, bo mail (refused), ? return (written off)" : "? post, bo mail"));
  }
  SECTION("the recipient's, from whom it was to be taken back") {
    rig.play("bo");
    rig.restore("ada", 0);
    rig.remove("bo");
    CHECK(rig.collect("ada") == 9);
    CHECK(story_of(rig.mail_of("ada")[0]) ==
          "ada post, ? mail, ada restore, ? take-back (cancelled), ada take-back");
  }
  SECTION("both, or a game that takes no mail, and it is written off") {
    rig.play("ada", {gift("miner")});
    rig.remove("bo");
    rig.remove("ada");
    rig.catch_up("miner");
    rig.catch_up("miner");
    CHECK(rig.waiting_for("miner") == 0);
    const auto lost = rig.mail_of();
    REQUIRE(lost.size() == 2);
    CHECK(story_of(lost[0]) ==
          "? post, ? mail (cancelled), ? return (cancelled), ? return (written off)");
    CHECK(story_of(lost[1]) == "? post, miner mail (refused), ? return (written off)");
  }
  CHECK(rig.faults().empty());
}

TEST_CASE("mail: a piece's text goes with the last of its parties") {
  PostOffice rig(GENERATE(dialects()));
  rig.play("bo", {door(true), gift("ada")});
  rig.play("ada", {gift("bo"), gift("ada"), gift("nobody")});
  rig.play("bo");
  const auto with_text = [&] {
    return rig.number(
        "SELECT COUNT(DISTINCT piece) FROM mail_moves JOIN mail_pieces ON mail_pieces.number = "
        "piece WHERE LENGTH(body) > 0 OR reason <> ''");
  };
  CHECK(with_text() == 4);
  rig.remove("ada");
  CHECK(with_text() == 2);
  rig.restore("bo", 0);
  rig.play("bo");
  CHECK(rig.faults().empty());
  rig.remove("bo");
  CHECK(with_text() == 0);
  CHECK(rig.faults().empty());
}

TEST_CASE("mail: a commit posts only so many pieces, and takes only so many bytes") {
  PostOffice rig(Dialect::kSqlite);
  for (const uint32_t card : {0, 1})
    rig.play("ada", std::vector(10, gift("bo", card, R"(, "noteSize": 60000)")));
  CHECK(rig.play("bo").server_commands_size() == 18);
  CHECK(rig.play("bo").server_commands_size() == 2);

  const auto flood = rig.play_request(
      "bo", std::vector(4097, std::string(R"({"give": {"player": "ada", "isFree": true}})")));
  CHECK((code_of(rig.call<v1::CommitSaveResponse>(flood)) == ErrorCode::kTooLarge));
  const auto tome = rig.play_request("bo", {gift("ada", 0, R"(, "noteSize": 1048576)")});
  CHECK_THAT(why(rig.call<v1::CommitSaveResponse>(tome)), Contains("larger than 1048576 bytes"));
  CHECK(rig.waiting_for("ada") == 0);
}

TEST_CASE("mail: a turn that a restore overtakes takes nothing") {
  PostOffice rig(Dialect::kSqlite);
  rig.play("ada", {gift("bo")});
  const v1::CatchUpRequest request = rig.catch_up_request("bo");
  rig.only_replica = 0;
  rig.fault.before_write = [&] {
    rig.only_replica = 1;
    rig.restore("ada", 0);
  };
  CHECK(must(rig.call<v1::CatchUpResponse>(request)).server_commands().empty());
  CHECK(rig.state_of("bo").hand[0] == 10);
  CHECK(rig.faults().empty());
}

TEST_CASE("mail: a device that syncs goes on from the save that took it, and is told") {
  PostOffice rig(Dialect::kSqlite);
  Library library;
  must(library.add_game(cards::kTable));
  SyncedDevice phone(rig, library, "bo");
  phone.open();
  rig.play("ada", {gift("bo")});
  rig.now += 2 * kSecond;
  phone.update();
  phone.flush();
  CHECK(must(decode<cards::State>(must(phone.play().runner().state_bytes()))).hand[0] == 11);
  const News came = phone.heard(NewsKind::kLanded).at(0);
  CHECK((came.command.empty() && came.mail_kind == NoticeKind::kMail && came.events.size() == 1));
  CHECK(came.mail == print_json(must(parse_json(rig.mail_of("bo")[0].body()))));

  rig.play("ada", {door(true)});
  const Type& type = phone.play().runner().rules().command_type();
  must(phone.play().send(must(json_to_bytes(type, must(parse_json(gift("ada")))))));
  phone.flush();
  rig.play("ada");
  phone.flush();
  CHECK(phone.heard(NewsKind::kLanded).at(1).mail_kind == NoticeKind::kReturn);
}

TEST_CASE("mail: a copy of the store has the record, the restores and the broadcasts") {
  PostOffice from(Dialect::kSqlite);
  PostOffice to(GENERATE(dialects()), {}, {});
  from.play("ada", {gift("bo")});
  from.broadcast(grant(0));
  from.play("bo");
  from.restore("ada", 0);
  must(copy_store(from.store.connector(StoreAccess::kRead), to.store.connector()));
  auto undo = to.restore_request("ada", 1);
  undo.clear_request_id();
  must(to.call<v1::RestorePlayerResponse>(undo));
  CHECK(story_of(to.mail_of("bo")[0]) ==
        "ada post, bo mail, ada restore, bo take-back (cancelled), ada restore");
  CHECK(to.waiting_for("ada") == 1);
  CHECK(to.waiting_for("bo") == 0);
  CHECK(to.faults().empty());
}

TEST_CASE("mail: the audit finds a piece that was doubled, lost or edited") {
  const auto [damage, found] = GENERATE(table<std::string, std::string>({
      {"INSERT INTO mail_moves SELECT number + 100, piece, is_room, party, kind, state, amount, "
       "counter, command, time, reason FROM mail_moves WHERE piece = 1",
       "ada: the mail that the save at counter 1 posted"},
      {"INSERT INTO server_commands SELECT 100, player, 0, record FROM server_commands WHERE "
       "number = 1",
       "bo: the mail in its queue"},
      {"DELETE FROM mail_moves WHERE piece = 1", "bo: the mail that the save at counter 1 took"},
      {"DELETE FROM mail_moves WHERE state = 1", "mail 2: its moves do not add up to zero"},
      {"DELETE FROM server_commands WHERE applied_counter = 0", "bo: the mail in its queue"},
      {"UPDATE mail_pieces SET body = (SELECT body FROM mail_pieces WHERE number = 1)",
       "ada: the mail that the save at counter 2 posted"},
      {"UPDATE mail_moves SET amount = 2 * amount WHERE piece = 1", "mail 1: a move's amount"},
      {"UPDATE mail_moves SET counter = 9 WHERE kind = 6", "save at counter 4 crossed"},
      {"UPDATE restores SET target = 0", "save at counter 4 crossed"},
  }));
  PostOffice rig(GENERATE(dialects()));
  rig.play("ada", {gift("bo", 0)});
  rig.play("bo");
  rig.play("ada", {gift("bo", 1)});
  rig.play("ada", {gift("bo", 2)});
  rig.restore("ada", 2);
  REQUIRE(rig.faults().empty());
  must(rig.store.connect()->run(damage));
  CHECK_THAT(rig.faults(), Contains(found));
}

TEST_CASE("broadcast: each player of its time gets it once, with no row of their own") {
  PostOffice rig(GENERATE(dialects()));
  rig.create("miner");
  for (int warm = 0; warm < 4; ++warm) rig.play("ada");
  const v1::SendBroadcastRequest request = rig.broadcast_request(grant(0));
  for (int tries = 0; tries < 2; ++tries)
    CHECK(must(rig.call<v1::SendBroadcastResponse>(request)).number() == 1);
  rig.create("cy", "cards");
  CHECK(rig.waiting_for("ada") == 1);

  const v1::CommitSaveRequest commit = rig.play_request("ada", {});
  const auto reply = must(rig.call<v1::CommitSaveResponse>(commit));
  REQUIRE(reply.server_commands_size() == 1);
  CHECK(reply.server_commands(0).broadcast() == 1);
  CHECK(reply.server_commands(0).reason().empty());
  CHECK(rig.broadcast(grant(1)) == 2);
  CHECK(must(rig.call<v1::CommitSaveResponse>(commit)).DebugString() == reply.DebugString());
  CHECK(rig.collect("ada") == 11);
  CHECK(rig.collect("cy") == 10);
  CHECK(rig.catch_up("bo").server_commands_size() == 2);
  CHECK(rig.catch_up("miner").server_commands().empty());
  CHECK(rig.number("SELECT COUNT(*) FROM server_commands") == 0);

  CHECK(rig.restore("bo", 0).crossed_broadcasts_size() == 2);
  CHECK(rig.collect("bo") == 11);
  CHECK(rig.restore("bo", 1).crossed_broadcasts().empty());
  CHECK(rig.collect("bo") == 11);
  rig.restore("cy", 0);
  rig.play("cy");
  CHECK(rig.state_of("cy").hand == Cards{10, 11, 10});
  CHECK(rig.faults().empty());

  v1::ListBroadcastsRequest list;
  list.set_game("cards");
  list.set_page_size(1);
  list.set_page_token(must(rig.call<v1::ListBroadcastsResponse>(list)).next_page_token());
  const auto page = must(rig.call<v1::ListBroadcastsResponse>(list));
  CHECK(page.broadcasts(0).broadcast() == 2);
  CHECK(page.next_page_token().empty());
  CHECK_THAT(why(rig.call<v1::SendBroadcastResponse>(rig.broadcast_request(door(true)))),
             Contains("it is not a server command"));

  must(rig.store.connect()->run(
      "UPDATE broadcasts SET record = (SELECT record FROM broadcasts WHERE number = 1)"));
  CHECK_THAT(rig.faults(), Contains("are not those that were sent"));
}

TEST_CASE("broadcast: one that a save cannot take holds up no other, and comes at a catch-up") {
  PostOffice rig(GENERATE(dialects()));
  rig.broadcast(grant(0, true));
  rig.broadcast(grant(1));
  CHECK(rig.play("ada", {door(true)}).delivery_error() == "broadcast 1: the door is shut");
  CHECK(rig.state_of("ada").hand == Cards{10, 11, 10});
  CHECK(rig.waiting_for("ada") == 1);
  CHECK(rig.play("ada", {door(false)}).server_commands().empty());
  CHECK(rig.catch_up("ada").server_commands_size() == 1);
  CHECK(rig.catch_up("ada").server_commands().empty());
  CHECK(rig.restore("ada", 2).crossed_broadcasts(0) == 1);
  rig.catch_up("ada");
  CHECK(rig.state_of("ada").hand == Cards{11, 11, 10});
  CHECK(rig.faults().empty());
}

// Does things at random. The model knows only how many cards there should be in all: those dealt
// and granted, less those that left with a deleted player.
class MailTrial {
 public:
  MailTrial(Dialect dialect, uint64_t seed, bool is_plain)
      : rig(dialect, {.plain = is_plain}), dice_(Stream{seed, 0}) {
    rig.transcript.emplace();
    rig.create("cy", "cards");
  }

  void act() {
    rig.now += dice_.pick(3) * kSecond;
    const std::string player = kPlayers.at(dice_.pick(kPlayers.size()));
    const uint32_t choice = dice_.pick(40);
    if (choice < 24) {
      twice<v1::CommitSaveResponse>(rig.play_request(player, some_commands(player)));
    } else if (choice < 27) {
      twice<v1::CatchUpResponse>(rig.catch_up_request(player));
    } else if (choice < 38) {
      const uint64_t head = rig.head_of(player).counter();
      const uint64_t back = dice_.pick(dice_.one_in(2) ? 3 : head + 1);
      twice<v1::RestorePlayerResponse>(rig.restore_request(player, head - std::min(back, head)));
    } else if (choice < 39) {
      const uint32_t card = dice_.pick(cards::kKinds);
      twice<v1::SendBroadcastResponse>(rig.broadcast_request(grant(card, dice_.one_in(2))));
      for (const char* each : kPlayers) ++granted_[each].at(card);
    } else {
      replace(player);
    }
  }

  void check_balance() {
    for (int round = 0; round < 4; ++round) {
      for (const char* player : kPlayers) {
        rig.now += 5 * kSecond;
        rig.play(player, {door(false)});
        rig.catch_up(player);
      }
    }
    Cards found = gone_;
    for (const char* player : kPlayers) {
      CHECK(rig.waiting_for(player) == 0);
      const Cards hand = rig.state_of(player).hand;
      for (size_t i = 0; i < cards::kKinds; ++i)
        found.at(i) += hand.at(i) - cards::kDealt - granted_[player].at(i);
    }
    for (const v1::MailPiece& piece : rig.mail_of()) {
      CHECK(piece.sender().player() + piece.recipient().player() == "");
      const std::string& body = bodies_.try_emplace(piece.number(), piece.body()).first->second;
      const auto card = static_cast<size_t>(body.at(body.find(':') + 1) - '0');
      for (const v1::MailMove& move : piece.moves()) {
        if (move.state() == v1::MAIL_MOVE_STATE_WRITTEN_OFF)
          found.at(card) += static_cast<int32_t>(move.amount());
      }
    }
    CHECK(found == Cards{});
    CHECK(rig.faults().empty());
  }

  PostOffice rig;

 private:
  static constexpr std::array kPlayers = {"ada", "bo", "cy"};

  std::vector<std::string> some_commands(const std::string& player) {
    std::vector<std::string> commands;
    if (dice_.one_in(3)) commands.push_back(door(dice_.one_in(2)));
    const Cards hand = rig.state_of(player).hand;
    for (uint32_t card = 0; card < cards::kKinds; ++card) {
      if (hand.at(card) < 2 || !dice_.one_in(3)) continue;
      const char* to = dice_.one_in(10) ? "nobody" : kPlayers.at(dice_.pick(kPlayers.size()));
      commands.push_back(gift(to, card, dice_.one_in(5) ? R"(, "delay": 3)" : ""));
    }
    return commands;
  }

  // A retry gets the same head.
  template <class Response>
  void twice(const Message& request) {
    const Response first = must(rig.call<Response>(request));
    if (!dice_.one_in(4)) return;
    const Response again = must(rig.call<Response>(request));
    if constexpr (requires { first.head(); })
      CHECK(again.head().DebugString() == first.head().DebugString());
  }

  // Broadcasts that they had yet to take go with them.
  void replace(const std::string& player) {
    const Player stored =
        must(rig.reg().store->get<Player>([&](Sql& sql) { return read_player(sql, player); }));
    v1::ListBroadcastsRequest list;
    list.set_game("cards");
    const auto sent = must(rig.call<v1::ListBroadcastsResponse>(list));
    const BroadcastCursor& cursor = stored.context.broadcasts;
    for (const v1::QueuedCommand& one : sent.broadcasts()) {
      const auto nth = static_cast<uint64_t>(one.broadcast());
      if (nth > cursor.last || std::ranges::count(cursor.owed, nth) > 0) {
        const auto command = must(decode<cards::Command>(one.command().data()));
        --granted_[player].at(std::get<cards::Grant>(command).card);
      }
    }
    const Cards hand = rig.state_of(player).hand;
    for (size_t i = 0; i < cards::kKinds; ++i)
      gone_.at(i) += hand.at(i) - cards::kDealt - granted_[player].at(i);
    granted_.erase(player);
    must(rig.store.connect()->run("SELECT number, body FROM mail_pieces", {}, [&](Row row) {
      bodies_.try_emplace(row[0].number, row[1].text());
    }));
    rig.remove(player);
    rig.create(player, "cards");
  }

  Dice dice_;
  std::map<int64_t, std::string> bodies_;  // By piece, since a deletion may empty them.
  std::map<std::string, Cards> granted_;
  Cards gone_ = {};  // What deleted players had gained by mail.
};

TEST_CASE("mail: cards balance to the unit after anything, the quick way and the plain") {
  const Dialect dialect = GENERATE(dialects());
  const uint64_t seed =
      Catch::rngSeed() + GENERATE_COPY(range(0U, dialect == Dialect::kSqlite ? 2U : 1U));
  CAPTURE(seed);
  MailTrial quick(dialect, seed, false);
  MailTrial plain(Dialect::kSqlite, seed, true);
  for (MailTrial* trial : {&quick, &plain}) {
    for (int step = 0; step < 150; ++step) trial->act();
    trial->check_balance();
  }
  if (dialect == Dialect::kSqlite) CHECK(quick.rig.transcript == plain.rig.transcript);
}

TEST_CASE("mail: players who mail, restore and delete all at once never fail each other") {
  PostOffice rig(GENERATE(dialects()));
  constexpr int kRounds = 20;
  rig.settles_every = 0;
  std::mutex mutex;
  std::string errors;
  const auto heed = [&](const auto& result) {
    const std::scoped_lock lock(mutex);
    if (!result) errors += result.error().message + '\n';
  };
  const auto trade = [&](const std::string& player, const std::string& other) {
    for (uint32_t round = 0; round < kRounds; ++round) {
      const uint32_t card = round % cards::kKinds;
      const auto reply = rig.call<v1::CommitSaveResponse>(
          rig.play_request(player, {gift(other, card), gift(round % 2 == 0 ? "cy" : "di", card)}));
      heed(reply);
      if (reply && round % 3 != 0)
        heed(rig.call<v1::RestorePlayerResponse>(rig.restore_request(player, round / 2)));
    }
  };
  const auto come_and_go = [&](const std::string& player) {
    for (int round = 0; round < kRounds; ++round) {
      auto request = rig.request_for<v1::CreatePlayerRequest>(player);
      request.set_game("cards");
      heed(rig.call<v1::CreatePlayerResponse>(request));
      heed(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>(player)));
    }
  };
  {
    const std::array<std::jthread, 4> threads = {
        std::jthread(trade, "ada", "bo"), std::jthread(trade, "bo", "ada"),
        std::jthread(come_and_go, "cy"), std::jthread(come_and_go, "di")};
  }
  CHECK_THAT(errors, Catch::Equals(""));
  rig.play("ada");
  rig.play("bo");
  const Cards adas = rig.state_of("ada").hand;
  const Cards bos = rig.state_of("bo").hand;
  for (size_t i = 0; i < cards::kKinds; ++i) CHECK(adas.at(i) + bos.at(i) == 2 * cards::kDealt);
  CHECK(rig.faults().empty());
}

}  // namespace
}  // namespace reprise::test
