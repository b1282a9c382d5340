// Rooms and mail in the engine. The key is the bytes 0 to 31 and the salt 32 to 63, under which
// `openssl enc -chacha20` makes the cards 52, 69, 61, 87, 46 and 71.
#include <numeric>

#include "replay/analysis/compare.h"
#include "replay/analysis/cut.h"
#include "replay/analysis/impact.h"
#include "replay/analysis/inspect.h"
#include "replay/analysis/room_bots.h"
#include "replay/analysis/synctest.h"
#include "replay/analysis/trust.h"
#include "replay/file/recorder.h"
#include "replay/rules/cipher.h"
#include "reprise/testing.h"
#include "tests/sdk/stakes/game.h"
#include "tests/support/catch.h"

namespace stakes {

const GameTable& table();

namespace {

using Catch::Contains;
using test::must;
using test::why;

// From `b2sum -l 256`.
const std::string kCommitment = "16418a9c22db9169f18714012748ce602b34c544f94aa6480f0402ce0c79b01a";

std::string bytes_from(char first) {
  std::string bytes(32, '\0');
  std::iota(bytes.begin(), bytes.end(), first);
  return bytes;
}

struct Table {
  Library library;
  Budget budget;
  PackRef pack = [this] {
    must(library.add_game(table()));
    return must(library.pack("stakes"));
  }();
  Runner room = empty_room();

  [[nodiscard]] Runner empty_room() const {
    Runner runner = must(Runner::start_room(pack, bytes_from(0), bytes_from(32), "", {}, budget));
    runner.keep_outbox();
    return runner;
  }

  // Each gives the refusal, or "".
  std::string notify(NoticeKind kind, uint32_t seat = 0, std::string body = "") {
    const Notice notice{{}, kind, seat, std::move(body)};
    return must(room.offer(TimedCommand::of(notice))).value_or("");
  }
  std::string join(uint32_t seat, int coins = 10) {
    return notify(NoticeKind::kJoin, seat, cat(R"({"coins": )", coins, '}'));
  }
  std::string send(uint32_t seat, const Command& command) {
    return must(room.offer({{}, encode(command), Issuer::kPlayer, seat})).value_or("");
  }

  static Hand hand_in(const Runner& runner, uint32_t seat) {
    return must(decode<View>(must(runner.live().look({&seat, 1})).seats.at(0).view)).own;
  }
  [[nodiscard]] State state() const { return must(decode<State>(must(room.state_bytes()))); }

  // One seat takes a round on time at tick 25. On tick 150 both call, and seat 2 has the cards.
  std::string record(uint32_t first_caller = 1, int coins = 10) {
    room = empty_room();
    Recorder recorder(room, must(room.snapshot()), {});
    REQUIRE(join(1, coins).empty());
    REQUIRE(join(2).empty());
    must(room.run_to(Tick{5}));
    REQUIRE(send(first_caller, Call{}).empty());
    must(room.run_to(Tick{150}));
    REQUIRE(send(1, Call{}).empty());
    REQUIRE(send(2, Call{}).empty());
    must(room.run_to(Tick{160}));
    REQUIRE(notify(NoticeKind::kClose).empty());
    return must(recorder.finish(room));
  }
};

struct Opened {
  std::string bytes;
  ReplayFile file = must(ReplayFile::open(bytes));
  Replay replay;

