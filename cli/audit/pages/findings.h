// What both pages say of an investigation, as values for their templates.
#pragma once

#include "cli/audit/investigate/investigation.h"

namespace reprise::cli::pages {

Json sign_values(const signs::Sign& sign);

// Where the histories are, as a command's words. A store's URL may hold a password, so it is left
// to the variable REGISTER.
std::string source_words(const App& app);
// `--plugin` and `--content`, as they were given, each after a space.
std::string game_flag_words(const App& app);

// `period`, `notes` and `made`.
Json common_values(const App& app, const Investigation& found);

}  // namespace reprise::cli::pages
