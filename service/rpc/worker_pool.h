// A fixed set of threads with a bounded queue. It knows nothing of gRPC, so it can run under TSan.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace reprise {

class WorkerPool {
 public:
  using Task = std::function<void()>;

  // 0 threads is one for each core that the process may use.
  explicit WorkerPool(size_t threads = 0, size_t longest_queue = 1024);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  // Runs what is queued first.
  ~WorkerPool();

  [[nodiscard]] size_t threads() const { return size_; }

  // Returns false, and drops the task, if the queue is full.
  bool submit(Task task);

  // Calls `body` for each index below `count`, on this thread and on any workers that come free. A
  // worker may call it too: it never waits for work that has not begun.
  void for_each(size_t count, const std::function<void(size_t)>& body);

 private:
  void work();

  size_t size_;
  size_t longest_queue_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> queue_;
  bool closing_ = false;
  std::vector<std::thread> workers_;  // Started by the first task, which most commands never have.
};

}  // namespace reprise
