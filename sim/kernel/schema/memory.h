// Reading and writing an object through its type's table.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "sim/kernel/schema/catalog.h"
#include "sim/kernel/schema/type.h"

namespace reprise::memory {

inline void* at(void* object, size_t offset) { return static_cast<char*>(object) + offset; }
inline const void* at(const void* object, size_t offset) {
  return static_cast<const char*>(object) + offset;
}

inline const void* data(const Type& type, const void* container) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): one accessor serves reads and writes.
  return type.access.data(const_cast<void*>(container));
}

template <class Signed, class Unsigned>
uint64_t load_as(const void* object, bool is_signed) {
  Unsigned n = 0;
  std::memcpy(&n, object, sizeof n);
  return is_signed ? static_cast<uint64_t>(int64_t{static_cast<Signed>(n)}) : n;
}

// A number, an enum or an id. A signed number is extended to 64 bits.
inline uint64_t load(const Type& type, const void* object) {
  switch (type.size) {
    case 8: return load_as<int64_t, uint64_t>(object, false);
    case 4: return load_as<int32_t, uint32_t>(object, type.is_signed());
    case 2: return load_as<int16_t, uint16_t>(object, type.is_signed());
    default: return load_as<int8_t, uint8_t>(object, type.is_signed());
  }
}

template <class Unsigned>
void store_as(void* object, uint64_t n) {
  const auto narrow = static_cast<Unsigned>(n);
  std::memcpy(object, &narrow, sizeof narrow);
}

// Returns false if `n` is not a value of the type.
inline bool store(const Type& type, void* object, uint64_t n) {
  if (type.kind == Kind::kBool && n > 1) return false;
  if (type.kind == Kind::kEnum && n >= type.field_count) return false;
  switch (type.size) {
    case 8: store_as<uint64_t>(object, n); return true;
    case 4: store_as<uint32_t>(object, n); break;
    case 2: store_as<uint16_t>(object, n); break;
    default: store_as<uint8_t>(object, n); break;
  }
  return load(type, object) == n;
}

inline std::string_view load_text(const Type& type, const void* object) {
  return {static_cast<const char*>(data(type, object)), type.access.size(object)};
}

inline void store_text(const Type& type, void* object, std::string_view text) {
  type.access.resize(object, text.size());
  text.copy(static_cast<char*>(type.access.data(object)), text.size());
}

// Sets every member to zero, whatever its initialiser says. A map gets a zero for every id.
void clear(const Type& type, const Catalog& catalog, void* object);

}  // namespace reprise::memory
