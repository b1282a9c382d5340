// Signs and desyncs as text and as JSON.
#pragma once

#include "cli/audit/investigate/investigation.h"

namespace reprise::cli {

void print_suspect(const signs::Suspect& suspect);
Json sign_json(const signs::Identity& who, const signs::Sign& sign);
std::vector<std::string> sign_columns();

// All that follows the signs.
void print_totals(const Investigation& found);
Json totals_json(const Investigation& found);

}  // namespace reprise::cli
