// Imports, history, boards, audits and copies.
#include "service/register/opening.h"
#include "service/register/settler.h"
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

void commit_often(Rig& rig, Device& device, int times, int64_t gap) {
  for (int i = 0; i < times; ++i) {
    rig.now += gap;
    device.let_bot_play(1);
    REQUIRE(device.commit().verdict() == v1::VERDICT_ACCEPTED);
  }
}

TEST_CASE("a store that would last no longer than its process is refused") {
  CHECK_THAT(why(connector_for("sqlite::memory:")), Catch::Contains("sqlite:FILE"));
}

TEST_CASE("both stores list players by the bytes of their ids") {
  Rig rig(GENERATE(dialects()));
  for (const char* player : {"a", "B", "_c"}) rig.create(player);
  CHECK(join(must(list_players(rig.reg(), "", 9)), " ") == "B _c a");
}

TEST_CASE("a commit that PostgreSQL turns into a rollback is a failure") {
  const Dialect dialect = GENERATE(dialects());
  const TempStore store(dialect);
  const std::unique_ptr<Sql> sql = store.connect();
  must(sql->run("BEGIN"));
  CHECK_FALSE(sql->run("SELECT 1 FROM nowhere"));
  CHECK(sql->run("COMMIT").has_value() == (dialect == Dialect::kSqlite));
}

TEST_CASE("an import can be tried, and resumed; its players are reseeded and marked") {
  Rig rig(GENERATE(dialects()));
  const std::string old =
      R"({"version": 1, "saveCounter": 1, "writerId": "w", "wallMs": 4102444800000,
    "sim": {"tick": 500, "rng": [1, 2, 3, 4], "placeholder": {"draws": 0, "checksum": 0}}})";
  v1::ImportPlayersRequest request;
  request.set_game("idle");
  const auto add = [&](const std::string& player, const std::string& file) {
    v1::ImportPlayersRequest::Item& item = *request.add_items();
    item.set_player(player);
    item.set_file(file);
  };
  add("ada", old);
  request.set_dry_run(true);
  CHECK(must(rig.call<v1::ImportPlayersResponse>(request)).results(0).status().message().empty());
  CHECK_THROWS(rig.head_of("ada"));
  request.set_dry_run(false);
  must(rig.call<v1::ImportPlayersResponse>(request));

  rig.create("native");
  add("bo", old);
  add("broken", "{");
  add("native", old);
  const auto results = must(rig.call<v1::ImportPlayersResponse>(request)).results();
  CHECK(results[0].already_imported());
  CHECK(!results[1].already_imported());
  CHECK_THAT(results[2].status().message(), Catch::Contains("malformed JSON"));
  CHECK_THAT(results[3].status().message(), Catch::Contains("already"));
  CHECK(field_of(rig, rig.head_of("ada"), "seed") != field_of(rig, rig.head_of("bo"), "seed"));

  // Its clock said 2100, which would have frozen it until then.
  Device device(rig, "ada", rig.head_of("ada"));
  rig.now += 10 * kSecond;
  device.wait();
  CHECK(device.commit().head().tick() == 600);

  auto board = rig.request_for<v1::GetBoardRequest>("ada");
  board.set_game("idle");
  board.set_board("wealth");
  CHECK(must(rig.call<v1::GetBoardResponse>(board)).own().imported());
  CHECK(rig.audit().empty());
}

TEST_CASE("boards rank by score, then by who got there first, and leave out the hidden") {
  Rig rig(GENERATE(dialects()));
  for (const auto& [player, coins] :
       std::vector<std::pair<std::string, int>>{{"old", 5}, {"rich", 9}, {"new", 5}, {"poor", 0}}) {
    rig.now += 1;
    Device device(rig, player, rig.create(player));
    must(rig.call<v1::SendServerCommandResponse>(
        rig.send_request(player, cat(R"({"grant": {"coins": )", coins, "}}"))));
    device.commit();
  }
  const auto board = [&](bool lowest_first) {
    auto request = rig.request_for<v1::GetBoardRequest>("new");
    request.set_game("idle");
    request.set_board("wealth");
    request.set_page_size(2);
    request.set_lowest_first(lowest_first);
    const auto reply = must(rig.call<v1::GetBoardResponse>(request));
    return cat(reply.top(0).player(), ' ', reply.top(1).player(), ' ', reply.own().rank());
  };
  const auto hide = [&](bool hidden) {
    auto request = rig.request_for<v1::HidePlayerRequest>("rich");
    request.set_hidden(hidden);
    must(rig.call<v1::HidePlayerResponse>(request));
  };
  CHECK(board(false) == "rich old 3");
  CHECK(board(true) == "old new 2");
  hide(true);
  Device(rig, "rich", rig.head_of("rich")).commit();
  CHECK(board(false) == "old new 2");
  CHECK(rig.audit().empty());
  hide(false);
  CHECK(board(false) == "rich old 3");
}

