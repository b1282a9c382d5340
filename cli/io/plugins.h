#pragma once

#include <string>

#include "replay/rules/library.h"
#include "service/workers/node_pool.h"

namespace reprise::cli {

inline constexpr std::string_view kGameNameRule =
    "a name is a lower-case letter, then up to 39 of those, digits, - and _, and is not `replay`";
bool is_game_name(std::string_view name);

// Loads a plug-in for the life of the process, and adds its game. It is trusted code.
Status add_plugin(Library& library, NodePool& workers, const std::string& path);

// Whether a plug-in of this name is a bundle, and not a native library.
bool is_script(std::string_view path);

}  // namespace reprise::cli
