#pragma once

#include <chrono>
#include <cstdint>

namespace reprise {

// Milliseconds since 1970, by this machine's clock.
inline int64_t wall_clock() {
  return std::chrono::duration_cast<std::chrono::milliseconds>(
             std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace reprise
