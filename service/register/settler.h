// Settling moves a player's tail out of the log: its entries into their history, its last save into
// `heads`, and its scores onto the boards. It needs no rules, and changes nothing that a player can
// read of themselves. Its cost is much the same for one record as for sixty, so under load it is
// put off.
#pragma once

#include "service/register/players.h"

namespace reprise {

// How long a tail waits under load, and so how far the boards may be behind.
inline constexpr int64_t kLongestUnsettledMs = 60'000;
inline constexpr int64_t kSettledAtOnce = 32;

// Settles up to kSettledAtOnce players: those whose tails are full, and then those whose tails
// began to arrive by `time`, oldest first. It passes over any who are locked, and does nothing
// while another write has the boards. Returns how many it settled.
Result<int64_t> settle_some(Sql& sql, int64_t time);

// For a player who is locked.
Status settle_player(Sql& sql, const std::string& id);

// Drops up to kTrimmedAtOnce rows from before the oldest tail, and says how many.
inline constexpr int64_t kTrimmedAtOnce = 8192;
Result<int64_t> trim_log(Sql& sql);

// When the last record arrived. None if the log is empty.
Result<std::optional<int64_t>> last_arrival(Sql& sql);

}  // namespace reprise