  Opened(const Table& table, std::string recorded)
      : bytes(std::move(recorded)), replay{file, table.library, table.budget} {}
};

TEST_CASE("secret dice are the words of ChaCha20's key stream") {
  // RFC 8439, appendix A.1, the first vector.
  const std::string zeros(32, '\0');
  CHECK(SecretStream{secret_of(zeros), 0}.draw(0) == 0xade0b876);
  CHECK(SecretStream{secret_of(zeros), 0}.draw(3) == 0x28bd8653);
  // From openssl, whose IV is the block's number and then the nonce.
  const std::string key = bytes_from(0);
  const SecretStream stream{secret_of(key), 0x0706050403020100};
  CHECK(stream.draw(0) == 0x89a198f7);
  CHECK(stream.draw(15) == 0x1a24e82b);
  CHECK(stream.draw(17) == 0x9435bc26);
  CHECK(stream.draw(uint64_t{16} << 32U) == 0xc0b2ca2f);
  CHECK(seed_of(key, 64) == 0xa760fe9a3fee72db);
  CHECK(seed_of(key, 32) == 0xa760fe9a);
}

TEST_CASE_METHOD(Table, "to draw secret dice outside a room is a failure of the rules") {
  const State dealing{.setup = {}, .hands = {{.seat = 1}, {.seat = 2}}, .due = Tick{1}};
  Save save = must(must(Runner::start(pack, 1, "", {}, budget)).snapshot());
  Runner sound = must(Runner::open(pack, save, budget));
  save.state = Bytes{encode(dealing)};
  Runner runner = must(Runner::open(pack, save, budget));
  const Status played = runner.run_to(Tick{1});
  REQUIRE_THAT(why(played), Contains("the rules drew secret dice outside a room"));
  CHECK((played.error().code == ErrorCode::kRulesFailed));
  CHECK_FALSE(runner.state_bytes());
  CHECK(sound.run_to(Tick{1}));

  const Content content;
  test::Play<Game> alone(content);
  alone.state = dealing;
  CHECK_THROWS_AS(alone.step(), std::runtime_error);
}

TEST_CASE_METHOD(Table, "a room opens only under the key that it committed to") {
  Save save = must(room.snapshot());
  CHECK(save.room.value().commitment == kCommitment);
  CHECK(Runner::open(pack, save, budget));
  save.room.value().key.data[31] = 0;
  CHECK_THAT(why(Runner::open(pack, save, budget)), Contains("not the one that was committed to"));
  CHECK_THAT(why(commitment_to("short", bytes_from(32))), Contains("32 bytes"));

  // A forger who keeps the commitment fails a check against it.
  Recorder recorder(room, save, {});
  const Opened forged(*this, must(recorder.finish(room)));
  CHECK_THAT(must(judge_replay(forged.replay, {.commitment = kCommitment})).doubts.at(0),
             Contains("not the one that was committed to"));
}

TEST_CASE_METHOD(Table, "only a taken seat acts, and no seat is given twice") {
  CHECK(send(1, Call{}) == "nobody is in seat 1");
  CHECK(join(2) == "the next seat is 1");
  CHECK(join(1, 0) == "bring 1 to 1000000");
  CHECK_THAT(notify(NoticeKind::kJoin, 1, R"({"gems": 1})"), Contains("what they bring"));
  CHECK(join(1).empty());
  CHECK(join(2, 7).empty());
  CHECK(join(3) == "the room is full");
  CHECK(send(0, Call{}) == "in a room, a command is from a seat");
  CHECK(hand_in(room, 1).card == 52);
  CHECK(hand_in(room, 2).card == 69);
  CHECK(hand_in(room, 2).coins == 7);

  CHECK(notify(NoticeKind::kLeave, 1).empty());
  CHECK(notify(NoticeKind::kLeave, 1) == "nobody is in seat 1");
  CHECK(join(1) == "the next seat is 3");
  CHECK(join(3).empty());
  CHECK(notify(NoticeKind::kClose).empty());
  CHECK(send(3, Call{}) == "the room has been closed");

  room = must(Runner::start(pack, 1, "", {}, budget));
  CHECK(join(1) == "only a room has seats");
  CHECK(send(1, Call{}) == "only a room has seats");
}

TEST_CASE_METHOD(Table, "a refused command sends nothing") {
  REQUIRE(join(1).empty());
  CHECK(send(1, Give{3, "cy"}).empty());
  CHECK(send(1, Give{8, "di"}) == "you have too few to give to di");
  const Outbox sent = room.take_outbox();
  REQUIRE(sent.posted.size() == 1);
  CHECK(describe_sent(room.rules(), sent.posted[0]) == R"(to "cy": {"coins":"3"})");
  REQUIRE(sent.told.size() == 1);
  CHECK(sent.told[0].audience.has(1));
  CHECK_FALSE(sent.told[0].audience.has(kSpectator));
  CHECK(room.take_outbox().posted.empty());
}

TEST_CASE_METHOD(Table, "only plain mail can be refused, and mail is taken back into debt") {
  CHECK(notify(NoticeKind::kMail, 0, R"({"coins": 6})") == "that is too kind");
  CHECK_THAT(notify(NoticeKind::kMail, 0, R"({"gems": 1})"), Contains("gems"));
  CHECK(notify(NoticeKind::kMail, 0, R"({"coins": 5})").empty());
  CHECK(notify(NoticeKind::kAssuredMail, 0, R"({"coins": 6})").empty());
  CHECK(notify(NoticeKind::kReturn, 0, R"({"coins": 7})").empty());
  CHECK(state().tips == 18);
  CHECK(notify(NoticeKind::kTakeBack, 0, R"({"coins": 20})").empty());
  CHECK(state().tips == -2);
}

TEST_CASE_METHOD(Table, "a room's replay checks, seeks and cuts") {
  const Opened whole(*this, record());
  const JudgedReplay judged = must(judge_replay(whole.replay, {.commitment = kCommitment}));
  CHECK(judged.doubts.empty());
  CHECK(judged.checked.origin == Origin::kFresh);
  CHECK(judged.checked.command_count == 3);
  CHECK_FALSE(judged.checked.divergence);
  CHECK(must(judge_replay(whole.replay, {.commitment = std::string(64, '0')})).doubts ==
        std::vector<std::string>{"its commitment is not the one given"});

  const auto first_hand_at = [](const Opened& opened, int64_t tick) {
    const Hand hand = hand_in(must(Playback::seek(opened.replay, Tick{tick})).runner(), 1);
    return cat(hand.card, ' ', hand.coins);
  };
  CHECK(first_hand_at(whole, 24) == "52 10");
  CHECK(first_hand_at(whole, 120) == "61 12");
  const Opened part(*this, must(cut(whole.replay, Tick{120}, Tick{155})).replay);
  CHECK(first_hand_at(part, 155) == "46 10");
  const Checked checked = must(check(part.replay));
  CHECK_FALSE(checked.divergence);
  CHECK(checked.origin == Origin::kUnproven);

  std::vector<int64_t> told;
  must(list_told(whole.replay, {}, kLastTick,
                 [&](const Moment& one) { told.push_back(one.tick.count); }));
  CHECK(told == std::vector<int64_t>{25, 150});
}

TEST_CASE_METHOD(Table, "rooms' replays differ by who acted and by what was brought") {
  const Opened usual(*this, record());
  const auto first_difference = [&](const std::string& other) {
    const Comparison found = must(compare_replays(usual.replay, Opened(*this, other).replay));
    return found.cause == Cause::kCommand ? found.right_command.value().text : "none";
  };
  CHECK(first_difference(record()) == "none");
  CHECK_THAT(first_difference(record(2)), Contains("seat 2: call"));
  CHECK_THAT(first_difference(record(1, 11)), Contains("seat 1 joins with") && Contains("11"));
}

TEST_CASE_METHOD(Table, "a patch's impact on a room is under the same dice") {
  const Opened recorded(*this, record());
  CHECK_FALSE(must(impact(recorded.replay, pack)).changed);
  const PackRef dearer =
      must(load_pack(pack->rules, {{"stakes.json", {R"({"stake": 3})"}}}, ContentSource::kFolder));
  const Impact found = must(impact(recorded.replay, dearer));
  CHECK(found.illegal_count == 0);
  CHECK(found.departure.value().tick == Tick{25});
}

TEST_CASE_METHOD(Table, "bots bring their saves, miss deadlines and leave") {
  const std::vector<std::string> brought = must(brought_by_bots(library, pack->rules, 1));
  CHECK(brought.at(0) == R"({"coins":"10"})");
  std::map<NoticeKind, int> notices;
  for (uint64_t seed = 1; seed <= 16; ++seed) {
    Runner played = must(start_test_room(pack, "", seed, budget));
    for (const Action& action : must(play_room_bots(played, seed, Tick{100}, brought))) {
      if (const auto* notice = std::get_if<Notice>(&action)) ++notices[notice->kind];
    }
    CHECK((must(played.finished()) || played.envelope().room.value().closed));
  }
  CHECK(notices[NoticeKind::kLeave] > 0);
  CHECK(notices[NoticeKind::kJoin] == 32 + notices[NoticeKind::kLeave]);
  CHECK(notices[NoticeKind::kReturn] > 0);
  CHECK_THAT(why(play_room_bots(room, 1, Tick{100}, {{R"({"coins": 0})"}})),
             Contains("refused the first player: bring 1"));
}

TEST_CASE_METHOD(Table, "synctest names each fault that only a room has") {
  const auto [flaw, trial, path] = GENERATE(Catch::Generators::table<Flaw, Trial, std::string>(
      {{Flaw::kLateDeadline, Trial::kDeadline, "(step)"},
       {Flaw::kSilentAdvance, Trial::kAdvance, "(told)"},
       {Flaw::kUnpostedAdvance, Trial::kAdvance, "(mail)"}}));
  std::optional<Desync> desync;
  for (uint64_t seed = 1; seed <= 8 && !desync; ++seed)
    desync = must(synctest(pack, encode(Setup{"", flaw}), seed, Tick{100}, {{R"({"coins": 9})"}}));
  CHECK(desync.value().trial == trial);
  CHECK(desync.value().fields.at(0).path == path);
  CHECK(desync.value().commands == 3);  // Two joins and a call.
  CHECK_FALSE(must(check(Opened(*this, desync.value().replay.data).replay)).divergence);
}

TEST_CASE("the SDK plays a room and its mail through the game's own types") {
  const Content content{.stake = 2};
  test::RoomPlay<Game> play(content, 7);
  CHECK(why(play.join(Purse{0})) == "bring 1 to 1000000");
  CHECK(must(play.join(Purse{10})) == 1);
  CHECK(must(play.join(Purse{5})) == 2);
  CHECK(why(play.join(Purse{5})) == "the room is full");
  CHECK(play.view(1).own.card != play.view(2).own.card);

  CHECK_FALSE(play.send(2, Give{6, "cy"}));
  must(play.send(2, Give{1, "cy"}));
  REQUIRE(play.posted.size() == 1);
  CHECK(play.posted[0].id == "cy");
  must(play.send(2, Call{}));
  play.step_to_deadline();
  CHECK(play.tick == Tick{20});
  CHECK(play.results(2).at(0).value == 6);
  CHECK(play.told(1).size() == 1);
  CHECK(play.told(2).size() == 2);
  play.leave(2);
  CHECK(why(play.send(2, Call{})) == "nobody is in seat 2");
  play.close();
  CHECK(why(play.send(1, Call{})) == "the room has been closed");
  CHECK(why(play.deliver({1})) == "the room has been closed");

  test::RoomPlay<Game> left(content);
  left.leave(must(left.join(Purse{10})));
  CHECK(why(left.join(Purse{10})) == "the room has been closed");

  test::Play<Game> alone(content);
  must(alone.deliver(play.posted[0].body));
  CHECK(why(alone.deliver({6})) == "that is too kind");
  must(alone.deliver({6}, {.is_return = true}));
  alone.take_back({1});
  CHECK(alone.state.tips == 6);
}

}  // namespace
}  // namespace stakes
