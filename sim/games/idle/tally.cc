#include "sim/games/idle/tally.h"

namespace reprise::idle {

size_t sift_plain(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places,
                  size_t first) {
  size_t found = 0;
  for (size_t i = first; i < draws.size(); ++i) {
    if (draws[i] >= bound) places[found++] = static_cast<uint32_t>(i);
  }
  return found;
}

int64_t tally_plain(std::span<const uint32_t> amounts, int64_t least, uint32_t width,
                    const Filter& a, const Filter& b, size_t first) {
  int64_t sum = 0;
  for (size_t i = first; i < amounts.size(); ++i) {
    const auto passes = [i](const Filter& f) {
      return int64_t{f.draws[i] - f.least <= f.most - f.least};
    };
    sum += passes(a) * passes(b) * (least + below(amounts[i], width));
  }
  return sum;
}

void strike_plain(Reach reach, std::span<const uint32_t> draws, std::span<uint32_t> damage,
                  size_t first) {
  for (size_t i = first; i < damage.size(); ++i) {
    damage[i] = static_cast<uint32_t>(reach.damage(draws[2 * i], draws[(2 * i) + 1]));
  }
}

#ifndef REPRISE_VECTORS
void strike(Reach reach, std::span<const uint32_t> draws, std::span<uint32_t> damage) {
  strike_plain(reach, draws, damage);
}
size_t sift(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places) {
  return sift_plain(draws, bound, places);
}
int64_t tally(std::span<const uint32_t> amounts, int64_t least, uint32_t width, const Filter& a,
              const Filter& b) {
  return tally_plain(amounts, least, width, a, b);
}
#endif

}  // namespace reprise::idle
