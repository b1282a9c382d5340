// Neither a hit nor whose turn it is can be predicted, so this loop branches on neither.
#include "sim/games/ring/listing.h"

#include <array>

namespace reprise::ring {
namespace {

// With a mask, of which no compiler makes a branch.
constexpr uint32_t either(uint32_t mask, uint32_t if_set, uint32_t if_clear) {
  return if_clear ^ ((if_set ^ if_clear) & mask);
}

// A reach with its chance to hit as the number of draws that do.
struct Aim {
  explicit constexpr Aim(Reach reach)
      : hits(((uint64_t{reach.threshold} << 32U) + kHitFaces - 1) / kHitFaces),
        max_hit(reach.max_hit) {}

  uint64_t hits;
  uint32_t max_hit;
};

}  // namespace

Outcome fight_and_list(const Fighter& caller, const Fighter& called, uint32_t seed,
                       std::vector<Blow>& blows) {
  Sfc32 dice = Sfc32::seeded(seed);
  const std::array aims = {Aim(reach(caller, called)), Aim(reach(called, caller))};
  const int32_t caller_step = caller.swing_ticks;
  const int32_t called_step = called.swing_ticks;
  int32_t caller_at = caller_step;
  int32_t called_at = called_step;
  int32_t caller_hp = caller.max_hp;
  int32_t called_hp = called.max_hp;
  blows.clear();
  for (int32_t tick = 0; (tick = std::min(caller_at, called_at)) <= kBoutTicks;) {
    const int32_t is_called = (called_at - caller_at) >> 31U;
    caller_at += caller_step & ~is_called;
    called_at += called_step & is_called;
    const Aim& aim = aims[static_cast<size_t>(-is_called)];

    const auto hit = static_cast<uint32_t>((dice.next() - aim.hits) >> 32U);
    Sfc32 rolled = dice;
    const auto damage = static_cast<int32_t>(rolled.die(aim.max_hit) & hit);
    dice = {either(hit, rolled.a, dice.a), either(hit, rolled.b, dice.b),
            either(hit, rolled.c, dice.c), dice.n - hit};

    caller_hp -= damage & is_called;
    called_hp -= damage & ~is_called;
    const auto side = static_cast<Side>(-is_called);
    const int32_t least = std::min(caller_hp, called_hp);
    blows.push_back({tick, side, damage});
    if (least <= 0) {
      blows.back().damage += least;
      return {side, false, tick, std::max(caller_hp, 0), std::max(called_hp, 0)};
    }
  }
  return {leader(caller, caller_hp, called, called_hp), true, kBoutTicks, caller_hp, called_hp};
}

}  // namespace reprise::ring
