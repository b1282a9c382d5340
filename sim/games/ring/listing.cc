// Neither a hit nor whose turn it is can be predicted, so this loop branches on neither.
#include "sim/games/ring/listing.h"

#include <array>
#include <utility>

namespace reprise::ring {
namespace {

// The generator runs this far ahead, so that a miss need only take one draw fewer than a hit.
constexpr size_t kAhead = 16;

// What each fighter can lose and still stand, in the halves of one word. That leaves the loop few
// enough values to keep them all in registers.
class Margins {
 public:
  static constexpr uint64_t kOneOfCallers = 1;
  static constexpr uint64_t kOneOfCalleds = uint64_t{1} << 32U;

  constexpr Margins(int32_t caller_hp, int32_t called_hp)
      : both_(((caller_hp - 1) * kOneOfCallers) + ((called_hp - 1) * kOneOfCalleds)) {}

  [[nodiscard]] constexpr int32_t caller_hp() const { return static_cast<int32_t>(both_) + 1; }
  [[nodiscard]] constexpr int32_t called_hp() const {
    return static_cast<int32_t>(both_ >> 32U) + 1;
  }

  // Returns false, and takes nothing, if that would be a knockout.
  constexpr bool take(uint64_t loss) {
    constexpr uint64_t kSigns = (kOneOfCallers + kOneOfCalleds) << 31U;
    if (((both_ - loss) & kSigns) != 0) return false;
    both_ -= loss;
    return true;
  }

 private:
  uint64_t both_;
};

// A reach with its chance to hit as the number of draws that do.
struct Aim {
  constexpr Aim(Reach reach, uint64_t one_of_the_targets)
      : hits(((uint64_t{reach.threshold} << 32U) + kHitFaces - 1) / kHitFaces),
        max_hit(reach.max_hit),
        hitpoint(one_of_the_targets) {}

  uint64_t hits;
  uint32_t max_hit;
  uint64_t hitpoint;
};

Outcome knock_out(int32_t tick, Side side, Margins before, std::vector<Blow>& blows) {
  Outcome outcome{side, false, tick, before.caller_hp(), before.called_hp()};
  int32_t& losers_hp = side == Side::kCaller ? outcome.called_hp : outcome.caller_hp;
  blows.push_back({tick, side, std::exchange(losers_hp, 0)});
  return outcome;
}

}  // namespace

Outcome fight_and_list(const Fighter& caller, const Fighter& called, uint32_t seed,
                       std::vector<Blow>& blows) {
  Sfc32 dice = Sfc32::seeded(seed);
  const std::array aims = {Aim(reach(caller, called), Margins::kOneOfCalleds),
                           Aim(reach(called, caller), Margins::kOneOfCallers)};
  const int32_t caller_step = caller.swing_ticks;
  const int32_t called_step = called.swing_ticks;
  int32_t caller_at = caller_step;
  int32_t called_at = called_step;
  Margins margins(caller.max_hp, called.max_hp);
  blows.clear();

  // A swing reads two draws, so the last of each batch is carried over to the next.
  std::array<uint32_t, kAhead + 1> draws{};
  for (size_t next = 1;; next -= kAhead) {
    draws[0] = draws[kAhead];
#pragma GCC unroll 16
    for (size_t i = 1; i <= kAhead; ++i) draws[i] = dice.next();

    while (next < kAhead) {
      const int32_t tick = std::min(caller_at, called_at);
      if (tick > kBoutTicks) [[unlikely]] {
        return {leader(caller, margins.caller_hp(), called, margins.called_hp()), true, kBoutTicks,
                margins.caller_hp(), margins.called_hp()};
      }
      const int32_t is_called = called_at < caller_at ? 1 : 0;
      caller_at += caller_step & (is_called - 1);
      called_at += called_step & -is_called;
      const auto side = static_cast<Side>(is_called);
      const Aim& aim = aims[is_called];

      const int64_t hit = static_cast<int64_t>(draws[next] - aim.hits) >> 63U;
      const int64_t damage = (int64_t{1} + below(draws[next + 1], aim.max_hit)) & hit;
      next += 1 - hit;
      if (!margins.take(damage * aim.hitpoint)) [[unlikely]]
        return knock_out(tick, side, margins, blows);
      blows.push_back({tick, side, static_cast<int32_t>(damage)});
    }
  }
}

}  // namespace reprise::ring
