// Patches: their grace, their order, and new rules.
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

TEST_CASE("a commit is verified under its parent's pack, and then upgraded") {
  Rig rig(GENERATE(dialects()));
  Device device = miner(rig, "ada");
  const std::string hash = slow_copper(rig);
  rig.now += kHour;
  device.wait();
  Device unpatched = device;
  const auto reply = device.commit();
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  CHECK(reply.head().content_hash() == hash);
  CHECK(rig.create("bo").content_hash() == hash);

  // A device that goes on under the old pack is told to update, and is not called a cheat.
  rig.now += kHour;
  unpatched.wait();
  v1::CommitSaveRequest request = unpatched.commit_request();
  request.set_counter(reply.head().counter());
  CHECK(must(rig.call<v1::CommitSaveResponse>(request)).outcome() ==
        v1::COMMIT_OUTCOME_UPDATE_REQUIRED);

  v1::GetContentRequest get;
  get.set_game("idle");
  const auto pack = must(rig.call<v1::GetContentResponse>(get));
  CHECK(pack.content_hash() == hash);
  CHECK(pack.files_size() == std::ssize(must(rig.library().rules("idle"))->builtin_files()));
  CHECK(rig.audit().empty());
}

TEST_CASE("an old pack is judged until the last moment of its grace") {
  Rig rig(GENERATE(dialects()), {.grace_ms = kHour});
  Device in_time = miner(rig, "ada");
  Device late = miner(rig, "bo");
  const std::string hash = slow_copper(rig);
  rig.now += kHour;
  in_time.wait();
  CHECK(in_time.commit().verdict() == v1::VERDICT_ACCEPTED);
  rig.now += 100;
  late.wait();
  const auto refused = late.commit();
  CHECK(refused.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED);
  CHECK(refused.verdict() == v1::VERDICT_UNSPECIFIED);
  CHECK(must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("bo"))).head().content_hash() ==
        hash);
}

