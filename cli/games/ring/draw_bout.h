#pragma once

#include "reprise/v1/simulator.pb.h"

namespace reprise::cli {

// One line for each blow, with both fighters' hitpoints as bars.
void draw_bout(const v1::ResolveBoutResponse& bout);

// "the caller wins by a knockout on tick 216, with 5 hp left".
std::string describe_ending(const v1::ResolveBoutResponse& bout);

}  // namespace reprise::cli
