#include "sim/kernel/schema/script_json.h"

#include <algorithm>
#include <map>
#include <optional>

#include "sim/kernel/base/hash.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/names.h"

namespace reprise {
namespace {

// ECMA-262's Number::toString, for digits that are the shortest already.
std::string script_number(const std::string& text) {
  const Result<Decimal> number = parse_decimal(text);
  if (!number) return text;
  if (number->digits == 0) return "0";
  std::string digits = cat(number->digits);
  const auto count = static_cast<int>(digits.size());
  const int point = count + number->exponent;
  if (point <= -6 || point > 21) {
    if (count > 1) digits.insert(1, 1, '.');
    digits += cat(point > 0 ? "e+" : "e", point - 1);
  } else if (point >= count) {
    digits.append(static_cast<size_t>(point - count), '0');
  } else if (point > 0) {
    digits.insert(static_cast<size_t>(point), 1, '.');
  } else {
    digits.insert(0, "0." + std::string(static_cast<size_t>(-point), '0'));
  }
  return number->negative ? '-' + digits : digits;
}

void write_script_string(std::string& out, std::string_view text) {
  constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out += '"';
  for (const char c : text) {
    if (static_cast<uint8_t>(c) >= ' ' && c != '"' && c != '\\') {
      out += c;
    } else if (const size_t known = kEscaped.find(c); known != std::string_view::npos) {
      out += {'\\', kLetters[known]};
    } else {
      out += "\\u" + to_hex(static_cast<uint8_t>(c)).substr(12);
    }
  }
  out += '"';
}

void write_script(std::string& out, const Json& json) {
  switch (json.form) {
    case Json::Form::kNull: out += "null"; return;
    case Json::Form::kBool: out += json.text; return;
    case Json::Form::kNumber: out += script_number(json.text); return;
    case Json::Form::kString: write_script_string(out, json.text); return;
    default: break;
  }
  const bool is_object = json.form == Json::Form::kObject;
  out += is_object ? '{' : '[';
  for (const Json& item : json.items) {
    if (&item != json.items.data()) out += ',';
    if (is_object) {
      write_script_string(out, item.key);
      out += ':';
    }
    write_script(out, item);
  }
  out += is_object ? '}' : ']';
}

std::string member_path(std::string_view parent, std::string_view key) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const bool is_name = !key.empty() && !is_digit(key[0]) && std::ranges::all_of(key, [&](char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
  });
  return is_name ? cat(parent, parent.empty() ? "" : ".", key) : item_path(parent, key);
}

std::span<const Json> items_of(const Json* json, Json::Form form) {
  return json != nullptr && json->form == form ? std::span(json->items) : std::span<const Json>();
}

class JsonDiffer {
 public:
  explicit JsonDiffer(bool keep_equal) : keep_equal_(keep_equal) {}

  std::vector<Difference> take() && {
    if (found_.empty() && reordered_) found_.push_back(std::move(*reordered_));
    return std::move(found_);
  }

  void walk(const Json* a, const Json* b, const std::string& path) {
    // One long key above many values would be repeated for each.
    constexpr size_t kMostPathBytes = size_t{64} << 20U;
    path_bytes_ += path.size();
    if (path_bytes_ > kMostPathBytes) {
      if (!std::exchange(is_cut_short_, true)) found_.push_back({"(the rest)", "too large", "?"});
      return;
    }
    const bool alike = a != nullptr && b != nullptr && a->form == b->form;
    const bool one_is_absent = a == nullptr || b == nullptr;
    if (alike ? is_leaf(a) && is_leaf(b) : !one_is_absent || is_leaf(a) || is_leaf(b))
      note(path, shown(a), shown(b));
    else if (alike && a->form == Json::Form::kArray)
      note(member_path(path, "length"), cat(a->items.size()), cat(b->items.size()));
    elements(items_of(a, Json::Form::kArray), items_of(b, Json::Form::kArray), path);
    members(items_of(a, Json::Form::kObject), items_of(b, Json::Form::kObject), path);
  }

 private:
  static bool is_leaf(const Json* json) { return json != nullptr && json->items.empty(); }

  static std::string shown(const Json* json) {
    if (json == nullptr) return "absent";
    return is_leaf(json) ? summarise_json(*json) : std::string(json->form_name());
  }

  void note(const std::string& path, std::string left, std::string right) {
    if (keep_equal_ || left != right) found_.push_back({path, std::move(left), std::move(right)});
  }

  void elements(std::span<const Json> a, std::span<const Json> b, const std::string& path) {
    for (size_t i = 0; i < std::max(a.size(), b.size()) && !is_cut_short_; ++i)
      walk(i < a.size() ? &a[i] : nullptr, i < b.size() ? &b[i] : nullptr, item_path(path, cat(i)));
  }

  void members(std::span<const Json> a, std::span<const Json> b, const std::string& path) {
    std::map<std::string_view, const Json*> unmatched;
    for (const Json& member : a) unmatched.emplace(member.key, &member);
    for (size_t i = 0; i < b.size() && !is_cut_short_; ++i) {
      const auto match = unmatched.extract(b[i].key);
      walk(match ? match.mapped() : nullptr, &b[i], member_path(path, b[i].key));
      if (!reordered_ && i < a.size() && a[i].key != b[i].key) {
        reordered_ = {cat(path, path.empty() ? "" : " ", kKeyOrder), quote(a[i].key) + " first",
                      quote(b[i].key) + " first"};
      }
    }
    for (const auto& [key, member] : unmatched) {
      if (!is_cut_short_) walk(member, nullptr, member_path(path, key));
    }
  }

  bool keep_equal_;
  bool is_cut_short_ = false;
  size_t path_bytes_ = 0;
  std::vector<Difference> found_;
  std::optional<Difference> reordered_;
};

}  // namespace

std::string script_text(const Json& json) {
  std::string out;
  write_script(out, json);
  return out;
}

std::vector<Difference> diff_json(const Json* left, const Json* right, const std::string& path,
                                  bool keep_equal) {
  JsonDiffer differ(keep_equal);
  differ.walk(left, right, path);
  return std::move(differ).take();
}

std::string summarise_json(const Json& json) {
  if (json.items.empty()) return printable(script_text(json));
  const bool is_object = json.form == Json::Form::kObject;
  std::vector<std::string> parts;
  parts.reserve(json.items.size());
  for (const Json& item : json.items)
    parts.push_back(cat(printable(item.key), is_object ? ": " : "", summarise_json(item)));
  return cat(is_object ? '{' : '[', join(parts, ", "), is_object ? '}' : ']');
}

}  // namespace reprise
