// Makes the service's calls under a bundle, with no gRPC, for report.mjs. For each line of its
// input, `verify|offline CALLS THREADS`, it prints the seconds that those took by the wall clock.
#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

#include "reprise/testing.h"
#include "service/simulator/simulator.h"
#include "service/workers/node_pool.h"
#include "tests/bench/service/requests.h"

namespace reprise::bench {
namespace {

using test::must;

constexpr Tick kWarmUp{1000};

Played play_generators(const Library& library) {
  const std::string command = R"({"buy":3})";
  Runner runner = must(Runner::start(must(library.pack("generators")), 1, "", {}, kNoLimit));
  must(runner.run_to(kWarmUp));
  const Save save = must(runner.snapshot());
  must(runner.run_to(kWarmUp + Tick{50}));
  must(runner.apply(command));
  must(runner.run_to(kWarmUp + Tick{100}));
  return {encode(save), encode(CommandLog{{{kWarmUp + Tick{50}, {command}}}}),
          encode(must(runner.snapshot())), time_of(runner)};
}

void serve_requests(std::string bundle) {
  NodePool workers({}, WorkerPool().threads());
  Simulator sim;
  must(sim.library.add_game(must(workers.load(std::move(bundle)))));
  const v1::VerifySaveRequest verify = verify_request(play_generators(sim.library));
  v1::AdvanceOfflineRequest offline;
  *offline.mutable_save() = verify.save();
  set_millis(*offline.mutable_away(), kDayMs);

  std::string kind;
  for (size_t calls = 0, threads = 0; std::cin >> kind >> calls >> threads;) {
    WorkerPool pool(threads);
    const auto begun = std::chrono::steady_clock::now();
    pool.for_each(calls, [&](size_t /*index*/) {
      if (kind == "offline") {
        v1::AdvanceOfflineResponse reply;
        must(rpc::advance_offline(sim, offline, reply, {pool}));
      } else {
        v1::VerifySaveResponse reply;
        must(rpc::verify_save(sim, verify, reply, {pool}));
        if (reply.verdict() != v1::VERDICT_ACCEPTED) must(Status(fail("it was not accepted")));
      }
    });
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - begun;
    std::cout << took.count() << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace reprise::bench

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream bundle;
  bundle << std::ifstream(argv[1]).rdbuf();
  reprise::bench::serve_requests(bundle.str());
}
