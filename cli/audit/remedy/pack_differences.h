// How two content packs differ, for a person.
#pragma once

#include <vector>

#include "replay/rules/rules.h"
#include "sim/kernel/schema/diff.h"

namespace reprise::cli {

// Each value that differs, such as `rocks.json[copper-vein].xp`. Layout and comments do not count.
std::vector<Difference> pack_differences(const Pack& left, const Pack& right);

}  // namespace reprise::cli
