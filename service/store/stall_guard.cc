#include "service/store/stall_guard.h"

namespace reprise {

Status StallGuard::attempt(const std::function<Status()>& transaction) {
  std::unique_lock lock(mutex_);
  const bool is_trial = stall_.has_value();
  if (is_trial && std::exchange(on_trial_, true)) return Failure(*stall_);
  const uint64_t answers_before = answers_;
  lock.unlock();

  const auto began = std::chrono::steady_clock::now();
  Status status = transaction();
  const bool stalled = !status && status.error().code == ErrorCode::kUnavailable &&
                       std::chrono::steady_clock::now() - began >= slow_;
  if (status) clear();

  lock.lock();
  if (is_trial) on_trial_ = false;
  if (stalled && answers_ == answers_before) stall_ = status.error();
  return status;
}

void StallGuard::clear() {
  const std::scoped_lock lock(mutex_);
  ++answers_;
  stall_.reset();
}

}  // namespace reprise
