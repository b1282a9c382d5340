// Which of a player's history their present save comes from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/app.h"

namespace reprise::cli {

struct Lineage {
  uint64_t head = 0;  // A counter, as are the next two.
  uint64_t last_restore = 0;
  std::vector<std::pair<uint64_t, uint64_t>> undone;  // All that lie between each two.
  int64_t head_time = 0;
  std::optional<int64_t> pruned_before;  // A time.

  static Result<Lineage> read(App& app, const std::string& player);

  // Whether a restore has gone back past this save, and none has brought it back.
  [[nodiscard]] bool is_undone(uint64_t counter) const;
  // Whether a restore has cancelled this command, or undone it.
  [[nodiscard]] bool has_voided(const v1::QueuedCommand& sent) const {
    return sent.cancelled_counter() != 0 || is_undone(sent.applied_counter());
  }
  [[nodiscard]] bool holds(uint64_t counter) const {
    return counter <= head && !is_undone(counter);
  }
};

}  // namespace reprise::cli
