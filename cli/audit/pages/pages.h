// The HTML pages of an investigation.
#pragma once

#include <string>

#include "cli/audit/investigate/investigation.h"

namespace reprise::cli {

// All the players who show signs.
std::string summary_page(const App& app, const Investigation& found);

// The one player's history by date, with their signs, which may be none. `module_path`, if it is
// not empty, is the WebAssembly build of a plug-in's game, for the viewer.
Result<std::string> dossier_page(App& app, Histories& histories, const Investigation& found,
                                 const std::string& module_path);

}  // namespace reprise::cli
