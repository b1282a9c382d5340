// The bound that every reader of bytes or JSON keeps to.
#pragma once

#include <cstddef>

namespace reprise {

// The most values in one message, which bounds the memory that a small input can claim.
inline constexpr size_t kMostValues = size_t{1} << 21U;

}  // namespace reprise
