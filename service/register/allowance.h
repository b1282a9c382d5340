// How many commands a player may give. Each is work for the server and a place in the history for
// good, so they are paid for in time, across commits. No person comes near the rate.
#pragma once

#include "replay/run/runner.h"
#include "service/register/history.h"

namespace reprise {

// It is counted in the microseconds that the commands take to earn.
class Allowance {
 public:
  // As it stood at a head, which `runner` has just opened.
  Allowance(const Runner& runner, const HeadContext& context, int64_t now);

  // Stamps count only as far as `last`, so that time cannot be invented. `index` is that of the
  // first command in its log.
  Status spend(std::span<const LoggedCommand> commands, size_t index, Tick last);

  // What is still to be earned back at the head that `runner` has made.
  [[nodiscard]] int64_t spent_at(const Runner& runner) const;

 private:
  void earn_until(int64_t time);

  const GameInfo* info_;
  int64_t epoch_;
  int64_t time_;
  int64_t spent_;
};

}  // namespace reprise
