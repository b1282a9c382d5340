// The rules of a bout.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/games/ring/sfc32.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/game/game_table.h"

namespace reprise::ring {

inline constexpr int32_t kBoutTicks = 6000;
inline constexpr uint32_t kHitFaces = 10'000;
inline constexpr int32_t kLargestStat = 1'000'000'000;

enum class Side : uint8_t { kCaller, kCalled };
REPRISE_ENUM(Side, "The caller asked for the bout.", kCaller, kCalled);

struct Blow {
  int32_t tick = 0;
  Side side = Side::kCaller;
  int32_t damage = 0;
};
REPRISE_FIELDS(Blow, "One swing.", (1, tick), (2, side, "Who swung."),
               (3, damage, "0 for a miss."));

struct Outcome {
  Side winner = Side::kCaller;
  bool on_points = false;
  int32_t ticks = 0;
  int32_t caller_hp = 0;
  int32_t called_hp = 0;
};

Status check_fighter(const Fighter& fighter);

// What one fighter's swings can do to the other.
struct Reach {
  uint32_t threshold = 0;  // The chance to hit, in ten-thousandths.
  uint32_t max_hit = 0;
};

constexpr Reach reach(const Fighter& swinger, const Fighter& target) {
  const int64_t sum = int64_t{swinger.attack} + target.defence + 4;
  const int64_t threshold = ((int64_t{2} * kHitFaces * (swinger.attack + 2)) + sum) / (2 * sum);
  return {static_cast<uint32_t>(threshold), static_cast<uint32_t>(1 + (swinger.strength / 2))};
}

// The damage of one swing.
constexpr int32_t swing(Sfc32& dice, Reach reach, int32_t target_hp) {
  if (dice.die(kHitFaces) > reach.threshold) return 0;
  return std::min(static_cast<int32_t>(dice.die(reach.max_hit)), target_hp);
}

// The larger share of hitpoints wins, which also names the winner of a knockout.
constexpr Side leader(const Fighter& caller, int32_t caller_hp, const Fighter& called,
                      int32_t called_hp) {
  return int64_t{caller_hp} * called.max_hp > int64_t{called_hp} * caller.max_hp ? Side::kCaller
                                                                                 : Side::kCalled;
}

// The order of swings, which no die affects.
class Turns {
 public:
  constexpr Turns(const Fighter& caller, const Fighter& called)
      : caller_step_(caller.swing_ticks),
        called_step_(called.swing_ticks),
        caller_at_(caller_step_),
        called_at_(called_step_) {}

  [[nodiscard]] constexpr int32_t tick() const { return std::min(caller_at_, called_at_); }
  [[nodiscard]] constexpr bool over() const { return tick() > kBoutTicks; }
  [[nodiscard]] constexpr Side side() const {
    return caller_at_ <= called_at_ ? Side::kCaller : Side::kCalled;
  }
  constexpr void next() {
    if (side() == Side::kCaller) {
      caller_at_ += caller_step_;
    } else {
      called_at_ += called_step_;
    }
  }

 private:
  int32_t caller_step_;
  int32_t called_step_;
  int32_t caller_at_;
  int32_t called_at_;
};

// A whole bout from swing to swing, between fighters that `check_fighter` passes.
template <class OnBlow>
constexpr Outcome fight(const Fighter& caller, const Fighter& called, uint32_t seed,
                        OnBlow on_blow) {
  const Reach caller_reach = reach(caller, called);
  const Reach called_reach = reach(called, caller);
  Sfc32 dice = Sfc32::seeded(seed);
  int32_t caller_hp = caller.max_hp;
  int32_t called_hp = called.max_hp;
  for (Turns turns(caller, called); !turns.over(); turns.next()) {
    Blow blow{turns.tick(), turns.side()};
    if (blow.side == Side::kCaller) {
      blow.damage = swing(dice, caller_reach, called_hp);
      called_hp -= blow.damage;
    } else {
      blow.damage = swing(dice, called_reach, caller_hp);
      caller_hp -= blow.damage;
    }
    on_blow(blow);
    if (caller_hp == 0 || called_hp == 0)
      return {blow.side, false, blow.tick, caller_hp, called_hp};
  }
  return {leader(caller, caller_hp, called, called_hp), true, kBoutTicks, caller_hp, called_hp};
}

// How many of the bouts with seeds from `first_seed` the caller wins. The seeds must not wrap.
uint32_t count_wins(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                    uint32_t bouts);

// The same, one bout at a time.
uint32_t count_wins_plain(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                          uint32_t bouts);

}  // namespace reprise::ring
