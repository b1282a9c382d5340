// The dossier's chart: lanes of signs, sittings and events, and scores, all on one axis of dates.
#pragma once

#include <span>

#include "cli/audit/pages/scores.h"
#include "cli/audit/pages/sittings.h"
#include "cli/audit/pages/timeline.h"
#include "cli/audit/signs/sign.h"

namespace reprise::cli::pages {

struct Charted {
  std::span<const signs::Sign> signs;
  std::span<const DeviceUse> devices;
  std::span<const TimelineRow> rows;
  std::span<const ScoreLine> scores;
};

// For the template. It is false if `dates` has no length.
Json chart_values(TimeSpan dates, const Charted& charted);

}  // namespace reprise::cli::pages
