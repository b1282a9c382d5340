// Whether the dealings can work with a plug-in's version of the idle game.
#pragma once

#include "replay/rules/library.h"

namespace reprise::dealings {

// All that save_view.h reads or writes must be on the wire as the built-in rules have it. Anything
// else may differ.
Status check_rules(const Library& library, const Rules& rules);

}  // namespace reprise::dealings
