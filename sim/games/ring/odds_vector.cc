// One bout in each lane. Every lane has the same order of swings, so only the dice differ.
#include <array>

#include "sim/games/ring/bout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/games/ring/odds_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reprise::ring::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

uint32_t count_wins_in_lanes(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                             uint32_t bouts) {
  return count_wins_plain(caller, called, first_seed, bouts);
}

#else

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::CappedTag<uint32_t, 16>;
using Lanes = hn::Vec<Words>;
using Mask = hn::Mask<Words>;
constexpr uint32_t kLanes = hn::MaxLanes(Words());

HWY_INLINE Lanes all(uint32_t word) { return hn::Set(Words(), word); }

struct Generators {
  Lanes a, b, c, n;
};

HWY_INLINE Lanes output(const Generators& dice) { return hn::Add(hn::Add(dice.a, dice.b), dice.n); }

HWY_INLINE Generators stepped(const Generators& dice) {
  return {hn::Xor(dice.b, hn::ShiftRight<9>(dice.b)), hn::Add(dice.c, hn::ShiftLeft<3>(dice.c)),
          hn::Add(hn::RotateRight<11>(dice.c), output(dice)), hn::Add(dice.n, all(1))};
}

HWY_INLINE Lanes seed_word(Lanes seeds, uint32_t i) {
  Lanes x = hn::Add(hn::Xor(seeds, all(kGoldenRatio)), all(i * kGoldenRatio));
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), all(kScrambleFirst));
  x = hn::Mul(hn::Xor(x, hn::ShiftRight<13>(x)), all(kScrambleSecond));
  return hn::Xor(x, hn::ShiftRight<16>(x));
}

HWY_INLINE Generators seeded(Lanes seeds) {
  Generators dice{seed_word(seeds, 1), seed_word(seeds, 2), seed_word(seeds, 3),
                  seed_word(seeds, 4)};
  for (int i = 0; i < kWarmUpDraws; ++i) dice = stepped(dice);
  return dice;
}

HWY_INLINE Lanes below_lanes(Lanes draws, uint32_t count) {
  const hn::Repartition<uint64_t, Words> pairs;
  const Lanes odd_draws = hn::BitCast(Words(), hn::ShiftRight<32>(hn::BitCast(pairs, draws)));
  return hn::OddEven(hn::BitCast(Words(), hn::MulEven(odd_draws, all(count))),
                     hn::BitCast(Words(), hn::ShiftRight<32>(hn::MulEven(draws, all(count)))));
}

// `swing`, in the lanes whose swinger still stands.
HWY_INLINE void swing_lanes(Generators& dice, Reach reach, Lanes swinger_hp, Lanes& target_hp) {
  const Mask hit = hn::Lt(below_lanes(output(dice), kHitFaces), all(reach.threshold));
  const Generators once = stepped(dice);
  const Generators twice = stepped(once);
  const Lanes damage =
      hn::Min(hn::Add(below_lanes(output(once), reach.max_hit), all(1)), target_hp);
  target_hp =
      hn::Sub(target_hp, hn::IfThenElseZero(hn::AndNot(hn::Eq(swinger_hp, all(0)), hit), damage));
  dice = {hn::IfThenElse(hit, twice.a, once.a), hn::IfThenElse(hit, twice.b, once.b),
          hn::IfThenElse(hit, twice.c, once.c), hn::IfThenElse(hit, twice.n, once.n)};
}

HWY_INLINE uint32_t wins_on_points(const Fighter& caller, Lanes caller_hp, const Fighter& called,
                                   Lanes called_hp) {
  std::array<uint32_t, kLanes> left{};
  std::array<uint32_t, kLanes> right{};
  hn::StoreU(caller_hp, Words(), left.data());
  hn::StoreU(called_hp, Words(), right.data());
  uint32_t wins = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    if (leader(caller, static_cast<int32_t>(left[i]), called, static_cast<int32_t>(right[i])) ==
        Side::kCaller)
      ++wins;
  }
  return wins;
}

uint32_t count_wins_in_lanes(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                             uint32_t bouts) {
  const Reach caller_reach = reach(caller, called);
  const Reach called_reach = reach(called, caller);
  uint32_t wins = 0;
  for (; bouts >= kLanes; bouts -= kLanes, first_seed += kLanes) {
    Generators dice = seeded(hn::Add(all(first_seed), hn::Iota(Words(), 0)));
    Lanes caller_hp = all(static_cast<uint32_t>(caller.max_hp));
    Lanes called_hp = all(static_cast<uint32_t>(called.max_hp));
    Turns turns(caller, called);
    for (; !turns.over() && !hn::AllTrue(Words(), hn::Eq(hn::Min(caller_hp, called_hp), all(0)));
         turns.next()) {
      if (turns.side() == Side::kCaller) {
        swing_lanes(dice, caller_reach, caller_hp, called_hp);
      } else {
        swing_lanes(dice, called_reach, called_hp, caller_hp);
      }
    }
    wins += turns.over() ? wins_on_points(caller, caller_hp, called, called_hp)
                         : static_cast<uint32_t>(hn::CountTrue(Words(), hn::Eq(called_hp, all(0))));
  }
  return wins + count_wins_plain(caller, called, first_seed, bouts);
}

#endif

}  // namespace
}  // namespace reprise::ring::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reprise::ring {

HWY_EXPORT(count_wins_in_lanes);

uint32_t count_wins(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                    uint32_t bouts) {
  return HWY_DYNAMIC_DISPATCH(count_wins_in_lanes)(caller, called, first_seed, bouts);
}

}  // namespace reprise::ring
#endif
