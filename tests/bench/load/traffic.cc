#include "tests/bench/load/traffic.h"

#include "sim/kernel/base/hash.h"

namespace reprise::bench {

Commits::Commits(const Trajectories& trajectories, const CommitPlan& plan)
    : trajectories_(trajectories),
      plan_(plan),
      slots_(plan.slots),
      counters_(plan.players),
      is_busy_(plan.players) {
  for (Slot& slot : slots_) {
    slot.players.resize(std::max<size_t>(plan.batch, 1));
    for (size_t i = 0; i < slot.players.size(); ++i) slot.requests.add_requests();
    slot.replies.add_results();
  }
}

const Trajectory& Commits::trajectory_of(size_t player) const {
  return trajectories_[player % trajectories_.size()];
}

size_t Commits::replica_of(size_t player) const {
  return (player + (plan_.alternates ? counters_[player] : 0)) % plan_.replicas;
}

size_t Commits::draw(std::optional<size_t> replica) {
  for (size_t tried = 0; tried < 100 * plan_.players; ++tried) {
    const size_t player = (in_turn_ > 0 ? turn_++ : dice_()) % plan_.players;
    if (is_busy_[player] || counters_[player] == trajectory_of(player).commits.size()) continue;
    if (!replica || replica_of(player) == *replica) return player;
  }
  throw std::runtime_error("no player is free to commit; give more --players");
}

Traffic::Outgoing Commits::next(size_t slot) {
  auto& [players, requests, replies] = slots_[slot];
  std::optional<size_t> replica;
  for (size_t i = 0; i < players.size(); ++i) {
    const size_t player = players[i] = draw(replica);
    if (in_turn_ > 0) --in_turn_;
    replica = replica_of(player);
    is_busy_[player] = true;
    v1::CommitSaveRequest& request = *requests.mutable_requests(static_cast<int>(i));
    request = trajectory_of(player).commits[counters_[player]++];
    request.set_player(player_name(player));
    // As random as a UUID, and as long.
    request.set_request_id(cat(to_hex(dice_()), "----", to_hex(dice_())));
  }
  Outgoing call{&requests, &replies, *replica};
  if (plan_.batch == 0)
    call = {&requests.requests(0), replies.mutable_results(0)->mutable_response(), *replica};
  if (plan_.is_echoed) call.reply = nullptr;
  return call;
}

void Commits::check(size_t slot) {
  const auto& [players, requests, replies] = slots_[slot];
  for (const size_t player : players) is_busy_[player] = false;
  if (plan_.is_echoed) return;
  if (replies.results_size() != requests.requests_size())
    throw std::runtime_error("a batch's reply lacks results");
  for (int i = 0; i < replies.results_size(); ++i) {
    const v1::CommitSaveResponse& reply = replies.results(i).response();
    if (reply.outcome() == v1::COMMIT_OUTCOME_COMMITTED &&
        reply.verdict() == v1::VERDICT_ACCEPTED &&
        reply.head().counter() == requests.requests(i).counter() + 1)
      continue;
    throw std::runtime_error(
        cat("a commit of ", requests.requests(i).player(),
            " was not accepted: ", clipped(replies.results(i).ShortDebugString())));
  }
}

}  // namespace reprise::bench
