// What an investigation was asked, and all that it found.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/signs/failures.h"

namespace reprise::cli {

struct Investigation {
  std::string player;  // Empty if it is about everyone.
  std::optional<int64_t> from;
  std::optional<int64_t> to;
  std::vector<std::string> paths;
  bool is_of_register = false;  // And not of those files.

  int64_t players_read = 0;
  int64_t players_unread = 0;
  int64_t suspect_count = 0;
  std::map<signs::SignKind, int64_t> sign_counts;
  std::vector<signs::Suspect> suspects;  // For each kind, the first hundred who show it.
  std::vector<signs::Desync> desyncs;
  std::vector<std::string> notes;  // Sentences on what could not be looked for, and why.
};

signs::Failures failure_of(const v1::FailedClaim& claim);

}  // namespace reprise::cli
