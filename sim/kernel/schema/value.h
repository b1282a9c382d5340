// A message as a tree, which needs its type but not its content: ids stay strings, and numbers have
// the range of their .proto type. So a claim can be compared, and a save shown, without being
// loaded.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/limits.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/type.h"

namespace reprise {

// Value{} is the zero of every type.
struct Value {
  uint64_t number = 0;    // A number (extended to 64 bits), or the index of a one-of's field.
  std::string text = {};  // A string, bytes or an id.
  std::string key = {};   // Of an entry in a map.
  std::vector<Value> items =
      {};  // Fields in order, elements, entries by key, or the one thing held.

  // Zero past the end.
  [[nodiscard]] const Value& item(size_t index) const;
};

Result<Value> value_from_bytes(const Type& type, std::string_view bytes);
std::string value_to_bytes(const Type& type, const Value& value);

Result<std::string> canonicalise(const Type& type, std::string_view bytes);
// The same, without any field that `type` does not have, such as a later release adds.
Result<std::string> drop_unknown_fields(const Type& type, std::string_view bytes);

// Sorts a map's entries. Of several with one key, the last stands.
void sort_entries(Value& map);

// A value that holds no others, for a person: fixed point as a decimal, an enum by its name.
std::string display(const Type& type, const Value& value);

}  // namespace reprise
