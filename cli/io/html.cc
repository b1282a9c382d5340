#include "cli/io/html.h"

#include <kainjow/mustache.hpp>

#include "page_made.h"
#include "page_style.h"

namespace reprise::cli {
namespace {

namespace mustache = kainjow::mustache;

mustache::data mustache_data(const Json& json) {
  if (json.form == Json::Form::kArray) {
    mustache::data list(mustache::data::type::list);
    for (const Json& item : json.items) list.push_back(mustache_data(item));
    return list;
  }
  if (json.form == Json::Form::kObject) {
    mustache::data object;
    for (const Json& member : json.items) object.set(member.key, mustache_data(member));
    return object;
  }
  if (json.form == Json::Form::kString || json.form == Json::Form::kNumber)
    return printable(json.text);
  return json.text == "true";
}

}  // namespace

std::string render_html(std::string_view page_template, const Json& values, Partials partials) {
  mustache::data data = mustache_data(values);
  for (const auto& [name, text] : partials) data.set(name, std::string(text));
  data.set("page-style", std::string(kPageStyle));
  data.set("page-made", std::string(kPageMade));
  return mustache::mustache(std::string(page_template)).render(data);
}

}  // namespace reprise::cli
