// Players for another build's server, whose tables and rules may not be ours.
#pragma once

#include "tests/bench/load/players.h"

namespace reprise::bench {

// Imports heroes of the idle game, and has the server's Simulator work out a trajectory for each.
Trajectories import_players(const std::string& address, size_t players, const PlayPlan& plan);

}  // namespace reprise::bench
