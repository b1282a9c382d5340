// Finding one player's commands in another's log.
//
// Logs are cut into sheets of bounded length. A few of each sheet's phrases, which are runs of
// commands with their timing, go into an index as fingerprints. Only sheets that share some of
// those are compared, so the work follows the history and not the number of pairs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/audit/signs/sign.h"

namespace reprise::signs {

// Commands that arrived together.
struct Batch {
  uint64_t first = 0;  // Its place in the sheet.
  Bookmark save = {};
};
REPRISE_FIELDS(Batch, "Commands that one save holds.", (1, first), (2, save));

struct Sheet {
  static constexpr size_t kMostCommands = 4096;

  std::string player = {};
  std::string game = {};
  uint64_t seed = 0;
  uint32_t ticks_per_second = 0;  // 0 if it has no clock.
  // If the sheet is a whole run: a hash of the save that it began from, and of where it ended.
  std::optional<uint64_t> whole_run = {};
  bool is_upload = false;
  std::vector<Tick> ticks = {};
  std::vector<uint32_t> commands = {};  // Hashes.
  std::vector<Batch> batches = {};
  bool is_dated = true;  // By a server, and not by a file.

  [[nodiscard]] bool has_clock() const { return ticks_per_second > 0; }
  [[nodiscard]] const Bookmark& save_of(size_t command) const;
  // Its time is counted back from its arrival.
  [[nodiscard]] Bookmark place_of(size_t command) const;
};
REPRISE_FIELDS(Sheet, "A part of a log.", (1, player), (2, game), (3, seed), (4, ticks_per_second),
               (5, whole_run), (6, ticks), (7, commands), (8, batches), (9, is_dated),
               (10, is_upload));

struct Fingerprint {
  uint64_t hash = 0;
  int64_t arrived = 0;
};

// Each hash comes once.
std::vector<Fingerprint> fingerprints_of(const Sheet& sheet);

struct Copy {
  int64_t same = 0;  // Commands.
  Sign sign;
};

// The longest stretch of `later` that follows `earlier`, if it is too long to be chance.
std::optional<Copy> find_copy(const Sheet& later, const Sheet& earlier);

}  // namespace reprise::signs
