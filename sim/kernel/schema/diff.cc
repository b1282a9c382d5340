#include "sim/kernel/schema/diff.h"

#include <algorithm>
#include <map>

#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/script_json.h"

namespace reprise {
namespace {

std::string held_name(const Type& type, const Value& value) {
  return value.items.empty() ? "none"
                             : json_name(type.fields()[static_cast<size_t>(value.number)].name);
}

bool same(const Value& a, const Value& b) {
  return a.number == b.number && a.text == b.text && a.key == b.key &&
         std::ranges::equal(a.items, b.items, same);
}

class Differ {
 public:
  explicit Differ(bool keep_equal) : keep_equal_(keep_equal) {}

  std::vector<Difference> take() && { return std::move(found_); }

  void walk(const Type& type, const Value& a, const Value& b, const std::string& path) {
    switch (type.kind) {
      case Kind::kMessage:
        for (size_t i = 0; i < type.field_count; ++i) {
          const Field& field = type.fields()[i];
          if (worth_walking(a.item(i), b.item(i)))
            walk(*field.type, a.item(i), b.item(i), field_path(path, field.name));
        }
        break;
      case Kind::kOneOf: one_of(type, a, b, path); break;
      case Kind::kOptional: optional(*type.element, a, b, path); break;
      case Kind::kList: list(type, a, b, path); break;
      case Kind::kMap: map(*type.element, a, b, path); break;
      case Kind::kJson: json(a.text, b.text, path); break;
      default:
        if (keep_equal_ || a.number != b.number || a.text != b.text) {
          found_.push_back({path, display(type, a), display(type, b)});
        }
    }
  }

 private:
  [[nodiscard]] bool worth_walking(const Value& a, const Value& b) const {
    return keep_equal_ || !same(a, b);
  }

  void note(std::string path, std::string left, std::string right) {
    if (keep_equal_ || left != right)
      found_.push_back({std::move(path), std::move(left), std::move(right)});
  }

  void json(const std::string& a, const std::string& b, const std::string& path) {
    if (!keep_equal_ && a == b) return;
    const Result<Json> left = parse_json(a);
    const Result<Json> right = parse_json(b);
    for (Difference& field :
         diff_json(left ? &*left : nullptr, right ? &*right : nullptr, path, keep_equal_))
      found_.push_back(std::move(field));
  }

  void one_of(const Type& type, const Value& a, const Value& b, const std::string& path) {
    note(path, held_name(type, a), held_name(type, b));
    for (size_t i = 0; i < type.field_count; ++i) {
      const bool in_a = !a.items.empty() && a.number == i;
      const bool in_b = !b.items.empty() && b.number == i;
      if (!in_a && !in_b) continue;
      const Field& field = type.fields()[i];
      walk(*field.type, in_a ? a.items[0] : zero_, in_b ? b.items[0] : zero_,
           field_path(path, field.name));
    }
  }

  void optional(const Type& element, const Value& a, const Value& b, const std::string& path) {
    const auto shown = [&](const Value& side) -> std::string {
      if (side.items.empty()) return "absent";
      return element.kind < Kind::kMessage ? display(element, side.items[0]) : "present";
    };
    if (element.kind != Kind::kOneOf) note(path, shown(a), shown(b));
    if (element.kind >= Kind::kMessage && (!a.items.empty() || !b.items.empty())) {
      walk(element, a.item(0), b.item(0), path);
    }
  }

  void list(const Type& type, const Value& a, const Value& b, const std::string& path) {
    size_t count = std::max(a.items.size(), b.items.size());
    if (type.fixed_length) {
      count = std::max(count, size_t{type.capacity});
    } else {
      note(field_path(path, "length"), cat(a.items.size()), cat(b.items.size()));
    }
    for (size_t i = 0; i < count; ++i) {
      if (worth_walking(a.item(i), b.item(i)))
        walk(*type.element, a.item(i), b.item(i), item_path(path, cat(i)));
    }
  }

  void map(const Type& element, const Value& a, const Value& b, const std::string& path) {
    auto left = a.items.begin();
    auto right = b.items.begin();
    while (left != a.items.end() || right != b.items.end()) {
      const bool in_a =
          right == b.items.end() || (left != a.items.end() && left->key <= right->key);
      const bool in_b =
          left == a.items.end() || (right != b.items.end() && right->key <= left->key);
      const Value& from = in_a ? *left++ : zero_;
      const Value& to = in_b ? *right++ : zero_;
      if (worth_walking(from, to))
        walk(element, from, to, item_path(path, in_a ? from.key : to.key));
    }
  }

  bool keep_equal_;
  Value zero_;
  std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> diff(const Type& type, const Value& left, const Value& right) {
  Differ differ(false);
  differ.walk(type, left, right, "");
  return std::move(differ).take();
}

std::vector<Difference> diff(const Type& left_type, const Value& left, const Type& right_type,
                             const Value& right) {
  if (&left_type == &right_type) return diff(left_type, left, right);
  std::vector<Difference> fields = flatten(left_type, left);
  std::map<std::string, size_t> places;
  for (Difference& field : fields) {
    places.emplace(field.path, places.size());
    field.right = "absent";
  }
  for (Difference& field : flatten(right_type, right)) {
    if (const auto place = places.find(field.path); place != places.end()) {
      fields[place->second].right = std::move(field.right);
    } else {
      fields.push_back({std::move(field.path), "absent", std::move(field.right)});
    }
  }
  std::erase_if(fields, [](const Difference& field) { return field.left == field.right; });
  return fields;
}

std::vector<Difference> flatten(const Type& type, const Value& value) {
  Differ differ(true);
  differ.walk(type, value, value, "");
  return std::move(differ).take();
}

std::string summarise(const Type& type, const Value& value) {
  if (type.is_leaf()) return display(type, value);
  if (type.kind == Kind::kOptional) return summarise(*type.element, value.item(0));
  if (type.kind == Kind::kOneOf) {
    return held_name(type, value) +
           summarise(*type.fields()[static_cast<size_t>(value.number)].type, value.item(0));
  }
  std::vector<std::string> parts;
  for (size_t i = 0; i < value.items.size(); ++i) {
    const Value& item = value.items[i];
    if (type.kind == Kind::kList) {
      parts.push_back(summarise(*type.element, item));
    } else if (type.kind == Kind::kMap) {
      parts.push_back(cat(printable(item.key), ": ", summarise(*type.element, item)));
    } else if (!same(item, Value{})) {
      parts.push_back(
          cat(json_name(type.fields()[i].name), ": ", summarise(*type.fields()[i].type, item)));
    }
  }
  return type.kind == Kind::kList ? cat('[', join(parts, ", "), ']')
                                  : cat('{', join(parts, ", "), '}');
}

}  // namespace reprise
