// Commits, catch-ups, retries, purchases and support.
#include <latch>
#include <thread>

#include "sim/kernel/schema/value_json.h"
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

using Commit = v1::CommitSaveResponse;
using Caught = v1::CatchUpResponse;
using Sent = v1::SendServerCommandResponse;

constexpr const char* kGrant = R"({"grant": {"coins": 500}})";

// The claim as JSON, with one key of its state set.
void forge(Rig& rig, v1::CommitSaveRequest& request, const std::string& key,
           const std::string& value) {
  Json json =
      must(bytes_to_json(must(rig.library().rules("idle"))->save_type(), request.claim().data()));
  json.find("state")->find(key)->text = value;
  request.mutable_claim()->set_json(print_json(json));
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
}

TEST_CASE("the server draws each player's seed, and an id is taken once") {
  Rig rig(GENERATE(dialects()));
  CHECK(field_of(rig, rig.create("ada"), "seed") != field_of(rig, rig.create("bo"), "seed"));
  // Starting again would pay the first steps, and every old payout, a second time.
  CHECK_THROWS_WITH(rig.create("ada"), Catch::Contains("already"));
  CHECK_THROWS_WITH(rig.create("bell\a"), Catch::Contains("control character"));
  CHECK_THROWS_WITH(rig.head_of("nobody"), Catch::Contains("no player"));
  const std::string hostile = "x'; DROP TABLE players; --";
  const v1::Head created = rig.create(hostile);
  CHECK(rig.head_of(hostile).state_hash() == created.state_hash());
}

TEST_CASE("an edited save is neither stored nor ranked, and is kept as evidence") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  rig.now += 10 * kSecond;
  device.wait();
  v1::CommitSaveRequest request = device.commit_request();
  forge(rig, request, "coins", "1000000");
  const Commit reply = must(rig.call<Commit>(request));
  CHECK(reply.outcome() == v1::COMMIT_OUTCOME_COMMITTED);
  CHECK(reply.verdict() == v1::VERDICT_MISMATCH);
  CHECK(field_of(rig, rig.head_of("ada"), "coins") == "0");
  CHECK(rig.head_of("ada").tick() == 100);
  v1::CheckReplayRequest check;
  check.set_replay(reply.replay());
  CHECK(must(rig.call<v1::CheckReplayResponse>(check)).state_hash() == reply.head().state_hash());

  v1::ListFailedClaimsRequest list;
  list.set_return_evidence(true);
  const auto claims = must(rig.call<v1::ListFailedClaimsResponse>(list)).claims();
  REQUIRE(claims.size() == 1);
  CHECK(claims[0].mismatches(0).path() == "coins");
  CHECK(claims[0].claim().json() == request.claim().json());
  // The device takes the true save, and is not refused for ever.
  CHECK(Device(rig, "ada", reply.head()).commit().verdict() == v1::VERDICT_ACCEPTED);
  CHECK(rig.audit().empty());
}

