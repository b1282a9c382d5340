// What a day of play, of 360 commits, leaves in the store. The register is in this process, under a
// clock of ours.
#include "reprise/testing.h"
#include "service/rpc/worker_pool.h"
#include "tests/bench/load/options.h"
#include "tests/bench/load/scratch_store.h"
#include "tests/bench/load/traffic.h"

namespace reprise::bench {

using test::must;

Figures measure_storage(const LoadOptions& options) {
  // Enough for checkpoints to take their share.
  constexpr size_t kDays = 5;
  constexpr size_t kCommits = kDays * 360;
  constexpr size_t kCommitsASettling = 6;
  LoadedGame game(options.script);
  std::atomic<int64_t> now = game.sim().clock();
  game.sim().clock = [&] { return now.load(); };
  const Trajectories trajectories = game.trajectories({kCommits});
  ScratchStore store(options.store);
  Methods methods;
  const std::unique_ptr<Register> reg =
      must(open_register(game.sim(), builtin_extensions(), store.hasty_connector(), {}, methods));
  const int64_t empty = store.stored_bytes();
  add_players(*reg, trajectories, options.players);
  const int64_t joined = store.stored_bytes();

  // Each call is one commit of every player.
  Commits traffic(trajectories, {.players = options.players, .slots = 1, .batch = options.players});
  traffic.go_round(kCommits * options.players);
  WorkerPool pool;
  for (size_t made = 1; made <= kCommits; ++made) {
    now += kPlayPerCommitMs;
    const Traffic::Outgoing call = traffic.next(0);
    call.reply->Clear();
    must(LocalBackend(methods, pool).call(*call.request, *call.reply));
    traffic.check(0);
    if (made % kCommitsASettling == 0) must(reg->settle_all());
  }
  const int64_t played = store.stored_bytes();

  now += kRequestLifeMs + 1;
  while (must(reg->do_housekeeping())) {
  }
  const int64_t kept = store.stored_bytes();
  const auto each = [&](int64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(options.players);
  };
  return {{"player_bytes", each(joined - empty)},
          {"day_bytes_at_first", each(played - joined) / kDays},
          {"day_bytes", each(kept - joined) / kDays}};
}

}  // namespace reprise::bench
