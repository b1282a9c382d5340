// The vector forms of tally.h. Highway compiles this file once per instruction set and picks one at
// run time.
//
// They restate `below`, `Chance::passes` and `Reach::damage`. "each way to read dice in vectors
// equals its plain loop", in tests/games/idle/advance_test.cc, holds them equal to tally.cc.
#include <algorithm>
#include <array>
#include <bit>

#include "sim/games/idle/tally.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/games/idle/tally_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reprise::idle::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR

size_t sift_lanes(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places) {
  return sift_plain(draws, bound, places);
}

int64_t tally_lanes(std::span<const uint32_t> amounts, int64_t least, uint32_t width,
                    const Filter& a, const Filter& b) {
  return tally_plain(amounts, least, width, a, b);
}

void strike_lanes(Reach reach, std::span<const uint32_t> draws, std::span<uint32_t> damage) {
  strike_plain(reach, draws, damage);
}

#else

using Words = hn::CappedTag<uint32_t, 16>;
using Pairs = hn::Repartition<uint64_t, Words>;

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL

// Here Compress is one instruction.
size_t sift_lanes(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places) {
  const Words d;
  const auto least = hn::Set(d, bound);
  auto numbers = hn::Iota(d, 0);
  size_t found = 0;
  size_t at = 0;
  for (; at + hn::Lanes(d) <= draws.size(); at += hn::Lanes(d)) {
    const auto marks = hn::Not(hn::Lt(hn::LoadU(d, draws.data() + at), least));
    hn::StoreU(hn::Compress(numbers, marks), d, places.data() + found);
    found += hn::CountTrue(d, marks);
    numbers = hn::Add(numbers, hn::Set(d, static_cast<uint32_t>(hn::Lanes(d))));
  }
  return found + sift_plain(draws, bound, places.subspan(found), at);
}

#else

// The marks of 64 draws go in one word, so that there is one branch for them all. Highway's
// Compress is no use here: as GCC builds it, it copies a table of 1 KiB on each call.
size_t sift_lanes(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places) {
  constexpr size_t kRun = 64;
  if (draws.size() < kRun) return sift_plain(draws, bound, places);
  const Words d;
  const auto least = hn::Set(d, bound);
  uint32_t* place = places.data();
  for (size_t at = 0; at < draws.size(); at += kRun) {
    // The last run overlaps the one before.
    const size_t start = std::min(at, draws.size() - kRun);
    uint64_t marks = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < kRun; i += hn::Lanes(d)) {
      const auto some = hn::LoadU(d, draws.data() + start + i);
      std::array<uint8_t, 8> bits{};
      hn::StoreMaskBits(d, hn::Eq(hn::Max(some, least), some), bits.data());
      marks |= (bits[0] | (uint64_t{bits[1]} << 8U)) << i;
    }
    marks >>= at - start;
    // Most runs have at most one, and that is taken without asking.
    do {
      *place = static_cast<uint32_t>(at) + static_cast<uint32_t>(std::countr_zero(marks));
      place += marks != 0 ? 1 : 0;
      marks &= marks - 1;
    } while (marks != 0);
  }
  return static_cast<size_t>(place - places.data());
}

#endif

HWY_INLINE hn::Mask<Words> fails(const Filter& filter, size_t at) {
  const Words d;
  return hn::Lt(hn::Set(d, filter.most - filter.least),
                hn::Sub(hn::LoadU(d, filter.draws.data() + at), hn::Set(d, filter.least)));
}

int64_t tally_lanes(std::span<const uint32_t> amounts, int64_t least, uint32_t width,
                    const Filter& a, const Filter& b) {
  const Words d;
  const auto widths = hn::Set(d, width);
  auto sums = hn::Zero(Pairs());
  size_t failed = 0;
  size_t at = 0;
  for (; at + hn::Lanes(d) <= amounts.size(); at += hn::Lanes(d)) {
    const auto out = hn::Or(fails(a, at), fails(b, at));
    const auto even = hn::IfThenZeroElse(out, hn::LoadU(d, amounts.data() + at));
    const auto odd = hn::BitCast(d, hn::ShiftRight<32>(hn::BitCast(Pairs(), even)));
    sums = hn::Add(sums, hn::Add(hn::ShiftRight<32>(hn::MulEven(even, widths)),
                                 hn::ShiftRight<32>(hn::MulEven(odd, widths))));
    failed += hn::CountTrue(d, out);
  }
  return (least * static_cast<int64_t>(at - failed)) +
         static_cast<int64_t>(hn::GetLane(hn::SumOfLanes(Pairs(), sums))) +
         tally_plain(amounts, least, width, a, b, at);
}

void strike_lanes(Reach reach, std::span<const uint32_t> draws, std::span<uint32_t> damage) {
  const Words d;
  const auto last_hit = hn::Set(d, static_cast<uint32_t>(reach.hit.bound - 1));
  const auto faces = hn::Set(d, reach.max_hit);
  const auto high = [&](auto pairs) { return hn::BitCast(d, hn::ShiftRight<32>(pairs)); };
  size_t at = 0;
  for (; reach.hit.bound != 0 && at + hn::Lanes(d) <= damage.size(); at += hn::Lanes(d)) {
    auto to_hit = hn::Zero(d);
    auto rolls = hn::Zero(d);
    hn::LoadInterleaved2(d, draws.data() + (2 * at), to_hit, rolls);
    const auto odd = hn::MulEven(high(hn::BitCast(Pairs(), rolls)), faces);
    const auto rolled = hn::OddEven(hn::BitCast(d, odd), high(hn::MulEven(rolls, faces)));
    hn::StoreU(hn::IfThenZeroElse(hn::Lt(last_hit, to_hit), hn::Add(rolled, hn::Set(d, 1))), d,
               damage.data() + at);
  }
  strike_plain(reach, draws, damage, at);
}

#endif

}  // namespace
}  // namespace reprise::idle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reprise::idle {

HWY_EXPORT(sift_lanes);
HWY_EXPORT(tally_lanes);
HWY_EXPORT(strike_lanes);

void strike(Reach reach, std::span<const uint32_t> draws, std::span<uint32_t> damage) {
  HWY_DYNAMIC_DISPATCH(strike_lanes)(reach, draws, damage);
}

size_t sift(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places) {
  return HWY_DYNAMIC_DISPATCH(sift_lanes)(draws, bound, places);
}

int64_t tally(std::span<const uint32_t> amounts, int64_t least, uint32_t width, const Filter& a,
              const Filter& b) {
  return HWY_DYNAMIC_DISPATCH(tally_lanes)(amounts, least, width, a, b);
}

}  // namespace reprise::idle
#endif
