// The order of a tick, and what the hero touches in it.
#include <cstdlib>

#include "sim/games/platformer/rules.h"

namespace reprise::platformer {
namespace {

void place_hero(const Content& content, State& state) {
  Hero hero;
  hero.position = hero.footing = content.standing(state.shrine, content.hero_half);
  hero.facing = content.level.facing;
  hero.health = content.tuning.body.health;
  hero.grounded = content.map.solid({state.shrine.column, state.shrine.row + 1});
  state.hero = hero;
  const Game::Context unheard{content};
  spawn_enemies({unheard, content, state});
}

void gather(const World& world, int64_t essence, bool from_seed) {
  world.state.essence = saturating_add(world.state.essence, essence);
  world.context.emit(EssenceGathered{essence, from_seed});
}

void take_prize(const World& world, Cell cell) {
  State& state = world.state;
  const char prize = world.content.map.symbol(cell);
  if (prize == symbol::kShrine) {
    heal_hero(world, kLargestFigure);
    if (state.shrine == cell) return;
    // Of two shrines touched at once, the one that it has already stays.
    if (world.content.map.symbol(state.shrine) == symbol::kShrine &&
        overlap(world.body(), world.content.map.box(state.shrine))) {
      return;
    }
    state.shrine = cell;
    world.context.emit(ShrineReached{cell});
  } else if (prize == symbol::kBud) {
    bool& taken = state.taken_buds[world.content.number(cell)];
    if (!taken) gather(world, world.tuning().world.bud_essence, false);
    taken = true;
  } else {
    const auto upgrade = static_cast<Upgrade>(symbol::kUpgrades.find(prize));
    if (!state.upgrades[upgrade]) world.context.emit(UpgradeFound{upgrade}, Listening::kNotable);
    state.upgrades[upgrade] = true;
  }
}

// Cells are taken in the order that numbers them, so that a mirrored level plays mirrored.
void take_prizes(const World& world, const Box& box) {
  const TileMap& map = world.content.map;
  const TileRange columns = map.covered(box.centre.x, box.half.x);
  any_tile(map, box, [&](Cell cell) {
    if (world.content.level.facing < 0) cell.column = columns.first + columns.last - cell.column;
    if ((map.flags(cell) & kPrizeTile) != 0) take_prize(world, cell);
    return false;
  });
}

// A move longer than the body leaves a gap between its two places. This stretches the body back
// over the gap, so that no speed skips a hazard.
void cover_gap(Fixed from, Fixed& centre, Fixed& half) {
  const int64_t gap = std::abs(centre.raw - from.raw) - (2 * half.raw);
  if (gap <= 0) [[likely]]
    return;
  centre.raw += from < centre ? -gap / 2 : gap / 2;
  half.raw += gap / 2;
}

void touch_level(const World& world, Vec2 from) {
  Hero& hero = world.hero();
  Box box = world.body();
  cover_gap(from.x, box.centre.x, box.half.x);
  cover_gap(from.y, box.centre.y, box.half.y);
  const unsigned touched = flags_under(world.content.map, box);
  if ((touched & (hero.move == Move::kMistDash ? kThornTile : kHazardTiles)) != 0) {
    hurt_hero(world, world.tuning().hurt.hazard_damage, nullptr);
    return;
  }
  if ((touched & (kFootingTile | kBlightTile)) == kFootingTile && hero.grounded)
    hero.footing = hero.position;
  if ((touched & kPrizeTile) != 0) take_prizes(world, box);
  if ((touched & kRopeTile) != 0 && world.state.held.downward() < 0) grab_rope(world);
  Seed& seed = world.state.seed;
  if (seed.essence != 0 && overlap(box, {seed.position, world.content.hero_half})) {
    gather(world, seed.essence, true);
    seed = {};
  }
}

// Written out rather than looped, so that the compiler does eight at a time.
template <size_t... I>
void count_down(std::array<uint16_t, sizeof...(I)>& timers, std::index_sequence<I...> /*unused*/) {
  ((timers[I] = static_cast<uint16_t>(timers[I] - (timers[I] != 0 ? 1 : 0))), ...);
}

void await_regrowth(const World& world) {
  if (++world.hero().move_ticks < world.tuning().hurt.regrow_ticks) return;
  place_hero(world.content, world.state);
  world.context.emit(Regrown{});
}

}  // namespace

Result<State> Game::start(const Content& content, const Setup& setup, uint64_t /*seed*/) {
  State state;
  state.upgrades = setup.upgrades;
  if (content.rules_version >= 2 && std::ranges::count(setup.upgrades.values, true) > 0)
    state.practice = true;
  state.shrine = content.level.start;
  place_hero(content, state);
  return state;
}

Status Game::apply(Context& context, State& state, const Command& command) {
  const Buttons& now = *std::get_if<Buttons>(&command);
  const uint16_t buffer = context.content.tuning.jump.buffer_ticks;
  const auto note = [&](bool Buttons::* button, Timer press, uint16_t ticks) {
    if (now.*button && !(state.held.*button)) state.hero.timers[press] = ticks;
  };
  note(&Buttons::jump, Timer::kJumpPress, buffer);
  note(&Buttons::dash, Timer::kDashPress, buffer);
  note(&Buttons::light, Timer::kLightPress, buffer);
  note(&Buttons::heavy, Timer::kHeavyPress, buffer);
  note(&Buttons::parry, Timer::kParryPress, 1);
  note(&Buttons::vine, Timer::kVinePress, 1);
  note(&Buttons::heal, Timer::kHealPress, 1);
  if (now.across() != state.held.across() || (now.jump && !state.held.jump))
    state.hero.wary.reset();
  state.held = now;
  return {};
}

[[gnu::flatten]] void Game::step(Context& context, State& state) {
  const World world{context, context.content, state};
  if (state.hero.move == Move::kDead) {
    await_regrowth(world);
  } else {
    const Vec2 from = state.hero.position;
    move_hero(world);
    touch_level(world, from);
    use_hands(world);
  }
  move_enemies(world);
  count_down(state.hero.timers.values, std::make_index_sequence<kEnumSize<Timer>>{});
}

std::vector<Score> Game::scores(const Content& /*content*/, Saved<State> save) {
  const State& state = save.state;
  if (state.practice) return {};
  return {{"finished-tick", state.finished_tick.count},
          {"upgrades", std::ranges::count(state.upgrades.values, true)},
          {"xp", state.xp},
          {"essence", state.essence},
          {"deaths", state.deaths}};
}

void Game::settle(const Content& content, State& state, Tick tick) {
  if (validate(content, {state, tick})) return;
  if (content.map.symbol(state.shrine) != symbol::kShrine) state.shrine = content.level.start;
  state.essence = saturating_add(state.essence, state.seed.essence);
  state.seed = {};
  place_hero(content, state);
}

}  // namespace reprise::platformer
