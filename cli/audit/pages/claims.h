// Failed claims on a timeline.
#pragma once

#include <span>

#include "cli/audit/investigate/investigation.h"
#include "cli/audit/pages/timeline.h"

namespace reprise::cli::pages {

// Those of one sitting that failed alike share a row. Cuts are left to the sittings.
void add_failed_claims(const Repeated<v1::FailedClaim>& claims, std::string_view game,
                       std::span<const signs::Desync> desyncs, Timeline& timeline);

}  // namespace reprise::cli::pages
