// What one player may cost the rest.
#include "service/register/segments.h"
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

// `count` commands to stop, on the device's own tick.
void stop_often(Device& device, size_t count) {
  device.give(R"({"stop": {}})");
  const LoggedCommand stop = device.log().commands.back();
  device.log().commands.insert(device.log().commands.end(), count - 1, stop);
}

TEST_CASE("a player gives no more commands than the time that they span allows") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  const auto is_taken = [&](int64_t seconds_on, size_t count) {
    Device device(rig, "ada", rig.head_of("ada"));
    must(device.runner().run_to(device.runner().tick() + Tick{seconds_on * 10}));
    stop_often(device, count);
    const auto reply = rig.call<v1::CommitSaveResponse>(device.commit_request());
    if (!reply) CHECK(reply.error().code == ErrorCode::kTooLarge);
    return reply.has_value();
  };
  CHECK_FALSE(is_taken(0, 10'001));
  CHECK(is_taken(0, 10'000));
  CHECK_FALSE(is_taken(0, 1));
  rig.now += 5 * kSecond;
  // Stamps past the clock and its tolerance buy nothing.
  CHECK_FALSE(is_taken(1000, 1001));
  CHECK(is_taken(10, 1000));
  rig.now += kHour;
  must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada")));
  CHECK(is_taken(0, 10'000));
}

TEST_CASE("a padded command is paid for by its size") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  const std::string rename =
      cat(R"({"rename": {"name": "Ada)", std::string(1'000'000, ' '), R"("}})");
  device.give(rename);
  CHECK(device.commit().verdict() == v1::VERDICT_ACCEPTED);
  device.give(rename);
  CHECK(
      (code_of(rig.call<v1::CommitSaveResponse>(device.commit_request())) == ErrorCode::kTooLarge));
}

TEST_CASE("no save is more than one checkpoint's work from a checkpoint") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  for (int i = 0; i < 10; ++i) {
    rig.now += 100 * kSecond;
    device.wait();
    stop_often(device, 10'000);
    REQUIRE(device.commit().verdict() == v1::VERDICT_ACCEPTED);
  }
  // A command is 32 units and its bytes, so 2^20 of them are in every fourth of these commits.
  CHECK(rig.number("SELECT COUNT(*) FROM checkpoints") == 3);
  CHECK(rig.number("SELECT MAX(counter) FROM checkpoints") == 8);
  CHECK(rig.audit().empty());

  int asked = 0;
  const auto rebuilt =
      rebuild_save(*rig.store.connect(), rig.library(), "ada", 7, [&] { return ++asked > 3; });
  CHECK((code_of(rebuilt) == ErrorCode::kCancelled));
  CHECK(asked == 4);
}

TEST_CASE("history is read a few megabytes at a time") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  must(rig.reg().settle_all());
  const std::unique_ptr<Sql> sql = rig.store.connect();
  for (uint64_t counter = 1; counter <= 4; ++counter) {
    const size_t size = counter == 4 ? 5'000'000 : 1'500'000;
    const HistoryEntry entry{.counter = counter, .reason = std::string(size, 'x')};
    must(append_history(*sql, "ada", {&entry, 1}));
  }
  CHECK(must(read_history(*sql, "ada", 1, 100)).size() == 2);
  CHECK(must(read_history(*sql, "ada", 4, 100)).size() == 1);
}

TEST_CASE("a player's evidence is bounded, and keeps their first claim and their latest") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  const auto [claims, size, kept] =
      GENERATE(table<int, size_t, int>({{8, 1'000'000, 4}, {110, 10, 101}}));
  for (int i = 0; i < claims; ++i) {
    v1::CommitSaveRequest request = device.commit_request();
    request.mutable_claim()->set_data(encode(Save{.state_hash = std::string(size, 'x')}));
    device = Device(rig, "ada", must(rig.call<v1::CommitSaveResponse>(request)).head());
  }
  const auto listed = rig.claims();
  REQUIRE(listed.size() == kept);
  CHECK(listed[0].counter() == 1);
  CHECK(std::cmp_equal(listed[kept - 1].counter(), claims));
  CHECK(listed[0].clipped() == (size > 10));
  CHECK(rig.number("SELECT MAX(CAST(LENGTH(summary) AS BIGINT)) FROM failed_claims") < 1000);
}

TEST_CASE("a forgery that does not even read as a save leaves evidence") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  v1::CommitSaveRequest request = device.commit_request();
  request.mutable_claim()->set_json(R"({"tick": 0, "state": {"godMode": true}})");
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
  const auto reply = must(rig.call<v1::CommitSaveResponse>(request));
  CHECK(reply.verdict() == v1::VERDICT_MISMATCH);
  CHECK_THAT(reply.mismatches(0).claimed(), Catch::Contains("godMode"));

  request = Device(rig, "ada", reply.head()).commit_request();
  request.mutable_log()->set_json(R"({"tick": 0, "command": {"win": {}}})");
  CHECK((code_of(rig.call<v1::CommitSaveResponse>(request)) == ErrorCode::kInvalid));
  const auto listed = rig.claims();
  REQUIRE(listed.size() == 2);
  CHECK_THAT(listed[1].error(), Catch::Contains("win"));
}

TEST_CASE("pleading another pack hides no forgery") {
  Rig rig(GENERATE(dialects()));
  Device device(rig, "ada", rig.create("ada"));
  v1::CommitSaveRequest request = device.commit_request();
  const bool is_known = GENERATE(false, true);
  request.set_content_hash(is_known ? rig.patch_xp(21) : "0000000000000000");
  if (is_known)
    request.mutable_log()->set_json(R"({"tick": 0, "command": {"grant": {"coins": 9}}})");
  const auto reply = must(rig.call<v1::CommitSaveResponse>(request));
  CHECK(reply.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED);
  CHECK(field_of(rig, reply.head(), "coins") == "0");
  REQUIRE(rig.claims().size() == 1);
  CHECK_THAT(rig.claims()[0].error(),
             Catch::Contains(is_known ? "server's to give" : "does not have"));
}

}  // namespace
}  // namespace reprise::test
