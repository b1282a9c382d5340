// One bout in each lane. Every lane has the same order of swings, so only the dice differ.
//
// It restates Sfc32, `swing` and the knockout of `play_ticks`, and calls the other rules of bout.h.
// The tests that begin "every path agrees", in tests/games/ring/ring_test.cc, hold it equal to
// `count_wins_plain` on each instruction set.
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

// Not yet warmed up.
HWY_INLINE Generators seeded(Lanes seeds) {
  return {seed_word(seeds, 1), seed_word(seeds, 2), seed_word(seeds, 3), seed_word(seeds, 4)};
}

HWY_INLINE Lanes below_lanes(Lanes draws, Lanes count) {
  const hn::Repartition<uint64_t, Words> pairs;
  const Lanes odd_draws = hn::BitCast(Words(), hn::ShiftRight<32>(hn::BitCast(pairs, draws)));
  return hn::OddEven(hn::BitCast(Words(), hn::MulEven(odd_draws, count)),
                     hn::BitCast(Words(), hn::ShiftRight<32>(hn::MulEven(draws, count))));
}

struct Reaches {
  Lanes last_hit;  // The highest draw that hits.
  Lanes max_hit;
};

// Some output must hit.
HWY_INLINE Reaches in_lanes(Reach reach) {
  return {all(static_cast<uint32_t>(reach.hitting_outputs - 1)), all(reach.max_hit)};
}

// For each set of eight lanes, the order that brings them to the front.
constexpr auto kPackings = [] {
  std::array<std::array<uint32_t, 8>, 256> packings{};
  for (uint32_t set = 0; set < packings.size(); ++set) {
    for (uint32_t lane = 0, placed = 0; lane < 8; ++lane) {
      if ((set >> lane & 1U) != 0) packings[set][placed++] = lane;
    }
  }
  return packings;
}();

// Below AVX-512, Highway 1.0's own Compress copies its table to the stack on every call.
HWY_INLINE Lanes packed(Lanes lanes, Mask kept) {
  if constexpr (kLanes > 8) return hn::Compress(lanes, kept);
  std::array<uint8_t, 8> set{};
  hn::StoreMaskBits(Words(), kept, set.data());
  return hn::TableLookupLanes(lanes, hn::SetTableIndices(Words(), kPackings[set[0]].data()));
}

// How many swings it takes for either fighter to expect to have lost most of their hitpoints. Too
// few bouts end before that for packing to pay.
int opening_swings(const Fighter& caller, const Fighter& called) {
  const std::array reaches = {reach(caller, called), reach(called, caller)};
  const std::array thresholds = {hit_threshold(caller, called), hit_threshold(called, caller)};
  const std::array<int64_t, 2> target_hp = {called.max_hp, caller.max_hp};
  std::array<int64_t, 2> most{};
  int swings = 0;
  for (Turns turns(caller, called); !turns.over(); turns.next(), ++swings) {
    const auto side = static_cast<size_t>(turns.side());
    most[side] += reaches[side].max_hit;
    const int64_t expected = most[side] * thresholds[side] / (int64_t{2} * kHitFaces);
    if (most[side] > INT32_MAX || expected * 3 > target_hp[side] * 2) break;
  }
  return swings;
}

// The bouts that are still being fought, packed together so that no lane waits for another. Each
// step is made for all of them before the next, which leaves the processor nothing to wait for.
class Field {
 public:
  static constexpr uint32_t kMostBouts = 512;
  // Between packings. More of the largest blows could make a fallen fighter's hitpoints wrap.
  static constexpr int kMostSwings = 4;

  [[nodiscard]] bool empty() const { return count_ == 0; }

  void begin(const Fighter& caller, const Fighter& called, uint32_t first_seed, uint32_t count) {
    count_ = count;
    for (uint32_t at = 0; at < count; at += kLanes) {
      put_dice(seeded(hn::Add(all(first_seed + at), hn::Iota(Words(), 0))), at);
      put(kCallerHp, all(static_cast<uint32_t>(caller.max_hp)), at);
      put(kCalledHp, all(static_cast<uint32_t>(called.max_hp)), at);
    }
    for (int draws = 0; draws < kWarmUpDraws; draws += 3) {
      for (size_t at = 0; at < count; at += kLanes)
        put_dice(stepped(stepped(stepped(dice_at(at)))), at);
    }
  }

