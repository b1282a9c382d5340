// What the backends, and whoever listens to them, agree on about the chances that rules report.
#pragma once

#include <string>

#include "sim/kernel/game/values.h"

namespace reprise {

// Any other is a fault of the rules. It is dropped, and is no error, since listening never changes
// a result.
constexpr bool has_sound_odds(const Chance& chance) {
  return chance.of != 0 && chance.ways <= chance.of;
}

// A chance that outlasts the call that reported it.
struct KeptChance {
  Tick tick;
  std::string kind;
  uint32_t ways = 0;
  uint32_t of = 1;
  bool lucky = false;

  [[nodiscard]] Chance chance() const { return {Slice::of(kind), ways, of, lucky}; }
};

}  // namespace reprise
