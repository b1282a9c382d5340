// Judging replays and claims, here or on a server.
#pragma once

#include <span>

#include "cli/app.h"
#include "cli/audit/cases.h"
#include "cli/audit/finding.h"

namespace reprise::cli {

struct JudgingTerms {
  bool trusts_replays = false;  // They need only re-run.
  bool rejects_unproven_saves = false;
  // Without this, an accepted case has only its verdict, which is quicker.
  bool describes_accepted = false;
};

// Gives each case its finding. Fails only if a server does: a bad file is a finding.
Status judge_cases(App& app, const JudgingTerms& terms, std::span<const Case> cases,
                   std::span<Finding> findings);

}  // namespace reprise::cli
