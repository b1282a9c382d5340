// The log, what a replica remembers of it, and settling.
#include <future>

#include "service/register/compression.h"
#include "service/register/segments.h"
#include "service/register/settler.h"
#include "tests/service/register/harness.h"
#include "tests/support/effort.h"

namespace reprise::test {
namespace {

void play_ten_seconds(Rig& rig, Device& device, int times = 1) {
  for (int i = 0; i < times; ++i) {
    rig.now += 10 * kSecond;
    device.wait();
    REQUIRE(device.commit().verdict() == v1::VERDICT_ACCEPTED);
  }
}

std::vector<Device> miners(Rig& rig, size_t count) {
  std::vector<Device> devices;
  while (devices.size() < count) devices.push_back(miner(rig, cat("miner-", devices.size())));
  return devices;
}

int64_t statements_of(Rig& rig, const std::function<void()>& calls) {
  constexpr int64_t kNever = 1'000'000;
  rig.fault.countdown = kNever;
  calls();
  return kNever - rig.fault.countdown.exchange(0);
}

// Players who do all that can make a remembered head wrong. What they do follows from the seed.
class Regulars {
 public:
  Regulars(Rig& rig, uint64_t seed) : rig_(rig), dice_(Stream{9, seed}) {
    for (const char* name : kNames) devices_.emplace_back(rig, name, rig.create(name));
  }

  void act() {
    rig_.now += dice_.between(0, 20 * kSecond);
    rig_.only_replica = dice_.one_in(4) ? 1 : 0;
    const size_t who = dice_.pick(kNames.size());
    const std::string player = kNames[who];
    switch (dice_.pick(24)) {
      case 0:
        send<v1::CatchUpResponse>(
            rig_.catch_up_request(player, dice_.one_in(3) ? "tablet" : "phone"));
        break;
      case 1:
        send<v1::SendServerCommandResponse>(
            rig_.send_request(player, R"({"grant": {"coins": 1}})"));
        break;
      case 2: restore(player); break;
      case 3: replace(who); break;
      case 4:
        if (dice_.one_in(3)) rig_.patch_xp(21 + patches_++, dice_.one_in(2));
        break;
      case 5: commit_all(); break;
      case 6:
        if (!sent_.empty()) send<v1::CommitSaveResponse>(sent_[dice_.pick(sent_.size())]);
        break;
      case 7:
        send<v1::ListHistoryResponse>(rig_.request_for<v1::ListHistoryRequest>(player));
        break;
      default: take(who, rig_.call<v1::CommitSaveResponse>(next_commit(who)));
    }
  }

 private:
  // PostgreSQL's arrays give these characters a meaning.
  static constexpr std::array kNames = {"ada", "NULL", R"(a "b", {c}\)", " é "};

  template <class Response>
  void send(const Message& request) {
    static_cast<void>(rig_.call<Response>(request));
  }

  v1::CommitSaveRequest next_commit(size_t who) {
    devices_[who].let_bot_play(who);
    v1::CommitSaveRequest request = devices_[who].commit_request();
    if (dice_.one_in(25)) request.mutable_claim()->set_data(encode(Save{.state_hash = "0"}));
    if (dice_.one_in(25) && !sent_.empty()) request.set_request_id(sent_.back().request_id());
    return sent_.emplace_back(std::move(request));
  }

  void take(size_t who, const Result<v1::CommitSaveResponse>& reply) {
    const bool may_go_on = reply && reply->outcome() == v1::COMMIT_OUTCOME_COMMITTED;
    devices_[who] = Device(
        rig_, kNames[who],
        may_go_on
            ? reply->head()
            : must(rig_.call<v1::CatchUpResponse>(rig_.catch_up_request(kNames[who]))).head());
  }

