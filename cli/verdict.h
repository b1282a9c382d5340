#pragma once

#include "cli/print.h"

namespace reprise::cli {

// For any reply that judges a claim.
template <class Response>
void print_verdict(const Response& reply) {
  constexpr int kMostShown = 20;
  switch (reply.verdict()) {
    case v1::VERDICT_ACCEPTED:
      say("accepted: tick ", reply.tick(), ", state ", reply.state_hash());
      return;
    case v1::VERDICT_ILLEGAL_COMMAND:
      say("rejected: illegal ", describe(reply.illegal_command()));
      break;
    case v1::VERDICT_AHEAD_OF_CLOCK:
      say("rejected: ahead of clock: it claims tick ", reply.claimed_tick(),
          ", and the clock allows ", reply.allowed_tick());
      break;
    default: say("rejected: mismatch");
  }
  for (int i = 0; i < std::min(reply.mismatches_size(), kMostShown); ++i) {
    const v1::Mismatch& field = reply.mismatches(i);
    say("  ", field.path(), ": claimed ", field.claimed(), ", simulated ", field.simulated());
  }
  if (reply.mismatches_size() > kMostShown) say("  and more, which --json lists");
  say("  the true save is at tick ", reply.tick(), ", state ", reply.state_hash());
}

}  // namespace reprise::cli
