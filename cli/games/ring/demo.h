#pragma once

#include "cli/commands/demo.h"

namespace reprise::cli {

// A bout between the demo's rivals, or else two fighters of its own, and then its replay.
Status show_ring_demo(Demo& demo);

}  // namespace reprise::cli
