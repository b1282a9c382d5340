#include <algorithm>
#include <ctime>

#include "service/rpc/heap.h"
#include "sim/games/ring/bout.h"
#include "tests/bench/bench.h"

namespace reprise::bench {

double plain_bout_seconds() {
  // The quickest of several tries: a slow unit would flatter everything measured in it.
  static const double kSeconds = [] {
    constexpr uint32_t kBouts = 200'000;
    double best = 1;
    for (uint32_t i = 0; i < 9; ++i) {
      const std::clock_t start = std::clock();
      benchmark::DoNotOptimize(
          ring::count_wins_plain(kTopFighter, kTopFighter, i * kBouts, kBouts));
      best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kBouts);
    }
    return best;
  }();
  return kSeconds;
}

}  // namespace reprise::bench

int main(int argc, char** argv) {
  reprise::keep_freed_memory();  // As the program does.
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("plain bout, ns",
                              std::to_string(reprise::bench::plain_bout_seconds() * 1e9));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
