// A device that plays through the client library's sync, as a binding would drive it.
#pragma once

#include <functional>

#include "client/sync/sync.h"
#include "tests/service/register/harness.h"

namespace reprise::test {

class SyncedDevice {
 public:
  // Passes a request on to the register. An error is a call that was not answered.
  using Network = std::function<Status(const Message& request, Message& reply)>;

  SyncedDevice(Rig& rig, Library& library, std::string player)
      : network(
            [&rig](const Message& request, Message& reply) { return rig.call(request, reply); }),
        time([&rig] { return rig.now.load(); }),
        rig_(rig),
        library_(library),
        player_(std::move(player)) {}

  // Starts the program. One that was running is gone without a word.
  void open() {
    sync_.emplace(library_, rig_.next_id(), record, pack);
    update();
  }
  void shut() { sync_.reset(); }
  [[nodiscard]] bool is_open() const { return sync_.has_value(); }

  sync::Sync& sync() { return sync_.value(); }
  reprise::Play& play() { return sync().handle()->play; }

  void update() {
    sync().update(time() - slept, time() + wall_error);
    std::string bytes;
    for (reprise_task task = 0; (task = sync().next(bytes)) != REPRISE_TASK_NONE;) {
      if (task == REPRISE_TASK_CATCH_UP) call<v1::CatchUpRequest, v1::CatchUpResponse>(bytes);
      if (task == REPRISE_TASK_COMMIT_SAVE)
        call<v1::CommitSaveRequest, v1::CommitSaveResponse>(bytes);
      if (task == REPRISE_TASK_GET_CONTENT)
        call<v1::GetContentRequest, v1::GetContentResponse>(bytes);
      if (task != REPRISE_TASK_STORE_RECORD && task != REPRISE_TASK_STORE_PACK) continue;
      if (storing == REPRISE_STORE_DONE) (task == REPRISE_TASK_STORE_PACK ? pack : record) = bytes;
      sync().stored(storing);
    }
    status = sync().report();
    news.insert(news.end(), status.news.begin(), status.news.end());
  }

  void flush() {
    sync().flush();
    update();
  }

  [[nodiscard]] std::vector<News> heard(NewsKind kind) const {
    std::vector<News> found;
    std::ranges::copy_if(news, std::back_inserter(found),
                         [&](const News& one) { return one.kind == kind; });
    return found;
  }

  [[nodiscard]] std::vector<Refusal> handed_back() const {
    std::vector<Refusal> all;
    for (const News& one : news) all.insert(all.end(), one.refusals.begin(), one.refusals.end());
    return all;
  }

  Network network;
  std::function<int64_t()> time;  // The true time.
  int64_t slept = 0;              // How long its steady clock has stood still.
  int64_t wall_error = 0;
  bool is_connected = true;
  reprise_storing storing = REPRISE_STORE_DONE;
  std::string record;
  std::string pack;
  SyncReport status;
  std::vector<News> news;

 private:
  template <class Request, class Response>
  void call(const std::string& bytes) {
    Request request;
    REQUIRE(request.ParseFromString(bytes));
    if constexpr (requires { request.player(); }) request.set_player(player_);
    Response reply;
    const Status made =
        is_connected ? network(request, reply) : fail_with(ErrorCode::kUnavailable, "offline");
    if (made) return sync().answered(reply.SerializeAsString());
    const bool is_lost = made.error().code == ErrorCode::kUnavailable;
    sync().failed(is_lost ? REPRISE_CALL_UNANSWERED : REPRISE_CALL_REFUSED, made.error().message);
  }

  Rig& rig_;
  Library& library_;
  std::string player_;
  std::optional<sync::Sync> sync_;
};

}  // namespace reprise::test
