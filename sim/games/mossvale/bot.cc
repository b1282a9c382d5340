// A player that follows the story, clears the map on its way, and then calls on the villagers.
#include "sim/games/mossvale/routes.h"
#include "sim/games/mossvale/rules.h"

namespace reprise::mossvale {
namespace {

constexpr Tick kVisitTicks{1200};

bool wants_potion(const Content& content, const Hero& hero) {
  return hero.items[Item::kPotion] > 0 &&
         hero.hp + content.tuning.potion_hp <= max_hp(content.tuning, hero);
}

Command in_inventory(const Content& content, const Hero& hero) {
  if (wants_potion(content, hero)) return UsePotion{};
  for (const GearId id : content.gear.ids()) {
    const Gear& gear = content.gear[id];
    if (gear.bonus_hp > gear_bonus(content, hero, gear.slot)) return Equip{id};
  }
  return Resume{};
}

// Whom the story needs now, if anyone.
VillagerId sought_villager(const Quest& quest, const World& world) {
  switch (world.quest) {
    case QuestStep::kFindMira: return quest.giver;
    case QuestStep::kSpeakWithOrin: return quest.guide;
    case QuestStep::kReturnCrystal:
      return world.hero.items[Item::kCrystal] > 0 ? quest.giver : VillagerId{};
    default: return {};
  }
}

std::vector<Vec2> goals(const Content& content, Saved<State> save) {
  const World& world = save.state.world;
  std::vector<Vec2> places;
  if (const VillagerId villager = sought_villager(content.quest, world))
    places.push_back(content.villagers[villager].position);
  if (world.quest == QuestStep::kFindMira) return places;
  const bool told = world.quest != QuestStep::kSpeakWithOrin;
  for (const Enemy& enemy : world.enemies) {
    if (enemy.hp > 0 && (told || enemy.id != content.quest.guardian))
      places.push_back(enemy.position);
  }
  for (const PickupId id : content.pickups.ids()) {
    const Pickup& pickup = content.pickups[id];
    if (!is_collected(world, id) && (told || pickup.item != Item::kCrystal))
      places.push_back(pickup.position);
  }
  if (places.empty()) {
    const int64_t turn = save.tick / kVisitTicks % static_cast<int64_t>(content.villagers.size());
    places.push_back(content.villagers[VillagerId::at(static_cast<size_t>(turn))].position);
  }
  return places;
}

BotMove<Command> hold(const State& state, Direction direction, int64_t ticks) {
  if (direction == state.held) return {.wait = Tick{ticks}};
  return {Move{direction}, Tick{ticks}};
}

// Heads for the middle of the next tile, until one axis is lined up with it.
BotMove<Command> walk(const Content& content, Saved<State> save) {
  const Vec2 position = save.state.world.hero.position;
  const Cell next = Routes(content.map, goals(content, save)).next(content.map.cell_at(position));
  const Vec2 offset = content.map.box(next).centre - position;
  const Fixed slack = content.tuning.walk_px_per_tick;
  const Direction direction = direction_of(offset.x.abs() > slack ? offset.x.sign() : 0,
                                           offset.y.abs() > slack ? offset.y.sign() : 0);
  const Vec2 pace = stride(content.tuning, direction);
  int64_t ticks = 30;
  if (pace.x != Fixed{}) ticks = std::min(ticks, (offset.x / pace.x).round());
  if (pace.y != Fixed{}) ticks = std::min(ticks, (offset.y / pace.y).round());
  return hold(save.state, direction, ticks);
}

BotMove<Command> in_the_open(const Content& content, Saved<State> save, Dice& dice) {
  const World& world = save.state.world;
  if (wants_potion(content, world.hero) || dice.one_in(400))
    return {OpenInventory{}, Tick{dice.between(15, 40)}};
  if (any_enemy_within(world, content.tuning.attack_px)) {
    if (world.hero.cooldown_ticks == 0 && dice.one_in(2)) return {Attack{}, Tick{4}};
    return hold(save.state, Direction::kNone, world.hero.cooldown_ticks + dice.between(1, 20));
  }
  if (const VillagerId villager = villager_in_reach(content, world.hero)) {
    if (villager == sought_villager(content.quest, world) || dice.one_in(40))
      return {Talk{}, Tick{dice.between(45, 90)}};
  }
  if (dice.one_in(150)) return {SaveSlot{}};
  if (dice.one_in(25)) {
    const Direction astray = kEnumValues<Direction>[dice.pick(kEnumSize<Direction>)];
    return hold(save.state, astray, dice.between(5, 20));
  }
  return walk(content, save);
}

}  // namespace

BotMove<Command> Game::bot(const Content& content, Saved<State> save, Dice& dice) {
  const State& state = save.state;
  switch (state.modal) {
    case Modal::kDialogue: return {Resume{}};
    case Modal::kInventory: return {in_inventory(content, state.world.hero), Tick{10}};
    case Modal::kDefeat:
      return {state.slot && dice.one_in(2) ? Command{LoadSlot{}} : Command{Rest{}}};
    default: return in_the_open(content, save, dice);
  }
}

}  // namespace reprise::mossvale
