// One tick: the hero walks and picks things up, then each enemy chases or hits.
#include "sim/games/mossvale/rules.h"

namespace reprise::mossvale {
namespace {

using Context = Game::Context;

Notice notice_of_finding(Item item, QuestStep step) {
  if (item == Item::kPotion) return Notice::kPotionFound;
  if (item == Item::kCoin) return Notice::kCoinFound;
  // The guardian may fall before or after the crystal is taken.
  const bool sought = step == QuestStep::kRecoverCrystal || step == QuestStep::kReturnCrystal;
  return sought ? Notice::kCrystalRecovered : Notice::kCrystalFound;
}

void collect(const Context& context, State& state) {
  World& world = state.world;
  for (const PickupId id : context.content.pickups.ids()) {
    const Pickup& pickup = context.content.pickups[id];
    if (!within(pickup.position, world.hero.position, context.content.tuning.pickup_px)) continue;
    if (is_collected(world, id)) continue;
    world.collected.push_back(id);
    carry(world.hero, pickup.item, 1);
    context.emit(Collected{id, pickup.item});
    show_toast(context, state, notice_of_finding(pickup.item, world.quest));
  }
}

void hit_hero(const Context& context, State& state, Enemy& enemy) {
  const Content& content = context.content;
  Hero& hero = state.world.hero;
  const int32_t damage =
      std::max(content.enemies[enemy.id].damage_hp - gear_bonus(content, hero, GearSlot::kArmour),
               content.tuning.least_damage_hp);
  hero.hp = std::max(hero.hp - damage, 0);
  enemy.pause_ticks = content.tuning.enemy_pause_ticks;
  context.emit(HeroHit{enemy.id, damage, hero.hp});
  if (hero.hp == 0) set_modal(context, state, Modal::kDefeat);
}

void step_enemy(const Context& context, State& state, Enemy& enemy) {
  const Content& content = context.content;
  const Hero& hero = state.world.hero;
  if (enemy.pause_ticks > 0) --enemy.pause_ticks;
  if (!threatens(enemy, hero, content.tuning.sight_px)) return;
  if (!within(enemy.position, hero.position, content.tuning.contact_px)) {
    const EnemyType& type = content.enemies[enemy.id];
    shift(content.map, enemy.position, type.half_px,
          with_length(hero.position - enemy.position, type.chase_px_per_tick));
  } else if (enemy.pause_ticks == 0 && hero.hp > 0) {
    hit_hero(context, state, enemy);
  }
}

Hint hint_for(const Content& content, const World& world) {
  if (const VillagerId villager = villager_in_reach(content, world.hero))
    return {HintKind::kVillager, villager};
  return {any_enemy_within(world, content.tuning.sight_px) ? HintKind::kEnemy : HintKind::kExplore};
}

}  // namespace

VillagerId villager_in_reach(const Content& content, const Hero& hero) {
  const auto square_of_distance = [&](VillagerId id) {
    const Vec2 offset = content.villagers[id].position - hero.position;
    return dot(offset, offset);
  };
  VillagerId nearest;
  for (const VillagerId id : content.villagers.ids()) {
    if (!within(content.villagers[id].position, hero.position, content.tuning.talk_px)) continue;
    if (!nearest || square_of_distance(id) < square_of_distance(nearest)) nearest = id;
  }
  return nearest;
}

void carry(Hero& hero, Item item, int32_t count) {
  hero.items[item] = std::min(hero.items[item] + count, kMostCarried);
}

void set_modal(const Context& context, State& state, Modal modal) {
  if (state.modal == modal) return;
  state.modal = modal;
  state.dialogue = {};
  context.emit(ModalChanged{modal});
}

void show_toast(const Context& context, State& state, Notice notice, int32_t amount,
                EnemyId enemy) {
  const Toast toast{notice, amount, enemy, context.tick + Tick{context.content.tuning.toast_ticks}};
  if (state.toasts.full()) {
    std::shift_left(state.toasts.begin(), state.toasts.end(), 1);
    state.toasts.resize(kMostToasts - 1);
  }
  state.toasts.push_back(toast);
  context.emit(toast);
}

void look_around(const Context& context, State& state) {
  if (const RegionId region = context.content.region_at(state.world.hero.position);
      region != state.region) {
    state.region = region;
    context.emit(RegionEntered{region});
  }
  if (const Hint hint = hint_for(context.content, state.world); hint != state.hint) {
    state.hint = hint;
    context.emit(hint);
  }
}

[[gnu::flatten]] void Game::step(Context& context, State& state) {
  // Toasts fade even over a paused world.
  if (!state.toasts.empty()) {
    state.toasts.erase_if([&](const Toast& toast) { return toast.until <= context.tick; });
  }
  if (state.modal != Modal::kNone) return;

  const Tuning& tuning = context.content.tuning;
  Hero& hero = state.world.hero;
  if (hero.cooldown_ticks > 0) --hero.cooldown_ticks;
  if (state.held != Direction::kNone) {
    hero.facing = state.held;
    shift(context.content.map, hero.position, tuning.hero_half_px, stride(tuning, state.held));
  }
  collect(context, state);
  for (Enemy& enemy : state.world.enemies) step_enemy(context, state, enemy);
  look_around(context, state);
}

}  // namespace reprise::mossvale
