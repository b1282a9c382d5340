// The service's speed on loopback, beside a bare gRPC echo and the store's bare write in the same
// run. The client shares the process with the server. Things compared take turns and each keeps
// its best, so that a busy moment favours none.
#include <map>

#include "replay/run/bot.h"
#include "service/games/ring/bout_message.h"
#include "service/rpc/server.h"
#include "tests/bench/bench.h"
#include "tests/bench/service/driver.h"
#include "tests/bench/service/requests.h"
#include "tests/bench/service/scratch_register.h"

namespace reprise::bench {
namespace {

constexpr size_t kInFlight = 64;
constexpr int kTurns = 3;

class Results {
 public:
  void add(const std::string& name, Measured measured, double items = 1) {
    measured.rate *= items;
    best_[name] = std::ranges::max(best_[name], measured, {}, &Measured::rate);
  }

  void report(benchmark::State& state) const {
    for (const auto& [name, measured] : best_) {
      state.counters[name] = measured.rate;
      state.counters[name + "_p50_ms"] = measured.p50_ms;
      state.counters[name + "_p99_ms"] = measured.p99_ms;
      state.counters[name + "_cpu_us"] = measured.cpu_us;
    }
  }

 private:
  std::map<std::string, Measured> best_;
};

Measured drive(const std::string& address, const std::string& method,
               std::span<const std::string> requests, size_t count, size_t in_flight = kInFlight) {
  return Driver(address, method, requests, count, in_flight).run();
}

v1::ResolveBoutRequest top_bout(uint32_t seed) {
  v1::ResolveBoutRequest request;
  request.set_seed(seed);
  *request.mutable_caller() = *request.mutable_called() = fighter_message(kTopFighter);
  return request;
}

void loopback_simulator(benchmark::State& state) {
  Simulator sim;
  must(sim.add_builtin_games());
  Methods methods;
  add_simulator_methods(sim, builtin_extensions(), methods);
  const std::unique_ptr<Server> server = must(Server::start(methods, {"127.0.0.1:0"}));
  const std::string ours = server->address();
  Echo echo;
  int port = 0;
  const std::unique_ptr<grpc::Server> echo_server =
      grpc::ServerBuilder()
          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
          .RegisterCallbackGenericService(&echo)
          .BuildAndStart();
  const std::string bare = cat("127.0.0.1:", port);

  const std::array bout = {top_bout(1).SerializeAsString()};
  const std::array verify = {verify_request(late_idle_play()).SerializeAsString()};
  v1::BatchResolveBoutsRequest batch;
  for (uint32_t seed = 0; seed < 1000; ++seed) *batch.add_requests() = top_bout(seed);
  const std::array with_blows = {batch.SerializeAsString()};
  for (v1::ResolveBoutRequest& request : *batch.mutable_requests()) request.set_omit_blows(true);
  const std::array without_blows = {batch.SerializeAsString()};

  Results results;
  for ([[maybe_unused]] auto iteration : state) {
    results.add("echo_bout", drive(bare, "Echo/Echo", bout, 5000));
    results.add("bout", drive(ours, "Simulator/ResolveBout", bout, 5000));
    results.add("echo_verify", drive(bare, "Echo/Echo", verify, 3000));
    results.add("verify", drive(ours, "Simulator/VerifySave", verify, 3000));
    results.add("batch", drive(ours, "Simulator/BatchResolveBouts", with_blows, 150, 4), 1000);
    results.add("batch_no_blows", drive(ours, "Simulator/BatchResolveBouts", without_blows, 300, 4),
                1000);
  }
  results.report(state);
  state.counters["verify_bytes"] = static_cast<double>(verify[0].size());
}
BENCHMARK(loopback_simulator)->Iterations(kTurns);

// A register of players a week into the idle game, who commit ten seconds of play at a time.
class BusyRegister : ScratchRegister {
 public:
  explicit BusyRegister(size_t players) : players_(players) {
    constexpr uint64_t kKinds = 50;
    std::vector<Runner> veterans;
    for (uint64_t seed = 0; seed < kKinds; ++seed) {
      veterans.push_back(
          must(Runner::start(must(sim.library.pack("idle")), seed, "", {}, kNoLimit)));
      must(play_bot(veterans.back(), seed, Tick{int64_t{7} * 864'000}, nullptr));
    }
    for (size_t added = 0; added < players;) {
      must(reg->store->write([&](Sql& sql) -> Status {
        for (const size_t end = added + 5000; added < end; ++added) {
          const Runner& runner = veterans[added % kKinds];
          const Player player{.id = name_of(added),
                              .game = "idle",
                              .joined = static_cast<int64_t>(added),
                              .head = must(runner.snapshot())};
          REPRISE_TRY(
              add_player(sql, player, {.change = Change::kImported}, must(runner.scores())));
          REPRISE_TRY(reg->hooks_for("idle")->joined(
              sql, {player.id, *runner.pack(), player.head.state->data, 0, time_of(runner)}));
        }
        return {};
      }));
    }
    // As many threads as `reprise serve` gives SQLite.
    server_ = must(Server::start(methods, {"127.0.0.1:0", {.store_threads = 64}}));
  }

  // The next commit of so many players, spread over all.
  std::vector<v1::CommitSaveRequest> next_commits(size_t count) {
    std::vector<v1::CommitSaveRequest> requests(count);
    for (v1::CommitSaveRequest& request : requests) {
      request.set_player(name_of(++sent_ * 7919 % players_));
      request.set_request_id(to_base64(digest({cat(sent_)})));
      request.set_device("phone");
      Save save = must(reg->store->get<Player>([&](Sql& sql) {
                    return read_player(sql, request.player());
                  })).head;
      Runner runner = must(reg->load(save, kNoLimit));
      const int64_t now = time_of(runner) + 10'000;
      CommandLog log;
      must(play_bot(runner, 1, last_tick_by(runner, now), &log));
      request.set_counter(save.counter);
      request.mutable_log()->set_data(encode(log));
      request.mutable_claim()->set_data(encode(must(runner.snapshot())));
      set_millis(*request.mutable_now(), now);
    }
    return requests;
  }

  Measured commit(std::span<const v1::CommitSaveRequest> requests, size_t in_flight) {
    std::vector<std::string> sent;
    for (const v1::CommitSaveRequest& request : requests)
      sent.push_back(request.SerializeAsString());
    return drive(server_->address(), "Register/CommitSave", sent, sent.size(), in_flight);
  }

  // The same saves into a table with nothing else to it, as many to a transaction as there are
  // commits in flight.
  Measured write_bare(std::span<const v1::CommitSaveRequest> requests) {
    must(reg->store->write([](Sql& sql) {
      return sql.run("CREATE TABLE IF NOT EXISTS bare (id TEXT PRIMARY KEY, head BYTEA)")
          .map([](int64_t /*rows*/) {});
    }));
    const Steady::time_point began = Steady::now();
    for (size_t next = 0; next < requests.size();) {
      must(reg->store->write([&](Sql& sql) -> Status {
        for (const size_t end = std::min(next + kInFlight, requests.size()); next < end; ++next) {
          REPRISE_TRY(
              sql.run("INSERT INTO bare VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET head = $2",
                      {requests[next].player(), Blob{requests[next].claim().data()}}));
        }
        return {};
      }));
    }
    return {static_cast<double>(requests.size()) /
            std::chrono::duration<double>(Steady::now() - began).count()};
  }

  [[nodiscard]] bool all_were_accepted() const {
    return number("SELECT COUNT(*) FROM history") == static_cast<double>(players_ + sent_) &&
           number("SELECT COUNT(*) FROM failed_claims") == 0;
  }

  [[nodiscard]] double commits() const { return static_cast<double>(sent_); }

  [[nodiscard]] double number(std::string_view statement) const {
    return static_cast<double>(
        must(reg->store->get<int64_t>([&](Sql& sql) { return sql.number(statement); })));
  }

  // On disk, with its indexes.
  [[nodiscard]] double bytes_of(std::string_view table) const {
    return number(
        cat("SELECT SUM(pgsize) FROM dbstat JOIN sqlite_schema USING (name) "
            "WHERE tbl_name = '",
            table, "'"));
  }

 private:
  static std::string name_of(size_t player) { return cat("player-", player); }

  size_t players_;
  size_t sent_ = 0;
  std::unique_ptr<Server> server_;
};

void loopback_commits(benchmark::State& state) {
  constexpr size_t kCommitsATurn = 2000;
  BusyRegister busy(static_cast<size_t>(state.range(0)));
  const auto players = static_cast<double>(state.range(0));
  const double history_before = busy.bytes_of("history");
  Results results;
  for ([[maybe_unused]] auto iteration : state) {
    const std::vector<v1::CommitSaveRequest> requests = busy.next_commits(kCommitsATurn);
    results.add("commit", busy.commit(requests, kInFlight));
    results.add("bare", busy.write_bare(requests));
    results.add("lone_commit", busy.commit(busy.next_commits(150), 1));
  }
  if (!busy.all_were_accepted()) state.SkipWithError("a commit was not accepted");
  results.report(state);
  const double checkpoint = busy.bytes_of("checkpoints") / players;
  state.counters["player_bytes"] =
      checkpoint + ((busy.bytes_of("players") + busy.bytes_of("scores") + busy.bytes_of("dealers") +
                     history_before) /
                    players);
  state.counters["commit_bytes"] = ((busy.bytes_of("history") - history_before) / busy.commits()) +
                                   (checkpoint / kCheckpointGap);
  state.counters["request_id_bytes"] = busy.bytes_of("requests") / busy.commits();
}
BENCHMARK(loopback_commits)->Arg(10'000)->Arg(100'000)->Iterations(kTurns);

}  // namespace
}  // namespace reprise::bench
