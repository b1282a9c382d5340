// How a replay's file begins, which a reader of saves must know too.
#pragma once

#include <string_view>

namespace reprise {

// As in PNG, these bytes do not survive a transfer as text.
inline constexpr std::string_view kReplayMagic = "\x89RPL\r\n\x1A\n";

inline bool is_replay(std::string_view bytes) {
  return !bytes.empty() && kReplayMagic.starts_with(bytes.substr(0, 4));
}

}  // namespace reprise
