// `impact` on files: what a change of content or rules would do to each recorded run.
#pragma once

#include <string>
#include <vector>

#include "cli/app.h"
#include "cli/command.h"

namespace reprise::cli {

// Each run takes the one of `packs` that is under its own rules, or else the last. An empty
// `csv_path` writes no file.
Result<Exit> report_run_impacts(App& app, const std::vector<std::string>& paths,
                                const std::vector<PackRef>& packs, const std::string& csv_path);

}  // namespace reprise::cli
