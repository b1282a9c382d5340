// The pages' templates. They are compiled apart, so that a change to one is quick to see.
#pragma once

#include <string>

#include "sim/kernel/base/json.h"

namespace reprise::cli::pages {

std::string render_dossier(const Json& values);
std::string render_summary(const Json& values);

}  // namespace reprise::cli::pages
