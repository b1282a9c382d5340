// A described type, written as JSON.
#pragma once

#include <string>
#include <string_view>

#include "sim/kernel/schema/value_json.h"

namespace reprise {

template <class T>
Result<T> from_json(std::string_view text, const Catalog& catalog = {}) {
  REPRISE_LET(const Json json, parse_json(text));
  REPRISE_LET(const std::string bytes, json_to_bytes(kTypeOf<T>, json));
  return decode<T>(bytes, catalog);
}

}  // namespace reprise
