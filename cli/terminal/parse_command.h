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

}  // namespace reprise::cli
