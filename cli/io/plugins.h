#pragma once

#include <string>

#include "replay/rules/library.h"

namespace reprise::cli {

inline constexpr std::string_view kGameNameRule =
    "a name is a lower-case letter, then up to 39 of those, digits, - and _, and is not `replay`";
bool is_game_name(std::string_view name);

// Loads a plug-in for the life of the process, and adds its game. It is trusted native code.
Status add_plugin(Library& library, const std::string& path);

}  // namespace reprise::cli
