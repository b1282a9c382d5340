// reprise_population: fills a register with simulated players, of whom a known few cheat.
#include <absl/flags/flag.h>
#include <absl/flags/parse.h>
#include <absl/flags/usage.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "reprise/testing.h"
#include "service/extension.h"
#include "service/rpc/heap.h"
#include "tests/population/exploit.h"
#include "tests/population/lives.h"

ABSL_FLAG(uint32_t, players, 10'000, "How many to make, from 200 to 1,000,000");
ABSL_FLAG(uint32_t, cheats, 20, "How many of them cheat in each way");
ABSL_FLAG(uint64_t, seed, 1, "The same seed gives the same histories");
ABSL_FLAG(std::string, store, "", "sqlite:FILE, which must not exist yet");
ABSL_FLAG(std::string, truth, "truth.csv", "Where to write who is honest and who is not");

namespace reprise::population {
namespace {

using test::must;

// It does not sync, since a population that is lost can be made again.
Connector new_store(const std::string& url) {
  constexpr std::string_view kScheme = "sqlite:";
  if (!url.starts_with(kScheme) || std::filesystem::exists(url.substr(kScheme.size())))
    throw std::runtime_error("--store: give sqlite:FILE, of a file that does not exist yet");
  constexpr StoreOptions kPatient{StoreAccess::kCreate, std::chrono::minutes(10)};
  return {kPatient, [usual = must(connector_for(url, kPatient))]() -> Result<std::unique_ptr<Sql>> {
            REPRISE_LET(std::unique_ptr<Sql> sql, usual.connect());
            REPRISE_TRY(sql->run("PRAGMA synchronous = OFF"));
            REPRISE_TRY(sql->run("PRAGMA cache_size = -64000"));
            return sql;
          }};
}

Status live(Server& server, const Role& role) try {
  const std::string_view game = role.habit.game;
  (game == "idle" ? live_idle : game == "gen1" ? live_gen1 : live_platformer)(server, role);
  return {};
} catch (const std::exception& error) {
  return fail(role.id, " of ", role.habit.game, ", ", role.habit.name, ": ", error.what());
}

void populate(const Connector& store, std::span<const Role> roles) {
  constexpr size_t kSettledAtOnce = 250;
  // More than there are cores, so that their writes share transactions.
  constexpr size_t kThreads = 16;
  Simulator sim;
  must(sim.add_builtin_games());
  sim.clock = [] { return kLaunch + (120 * kDay); };
  sim.draw_seed = seed_of_newcomer;
  Methods methods;
  const std::unique_ptr<Register> reg =
      must(open_register(sim, builtin_extensions(), store, {.head_cache_bytes = 8 << 20}, methods));
  WorkerPool pool(kThreads);
  Server server{*reg, {pool}};
  activate_exploitable_pack(*reg, server.call, kLaunch - kDay);
  while (!roles.empty()) {
    std::vector<Status> lived(std::min(kSettledAtOnce, roles.size()));
    pool.for_each(lived.size(), [&](size_t i) { lived[i] = live(server, roles[i]); });
    for (const Status& status : lived) must(status);
    must(reg->settle_all());
    roles = roles.subspan(lived.size());
  }
  std::cout << server.entries << " entries, " << server.commands << " commands\n";
}

void make_population() {
  const uint32_t players = absl::GetFlag(FLAGS_players);
  if (players < 200 || players > 1'000'000)
    throw std::runtime_error("--players: give from 200 to 1,000,000");
  const std::vector<Role> roles =
      cast_roles(absl::GetFlag(FLAGS_seed), players, absl::GetFlag(FLAGS_cheats));
  populate(new_store(absl::GetFlag(FLAGS_store)), roles);
  // Last, so that a store with a truth is known to be whole.
  const std::string truth = absl::GetFlag(FLAGS_truth);
  if (!(std::ofstream(truth) << truth_of(roles) << std::flush))
    throw std::runtime_error(cat("--truth: cannot write ", quote(truth)));
}

}  // namespace
}  // namespace reprise::population

int main(int argc, char** argv) try {
  absl::SetProgramUsageMessage(
      "fills a register with simulated players, of whom a known few cheat");
  if (absl::ParseCommandLine(argc, argv).size() > 1)
    throw std::runtime_error("it takes only flags");
  reprise::keep_freed_memory();
  reprise::population::make_population();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "reprise_population: " << error.what() << '\n';
  return 2;
}
