// Pages made from Mustache templates.
#pragma once

#include <string>
#include <string_view>

#include "sim/kernel/base/json.h"

namespace reprise::cli {

// The template is one of the program's own. Strings in `values` may be anyone's, and stay text.
std::string render_html(std::string_view page_template, const Json& values);

}  // namespace reprise::cli
