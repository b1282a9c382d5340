// What a client needs beside the state to draw Mossvale without knowing any of its rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/games/mossvale/state.h"
#include "sim/kernel/game/game.h"

namespace reprise::mossvale {

struct HudRequest {};
REPRISE_FIELDS(HudRequest, "Asks for the interface of one save.");

struct Speech {
  std::string name;
  std::string text;
};
REPRISE_FIELDS(Speech, "The words of an open dialogue.", (1, name, "The villager's."), (2, text));

struct Hud {
  std::string region;
  std::string quest;
  std::string hint;
  std::vector<std::string> toasts;
  std::optional<Speech> speech;
  int32_t max_hp = 0;
  int32_t xp_needed = 0;
  int32_t attack_hp = 0;
  int32_t armour_hp = 0;
  int32_t sweep_ticks = 0;
};
REPRISE_FIELDS(Hud, "The words and worked-out figures of the interface.", (1, region), (2, quest),
               (3, hint), (4, toasts, "Oldest first."), (5, speech), (6, max_hp),
               (7, xp_needed, "To leave this level."), (8, attack_hp, "What an attack does."),
               (9, armour_hp, "What is blocked of each hit."),
               (10, sweep_ticks, "How much longer the sword's arc shows."));

struct SceneRequest {};
REPRISE_FIELDS(SceneRequest, "Asks for the world.");

struct SceneRegion {
  RegionId id;
  std::string name;
  Cell corner;
  int32_t columns = 0;
  int32_t rows = 0;
};
REPRISE_FIELDS(SceneRegion, "A named rectangle of tiles.", (1, id), (2, name),
               (3, corner, "Its top left tile."), (4, columns), (5, rows));

struct SceneVillager {
  VillagerId id;
  std::string name;
  Vec2 position;
};
REPRISE_FIELDS(SceneVillager, "A villager.", (1, id), (2, name), (3, position, "In pixels."));

struct ScenePickup {
  PickupId id;
  Item item = Item::kPotion;
  Vec2 position;
};
REPRISE_FIELDS(ScenePickup, "An item, there until it is collected.", (1, id), (2, item),
               (3, position, "In pixels."));

struct SceneEnemy {
  EnemyId id;
  std::string name;
  int32_t max_hp = 0;
  Fixed half_px;
  bool guardian = false;
};
REPRISE_FIELDS(SceneEnemy, "An enemy. The state says where it is.", (1, id), (2, name), (3, max_hp),
               (4, half_px, "Half its width."), (5, guardian, "Otherwise it is a slime."));

struct SceneGear {
  GearId id;
  std::string name;
  GearSlot slot = GearSlot::kWeapon;
  int32_t bonus_hp = 0;
};
REPRISE_FIELDS(SceneGear, "A line of the inventory.", (1, id), (2, name), (3, slot),
               (4, bonus_hp, "Damage added by a weapon, or blocked by armour."));

struct Scene {
  int32_t tile_px = 0;
  std::vector<std::string> tiles;
  std::vector<SceneRegion> regions;
  std::vector<SceneVillager> villagers;
  std::vector<ScenePickup> pickups;
  std::vector<SceneEnemy> enemies;
  std::vector<SceneGear> gear;
  Wording wording;
};
REPRISE_FIELDS(Scene, "All that play never changes.", (1, tile_px, "A tile's side."),
               (2, tiles, "The map's rows, with grass in place of the markers."), (3, regions),
               (4, villagers), (5, pickups), (6, enemies), (7, gear), (8, wording));

Result<Hud> hud(const Content& content, const HudRequest& request, Saved<State> save);
Result<Scene> scene(const Content& content, const SceneRequest& request);

}  // namespace reprise::mossvale
