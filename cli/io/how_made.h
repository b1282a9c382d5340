// What a report says of its own making.
#pragma once

#include <string>
#include <vector>

#include "cli/app.h"

namespace reprise::cli {

struct Particular {
  std::string label;
  std::string text;  // It is left out if this is empty.
};

// A page's `made`: the time, the version, the store or servers, then the command's `own`, then the
// content, plug-ins, limits and keys. It holds no password or token.
Json how_made(const App& app, const std::vector<Particular>& own);

}  // namespace reprise::cli
