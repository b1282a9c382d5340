// The totals of an audit.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/audit/cases.h"
#include "cli/audit/finding.h"

namespace reprise::cli {

// Counts by label. Past a thousand labels, new ones count as "(other)".
class Tally {
 public:
  static constexpr size_t kMostShown = 15;

  void add(const std::string& label);
  // Largest first.
  [[nodiscard]] std::vector<std::pair<std::string, int64_t>> sorted() const;
  [[nodiscard]] Json json() const;
  void print(std::string_view title) const;

 private:
  std::map<std::string, int64_t> counts_;
};

// Those that a register holds for the players who were audited.
struct FailedClaimTotals {
  static constexpr std::string_view kScope =
      "This audit checks the store against its own history, and not the players' honesty.";

  int64_t claims = 0;
  int64_t players = 0;
  std::vector<std::pair<int64_t, std::string>> most;  // The thousand with most, from the top.

  void add(const std::string& player, int64_t count);
  [[nodiscard]] std::string text() const;
};

struct AuditTotals {
  int64_t cases = 0;
  int64_t rejected = 0;
  int64_t errors = 0;
  UnjudgedFiles unjudged;
  Tally verdicts;
  Tally fields;
  Tally origins;
  std::map<std::string, std::vector<Finding>> listed;  // The first thousand of each but `accepted`.
  std::optional<FailedClaimTotals> failed_claims;      // In an audit of a register.

  void add(const Finding& finding);
  [[nodiscard]] std::string headline() const;
  [[nodiscard]] Json json() const;
  void print() const;
};

}  // namespace reprise::cli
