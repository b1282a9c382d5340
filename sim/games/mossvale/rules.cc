// One tick: the hero walks and picks things up, then each enemy chases or hits.
#include "sim/games/mossvale/rules.h"

#include <utility>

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

// Towards a point that is not `from` itself.
Vec2 chase_step(const EnemyType& type, Vec2 from, Vec2 to) {
  const int64_t dx = to.x.raw - from.x.raw;
  const int64_t dy = to.y.raw - from.y.raw;
  const uint64_t run = std::max(magnitude(dx), magnitude(dy));
  const uint64_t rise = std::min(magnitude(dx), magnitude(dy));
  const Vec2& step = type.chase_steps[static_cast<size_t>((rise * kChaseSlopes + run / 2) / run)];
  const std::array<int64_t, 2> parts = {step.x.raw, step.y.raw};
  const bool steep = magnitude(dy) > magnitude(dx);
  return {{negated_if(dx < 0, parts[steep ? 1 : 0])}, {negated_if(dy < 0, parts[steep ? 0 : 1])}};
}

// Says whether it sees the hero.
bool step_enemy(const Context& context, State& state, Enemy& enemy) {
  const Content& content = context.content;
  const Hero& hero = state.world.hero;
  if (enemy.pause_ticks > 0) --enemy.pause_ticks;
  if (!threatens(enemy, hero, content.tuning.sight_px)) return false;
  if (!within(enemy.position, hero.position, content.tuning.contact_px)) {
    const EnemyType& type = content.enemies[enemy.id];
    shift(content.map, enemy.position, type.half_px,
          chase_step(type, enemy.position, hero.position));
  } else if (enemy.pause_ticks == 0 && hero.hp > 0) {
    hit_hero(context, state, enemy);
  }
  return true;
}

void update_labels(const Context& context, State& state, bool seen_by_enemy) {
  const Hero& hero = state.world.hero;
  if (const RegionId region = context.content.region_at(hero.position); region != state.region) {
    state.region = region;
    context.emit(RegionEntered{region});
  }
  Hint hint{seen_by_enemy ? HintKind::kEnemy : HintKind::kExplore,
            villager_in_reach(context.content, hero)};
  if (hint.villager) hint.kind = HintKind::kVillager;
  if (hint != state.hint) {
    state.hint = hint;
    context.emit(hint);
  }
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
  update_labels(context, state, any_enemy_within(state.world, context.content.tuning.sight_px));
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
  bool seen = false;
  for (Enemy& enemy : state.world.enemies) seen |= step_enemy(context, state, enemy);
  update_labels(context, state, seen);
}

}  // namespace reprise::mossvale
