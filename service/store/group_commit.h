// Lets many writers share one sync to disk. Whoever finds no group running runs all that wait.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "sim/kernel/base/result.h"

namespace reprise {

class GroupCommit {
 public:
  struct Job {
    const void* work = nullptr;
    Status status = {};
  };

  // Null once the group is complete.
  using NextJob = std::function<Job*()>;

  // `run_group` sets each job's status, unless it fails, which fails them all. It is never called
  // twice at once.
  explicit GroupCommit(std::function<Status(const NextJob&)> run_group)
      : run_group_(std::move(run_group)) {}

  // Returns when the group that holds this work has run.
  Status submit(const void* work);

 private:
  static constexpr size_t kEnoughForOneGroup = 256;

  struct Waiter : Job {
    std::condition_variable wake = {};
    bool done = false;
  };

  std::function<Status(const NextJob&)> run_group_;
  std::mutex mutex_;
  std::vector<Waiter*> waiting_;
  bool running_ = false;
};

}  // namespace reprise
