#include "service/rpc/worker_pool.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <memory>

namespace reprise {
namespace {

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<size_t>(CPU_COUNT(&cores))
                                                         : 1;
}

// A helper may start after the loop is over, so they all share this.
struct Loop {
  const std::function<void(size_t)>* body = nullptr;
  size_t count = 0;
  size_t grain = 1;
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;

  void help() {
    for (size_t first = next.fetch_add(grain); first < count; first = next.fetch_add(grain)) {
      const size_t last = std::min(first + grain, count);
      for (size_t i = first; i < last; ++i) (*body)(i);
      const size_t done_now = done += last - first;
      if (done_now == count) done.notify_one();
    }
  }
};

}  // namespace

WorkerPool::WorkerPool(size_t threads, size_t longest_queue)
    : size_(threads == 0 ? usable_cores() : threads), longest_queue_(longest_queue) {}

WorkerPool::~WorkerPool() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

bool WorkerPool::submit(Task task) {
  const std::scoped_lock lock(mutex_);
  if (closing_ || queue_.size() >= longest_queue_) return false;
  queue_.push_back(std::move(task));
  while (workers_.size() < size_) workers_.emplace_back([this] { work(); });
  wake_.notify_one();  // Under the lock, since the task may be the last that this pool lives for.
  return true;
}

void WorkerPool::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return closing_ || !queue_.empty(); });
    if (queue_.empty()) return;
    const Task task = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    task();
  }
}

void WorkerPool::for_each(size_t count, const std::function<void(size_t)>& body) {
  constexpr size_t kGrainsPerThread = 64;
  const auto loop = std::make_shared<Loop>();
  loop->body = &body;
  loop->count = count;
  loop->grain = std::max<size_t>(count / (size_ * kGrainsPerThread), 1);
  for (size_t helper = 1; helper < std::min(size_, count); ++helper)
    submit([loop] { loop->help(); });
  loop->help();
  for (size_t done = loop->done; done != count; done = loop->done) loop->done.wait(done);
}

}  // namespace reprise
