#include "sim/kernel/schema/carry.h"

#include <algorithm>

#include "sim/kernel/schema/names.h"

namespace reprise {
namespace {

bool is_integer(const Type& type) {
  return type.kind == Kind::kSigned || type.kind == Kind::kUnsigned;
}

bool holds_nothing(const Value& value) {
  return value.number == 0 && value.text.empty() && value.items.empty();
}

const Field* numbered(std::span<const Field> fields, uint32_t number) {
  const auto found = std::ranges::find(fields, number, &Field::number);
  return found == fields.end() ? nullptr : &*found;
}

size_t index_of(const Type& type, const Field& field) {
  return static_cast<size_t>(&field - type.first_field);
}

class Carrier {
 public:
  Carrier(uint32_t from, uint32_t to, Carrying how) : from_(from), to_(to), how_(how) {}

  [[nodiscard]] const PathError& error() const { return error_; }

  bool check(const Type& from, const Type& to) {
    if (&from == &to) return true;
    if (!same_kind(from, to)) return false;
    if (from.is_container()) {
      return check(*from.element, *to.element) ||
             (from.kind != Kind::kOptional && error_.in_item(""));
    }
    for (const Field& field : from.fields()) {
      const Field* next = nullptr;
      if (!find_successor(from, field, to, next) ||
          !(next != nullptr ? check(*field.type, *next->type) : may_drop(from, field, to)))
        return from.kind != Kind::kEnum && error_.in_field(field);
    }
    for (const Field& retired : from.retired()) {
      const Field* reused = numbered(to.fields(), retired.number);
      if (reused == nullptr) continue;
      error_.raise(cat("rules ", from_, " retired number ", retired.number, " of ", from.name,
                       ", and rules ", to_, " use it again; give this field a new number"));
      return error_.in_field(*reused);
    }
    return true;
  }

  bool carry(const Type& from, const Type& to, const Value& in, Value& out) {
    if (&from == &to) {
      out = in;
      return true;
    }
    if (!same_kind(from, to)) return false;
    out.key = in.key;
    if (from.is_container()) return elements(from, to, in, out);
    if (from.kind == Kind::kMessage) return members(from, to, in, out);
    if (from.kind == Kind::kOneOf) return in.items.empty() || alternative(from, to, in, out);
    if (from.kind == Kind::kEnum) return enumerator(from, to, in, out);
    if (from.is_signed() != to.is_signed() && static_cast<int64_t>(in.number) < 0)
      return error_.raise(cat(display(from, in), " is out of range"));
    out.number = in.number;
    out.text = in.text;
    return true;
  }

 private:
  [[nodiscard]] bool is_readable_as(const Type& from, const Type& to) const {
    const bool has_name = from.kind == Kind::kId || from.kind == Kind::kEnum;
    return how_ == Carrying::kReading &&
           ((is_integer(from) && is_integer(to)) || (has_name && to.kind == Kind::kString));
  }

  bool same_kind(const Type& from, const Type& to) {
    // A kind of id may get another name or another place in the catalog, but both make it another.
    const bool same_ids = from.id_kind == to.id_kind || std::string_view(from.name) == to.name;
    if ((from.kind == to.kind && from.fixed_length == to.fixed_length && same_ids) ||
        is_readable_as(from, to))
      return true;
    const std::string was = cat("it is ", kind_name(from), " in rules ", from_);
    if (how_ == Carrying::kReading) return error_.raise(cat(was, ", not ", kind_name(to)));
    return refuse(cat(was, " and ", kind_name(to), " in rules ", to_),
                  "retire its number, give it a new one, and fill it in `migrate`");
  }

  // A command's error is for a player, who can do nothing about the types.
  bool refuse(std::string fault, std::string_view remedy) {
    return error_.raise(how_ == Carrying::kCommand ? std::move(fault) : cat(fault, "; ", remedy));
  }

  // Leaves `next` null if `to` lacks the field's number.
  bool find_successor(const Type& from, const Field& field, const Type& to, const Field*& next) {
    next = numbered(to.fields(), field.number);
    if (next == nullptr || std::string_view(next->name) == field.name) return true;
    const auto moved = std::ranges::find(to.fields(), std::string_view(field.name), &Field::name);
    if (moved == to.fields().end()) return true;
    if (is_by_enumerator(from)) {
      return refuse(cat(from.name, "::", field.name, " is ", field.number - 1, " in rules ", from_,
                        " and ", moved->number - 1, " in rules ", to_),
                    "keep each enumerator in its place, even if unused, and add new ones last");
    }
    return refuse(cat("it is number ", field.number, " in rules ", from_, ", which rules ", to_,
                      " give to ", json_name(next->name)),
                  "a field keeps its number, and a new field takes a new one");
  }

  static bool is_by_enumerator(const Type& type) {
    return type.kind == Kind::kEnum || type.is_table;
  }