  void commit_all() {
    v1::BatchCommitSavesRequest batch;
    for (size_t who = 0; who < kNames.size(); ++who) {
      *batch.add_requests() = next_commit(who);
      // Which of two gets an id is a race.
      batch.mutable_requests()->rbegin()->set_request_id(rig_.next_id());
    }
    const auto reply = must(rig_.call<v1::BatchCommitSavesResponse>(batch));
    for (size_t who = 0; who < kNames.size(); ++who)
      take(who, reply.results(static_cast<int>(who)).response());
  }

  void restore(const std::string& player) {
    auto request = rig_.request_for<v1::RestorePlayerRequest>(player);
    request.set_counter(dice_.pick(rig_.head_of(player).counter() + 1));
    send<v1::RestorePlayerResponse>(request);
  }

  // The device is not told.
  void replace(size_t who) {
    send<v1::DeletePlayerResponse>(rig_.request_for<v1::DeletePlayerRequest>(kNames[who]));
    rig_.create(kNames[who]);
  }

  Rig& rig_;
  Dice dice_;
  std::vector<Device> devices_;
  std::vector<v1::CommitSaveRequest> sent_;
  int patches_ = 0;
};

TEST_CASE("what is remembered, grouped or settled changes no reply") {
  const Dialect dialect = GENERATE(dialects());
  const uint64_t seed = GENERATE(range(1U, 1 + rounds(2U)));
  const auto run = [&](RegisterOptions options, size_t settles_every) {
    Rig rig(dialect, options);
    rig.settles_every = settles_every;
    rig.transcript.emplace();
    Regulars regulars(rig, seed);
    for (int step = 0; step < rounds(300); ++step) regulars.act();
    CHECK(rig.audit().empty());
    return *rig.transcript;
  };
  const std::vector<std::string> expected = run({.plain = true}, 1);
  for (const auto& [cache_bytes, settles_every] :
       {std::pair<size_t, size_t>{1U << 20U, 0}, {1U << 20U, 11}, {4000, 23}}) {
    const std::vector<std::string> got = run({.head_cache_bytes = cache_bytes}, settles_every);
    REQUIRE(got.size() == expected.size());
    for (size_t i = 0; i < got.size(); ++i) REQUIRE(got[i] == expected[i]);
  }
}

TEST_CASE("on PostgreSQL a commit is one statement, and so is a batch") {
  const Dialect dialect = GENERATE(dialects());
  if (dialect == Dialect::kSqlite) return;
  Rig rig(dialect);
  rig.only_replica = 0;
  std::vector<Device> devices = miners(rig, 40);
  CHECK(statements_of(rig, [&] { play_ten_seconds(rig, devices[0]); }) == 1);
  v1::BatchCommitSavesRequest batch;
  for (Device& device : devices) *batch.add_requests() = device.commit_request();
  CHECK(statements_of(rig, [&] { must(rig.call<v1::BatchCommitSavesResponse>(batch)); }) == 1);
  CHECK(rig.number("SELECT MIN(counter) FROM players") == 2);
}

TEST_CASE("a head that a failover has taken away is not built on, though its bytes come again") {
  Rig rig(GENERATE(dialects()));
  rig.settles_every = 0;
  rig.create("ada");
  const std::unique_ptr<Sql> sql = rig.store.connect();
  must(sql->run("CREATE TABLE standby AS SELECT * FROM players"));
  const auto catch_up = [&](size_t replica, const std::string& device) {
    rig.only_replica = replica;
    return must(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada", device))).head();
  };
  const v1::Head lost = catch_up(0, "phone");
  must(sql->run("DELETE FROM log WHERE counter = 1"));
  must(sql->run("DELETE FROM requests"));
  must(
      sql->run("UPDATE players SET (counter, head_hash, last_record, tail, writer) = (SELECT "
               "counter, head_hash, last_record, tail, writer FROM standby)"));
  REQUIRE(catch_up(1, "tablet").save().data() == lost.save().data());
  rig.only_replica = 0;
  CHECK(Device(rig, "ada", lost).commit().outcome() == v1::COMMIT_OUTCOME_SUPERSEDED);
}

TEST_CASE("a batch makes one player's commits in order, and each has its own result") {
  Rig rig(GENERATE(dialects()));
  Device ada = miner(rig, "ada");
  Device bob = miner(rig, "bob");
  v1::BatchCommitSavesRequest batch;
  const auto add = [&](Device& device, uint64_t counter) -> v1::CommitSaveRequest& {
    rig.now += kSecond;
    device.wait();
    v1::CommitSaveRequest& request = *batch.add_requests() = device.commit_request();
    request.set_counter(counter);
    return request;
  };
  add(ada, 1);
  add(bob, 1).set_device("");
  add(ada, 2);
  add(bob, 2);
  add(bob, 1).set_player("nobody");
  const auto reply = must(rig.call<v1::BatchCommitSavesResponse>(batch));
  std::vector<int> codes;
  for (const auto& result : reply.results()) codes.push_back(result.status().code());
  // INVALID_ARGUMENT is 3, NOT_FOUND 5 and FAILED_PRECONDITION 9.
  CHECK(codes == std::vector{0, 3, 0, 9, 5});
  CHECK(reply.results(2).response().verdict() == v1::VERDICT_ACCEPTED);
  CHECK(rig.head_of("ada").counter() == 3);
  CHECK(rig.head_of("bob").counter() == 1);
  CHECK(must(rig.call<v1::BatchCommitSavesResponse>(batch)).DebugString() == reply.DebugString());

  batch.mutable_requests(2)->clear_request_id();
  CHECK_THAT(why(rig.call<v1::BatchCommitSavesResponse>(batch)),
             Catch::Contains("requests[2].requestId"));
  while (batch.requests_size() <= 1000) batch.add_requests();
  CHECK_THAT(why(rig.call<v1::BatchCommitSavesResponse>(batch)), Catch::Contains("at most 1000"));
}

TEST_CASE("of two commits in one group with one id, or on one head, one is stored") {
  Rig rig(GENERATE(dialects()));
  rig.only_replica = 0;
  Device ada = miner(rig, "ada");
  Device bob = miner(rig, "bob");
  v1::BatchCommitSavesRequest batch;
  for (Device* device : {&ada, &bob}) {
    *batch.add_requests() = device->commit_request();
    batch.mutable_requests()->rbegin()->set_request_id("twice");
  }
  const auto reply = must(rig.call<v1::BatchCommitSavesResponse>(batch));
  CHECK(reply.results(0).response().head().counter() == 2);
  CHECK_THAT(reply.results(1).status().message(), Catch::Contains("a different request"));

  const Player parent = must(read_player(*rig.store.connect(), "bob"));
  NextHead next{parent.head, {.change = Change::kCommitted}};
  ++next.save.counter;
  std::vector<GroupedAppend> twins;
  while (twins.size() < 2) {
    twins.push_back({{parent, next, must(RequestId::of(bob.commit_request()))},
                     must(activations_stamp(*rig.store.connect()))});
  }
  must(rig.reg().appender.write({&twins.front(), &twins.back()}));
  CHECK(twins[0].is_stored);
  CHECK(!twins[1].is_stored);
}

TEST_CASE("settling waits under load for a minute or a full tail, and then empties the log") {
  Rig rig(GENERATE(dialects()));
  rig.settles_every = 0;
  const auto settle_due = [&] {
    int64_t settled = 0;
    must(rig.reg().store->write([&](Sql& sql) -> Status {
      REPRISE_LET(settled, settle_some(sql, rig.now - kLongestUnsettledMs));
      return trim_log(sql).map([](int64_t /*rows*/) {});
    }));
    return settled;
  };
  Device slow = miner(rig, "slow");
  rig.now += 59 * kSecond;
  Device quick = miner(rig, "quick");
  CHECK(settle_due() == 0);
  rig.now += kSecond;
  CHECK(settle_due() == 1);
  CHECK(rig.number("SELECT COUNT(*) FROM log") == 2);
  // Each weighs a little over 4 KiB, and a tail is full at 256.
  for (int i = 0; i < 50; ++i) quick.commit();
  CHECK(settle_due() == 0);
  for (int i = 0; i < 12; ++i) quick.commit();
  CHECK(settle_due() == 1);
  CHECK(rig.number("SELECT COUNT(*) FROM log") == 0);
  CHECK(rig.audit().empty());
}

TEST_CASE("a tail is bounded even where nothing settles") {
  Rig rig(GENERATE(dialects()));
  rig.settles_every = 0;
  Device device = miner(rig, "ada");
  play_ten_seconds(rig, device, 255);
  CHECK(rig.number("SELECT settled FROM players") > 0);
  CHECK(rig.number("SELECT tail_weight FROM players") < kOverdueTail);
  CHECK(rig.audit().empty());
}

TEST_CASE("a checkpoint comes when the entries since the last would be slow to play") {
  Rig rig(Dialect::kSqlite);
  Device device(rig, "ada", rig.create("ada"));
  // One that plays nothing costs 1,024 units, and a checkpoint is due at 2^20.
  for (int i = 0; i < 1030; ++i) device.commit();
  CHECK(rig.number("SELECT SUM(counter) FROM checkpoints") == 1024);
  must(rig.reg().settle_all());
  // Eight runs of 128 are compacted.
  CHECK(rig.number("SELECT COUNT(*) FROM history WHERE counter < 1024") == 8);
  CHECK(rig.audit().empty());
}

TEST_CASE("a retry of the latest commit plays no earlier one, settled or not") {
  Rig rig(GENERATE(dialects()));
  rig.settles_every = 0;
  Device device = miner(rig, "ada");
  play_ten_seconds(rig, device, 3);
  const v1::CommitSaveRequest request = device.commit_request();
  const std::string first = must(rig.call<v1::CommitSaveResponse>(request)).DebugString();
  must(rig.store.connect()->run("DELETE FROM checkpoints"));
  CHECK(must(rig.call<v1::CommitSaveResponse>(request)).DebugString() == first);
  must(rig.reg().settle_all());
  CHECK(must(rig.call<v1::CommitSaveResponse>(request)).DebugString() == first);
}

TEST_CASE("a deleted player leaves no row in the log, settled or not") {
  Rig rig(GENERATE(dialects()));
  rig.settles_every = 0;
  miner(rig, "bob");
  Device device = miner(rig, "ada");
  must(rig.reg().store->write([](Sql& sql) { return settle_player(sql, "ada"); }));
  play_ten_seconds(rig, device, GENERATE(0, 2));
  REQUIRE(rig.number("SELECT COUNT(*) FROM log WHERE player = 'ada'") > 0);
  must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>("ada")));
  CHECK(rig.number("SELECT COUNT(*) FROM log") == 2);
}

TEST_CASE("a damaged tail holds up nobody's settling, and the audit still finds it") {
  Rig rig(GENERATE(dialects()));
  rig.settles_every = 0;
  for (const char* player : {"ada", "bob"}) {
    Device device = miner(rig, player);
    play_ten_seconds(rig, device, 2);
  }
  const auto [edit, finding] = GENERATE(table<std::string, std::string>(
      {{"UPDATE log SET checksum = 1 WHERE player = 'ada' AND counter = 2",
        "ada: history at counter 2: the entry fails its checksum\n"},
       {"DELETE FROM log WHERE player = 'ada' AND counter = 2",
        "ada: history at counter 0: the entry is missing\n"}}));
  must(rig.store.connect()->run(edit));
  rig.restart();
  CHECK(rig.audit() == finding);
  must(rig.reg().settle_all());
  CHECK(rig.number("SELECT COUNT(*) FROM log") == 0);
  CHECK(rig.audit() == finding);
  CHECK(
      (code_of(rig.call<v1::CatchUpResponse>(rig.catch_up_request("ada"))) == ErrorCode::kDamaged));
  CHECK(rig.head_of("bob").counter() == 3);
}

TEST_CASE("commits on two replicas lose nothing while both settle") {
  Rig rig(GENERATE(dialects()));
  rig.settles_every = 5;
  constexpr int kCommits = rounds(60);
  std::vector<Device> devices = miners(rig, 8);
  std::vector<std::future<void>> playing;
  playing.reserve(devices.size());
  for (Device& device : devices) {
    playing.push_back(std::async(std::launch::async, [&] {
      for (int i = 0; i < kCommits; ++i) {
        rig.now += kSecond;
        device.wait();
        device.commit();
      }
    }));
  }
  for (std::future<void>& one : playing) one.get();
  CHECK(rig.number("SELECT MIN(counter) FROM players") == 1 + kCommits);
  CHECK(rig.audit().empty());
}

TEST_CASE("entries come back from their segments as they went in") {
  Rig rig(GENERATE(dialects()));
  rig.create("ada");
  must(rig.reg().settle_all());
  const std::unique_ptr<Sql> sql = rig.store.connect();
  Dice dice(Stream{10, 1});
  const auto any = [&] { return static_cast<int64_t>(dice.draw64() >> dice.pick(64)); };
  std::vector<HistoryEntry> entries;
  for (size_t written = 0; entries.size() < 400;) {
    entries.push_back({.counter = entries.size() + 1,
                       .time = any(),
                       .actions = {LoggedCommand{Tick{any()}, {std::string(dice.pick(300), 'x')}}},
                       .tick = Tick{any()},
                       .state_hash = dice.draw64(),
                       .request = dice.draw64(),
                       .arrived = any(),
                       .parent_context = {.judged_at = any()},
                       .has_checkpoint = dice.one_in(50)});
    if (entries.back().has_checkpoint) must(add_checkpoint(*sql, "ada", entries.back(), "a save"));
    if (!dice.one_in(6) && entries.size() < 400) continue;
    must(append_history(*sql, "ada",
                        std::span(entries).subspan(std::exchange(written, entries.size()))));
  }
  CHECK(rig.number("SELECT COUNT(*) FROM history") < 40);
  entries[200].reason = "changed";
  must(replace_history(*sql, "ada", entries[200]));
  for (int i = 0; i < rounds(60); ++i) {
    const size_t first = i == 0 ? 0 : dice.pick(entries.size());
    const size_t most = i == 0 ? 1000 : 1 + dice.pick(80);
    const std::vector<HistoryEntry> read = must(read_history(*sql, "ada", first + 1, most));
    REQUIRE(read.size() == std::min(most, entries.size() - first));
    for (size_t at = 0; at < read.size(); ++at)
      REQUIRE(encode(read[at]) == encode(entries[first + at]));
  }
}

TEST_CASE("a small change to a save of any size is a small difference") {
  Dice dice(Stream{11, 1});
  std::string base(GENERATE(100U, 9000U, 16'384U, 60'000U, 65'536U, 70'000U, 4'000'000U), '\0');
  for (char& byte : base) byte = static_cast<char>(dice.draw64());
  std::string changed = base;
  changed.insert(base.size() / 3, "more");
  changed.erase(base.size() / 2, 5);
  const std::string delta = compress_against(changed, base);
  CHECK(delta.size() < 200 + (base.size() / 1000));
  CHECK((decompress(delta, base) == changed));
  CHECK(!decompress(delta.substr(0, delta.size() - 1), base));
}

TEST_CASE("the cache drops whoever was used longest ago") {
  HeadCache cache(35'000);
  const auto keep = [&](const char* id, size_t bytes) {
    cache.keep({.id = id, .head_bytes = std::string(bytes, 'x')});
  };
  for (const char* id : {"a", "b", "c", "c"}) keep(id, 10'000);
  CHECK(cache.find("a"));
  keep("d", 10'000);
  keep("c", 40'000);
  std::string kept;
  for (const char* id : {"a", "b", "c", "d"}) kept += cache.find(id) ? id : "";
  CHECK(kept == "ad");
}

}  // namespace
}  // namespace reprise::test
