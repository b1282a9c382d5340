// For any message that judges a claim.
#pragma once

#include "cli/io/print.h"

namespace reprise::cli {

// What became of the commands that could not be applied where they were stamped.
template <class Judged>
void print_leftovers(const Judged& reply) {
  constexpr int kMostCommands = 10;
  if (reply.carried_count() > 0)
    say("  carried to the last tick allowed: ",
        counted(static_cast<int64_t>(reply.carried_count()), "command"));
  // An illegal command is the first, and has been named.
  const int first = reply.has_illegal_command() ? 1 : 0;
  const int end = std::min(reply.handed_back_size(), kMostCommands);
  for (int i = first; i < end; ++i) say("  handed back: ", describe(reply.handed_back(i)));
  if (const int64_t more = static_cast<int64_t>(reply.handed_back_count()) - end; more > 0)
    say("  and ", with_commas(more), " more handed back");
}

template <class Judged>
void print_rejection(const Judged& reply) {
  constexpr int kMostFields = 20;
  switch (reply.verdict()) {
    case v1::VERDICT_ILLEGAL_COMMAND:
      say("rejected: illegal ", describe(reply.illegal_command()));
      break;
    case v1::VERDICT_AHEAD_OF_CLOCK:
      say("rejected: ahead of clock: it claims tick ", reply.claimed_tick(),
          ", and the clock allows ", reply.allowed_tick());
      break;
    default: say("rejected: mismatch");
  }
  for (int i = 0; i < std::min(reply.mismatches_size(), kMostFields); ++i) {
    const v1::Mismatch& field = reply.mismatches(i);
    say("  ", field.path(), ": claimed ", field.claimed(), ", simulated ", field.simulated());
  }
  if (reply.mismatches_size() > kMostFields) say("  and more, which --json lists");
  print_leftovers(reply);
}

// `truth` has the true save's tick and state hash.
template <class Judged, class Truth>
void print_verdict(const Judged& reply, const Truth& truth) {
  const bool accepted = reply.verdict() == v1::VERDICT_ACCEPTED;
  if (!accepted) print_rejection(reply);
  say(accepted ? "accepted: tick " : "  the true save is at tick ", truth.tick(), ", state ",
      truth.state_hash());
}

template <class Judged>
void print_verdict(const Judged& reply) {
  print_verdict(reply, reply);
}

}  // namespace reprise::cli
