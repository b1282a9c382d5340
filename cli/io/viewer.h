// The viewer's page, with all that a game's replays need put into it.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "cli/app.h"

namespace reprise::cli {

// Fails, saying what to give, unless the viewer would have the rules of this game.
Status check_viewable(const App& app, const std::string& game, uint32_t rules_version,
                      bool has_module);

// A file, as the viewer takes one.
Json attachment(std::string name, std::string_view bytes);

// `replays`, which is a list of attachments, with the app's bundles and packs of these games, and
// the WebAssembly module if there is a path.
Result<Json> viewer_attachments(const App& app, Json replays, const std::set<std::string>& games,
                                const std::string& module_path);

// Fails if the build has no viewer.
Result<std::string> viewer_page(const Json& attachments);

}  // namespace reprise::cli
