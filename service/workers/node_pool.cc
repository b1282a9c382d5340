#include "service/workers/node_pool.h"

#include <algorithm>
#include <chrono>

#include "replay/rules/script.h"
#include "service/rpc/crypto.h"

namespace reprise {
namespace {

// Workers for each core, counting the idle ones and those that are stuck.
constexpr size_t kMostPerCore = 4;

}  // namespace

class NodePool::Link final : public ScriptLink {
 public:
  Link(NodePool& pool, std::string bundle) : pool_(pool), bundle_(std::move(bundle)) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override { pool_.forget(*this); }

  [[nodiscard]] Result<std::string> call(std::string_view request,
                                         const std::function<bool()>& cancelled) const override {
    std::unique_ptr<NodeWorker> worker = pool_.begin(*this);
    Result<std::string> reply = call_with(worker, request, cancelled);
    pool_.finish(*this, std::move(worker));
    return reply;
  }

 private:
  Result<std::string> call_with(std::unique_ptr<NodeWorker>& worker, std::string_view request,
                                const std::function<bool()>& cancelled) const {
    if (worker) {
      Result<std::string> reply = worker->call(request, cancelled);
      if (!worker->was_gone()) return reply;
    }
    REPRISE_LET(worker, NodeWorker::start(pool_.options_, bundle_));
    return worker->call(request, cancelled);
  }

  NodePool& pool_;
  std::string bundle_;
};

Result<std::unique_ptr<RulesBackend>> NodePool::load(std::string bundle) {
  if (bundle.size() > kLargestBundle)
    return fail_with(ErrorCode::kTooLarge, "a bundle may be at most ", kLargestBundle >> 20U,
                     " MiB");
  REPRISE_TRY(check_node(options_.node));
  std::string hash = file_hash(bundle);
  return script_backend(std::make_unique<Link>(*this, std::move(bundle)), std::move(hash));
}

std::unique_ptr<NodeWorker> NodePool::begin(const Link& link) {
  constexpr std::chrono::milliseconds kSlow(200);
  std::unique_ptr<NodeWorker> retired;  // Ended once the lock is free.
  std::unique_lock lock(mutex_);
  while (busy_ >= cores_) {
    const uint64_t seen = turns_begun_;
    const bool timed_out = turn_ended_.wait_for(lock, kSlow) == std::cv_status::timeout;
    // Every call that is running is slow, and may be stuck. Others must not wait for them.
    if (timed_out && seen == turns_begun_ && busy_ < kMostPerCore * cores_) break;
  }
  ++busy_;
  ++turns_begun_;
  // The latest, which may still hold the state that this call is about.
  const auto found = std::ranges::find(idle_.rbegin(), idle_.rend(), &link, &Idle::link);
  if (found != idle_.rend()) {
    std::unique_ptr<NodeWorker> worker = std::move(found->worker);
    idle_.erase(std::next(found).base());
    return worker;
  }
  if (!idle_.empty() && busy_ + idle_.size() > kMostPerCore * cores_) {
    retired = std::move(idle_.front().worker);
    idle_.erase(idle_.begin());
  }
  return nullptr;
}

void NodePool::finish(const Link& link, std::unique_ptr<NodeWorker> worker) {
  if (worker && !worker->is_usable()) worker.reset();
  {
    const std::scoped_lock lock(mutex_);
    if (worker) idle_.push_back({&link, std::move(worker)});
    --busy_;
  }
  turn_ended_.notify_one();
}

void NodePool::forget(const Link& link) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(idle_, [&](const Idle& idle) { return idle.link == &link; });
}

}  // namespace reprise
