// The record of commits that were not simply accepted. It is bounded for each player and kind.
#pragma once

#include <string>

#include "reprise/v1/register.pb.h"
#include "service/store/sql.h"

namespace reprise {

// One row of the record, made ready outside the write that keeps it.
class Evidence {
 public:
  // `summary` has the kind, the counter, the time and what was found.
  Evidence(const v1::CommitSaveRequest& request, v1::FailedClaim summary);

  // The player's row must be locked. The same commit is kept once, however often it is sent.
  Status keep(Sql& sql) const;

 private:
  std::string player_;
  int kind_;
  uint64_t digest_;
  std::string summary_;
  std::string sent_;
};

}  // namespace reprise
