// Writes many callers' plain commits together: in one transaction on SQLite, and in one statement
// on PostgreSQL.
#pragma once

#include <span>

#include "service/register/append.h"

namespace reprise {

// A plain append of an accepted commit, which makes assumptions and has a request id.
struct GroupedAppend {
  Append append;
  // If not, its request must start again from what the store has. It may find there that it was
  // stored after all, by a write whose answer was lost.
  bool is_stored = false;
};

class Appender {
 public:
  explicit Appender(Store& store);

  // When it returns, those that were stored are durable. It waits for no player's lock.
  Status write(std::span<GroupedAppend* const> appends);

 private:
  Status write_group(const GroupCommit::NextJob& next_job);

  Store& store_;
  GroupCommit group_;
};

}  // namespace reprise