  // As `swing`, but one who has fallen does no damage, so a bout may run on past its end.
  void swing(Side side, const Reaches reach) {
    const Part swinger = side == Side::kCaller ? kCallerHp : kCalledHp;
    const Part target = side == Side::kCaller ? kCalledHp : kCallerHp;
    for (size_t at = 0, count = count_; at < count; at += kLanes) {
      const Generators dice = dice_at(at);
      const Lanes to_hit = output(dice);
      const Mask hit = hn::Eq(hn::Min(to_hit, reach.last_hit), to_hit);
      const Generators once = stepped(dice);
      const Generators twice = stepped(once);
      const Lanes damage = hn::Add(below_lanes(output(once), reach.max_hit), all(1));
      put_dice(
          {hn::IfThenElse(hit, twice.a, once.a), hn::IfThenElse(hit, twice.b, once.b),
           hn::IfThenElse(hit, twice.c, once.c), hn::Sub(once.n, hn::VecFromMask(Words(), hit))},
          at);
      const Mask lands = hn::And(hit, stands(swinger, at));
      put(target, hn::Sub(get(target, at), hn::IfThenElseZero(lands, damage)), at);
    }
  }

  // Drops the bouts that are over, and returns how many of them the caller won.
  uint32_t pack() {
    uint32_t wins = 0;
    size_t kept = 0;
    for (size_t at = 0, count = count_; at < count; at += kLanes) {
      const Mask real = hn::FirstN(Words(), std::min<size_t>(count - at, kLanes));
      const Mask fighting = hn::And(real, hn::And(stands(kCallerHp, at), stands(kCalledHp, at)));
      wins +=
          static_cast<uint32_t>(hn::CountTrue(Words(), hn::AndNot(stands(kCalledHp, at), real)));
#pragma GCC unroll 6
      for (size_t part = 0; part < kParts; ++part) put(part, packed(get(part, at), fighting), kept);
      kept += hn::CountTrue(Words(), fighting);
    }
    count_ = kept;
    return wins;
  }

  [[nodiscard]] uint32_t wins_on_points(const Fighter& caller, const Fighter& called) const {
    uint32_t wins = 0;
    for (size_t at = 0; at < count_; ++at) {
      if (leader(caller, static_cast<int32_t>(parts_[kCallerHp][at]), called,
                 static_cast<int32_t>(parts_[kCalledHp][at])) == Side::kCaller)
        ++wins;
    }
    return wins;
  }

 private:
  enum Part : uint8_t { kA, kB, kC, kN, kCallerHp, kCalledHp, kParts };

  [[nodiscard]] HWY_INLINE Lanes get(size_t part, size_t at) const {
    return hn::Load(Words(), &parts_[part][at]);
  }
  HWY_INLINE void put(size_t part, Lanes lanes, size_t at) {
    hn::StoreU(lanes, Words(), &parts_[part][at]);
  }
  [[nodiscard]] HWY_INLINE Generators dice_at(size_t at) const {
    return {get(kA, at), get(kB, at), get(kC, at), get(kN, at)};
  }
  HWY_INLINE void put_dice(const Generators& dice, size_t at) {
    put(kA, dice.a, at);
    put(kB, dice.b, at);
    put(kC, dice.c, at);
    put(kN, dice.n, at);
  }
  // Hitpoints are signed, so that a last blow need not be cut to fit.
  [[nodiscard]] HWY_INLINE Mask stands(Part hp, size_t at) const {
    const hn::RebindToSigned<Words> ints;
    return hn::RebindMask(Words(), hn::Lt(hn::Zero(ints), hn::BitCast(ints, get(hp, at))));
  }

  alignas(64) std::array<std::array<uint32_t, kMostBouts + 16>, kParts> parts_{};
  size_t count_ = 0;
};

uint32_t count_wins_in_lanes(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                             uint32_t bouts) {
  if (hit_threshold(caller, called) == 0 || hit_threshold(called, caller) == 0)
    return count_wins_plain(caller, called, first_seed, bouts);
  const Reaches caller_reach = in_lanes(reach(caller, called));
  const Reaches called_reach = in_lanes(reach(called, caller));
  const int opening = opening_swings(caller, called);
  Field field;
  uint32_t wins = 0;
  for (uint32_t count = 0; bouts > 0; bouts -= count, first_seed += count) {
    count = std::min(bouts, Field::kMostBouts);
    field.begin(caller, called, first_seed, count);
    Turns turns(caller, called);
    for (int swings = opening; !turns.over() && !field.empty(); swings = Field::kMostSwings) {
      for (; swings > 0 && !turns.over(); --swings, turns.next())
        field.swing(turns.side(), turns.side() == Side::kCaller ? caller_reach : called_reach);
      wins += field.pack();
    }
    wins += field.wins_on_points(caller, called);
  }
  return wins;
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
