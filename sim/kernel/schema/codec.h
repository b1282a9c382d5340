// Objects to canonical bytes and back.
//
// Canonical bytes are the Protocol Buffers wire format with ascending field numbers, the shortest
// varints, packed lists of numbers, maps sorted by key, and zeros left out: zero numbers, empty
// strings, messages of zeros, map entries of zero, and the zeros that end a fixed-length list.
#pragma once

#include <string>
#include <string_view>

#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/catalog.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

std::string encode(const Type& type, const Catalog& catalog, const void* object);

// Reads any valid encoding. An unknown field or id, or a number that does not fit, is an error that
// gives its path, and leaves `object` fit only to be overwritten. The result says whether the bytes
// were canonical already.
Result<bool> decode(const Type& type, const Catalog& catalog, std::string_view bytes, void* object);

template <class T>
std::string encode(const T& object, const Catalog& catalog = {}) {
  return encode(kTypeOf<T>, catalog, &object);
}

template <class T>
Result<T> decode(std::string_view bytes, const Catalog& catalog = {}) {
  T object{};
  REPRISE_TRY(decode(kTypeOf<T>, catalog, bytes, &object));
  return object;
}

}  // namespace reprise
