// Late logs, wrong clocks and second devices: what an honest player must not lose by.
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

// A new hero's cap is 4 hours, at 10 ticks a second.
constexpr int64_t kHourTicks = 36'000;

v1::Head caught_up(Rig& rig, const std::string& device = "phone") {
  return must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada", device))).head();
}

TEST_CASE("ten hours with no connection are accepted, whole or in slices") {
  Rig rig(GENERATE(dialects()));
  const int hours_a_commit = GENERATE(10, 3, 1);
  Device device(rig, "ada", rig.create("ada"));
  rig.now += 10 * kHour;
  for (int hour = 1; hour <= 10; ++hour) {
    if (hour % 3 == 1) device.give(hour % 2 == 0 ? kChop : kMine);
    must(device.runner().run_to(Tick{hour * kHourTicks}));
    if (hour % hours_a_commit == 0 || hour == 10)
      REQUIRE(device.commit().verdict() == v1::VERDICT_ACCEPTED);
  }
  CHECK(caught_up(rig).tick() == 10 * kHourTicks);
  CHECK(rig.claims(v1::CLAIM_KIND_CUT).empty());

  int64_t unconnected = 0;
  const auto history =
      must(rig.call<v1::ListHistoryResponse>(rig.request_for<v1::ListHistoryRequest>("ada")));
  for (const v1::HistoryEntry& entry : history.entries())
    unconnected += entry.unconnected().seconds();
  CHECK(unconnected == 36'000);
  CHECK(rig.audit().empty());
}

TEST_CASE("slices that were made ahead all hold, though a purchase and new rules wait") {
  Rig rig(GENERATE(dialects()));
  must(pin_rules(*rig.store.connect(), "idle", 1));
  Device device = miner(rig, "ada");
  rig.now += kHour;
  must(rig.call<v1::ActivateContentResponse>(rig.activate_request("")));
  must(rig.call<v1::SendServerCommandResponse>(
      rig.send_request("ada", R"({"grant": {"coins": 9}})")));
  rig.now += 2 * kHour;
  const bool says_partial = GENERATE(false, true);
  v1::CommitSaveResponse reply;
  for (const int64_t hours : {2, 3}) {
    must(device.runner().run_to(Tick{hours * kHourTicks}));
    device.log().commands.clear();
    device.give(kSellOre);
    v1::CommitSaveRequest request = device.commit_request();
    request.set_counter(rig.head_of("ada").counter());
    request.set_partial(says_partial && hours == 2);
    reply = must(rig.call<v1::CommitSaveResponse>(request));
  }
  // A device that does not say so is moved on early, and is then only out of date.
  CHECK(reply.verdict() == (says_partial ? v1::VERDICT_ACCEPTED : v1::VERDICT_UNSPECIFIED));
  CHECK(reply.server_commands_size() == (says_partial ? 1 : 0));
  CHECK(reply.head().rules_version() == 2);
  CHECK(field_of(rig, reply.head(), "stats.sold") == "2");
  CHECK(rig.claims().empty());
}

TEST_CASE("one commit by a clock that is hours ahead costs no later absence") {
  Rig rig(GENERATE(dialects()));
  Device device = miner(rig, "ada");
  rig.now += 20 * kHour;
  device.commit();
  rig.now -= 20 * kHour;
  if (GENERATE(false, true))
    must(rig.call<v1::RestorePlayerResponse>(rig.request_for<v1::RestorePlayerRequest>("ada")));
  rig.now += 3 * kHour;
  CHECK(caught_up(rig).tick() == 3 * kHourTicks);
}

TEST_CASE("a retry of a commit that an earlier release cut is told what was left out") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  Device as_cut = device;
  for (Device* one : {&device, &as_cut}) one->give(kMine);
  rig.now += kHour;
  device.wait();
  device.give(kChop);
  const v1::CommitSaveRequest request = device.commit_request();
  as_cut.commit();
  // The rows that it left: an entry with no mark, and the request's id.
  const std::unique_ptr<Sql> sql = rig.store.connect();
  HistoryEntry entry = must(read_history(*sql, "ada", 1, 1)).at(0);
  entry.request = 0;
  entry.verdict = Verdict::kAheadOfClock;
  must(replace_history(*sql, "ada", entry));
  must(must(RequestId::of(request)).row({1, rig.now}).claim(*sql, rig.now));

  const auto reply = must(rig.call<v1::CommitSaveResponse>(request));
  CHECK(reply.verdict() == v1::VERDICT_AHEAD_OF_CLOCK);
  CHECK(reply.head().tick() == 0);
  REQUIRE(reply.handed_back_size() == 1);
  CHECK(reply.handed_back(0).index() == 1);
}

TEST_CASE("a week with nobody there earns one cap, however it is sliced") {
  Rig rig(GENERATE(dialects()));
  Device device = miner(rig, "ada");
  rig.now += 7 * kDayMs;
  const int slices = GENERATE(3, 20);
  for (int slice = 0; slice < slices; ++slice) {
    must(device.runner().run_to(device.runner().tick() + Tick{kHourTicks}));
    CHECK(device.commit().verdict() ==
          (slice < 4 ? v1::VERDICT_ACCEPTED : v1::VERDICT_AHEAD_OF_CLOCK));
  }
  // With the tolerance, if it was cut.
  CHECK(caught_up(rig).tick() == (4 * kHourTicks) + (slices > 4 ? 50 : 0));
}

