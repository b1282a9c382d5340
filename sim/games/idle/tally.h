// Ways to read a page of dice without a branch for each draw. They serve the fast path only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/games/idle/luck.h"

namespace reprise::idle {

// Writes the places of the draws that are at least `bound`, in order, and returns how many there
// are. `places` is as long as `draws`.
size_t sift(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places);

// Passes place i if least <= draws[i] <= most.
struct Filter {
  std::span<const uint32_t> draws;
  uint32_t least = 0;
  uint32_t most = UINT32_MAX;
};

// The sum of least + below(amounts[i], width) over the places that pass both filters, whose draws
// are as many as the amounts. Each term restates `within`.
int64_t tally(std::span<const uint32_t> amounts, int64_t least, uint32_t width, const Filter& a,
              const Filter& b);

// The damage of a swing for each two draws.
void strike(Reach reach, std::span<const uint32_t> draws, std::span<uint32_t> damage);

// The same as plain loops from place `first` on: the reference, and what a build without vectors
// runs.
size_t sift_plain(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places,
                  size_t first = 0);
int64_t tally_plain(std::span<const uint32_t> amounts, int64_t least, uint32_t width,
                    const Filter& a, const Filter& b, size_t first = 0);
void strike_plain(Reach reach, std::span<const uint32_t> draws, std::span<uint32_t> damage,
                  size_t first = 0);

}  // namespace reprise::idle
