// The rules of a bout. The game, the list of blows and the plain odds all run `play_ticks`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/games/ring/sfc32.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/game/game_table.h"

namespace reprise::ring {

inline constexpr int32_t kBoutTicks = 6000;
inline constexpr uint32_t kHitFaces = 10'000;
inline constexpr int32_t kLargestStat = 1'000'000'000;

enum class Side : uint8_t { kCaller, kCalled };
REPRISE_ENUM(Side, "The caller asked for the bout.", kCaller, kCalled);

constexpr Side opponent(Side side) { return side == Side::kCaller ? Side::kCalled : Side::kCaller; }

using Hitpoints = EnumArray<Side, int32_t>;

struct Blow {
  int32_t tick = 0;
  Side side = Side::kCaller;
  int32_t damage = 0;
};
REPRISE_FIELDS(Blow, "One swing.", (1, tick), (2, side, "Who swung."),
               (3, damage, "0 for a miss."));

struct BoutResult {
  Side winner = Side::kCaller;
  bool on_points = false;
  int32_t ticks = 0;
  int32_t caller_hp = 0;
  int32_t called_hp = 0;
};

Status check_fighter(const Fighter& fighter);

// What one fighter's swings can do to the other.
struct Reach {
  uint64_t hitting_outputs = 0;  // The generator's outputs below this hit.
  uint32_t max_hit = 0;
};

// The highest roll that hits, out of kHitFaces.
constexpr uint32_t hit_threshold(const Fighter& swinger, const Fighter& target) {
  const int64_t sum = int64_t{swinger.attack} + target.defence + 4;
  return static_cast<uint32_t>(((int64_t{2} * kHitFaces * (swinger.attack + 2)) + sum) / (2 * sum));
}

constexpr Reach reach(const Fighter& swinger, const Fighter& target) {
  return {outputs_up_to(hit_threshold(swinger, target), kHitFaces),
          static_cast<uint32_t>(1 + (swinger.strength / 2))};
}

// The damage of one swing. The generator is an Sfc32 or an Sfc32Ahead.
template <class Generator>
constexpr int32_t swing(Generator& dice, Reach reach, int32_t target_hp) {
  const bool hit = dice.next() < reach.hitting_outputs;
  return std::min(static_cast<int32_t>(dice.die_if(hit, reach.max_hit)), target_hp);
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
  // Those that come after a tick.
  constexpr Turns(const Fighter& caller, const Fighter& called, int32_t after = 0)
      : caller_step_(caller.swing_ticks),
        called_step_(called.swing_ticks),
        caller_at_(after - (after % caller_step_) + caller_step_),
        called_at_(after - (after % called_step_) + called_step_) {}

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

// Plays the ticks after `after`, up to `last`, which is kBoutTicks at most. Both fighters must be
// standing, and pass `check_fighter`. Returns the tick on which the bout ended, or 0 if it goes on.
template <class Generator, class OnBlow>
constexpr int32_t play_ticks(const Fighter& caller, const Fighter& called, Hitpoints& hp,
                             Generator& dice, int32_t after, int32_t last, OnBlow on_blow) {
  const EnumArray<Side, Reach> reaches{reach(caller, called), reach(called, caller)};
  for (Turns turns(caller, called, after); turns.tick() <= last; turns.next()) {
    const Side side = turns.side();
    int32_t& target_hp = hp[opponent(side)];
    const int32_t damage = swing(dice, reaches[side], target_hp);
    target_hp -= damage;
    on_blow(Blow{turns.tick(), side, damage});
    if (target_hp == 0) return turns.tick();
  }
  return last == kBoutTicks ? kBoutTicks : 0;
}

constexpr BoutResult result_of(const Fighter& caller, const Fighter& called, Hitpoints hp,
                               int32_t ended) {
  const auto [caller_hp, called_hp] = hp.values;
  return {leader(caller, caller_hp, called, called_hp), caller_hp > 0 && called_hp > 0, ended,
          caller_hp, called_hp};
}

// A whole bout. Its blows replace what `blows` held.
BoutResult fight_and_list(const Fighter& caller, const Fighter& called, uint32_t seed,
                          std::vector<Blow>& blows);

// How many of the bouts with seeds from `first_seed` the caller wins. The seeds must not wrap.
uint32_t count_wins(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                    uint32_t bouts);

// The same, one bout at a time.
uint32_t count_wins_plain(const Fighter& caller, const Fighter& called, uint32_t first_seed,
                          uint32_t bouts);

}  // namespace reprise::ring
