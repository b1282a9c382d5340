// Mossvale's content pack, loaded: the map, who and what stands on it, the figures and the words.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/kernel/math/tiles.h"
#include "sim/kernel/math/vec2.h"
#include "sim/kernel/schema/catalog.h"

namespace reprise::mossvale {

inline constexpr int32_t kTilePx = 32;

// A state has room for this many, so that it never allocates.
inline constexpr size_t kMostEnemies = 16;
inline constexpr size_t kMostPickups = 32;
// One for each of the keys 1 to 9.
inline constexpr size_t kMostGear = 9;

// Play stops counting at these, which keeps every sum within 32 bits.
inline constexpr int32_t kTopLevel = 999;
inline constexpr int32_t kMostCarried = 9999;

struct RegionKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "region";
};
struct VillagerKind {
  static constexpr uint32_t kIndex = 1;
  static constexpr const char* kName = "villager";
};
struct EnemyKind {
  static constexpr uint32_t kIndex = 2;
  static constexpr const char* kName = "enemy";
};
struct PickupKind {
  static constexpr uint32_t kIndex = 3;
  static constexpr const char* kName = "pickup";
};
struct GearKind {
  static constexpr uint32_t kIndex = 4;
  static constexpr const char* kName = "gear";
};

using RegionId = Id<RegionKind>;
using VillagerId = Id<VillagerKind>;
using EnemyId = Id<EnemyKind>;
using PickupId = Id<PickupKind>;
using GearId = Id<GearKind>;

enum class Item : uint8_t { kPotion, kCrystal, kCoin };
REPRISE_ENUM(Item, "What can be picked up and carried.", kPotion, kCrystal, kCoin);

enum class GearSlot : uint8_t { kWeapon, kArmour };
REPRISE_ENUM(GearSlot, "Where gear is worn.", kWeapon, kArmour);

enum class QuestStep : uint8_t {
  kFindMira,
  kSpeakWithOrin,
  kRecoverCrystal,
  kReturnCrystal,
  kExplore
};
REPRISE_ENUM(QuestStep, "What the hero has to do next. At the last, the quest is done.", kFindMira,
             kSpeakWithOrin, kRecoverCrystal, kReturnCrystal, kExplore);

enum class Topic : uint8_t {
  kFindMira,
  kSpeakWithOrin,
  kRecoverCrystal,
  kReturnCrystal,
  kExplore,
  kNoCrystal,
  kGuardianGone,
  kUsual
};
REPRISE_ENUM(Topic,
             "Which line a villager says: that of the quest step at which the talk began, or one "
             "for coming back with no crystal, or for defeating the guardian early. The usual line "
             "stands in for any that a villager lacks.",
             kFindMira, kSpeakWithOrin, kRecoverCrystal, kReturnCrystal, kExplore, kNoCrystal,
             kGuardianGone, kUsual);

enum class HintKind : uint8_t { kExplore, kVillager, kEnemy };
REPRISE_ENUM(HintKind, "What the hint is about. A villager in reach comes before an enemy.",
             kExplore, kVillager, kEnemy);

enum class Notice : uint8_t {
  kPotionFound,
  kCrystalFound,
  kCoinFound,
  kCrystalRecovered,
  kEnemyDefeated,
  kQuestRewarded,
  kLevelGained,
  kPotionUsed,
  kSaved,
  kLoaded,
  kRested
};
REPRISE_ENUM(Notice, "What a toast says.", kPotionFound, kCrystalFound, kCoinFound,
             kCrystalRecovered, kEnemyDefeated, kQuestRewarded, kLevelGained, kPotionUsed, kSaved,
             kLoaded, kRested);

// Distances run from centre to centre, and a thing exactly that far away is in reach.
struct Tuning {
  Fixed hero_half_px;
  Fixed walk_px_per_tick;
  Fixed talk_px;
  Fixed pickup_px;
  Fixed attack_px;
  int32_t attack_cooldown_ticks = 0;
  int32_t sweep_ticks = 0;
  Fixed knockback_px;
  int32_t base_damage_hp = 0;
  int32_t damage_per_level_hp = 0;
  Fixed sight_px;
  Fixed contact_px;
  int32_t enemy_pause_ticks = 0;
  int32_t least_damage_hp = 0;
  int32_t start_hp = 0;
  int32_t start_potions = 0;
  int32_t base_max_hp = 0;
  int32_t max_hp_per_level = 0;
  int32_t xp_per_level = 0;
  int32_t potion_hp = 0;
  int32_t toast_ticks = 0;
  int32_t cap_ticks = 0;
  Fixed diagonal_px_per_tick;
};
REPRISE_FIELDS(Tuning, "The figures of the rules.",
               (1, hero_half_px, "Half the side of the square that walls stop."),
               (2, walk_px_per_tick, "The same in all eight directions."), (3, talk_px),
               (4, pickup_px), (5, attack_px, "The sword's reach, all round the hero."),
               (6, attack_cooldown_ticks, "From one attack to the next."),
               (7, sweep_ticks, "How long the sword's arc shows."), (8, knockback_px),
               (9, base_damage_hp, "At level 1, with no weapon."), (10, damage_per_level_hp),
               (11, sight_px, "An enemy this near gives chase."),
               (12, contact_px, "One this near stops and hits."),
               (13, enemy_pause_ticks, "From one of an enemy's hits to its next."),
               (14, least_damage_hp, "What a hit does through any armour."), (15, start_hp),
               (16, start_potions), (17, base_max_hp, "At level 1."), (18, max_hp_per_level),
               (19, xp_per_level, "Leaving level n takes n times this."), (20, potion_hp),
               (21, toast_ticks), (22, cap_ticks, "The most play that can go unverified."),
               (kDerived, diagonal_px_per_tick));

