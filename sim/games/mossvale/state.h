// A game of Mossvale as it stands, what a player can do to it, and what it tells in return.
#pragma once

#include <optional>
#include <type_traits>
#include <variant>

#include "sim/games/mossvale/content.h"

namespace reprise::mossvale {

struct Setup {};
REPRISE_FIELDS(Setup, "Every game of Mossvale starts alike.");

enum class Direction : uint8_t {
  kNone,
  kNorth,
  kNorthEast,
  kEast,
  kSouthEast,
  kSouth,
  kSouthWest,
  kWest,
  kNorthWest
};
REPRISE_ENUM(Direction, "A way to walk or face. North is up.", kNone, kNorth, kNorthEast, kEast,
             kSouthEast, kSouth, kSouthWest, kWest, kNorthWest);

struct Hero {
  Vec2 position;
  Direction facing = Direction::kNone;
  int32_t hp = 0;
  int32_t level = 0;
  int32_t xp = 0;
  EnumArray<Item, int32_t> items;
  EnumArray<GearSlot, GearId> equipped;
  int32_t cooldown_ticks = 0;
};
REPRISE_FIELDS(Hero, "The adventurer.", (1, position, "In pixels."),
               (2, facing, "The way last walked."), (3, hp), (4, level),
               (5, xp, "Towards the next level."), (6, items, "How many of each are carried."),
               (7, equipped), (8, cooldown_ticks, "Until the next attack is allowed."));

struct Enemy {
  EnemyId id;
  Vec2 position;
  int32_t hp = 0;
  int32_t pause_ticks = 0;
};
REPRISE_FIELDS(Enemy, "An enemy as it stands. Once defeated, it has nothing but its id.", (1, id),
               (2, position, "In pixels."), (3, hp), (4, pause_ticks, "Until it can hit again."));

struct World {
  Hero hero;
  QuestStep quest = QuestStep::kFindMira;
  InlineList<Enemy, kMostEnemies> enemies;
  InlineList<PickupId, kMostPickups> collected;
};
REPRISE_FIELDS(World, "All that the game's own Save keeps and its Load restores.", (1, hero),
               (2, quest), (3, enemies, "Every enemy, in order of id."),
               (4, collected, "The pickups that are gone, oldest first."));

enum class Modal : uint8_t { kNone, kDialogue, kInventory, kDefeat };
REPRISE_ENUM(Modal, "The panel that is open. Any of them pauses the world.", kNone, kDialogue,
             kInventory, kDefeat);

struct Dialogue {
  VillagerId villager;
  Topic topic = Topic::kFindMira;
};
REPRISE_FIELDS(Dialogue, "What a villager says.", (1, villager), (2, topic));

struct Hint {
  HintKind kind = HintKind::kExplore;
  VillagerId villager;

