#include "sim/games/ring/bout.h"

#include <array>
#include <utility>

namespace reprise::ring {

Status check_fighter(const Fighter& fighter) {
  const std::array<std::pair<const char*, int32_t>, 5> figures = {
      {{"attack", fighter.attack},
       {"strength", fighter.strength},
       {"defence", fighter.defence},
       {"swingTicks", fighter.swing_ticks},
       {"maxHp", fighter.max_hp}}};
  for (const auto& [name, figure] : figures) {
    if (figure < 1 || figure > kLargestStat) {
      return fail(name, " is ", figure == 0 ? "0 or missing" : cat(figure),
                  "; it must be from 1 to ", with_commas(kLargestStat));
    }
  }
  return {};
}

uint32_t count_wins_plain(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                          uint32_t bouts) {
  uint32_t wins = 0;
  for (uint32_t i = 0; i < bouts; ++i) {
    if (fight(caller, called, first_seed + i, [](const Blow&) {}).winner == Side::kCaller) ++wins;
  }
  return wins;
}

#ifndef REPRISE_VECTORS
uint32_t count_wins(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                    uint32_t bouts) {
  return count_wins_plain(caller, called, first_seed, bouts);
}
#endif

}  // namespace reprise::ring
