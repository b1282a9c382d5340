// What the parts of the rules share. Game::step gives the order in which they run.
#pragma once

#include "sim/games/platformer/game.h"

namespace reprise::platformer {

inline constexpr Fixed kHair{1};  // The least distance there is, to feel for what a body touches.

// One tick in the making.
struct World {
  const Game::Context& context;
  const Content& content;
  State& state;

  [[nodiscard]] const Tuning& tuning() const { return content.tuning; }
  [[nodiscard]] Hero& hero() const { return state.hero; }
  [[nodiscard]] Box body() const { return {state.hero.position, content.hero_half}; }
  [[nodiscard]] Box body(const Enemy& enemy) const {
    return {enemy.position, content.enemies[enemy.kind].half};
  }
  [[nodiscard]] uint8_t number(const Enemy& enemy) const {
    return static_cast<uint8_t>(&enemy - state.enemies.begin());
  }

  [[nodiscard]] bool running(Timer timer) const { return state.hero.timers[timer] != 0; }
  // Timers count down as a tick ends, so `start` covers this tick and `start_after` does not.
  void start(Timer timer, int ticks) const {
    state.hero.timers[timer] = static_cast<uint16_t>(ticks);
  }
  void start_after(Timer timer, int ticks) const { start(timer, ticks + 1); }
  void stop(Timer timer) const { start(timer, 0); }

  // Whether a tile holds up a body that comes down on it.
  [[nodiscard]] bool is_floor(Cell cell) const {
    const uint8_t flags = content.map.flags(cell);
    return (flags & (kSolidTile | kLedgeTile)) != 0 ||
           ((flags & kBranchTile) != 0 && !state.broken_branches[content.number(cell)]);
  }
  // Moves a box down, and says whether a floor stopped it.
  [[gnu::always_inline]] bool drop(Box& box, Fixed distance) const {
    return sweep<Axis::kY>(content.map, box, distance, [&](Cell cell) { return is_floor(cell); });
  }
};

// `size` towards a side, which is -1, 0 or 1. Every figure is small enough not to overflow.
constexpr Fixed towards(int side, Fixed size) { return {size.raw * side}; }

// A vector of this length in one of the eight directions.
constexpr Vec2 compass(int across, int downward, Fixed size) {
  constexpr Fixed kRootOfHalf{3'037'000'500};
  const Fixed part = across != 0 && downward != 0 ? size * kRootOfHalf : size;
  return {towards(across, part), towards(downward, part)};
}

// A body lengthened by `reach` on one side, as far as the first wall at the height of its centre.
Box reach_out(const TileMap& map, Box body, int side, Fixed reach);

// movement.cc
void move_hero(const World& world);
// Leaves the current move, starting its cooldown, and drops any action.
void set_move(const World& world, Move move);
// Moves the hero by its velocity, and says whether anything stopped it.
bool travel(const World& world);
// Breaks those that a box touches, given the upgrade, and says whether there were any.
bool break_branches(const World& world, const Box& box);

// vine.cc
void grab_rope(const World& world);
void swing(const World& world);
bool begin_cast(const World& world);
void cast(const World& world);
void pull(const World& world);
void release_pull(const World& world);
void bash(const World& world);
Vec2 position_of(const Content& content, const State& state, Target target);

// combat.cc
void use_hands(const World& world);
std::optional<Box> blade(const Content& content, const Hero& hero);
void hit_enemy(const World& world, Enemy& enemy, Weapon weapon, int32_t damage);
void land_smash(const World& world);
void attack_hero(const World& world, Enemy& enemy, const Attack& attack);
void hurt_hero(const World& world, int32_t damage, const Enemy* enemy);
void heal_hero(const World& world, int32_t health);

// enemies.cc
void spawn_enemies(const World& world);
void move_enemies(const World& world);
// Sets falling those whose floor has gone.
void drop_enemies(const World& world);
void set_phase(Enemy& enemy, Phase phase, uint16_t ticks);
// What an enemy's current attack covers.
Box threat(const Content& content, const Enemy& enemy);

}  // namespace reprise::platformer