  bool may_drop(const Type& from, const Field& field, const Type& to) {
    if (is_by_enumerator(from)) {
      return refuse(cat("rules ", from_, " have ", from.name, "::", field.name, ", and rules ", to_,
                        " do not"),
                    "keep each enumerator in its place, even if unused");
    }
    if (how_ != Carrying::kCommand && numbered(to.retired(), field.number) != nullptr) return true;
    return refuse(cat("rules ", from_, " have it, and rules ", to_, " do not"),
                  cat("retire its number with REPRISE_RETIRED(", to.name, ", ", field.number,
                      "), and have `migrate` keep what it was worth"));
  }

  bool members(const Type& from, const Type& to, const Value& in, Value& out) {
    out.items.resize(to.field_count);
    for (const Field& field : from.fields()) {
      const Value& held = in.item(index_of(from, field));
      const Field* next = nullptr;
      if (!find_successor(from, field, to, next)) return error_.in_field(field);
      const bool carried =
          next != nullptr
              ? carry(*field.type, *next->type, held, out.items[index_of(to, *next)])
              : how_ == Carrying::kReading || holds_nothing(held) || may_drop(from, field, to);
      if (!carried) return error_.in_field(field);
    }
    if (how_ != Carrying::kReading || to.is_table) return true;
    for (const Field& field : to.fields()) {
      if (numbered(from.fields(), field.number) != nullptr) continue;
      error_.raise(cat(from.name, " has no field number ", field.number, " in rules ", from_));
      return error_.in_field(field);
    }
    return true;
  }

  // Leaves `out` empty if the alternative is retired.
  bool alternative(const Type& from, const Type& to, const Value& in, Value& out) {
    const Field& field = from.fields()[static_cast<size_t>(in.number)];
    const Field* next = nullptr;
    if (!find_successor(from, field, to, next)) return error_.in_field(field);
    if (next == nullptr) return may_drop(from, field, to) || error_.in_field(field);
    out.number = index_of(to, *next);
    return carry(*field.type, *next->type, in.items[0], out.items.emplace_back()) ||
           error_.in_field(field);
  }

  bool enumerator(const Type& from, const Type& to, const Value& in, Value& out) {
    if (in.number >= from.field_count) return error_.raise(cat(in.number, " is out of range"));
    const Field& field = from.fields()[static_cast<size_t>(in.number)];
    if (to.kind == Kind::kString) {
      out.text = json_name(field.name);
      return true;
    }
    out.number = in.number;
    const Field* next = nullptr;
    return find_successor(from, field, to, next) && (next != nullptr || may_drop(from, field, to));
  }

  bool elements(const Type& from, const Type& to, const Value& in, Value& out) {
    out.items.reserve(in.items.size());
    for (size_t i = 0; i < in.items.size(); ++i) {
      Value item;
      if (!carry(*from.element, *to.element, in.items[i], item)) {
        return from.kind != Kind::kOptional &&
               error_.in_item(from.kind == Kind::kMap ? in.items[i].key : cat(i));
      }
      const bool is_retired = to.element->kind == Kind::kOneOf && item.items.empty();
      if (!is_retired || to.fixed_length) out.items.push_back(std::move(item));
    }
    return true;
  }

  uint32_t from_;
  uint32_t to_;
  Carrying how_;
  PathError error_;
};

}  // namespace

Status check_carries(VersionedType from, VersionedType to) {
  Carrier carrier(from.rules_version, to.rules_version, Carrying::kSaved);
  if (!carrier.check(from.type, to.type)) return carrier.error().failure();
  return {};
}

Result<Value> carry_fields(VersionedType from, VersionedType to, const Value& value, Carrying how) {
  Carrier carrier(from.rules_version, to.rules_version, how);
  Value carried;
  if (!carrier.carry(from.type, to.type, value, carried)) return carrier.error().failure();
  return carried;
}

std::string kind_name(const Type& type) {
  switch (type.kind) {
    case Kind::kBool: return "a bool";
    case Kind::kUnsigned: return "an unsigned integer";
    case Kind::kSigned: return "a signed integer";
    case Kind::kFixed: return "a Fixed";
    case Kind::kEnum: return cat("the enum ", type.name);
    case Kind::kId: return cat("an id of ", type.name);
    case Kind::kString: return "a string";
    case Kind::kBytes: return "Bytes";
    case Kind::kMessage: return type.is_table ? "an EnumArray" : cat("the struct ", type.name);
    case Kind::kOneOf: return cat("the one-of ", type.name);
    case Kind::kOptional: return "an optional";
    case Kind::kList: return type.fixed_length ? "an array" : "a list";
    case Kind::kMap: return cat("a map by ", type.name);
    case Kind::kJson: break;
  }
  return "JSON";
}

}  // namespace reprise
