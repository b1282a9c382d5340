#include "service/register/group_commit.h"

namespace reprise {

Status GroupCommit::submit(const void* work) {
  Waiter mine{{work}};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&mine);
  mine.wake.wait(lock, [&] { return mine.done || !running_; });
  if (mine.done) return mine.status;

  running_ = true;
  const std::vector<Job*> group = std::exchange(waiting_, {});
  lock.unlock();
  run_group_(group);
  lock.lock();
  running_ = false;
  // The next group starts first. Each is woken under the lock, since a waiter lives on its own
  // stack.
  if (!waiting_.empty()) static_cast<Waiter*>(waiting_.front())->wake.notify_one();
  for (Job* job : group) {
    static_cast<Waiter*>(job)->done = true;
    static_cast<Waiter*>(job)->wake.notify_one();
  }
  return mine.status;
}

}  // namespace reprise
