#include "sim/kernel/schema/names.h"

#include <algorithm>

namespace reprise {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

std::string_view without_prefix(std::string_view name) {
  return name.size() > 1 && name[0] == 'k' && is_upper(name[1]) ? name.substr(1) : name;
}

std::string prefixed(std::string head, std::string_view tail) {
  if (!tail.empty() && !tail.starts_with('[')) head += '.';
  return head.append(tail);
}

}  // namespace

std::string snake_name(std::string_view name) {
  std::string out;
  for (const char c : without_prefix(name)) {
    if (is_upper(c) && !out.empty()) out += '_';
    out += to_lower(c);
  }
  return out;
}

std::string json_name(std::string_view name) {
  std::string out;
  bool starts_word = false;
  for (const char c : snake_name(name)) {
    if (c != '_') out += starts_word ? to_upper(c) : c;
    starts_word = c == '_';
  }
  return out;
}

std::string pascal_name(std::string_view name) {
  std::string out = json_name(name);
  if (!out.empty()) out[0] = to_upper(out[0]);
  return out;
}

bool same_name(std::string_view a, std::string_view b) {
  const auto skip = [](std::string_view& text) {
    while (text.starts_with('_') || text.starts_with('-')) text.remove_prefix(1);
  };
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    skip(a);
    skip(b);
    if (a.empty() || b.empty()) return a.empty() && b.empty();
    if (to_lower(a[0]) != to_lower(b[0])) return false;
  }
}

std::string enumerator_name(const Type& type, size_t index) {
  std::string out = cat(snake_name(type.name), '_', snake_name(type.fields()[index].name));
  std::ranges::transform(out, out.begin(), to_upper);
  return out;
}

std::optional<size_t> find_field(const Type& type, std::string_view word) {
  for (size_t i = 0; i < type.field_count; ++i) {
    const Field& field = type.fields()[i];
    if (field.number == kDerived) continue;
    if (same_name(word, without_prefix(field.name))) return i;
    if (type.kind == Kind::kEnum && same_name(word, enumerator_name(type, i))) return i;
  }
  return std::nullopt;
}

Result<size_t> require_field(const Type& type, std::string_view word) {
  if (const std::optional<size_t> index = find_field(type, word)) return *index;
  std::vector<std::string> known;
  for (const Field& field : type.fields()) {
    if (field.number != kDerived) known.push_back(json_name(field.name));
  }
  std::string hint = suggestion(word, known);
  if (hint.empty()) hint = known.empty() ? "; it takes none" : cat("; it has ", join(known, ", "));
  return fail(type.name, type.kind == Kind::kEnum ? " has no value " : " has no key ", quote(word),
              hint);
}

std::string field_path(std::string_view parent, std::string_view field) {
  return cat(parent, parent.empty() ? "" : ".", json_name(field));
}

std::string item_path(std::string_view parent, std::string_view key) {
  return cat(parent, '[', printable(key), ']');
}

bool PathError::raise(std::string why) {
  message = std::move(why);
  return false;
}

bool PathError::in_field(const Field& field) {
  path = prefixed(json_name(field.name), path);
  return false;
}

bool PathError::in_item(std::string_view key) {
  path = prefixed(item_path("", key), path);
  return false;
}

Failure PathError::failure() const { return fail(path, path.empty() ? "" : ": ", message); }

}  // namespace reprise
