#include "sim/kernel/base/hash.h"

// Inlined, so that cross and WebAssembly builds need the header alone.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace reprise {

uint64_t hash_bytes(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.empty() ? "" : bytes.data(), bytes.size(), seed);
}

std::string to_hex(uint64_t hash) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text(16, '0');
  for (size_t at = text.size(); at-- > 0; hash >>= 4U) text[at] = kDigits[hash & 15U];
  return text;
}

}  // namespace reprise
