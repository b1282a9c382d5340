// Neither a hit nor whose turn it is can be predicted, so this loop branches on neither.
#include "sim/games/ring/listing.h"

#include <array>

namespace reprise::ring {
namespace {

// The generator runs a little ahead, so that a miss need only take one draw fewer than a hit.
class Draws {
 public:
  explicit Draws(uint32_t seed) : dice_(Sfc32::seeded(seed)) {}

  // The next two.
  const uint32_t* peek() {
    if (next_ >= kAhead) [[unlikely]] {
      draws_[0] = draws_[kAhead];
      next_ -= kAhead;
#pragma GCC unroll 16
      for (size_t i = 1; i <= kAhead; ++i) draws_[i] = dice_.next();
    }
    return &draws_[next_];
  }
  void take(size_t count) { next_ += count; }

 private:
  static constexpr size_t kAhead = 16;

  Sfc32 dice_;
  std::array<uint32_t, kAhead + 1> draws_{};
  size_t next_ = kAhead + 1;
};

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
  Draws draws(seed);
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

    const uint32_t* const draw = draws.peek();
    const auto hit = static_cast<uint32_t>((draw[0] - aim.hits) >> 32U);
    const auto damage = static_cast<int32_t>((1 + below(draw[1], aim.max_hit)) & hit);
    draws.take(1 - hit);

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
