#include "service/store/group_commit.h"

namespace reprise {

Status GroupCommit::submit(const void* work) {
  Waiter mine{{work}};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&mine);
  mine.wake.wait(lock, [&] { return mine.done || !running_; });
  if (mine.done) return mine.status;

  running_ = true;
  std::vector<Waiter*> group = std::exchange(waiting_, {});
  lock.unlock();
  size_t given = 0;
  const Status committed = run_group_([&]() -> Job* {
    // Whoever has come meanwhile shares this sync too, and need not wait for one of their own.
    if (given == group.size() && given < kEnoughForOneGroup) {
      const std::scoped_lock joining(mutex_);
      group.insert(group.end(), waiting_.begin(), waiting_.end());
      waiting_.clear();
    }
    return given < group.size() ? group[given++] : nullptr;
  });
  lock.lock();
  running_ = false;
  // The next group starts first. Each is woken under the lock, since a waiter lives on its own
  // stack.
  if (!waiting_.empty()) waiting_.front()->wake.notify_one();
  for (Waiter* waiter : group) {
    // A refusal may rest on an earlier job of the group, so it fails with the rest.
    if (!committed) waiter->status = committed;
    waiter->done = true;
    waiter->wake.notify_one();
  }
  return mine.status;
}

}  // namespace reprise
