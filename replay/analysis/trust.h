// The policy on replays from strangers: what, beside running again, a replay needs to be believed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/analysis/check.h"

namespace reprise {

// Whether a save of this origin cannot have been edited.
inline bool is_proven(Origin origin) {
  return origin == Origin::kFresh || origin == Origin::kSealed;
}

struct TrustTerms {
  // Whether a trusted key has sealed the replay or its first save, or why its seal does not hold.
  Result<bool> sealed = false;
  // It is a stranger's. Otherwise what would stand against it goes in `untrusted_doubts`.
  bool untrusted = false;
  std::optional<int64_t> now = {};  // Unset where there is no clock to hold it to.
  // In lower-case hex: the one that a room's seats were shown, if it must be that room's.
  std::optional<std::string> commitment = {};
};

struct JudgedReplay {
  Checked checked;
  std::vector<std::string> doubts = {};  // Why it is not believed.
  std::vector<std::string> untrusted_doubts = {};
};

Result<JudgedReplay> judge_replay(const Replay& replay, const TrustTerms& terms);

}  // namespace reprise
