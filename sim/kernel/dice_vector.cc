// The batch forms of dice.h. Highway compiles this file once per instruction set and picks one at
// run time.
#include <algorithm>
#include <array>

#include "sim/kernel/dice.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernel/dice_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reprise::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint32_t, 16>;

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

// Vectors here either cannot be split in halves or cannot be members of a struct.
void draw_lanes(Stream stream, uint64_t first, std::span<uint32_t> out) {
  portable::draw_many(stream, first, out);
}

#else

using Pairs = hn::Repartition<uint64_t, Words>;
using Lanes = hn::Vec<Pairs>;

// One block in each 64-bit lane. A word lives in its lane's low half, where the widening multiply
// reads it; the high half holds leftovers that nothing reads.
struct Blocks {
  Lanes word0, word1, word2, word3;
};

HWY_INLINE Lanes times(Lanes lanes, uint32_t multiplier) {
  return hn::MulEven(hn::BitCast(Words(), lanes), hn::Set(Words(), multiplier));
}

HWY_INLINE Blocks start_blocks(Stream stream, Lanes numbers) {
  return {numbers, hn::ShiftRight<32>(numbers), hn::Set(Pairs(), stream.name),
          hn::Set(Pairs(), stream.name >> 32U)};
}

HWY_INLINE Blocks one_round(const Blocks& in, Lanes key0, Lanes key1) {
  const Lanes a = times(in.word0, philox_constants::kMultiplier0);
  const Lanes b = times(in.word2, philox_constants::kMultiplier1);
  return {hn::Xor3(hn::ShiftRight<32>(b), in.word1, key0), b,
          hn::Xor3(hn::ShiftRight<32>(a), in.word3, key1), a};
}

HWY_INLINE Lanes pair_up(Lanes low, Lanes high) {
  return hn::BitCast(Pairs(), hn::OddEven(hn::BitCast(Words(), hn::ShiftLeft<32>(high)),
                                          hn::BitCast(Words(), low)));
}

// Three independent sets of blocks hide the multiplier's latency and still fit in registers.
constexpr size_t kSets = 3;
constexpr size_t kLanes = hn::MaxLanes(Pairs());
constexpr size_t kBatch = kSets * kLanes * 4;

HWY_INLINE void draw_batch(Stream stream, uint64_t first_block, uint32_t* out) {
  const Lanes numbers = hn::Add(hn::Set(Pairs(), first_block), hn::Iota(Pairs(), 0));
  std::array<Blocks, kSets> sets{};
#pragma GCC unroll 3
  for (size_t i = 0; i < kSets; ++i) {
    sets[i] = start_blocks(stream, hn::Add(numbers, hn::Set(Pairs(), i * kLanes)));
  }
#pragma GCC unroll 10
  for (uint64_t round = 0; round < philox_constants::kRounds; ++round) {
    const Lanes key0 = hn::Set(Pairs(), stream.seed + (round * philox_constants::kKeyStep0));
    const Lanes key1 =
        hn::Set(Pairs(), (stream.seed >> 32U) + (round * philox_constants::kKeyStep1));
#pragma GCC unroll 3
    for (Blocks& set : sets) set = one_round(set, key0, key1);
  }
#pragma GCC unroll 3
  for (const Blocks& set : sets) {
    std::array<uint64_t, kLanes * 2> pairs{};
    hn::StoreInterleaved2(pair_up(set.word0, set.word1), pair_up(set.word2, set.word3), Pairs(),
                          pairs.data());
    hwy::CopyBytes<sizeof pairs>(pairs.data(), out);
    out += kLanes * 4;
  }
}

void draw_lanes(Stream stream, uint64_t first, std::span<uint32_t> out) {
  std::array<uint32_t, kBatch> spare{};
  while (!out.empty()) {
    const size_t skipped = first % 4;
    const size_t count = std::min(out.size(), kBatch - skipped);
    draw_batch(stream, first / 4, count == kBatch ? out.data() : spare.data());
    if (count != kBatch) std::copy_n(spare.data() + skipped, count, out.data());
    first += count;
    out = out.subspan(count);
  }
}

#endif

size_t count_lanes(std::span<const uint32_t> draws, uint32_t bound) {
  const Words d;
  size_t count = 0;
  for (; draws.size() >= hn::Lanes(d); draws = draws.subspan(hn::Lanes(d))) {
    count += hn::CountTrue(d, hn::Lt(hn::LoadU(d, draws.data()), hn::Set(d, bound)));
  }
  return count + portable::count_below(draws, bound);
}

size_t find_lanes(std::span<const uint32_t> draws, uint32_t bound) {
  const Words d;
  size_t at = 0;
  for (; at + hn::Lanes(d) <= draws.size(); at += hn::Lanes(d)) {
    if (!hn::AllTrue(d, hn::Lt(hn::LoadU(d, &draws[at]), hn::Set(d, bound)))) break;
  }
  return at + portable::find_at_least(draws.subspan(at), bound);
}

}  // namespace
}  // namespace reprise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reprise {

HWY_EXPORT(draw_lanes);
HWY_EXPORT(count_lanes);
HWY_EXPORT(find_lanes);

void draw_many(Stream stream, uint64_t first, std::span<uint32_t> out) {
  HWY_DYNAMIC_DISPATCH(draw_lanes)(stream, first, out);
}

size_t count_below(std::span<const uint32_t> draws, uint32_t bound) {
  return HWY_DYNAMIC_DISPATCH(count_lanes)(draws, bound);
}

size_t find_at_least(std::span<const uint32_t> draws, uint32_t bound) {
  return HWY_DYNAMIC_DISPATCH(find_lanes)(draws, bound);
}

}  // namespace reprise
#endif
