// The platformer's content: its tuning, its kinds of enemy and its level.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/games/platformer/tuning.h"
#include "sim/kernel/math/tiles.h"

namespace reprise::platformer {

inline constexpr int32_t kTilePixels = 16;
inline constexpr size_t kMostEnemies = 24;
inline constexpr size_t kMostMarks = 64;  // Of each of branches, buds, anchors and hanging vines.
inline constexpr uint16_t kLargestFigure = 10'000;
inline constexpr Fixed kLargestFraction = Fixed::whole(512);
inline constexpr uint16_t kLeastSignalTicks = 24;

enum class Upgrade : uint8_t { kDoubleJump, kDash, kWallJump, kBranchBreak, kMagicVine, kMistDash };
REPRISE_ENUM(Upgrade, "An ability to be found.", kDoubleJump, kDash, kWallJump, kBranchBreak,
             kMagicVine, kMistDash);

// The characters of level.txt. Lower-case letters are enemies.
namespace symbol {
inline constexpr char kAir = '.';
inline constexpr char kRock = '#';
inline constexpr char kLedge = '-';
inline constexpr char kBranch = '=';
inline constexpr char kThorns = '^';
inline constexpr char kBlight = '%';
inline constexpr char kRope = '|';
inline constexpr char kAnchor = '@';
inline constexpr char kBud = '*';
inline constexpr char kShrine = 'S';
inline constexpr std::string_view kStarts = "<>";
inline constexpr std::string_view kUpgrades = "JDWBVM";  // In the order of Upgrade.
}  // namespace symbol

inline constexpr uint8_t kLedgeTile = 1U << 1U;
inline constexpr uint8_t kBranchTile = 1U << 2U;
inline constexpr uint8_t kThornTile = 1U << 3U;
inline constexpr uint8_t kBlightTile = 1U << 4U;
inline constexpr uint8_t kRopeTile = 1U << 5U;
inline constexpr uint8_t kPrizeTile = 1U << 6U;    // A shrine, a bud or an upgrade.
inline constexpr uint8_t kFootingTile = 1U << 7U;  // Over firm ground, clear of edges and hazards.
inline constexpr uint8_t kHazardTiles = kThornTile | kBlightTile;

struct EnemyTag {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "enemy";
};

struct Attack {
  std::string name;
  Fixed range;
  uint16_t signal_ticks = 0;
  uint16_t active_ticks = 0;
  uint16_t recovery_ticks = 0;
  uint16_t damage = 0;
  Fixed reach;
  Fixed lunge_speed;
  bool both_sides = false;
};
REPRISE_FIELDS(Attack, "One of an enemy's attacks.", (kDisplay, name),
               (1, range, "Pixels from the hero, on each axis, within which it begins."),
               (2, signal_ticks, "The warning: at least 24."), (3, active_ticks),
               (4, recovery_ticks), (5, damage, "Points."), (6, reach, "Pixels beyond the body."),
               (7, lunge_speed, "Pixels a tick while it is active."),
               (8, both_sides, "Whether it reaches behind as well."));

struct EnemyKind {
  Id<EnemyTag> id;
  std::string name;
  std::string symbol;
  bool flies = false;
  bool boss = false;
  uint16_t width = 0;
  uint16_t height = 0;
  uint16_t health = 0;
  Fixed speed;
  Fixed patrol;
  Vec2 sight;
  uint16_t xp = 0;
  uint16_t essence = 0;
  InlineList<Attack, 8> attacks;
  Vec2 half;
};
REPRISE_FIELDS(EnemyKind, "A kind of enemy.", (1, id), (kDisplay, name),
               (2, symbol, "Its lower-case letter in the level."), (3, flies),
               (4, boss, "It can be staggered, and its fall finishes the game."),
               (5, width, "Pixels."), (6, height, "Pixels."), (7, health, "Points."),
               (8, speed, "Pixels a tick."), (9, patrol, "Pixels either side of its home."),
               (10, sight, "Pixels, on each axis, within which it chases the hero."),
               (11, xp, "For slaying it."), (12, essence, "For slaying it."),
               (13, attacks, "Used in turn."), (kDerived, half));

struct Spawn {
  Id<EnemyTag> kind;
  Vec2 home;
};

// What the map holds. Things are numbered row by row in the direction that the hero first faces,
// so a mirrored level numbers them alike, and ties break alike.
struct Level {
  Cell start;
  int8_t facing = 1;
  std::vector<Spawn> spawns;
  std::vector<Vec2> anchors;
  std::vector<Vec2> pivots;      // The tops of the hanging vines.
  std::vector<uint8_t> numbers;  // By tile: which branch, bud or hanging vine is there.
};

struct Content {
  Catalog catalog;
  Tuning tuning;
  IdMap<EnemyTag, EnemyKind> enemies;
  TileMap map;
  Level level;
  Vec2 hero_half;
  uint32_t rules_version = 0;

  // Of a tile that is a branch, a bud or a hanging vine.
  [[nodiscard]] size_t number(Cell cell) const { return level.numbers[map.index(cell)]; }
  // The centre of a body whose feet are in the middle of a cell's lower edge.
  [[nodiscard]] Vec2 standing(Cell cell, Vec2 half) const {
    return {map.box(cell).centre.x, map.edge(cell.row + 1) - half.y};
  }
};
REPRISE_FIELDS(Content, "A level and its figures.", (1, catalog), (2, tuning), (3, enemies),
               (4, map), (kDerived, level), (kDerived, hero_half), (kDerived, rules_version));

Content read_content(ContentReader& files);

}  // namespace reprise::platformer
