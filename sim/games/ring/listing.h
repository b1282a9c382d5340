#pragma once

#include <vector>

#include "sim/games/ring/bout.h"

namespace reprise::ring {

// The fast path of `fight` for a caller who wants every blow. It replaces what `blows` held.
Outcome fight_and_list(const Fighter& caller, const Fighter& called, uint32_t seed,
                       std::vector<Blow>& blows);

}  // namespace reprise::ring
