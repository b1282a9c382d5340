// Once a store has let a wait run out, and has answered nobody meanwhile, callers are refused at
// once but for one at a time, who finds out whether it is back. Otherwise each call in a long queue
// would wait its own turn in full.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>

#include "sim/kernel/base/result.h"

namespace reprise {

class StallGuard {
 public:
  // A failure that takes at least `slow` is a stall.
  explicit StallGuard(std::chrono::milliseconds slow) : slow_(slow) {}

  Status attempt(const std::function<Status()>& transaction);

  // The store has answered someone else.
  void clear();

 private:
  std::chrono::milliseconds slow_;
  std::mutex mutex_;
  std::optional<Error> stall_;
  bool on_trial_ = false;
  uint64_t answers_ = 0;
};

}  // namespace reprise
