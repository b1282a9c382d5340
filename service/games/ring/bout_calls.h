// The ring's calls. They need no store, and are part of the Simulator service.
#pragma once

#include "service/simulator/simulator.h"

namespace reprise::ring {

// By the save's own rules, whichever game it is of.
Result<Fighter> fighter_of(const Runner& runner);

Status resolve_bout(const Simulator& sim, const v1::ResolveBoutRequest& request,
                    v1::ResolveBoutResponse& reply, const Call& call);

void add_bout_methods(const Simulator& sim, Methods& methods);

}  // namespace reprise::ring
