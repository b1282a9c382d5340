// Signs and desyncs as text, JSON and CSV.
#pragma once

#include "cli/audit/investigate/investigation.h"

namespace reprise::cli {

void print_suspect(const signs::Suspect& suspect);
Json sign_json(const signs::Identity& who, const signs::Sign& sign);
std::string sign_csv_header();
std::string sign_csv_row(const signs::Identity& who, const signs::Sign& sign);

// All that follows the signs.
void print_totals(const Investigation& found);
Json totals_json(const Investigation& found);

}  // namespace reprise::cli
