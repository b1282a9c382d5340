// A script's messages, which have no field lists: each is whatever JSON its rules wrote.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/json.h"
#include "sim/kernel/schema/diff.h"

namespace reprise {

// As JavaScript's JSON.stringify spells it, so that a save keeps its bytes through a JSON file.
std::string script_text(const Json& json);

// The end of the path of a difference in nothing but the order of an object's keys.
inline constexpr std::string_view kKeyOrder = "(order of keys)";

// Every differing leaf under `path`, or every leaf with `keep_equal`. Null stands for a side that
// is absent. The order of keys is reported only where nothing else differs.
std::vector<Difference> diff_json(const Json* left, const Json* right, const std::string& path,
                                  bool keep_equal);

// On one line, for a person: `{plant: 3}`.
std::string summarise_json(const Json& json);

}  // namespace reprise
