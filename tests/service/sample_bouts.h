// Bouts are the cheapest calls to make many of, and odds the longest.
#pragma once

#include "reprise/v1/simulator.pb.h"

namespace reprise::test {

inline v1::Fighter fighter_of(int attack, int strength, int defence, int swing_ticks, int max_hp) {
  v1::Fighter fighter;
  fighter.set_attack(attack);
  fighter.set_strength(strength);
  fighter.set_defence(defence);
  fighter.set_swing_ticks(swing_ticks);
  fighter.set_max_hp(max_hp);
  return fighter;
}

// The worked example of docs/ring.md.
inline v1::ResolveBoutRequest worked_bout() {
  v1::ResolveBoutRequest request;
  request.set_seed(42);
  *request.mutable_caller() = fighter_of(15, 9, 8, 30, 10);
  *request.mutable_called() = fighter_of(13, 11, 7, 36, 11);
  return request;
}

}  // namespace reprise::test
