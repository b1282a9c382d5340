// What was done to a player's save from outside their play.
#pragma once

#include <string>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/pages/timeline.h"
#include "replay/file/playback.h"

namespace reprise::cli::pages {

// From the register's lists: server commands, mail, transfers, hidings, and the broadcasts that
// were sent from `joined` on.
Status add_paperwork(App& app, const std::string& player, const std::string& game, int64_t joined,
                     Timeline& timeline);

// From a page's replay: patches, and a file's server commands, which no list has.
Status add_interventions(const HistoryPage& page, const Replay& replay, Timeline& timeline);

}  // namespace reprise::cli::pages
