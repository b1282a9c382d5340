// What a device claims: the truth, unless its release is faulty or its owner edits the claim.
#pragma once

#include "replay/run/runner.h"
#include "reprise/v1/register.pb.h"
#include "tests/population/cast.h"

namespace reprise::population {

// The bytes of a command that is given in JSON.
std::string command_from(const Runner& runner, std::string_view json);

class Claims {
 public:
  explicit Claims(const Role& role);

  // Like the client library, it claims a hash, and after a mismatch whole saves until it is shut.
  void start_program() { is_whole_ = false; }

  // Sets the request's log and claim, and returns the verdict that they deserve.
  v1::Verdict make(const Runner& runner, CommandLog log, int64_t now,
                   v1::CommitSaveRequest& request);

 private:
  v1::Verdict forge(const Runner& runner, CommandLog& log, Save& claim);

  const Role& role_;
  Whims whims_;
  bool is_whole_ = false;
  int64_t forgeries_left_;
  int64_t until_forgery_;  // In commits.
};

}  // namespace reprise::population
