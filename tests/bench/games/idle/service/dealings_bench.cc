// Call-outs against plain commits, and the ring's lists, in a register of 100,000 players.
#include <benchmark/benchmark.h>

#include "replay/run/import.h"
#include "reprise/testing.h"
#include "service/games/idle/player_account.h"
#include "tests/bench/service/scratch_register.h"
#include "tests/service/games/idle/old_save.h"

namespace reprise::bench {
namespace {

constexpr int64_t kRingPlayers = 100'000;
constexpr int64_t kRingNow = 1'767'225'600'000;
constexpr int kWritesEach = 1000;

class FullRing : ScratchRegister {
 public:
  FullRing() {
    sim.clock = [] { return kRingNow; };
    must(reg->store->write([&](Sql& sql) { return fill(sql); }));
  }

  static FullRing& get() {
    static FullRing ring;
    return ring;
  }

  template <class Response>
  Response call(const Message& request) {
    Response reply;
    must(LocalBackend(methods, pool_).call(request, reply));
    return reply;
  }

  // One who has not fought yet.
  std::string fresh_player() { return cat('p', used_++); }

  std::string claim;  // Of a commit that plays nothing.

 private:
  // Everyone has the same save, and a level and a record of their own.
  Status fill(Sql& sql) {
    const Budget budget;
    Save save = must(import_file(must(sim.library.pack("idle")),
                                 test::OldSave{test::kChampionXp}.text(kRingNow), 1))
                    .save;
    const Runner runner = must(reg->load(save, budget));
    claim = encode(save);
    const Pack& pack = *runner.pack();
    REPRISE_LET(const auto view, dealings::SaveView::of(pack, save.state->data));
    for (int64_t i = 0; i < kRingPlayers; ++i) {
      const Player player{.id = cat('p', i), .game = "idle", .joined = kRingNow, .head = save};
      REPRISE_TRY(add_player(sql, player, {.change = Change::kImported, .time = kRingNow}, {}));
      REPRISE_LET(dealings::PlayerAccount account,
                  dealings::PlayerAccount::create(
                      sql, {player.id, pack, save.state->data, 0, kRingNow}, view));
      account.seen -= i % 2 == 1 && i > kRingPlayers / 2 ? 30 * kDayMs : 0;
      account.record.level = 1 + (i % 99);
      account.record.bouts = i % 200;
      account.record.wins = account.record.bouts * (i % 7) / 7;
      REPRISE_TRY(account.store());
    }
    return {};
  }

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
BENCHMARK(dealings_plain_commit)->Iterations(kWritesEach)->Threads(8)->UseRealTime();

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
BENCHMARK(dealings_call_out)->Iterations(kWritesEach)->Threads(8)->UseRealTime();

void dealings_opponents(benchmark::State& state) {
  FullRing& ring = FullRing::get();
  for ([[maybe_unused]] auto iteration : state)
    ring.call<v1::ListOpponentsResponse>(v1::ListOpponentsRequest());
}
BENCHMARK(dealings_opponents)->Unit(benchmark::kMillisecond);

void dealings_board(benchmark::State& state, const char* viewer) {
  FullRing& ring = FullRing::get();
  v1::GetRingBoardRequest request;
  request.set_player(viewer);
  for ([[maybe_unused]] auto iteration : state) ring.call<v1::GetRingBoardResponse>(request);
}
BENCHMARK_CAPTURE(dealings_board, top, "")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(dealings_board, with_last_place, "p99800")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace reprise::bench
