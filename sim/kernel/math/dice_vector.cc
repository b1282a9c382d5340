// The batch forms of dice.h. Highway compiles this file once per instruction set and picks one at
// run time.
#include <algorithm>
#include <array>

#include "sim/kernel/math/dice.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/kernel/math/dice_vector.cc"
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
// reads it; the high half holds leftovers that nothing reads. Words 1 and 3 already hold the next
// round's key, which keeps that work off the chain from one multiplication to the next.
struct Blocks {
  Lanes word0, word1, word2, word3;
};

struct Key {
  Lanes low, high;
};
// One for each round, and then zero.
using Keys = std::array<Key, philox_constants::kRounds + 1>;

HWY_INLINE Lanes all(uint64_t word) { return hn::Set(Pairs(), word); }

HWY_INLINE Lanes times(Lanes lanes, uint32_t multiplier) {
  return hn::MulEven(hn::BitCast(Words(), lanes), hn::Set(Words(), multiplier));
}

HWY_INLINE Blocks one_round(const Blocks& in, const Key& next) {
  const Lanes a = times(in.word0, philox_constants::kMultiplier0);
  const Lanes b = times(in.word2, philox_constants::kMultiplier1);
  return {hn::Xor(hn::ShiftRight<32>(b), in.word1), hn::Xor(b, next.low),
          hn::Xor(hn::ShiftRight<32>(a), in.word3), hn::Xor(a, next.high)};
}

HWY_INLINE Lanes pair_up(Lanes low, Lanes high) {
  return hn::BitCast(Pairs(), hn::OddEven(hn::BitCast(Words(), hn::ShiftLeft<32>(high)),
                                          hn::BitCast(Words(), low)));
}

// Independent sets of blocks hide the multiplier's latency. More would not fit in registers.
constexpr size_t kSets = 3;
constexpr size_t kLanes = hn::MaxLanes(Pairs());
constexpr size_t kBatch = kSets * kLanes * 4;

HWY_INLINE void draw_batch(uint64_t name, const Keys& keys, uint64_t first_block, uint32_t* out) {
  // Even lanes take the first half of a set's blocks, so that storing them crosses no lanes.
  const Lanes order = hn::InterleaveLower(Pairs(), hn::ShiftRight<1>(hn::Iota(Pairs(), 0)),
                                          hn::ShiftRight<1>(hn::Iota(Pairs(), kLanes)));
  std::array<Blocks, kSets> sets{};
#pragma GCC unroll 4
  for (size_t i = 0; i < kSets; ++i) {
    const Lanes numbers = hn::Add(all(first_block), hn::Add(order, all(i * kLanes)));
    sets[i] = one_round({numbers, hn::Xor(hn::ShiftRight<32>(numbers), keys[0].low), all(name),
                         hn::Xor(all(name >> 32U), keys[0].high)},
                        keys[1]);
  }
  // Unrolled, the compiler puts the keys back on the chain.
#pragma GCC unroll 1
  for (size_t next = 2; next < keys.size(); ++next) {
#pragma GCC unroll 4
    for (Blocks& set : sets) set = one_round(set, keys[next]);
  }
#pragma GCC unroll 4
  for (const Blocks& set : sets) {
    const Lanes front = pair_up(set.word0, set.word1);
    const Lanes back = pair_up(set.word2, set.word3);
    hn::StoreU(hn::BitCast(Words(), hn::InterleaveLower(Pairs(), front, back)), Words(), out);
    hn::StoreU(hn::BitCast(Words(), hn::InterleaveUpper(Pairs(), front, back)), Words(),
               out + (kLanes * 2));
    out += kLanes * 4;
  }
}

void draw_lanes(Stream stream, uint64_t first, std::span<uint32_t> out) {
  Keys keys;
  keys.back() = {all(0), all(0)};
  for (uint64_t round = 0; round < philox_constants::kRounds; ++round) {
    keys[round] = {all(stream.seed + (round * philox_constants::kKeyStep0)),
                   all((stream.seed >> 32U) + (round * philox_constants::kKeyStep1))};
  }
  std::array<uint32_t, kBatch> spare{};
  while (!out.empty()) {
    const size_t skipped = first % 4;
    const size_t count = std::min(out.size(), kBatch - skipped);
    draw_batch(stream.name, keys, first / 4, count == kBatch ? out.data() : spare.data());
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
