#include "sim/kernel/math/dice.h"

#include <algorithm>

#include "sim/kernel/base/hash.h"
#include "sim/kernel/base/text.h"

namespace reprise {

uint64_t stream_name(std::string_view purpose, std::string_view source) {
  return hash_bytes(cat(purpose, '/', source));
}

void portable::draw_many(Stream stream, uint64_t first, std::span<uint32_t> out) {
  for (size_t done = 0; done < out.size();) {
    const PhiloxBlock block = stream.block((first + done) / 4);
    for (size_t word = (first + done) % 4; word < 4 && done < out.size(); ++word) {
      out[done++] = block[word];
    }
  }
}

size_t portable::count_below(std::span<const uint32_t> draws, uint32_t bound) {
  return static_cast<size_t>(std::ranges::count_if(draws, [=](uint32_t u) { return u < bound; }));
}

size_t portable::find_at_least(std::span<const uint32_t> draws, uint32_t bound) {
  const auto found = std::ranges::find_if(draws, [=](uint32_t u) { return u >= bound; });
  return static_cast<size_t>(found - draws.begin());
}

#ifndef REPRISE_VECTORS
void draw_many(Stream stream, uint64_t first, std::span<uint32_t> out) {
  portable::draw_many(stream, first, out);
}
size_t count_below(std::span<const uint32_t> draws, uint32_t bound) {
  return portable::count_below(draws, bound);
}
size_t find_at_least(std::span<const uint32_t> draws, uint32_t bound) {
  return portable::find_at_least(draws, bound);
}
#endif

}  // namespace reprise
