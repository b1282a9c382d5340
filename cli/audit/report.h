// What an audit found, and the forms in which it is written.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/kernel/base/json.h"
#include "sim/kernel/schema/fields.h"

namespace reprise::cli {

struct Finding {
  std::string name;
  std::string verdict;
  std::string origin = {};
  Tick tick = {};
  std::string field = {};
  std::string claimed = {};
  std::string simulated = {};
  std::string message = {};

  [[nodiscard]] bool accepted() const { return verdict == "accepted"; }
  [[nodiscard]] bool failed() const { return verdict == "error"; }
  // The field with its values, or else the message.
  [[nodiscard]] std::string reason() const;
};
REPRISE_FIELDS(Finding, "One case of an audit.", (1, name), (2, verdict), (3, origin), (4, tick),
               (5, field, "The first that differs."), (6, claimed), (7, simulated), (8, message));

// Counts by label. Past a thousand labels, new ones count as "(other)".
class Tally {
 public:
  void add(const std::string& label);
  // Largest first.
  [[nodiscard]] std::vector<std::pair<std::string, int64_t>> sorted() const;
  [[nodiscard]] Json json() const;
  void print(std::string_view title) const;

 private:
  std::map<std::string, int64_t> counts_;
};

struct AuditTotals {
  int64_t cases = 0;
  int64_t rejected = 0;
  int64_t errors = 0;
  Tally verdicts;
  Tally fields;
  Tally origins;
  std::vector<Finding> listed;  // The first thousand that were not accepted.

  void add(const Finding& finding);
  [[nodiscard]] std::string headline() const;
  [[nodiscard]] Json json() const;
  [[nodiscard]] std::string html() const;
};

std::string csv_header();
std::string csv_row(const Finding& finding);

}  // namespace reprise::cli
