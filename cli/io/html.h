// Pages made from Mustache templates.
#pragma once

#include <string>
#include <string_view>

#include "sim/kernel/base/json.h"

namespace reprise::cli {

// The template is one of the program's own. Strings in `values` may be anyone's, and stay text.
//
// `{{>page-style}}` gives the look that all pages share. `{{>page-made}}` gives the section on how
// the page was made, from the value `made`, which how_made.h supplies.
std::string render_html(std::string_view page_template, const Json& values);

}  // namespace reprise::cli