TEST_CASE("a night is paid once, whatever the device or the clock does") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  const auto tick_after_catching_up = [&] {
    return must(rig.call<Caught>(rig.catch_up_request("ada"))).head().tick();
  };
  rig.now += 9 * kHour;
  CHECK(tick_after_catching_up() == 144'000);
  CHECK(tick_after_catching_up() == 144'000);
  rig.now -= 5 * kHour;
  CHECK(tick_after_catching_up() == 144'000);
  rig.now += 5 * kHour;
  CHECK(tick_after_catching_up() == 144'000);

  Device hasty(rig, "ada", rig.head_of("ada"));
  must(hasty.runner().run_to(Tick{288'000}));
  const Commit reply = hasty.commit();
  CHECK(reply.verdict() == v1::VERDICT_AHEAD_OF_CLOCK);
  CHECK(reply.head().tick() == 144'050);
}

TEST_CASE("a commit just after a catch-up, or after a night with no catch-up, is honest") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  device.give(kMine);
  rig.now += 3 * kHour;
  device.wait();
  CHECK(device.commit().verdict() == v1::VERDICT_ACCEPTED);
  rig.now += 4 * kHour;
  CHECK(Device(rig, "ada", must(rig.call<Caught>(rig.catch_up_request("ada"))).head())
            .commit()
            .verdict() == v1::VERDICT_ACCEPTED);
}

TEST_CASE("a device that wakes is told of lost time, and leaves another's game alone") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  Device phone(rig, "ada", must(rig.call<Caught>(rig.catch_up_request("ada", "phone"))).head(),
               "phone");
  rig.now += 9 * kHour;
  const Commit woken = phone.commit();
  CHECK(woken.lost_to_cap().seconds() == 0);  // More of its log might follow.
  CHECK(woken.replay().empty());
  for (const std::string device : {"laptop", "phone"}) {
    v1::CatchUpRequest request = rig.catch_up_request("ada", device);
    request.set_only_if_writer(true);
    const Caught reply = must(rig.call<Caught>(request));
    CHECK(reply.superseded() == (device == "laptop"));
    if (device == "phone") CHECK(reply.legs(0).lost_to_cap().seconds() * kSecond == 5 * kHour);
    CHECK(rig.head_of("ada").tick() == (device == "laptop" ? 0 : 144'000));
  }
}

TEST_CASE("the device that caught up last is the writer") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  Device phone(rig, "ada", must(rig.call<Caught>(rig.catch_up_request("ada", "phone"))).head(),
               "phone");
  Device laptop(rig, "ada", must(rig.call<Caught>(rig.catch_up_request("ada", "laptop"))).head(),
                "laptop");
  const Commit lost = phone.commit();
  CHECK(lost.outcome() == v1::COMMIT_OUTCOME_SUPERSEDED);
  CHECK(lost.verdict() == v1::VERDICT_UNSPECIFIED);
  // Even from the head that it has just been given, so the two cannot take turns for ever.
  CHECK(phone.commit().outcome() == v1::COMMIT_OUTCOME_SUPERSEDED);
  Device second_tab = laptop;
  CHECK(laptop.commit().outcome() == v1::COMMIT_OUTCOME_COMMITTED);
  const Commit stale = second_tab.commit();
  CHECK(stale.outcome() == v1::COMMIT_OUTCOME_STALE);
  CHECK(stale.head().counter() == 3);
}

TEST_CASE("of 64 racing commits on two replicas, exactly one wins") {
  Rig rig(GENERATE(dialects()));
  const v1::Head head = rig.create("ada");
  rig.now += 10 * kSecond;
  const bool twins = GENERATE(false, true);
  std::vector<v1::CommitSaveRequest> requests;
  for (int i = 0; i < 64; ++i) {
    Device device(rig, "ada", head, cat("device-", i));
    must(device.runner().run_to(Tick{i + 1}));
    requests.push_back(twins && i > 0 ? requests[0] : device.commit_request());
  }
  std::vector<Result<Commit>> replies(requests.size());
  {
    std::latch start(std::ssize(requests));
    std::vector<std::jthread> racers;
    racers.reserve(requests.size());
    for (size_t i = 0; i < requests.size(); ++i) {
      racers.emplace_back([&, i] {
        start.arrive_and_wait();
        replies[i] = rig.call<Commit>(requests[i]);
      });
    }
  }
  std::map<v1::CommitOutcome, int> outcomes;
  for (const Result<Commit>& reply : replies) {
    ++outcomes[must(reply).outcome()];
    CHECK(reply->head().SerializeAsString() == replies[0]->head().SerializeAsString());
  }
  // One request sent 64 times is one commit, and every copy is told so.
  CHECK(outcomes[v1::COMMIT_OUTCOME_COMMITTED] == (twins ? 64 : 1));
  CHECK(outcomes[v1::COMMIT_OUTCOME_STALE] == (twins ? 0 : 63));
  CHECK(rig.head_of("ada").counter() == 1);
}

TEST_CASE("a retry gets the first outcome, however much has happened since") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  device.give(kMine);
  must(rig.call<Sent>(rig.send_request("ada", kGrant)));
  rig.now += 60 * kSecond;
  device.wait();
  v1::CommitSaveRequest commit = device.commit_request();
  const std::string first_commit = must(rig.call<Commit>(commit)).SerializeAsString();
  rig.now += kHour;
  v1::CatchUpRequest night = rig.catch_up_request("ada");
  const std::string first_night = must(rig.call<Caught>(night)).SerializeAsString();

  rig.now += kHour;
  must(rig.call<Sent>(rig.send_request("ada", kGrant)));
  must(rig.call<Caught>(rig.catch_up_request("ada", "laptop")));
  set_millis(*night.mutable_now(), rig.now + kHour);
  CHECK(must(rig.call<Commit>(commit)).SerializeAsString() == first_commit);
  CHECK(must(rig.call<Caught>(night)).SerializeAsString() == first_night);
  CHECK(rig.head_of("ada").counter() == 3);

  night.set_device("tablet");
  CHECK_THAT(why(rig.call<Caught>(night)), Catch::Contains("a different request"));
  CHECK(must(rig.store.connect()->number("SELECT MAX(LENGTH(outcome)) FROM requests")) < 32);

  rig.now += kRequestLifeMs + 1;
  must(rig.reg().do_housekeeping());
  CHECK(must(rig.store.connect()->number("SELECT COUNT(*) FROM requests")) == 0);
  // A device that was shut with it in flight must not be told that its commands were not applied.
  CHECK(must(rig.call<Commit>(commit)).SerializeAsString() == first_commit);
}

TEST_CASE("a retry never answers for a player who has been deleted and made again") {
  Rig rig(GENERATE(dialects()));
  auto create = rig.request_for<v1::CreatePlayerRequest>("ada");
  create.set_game("idle");
  Device device(rig, "ada", must(rig.call<v1::CreatePlayerResponse>(create)).head());
  const v1::CommitSaveRequest commit = device.commit_request();
  const v1::CatchUpRequest night = rig.catch_up_request("ada");
  const auto restore = rig.request_for<v1::RestorePlayerRequest>("ada");
  must(rig.call<Commit>(commit));
  must(rig.call<Caught>(night));
  must(rig.call<v1::RestorePlayerResponse>(restore));

  must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>("ada")));
  rig.create("ada");
  for (int counter = 0; counter < 4; ++counter) {
    INFO("the new player is at counter " << counter);
    CHECK_THAT(why(rig.call<v1::CreatePlayerResponse>(create)), Catch::Contains("deleted"));
    CHECK_THAT(why(rig.call<Commit>(commit)), Catch::Contains("deleted"));
    CHECK_THAT(why(rig.call<Caught>(night)), Catch::Contains("deleted"));
    CHECK_THAT(why(rig.call<v1::RestorePlayerResponse>(restore)), Catch::Contains("deleted"));
    must(rig.call<Caught>(rig.catch_up_request("ada")));
  }
}

TEST_CASE("a purchase makes no save stale, and its receipt is spent for ever") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  rig.create("bo");
  const Sent bought = must(rig.call<Sent>(rig.send_request("ada", kGrant, "order-1")));
  CHECK(must(rig.call<Sent>(rig.send_request("ada", kGrant, "order-1"))).number() ==
        bought.number());
  CHECK((code_of(rig.call<Sent>(rig.send_request("bo", kGrant, "order-1"))) == ErrorCode::kExists));
  CHECK_THAT(why(rig.call<Sent>(rig.send_request("ada", kMine))),
             Catch::Contains("not a server command"));
  CHECK_THAT(why(rig.call<Sent>(rig.send_request(
                 "ada", R"({"grant": {"items": [{"item": "gold-pile"}]}})", "order-2"))),
             Catch::Contains("gold-pile"));
  CHECK(!must(rig.call<Sent>(rig.send_request("bo", kGrant, "order-2"))).duplicate());

  const Commit reply = device.commit();
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  REQUIRE(reply.server_commands_size() == 1);
  const v1::QueuedCommand& landed = reply.server_commands(0);
  CHECK(cat(landed.sender(), landed.actor(), landed.reason()).empty());
  CHECK(!landed.receipt().empty());
  const auto listing = rig.request_for<v1::ListServerCommandsRequest>("ada");
  CHECK(must(rig.call<v1::ListServerCommandsResponse>(listing)).commands(0).actor() == "desk");
  CHECK(device.commit().server_commands().empty());
  CHECK(field_of(rig, rig.head_of("ada"), "coins") == "500");

  must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>("ada")));
  for (const char* table :
       {"history", "checkpoints", "scores", "server_commands", "failed_claims"}) {
    CHECK(must(rig.store.connect()->number(
              cat("SELECT COUNT(*) FROM ", table, " WHERE player = 'ada'"))) == 0);
  }
  Device reborn(rig, "ada", rig.create("ada"));
  CHECK(must(rig.call<Sent>(rig.send_request("ada", kGrant, "order-1"))).duplicate());
  CHECK(field_of(rig, reborn.commit().head(), "coins") == "0");
}

