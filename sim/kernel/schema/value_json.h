// The proto3 JSON mapping of a described type.
#pragma once

#include <string>
#include <string_view>

#include "sim/kernel/base/json.h"
#include "sim/kernel/schema/codec.h"
#include "sim/kernel/schema/value.h"

namespace reprise {

enum class Zeros : uint8_t { kShown, kLeftOut };

// Keys may be in any case, and numbers may be strings. An unknown key is an error with its path.
Result<Value> value_from_json(const Type& type, const Json& json);
Json value_to_json(const Type& type, const Value& value, Zeros zeros = Zeros::kShown);

Result<std::string> json_to_bytes(const Type& type, const Json& json);
Result<Json> bytes_to_json(const Type& type, std::string_view bytes, Zeros zeros = Zeros::kShown);

}  // namespace reprise
