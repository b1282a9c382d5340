// Pages made from Mustache templates, with values, sections, inverted sections, partials and
// comments. A name has no dots, and no tag writes a value unescaped.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "sim/kernel/base/json.h"

namespace reprise::cli {

// The template is one of the program's own. Strings in `values` may be anyone's, and stay text.
//
// `{{>page-style}}` gives the look that all pages share. `{{>page-made}}` gives the section on how
// the page was made, from the value `made`, which how_made.h supplies.
// `partials` are more templates, by the names that the page calls them.
using Partials = std::initializer_list<std::pair<const char*, std::string_view>>;
std::string render_html(std::string_view page_template, const Json& values, Partials partials = {});

}  // namespace reprise::cli
