// The calls as plain functions, with no gRPC, and libprotobuf on the same saves.
#include "reprise/games/idle/v1/idle.pb.h"
#include "reprise/testing.h"
#include "service/extension.h"
#include "service/games/ring/bout_message.h"
#include "service/rpc/arena.h"
#include "tests/bench/bench.h"
#include "tests/bench/service/requests.h"

namespace reprise::bench {
namespace {

using test::must;

// It parses the save and the claim, and writes a save. It plays and checks nothing.
void libprotobuf_late_idle_save(benchmark::State& state) {
  const Played& played = late_idle_play();
  for ([[maybe_unused]] auto iteration : state) {
    google::protobuf::Arena arena;
    auto* save = games::idle::v1::Save::default_instance().New(&arena);
    auto* claim = games::idle::v1::Save::default_instance().New(&arena);
    if (!save->ParseFromString(played.save) || !claim->ParseFromString(played.claim))
      state.SkipWithError("a save did not parse");
    benchmark::DoNotOptimize(claim->SerializeAsString());
  }
}
BENCHMARK(libprotobuf_late_idle_save);

template <class Response>
void call_on_threads(benchmark::State& state, const Message& request, int64_t items) {
  static const Simulator kSim = [] {
    Simulator sim;
    must(sim.add_builtin_games());
    return sim;
  }();
  Methods methods;
  add_simulator_methods(kSim, builtin_extensions(), methods);
  WorkerPool pool(static_cast<size_t>(state.range(0)));
  for ([[maybe_unused]] auto iteration : state) {
    google::protobuf::Arena arena(call_arena_options());
    must(LocalBackend(methods, pool).call(request, *Response::default_instance().New(&arena)));
  }
  state.SetItemsProcessed(state.iterations() * items);
}

void call_batch_verify(benchmark::State& state) {
  v1::BatchVerifySavesRequest batch;
  for (int i = 0; i < 1000; ++i) *batch.add_requests() = verify_request(late_idle_play());
  call_on_threads<v1::BatchVerifySavesResponse>(state, batch, batch.requests_size());
}
BENCHMARK(call_batch_verify)->Arg(1)->Arg(2)->UseRealTime();

void call_batch_bouts(benchmark::State& state) {
  v1::BatchResolveBoutsRequest batch;
  for (const Pairing& pairing : mixed_pairings()) {
    v1::ResolveBoutRequest& request = *batch.add_requests();
    request.set_seed(pairing.seed);
    *request.mutable_caller() = fighter_message(pairing.caller);
    *request.mutable_called() = fighter_message(pairing.called);
  }
  if (batch.requests().empty()) state.SkipWithError("the outside cases are absent");
  call_on_threads<v1::BatchResolveBoutsResponse>(state, batch, batch.requests_size());
}
BENCHMARK(call_batch_bouts)->Arg(1)->Arg(2)->UseRealTime();

void call_odds(benchmark::State& state) {
  v1::EstimateOddsRequest request;
  request.set_bouts(2'000'000);
  *request.mutable_caller() = *request.mutable_called() = fighter_message(kTopFighter);
  call_on_threads<v1::EstimateOddsResponse>(state, request, request.bouts());
}
BENCHMARK(call_odds)->Arg(1)->Arg(2)->UseRealTime();

}  // namespace
}  // namespace reprise::bench
