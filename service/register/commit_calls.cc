// CommitSave and its batch. A commit is first played from what the replica remembers, and appended
// along with others. If that comes to nothing, it is made the plain way.
#include <algorithm>
#include <map>

#include "service/register/commit.h"

namespace reprise::rpc {
namespace {

constexpr size_t kLargestCommit = size_t{8} << 20U;
constexpr int kMostCommits = 1000;

class PendingCommit {
 public:
  PendingCommit(Register& reg, const v1::CommitSaveRequest& request, v1::CommitSaveResponse& reply,
                const Call& call)
      : reg_(reg), request_(request), reply_(reply), call_(call) {}

  // Gives the append that the reply now rests on, or null.
  GroupedAppend* play_from_memory() {
    const Result<bool> done = try_from_memory();
    if (!done) outcome_ = Failure(done.error());
    if (done == true && !grouped_) outcome_ = Status();
    return grouped_ ? &*grouped_ : nullptr;
  }

  // `written` is what became of that append's group.
  Status finish(const Status& written) {
    if (outcome_) return *outcome_;
    if (grouped_) REPRISE_TRY(Status(written));
    if (grouped_ && grouped_->is_stored) {
      reg_.heads.keep(std::move(grouped_->append.player));
      return {};
    }
    return take_turn(reg_, request_, request_.counter(), reply_, call_,
                     [&](Turn& turn) { return play_commit(reg_, turn, request_, reply_, call_); });
  }

  Status run_alone() {
    GroupedAppend* append = play_from_memory();
    return finish(append == nullptr ? Status() : reg_.appender.write({&append, 1}));
  }

 private:
  Result<bool> try_from_memory() {
    if (request_.ByteSizeLong() > kLargestCommit)
      return fail_with(ErrorCode::kTooLarge, "a commit may be at most ", kLargestCommit >> 20U,
                       " MiB; send it in slices");
    REPRISE_TRY(check_name("device", request_.device()));
    REPRISE_LET(const RequestId id, RequestId::of(request_));
    REPRISE_LET(const int64_t now, reg_.sim.now_of(request_));
    REPRISE_LET(std::optional<TurnInputs> seen, assume_turn_inputs(reg_, request_, now));
    if (!seen) return false;
    set_millis(*reply_.mutable_now(), now);
    Turn turn(reg_, id, std::move(*seen), call_);
    if (const Status begun = turn.begin(); !begun)
      return unless_rules_failed(begun).map([] { return false; });
    Result<bool> done = play_commit(reg_, turn, request_, reply_, call_);
    if (done) {
      if (std::optional<Append> append = turn.take_deferred()) grouped_ = {std::move(*append)};
      return done;
    }
    // Any other error may come of what was assumed. These would only be waited for again.
    const ErrorCode code = done.error().code;
    const bool stands =
        is_store_failure(done) || code == ErrorCode::kRulesFailed || code == ErrorCode::kCancelled;
    return stands ? done : false;
  }

  Register& reg_;
  const v1::CommitSaveRequest& request_;
  v1::CommitSaveResponse& reply_;
  const Call& call_;
  std::optional<GroupedAppend> grouped_;
  std::optional<Status> outcome_;
};

// One player's share of a batch, in order. Only the first can be played before any is written.
struct PlayerCommits {
  std::vector<int> places;
  std::optional<PendingCommit> first;
  GroupedAppend* append = nullptr;
};

// The store's lane has threads for waiting, far more than there are cores to play on.
void for_each_player(std::vector<PlayerCommits>& players, const Call& call,
                     const std::function<void(PlayerCommits&)>& body) {
  constexpr size_t kMostThreads = 8;
  constexpr size_t kWorthAThread = 32;
  std::atomic<size_t> next = 0;
  call.pool.for_each(std::min(1 + (players.size() / kWorthAThread), kMostThreads), [&](size_t) {
    for (size_t i = next++; i < players.size(); i = next++) {
      if (call.cancelled && call.cancelled()) return;
      body(players[i]);
    }
  });
}

Result<std::vector<PlayerCommits>> by_player(const v1::BatchCommitSavesRequest& request) {
  if (request.requests_size() > kMostCommits) {
    return fail_with(ErrorCode::kTooLarge, "a batch holds at most ", kMostCommits, " commits, not ",
                     request.requests_size());
  }
  std::map<std::string_view, std::vector<int>> places;
  for (int i = 0; i < request.requests_size(); ++i) {
    // gRPC may send a batch again by itself.
    if (request.requests(i).request_id().empty())
      return fail("requests[", i, "].requestId: it is missing; each commit of a batch needs one");
    places[request.requests(i).player()].push_back(i);
  }
  std::vector<PlayerCommits> players(places.size());
  auto player = players.begin();
  for (auto& [id, own] : places) (player++)->places = std::move(own);
  return players;
}

}  // namespace

Status commit_save(Register& reg, const v1::CommitSaveRequest& request,
                   v1::CommitSaveResponse& reply, const Call& call) {
  return PendingCommit(reg, request, reply, call).run_alone();
}

Status batch_commit_saves(Register& reg, const v1::BatchCommitSavesRequest& request,
                          v1::BatchCommitSavesResponse& reply, const Call& call) {
  REPRISE_LET(std::vector<PlayerCommits> players, by_player(request));
  for (int i = 0; i < request.requests_size(); ++i) reply.add_results();
  const auto pending = [&](int place) {
    return PendingCommit(reg, request.requests(place),
                         *reply.mutable_results(place)->mutable_response(), call);
  };
  for_each_player(players, call, [&](PlayerCommits& player) {
    player.append = player.first.emplace(pending(player.places.front())).play_from_memory();
  });
  std::vector<GroupedAppend*> appends;
  for (const PlayerCommits& player : players) {
    if (player.append != nullptr) appends.push_back(player.append);
  }
  const Status written = reg.appender.write(appends);

  for_each_player(players, call, [&](PlayerCommits& player) {
    Status status;
    for (const int place : player.places) {
      if (place == player.places.front() && player.first) {
        status = player.first->finish(written);
      } else if (status) {
        // After a failure it would be stale, and its log handed back.
        status = pending(place).run_alone();
      }
      if (status) continue;
      reply.mutable_results(place)->clear_response();
      put_status(status.error(), *reply.mutable_results(place)->mutable_status());
    }
  });
  if (call.cancelled && call.cancelled())
    return fail_with(ErrorCode::kCancelled, "the batch was cancelled");
  return {};
}

}  // namespace reprise::rpc
