// What was done to a player's save from outside their play.
#pragma once

#include <map>
#include <string>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/pages/timeline.h"
#include "replay/file/playback.h"

namespace reprise::cli::pages {

// The time of each save that a server command landed in, by its counter.
using Landings = std::map<uint64_t, int64_t>;

// From the register's lists: server commands, mail, transfers, hidings, and the broadcasts that
// were sent from `joined` on.
Status add_paperwork(App& app, const std::string& player, const std::string& game, int64_t joined,
                     const Landings& landings, Timeline& timeline);

// From a page's replay: patches, landings, and a file's server commands, which no list has.
Status add_interventions(const HistoryPage& page, const Replay& replay, Landings& landings,
                         Timeline& timeline);

}  // namespace reprise::cli::pages
