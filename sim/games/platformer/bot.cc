// A restless player that heads for the next upgrade, fights what it meets, and looks only at the
// tiles around it. It makes about five changes of input a second.
#include "sim/games/platformer/rules.h"

namespace reprise::platformer {
namespace {

struct Plan {
  Buttons buttons;
  int64_t ticks = 1;
};

Buttons heading(int side) { return {.left = side == -1, .right = side == 1}; }

// The way to the first upgrade that is missing, or else to the boss.
int way_on(const Content& content, const State& state) {
  const TileMap& map = content.map;
  for (const Upgrade upgrade : kEnumValues<Upgrade>) {
    if (state.upgrades[upgrade]) continue;
    const size_t at = map.symbols.find(symbol::kUpgrades[static_cast<size_t>(upgrade)]);
    if (at == std::string::npos) continue;
    const auto column = static_cast<int32_t>(at % static_cast<size_t>(map.columns));
    return map.edge(column) > state.hero.position.x ? 1 : -1;
  }
  for (const Enemy& enemy : state.enemies) {
    if (enemy.health != 0 && content.enemies[enemy.kind].boss)
      return enemy.position.x > state.hero.position.x ? 1 : -1;
  }
  return state.hero.facing;
}

const Enemy* foe(const State& state) {
  const auto found = std::ranges::find_if(state.enemies, [&](const Enemy& enemy) {
    return enemy.health != 0 && within(enemy.position, state.hero.position, Fixed::whole(56));
  });
  return found == state.enemies.end() ? nullptr : found;
}

Plan fight(const State& state, const Enemy& enemy, Dice& dice) {
  if (enemy.phase == Phase::kSignal && enemy.phase_ticks > 4) return {{}, enemy.phase_ticks - 4};
  if (enemy.phase == Phase::kSignal) return {{.parry = true}, 10};
  const Fixed gap = enemy.position.x - state.hero.position.x;
  const bool closes = gap.abs() > Fixed::whole(32) || gap.sign() != state.hero.facing;
  Plan plan{heading(closes ? gap.sign() : 0), 10};
  switch (dice.pick(8)) {
    case 0:
      plan.buttons.heavy = true;
      plan.ticks = dice.between(10, 64);
      break;
    case 1: plan.buttons.vine = true; break;
    case 2:
      plan.buttons.jump = !state.held.jump;
      plan.buttons.down = !state.hero.grounded;
      break;
    default: plan.buttons.light = !state.held.light;
  }
  return plan;
}

// How many tiles of clear floor lie ahead, up to `most`.
int32_t clear_tiles(const Content& content, const Hero& hero, int side, int32_t most) {
  const Cell feet =
      content.map.cell_at(hero.position + Vec2{{}, content.hero_half.y - Fixed::whole(1)});
  int32_t clear = 0;
  for (int32_t column = feet.column + side; clear < most; column += side, ++clear) {
    if ((content.map.flags({column, feet.row}) & (kSolidTile | kHazardTiles)) != 0 ||
        (content.map.flags({column, feet.row + 1}) & (kSolidTile | kLedgeTile)) == 0) {
      break;
    }
  }
  return clear;
}

Plan run(const Content& content, const State& state, int side, Dice& dice) {
  const Hero& hero = state.hero;
  if (hero.mana >= content.tuning.heal.mana && hero.health <= content.tuning.body.health / 2)
    return {{.heal = !state.held.heal}, content.tuning.heal.ticks + 1};
  const int32_t clear = clear_tiles(content, hero, side, 4);
  Plan plan{heading(side), int64_t{6} * clear};
  if (clear == 0 || (clear == 4 && dice.one_in(2))) {
    plan.buttons.dash = dice.one_in(3);
    plan.buttons.jump = !state.held.jump && (!plan.buttons.dash || dice.one_in(2));
    plan.ticks = plan.buttons.jump ? dice.between(12, 24) : 2;
  }
  return plan;
}

Plan fly(const State& state, int side, Dice& dice) {
  const Hero& hero = state.hero;
  Plan plan{heading(side), dice.between(4, 12)};
  plan.buttons.up = true;
  if (hero.move == Move::kSwing) {
    const bool ready = towards(side, hero.swing.angle) > Fixed::ratio(1, 3) &&
                       towards(side, hero.swing.speed) > Fixed::whole(1);
    plan.buttons = heading(hero.swing.speed < Fixed{} ? -1 : 1);
    plan.buttons.jump = ready && !state.held.jump;
  } else if (hero.velocity.y < Fixed{} || hero.move != Move::kFree) {
    plan.buttons.jump = state.held.jump;
  } else if (dice.one_in(12)) {
    plan.buttons = {.down = true, .jump = !state.held.jump};
  } else {
    plan.buttons.jump = !state.held.jump;
    plan.buttons.dash = dice.one_in(3);
    plan.buttons.vine = !state.held.vine;
  }
  return plan;
}

Plan choose(const Content& content, const State& state, Dice& dice) {
  if (state.hero.move == Move::kDead)
    return {{}, std::max(content.tuning.hurt.regrow_ticks - state.hero.move_ticks, 1)};
  if (const Enemy* enemy = foe(state)) return fight(state, *enemy, dice);
  const int side = way_on(content, state);
  if (!state.hero.grounded) return fly(state, side, dice);
  return run(content, state, dice.one_in(6) ? -side : side, dice);
}

}  // namespace

BotMove<Command> Game::bot(const Content& content, Saved<State> save, Dice& dice) {
  const Plan plan = choose(content, save.state, dice);
  if (plan.buttons == save.state.held) return {.wait = Tick{plan.ticks}};
  return {plan.buttons, Tick{plan.ticks}};
}

}  // namespace reprise::platformer
