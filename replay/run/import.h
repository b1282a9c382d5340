#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "replay/rules/rules.h"

namespace reprise {

struct ImportedSave {
  Save save;
  std::vector<std::string> notes;  // Whatever was dropped or rounded.
};

// Converts a save of the program that the pack's game first ran on. Its dice go on from `seed`.
Result<ImportedSave> import_file(const PackRef& pack, std::string_view file, uint64_t seed);

}  // namespace reprise