TEST_CASE("time away is split at the activation, under one cap") {
  Rig rig(GENERATE(dialects()));
  miner(rig, "ada");
  rig.now += 9 * kHour;
  const std::string hash = slow_copper(rig);
  rig.now += kHour;
  const auto reply = must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada")));
  REQUIRE(reply.legs_size() == 2);
  CHECK(reply.legs(0).ticks() == 108'000);
  CHECK(reply.legs(1).ticks() == 36'000);
  CHECK(reply.legs(1).content_hash() == hash);
  CHECK(reply.legs(1).lost_to_cap().seconds() == int64_t{6} * 3600);
  // 4,909 cycles of 22 ticks and 818 of 44, less a few failures below level 16.
  CHECK(std::stoi(field_of(rig, reply.head(), "bank[copper-ore]")) ==
        Approx(4909 + 818 - 15).margin(15));
  CHECK(rig.audit().empty());
}

TEST_CASE("a save that holds removed content plays on, and nothing of it is lost") {
  Rig rig(GENERATE(dialects()), {.grace_ms = 0});
  const std::string item =
      R"({"id": "pebble", "name": "Pebble", "icon": "reprise/rock", "value": 1},)";
  const std::string with_pebble =
      activate_patch(rig, rig.patch_request("items.json", "[", "[" + item));
  Device device(rig, "ada", rig.create("ada"));
  Device other(rig, "bo", rig.create("bo"));
  const std::string pebbles = R"({"grant": {"items": [{"item": "pebble", "qty": 3}]}})";
  must(rig.call<v1::SendServerCommandResponse>(rig.send_request("ada", pebbles)));
  must(rig.call<v1::SendServerCommandResponse>(rig.send_request("bo", pebbles)));
  device.commit();
  slow_copper(rig);

  CHECK(other.commit().server_commands().empty());
  CHECK(must(rig.call<v1::GetSaveResponse>(rig.request_for<v1::GetSaveRequest>("bo")))
            .waiting_command_count() == 1);
  rig.now += kHour;
  const auto reply = device.commit();
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  CHECK_THAT(reply.upgrade_error(), Catch::Contains("pebble"));
  CHECK(reply.head().content_hash() == with_pebble);
  CHECK(field_of(rig, reply.head(), "bank[pebble]") == "3");
}

TEST_CASE("a patch can be set for up to 30 days ahead, and waits until then") {
  Rig rig(GENERATE(dialects()));
  const auto patch = rig.patch_request("rocks.json", "22", "23");
  const std::string hash = must(rig.call<v1::PutContentResponse>(patch)).content_hash();
  const auto activate_in = [&](int64_t ms) {
    v1::ActivateContentRequest request = rig.activate_request(hash);
    set_millis(*request.mutable_start_time(), rig.now + ms);
    return rig.call<v1::ActivateContentResponse>(request);
  };
  CHECK((code_of(activate_in((30 * kDayMs) + 1)) == ErrorCode::kTooLarge));
  CHECK(must(activate_in(30 * kDayMs)).rules_version() ==
        must(rig.library().rules("idle"))->info().rules_version);
  CHECK(rig.create("ada").content_hash() != hash);
  rig.now += 30 * kDayMs;
  CHECK(rig.create("bo").content_hash() == hash);
}

TEST_CASE("a pack with problems is refused") {
  Rig rig(GENERATE(dialects()));
  CHECK_THAT(why(rig.call<v1::PutContentResponse>(
                 rig.patch_request("rocks.json", "copper-ore", "coper-ore"))),
             Catch::Contains("rocks.json"));
  v1::PutContentRequest escaping = rig.patch_request("rocks.json", "22", "23");
  escaping.add_files()->set_name("../elsewhere");
  CHECK_THAT(why(rig.call<v1::PutContentResponse>(escaping)), Catch::Contains("plain path"));
  CHECK((code_of(rig.call<v1::ActivateContentResponse>(rig.activate_request("0123456789abcdef"))) ==
         ErrorCode::kNotFound));
}

TEST_CASE("play from before a patch is judged under its own pack, however late it comes") {
  Rig rig(GENERATE(dialects()));
  Device device = miner(rig, "ada");
  const std::string own = device.runner().pack()->hash;
  rig.now += 3 * kHour;
  device.wait();
  device.give(kChop);
  rig.now += 2 * kHour;
  const std::string hash = rig.patch_xp(21);
  rig.now += 25 * kHour;
  const auto reply = device.commit();
  CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
  CHECK(field_of(rig, reply.head(), "action.activity") == "pine-stand");
  // The save has not reached the patch's time, and more of its log may follow.
  CHECK(reply.head().content_hash() == own);
  CHECK(must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada"))).head().content_hash() ==
        hash);
}

TEST_CASE("play past a patch's grace is run under the patch, and what it refuses is handed back") {
  Rig rig(GENERATE(dialects()), {.grace_ms = kHour});
  Device device = miner(rig, "ada");
  const std::string hash = slow_copper(rig);
  rig.now += 2 * kHour;
  device.wait();
  // Two hours of 22 ticks a cycle are 3,272. One of 22 and one of 44 are 2,454.
  device.give(R"({"sell": {"item": "copper-ore", "qty": 3000}})");
  device.give(kChop);
  const v1::CommitSaveRequest request = device.commit_request();
  const auto reply = must(rig.call<v1::CommitSaveResponse>(request));
  CHECK(reply.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED);
  CHECK(reply.head().content_hash() == hash);
  CHECK(reply.head().tick() == 72'000);
  CHECK(std::stoi(field_of(rig, reply.head(), "bank[copper-ore]")) == Approx(2454 - 15).margin(15));
  CHECK(field_of(rig, reply.head(), "action.activity") == "pine-stand");
  REQUIRE(reply.handed_back_size() == 1);
  CHECK_THAT(reply.handed_back(0).command(), Catch::Contains("sell"));
  CHECK(rig.claims().empty());
  CHECK(rig.claims(v1::CLAIM_KIND_HANDED_BACK).size() == 1);
  CHECK(must(rig.call<v1::CommitSaveResponse>(request)).SerializeAsString() ==
        reply.SerializeAsString());
  CHECK(rig.audit().empty());
}

TEST_CASE("play that arrives after a fix is run under it, whenever it was stamped") {
  Rig rig(GENERATE(dialects()));
  const bool is_fix = GENERATE(false, true);
  Device device(rig, "ada", rig.create("ada"));
  device.give(kMine);
  rig.now += 60 * kSecond;
  device.wait();
  rig.now += kSecond;
  rig.patch_xp(2, is_fix);
  const v1::Head head = device.commit().head();
  const int ore = std::stoi(field_of(rig, head, "bank[copper-ore]"));
  REQUIRE(ore > 20);
  CHECK(std::stoi(field_of(rig, head, "xpTenths[mining]")) == ore * (is_fix ? 20 : 200));
}

TEST_CASE("time away earns nothing under a pack that a fix has replaced") {
  Rig rig(GENERATE(dialects()));
  miner(rig, "ada");
  rig.now += kHour;
  rig.patch_xp(20'000);
  rig.now += kHour;
  const std::string fixed = rig.patch_xp(21, true);
  rig.now += kHour;
  const auto reply = must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada")));
  REQUIRE(reply.legs_size() == 1);
  CHECK(reply.legs(0).content_hash() == fixed);
  CHECK(reply.legs(0).ticks() == 108'000);
}

TEST_CASE("calling every commit a slice puts off no patch or refund for more than a day") {
  Rig rig(GENERATE(dialects()));
  must(pin_rules(*rig.store.connect(), "gen1", 1));
  const v1::Head first = rig.create("ada", "gen1");
  v1::ActivateContentRequest rules = rig.activate_request("");
  rules.set_game("gen1");
  must(rig.call<v1::ActivateContentResponse>(rules));
  rig.create("bo");
  must(rig.call<v1::SendServerCommandResponse>(
      rig.send_request("bo", R"({"revoke": {"coins": 9}})")));
  const auto slice = [&](const std::string& player) {
    v1::CommitSaveRequest request = Device(rig, player, rig.head_of(player)).commit_request();
    request.set_partial(true);
    return must(rig.call<v1::CommitSaveResponse>(request));
  };
  for (const bool is_overdue : {false, true}) {
    rig.now += 13 * kHour;
    CHECK(slice("ada").head().rules_version() == first.rules_version() + (is_overdue ? 1 : 0));
    CHECK(slice("bo").server_commands_size() == (is_overdue ? 1 : 0));
  }
}

TEST_CASE("in a game with no clock, the first slice after a patch keeps its rules however late") {
  Rig rig(GENERATE(dialects()));
  must(pin_rules(*rig.store.connect(), "gen1", 1));
  const v1::Head first = rig.create("ada", "gen1");
  rig.now += kHour;
  v1::ActivateContentRequest rules = rig.activate_request("");
  rules.set_game("gen1");
  must(rig.call<v1::ActivateContentResponse>(rules));
  rig.now += 3 * kDayMs;
  for (const uint32_t moves : {0U, 1U}) {
    v1::CommitSaveRequest request = Device(rig, "ada", rig.head_of("ada")).commit_request();
    request.set_partial(true);
    const auto reply = must(rig.call<v1::CommitSaveResponse>(request));
    CHECK(reply.verdict() == v1::VERDICT_ACCEPTED);
    CHECK(reply.head().rules_version() == first.rules_version() + moves);
  }
}

TEST_CASE("a retry gets the first outcome, whether or not it says that it is a slice") {
  Rig rig(GENERATE(dialects()));
  Device device = miner(rig, "ada");
  rig.now += kSecond;
  const std::string hash = rig.patch_xp(21);
  must(rig.call<v1::SendServerCommandResponse>(
      rig.send_request("ada", R"({"grant": {"coins": 9}})")));
  const bool is_slice = GENERATE(false, true);
  v1::CommitSaveRequest request = device.commit_request();
  request.set_partial(is_slice);
  const auto first = must(rig.call<v1::CommitSaveResponse>(request));
  CHECK((first.head().content_hash() == hash) == !is_slice);
  CHECK(first.server_commands_size() == (is_slice ? 0 : 1));
  request.set_partial(!is_slice);
  CHECK(must(rig.call<v1::CommitSaveResponse>(request)).DebugString() == first.DebugString());
}

TEST_CASE("a patch that comes and goes during an absence counts for its time, once") {
  Rig rig(GENERATE(dialects()));
  const std::string own = miner(rig, "ada").runner().pack()->hash;
  Device online = miner(rig, "bo");
  rig.now += kHour;
  const std::string weekend = rig.patch_xp(40);
  rig.now += kHour;
  must(rig.call<v1::ActivateContentResponse>(rig.activate_request(own)));
  rig.now += kHour / 2;
  const auto legs = [&] {
    std::string told;
    const auto reply = must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada")));
    for (const v1::Leg& leg : reply.legs())
      told += cat(leg.content_hash() == weekend ? "patch " : "own ", leg.ticks(), ';');
    return told;
  };
  CHECK(legs() == "own 36000;patch 36000;own 18000;");
  CHECK(legs() == "own 0;");

  // A device that never heard of it has played under the pack that is in force.
  rig.now += 2 * kDayMs;
  must(online.runner().run_to(Tick{100'000}));
  CHECK(online.commit().verdict() == v1::VERDICT_ACCEPTED);
  CHECK(rig.audit().empty());
}

TEST_CASE("a scheduled patch blocks no hotfix, and can be listed and cancelled") {
  Rig rig(GENERATE(dialects()));
  const auto season =
      must(rig.call<v1::PutContentResponse>(rig.patch_request("rocks.json", "22", "23")));
  v1::ActivateContentRequest schedule = rig.activate_request(season.content_hash());
  set_millis(*schedule.mutable_start_time(), rig.now + (14 * kDayMs));
  const int64_t number = must(rig.call<v1::ActivateContentResponse>(schedule)).number();
  rig.now += kHour;
  const std::string hotfix = rig.patch_xp(21);
  CHECK(rig.create("ada").content_hash() == hotfix);

  v1::ListActivationsRequest list;
  list.set_game("idle");
  const auto listed = must(rig.call<v1::ListActivationsResponse>(list));
  REQUIRE((listed.started_size() == 2 && listed.scheduled_size() == 1));
  CHECK(listed.started(1).content_hash() == hotfix);
  CHECK(listed.scheduled(0).number() == number);

  v1::CancelActivationRequest cancel;
  cancel.set_game("idle");
  cancel.set_number(listed.started(1).number());
  CHECK_THAT(why(rig.call<v1::CancelActivationResponse>(cancel)), Catch::Contains("took effect"));
  cancel.set_number(-1);
  CHECK_THAT(why(rig.call<v1::CancelActivationResponse>(cancel)),
             Catch::Contains("number: it is negative"));
  cancel.set_number(number);
  const bool cancels = GENERATE(false, true);
  if (cancels) must(rig.call<v1::CancelActivationResponse>(cancel));
  rig.now += 15 * kDayMs;
  CHECK(must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada"))).head().content_hash() ==
        (cancels ? hotfix : season.content_hash()));

  v1::ActivateContentRequest past = rig.activate_request(hotfix);
  set_millis(*past.mutable_start_time(), kNewYear);
  CHECK_THAT(why(rig.call<v1::ActivateContentResponse>(past)), Catch::Contains("later than that"));
}

TEST_CASE("a patch of content keeps the rules that are in force at its time") {
  Rig rig(Dialect::kSqlite);
  must(pin_rules(*rig.store.connect(), "idle", 1));
  const auto stored =
      must(rig.call<v1::PutContentResponse>(rig.patch_request("rocks.json", "22", "23")));
  CHECK(stored.rules_version() == 1);
  CHECK(stored.newer_rules_version() == 2);
  const auto activate = [&](const std::string& hash, int64_t days) {
    v1::ActivateContentRequest request = rig.activate_request(hash);
    set_millis(*request.mutable_start_time(), rig.now + (days * kDayMs));
    return rig.call<v1::ActivateContentResponse>(request);
  };
  CHECK(must(activate("", 7)).rules_version() == 2);
  const auto hotfix = must(activate(stored.content_hash(), 0));
  CHECK(hotfix.rules_version() == 1);
  CHECK(hotfix.newer_rules_version() == 2);
  CHECK(!hotfix.unchanged());
  CHECK(rig.create("ada").rules_version() == 1);
  CHECK(must(activate(stored.content_hash(), 8)).rules_version() == 2);
  CHECK(must(activate("", 9)).unchanged());

  CHECK(must(activate(stored.content_hash(), 2)).rules_version() == 1);
  CHECK_THAT(why(activate("", 1)), Catch::Contains("schedule its patch again"));
}

TEST_CASE("a retry of an activation that release 1.0.0 made gets its first reply") {
  Rig rig(Dialect::kSqlite);
  must(pin_rules(*rig.store.connect(), "idle", 1));
  const v1::ActivateContentRequest request = rig.activate_request(
      must(rig.call<v1::PutContentResponse>(rig.patch_request("rocks.json", "22", "23")))
          .content_hash());
  const auto first = must(rig.call<v1::ActivateContentResponse>(request));
  const std::string with_no_number = encode(WriteResult{.now = rig.now});
  must(rig.store.connect()->run("UPDATE requests SET outcome = $1", {Blob{with_no_number}}));
  rig.now += kMinute;
  must(rig.call<v1::ActivateContentResponse>(rig.activate_request("")));
  const auto again = must(rig.call<v1::ActivateContentResponse>(request));
  CHECK(again.rules_version() == 1);
  CHECK(again.number() == first.number());
}

TEST_CASE("a store keeps its rules until newer ones are activated, and never goes back") {
  Rig rig(GENERATE(dialects()));
  v1::ActivateContentRequest old_rules = rig.activate_request("");
  old_rules.set_rules_version(1);
  const bool is_pinned = GENERATE(false, true);
  if (is_pinned) must(pin_rules(*rig.store.connect(), "idle", 1));
  if (!is_pinned) must(rig.call<v1::ActivateContentResponse>(old_rules));
  Device device = miner(rig, "ada");
  rig.now += 60 * kSecond;
  device.wait();
  const v1::Head before = device.commit().head();
  CHECK(before.rules_version() == 1);

  CHECK(must(rig.call<v1::ActivateContentResponse>(rig.activate_request(""))).rules_version() == 2);
  const auto moved = device.commit();
  CHECK(moved.verdict() == v1::VERDICT_ACCEPTED);
  CHECK(moved.head().rules_version() == 2);
  CHECK(field_of(rig, moved.head(), "bank[copper-ore]") ==
        field_of(rig, before, "bank[copper-ore]"));
  CHECK(rig.create("bo").rules_version() == 2);
  old_rules.set_request_id(rig.next_id());
  CHECK_THAT(why(rig.call<v1::ActivateContentResponse>(old_rules)), Catch::Contains("older rules"));
  CHECK(rig.audit().empty());
}

}  // namespace
}  // namespace reprise::test