struct Region {
  Cell corner;
  int32_t columns = 0;
  int32_t rows = 0;
  std::string name;
};
REPRISE_FIELDS(Region, "A named rectangle of tiles.", (1, corner, "Its top left tile."),
               (2, columns), (3, rows), (kDisplay, name));

struct Gear {
  GearSlot slot = GearSlot::kWeapon;
  int32_t bonus_hp = 0;
  bool starts_equipped = false;
  std::string name;
};
REPRISE_FIELDS(Gear, "Something that the hero owns and can wear.", (1, slot),
               (2, bonus_hp, "Damage added by a weapon, or blocked by armour."),
               (3, starts_equipped), (kDisplay, name));

struct Pickup {
  Vec2 position;
  Item item = Item::kPotion;
};
REPRISE_FIELDS(Pickup, "An item on the ground.", (1, position, "In pixels."), (2, item));

// An enemy heads along the nearest of this many slopes in each eighth of the compass, which is true
// to half a degree and spares every tick a square root.
inline constexpr int64_t kChaseSlopes = 64;

struct EnemyType {
  Vec2 home;
  int32_t hp = 0;
  int32_t xp = 0;
  int32_t damage_hp = 0;
  Fixed half_px;
  Fixed chase_px_per_tick;
  std::string name;
  std::array<Vec2, kChaseSlopes + 1> chase_steps{};  // A tick's move, from east to south-east.
};
REPRISE_FIELDS(EnemyType, "An enemy as the game begins.", (1, home, "In pixels."), (2, hp),
               (3, xp, "For defeating it."), (4, damage_hp, "Of one hit, before armour."),
               (5, half_px, "Half the side of the square that walls stop."), (6, chase_px_per_tick),
               (kDisplay, name), (kDerived, chase_steps));

struct Villager {
  Vec2 position;
  std::string name;
  EnumArray<Topic, std::string> lines;
};
REPRISE_FIELDS(Villager, "Someone to talk to.", (1, position, "In pixels."), (kDisplay, name),
               (kDisplay, lines));

struct Quest {
  VillagerId giver;
  VillagerId guide;
  EnemyId guardian;
  int32_t reward_potions = 0;
  int32_t reward_xp = 0;
};
REPRISE_FIELDS(Quest, "Who plays which part in the story.",
               (1, giver, "Begins it, and takes the crystal."),
               (2, guide, "Tells of the guardian."), (3, guardian), (4, reward_potions),
               (5, reward_xp));

struct Wording {
  std::string setting;
  std::string title;
  std::string villager_label;
  std::string defeat_title;
  std::string rest_label;
  std::string load_label;
  std::string continue_label;
  EnumArray<QuestStep, std::string> steps;
  EnumArray<HintKind, std::string> hints;
  EnumArray<Notice, std::string> notices;
};
REPRISE_FIELDS(Wording, "The words of the interface.", (1, setting), (2, title),
               (3, villager_label), (4, defeat_title), (5, rest_label), (6, load_label),
               (7, continue_label), (8, steps), (9, hints), (10, notices));

struct Content {
  Catalog catalog;
  Tuning tuning;
  TileMap map;
  Vec2 start;
  IdMap<RegionKind, Region> regions;
  IdMap<GearKind, Gear> gear;
  IdMap<PickupKind, Pickup> pickups;
  IdMap<EnemyKind, EnemyType> enemies;
  IdMap<VillagerKind, Villager> villagers;
  Quest quest;
  Wording wording;
  std::vector<RegionId> tile_regions;

  // Of a point on the map.
  [[nodiscard]] RegionId region_at(Vec2 point) const {
    return tile_regions[map.index(map.cell_at(point))];
  }
};
REPRISE_FIELDS(Content, "A world to play in.", (1, catalog), (2, tuning),
               (3, map, "With grass in place of the markers."),
               (4, start, "Where the hero begins and rests, in pixels."), (5, regions), (6, gear),
               (7, pickups), (8, enemies), (9, villagers), (10, quest), (kDisplay, wording),
               (kDerived, tile_regions));

}  // namespace reprise::mossvale