  friend constexpr bool operator==(Hint, Hint) = default;
};
REPRISE_FIELDS(Hint, "The line at the foot of the playfield.", (1, kind),
               (2, villager, "The one in reach, if any."));

struct Toast {
  Notice notice = Notice::kPotionFound;
  int32_t amount = 0;
  EnemyId enemy;
  Tick until;
};
REPRISE_FIELDS(Toast, "A passing message.", (1, notice),
               (2, amount, "The XP won, the level reached or the HP restored."),
               (3, enemy, "The one defeated, if any."),
               (4, until, "The first tick on which it is gone."));

inline constexpr size_t kMostToasts = 3;

struct State {
  World world;
  Direction held = Direction::kNone;
  Modal modal = Modal::kNone;
  Dialogue dialogue;
  RegionId region;
  Hint hint;
  InlineList<Toast, kMostToasts> toasts;
  std::optional<World> slot;
  Tick finished_tick;
};
REPRISE_FIELDS(State, "A game of Mossvale.", (1, world),
               (2, held, "The direction that the player holds."), (3, modal),
               (4, dialogue, "While that modal is open."), (5, region, "Where the hero is."),
               (6, hint), (7, toasts, "The latest three at most, oldest first."),
               (8, slot, "The world as it was last saved."),
               (9, finished_tick,
                "When the quest was first done, or 0. Loading does not undo it."));
static_assert(std::is_trivially_copyable_v<State>);

struct Move {
  Direction direction = Direction::kNone;
};
REPRISE_FIELDS(Move, "Holds a direction until the next Move. None stands still.", (1, direction));

struct Attack {};
REPRISE_FIELDS(Attack, "Strikes every enemy in reach.");

struct Talk {};
REPRISE_FIELDS(Talk, "Talks to the nearest villager in reach.");

struct OpenInventory {};
REPRISE_FIELDS(OpenInventory, "Opens the inventory.");

struct Resume {};
REPRISE_FIELDS(Resume, "Closes a dialogue or the inventory.");

struct UsePotion {};
REPRISE_FIELDS(UsePotion, "Drinks a potion, in the inventory.");

struct Equip {
  GearId gear;
};
REPRISE_FIELDS(Equip, "Puts on gear, in the inventory.", (1, gear));

struct Unequip {
  GearId gear;
};
REPRISE_FIELDS(Unequip, "Takes off gear, in the inventory.", (1, gear));

struct Rest {};
REPRISE_FIELDS(Rest, "After a defeat, returns to the start with full health.");

struct SaveSlot {};
REPRISE_FIELDS(SaveSlot, "Copies the world into the state's slot.");

struct LoadSlot {};
REPRISE_FIELDS(LoadSlot, "Restores the world from the state's slot. The tick goes on.");

using Command = std::variant<Move, Attack, Talk, OpenInventory, Resume, UsePotion, Equip, Unequip,
                             Rest, SaveSlot, LoadSlot>;
REPRISE_ONE_OF(Command, "What a player can do.", (1, move), (2, attack), (3, talk),
               (4, open_inventory), (5, resume), (6, use_potion), (7, equip), (8, unequip),
               (9, rest), (10, save), (11, load));

struct Swung {
  Direction facing = Direction::kNone;
};
REPRISE_FIELDS(Swung, "The hero attacked.", (1, facing));

struct EnemyHit {
  EnemyId enemy;
  int32_t damage_hp = 0;
  int32_t hp = 0;
  Vec2 position;
};
REPRISE_FIELDS(EnemyHit, "The sword struck an enemy.", (1, enemy), (2, damage_hp),
               (3, hp, "What it has left. At 0 it is defeated."),
               (4, position, "Where it was struck, in pixels."));

struct HeroHit {
  EnemyId enemy;
  int32_t damage_hp = 0;
  int32_t hp = 0;
};
REPRISE_FIELDS(HeroHit, "An enemy struck the hero.", (1, enemy), (2, damage_hp, "After armour."),
               (3, hp, "What the hero has left."));

struct Collected {
  PickupId pickup;
  Item item = Item::kPotion;
};
REPRISE_FIELDS(Collected, "The hero picked something up.", (1, pickup), (2, item));

struct QuestAdvanced {
  QuestStep step = QuestStep::kFindMira;
};
REPRISE_FIELDS(QuestAdvanced, "The quest reached a new step.", (1, step));

struct RegionEntered {
  RegionId region;
};
REPRISE_FIELDS(RegionEntered, "The hero came into another region.", (1, region));

struct ModalChanged {
  Modal modal = Modal::kNone;
};
REPRISE_FIELDS(ModalChanged, "A panel opened or closed.", (1, modal));

using Event = std::variant<Swung, EnemyHit, HeroHit, Collected, QuestAdvanced, RegionEntered,
                           ModalChanged, Dialogue, Hint, Toast>;
REPRISE_ONE_OF(Event, "What happens in Mossvale.", (1, swung), (2, enemy_hit), (3, hero_hit),
               (4, collected), (5, quest_advanced), (6, region_entered), (7, modal_changed),
               (8, dialogue, "A villager spoke."), (9, hint, "The hint changed."),
               (10, toast, "A toast appeared."));

}  // namespace reprise::mossvale
