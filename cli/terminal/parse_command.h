#pragma once

#include <string>
#include <string_view>

#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/fields.h"

namespace reprise::cli {

// A typed line as a command: JSON, or a name and its arguments, each in order or as key=value.
//   start copper-vein
//   sell item=copper-ore qty=5
Result<std::string> parse_command(const Type& command, std::string_view line);

// How one of a game's commands is typed, as in `sell item=VALUE qty=VALUE`.
std::string command_usage(const Field& command);

// Whether a typed line is `help` or `?`, with or without a colon before it.
bool asks_for_help(std::string_view line);

}  // namespace reprise::cli