TEST_CASE("a player's log cannot hold a server command") {
  Rig rig(GENERATE(dialects()));
  v1::CommitSaveRequest request = Device(rig, "ada", rig.create("ada")).commit_request();
  request.mutable_log()->set_json(cat(R"({"tick": 0, "command": )", kGrant, '}'));
  const Commit reply = must(rig.call<Commit>(request));
  CHECK(reply.verdict() == v1::VERDICT_ILLEGAL_COMMAND);
  CHECK(field_of(rig, reply.head(), "coins") == "0");
}

TEST_CASE("a restore adds to the history, lists what it crosses, and earns no time") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  device.give(kMine);
  rig.now += kHour;
  device.wait();
  const v1::Head point = device.commit().head();
  must(rig.call<Sent>(rig.send_request("ada", kGrant, "order-1")));
  rig.now += kHour;
  device.wait();
  device.commit();

  auto request = rig.request_for<v1::RestorePlayerRequest>("ada");
  request.set_counter(point.counter());
  request.set_dry_run(true);
  CHECK(must(rig.call<v1::RestorePlayerResponse>(request)).crossed_size() == 1);
  CHECK(rig.head_of("ada").counter() == 2);
  request.set_dry_run(false);
  const auto restored = must(rig.call<v1::RestorePlayerResponse>(request));
  CHECK(restored.head().counter() == 3);
  CHECK(restored.head().state_hash() == point.state_hash());
  CHECK(restored.crossed(0).receipt() == "order-1");
  CHECK(device.commit().outcome() == v1::COMMIT_OUTCOME_STALE);
  CHECK(must(rig.call<Caught>(rig.catch_up_request("ada"))).head().state_hash() ==
        point.state_hash());
  CHECK(must(rig.call<v1::RestorePlayerResponse>(request)).SerializeAsString() ==
        restored.SerializeAsString());
  CHECK(rig.audit().empty());
}

