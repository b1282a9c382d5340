// A revocation that was sent under release 1.0.0 takes as much as the hero has, and leaves no debt,
// whichever rules it lands under.
#pragma once

#include "replay/run/runner.h"
#include "service/games/idle/player_account.h"

namespace reprise::dealings {

// Whether a caller sent it under that release, which kept no JSON.
inline bool is_from_first_release(const SentCommand& sent) {
  return sent.json.empty() && sent.actor != kDealingsActor;
}

// Cuts such a revocation down to what it finds in the save. It leaves any other command as it is.
Status trim_old_revocation(const Runner& runner, SentCommand& sent);

}  // namespace reprise::dealings
