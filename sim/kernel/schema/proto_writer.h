// The .proto file of described types.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sim/kernel/schema/type.h"

namespace reprise {

// Holds `roots` and every type that they reach, each root before its parts.
std::string write_proto(std::string_view package, std::string_view intro,
                        std::span<const Type* const> roots);

}  // namespace reprise
