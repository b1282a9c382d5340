// What an audit found of one case, and the rows in which that is written.
#pragma once

#include <optional>
#include <string>

#include "sim/kernel/base/json.h"
#include "sim/kernel/math/tick.h"

namespace reprise::cli {

// What is not known is empty, or null.
struct Finding {
  std::string name;
  std::string verdict;
  std::string origin = {};
  Tick tick = {};
  std::string field = {};  // The first that differs.
  std::string claimed = {};
  std::string simulated = {};
  std::string message = {};
  std::string player = {};
  std::string game = {};
  std::string time = {};
  std::string seed = {};
  Json scores = {};
  Json command = {};                          // The one that was refused.
  std::optional<int64_t> failed_claims = {};  // Of a player in a register.

  // From what `json` gave, in this release or an earlier one.
  static Result<Finding> from_line(std::string_view line);

  [[nodiscard]] bool accepted() const { return verdict == "accepted"; }
  [[nodiscard]] bool failed() const { return verdict == "error"; }
  void set_error(std::string why);

  // The player and the case, or the one name that both have.
  [[nodiscard]] std::string who() const;
  // The field with its values, or else the message.
  [[nodiscard]] std::string reason() const;

  [[nodiscard]] Json json() const;
};

// The members of a finding's JSON are the columns.
std::string csv_header();
std::string csv_row(Json finding);

}  // namespace reprise::cli
