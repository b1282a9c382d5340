#include "sim/kernel/base/json.h"

#include <algorithm>
#include <array>

#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

void print_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> point = take_code_point(text);
    if (!point) {
      text.remove_prefix(1);
      out += "\\ufffd";
    } else if (*point == '\n') {
      out += "\\n";
    } else if (*point < 0x20 || (*point >= 0x7F && *point < 0xA0)) {
      out += cat("\\u", to_hex(*point).substr(12));
    } else {
      if (*point == '"' || *point == '\\') out += '\\';
      out += before.substr(0, before.size() - text.size());
    }
  }
  out += '"';
}

void print_items(std::string& out, const Json& json, bool indented, size_t depth);

void print(std::string& out, const Json& json, bool indented, size_t depth) {
  switch (json.form) {
    case Json::Form::kNull: out += "null"; break;
    case Json::Form::kString: print_string(out, json.text); break;
    case Json::Form::kArray:
    case Json::Form::kObject: print_items(out, json, indented, depth); break;
    default: out += json.text;
  }
}

void print_items(std::string& out, const Json& json, bool indented, size_t depth) {
  const bool is_object = json.form == Json::Form::kObject;
  const auto new_line = [&](size_t level) {
    if (indented && !json.items.empty()) out.append(1, '\n').append(2 * level, ' ');
  };
  out += is_object ? '{' : '[';
  for (const Json& item : json.items) {
    if (&item != json.items.data()) out += ',';
    new_line(depth + 1);
    if (is_object) {
      print_string(out, item.key);
      out += indented ? ": " : ":";
    }
    print(out, item, indented, depth + 1);
  }
  new_line(depth);
  out += is_object ? '}' : ']';
}

}  // namespace

const Json* Json::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Json::key);
  return found == items.end() ? nullptr : &*found;
}

Json* Json::find(std::string_view name) {
  const auto found = std::ranges::find(items, name, &Json::key);
  return found == items.end() ? nullptr : &*found;
}

Json& Json::add(std::string name, Json member) {
  member.key = std::move(name);
  return items.emplace_back(std::move(member));
}

std::string_view Json::form_name() const {
  constexpr std::array<std::string_view, 6> kNames = {"null",     "true or false", "a number",
                                                      "a string", "a list",        "an object"};
  return kNames[static_cast<size_t>(form)];
}

bool looks_like_json(std::string_view text) {
  constexpr size_t kEnough = 1024;
  const std::string head = normalise_text(text.substr(0, kEnough));
  return trim(head).starts_with('{') || trim(head).starts_with('[');
}

std::string print_json(const Json& json, JsonLayout layout) {
  std::string out;
  print(out, json, layout == JsonLayout::kIndented, 0);
  return out;
}

}  // namespace reprise
