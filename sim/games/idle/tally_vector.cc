// The vector forms of tally.h. Highway compiles this file once per instruction set and picks one at
// run time.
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

// Past this bound so few draws pass that a branch round each four vectors is well predicted.
constexpr uint32_t kSeldomFrom = UINT32_MAX - (UINT32_MAX / 512);

size_t sift_lanes(std::span<const uint32_t> draws, uint32_t bound, std::span<uint32_t> places) {
  const Words d;
  const size_t lanes = hn::Lanes(d);
  const auto least = hn::Set(d, bound);
  size_t found = 0;
  size_t at = 0;
  while (at + lanes <= draws.size()) {
    const uint32_t* next = draws.data() + at;
    if (bound > kSeldomFrom && at + (4 * lanes) <= draws.size()) {
      const auto highest =
          hn::Max(hn::Max(hn::LoadU(d, next), hn::LoadU(d, next + lanes)),
                  hn::Max(hn::LoadU(d, next + (2 * lanes)), hn::LoadU(d, next + (3 * lanes))));
      if (hn::AllTrue(d, hn::Lt(highest, least))) {
        at += 4 * lanes;
        continue;
      }
    }
    for (const size_t end = HWY_MIN(at + (4 * lanes), draws.size()); at + lanes <= end;
         at += lanes) {
      const auto passes = hn::Not(hn::Lt(hn::LoadU(d, draws.data() + at), least));
      const auto here = hn::Add(hn::Iota(d, 0), hn::Set(d, static_cast<uint32_t>(at)));
      hn::StoreU(hn::Compress(here, passes), d, places.data() + found);
      found += hn::CountTrue(d, passes);
    }
  }
  return found + sift_plain(draws, bound, places.subspan(found), at);
}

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