TEST_CASE("a command never lands on a save from before the one that it presumes") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  device.commit();
  device.commit();
  const auto send_presuming = [&](uint64_t counter) {
    v1::SendServerCommandRequest request = rig.send_request("ada", kGrant);
    request.set_presumed_counter(counter);
    return rig.call<Sent>(request);
  };
  CHECK_THAT(why(send_presuming(3)), Catch::Contains("head is at 2"));
  must(send_presuming(1));
  const Sent voided = must(send_presuming(2));

  auto request = rig.request_for<v1::RestorePlayerRequest>("ada");
  request.set_counter(1);
  const auto restored = must(rig.call<v1::RestorePlayerResponse>(request));
  REQUIRE(restored.cancelled_size() == 1);
  CHECK(restored.cancelled(0).number() == voided.number());
  CHECK_THAT(why(send_presuming(2)), Catch::Contains("has been restored"));
  CHECK(field_of(rig, must(rig.call<Caught>(rig.catch_up_request("ada"))).head(), "coins") ==
        "500");
  CHECK(must(rig.call<v1::RestorePlayerResponse>(request)).SerializeAsString() ==
        restored.SerializeAsString());
  CHECK(rig.audit().empty());
}

TEST_CASE("the register keeps every game") {
  Rig rig(GENERATE(dialects()));
  for (const Rules* rules : rig.library().games()) {
    const std::string game = rules->info().name;
    INFO(game);
    Device device(rig, game, rig.create(game, game));
    rig.now += 20 * kSecond;
    if (rules->info().clock != Clock::kNone) device.let_bot_play(1);
    const Commit reply = device.commit();
    CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
    CHECK(reply.head().tick() == int64_t{20} * rules->info().ticks_per_second);
    CHECK(must(rig.call<Caught>(rig.catch_up_request(game))).head().tick() == reply.head().tick());
  }
  CHECK(rig.audit().empty());
}

}  // namespace
}  // namespace reprise::test
