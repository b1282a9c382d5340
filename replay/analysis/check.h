// Checking a replay against this build.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "replay/file/playback.h"

namespace reprise {

enum class Origin : uint8_t { kUnspecified, kFresh, kSealed, kImported, kUnproven };
REPRISE_ENUM(
    Origin,
    "What is known of a replay's first save: that its seed and setup make it, that a trusted key "
    "sealed it, that it says it was imported (which proves nothing), or nothing.",
    kUnspecified, kFresh, kSealed, kImported, kUnproven);

struct Checked {
  Origin origin = Origin::kUnspecified;
  ContentSource content_source = ContentSource::kUnspecified;
  uint64_t command_count = 0;
  uint64_t upgrade_count = 0;
  uint64_t server_command_count = 0;
  std::vector<Moment> server_commands = {};
  std::optional<Divergence> divergence = {};
  // Of this build's run, if it did not diverge.
  std::string state_hash = {};
  bool finished = false;
  std::vector<Score> scores = {};
  int64_t end_time = 0;  // 0 in a game with no clock.
};

// `sealed` says that the caller has found a trusted seal on the replay or on its first save. A
// damaged file is an error.
Result<Checked> check(const Replay& replay, bool sealed = false);

Result<Origin> origin_of(const PackRef& pack, const Save& start, bool sealed);

// Whether the save is just what its seed and setup make.
Result<bool> is_fresh(const PackRef& pack, const Save& save);

// Explains the fault that `playback` has stopped at, as closely as the recording allows.
Result<Divergence> explain_fault(const Replay& replay, Playback playback);

// The fields that differ after one tick, from what each side changed in it from the same state.
std::vector<Difference> diff_changes(std::span<const Difference> left,
                                     std::span<const Difference> right);

// Says what a divergence leaves unknown, if anything.
std::string advice_on(const Divergence& divergence);

}  // namespace reprise
