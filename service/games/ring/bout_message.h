// A bout as the API tells it.
#pragma once

#include "reprise/v1/simulator.pb.h"
#include "sim/games/ring/bout.h"

namespace reprise {

inline v1::Side side_message(ring::Side side) {
  return side == ring::Side::kCaller ? v1::SIDE_CALLER : v1::SIDE_CALLED;
}

inline v1::Fighter fighter_message(const Fighter& fighter) {
  v1::Fighter message;
  message.set_attack(fighter.attack);
  message.set_strength(fighter.strength);
  message.set_defence(fighter.defence);
  message.set_swing_ticks(fighter.swing_ticks);
  message.set_max_hp(fighter.max_hp);
  return message;
}

inline void put_blow(const ring::Blow& blow, v1::Blow& message) {
  message.set_tick(blow.tick);
  message.set_side(side_message(blow.side));
  message.set_damage(blow.damage);
}

inline void put_outcome(const Fighter& caller, const Fighter& called,
                        const ring::BoutResult& outcome, v1::ResolveBoutResponse& reply) {
  reply.set_winner(side_message(outcome.winner));
  reply.set_on_points(outcome.on_points);
  reply.set_ticks(outcome.ticks);
  reply.set_caller_hp(outcome.caller_hp);
  reply.set_called_hp(outcome.called_hp);
  *reply.mutable_caller() = fighter_message(caller);
  *reply.mutable_called() = fighter_message(called);
}

}  // namespace reprise