TEST_CASE("two hours of a real-time game are accepted, and input past a cut is handed back") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada", "mossvale"));
  const int64_t hour = int64_t{3600} * device.runner().info().ticks_per_second;
  rig.now += 2 * kHour;
  device.log().marks = {Tick{hour / 2}, Tick{hour}, Tick{hour * 3 / 2}};
  must(device.runner().run_to(Tick{2 * hour}));
  CHECK(device.commit().verdict() == v1::VERDICT_ACCEPTED);

  must(device.runner().run_to(Tick{3 * hour}));
  device.give(R"({"move": {}})");
  const auto reply = device.commit();
  CHECK(reply.verdict() == v1::VERDICT_AHEAD_OF_CLOCK);
  CHECK(reply.carried_count() == 0);
  REQUIRE(reply.handed_back_size() == 1);
  CHECK_THAT(reply.handed_back(0).reason(), Catch::Contains("the clock allows"));
}

TEST_CASE("when the server's clock steps back, commands are carried and nobody is a cheat") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  rig.now += 60 * kSecond;
  device.wait();
  device.give(kMine);
  rig.now += 60 * kSecond;
  device.wait();
  device.give(kSellOre);
  device.give(kChop);
  rig.now -= kHour;
  const auto reply = device.commit();
  CHECK(reply.verdict() == v1::VERDICT_AHEAD_OF_CLOCK);
  CHECK(reply.head().tick() == 0);
  CHECK(reply.carried_count() == 2);
  REQUIRE(reply.handed_back_size() == 1);
  CHECK(reply.handed_back(0).index() == 1);
  CHECK(field_of(rig, reply.head(), "action.activity") == "pine-stand");
  CHECK(rig.claims().empty());
  CHECK(rig.claims(v1::CLAIM_KIND_CUT).size() == 1);
  CHECK(
      must(rig.call<v1::GetSaveResponse>(rig.request_for<v1::GetSaveRequest>("ada"))).cut_count() ==
      1);
  CHECK(rig.audit().empty());
}

TEST_CASE("a superseded or stale device has its commands handed back, and kept for support") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  Device phone(rig, "ada", caught_up(rig));
  const bool is_superseded = GENERATE(false, true);
  caught_up(rig, is_superseded ? "laptop" : "phone");
  phone.give(kMine);
  const v1::CommitSaveRequest request = phone.commit_request();
  for (int sent = 0; sent < 2; ++sent) {
    const auto reply = must(rig.call<v1::CommitSaveResponse>(request));
    REQUIRE(reply.handed_back_size() == 1);
    CHECK(reply.handed_back(0).command() == "start{activity: copper-vein}");
    CHECK_THAT(reply.handed_back(0).reason(),
               Catch::Contains(is_superseded ? "another device" : "moved on"));
  }
  CHECK(rig.claims().empty());
  const auto kept = rig.claims(v1::CLAIM_KIND_HANDED_BACK);
  REQUIRE(kept.size() == 1);
  CHECK(kept[0].handed_back(0).command() == "start{activity: copper-vein}");
}

TEST_CASE("a time far past the server's clock is refused, and a restore mends one that got in") {
  Rig rig(GENERATE(dialects()));
  miner(rig, "ada");
  v1::CatchUpRequest wrong = rig.catch_up_request("ada");
  set_millis(*wrong.mutable_now(), rig.now + (400 * kDayMs));
  const v1::Head frozen = must(rig.call<v1::CatchUpResponse>(wrong)).head();

  for (Replica& replica : rig.replicas) replica.sim.most_clock_lead = kDayMs;
  wrong.set_request_id(rig.next_id());
  CHECK((code_of(rig.call<v1::CatchUpResponse>(wrong)) == ErrorCode::kTooLarge));
  v1::ActivateContentRequest patch = rig.activate_request("");
  *patch.mutable_now() = wrong.now();
  CHECK_THAT(why(rig.call<v1::ActivateContentResponse>(patch)),
             Catch::Contains("--max-clock-lead"));

  auto restore = rig.request_for<v1::RestorePlayerRequest>("ada");
  restore.set_counter(frozen.counter() - GENERATE(0U, 1U));
  const v1::Head mended = must(rig.call<v1::RestorePlayerResponse>(restore)).head();
  rig.now += kHour;
  CHECK(caught_up(rig).tick() == mended.tick() + kHourTicks);
  CHECK(rig.audit().empty());
}

TEST_CASE("a tie goes to whoever got there first, and hiding does not change that") {
  Rig rig(GENERATE(dialects()));
  Device older(rig, "older", rig.create("older"));
  rig.now += kSecond;
  Device first(rig, "first", rig.create("first"));
  const auto earn = [&](Device& device, const std::string& player) {
    must(rig.call<v1::SendServerCommandResponse>(
        rig.send_request(player, R"({"grant": {"coins": 500}})")));
    rig.now += kSecond;
    device.commit();
  };
  earn(first, "first");
  earn(older, "older");
  first.commit();
  auto hide = rig.request_for<v1::HidePlayerRequest>("first");
  hide.clear_request_id();
  for (const bool hidden : {true, false}) {
    hide.set_hidden(hidden);
    must(rig.call<v1::HidePlayerResponse>(hide));
  }
  auto board = rig.request_for<v1::GetBoardRequest>("older");
  board.set_game("idle");
  board.set_board("wealth");
  board.set_lowest_first(GENERATE(false, true));
  const auto ranked = must(rig.call<v1::GetBoardResponse>(board));
  CHECK(ranked.top(0).player() == "first");
  CHECK(ranked.own().rank() == 2);
}

}  // namespace
}  // namespace reprise::test
