// Blows given and taken: attacks, the parry, the stagger, mana, healing and death.
#include "sim/games/platformer/rules.h"

namespace reprise::platformer {
namespace {

const MeleeTuning& melee(const Tuning& tuning, Action action) {
  return action == Action::kLight ? tuning.light : tuning.heavy;
}

void set_action(Hero& hero, Action action) {
  hero.action = action;
  hero.action_ticks = hero.charge_ticks = 0;
}

void gain_mana(const World& world, int mana) {
  Hero& hero = world.hero();
  hero.mana = static_cast<uint16_t>(std::min<int>(hero.mana + mana, world.tuning().mana.most));
}

void begin_parry(const World& world) {
  Hero& hero = world.hero();
  const ParryTuning& parry = world.tuning().parry;
  // Each parry is counted as a miss until it catches something.
  const size_t misses = world.running(Timer::kParryRestore) ? hero.parry_misses : 0;
  const int window = parry.window_ticks[misses];
  hero.parry_misses = static_cast<uint8_t>(std::min(misses + 1, parry.window_ticks.size() - 1));
  set_action(hero, Action::kNone);
  world.start(Timer::kParry, window);
  world.start(Timer::kParryRestore, window + parry.restore_ticks);
}

// Without a gap after the shortest window, pressing fast enough would parry everything.
bool may_parry(const World& world) {
  const Hero& hero = world.hero();
  const ParryTuning& parry = world.tuning().parry;
  if (world.content.rules_version < 2 || hero.parry_misses + size_t{1} < parry.window_ticks.size())
    return true;
  const int shut_for = parry.restore_ticks - hero.timers[Timer::kParryRestore];
  return shut_for >= std::min(parry.window_ticks.back(), parry.restore_ticks);
}

void begin_attack(const World& world, Action action, Timer press) {
  set_action(world.hero(), action);
  world.stop(press);
  world.stop(Timer::kParry);
  for (Enemy& enemy : world.state.enemies) enemy.struck = false;
}

bool stands_still(const World& world) {
  return world.hero().grounded && world.state.held.across() == 0;
}

void begin_action(const World& world) {
  Hero& hero = world.hero();
  if (world.running(Timer::kParryPress) && may_parry(world)) {
    begin_parry(world);
  } else if (world.running(Timer::kLightPress)) {
    begin_attack(world, Action::kLight, Timer::kLightPress);
  } else if (world.running(Timer::kHeavyPress)) {
    begin_attack(world, Action::kHeavy, Timer::kHeavyPress);
  } else if (world.running(Timer::kHealPress) && hero.action == Action::kNone &&
             hero.mana >= world.tuning().heal.mana && hero.health < world.tuning().body.health) {
    set_action(hero, Action::kHeal);
  }
}

void keep_healing(const World& world) {
  Hero& hero = world.hero();
  const HealTuning& heal = world.tuning().heal;
  if (stands_still(world)) {
    if (++hero.action_ticks < heal.ticks) return;
    hero.mana -= heal.mana;
    heal_hero(world, heal.health);
  }
  set_action(hero, Action::kNone);
}

void cut(const World& world, const Box& edge) {
  const Hero& hero = world.hero();
  const Tuning& tuning = world.tuning();
  const bool heavy = hero.action == Action::kHeavy;
  int32_t damage = melee(tuning, hero.action).damage;
  if (hero.charge_ticks != 0)
    damage += (tuning.charge.damage - damage) * hero.charge_ticks / tuning.charge.ticks;
  for (Enemy& enemy : world.state.enemies) {
    if (enemy.health == 0 || enemy.struck || !overlap(edge, world.body(enemy))) continue;
    enemy.struck = true;
    gain_mana(world, tuning.mana.per_hit);
    hit_enemy(world, enemy, heavy ? Weapon::kHeavy : Weapon::kLight, damage);
  }
  // A pixel taller, to take in the branch underfoot.
  if (heavy && hero.charge_ticks == tuning.charge.ticks)
    break_branches(world, {edge.centre, {edge.half.x, edge.half.y + Fixed::whole(1)}});
}

void keep_attacking(const World& world) {
  Hero& hero = world.hero();
  const MeleeTuning& attack = melee(world.tuning(), hero.action);
  if (hero.action == Action::kHeavy && hero.action_ticks == attack.wind_up_ticks &&
      world.state.held.heavy && hero.charge_ticks < world.tuning().charge.ticks) {
    ++hero.charge_ticks;
    return;
  }
  ++hero.action_ticks;
  if (const std::optional<Box> edge = blade(world.content, hero)) cut(world, *edge);
  if (hero.action_ticks >= attack.wind_up_ticks + attack.active_ticks + attack.recovery_ticks)
    set_action(hero, Action::kNone);
}

// Counts a parry of the boss, and says whether it is the one that staggers.
bool breaks_guard(const World& world) {
  State& state = world.state;
  const StaggerTuning& stagger = world.tuning().stagger;
  if (world.context.tick - state.boss_parried_tick > Tick{stagger.memory_ticks})
    state.boss_parries = 0;
  state.boss_parried_tick = world.context.tick;
  if (++state.boss_parries < stagger.parries) return false;
  state.boss_parries = 0;
  return true;
}

void parry(const World& world, Enemy& enemy) {
  const Tuning& tuning = world.tuning();
  const EnemyKind& kind = world.content.enemies[enemy.kind];
  const bool staggered = kind.boss && breaks_guard(world);
  set_phase(enemy, staggered ? Phase::kStagger : Phase::kRecoil,
            staggered ? tuning.stagger.ticks : tuning.parry.recoil_ticks);
  world.hero().parry_misses = 0;
  gain_mana(world, tuning.mana.per_parry);
  world.context.emit(Parried{world.number(enemy), staggered});
}

// The last firm ground is at the hazard's very edge, so the hero goes on back from it, as far as
// the ground stays firm.
void return_to_footing(const World& world) {
  constexpr int kRunUpTiles = 3;
  Hero& hero = world.hero();
  const TileMap& map = world.content.map;
  const Fixed stride = towards((hero.footing.x - hero.position.x).sign(), map.edge(1));
  hero.position = hero.footing;
  hero.velocity = {};
  hero.grounded = false;
  if (world.content.rules_version < 2) return;
  hero.wary = true;
  Box box = world.body();
  for (int tile = 0; tile < kRunUpTiles; ++tile) {
    if (sweep<Axis::kX>(map, box, stride) ||
        (flags_under(map, box) & (kFootingTile | kHazardTiles)) != kFootingTile) {
      return;
    }
    hero.position = box.centre;
  }
}

void die(const World& world) {
  State& state = world.state;
  set_move(world, Move::kDead);
  state.hero.velocity = {};
  state.seed = {state.hero.position, mul_div(state.essence, world.tuning().hurt.seed_percent, 100)};
  state.essence -= state.seed.essence;
  state.deaths = saturating_add(state.deaths, 1);
  world.context.emit(Died{state.seed}, Listening::kNotable);
}

}  // namespace

Box reach_out(const TileMap& map, Box body, int side, Fixed reach) {
  Box probe{body.centre, {body.half.x, kHair}};
  sweep<Axis::kX>(map, probe, towards(side, reach));
  const Fixed half_gain = (probe.centre.x - body.centre.x) / 2;
  body.centre.x += half_gain;
  body.half.x += half_gain.abs();
  return body;
}

std::optional<Box> blade(const Content& content, const Hero& hero) {
  if (hero.action != Action::kLight && hero.action != Action::kHeavy) return std::nullopt;
  const MeleeTuning& attack = melee(content.tuning, hero.action);
  const int active_for = hero.action_ticks - attack.wind_up_ticks;
  if (active_for < 1 || active_for > attack.active_ticks) return std::nullopt;
  return reach_out(content.map, {hero.position, content.hero_half}, hero.facing, attack.reach);
}

void use_hands(const World& world) {
  const Hero& hero = world.hero();
  if (hero.move != Move::kFree) return;
  if (hero.action == Action::kNone || hero.action == Action::kHeal) begin_action(world);
  if (hero.action == Action::kHeal) {
    keep_healing(world);
  } else if (hero.action != Action::kNone) {
    keep_attacking(world);
  }
}

void hit_enemy(const World& world, Enemy& enemy, Weapon weapon, int32_t damage) {
  if (enemy.phase == Phase::kStagger) damage = damage * world.tuning().stagger.damage_percent / 100;
  const bool slain = damage >= enemy.health;
  world.context.emit(EnemyHit{world.number(enemy), weapon, damage, enemy.position, slain});
  if (!slain) {
    enemy.health = static_cast<uint16_t>(enemy.health - damage);
    return;
  }
  State& state = world.state;
  const EnemyKind& kind = world.content.enemies[enemy.kind];
  enemy = {.kind = enemy.kind};
  state.xp = saturating_add(state.xp, kind.xp);
  state.essence = saturating_add(state.essence, kind.essence);
  if (!kind.boss || Game::finished(state)) return;
  state.finished_tick = world.context.tick;
  world.context.emit(BossFell{}, Listening::kNotable);
}

void land_smash(const World& world) {
  const Hero& hero = world.hero();
  const SmashTuning& smash = world.tuning().smash;
  const int64_t tiles = std::max(0, world.content.map.line_at(hero.position.y - hero.smash_top));
  const auto damage = static_cast<int32_t>(
      std::min<int64_t>(smash.damage + (tiles * smash.damage_per_tile), smash.most_damage));
  const Vec2 feet{hero.position.x, hero.position.y + world.content.hero_half.y};
  for (Enemy& enemy : world.state.enemies) {
    if (enemy.health == 0) continue;
    const Box body = world.body(enemy);
    const Vec2 least = body.centre - body.half;
    const Vec2 most = body.centre + body.half;
    const Vec2 nearest{std::clamp(feet.x, least.x, most.x), std::clamp(feet.y, least.y, most.y)};
    if (within(feet, nearest, smash.radius)) hit_enemy(world, enemy, Weapon::kSmash, damage);
  }
}

void attack_hero(const World& world, Enemy& enemy, const Attack& attack) {
  const Move move = world.hero().move;
  if (move == Move::kDead || move == Move::kMistDash) return;
  if (world.running(Timer::kParry)) {
    parry(world, enemy);
  } else if (!world.running(Timer::kImmune)) {
    hurt_hero(world, attack.damage, &enemy);
  }
}

void hurt_hero(const World& world, int32_t damage, const Enemy* enemy) {
  Hero& hero = world.hero();
  const HurtTuning& hurt = world.tuning().hurt;
  Hurt event{damage, std::nullopt, hero.position};
  if (enemy != nullptr) event.enemy = world.number(*enemy);
  world.context.emit(event);
  if (hero.action == Action::kHeal) hero.mana -= world.tuning().heal.mana;
  hero.health = static_cast<uint16_t>(std::max(hero.health - damage, 0));
  if (enemy == nullptr) {
    // Before any death, so that the seed is never left where it cannot be fetched.
    return_to_footing(world);
  } else {
    const int away = (hero.position.x - enemy->position.x).sign();
    hero.velocity = {towards(away != 0 ? away : enemy->facing, hurt.knockback_speed), {}};
  }
  if (hero.health == 0) {
    die(world);
    return;
  }
  set_move(world, Move::kStunned);
  world.start_after(Timer::kImmune, hurt.immune_ticks);
}

void heal_hero(const World& world, int32_t health) {
  Hero& hero = world.hero();
  const int32_t gain = std::min(health, world.tuning().body.health - hero.health);
  if (gain == 0) return;
  hero.health = static_cast<uint16_t>(hero.health + gain);
  world.context.emit(Healed{gain});
}

}  // namespace reprise::platformer
