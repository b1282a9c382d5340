// The file that `serve --config` reads.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/kernel/base/result.h"

namespace reprise::cli {

// Lines of `name = value`. A name may come more than once, and `#` begins a comment.
using Settings = std::map<std::string, std::vector<std::string>>;
Result<Settings> read_settings(const std::string& path);

}  // namespace reprise::cli
