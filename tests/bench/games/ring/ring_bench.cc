#include <array>

#include "sim/games/ring/bout.h"
#include "sim/kernel/math/dice.h"
#include "tests/bench/bench.h"
#include "tests/bench/samples.h"

namespace reprise::bench {
namespace {

void ring_odds(benchmark::State& state, decltype(&ring::count_wins) count_wins) {
  constexpr uint32_t kBouts = 1U << 16U;
  uint32_t seed = 0;
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(count_wins(kTopFighter, kTopFighter, seed, kBouts));
    seed += kBouts;
  }
  state.SetItemsProcessed(state.iterations() * kBouts);
}
BENCHMARK_CAPTURE(ring_odds, plain, ring::count_wins_plain);
BENCHMARK_CAPTURE(ring_odds, vector, ring::count_wins);

void ring_mixed_bouts(benchmark::State& state) {
  const std::vector<Pairing> pairings = mixed_pairings();
  if (pairings.empty()) state.SkipWithError("the outside cases are absent");
  std::vector<ring::Blow> blows;
  double listed = 0;
  for ([[maybe_unused]] auto iteration : state) {
    for (const Pairing& pairing : pairings) {
      benchmark::DoNotOptimize(
          ring::fight_and_list(pairing.caller, pairing.called, pairing.seed, blows));
      listed += static_cast<double>(blows.size());
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(pairings));
  state.counters["blows"] = benchmark::Counter(listed, benchmark::Counter::kIsRate);
}
BENCHMARK(ring_mixed_bouts);

void dice(benchmark::State& state, decltype(&draw_many) draw) {
  std::array<uint32_t, 1536> words{};
  uint64_t first = 0;
  for ([[maybe_unused]] auto iteration : state) {
    draw(Stream{1, 2}, first += words.size(), words);
    benchmark::DoNotOptimize(words);
  }
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(words.size()));
}
BENCHMARK_CAPTURE(dice, plain, portable::draw_many);
BENCHMARK_CAPTURE(dice, vector, draw_many);

}  // namespace
}  // namespace reprise::bench
