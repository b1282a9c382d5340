// What a load sends.
#pragma once

#include <random>

#include "tests/bench/load/driver.h"
#include "tests/bench/load/players.h"

namespace reprise::bench {

struct CommitPlan {
  size_t players = 0;
  size_t slots = 0;
  size_t batch = 0;  // Commits in a call of BatchCommitSaves, or 0 for CommitSave.
  size_t replicas = 1;
  // A player's commits go to each replica in turn, and not all to one.
  bool alternates = false;
  bool is_echoed = false;  // The replies are not the register's.
};

// Commits of players drawn uniformly from those who have none in flight. Each must be accepted.
class Commits final : public Traffic {
 public:
  Commits(const Trajectories& trajectories, const CommitPlan& plan);

  // The next so many commits are of each player in turn, so that the servers have met them.
  void go_round(size_t commits) { in_turn_ = commits; }

  Outgoing next(size_t slot) override;
  void check(size_t slot) override;

 private:
  struct Slot {
    std::vector<size_t> players;
    v1::BatchCommitSavesRequest requests;
    v1::BatchCommitSavesResponse replies;
  };

  [[nodiscard]] const Trajectory& trajectory_of(size_t player) const;
  [[nodiscard]] size_t replica_of(size_t player) const;
  size_t draw(std::optional<size_t> replica);

  const Trajectories& trajectories_;
  CommitPlan plan_;
  std::vector<Slot> slots_;
  std::vector<uint32_t> counters_;
  std::vector<bool> is_busy_;
  std::mt19937_64 dice_{1};  // A fixed seed, so that runs are alike.
  size_t in_turn_ = 0;
  size_t turn_ = 0;
};

// One request to the Simulator, again and again. Its replies go unread.
class Repeating final : public Traffic {
 public:
  explicit Repeating(const Message& request) : request_(request) {}

  Outgoing next(size_t /*slot*/) override { return {&request_}; }
  void check(size_t /*slot*/) override {}

 private:
  const Message& request_;
};

}  // namespace reprise::bench
