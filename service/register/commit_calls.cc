// CommitSave and its batch. A commit is first played from what the replica remembers, and appended
// along with others. If that comes to nothing, it is made the plain way.
#include <algorithm>
#include <map>

#include "service/register/commit.h"

namespace reprise::rpc {
namespace {

constexpr size_t kLargestCommit = size_t{8} << 20U;
constexpr int kMostCommits = 1000;

// Gives the append that the reply now rests on. None if the commit must be made the plain way.
Result<std::optional<GroupedAppend>> play_assuming(Register& reg,
                                                   const v1::CommitSaveRequest& request,
                                                   v1::CommitSaveResponse& reply,
                                                   const Call& call) {
  constexpr size_t kLongestLog = size_t{16} << 10U;
  if (request.log().ByteSizeLong() > kLongestLog || request.ByteSizeLong() > kLargestCommit)
    return std::nullopt;
  REPRISE_TRY(check_name("device", request.device()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(std::optional<TurnInputs> seen, assume_turn_inputs(reg, request, now));
  if (!seen) return std::nullopt;
  set_millis(*reply.mutable_now(), now);
  Turn turn(reg, id, std::move(*seen), call);
  const Result<bool> done =
      turn.begin().and_then([&] { return play_commit(reg, turn, request, reply, call); });
  // Any other error may come of what was assumed. This one would only be waited for again, so it
  // is the next try that looks whether the head has moved.
  if (!done) reg.heads.forget(request.player());
  REPRISE_TRY(unless_rules_failed(done));
  return done == true ? turn.take_deferred() : std::nullopt;
}

// None if the commit must be made the plain way.
std::optional<Status> outcome_of(Register& reg, GroupedAppend& grouped, const Status& written) {
  if (!written) return written;
  if (!grouped.is_stored) return std::nullopt;
  reg.heads.keep(std::move(grouped.append.player));
  return Status();
}

void commit_quickly(Register& reg, const v1::CommitSaveRequest& request,
                    v1::CommitSaveResponse& reply, const Call& call, QuickEnd end) {
  Result<std::optional<GroupedAppend>> played = play_assuming(reg, request, reply, call);
  if (!played || !*played) {
    end(played ? std::nullopt : std::optional<Status>(Failure(played.error())));
    return;
  }
  const auto grouped = std::make_shared<GroupedAppend>(std::move(**played));
  reg.appender.write({grouped.get()},
                     [&reg, grouped, tell = std::move(end)](const Status& written) {
                       tell(outcome_of(reg, *grouped, written));
                     });
}

// One player's share of a batch, in order. Only the first can be played before any is written.
struct PlayerCommits {
  std::vector<int> places;
  Result<std::optional<GroupedAppend>> first = std::nullopt;
};

// The store's lane has threads for waiting, far more than there are cores to play on.
void for_each_player(std::span<PlayerCommits* const> players, size_t threads, const Call& call,
                     const std::function<void(PlayerCommits&)>& body) {
  std::atomic<size_t> next = 0;
  call.pool.for_each(std::min(threads, players.size()), [&](size_t /*thread*/) {
    for (size_t i = next++; i < players.size(); i = next++) {
      if (call.cancelled && call.cancelled()) return;
      body(*players[i]);
    }
  });
}

Result<std::map<std::string_view, PlayerCommits>> by_player(
    const v1::BatchCommitSavesRequest& request) {
  if (request.requests_size() > kMostCommits) {
    return fail_with(ErrorCode::kTooLarge, "a batch holds at most ", kMostCommits, " commits, not ",
                     request.requests_size());
  }
  std::map<std::string_view, PlayerCommits> players;
  for (int i = 0; i < request.requests_size(); ++i) {
    // gRPC may send a batch again by itself.
    if (request.requests(i).request_id().empty())
      return fail("requests[", i, "].requestId: it is missing; each commit of a batch needs one");
    players[request.requests(i).player()].places.push_back(i);
  }
  return players;
}

class Batch {
 public:
  Batch(Register& reg, const v1::BatchCommitSavesRequest& request,
        v1::BatchCommitSavesResponse& reply, const Call& call)
      : reg_(reg), request_(request), reply_(reply), call_(call) {}

  Status run() {
    constexpr size_t kWorthAThread = 128;
    constexpr size_t kMostThreads = 8;
    REPRISE_LET(auto players, by_player(request_));
    for (int i = 0; i < request_.requests_size(); ++i) reply_.add_results()->mutable_response();
    std::vector<PlayerCommits*> left;
    for (auto& [id, player] : players) left.push_back(&player);
    for_each_player(left, 1 + (left.size() / kWorthAThread), call_, [&](PlayerCommits& player) {
      const int place = player.places.front();
      player.first = play_assuming(reg_, request_.requests(place), response(place), call_);
    });

    std::vector<GroupedAppend*> appends;
    for (PlayerCommits* player : left) {
      if (player->first && *player->first) appends.push_back(&**player->first);
    }
    const Status written = reg_.appender.write(std::move(appends));
    std::erase_if(left, [&](PlayerCommits* player) {
      take_first(*player, written);
      return player->places.empty();
    });

    for_each_player(left, kMostThreads, call_, [&](PlayerCommits& player) {
      for (size_t i = 0; i < player.places.size(); ++i) {
        const int place = player.places[i];
        const Status status = commit_save(reg_, request_.requests(place), response(place), call_);
        if (status) continue;
        refuse(std::span(player.places).subspan(i), status.error());
        return;
      }
    });
    if (call_.cancelled && call_.cancelled())
      return fail_with(ErrorCode::kCancelled, "the batch was cancelled");
    return {};
  }

 private:
  v1::CommitSaveResponse& response(int place) {
    return *reply_.mutable_results(place)->mutable_response();
  }

  // Leaves in `places` those that are still to be made.
  void take_first(PlayerCommits& player, const Status& written) {
    std::optional<Status> outcome;
    if (!player.first) outcome = Failure(player.first.error());
    if (player.first && *player.first) outcome = outcome_of(reg_, **player.first, written);
    if (!outcome) return;
    if (*outcome) {
      player.places.erase(player.places.begin());
    } else {
      refuse(std::exchange(player.places, {}), outcome->error());
    }
  }

  // The first has failed. The rest would be stale, and their logs handed back, so they are not
  // tried.
  void refuse(std::span<const int> places, const Error& error) {
    const Error untried{
        error.code == ErrorCode::kUnavailable ? error.code : ErrorCode::kRefused,
        cat("it was not tried, since requests[", places.front(), "], of the same player, failed")};
    for (const int place : places) {
      reply_.mutable_results(place)->clear_response();
      put_status(place == places.front() ? error : untried,
                 *reply_.mutable_results(place)->mutable_status());
    }
  }

  Register& reg_;
  const v1::BatchCommitSavesRequest& request_;
  v1::BatchCommitSavesResponse& reply_;
  const Call& call_;
};

}  // namespace

QuickWay quick_way_to_commit(Register& reg) {
  return {[&reg](const Message& message) {
            const auto& request = static_cast<const v1::CommitSaveRequest&>(message);
            const std::shared_ptr<const Player> known = reg.heads.find(request.player());
            return known && known->head.counter == request.counter() ? Lane::kCommit : Lane::kStore;
          },
          [&reg](const Message& request, Message& reply, const Call& call, QuickEnd end) {
            commit_quickly(reg, static_cast<const v1::CommitSaveRequest&>(request),
                           static_cast<v1::CommitSaveResponse&>(reply), call, std::move(end));
          }};
}

Status commit_save(Register& reg, const v1::CommitSaveRequest& request,
                   v1::CommitSaveResponse& reply, const Call& call) {
  if (request.ByteSizeLong() > kLargestCommit)
    return fail_with(ErrorCode::kTooLarge, "a commit may be at most ", kLargestCommit >> 20U,
                     " MiB; send it in slices");
  return take_turn(reg, request, request.counter(), reply, call,
                   [&](Turn& turn) { return play_commit(reg, turn, request, reply, call); });
}

Status batch_commit_saves(Register& reg, const v1::BatchCommitSavesRequest& request,
                          v1::BatchCommitSavesResponse& reply, const Call& call) {
  return Batch(reg, request, reply, call).run();
}

}  // namespace reprise::rpc
