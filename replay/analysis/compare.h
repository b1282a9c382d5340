// Finding where two replays, or two saves, part.
#pragma once

#include <optional>
#include <vector>

#include "replay/file/playback.h"

namespace reprise {

enum class Cause : uint8_t { kUnspecified, kNone, kHeader, kCommand, kState, kLength };
REPRISE_ENUM(Cause,
             "What differs first: nothing; the game, rules, content or first save; a command; the "
             "state, from the same commands; or only where they begin or end.",
             kUnspecified, kNone, kHeader, kCommand, kState, kLength);

struct Comparison {
  Cause cause = Cause::kNone;
  std::vector<Difference> header = {};      // Of the envelopes.
  std::optional<Moment> left_command = {};  // Where the commands first differ; one may have none.
  std::optional<Moment> right_command = {};
  std::optional<Divergence> divergence = {};  // Of the states, if they ever differ.
};

// The recording build, the platform and the level of detail are not differences. Without the
// content, it still says all that the recordings themselves show.
Result<Comparison> compare_replays(const Replay& left, const Replay& right);

// Needs no content.
Result<Comparison> compare_saves(const Library& library, const Save& left, const Save& right);

}  // namespace reprise
