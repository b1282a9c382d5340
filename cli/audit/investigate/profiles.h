// From the pages of a history to what the signs are looked for in.
#pragma once

#include "cli/audit/investigate/histories.h"
#include "cli/audit/signs/profiler.h"

namespace reprise::cli {

struct ProfiledPlayer {
  std::vector<signs::Profile> profiles;  // One for each game.
  int64_t rooms = 0;                     // Replays that were passed over.
  Status fault;                          // What was read before it still counts.
};

ProfiledPlayer profile_player(const App& app, Histories& histories, const std::string& player,
                              const signs::Dates& dates,
                              const signs::Profiler::KeepSheet& keep_sheet);

}  // namespace reprise::cli