TEST_CASE("history is a chain of replays that ends at the head, before and after pruning") {
  Rig rig(GENERATE(dialects()), {.retention_ms = 2 * kDayMs});
  Device device(rig, "ada", rig.create("ada"));
  commit_often(rig, device, 200, 10 * kSecond);
  slow_copper(rig);
  commit_often(rig, device, 70, 10 * kSecond);

  Simulator stranger;
  must(stranger.add_builtin_games());
  const auto follow = [&] {
    std::vector<uint64_t> counters;
    std::string state;
    auto request = rig.request_for<v1::ListHistoryRequest>("ada");
    do {
      const auto page = must(rig.call<v1::ListHistoryResponse>(request));
      const ReplayFile file = must(ReplayFile::open(page.replay()));
      CHECK((state.empty() || state == state_hash_of(file.header().start)));
      state = must(check({file, stranger.library, Budget{}})).state_hash;
      for (const v1::HistoryEntry& entry : page.entries()) counters.push_back(entry.counter());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    CHECK(state == rig.head_of("ada").state_hash());
    return cat(counters.front(), '-', counters.back(), ' ', counters.size());
  };
  must(rig.reg().do_housekeeping());
  CHECK(follow() == "0-270 271");
  rig.now += 3 * kDayMs;
  must(rig.reg().do_housekeeping());
  CHECK(follow() == "256-270 15");
  CHECK(rig.audit().empty());
  auto restore = rig.request_for<v1::RestorePlayerRequest>("ada");
  restore.set_counter(255);
  CHECK_THAT(why(rig.call<v1::RestorePlayerResponse>(restore)), Catch::Contains("no longer kept"));
}

TEST_CASE("a row edited by hand is found") {
  Rig rig(GENERATE(dialects()));
  const std::vector<std::pair<std::string, std::string>> edits = {
      {"UPDATE heads SET save = (SELECT save FROM heads WHERE player = 'honest') WHERE player = $1",
       "the head is not"},
      {"UPDATE players SET counter = 9 WHERE id = $1", "does not agree"},
      {"UPDATE history SET entry = (SELECT entry FROM history WHERE player = 'honest') WHERE "
       "player "
       "= $1",
       "checksum"},
      {"DELETE FROM history WHERE player = $1", "missing"},
      {"UPDATE log SET record = (SELECT record FROM log WHERE player = 'honest' AND counter = 3) "
       "WHERE player = $1 AND counter = 3",
       "checksum"},
      {"DELETE FROM log WHERE player = $1 AND counter = 3", "missing"},
      {"DELETE FROM log WHERE player = $1 AND counter = 4", "no save holds it"},
      {"UPDATE checkpoints SET save = (SELECT save FROM checkpoints WHERE player = 'honest') WHERE "
       "player = $1",
       "checkpoint"},
      {"DELETE FROM checkpoints WHERE player = $1", "no history"},
      {"UPDATE scores SET score = score + 1 WHERE player = $1 AND board = (SELECT number FROM "
       "boards WHERE name = 'ring-wins')",
       "boards"},
      {"UPDATE server_commands SET applied_counter = 0 WHERE player = $1",
       "not those that were sent"},
  };
  const auto play = [&](const std::string& player) {
    Device device(rig, player, rig.create(player));
    commit_often(rig, device, 2, 60 * kSecond);
    must(rig.reg().store->write([&](Sql& sql) { return settle_player(sql, player); }));
    commit_often(rig, device, 1, 0);
    must(rig.call<v1::SendServerCommandResponse>(
        rig.send_request(player, R"({"grant": {"coins": 1}})")));
    commit_often(rig, device, 1, 0);
  };
  rig.settles_every = 0;
  play("honest");
  for (const auto& [statement, finding] : edits) {
    const std::string player = rig.next_id();
    play(player);
    REQUIRE(must(rig.store.connect()->run(statement, {player})) == 1);
    CHECK_THAT(must(audit_player(rig.reg(), player)).fault, Catch::Contains(finding));
  }
  CHECK(must(audit_player(rig.reg(), "honest")).fault.empty());
}

TEST_CASE("a copy is whole and goes on working, between any two kinds of store") {
  Rig from(GENERATE(dialects()));
  Rig to(GENERATE(dialects()));
  slow_copper(from);
  Device device(from, "ada", from.create("ada"));
  const std::string grant = R"({"grant": {"coins": 1}})";
  must(from.call<v1::SendServerCommandResponse>(from.send_request("ada", grant, "order-1")));
  commit_often(from, device, 3, 60 * kSecond);
  must(copy_store(from.store.connector(StoreAccess::kRead), to.store.connector()));
  CHECK(to.head_of("ada").SerializeAsString() == from.head_of("ada").SerializeAsString());
  CHECK(to.audit().empty());
  for (const bool again : {true, false}) {
    v1::SendServerCommandRequest request =
        to.send_request("ada", grant, again ? "order-1" : "order-2");
    request.clear_request_id();
    CHECK(must(to.call<v1::SendServerCommandResponse>(request)).number() == (again ? 1 : 2));
  }
  CHECK_THAT(why(copy_store(from.store.connector(StoreAccess::kRead), to.store.connector())),
             Catch::Contains("not empty"));
}

TEST_CASE("tables from a later release are left alone") {
  const TempStore store(GENERATE(dialects()));
  must(open_store(store.connector()));
  must(store.connect()->run("UPDATE reprise SET version = 99"));
  CHECK_THAT(why(open_store(store.connector())), Catch::Contains("version 99"));
}

TEST_CASE("a probe waits for no other replica, and fails on tables that have changed") {
  const Dialect dialect = GENERATE(dialects());
  Rig rig(dialect);
  const std::unique_ptr<Sql> other = rig.store.connect();
  if (dialect == Dialect::kPostgres) {
    // A replica that has stalled in its probe, and in its housekeeping.
    must(other->run("BEGIN"));
    must(touch(*other));
    must(other->run("SELECT 1 FROM reprise FOR UPDATE"));
    must(rig.reg().probe());
    must(rig.reg().do_housekeeping());
    // But it does see what would hold up every commit.
    Simulator sim;
    const auto hasty = must(Register::open(
        sim, must(connector_for(rig.store.url, {StoreAccess::kWrite, std::chrono::seconds(1)}))));
    must(other->run("LOCK players"));
    CHECK((code_of(hasty->probe()) == ErrorCode::kUnavailable));
    must(other->run("ROLLBACK"));
  }
  must(other->run("UPDATE reprise SET version = 99"));
  CHECK((code_of(rig.reg().probe()) == ErrorCode::kBroken));
}

TEST_CASE("a retry is not answered from a write that a failover has just taken away") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  const std::unique_ptr<Sql> sql = rig.store.connect();
  must(sql->run("CREATE TABLE standby AS SELECT * FROM players"));
  const v1::CatchUpRequest request = rig.catch_up_request("ada");
  must(rig.call<v1::CatchUpResponse>(request));
  rig.fault.before_write = [&] {
    for (const char* statement : {"DELETE FROM requests", "DELETE FROM log WHERE counter = 1",
                                  "UPDATE players SET (counter, head_hash, last_record, tail) = "
                                  "(SELECT counter, head_hash, last_record, tail FROM standby)"})
      must(sql->run(statement));
  };
  CHECK(must(rig.call<v1::CatchUpResponse>(request)).head().counter() == 1);
  CHECK(!rig.fault.before_write);
  CHECK(rig.head_of("ada").counter() == 1);
}

TEST_CASE("a missing table is an error not to retry, and no finding against a player") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  must(rig.store.connect()->run("ALTER TABLE log RENAME TO lost"));
  CHECK((code_of(audit_player(rig.reg(), "ada")) == ErrorCode::kBroken));
  CHECK(
      (code_of(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada"))) == ErrorCode::kBroken));
  CHECK(rig.head_of("ada").counter() == 0);
}

TEST_CASE("connections that PostgreSQL cuts are made again") {
  const Dialect dialect = GENERATE(dialects());
  if (dialect == Dialect::kSqlite) return;
  Rig rig(dialect);
  Device device = miner(rig, "ada");
  CHECK(rig.store.cut_connections() >= 2);
  commit_often(rig, device, 2, kSecond);
}

}  // namespace
}  // namespace reprise::test
