// The one file in sim/ that holds floating point: nlohmann's lexer converts each decimal before it
// hands over the text, and the converted number is dropped unread.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/kernel/json.h"
#include "sim/kernel/value.h"

namespace reprise {
namespace {

constexpr size_t kDeepest = 64;
constexpr size_t kMostValuesInLines = 4 * kMostValues;

class TreeBuilder {
 public:
  Json root;
  std::string error;
  size_t count = 0;
  size_t error_offset = 0;  // 0 where the fault has a path instead.

  bool null() { return add({}); }
  bool boolean(bool value) { return add(Json::boolean(value)); }
  bool number_integer(int64_t value) { return add(Json::number(value)); }
  bool number_unsigned(uint64_t value) { return add({Json::Form::kNumber, std::to_string(value)}); }
  bool number_float(nlohmann::json::number_float_t /*rounded*/, std::string text) {
    // The lexer swaps the point for the locale's own.
    std::ranges::replace(text, ',', '.');
    return add({Json::Form::kNumber, std::move(text)});
  }
  bool string(std::string& value) { return add(Json::string(std::move(value))); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(Json::object()); }
  bool start_array(size_t /*size*/) { return open(Json::array()); }
  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool end_object() {
    std::vector<std::string_view> keys;
    for (const Json& member : open_.back()->items) {
      if (!member.key.starts_with('$')) keys.emplace_back(member.key);
    }
    std::ranges::sort(keys);
    const auto twice = std::ranges::adjacent_find(keys);
    return twice == keys.end() ? end_array()
                               : refuse(cat("the key ", quote(*twice), " is given twice"));
  }
  bool parse_error(size_t offset, const std::string& /*token*/,
                   const nlohmann::json::exception& fault) {
    constexpr size_t kLongest = 160;
    std::string_view why = fault.what();
    const size_t dash = why.find(" - ");
    why.remove_prefix(dash != std::string_view::npos ? dash + 3 : why.find("] ") + 2);
    error = printable(why.substr(0, kLongest));
    error_offset = std::max(offset, size_t{1});
    return false;
  }

 private:
  bool add(Json json) {
    if (++count > kMostValues) return refuse(cat("more than ", kMostValues, " values"));
    json.key = std::exchange(key_, {});
    (open_.empty() ? root : open_.back()->items.emplace_back()) = std::move(json);
    return true;
  }

  bool open(Json json) {
    if (open_.size() == kDeepest) return refuse(cat("nested more than ", kDeepest, " deep"));
    if (!add(std::move(json))) return false;
    open_.push_back(open_.empty() ? &root : &open_.back()->items.back());
    return true;
  }

  bool refuse(std::string_view why) {
    std::string path;
    for (size_t i = 1; i < open_.size(); ++i) {
      const Json& parent = *open_[i - 1];
      path += parent.form == Json::Form::kArray
                  ? cat('[', parent.items.size() - 1, ']')
                  : cat(path.empty() ? "" : ".", printable(open_[i]->key));
    }
    error = cat(path, path.empty() ? "" : ": ", why);
    return false;
  }

  std::vector<Json*> open_;
  std::string key_;
};

// `line` is the line of a file that `text` is, or 0 if it is the whole file. Its values are
// added to `values`.
Result<Json> parse_normalised(std::string_view text, size_t line, size_t& values) {
  // The lexer would take a zero byte for the end of the text, and ignore the rest.
  const size_t zero = text.find('\0');
  TreeBuilder builder;
  if (zero != std::string_view::npos) {
    builder.error = "a zero byte";
    builder.error_offset = zero + 1;
  } else if (nlohmann::json::sax_parse(text.begin(), text.end(), &builder)) {
    values += builder.count;
    return std::move(builder.root);
  }
  if (builder.error_offset == 0)
    return fail(line == 0 ? "" : cat("line ", line, ": "), builder.error);
  const std::string_view before = text.substr(0, builder.error_offset - 1);
  if (line == 0) line = 1 + static_cast<size_t>(std::ranges::count(before, '\n'));
  const size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  return fail("line ", line, ", column ", column, ": malformed JSON: ", builder.error);
}

std::vector<JsonLine> as_lines(Json whole) {
  std::vector<JsonLine> lines;
  if (whole.form != Json::Form::kArray) {
    lines.push_back({1, std::move(whole)});
    return lines;
  }
  for (Json& item : whole.items) lines.push_back({lines.size() + 1, std::move(item)});
  return lines;
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  size_t values = 0;
  return parse_normalised(normalise_text(text), 0, values);
}

Result<std::vector<JsonLine>> parse_json_lines(std::string_view text) {
  const std::string file = normalise_text(text);
  const std::string_view first = trim(trim(file).substr(0, trim(file).find('\n')));
  size_t values = 0;
  if (first.starts_with('[') || first == "{")
    return parse_normalised(file, 0, values).map(as_lines);
  std::vector<JsonLine> lines;
  size_t number = 0;
  for (size_t start = 0, end = 0; start < file.size(); start = end + 1) {
    end = std::min(file.find('\n', start), file.size());
    const std::string_view line(file.data() + start, end - start);
    ++number;
    if (trim(line).empty()) continue;
    Result<Json> json = parse_normalised(line, number, values);
    if (lines.size() == kMostValues || values > kMostValuesInLines)
      return fail("more than ", kMostValues, " lines or ", kMostValuesInLines, " values");
    if (json) {
      lines.push_back({number, std::move(*json)});
    } else if (Result<Json> whole = parse_normalised(file, 0, values)) {
      return as_lines(std::move(*whole));
    } else {
      return Failure(json.error());
    }
  }
  return lines;
}

}  // namespace reprise
