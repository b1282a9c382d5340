// `impact` on files: what a change of content or rules would do to each recorded run.
#pragma once

#include <string>
#include <vector>

#include "cli/app.h"
#include "cli/command.h"

namespace reprise::cli {

// An empty `csv_path` writes no file.
Result<Exit> report_run_impacts(App& app, const std::vector<std::string>& paths,
                                const PackRef& next, const std::string& csv_path);

}  // namespace reprise::cli
