// The rules that ticks, commands, the bot and the views share.
#pragma once

#include <algorithm>
#include <array>

#include "sim/games/mossvale/game.h"

namespace reprise::mossvale {

// A direction as -1, 0 or 1 along each axis.
struct Heading {
  int8_t x = 0;
  int8_t y = 0;
};

inline constexpr EnumArray<Direction, Heading> kHeadings = {
    {{{0, 0}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}}};

// Each of `x` and `y` is -1, 0 or 1.
constexpr Direction direction_of(int x, int y) {
  return *std::ranges::find_if(kEnumValues<Direction>, [&](Direction direction) {
    return kHeadings[direction].x == x && kHeadings[direction].y == y;
  });
}

// One tick's walk.
inline Vec2 stride(const Tuning& tuning, Direction direction) {
  const Heading heading = kHeadings[direction];
  const Fixed pace =
      heading.x * heading.y != 0 ? tuning.diagonal_px_per_tick : tuning.walk_px_per_tick;
  return {{pace.raw * heading.x}, {pace.raw * heading.y}};
}

inline int32_t max_hp(const Tuning& tuning, const Hero& hero) {
  return tuning.base_max_hp + (tuning.max_hp_per_level * (hero.level - 1));
}

inline int32_t xp_needed(const Tuning& tuning, const Hero& hero) {
  return tuning.xp_per_level * hero.level;
}

inline int32_t gear_bonus(const Content& content, const Hero& hero, GearSlot slot) {
  return hero.equipped[slot] ? content.gear[hero.equipped[slot]].bonus_hp : 0;
}

inline int32_t attack_damage(const Content& content, const Hero& hero) {
  return content.tuning.base_damage_hp + (content.tuning.damage_per_level_hp * (hero.level - 1)) +
         gear_bonus(content, hero, GearSlot::kWeapon);
}

inline bool is_equipped(const Content& content, const Hero& hero, GearId gear) {
  return hero.equipped[content.gear[gear].slot] == gear;
}

inline bool is_collected(const World& world, PickupId pickup) {
  return std::ranges::find(world.collected, pickup) != world.collected.end();
}

inline bool threatens(const Enemy& enemy, const Hero& hero, Fixed distance) {
  return enemy.hp > 0 && within(enemy.position, hero.position, distance);
}

inline bool any_enemy_within(const World& world, Fixed distance) {
  return std::ranges::any_of(
      world.enemies, [&](const Enemy& enemy) { return threatens(enemy, world.hero, distance); });
}

// Moves a square as far as the walls allow, sliding along them.
inline void shift(const TileMap& map, Vec2& position, Fixed half, Vec2 move) {
  Box box{position, {half, half}};
  slide(map, box, move);
  position = box.centre;
}

// The nearest in reach, or none. Of two as near, the first by id.
VillagerId villager_in_reach(const Content& content, const Hero& hero);

void carry(Hero& hero, Item item, int32_t count);
void set_modal(const Game::Context& context, State& state, Modal modal);
void show_toast(const Game::Context& context, State& state, Notice notice, int32_t amount = 0,
                EnemyId enemy = {});

// Brings the region and the hint up to date.
void look_around(const Game::Context& context, State& state);

// Why the command would be refused, if it would be.
Status check(const Content& content, const State& state, const Command& command);

}  // namespace reprise::mossvale
