// Zstandard, for what the register keeps.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reprise {

// With a `base`, the result holds little more than what differs from it.
std::string compress(std::string_view bytes, std::string_view base = {});

// Given the same base. None if the bytes are damaged.
std::optional<std::string> decompress(std::string_view compressed, std::string_view base = {});

}  // namespace reprise
