// `impact` on a register: the table of what each player gained by an exploit.
#pragma once

#include "cli/audit/remedy/mend.h"
#include "cli/audit/remedy/receipt.h"
#include "cli/command.h"

namespace reprise::cli {

struct PricingOptions {
  PricedPeriod period;
  std::vector<std::string> players;  // With none, all of the game's.
  std::string csv_path;
};

Result<Exit> price_exploit(App& app, MendTerms terms, PricingOptions options);

}  // namespace reprise::cli
