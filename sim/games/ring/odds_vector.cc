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
#pragma GCC unroll 12
  for (int i = 0; i < kWarmUpDraws; ++i) dice = stepped(dice);
  return dice;
}

HWY_INLINE Lanes below_lanes(Lanes draws, Lanes count) {
  const hn::Repartition<uint64_t, Words> pairs;
  const Lanes odd_draws = hn::BitCast(Words(), hn::ShiftRight<32>(hn::BitCast(pairs, draws)));
  return hn::OddEven(hn::BitCast(Words(), hn::MulEven(odd_draws, count)),
                     hn::BitCast(Words(), hn::ShiftRight<32>(hn::MulEven(draws, count))));
}

// Hitpoints are signed, so that a last blow need not be cut to fit.
using Ints = hn::RebindToSigned<Words>;
using Hitpoints = hn::Vec<Ints>;

struct Reaches {
  Lanes last_hit;  // The highest draw that hits.
  Lanes max_hit;
};

// Its threshold must not be 0.
HWY_INLINE Reaches in_lanes(Reach reach) {
  return {all(static_cast<uint32_t>(((uint64_t{reach.threshold} << 32U) - 1) / kHitFaces)),
          all(reach.max_hit)};
}

// The damage of `swing`.
HWY_INLINE Hitpoints swing_lanes(Generators& dice, const Reaches& reach) {
  const Lanes to_hit = output(dice);
  const Mask hit = hn::Eq(hn::Min(to_hit, reach.last_hit), to_hit);
  const Generators once = stepped(dice);
  const Generators twice = stepped(once);
  const Lanes damage = hn::Add(below_lanes(output(once), reach.max_hit), all(1));
  dice = {hn::IfThenElse(hit, twice.a, once.a), hn::IfThenElse(hit, twice.b, once.b),
          hn::IfThenElse(hit, twice.c, once.c), hn::Sub(once.n, hn::VecFromMask(Words(), hit))};
  return hn::BitCast(Ints(), hn::IfThenElseZero(hit, damage));
}

HWY_INLINE uint32_t wins_on_points(const Fighter& caller, Hitpoints caller_hp,
                                   const Fighter& called, Hitpoints called_hp) {
  std::array<int32_t, kLanes> left{};
  std::array<int32_t, kLanes> right{};
  hn::StoreU(caller_hp, Ints(), left.data());
  hn::StoreU(called_hp, Ints(), right.data());
  uint32_t wins = 0;
  for (size_t i = 0; i < kLanes; ++i) {
    if (leader(caller, left[i], called, right[i]) == Side::kCaller) ++wins;
  }
  return wins;
}

uint32_t count_wins_in_lanes(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                             uint32_t bouts) {
  if (reach(caller, called).threshold == 0 || reach(called, caller).threshold == 0)
    return count_wins_plain(caller, called, first_seed, bouts);
  const Reaches caller_reach = in_lanes(reach(caller, called));
  const Reaches called_reach = in_lanes(reach(called, caller));
  const Hitpoints zero = hn::Zero(Ints());
  uint32_t wins = 0;
  for (; bouts >= kLanes; bouts -= kLanes, first_seed += kLanes) {
    Generators dice = seeded(hn::Add(all(first_seed), hn::Iota(Words(), 0)));
    Hitpoints caller_hp = hn::Set(Ints(), caller.max_hp);
    Hitpoints called_hp = hn::Set(Ints(), called.max_hp);
    Turns turns(caller, called);
    for (; !turns.over(); turns.next()) {
      const auto fighting = hn::Lt(zero, hn::Min(caller_hp, called_hp));
      if (hn::AllFalse(Ints(), fighting)) break;
      if (turns.side() == Side::kCaller) {
        called_hp =
            hn::Sub(called_hp, hn::IfThenElseZero(fighting, swing_lanes(dice, caller_reach)));
      } else {
        caller_hp =
            hn::Sub(caller_hp, hn::IfThenElseZero(fighting, swing_lanes(dice, called_reach)));
      }
    }
    wins += turns.over() ? wins_on_points(caller, caller_hp, called, called_hp)
                         : static_cast<uint32_t>(hn::CountTrue(Ints(), hn::Lt(zero, caller_hp)));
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
