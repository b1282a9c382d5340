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
  Context before{context.content, context.tick - Tick{1}, context.listener};
  advance(before, state, Tick{1});
}

void Game::advance(Context& context, State& state, Tick count) {
  if (finished(state)) return;
  const auto after = static_cast<int32_t>(context.tick.count);
  const auto last = static_cast<int32_t>(std::min(context.tick + count, Tick{kBoutTicks}).count);
  Hitpoints hp{state.caller.hp, state.called.hp};
  const auto on_blow = [&](Blow blow) {
    Corner& swinger = blow.side == Side::kCaller ? state.caller : state.called;
    swinger.last_swing = blow.tick;
    swinger.last_damage = blow.damage;
    context.tick = Tick{blow.tick};
    context.emit(blow);
  };
  state.ended =
      play_ticks(state.caller.fighter, state.called.fighter, hp, state.dice, after, last, on_blow);
  state.caller.hp = hp[Side::kCaller];
  state.called.hp = hp[Side::kCalled];
}

BotMove<Command> Game::bot(const Content& /*content*/, Saved<State> /*save*/, Dice& /*dice*/) {
  return {.wait = kLastTick};
}

BoutResult outcome(const State& state) {
  return result_of(state.caller.fighter, state.called.fighter, {state.caller.hp, state.called.hp},
                   state.ended);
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
  const BoutResult end = outcome(state);
  return cat(corners, end.winner == Side::kCaller ? "The caller" : "The called", " wins ",
             end.on_points ? "on points" : "by a knockout", " on tick ", end.ticks, ".\n");
}

}  // namespace reprise::ring
