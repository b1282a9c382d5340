// The workers of every bundle in this process. None is started until a bundle is loaded.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "replay/rules/backend.h"
#include "service/workers/node_worker.h"

namespace reprise {

inline constexpr size_t kLargestBundle = size_t{32} << 20U;

// It must outlive the rules that it loads. Threads share it freely.
class NodePool {
 public:
  // `cores` is how many calls run at once, as long as none is slow.
  NodePool(WorkerOptions options, size_t cores) : options_(std::move(options)), cores_(cores) {}

  // Workers are given these very bytes, so the file may change or go.
  Result<std::unique_ptr<RulesBackend>> load(std::string bundle);

 private:
  class Link;

  struct Idle {
    const Link* link;
    std::unique_ptr<NodeWorker> worker;
  };

  // Waits for a turn, which `finish` ends. Null if a worker must be started for it.
  std::unique_ptr<NodeWorker> begin(const Link& link);
  void finish(const Link& link, std::unique_ptr<NodeWorker> worker);
  void forget(const Link& link);

  WorkerOptions options_;
  size_t cores_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  std::vector<Idle> idle_;  // The longest idle first.
  size_t busy_ = 0;
  uint64_t turns_begun_ = 0;
};

}  // namespace reprise
