// JSON as a tree in which a number is its own text, so no decimal passes through a float.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/encoding.h"
#include "sim/kernel/base/result.h"

namespace reprise {

struct Json {
  enum class Form : uint8_t { kNull, kBool, kNumber, kString, kArray, kObject };

  Form form = Form::kNull;
  std::string text = {};         // Of a string, a number, `true` or `false`.
  std::string key = {};          // Of an object's member.
  std::vector<Json> items = {};  // Elements, or members in the order written.

  static Json boolean(bool value) { return {Form::kBool, value ? "true" : "false"}; }
  static Json number(int64_t value) { return {Form::kNumber, std::to_string(value)}; }
  static Json string(std::string value) { return {Form::kString, std::move(value)}; }
  static Json array() { return {Form::kArray}; }
  static Json object() { return {Form::kObject}; }

  [[nodiscard]] const Json* find(std::string_view name) const;
  [[nodiscard]] Json* find(std::string_view name);
  Json& add(std::string name, Json member);

  // "a number", "a list" and so on, for errors.
  [[nodiscard]] std::string_view form_name() const;
};

// Takes text in any encoding that `normalise_text` does. A key given twice is an error, unless it
// begins with `$`, which marks a comment.
Result<Json> parse_json(std::string_view text);

// Whether the first character that is not white space opens an object or a list.
bool looks_like_json(std::string_view text);

enum class JsonLayout : uint8_t { kOneLine, kIndented };
std::string print_json(const Json& json, JsonLayout layout = JsonLayout::kOneLine);

struct JsonLine {
  size_t number = 0;  // From 1.
  Json json;
};

// JSON Lines. Blank lines are skipped. A file that is one indented object, or one list of them,
// is understood too.
Result<std::vector<JsonLine>> parse_json_lines(std::string_view text);

// The same, holding one line at a time. `count` is how many there are in all.
using JsonLineVisitor = std::function<Status(JsonLine line, size_t count)>;
Status for_each_json_line(std::string_view text, const JsonLineVisitor& visit);

}  // namespace reprise
