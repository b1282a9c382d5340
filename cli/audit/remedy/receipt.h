// The receipt under which a gain is taken back. It says what was priced, so the register's list of
// server commands is all the record that pricing again, or resuming, needs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/audit/remedy/lineage.h"

namespace reprise::cli {

// Milliseconds since 1970. Two that share only an end have no play in common.
struct PricedPeriod {
  int64_t from = 0;
  int64_t to = kMaxInt64;

  bool operator==(const PricedPeriod&) const = default;
  [[nodiscard]] bool overlaps(const PricedPeriod& other) const {
    return (from < other.to && other.from < to) || *this == other;
  }
};

struct TakeBackReceipt {
  std::string player;
  uint64_t earlier = 0;  // How many take-backs they had been sent when this was priced.
  uint64_t counter = 0;  // Of their head then.
  PricedPeriod period;
  std::string command_digest = {};  // Of the command that was priced, which may be null.

  static std::string digest_of(const Json& command);
  // Nothing for any other receipt.
  static std::optional<TakeBackReceipt> parse(std::string_view text);

  // It ends in a digest of the rest and of the player's seed. That shows if it has been altered, or
  // is of another player who had the same id.
  [[nodiscard]] std::string text(uint64_t seed) const;
};

struct SentTakeBack {
  TakeBackReceipt receipt;
  v1::QueuedCommand queued;
};

// What is on record of a player's server commands, oldest first.
struct CommandRecord {
  std::vector<SentTakeBack> take_backs;
  std::vector<v1::QueuedCommand> by_hand;  // The rest, but for mail and the game's own dealings.
  std::vector<v1::QueuedCommand> waiting;  // Of any kind but mail.

  static Result<CommandRecord> read(App& app, const std::string& player);

  // Of each command of this one's kind that was sent by hand since `from`, and that stands: that
  // it may have taken the same gain.
  [[nodiscard]] std::vector<std::string> doubts_of(const Json& command, int64_t from,
                                                   const Lineage& lineage) const;
};

}  // namespace reprise::cli
