// Lets many writers share one sync to disk. Whoever finds no group running runs all that wait.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "sim/kernel/result.h"

namespace reprise {

class GroupCommit {
 public:
  struct Job {
    const void* work = nullptr;
    Status status = {};
  };

  // `run_group` sets each job's status, and is never called twice at once.
  explicit GroupCommit(std::function<void(std::span<Job* const>)> run_group)
      : run_group_(std::move(run_group)) {}

  // Returns when the group that holds this work has run.
  Status submit(const void* work);

 private:
  struct Waiter : Job {
    std::condition_variable wake = {};
    bool done = false;
  };

  std::function<void(std::span<Job* const>)> run_group_;
  std::mutex mutex_;
  std::vector<Job*> waiting_;
  bool running_ = false;
};

}  // namespace reprise
