// Writes many callers' plain commits together: in one transaction on SQLite, and in one statement
// on PostgreSQL. It waits for no player's lock.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "service/register/append.h"
#include "service/rpc/worker_pool.h"

namespace reprise {

// A plain append of an accepted commit, which has a request id and needs an empty queue.
struct GroupedAppend {
  Append append;
  int64_t activations_stamp = 0;  // It is stored only if this is still the store's.
  // If not, its request must start again from what the store has. It may find there that it was
  // stored after all, by a write whose answer was lost.
  bool is_stored = false;
};

class Appender {
 public:
  using Done = std::function<void(const Status&)>;

  explicit Appender(Store& store) : store_(store) {}

  // Calls `done` once those that were stored are durable, usually on a thread of its own. If too
  // many are waiting, it stores none. After a failure, any of them may have been stored.
  void write(std::vector<GroupedAppend*> appends, Done done);
  // The same, and waits.
  Status write(std::vector<GroupedAppend*> appends);

 private:
  struct Group {
    std::vector<GroupedAppend*> appends;
    std::vector<Done> callers;
  };

  void write_while_any_wait();
  Status write_group(std::span<GroupedAppend* const> appends);

  Store& store_;
  std::mutex mutex_;
  Group waiting_;
  bool is_writing_ = false;
  WorkerPool writer_{1};
};

}  // namespace reprise
