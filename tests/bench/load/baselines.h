// The servers that Reprise is measured against. Each prints its address as `reprise serve --json`
// does, and serves until it is killed.
#pragma once

#include "service/store/connector.h"
#include "tests/bench/load/players.h"

namespace reprise::bench {

// Bare gRPC, which answers a call with the request's own bytes, unread.
[[noreturn]] void serve_echo();

// What a studio would run if it trusted its players: Reprise's gRPC server and store, with a
// CommitSave that writes the claimed save unread, if the counter is still the one named.
[[noreturn]] void serve_trusting(const std::string& store_url);
void add_trusted_players(const Connector& connector, const Trajectories& trajectories,
                         size_t players);

}  // namespace reprise::bench
