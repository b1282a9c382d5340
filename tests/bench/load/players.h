// The players of a load, and all that they will send, worked out before any timing.
#pragma once

#include <string>
#include <vector>

#include "reprise/v1/register.pb.h"
#include "service/extension.h"
#include "service/workers/node_pool.h"

namespace reprise::bench {

inline constexpr int64_t kPlayPerCommitMs = 10'000;

// A save, and the commits that follow from it. They lack only a player and a request id.
struct Trajectory {
  Save start;
  std::vector<Score> scores;
  std::vector<v1::CommitSaveRequest> commits;
};

// Player N follows number N of these, going round.
using Trajectories = std::vector<Trajectory>;

struct PlayPlan {
  size_t commits = 0;  // Of each trajectory.
  // The claim is the whole save and so is the reply's head, where otherwise each is a hash.
  bool full_forms = false;
};

std::string player_name(size_t number);
// In JSON: one that the idle game never refuses.
std::string idle_command(uint64_t counter);
v1::CommitSaveRequest commit_of(const std::string& log, const Save& claim, uint64_t counter,
                                int64_t now, const PlayPlan& plan);

// The idle game, or the game in the bundle of tests/bench/script/game.ts if one is named.
class LoadedGame {
 public:
  explicit LoadedGame(const std::string& bundle);

  // A few dozen, which begin now. Idle saves are three months into the game.
  [[nodiscard]] Trajectories trajectories(const PlayPlan& plan) const;
  Simulator& sim() { return sim_; }

 private:
  NodePool workers_{{}, 1};
  Simulator sim_;
  bool is_script_;
};

// Writes them straight into the tables, many to a transaction, and settles them.
void add_players(Register& reg, const Trajectories& trajectories, size_t players);

}  // namespace reprise::bench
