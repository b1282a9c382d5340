#include "sim/kernel/schema/value_json.h"

#include <algorithm>
#include <limits>

#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/script_json.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise {
namespace {

using Form = Json::Form;

Failure expected(std::string_view wanted, const Json& json) {
  return fail("expected ", wanted, ", found ",
              json.form == Form::kString ? quote(json.text) : json.form_name());
}

Result<uint64_t> read_number(const Type& type, const Json& json) {
  if (type.kind == Kind::kBool) {
    if (json.text != "true" && json.text != "false") return expected("true or false", json);
    return json.text == "true" ? 1 : 0;
  }
  if (type.kind == Kind::kEnum && json.form == Form::kString && !parse_decimal(json.text)) {
    REPRISE_LET(const size_t index, require_field(type, json.text));
    return index;
  }
  if (json.form != Form::kNumber && json.form != Form::kString) return expected("a number", json);
  // 1.000 is a thousand in much of the world.
  if (trim(json.text).ends_with(".000"))
    return fail(quote(json.text), " is not a whole number in digits alone");
  if (!type.is_signed()) {
    REPRISE_LET(const uint64_t n, parse_unsigned(json.text));
    if (type.size < 8 && n > std::numeric_limits<uint32_t>::max())
      return fail(n, " is out of range");
    return n;
  }
  const Result<int64_t> whole = parse_scaled(json.text, 0);
  if (!whole && type.kind == Kind::kFixed)
    return fail(whole.error().message, "; fixed point is given here in units of 2^-32");
  if (!whole) return Failure(whole.error());
  const int64_t n = *whole;
  // Every writer of this mapping makes a string of it, so a small bare number was typed by someone
  // who most likely meant that many wholes.
  if (type.kind == Kind::kFixed && json.form == Form::kNumber && n != 0 && magnitude(n) < 65'536) {
    return fail("fixed point is given here in units of 2^-32; write \"", n * Fixed::kOne, "\" for ",
                n, ", or \"", n, "\" for that many units");
  }
  if (type.size < 8 && n != static_cast<int32_t>(n)) return fail(n, " is out of range");
  return static_cast<uint64_t>(n);
}

Result<Value> read_leaf(const Type& type, const Json& json) {
  if (type.kind == Kind::kJson) return Value{.text = script_text(json)};
  if (type.is_varint()) {
    REPRISE_LET(const uint64_t n, read_number(type, json));
    return Value{.number = n};
  }
  if (json.form != Form::kString) return expected("a string", json);
  if (type.is_time) {
    REPRISE_LET(const Timestamp time, parse_json_time(json.text));
    return Value{.items = {Value{.number = time.seconds}, Value{.number = time.nanos}}};
  }
  if (type.kind != Kind::kBytes) return Value{.text = json.text};
  std::optional<std::string> bytes = from_base64(json.text);
  if (!bytes) return expected("base64", json);
  return Value{.text = std::move(*bytes)};
}

class Reader {
 public:
  [[nodiscard]] const PathError& error() const { return error_; }

  bool read(const Type& type, const Json& json, Value& value) {
    if (type.is_leaf() || type.is_time) {
      Result<Value> leaf = read_leaf(type, json);
      if (leaf) value = std::move(*leaf);
      return leaf || error_.raise(leaf.error().message);
    }
    if (type.kind == Kind::kOptional) return read(*type.element, json, value.items.emplace_back());
    const bool is_list = type.kind == Kind::kList;
    if (json.form != (is_list ? Form::kArray : Form::kObject)) {
      return error_.raise(expected(is_list ? "a list" : "an object", json).value().message);
    }
    return type.is_container() ? elements(type, json, value) : members(type, json, value);
  }

 private:
  bool elements(const Type& type, const Json& json, Value& value) {
    for (const Json& item : json.items) {
      if (!read(*type.element, item, value.items.emplace_back())) {
        return error_.in_item(type.kind == Kind::kMap ? item.key : cat(value.items.size() - 1));
      }
      value.items.back().key = item.key;
    }
    if (type.kind != Kind::kMap) return true;
    sort_entries(value);
    return value.items.size() == json.items.size() || error_.raise("a key is given twice");
  }

