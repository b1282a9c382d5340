#include <benchmark/benchmark.h>

#include "service/rpc/heap.h"

int main(int argc, char** argv) {
  reprise::keep_freed_memory();  // As the program does.
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
