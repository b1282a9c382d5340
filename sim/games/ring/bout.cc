#include "sim/games/ring/bout.h"

#include <array>
#include <utility>

namespace reprise::ring {
namespace {

template <class Generator, class OnBlow>
BoutResult fight(const Fighter& caller, const Fighter& called, Generator dice, OnBlow on_blow) {
  Hitpoints hp{caller.max_hp, called.max_hp};
  const int32_t ended = play_ticks(caller, called, hp, dice, 0, kBoutTicks, on_blow);
  return result_of(caller, called, hp, ended);
}

}  // namespace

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

BoutResult fight_and_list(const Fighter& caller, const Fighter& called, uint32_t seed,
                          std::vector<Blow>& blows) {
  blows.clear();
  // Member by member: a copy of the whole would wait for its members to reach memory.
  const auto list = [&](Blow blow) { blows.push_back({blow.tick, blow.side, blow.damage}); };
  return fight(caller, called, Sfc32Ahead(Sfc32::seeded(seed)), list);
}

uint32_t count_wins_plain(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                          uint32_t bouts) {
  uint32_t wins = 0;
  for (uint32_t i = 0; i < bouts; ++i) {
    const BoutResult result = fight(caller, called, Sfc32::seeded(first_seed + i), [](Blow) {});
    if (result.winner == Side::kCaller) ++wins;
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
