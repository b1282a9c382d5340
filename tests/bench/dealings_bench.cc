// Call-outs against plain commits, and the ring's lists, in a register of 100,000 players. It is a
// temporary SQLite file, unless REPRISE_BENCH_STORE names an empty store.
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <filesystem>

#include "replay/import.h"
#include "reprise/testing.h"
#include "service/dealings/dealer.h"
#include "service/dealings/dealings.h"
#include "tests/dealings/old_save.h"

namespace reprise::bench {
namespace {

using test::must;

constexpr int64_t kRingPlayers = 100'000;
constexpr int64_t kRingNow = 1'767'225'600'000;
constexpr int kWritesEach = 1000;

class FullRing {
 public:
  FullRing() : folder_(std::filesystem::temp_directory_path() / cat("reprise-bench-", getpid())) {
    std::filesystem::create_directories(folder_);
    const char* named = std::getenv("REPRISE_BENCH_STORE");
    must(sim_.add_builtin_games());
    sim_.clock = [] { return kRingNow; };
    reg_ = must(Register::open(
        sim_, must(connector_for(
                  named != nullptr ? named : "sqlite:" + (folder_ / "ring.db").string(), true))));
    dealings_ = std::make_unique<Dealings>(*reg_);
    reg_->add_methods(methods_);
    dealings_->add_methods(methods_);
    must(reg_->store->write([&](Sql& sql) { return fill(sql); }));
  }
  FullRing(const FullRing&) = delete;
  FullRing& operator=(const FullRing&) = delete;
  ~FullRing() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  static FullRing& get() {
    static FullRing ring;
    return ring;
  }

  template <class Response>
  Response call(const Message& request) {
    Response reply;
    must(LocalBackend(methods_, pool_).call(request, reply));
    return reply;
  }

  // One who has not fought yet.
  std::string fresh_player() { return cat('p', used_++); }

  std::string claim;  // Of a commit that plays nothing.

 private:
  // Everyone has the same save, and a level and a record of their own.
  Status fill(Sql& sql) {
    const Budget budget;
    Save save = must(import_file(must(sim_.library.pack("idle")),
                                 test::OldSave{test::kChampionXp}.text(kRingNow), 1))
                    .save;
    const Runner runner = must(reg_->load(save, budget));
    claim = encode(save);
    for (int64_t i = 0; i < kRingPlayers; ++i) {
      const Player player{.id = cat('p', i), .game = "idle", .joined = kRingNow, .head = save};
      REPRISE_TRY(add_player(sql, player, {.change = Change::kImported, .time = kRingNow}, {}));
      REPRISE_LET(dealings::Dealer dealer,
                  dealings::Dealer::enrol(sql, {player.id, runner, 0, kRingNow}));
      dealer.seen -= i % 2 == 1 && i > kRingPlayers / 2 ? 30 * kDayMs : 0;
      dealer.record.level = 1 + (i % 99);
      dealer.record.bouts = i % 200;
      dealer.record.wins = dealer.record.bouts * (i % 7) / 7;
      REPRISE_TRY(dealer.store());
    }
    if (sql.dialect() == Dialect::kPostgres) REPRISE_TRY(sql.run("ANALYZE players, dealers"));
    return {};
  }

  std::filesystem::path folder_;
  Simulator sim_;
  std::unique_ptr<Register> reg_;
  std::unique_ptr<Dealings> dealings_;
  Methods methods_;
  WorkerPool pool_{1};
  std::atomic<int64_t> used_ = 0;
};

void dealings_plain_commit(benchmark::State& state) {
  FullRing& ring = FullRing::get();
  v1::CommitSaveRequest request;
  request.set_device("phone");
  request.mutable_claim()->set_data(ring.claim);
  for ([[maybe_unused]] auto iteration : state) {
    request.set_player(ring.fresh_player());
    request.set_request_id(request.player());
    if (ring.call<v1::CommitSaveResponse>(request).verdict() != v1::VERDICT_ACCEPTED)
      state.SkipWithError("a commit was not accepted");
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(dealings_plain_commit)->Iterations(kWritesEach)->Threads(1)->Threads(8)->UseRealTime();

void dealings_call_out(benchmark::State& state) {
  FullRing& ring = FullRing::get();
  v1::CallOutRequest request;
  request.set_prize("copper-sword");
  for ([[maybe_unused]] auto iteration : state) {
    request.set_player(ring.fresh_player());
    request.set_opponent(ring.fresh_player());
    request.set_request_id(request.player());
    ring.call<v1::CallOutResponse>(request);
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(dealings_call_out)->Iterations(kWritesEach)->Threads(1)->Threads(8)->UseRealTime();

void dealings_opponents(benchmark::State& state) {
  FullRing& ring = FullRing::get();
  for ([[maybe_unused]] auto iteration : state)
    ring.call<v1::ListOpponentsResponse>(v1::ListOpponentsRequest());
}
BENCHMARK(dealings_opponents)->UseRealTime()->Unit(benchmark::kMillisecond);

void dealings_board(benchmark::State& state, const char* viewer) {
  FullRing& ring = FullRing::get();
  v1::GetRingBoardRequest request;
  request.set_player(viewer);
  for ([[maybe_unused]] auto iteration : state) ring.call<v1::GetRingBoardResponse>(request);
}
BENCHMARK_CAPTURE(dealings_board, top, "")->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(dealings_board, with_last_place, "p99800")
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace reprise::bench
