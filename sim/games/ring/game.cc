#include "sim/games/ring/game.h"

#include "sim/kernel/math/decimal.h"

namespace reprise::ring {
namespace {

constexpr Fighter kNewPlayer{
    .attack = 5, .strength = 5, .defence = 5, .swing_ticks = 30, .max_hp = 10};

Status check_corner(const Corner& corner) {
  REPRISE_TRY(check_fighter(corner.fighter));
  if (corner.hp < 0 || corner.hp > corner.fighter.max_hp) return fail("hp is outside 0 to maxHp");
  return {};
}

void take_turn(const Game::Context& context, Sfc32& dice, Side side, Corner& swinger,
               Corner& target) {
  const auto tick = static_cast<int32_t>(context.tick.count);
  if (tick % swinger.fighter.swing_ticks != 0 || swinger.hp == 0) return;
  swinger.last_swing = tick;
  swinger.last_damage = swing(dice, reach(swinger.fighter, target.fighter), target.hp);
  target.hp -= swinger.last_damage;
  context.emit(Blow{tick, side, swinger.last_damage});
}

Tick next_swing(const Corner& corner, Tick now) {
  const Tick step{corner.fighter.swing_ticks};
  return now - now % step + step;
}

std::string draw_corner(std::string_view name, const Corner& corner) {
  constexpr int64_t kBar = 40;
  const Fighter& fighter = corner.fighter;
  const auto filled =
      static_cast<size_t>(((corner.hp * kBar) + fighter.max_hp - 1) / fighter.max_hp);
  std::string latest = corner.last_damage == 0 ? "missed" : cat("hit for ", corner.last_damage);
  latest = corner.last_swing == 0 ? "has not swung" : cat(latest, " on tick ", corner.last_swing);
  return cat(name, "  [", std::string(filled, '#'), std::string(kBar - filled, '.'), "] ",
             corner.hp, '/', fighter.max_hp, "\n        attack ", fighter.attack, ", strength ",
             fighter.strength, ", defence ", fighter.defence, ", swings every ",
             fighter.swing_ticks, " ticks\n        ", latest, "\n\n");
}

}  // namespace

Result<State> Game::start(const Content& /*content*/, const Setup& setup, uint64_t seed) {
  const Fighter caller = setup.caller.value_or(kNewPlayer);
  const Fighter called = setup.called.value_or(kNewPlayer);
  REPRISE_TRY(at(check_fighter(caller), "caller"));
  REPRISE_TRY(at(check_fighter(called), "called"));
  return State{
      {caller, caller.max_hp}, {called, called.max_hp}, Sfc32::seeded(static_cast<uint32_t>(seed))};
}

Status Game::validate(const Content& /*content*/, Saved<State> save) {
  const State& state = save.state;
  REPRISE_TRY(at(check_corner(state.caller), "caller"));
  REPRISE_TRY(at(check_corner(state.called), "called"));
  const bool over = state.caller.hp == 0 || state.called.hp == 0 || save.tick >= Tick{kBoutTicks};
  if (over != finished(state) || state.ended < 0 ||
      Tick{state.ended} > std::min(save.tick, Tick{kBoutTicks})) {
    return fail("ended does not agree with the tick and the hitpoints");
  }
  return {};
}

Status Game::apply(Context& /*context*/, State& /*state*/, const Command& /*command*/) {
  return fail("a bout takes no commands");
}

void Game::step(Context& context, State& state) {
  if (finished(state)) return;
  take_turn(context, state.dice, Side::kCaller, state.caller, state.called);
  take_turn(context, state.dice, Side::kCalled, state.called, state.caller);
  if (state.caller.hp == 0 || state.called.hp == 0 || context.tick == Tick{kBoutTicks}) {
    state.ended = static_cast<int32_t>(context.tick.count);
  }
}

void Game::advance(Context& context, State& state, Tick count) {
  const Tick last = context.tick + count;
  while (!finished(state) && context.tick < last) {
    context.tick = std::min({next_swing(state.caller, context.tick),
                             next_swing(state.called, context.tick), Tick{kBoutTicks}, last});
    step(context, state);
  }
}

BotMove<Command> Game::bot(const Content& /*content*/, Saved<State> /*save*/, Dice& /*dice*/) {
  return {.wait = kLastTick};
}

Outcome outcome(const State& state) {
  return {leader(state.caller.fighter, state.caller.hp, state.called.fighter, state.called.hp),
          state.caller.hp > 0 && state.called.hp > 0, state.ended, state.caller.hp,
          state.called.hp};
}

std::vector<Score> Game::scores(const Content& /*content*/, Saved<State> save) {
  const State& state = save.state;
  const bool caller_won = finished(state) && outcome(state).winner == Side::kCaller;
  return {{"caller-won", caller_won ? 1 : 0},
          {"caller-hp", state.caller.hp},
          {"called-hp", state.called.hp},
          {"finished-tick", state.ended}};
}

std::string Game::picture(const Content& /*content*/, Saved<State> save) {
  const State& state = save.state;
  const std::string corners =
      draw_corner("caller", state.caller) + draw_corner("called", state.called);
  if (!finished(state)) return cat(corners, format_scaled(save.tick.count, 1), " s gone\n");
  const Outcome end = outcome(state);
  return cat(corners, end.winner == Side::kCaller ? "The caller" : "The called", " wins ",
             end.on_points ? "on points" : "by a knockout", " on tick ", end.ticks, ".\n");
}

}  // namespace reprise::ring
