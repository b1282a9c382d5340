// Zstandard, for what the register keeps.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reprise {

std::string compress(std::string_view bytes);
// A little smaller, and slower.
std::string compress_tightly(std::string_view bytes);
// The result holds little more than what differs from `base`.
std::string compress_against(std::string_view bytes, std::string_view base);

// Given the same base, if there was one. None if the bytes are damaged.
std::optional<std::string> decompress(std::string_view compressed, std::string_view base = {});

}  // namespace reprise
