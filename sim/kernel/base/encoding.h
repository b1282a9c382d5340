// Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, with any line
// ending. Replays and registers hold packs as their original bytes, so none of these can be
// dropped.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

enum class Encoding : uint8_t { kUtf8, kUtf16Little, kUtf16Big };

// How many of a file's first bytes `take_encoding` looks at.
inline constexpr size_t kLongestByteOrderMark = 3;

// Takes any byte-order mark off the front of `file`. With none, UTF-16 is known by the zero half of
// its first character, as in section 3 of RFC 4627.
Encoding take_encoding(std::string_view& file);

// CR LF and CR become LF.
void normalise_line_endings(std::string& text);

// A whole file as UTF-8 with line feeds. What is malformed stays so, for its reader to refuse with
// the place.
std::string normalise_text(std::string_view file);

}  // namespace reprise
