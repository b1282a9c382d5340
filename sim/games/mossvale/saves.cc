// Making a state, checking one from outside, and fitting one to a new pack.
#include "sim/games/mossvale/rules.h"

namespace reprise::mossvale {
namespace {

Status in_range(std::string_view field, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return {};
  return fail(field, ": ", value, " is outside ", least, " to ", most);
}

Status stands_clear(const TileMap& map, Vec2 position, Fixed half) {
  const Box box{position, {half, half}};
  if (!map.encloses(box)) return fail("position: it is off the map");
  if (overlaps_solid(map, box)) return fail("position: it is inside a solid tile");
  return {};
}

// Puts the parent in front of the path with which a failure begins.
Status under(std::string_view parent, Status status) {
  if (!status) return fail(parent, '.', status.error().message);
  return {};
}

Status validate_hero(const Content& content, const Hero& hero, int32_t least_hp) {
  const Tuning& tuning = content.tuning;
  REPRISE_TRY(stands_clear(content.map, hero.position, tuning.hero_half_px));
  if (hero.facing == Direction::kNone)
    return fail("facing: it must be one of the eight directions");
  REPRISE_TRY(in_range("level", hero.level, 1, kTopLevel));
  REPRISE_TRY(in_range("hp", hero.hp, least_hp, max_hp(tuning, hero)));
  REPRISE_TRY(in_range("xp", hero.xp, 0, xp_needed(tuning, hero) - 1));
  REPRISE_TRY(in_range("items.potion", hero.items[Item::kPotion], 0, kMostCarried));
  REPRISE_TRY(in_range("items.crystal", hero.items[Item::kCrystal], 0, kMostCarried));
  REPRISE_TRY(in_range("items.coin", hero.items[Item::kCoin], 0, kMostCarried));
  for (const GearSlot slot : kEnumValues<GearSlot>) {
    const GearId gear = hero.equipped[slot];
    if (gear && content.gear[gear].slot != slot) {
      return fail("equipped: ", content.catalog.name(gear), " is in the wrong slot");
    }
  }
  return in_range("cooldownTicks", hero.cooldown_ticks, 0, tuning.attack_cooldown_ticks);
}

Status validate_enemy(const Content& content, const Enemy& enemy, EnemyId id) {
  if (enemy.id != id) return fail("id: it must be ", content.catalog.name(id));
  const EnemyType& type = content.enemies[id];
  REPRISE_TRY(in_range("hp", enemy.hp, 0, type.hp));
  REPRISE_TRY(in_range("pauseTicks", enemy.pause_ticks, 0, content.tuning.enemy_pause_ticks));
  return enemy.hp == 0 ? Status{} : stands_clear(content.map, enemy.position, type.half_px);
}

Status validate_world(const Content& content, const World& world, int32_t least_hp) {
  REPRISE_TRY(under("hero", validate_hero(content, world.hero, least_hp)));
  if (world.enemies.size() != content.enemies.size()) {
    return fail("enemies: there are ", world.enemies.size(), ", and the content has ",
                content.enemies.size());
  }
  for (size_t i = 0; i < world.enemies.size(); ++i) {
    REPRISE_TRY(
        under(cat("enemies[", i, ']'), validate_enemy(content, world.enemies[i], EnemyId::at(i))));
  }
  for (const PickupId pickup : world.collected) {
    if (!pickup) return fail("collected: an id is empty");
    if (std::ranges::count(world.collected, pickup) > 1) {
      return fail("collected: ", content.catalog.name(pickup), " is there twice");
    }
  }
  if (world.quest == QuestStep::kRecoverCrystal &&
      world.enemies[content.quest.guardian.index()].hp == 0) {
    return fail("quest: it waits for the guardian, which is defeated already");
  }
  return {};
}

Status validate_interface(const State& state) {
  if (state.modal == Modal::kDefeat && state.world.hero.hp != 0)
    return fail("modal: it shows a defeat, but the hero has health");
  if (state.modal == Modal::kDialogue && !state.dialogue.villager)
    return fail("dialogue.villager: an open dialogue needs one");
  if (!state.region) return fail("region: the id is empty");
  for (const Toast& toast : state.toasts) {
    REPRISE_TRY(in_range("toasts.until", toast.until.count, 0, 2 * kLastTick.count));
  }
  return {};
}

Enemy fresh_enemy(const Content& content, EnemyId id) {
  return {id, content.enemies[id].home, content.enemies[id].hp};
}

void settle_hero(const Content& content, Hero& hero) {
  const Tuning& tuning = content.tuning;
  if (!stands_clear(content.map, hero.position, tuning.hero_half_px)) hero.position = content.start;
  hero.hp = std::min(hero.hp, max_hp(tuning, hero));
  hero.xp = std::min(hero.xp, xp_needed(tuning, hero) - 1);
  hero.cooldown_ticks = std::min(hero.cooldown_ticks, tuning.attack_cooldown_ticks);
  for (const GearSlot slot : kEnumValues<GearSlot>) {
    if (hero.equipped[slot] && content.gear[hero.equipped[slot]].slot != slot)
      hero.equipped[slot] = {};
  }
}

Enemy settled_enemy(const Content& content, const World& world, EnemyId id) {
  const Enemy* old = std::ranges::find(world.enemies, id, &Enemy::id);
  if (old == world.enemies.end()) return fresh_enemy(content, id);
  if (old->hp == 0) return {.id = id};
  const EnemyType& type = content.enemies[id];
  const bool clear = stands_clear(content.map, old->position, type.half_px).has_value();
  return {id, clear ? old->position : type.home, std::min(old->hp, type.hp),
          std::min(old->pause_ticks, content.tuning.enemy_pause_ticks)};
}

void settle_world(const Content& content, World& world) {
  settle_hero(content, world.hero);
  const World old = world;
  world.enemies.clear();
  for (const EnemyId id : content.enemies.ids())
    world.enemies.push_back(settled_enemy(content, old, id));
  world.collected.clear();
  for (const PickupId pickup : old.collected) {
    if (pickup && !is_collected(world, pickup)) world.collected.push_back(pickup);
  }
  if (world.quest == QuestStep::kRecoverCrystal &&
      world.enemies[content.quest.guardian.index()].hp == 0) {
    world.quest = QuestStep::kReturnCrystal;
  }
}

}  // namespace

Result<State> Game::start(const Content& content, const Setup& /*setup*/, uint64_t /*seed*/) {
  State state;
  Hero& hero = state.world.hero;
  hero = {.position = content.start,
          .facing = Direction::kSouth,
          .hp = content.tuning.start_hp,
          .level = 1};
  hero.items[Item::kPotion] = content.tuning.start_potions;
  for (const GearId id : content.gear.ids()) {
    if (content.gear[id].starts_equipped) hero.equipped[content.gear[id].slot] = id;
  }
  for (const EnemyId id : content.enemies.ids())
    state.world.enemies.push_back(fresh_enemy(content, id));
  look_around({content}, state);
  return state;
}

Status Game::validate(const Content& content, Saved<State> save) {
  const State& state = save.state;
  REPRISE_TRY(
      under("world", validate_world(content, state.world, state.modal == Modal::kDefeat ? 0 : 1)));
  if (state.slot) {
    REPRISE_TRY(under("slot", validate_world(content, *state.slot, 1)));
  }
  REPRISE_TRY(validate_interface(state));
  const int64_t least = state.world.quest == QuestStep::kExplore ? 1 : 0;
  return in_range("finishedTick", state.finished_tick.count, least,
                  std::max(save.tick, Tick{1}).count);
}

void Game::settle(const Content& content, State& state, Tick tick) {
  settle_world(content, state.world);
  if (state.slot) settle_world(content, *state.slot);
  look_around({content, tick}, state);
}

std::vector<Score> Game::scores(const Content& /*content*/, Saved<State> save) {
  const World& world = save.state.world;
  return {{"finished-tick", save.state.finished_tick.count},
          {"quest-step", static_cast<int64_t>(world.quest)},
          {"level", world.hero.level},
          {"enemies-defeated", std::ranges::count(world.enemies, 0, &Enemy::hp)},
          {"coins", world.hero.items[Item::kCoin]}};
}

}  // namespace reprise::mossvale
