// XXH3, 64 bits. It detects accidents; only a seal proves who made something.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0);

// Sixteen lower-case digits, the form in which hashes are stored and shown.
std::string to_hex(uint64_t hash);

}  // namespace reprise
