// Making one replay from part of another. The recorded hashes are copied, not made again, so a cut
// of a desync still shows it.
#pragma once

#include <string>

#include "replay/file/playback.h"

namespace reprise {

struct Cut {
  std::string replay;
  Tick from;
  Tick to;  // Later than was asked, if only a later keyframe can end a stretch that has diverged.
};

Result<Cut> cut(const Replay& replay, Tick from, Tick to);

// The sound part of a damaged replay, marked as repaired.
Result<Cut> repair(const Replay& replay);

}  // namespace reprise