  bool members(const Type& type, const Json& json, Value& value) {
    std::vector<bool> seen(type.field_count);
    for (const Json& member : json.items) {
      const Result<size_t> index = require_field(type, member.key);
      if (!index) return error_.raise(index.error().message);
      const Field& field = type.fields()[*index];
      if (seen[*index])
        return error_.raise(cat("the key ", quote(json_name(field.name)), " is given twice"));
      seen[*index] = true;
      if (member.form == Form::kNull) continue;
      size_t slot = *index;
      if (type.kind == Kind::kOneOf) {
        if (!value.items.empty()) return error_.raise(cat("a ", type.name, " takes just one key"));
        value.number = std::exchange(slot, 0);
      }
      value.items.resize(std::max(value.items.size(), slot + 1));
      if (!read(*field.type, member, value.items[slot])) return error_.in_field(field);
    }
    return true;
  }

  PathError error_;
};

Json leaf_to_json(const Type& type, const Value& value) {
  if (type.kind == Kind::kJson) return parse_json(value.text).value_or(Json());
  if (type.kind == Kind::kBool) return Json::boolean(value.number != 0);
  if (type.kind == Kind::kEnum && value.number < type.field_count)
    return Json::string(display(type, value));
  if (!type.is_varint())
    return Json::string(type.kind == Kind::kBytes ? to_base64(value.text) : value.text);
  // 64-bit numbers are strings, because many readers would round them.
  return {type.size == 8 ? Form::kString : Form::kNumber,
          type.is_signed() ? cat(static_cast<int64_t>(value.number)) : cat(value.number)};
}

Json members_to_json(const Type& type, const Value& value, Zeros zeros) {
  Json json = Json::object();
  for (size_t i = 0; i < type.field_count; ++i) {
    const Field& field = type.fields()[i];
    if (type.kind == Kind::kOneOf) {
      if (value.number == i && !value.items.empty())
        json.add(json_name(field.name), value_to_json(*field.type, value.items[0], zeros));
      continue;
    }
    const Value& member = value.item(i);
    const bool unset = member.number == 0 && member.text.empty() && member.items.empty();
    if (unset && (zeros == Zeros::kLeftOut || field.type->kind == Kind::kOptional)) continue;
    json.add(json_name(field.name), value_to_json(*field.type, member, zeros));
  }
  return json;
}

}  // namespace

Result<Value> value_from_json(const Type& type, const Json& json) {
  Reader reader;
  Value value;
  if (!reader.read(type, json, value)) return reader.error().failure();
  return value;
}

Json value_to_json(const Type& type, const Value& value, Zeros zeros) {
  if (type.is_leaf()) return leaf_to_json(type, value);
  if (type.is_time) {
    return Json::string(
        format_timestamp({value.item(0).number, static_cast<uint32_t>(value.item(1).number)}));
  }
  if (!type.is_container()) return members_to_json(type, value, zeros);
  if (type.kind == Kind::kOptional) return value_to_json(*type.element, value.item(0), zeros);
  Json json = type.kind == Kind::kMap ? Json::object() : Json::array();
  const size_t count = std::max<size_t>(value.items.size(), type.fixed_length ? type.capacity : 0);
  for (size_t i = 0; i < count; ++i)
    json.add(value.item(i).key, value_to_json(*type.element, value.item(i), zeros));
  return json;
}

Result<std::string> json_to_bytes(const Type& type, const Json& json) {
  REPRISE_LET(const Value value, value_from_json(type, json));
  return value_to_bytes(type, value);
}

Result<Json> bytes_to_json(const Type& type, std::string_view bytes, Zeros zeros) {
  REPRISE_LET(const Value value, value_from_bytes(type, bytes));
  return value_to_json(type, value, zeros);
}

}  // namespace reprise
