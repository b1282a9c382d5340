// Which draw decides what. Every source has streams of its own, read at its own count of cycles,
// successes or openings, so nothing done elsewhere changes what it gives next.
#pragma once

#include "sim/games/idle/content.h"
#include "sim/kernel/math/dice.h"

namespace reprise::idle {

inline constexpr uint64_t kDraws = uint64_t{1} << 32U;

// The numbers are part of the rules: they name streams.
enum class Purpose : uint8_t {
  kSuccess = 0,    // By cycle.
  kDrop = 1,       // By success and roll. One stream for each of the source's tables.
  kGodDrop = 2,    // Likewise.
  kFind = 3,       // Likewise, one for each look.
  kDouble = 4,     // By success.
  kWeight = 5,     // By success. One stream for the first fish of a kind, one for the second...
  kCoins = 6,      // By kill.
  kHeroSwing = 7,  // Two draws a swing: to hit, then for damage.
  kFoeSwing = 8,   // Likewise.
};

constexpr Stream stream_of(uint64_t seed, uint64_t source, Purpose purpose, uint64_t ordinal = 0) {
  return {seed, source + (static_cast<uint64_t>(purpose) << 32U) + ordinal};
}

// The stream that sets the quantities of what `picks` picks.
constexpr Stream quantities_of(Stream picks) { return {picks.seed, picks.name + (kDraws / 2)}; }

// An exact chance, as the number of draws that pass it.
struct Chance {
  uint64_t bound = 0;

  // For n <= d < 2^32.
  static constexpr Chance of(int64_t n, int64_t d) {
    const auto divisor = static_cast<uint64_t>(d);
    return {((static_cast<uint64_t>(n) << 32U) + divisor - 1) / divisor};
  }
  [[nodiscard]] constexpr bool certain() const { return bound >= kDraws; }
  [[nodiscard]] constexpr bool passes(uint32_t draw) const { return draw < bound; }
  [[nodiscard]] constexpr bool passes(Stream stream, int64_t index) const {
    return certain() || (bound != 0 && passes(stream.draw(index)));
  }
  [[nodiscard]] constexpr Fixed fraction() const { return {static_cast<int64_t>(bound)}; }
};

// One side's swing at the other.
struct Reach {
  Chance hit;
  uint32_t max_hit = 1;

  // 0 is a miss. A product, as a branch here could not be predicted.
  [[nodiscard]] constexpr int64_t damage(uint32_t to_hit, uint32_t for_damage) const {
    return int64_t{hit.passes(to_hit)} * (1 + int64_t{below(for_damage, max_hit)});
  }
};

constexpr uint32_t width(Range range) {
  return static_cast<uint32_t>(range.most - range.least + 1);
}

constexpr int64_t within(Range range, uint32_t draw) {
  return range.least + below(draw, width(range));
}

constexpr int64_t within(Range range, Stream stream, uint64_t index) {
  return range.least == range.most ? range.least : within(range, stream.draw(index));
}

// One more than the place of the drop that a draw picks, or 0 for nothing.
inline size_t pick(const Table& table, uint32_t draw) {
  size_t place = 0;
  for (const Drop& drop : table.drops) place += draw >= drop.from ? 1 : 0;
  return place;
}

// Whether every draw picks the same drop.
inline bool is_sure(const Table& table) { return table.drops.size() == 1 && table.nothing == 0; }

// Calls `take(drop, qty)` for each thing that a table gives on its source's nth success.
template <class Take>
void roll(const Table& table, Stream picks, int64_t nth, Take take) {
  for (int64_t i = 0; i < table.rolls; ++i) {
    const uint64_t index = (static_cast<uint64_t>(nth) * table.rolls) + i;
    const size_t place = is_sure(table) ? 1 : pick(table, picks.draw(index));
    if (place == 0) continue;
    const Drop& drop = table.drops[place - 1];
    take(drop, within(drop.qty, quantities_of(picks), index));
  }
}

}  // namespace reprise::idle
