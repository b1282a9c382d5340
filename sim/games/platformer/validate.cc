// Refuses any state from which the rules could go wrong.
#include "sim/games/platformer/rules.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/names.h"

namespace reprise::platformer {
namespace {

constexpr Fixed kFastest = kLargestFraction * 2;

Status check_range(std::string_view field, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return {};
  return fail(field, " is ", value, ", outside ", least, " to ", most);
}

Status check_range(std::string_view field, Fixed value, Fixed least, Fixed most) {
  if (value >= least && value <= most) return {};
  return fail(field, " is ", format_fixed(value), ", outside ", format_fixed(least), " to ",
              format_fixed(most));
}

Status check_place(std::string_view field, const TileMap& map, const Box& body) {
  if (!map.encloses(body)) return fail(field, " is off the map");
  if (overlaps_solid(map, body)) return fail(field, " is inside rock");
  return {};
}

Status check_motion(Vec2 velocity, int facing) {
  REPRISE_TRY(check_range("velocity.x", velocity.x, -kFastest, kFastest));
  REPRISE_TRY(check_range("velocity.y", velocity.y, -kFastest, kFastest));
  if (facing != 1 && facing != -1) return fail("facing must be 1 or -1");
  return {};
}

Status check_vines(const Content& content, const State& state) {
  const Hero& hero = state.hero;
  if (hero.move == Move::kSwing) {
    if (hero.swing.vine >= content.level.pivots.size())
      return fail("swing.vine is not a hanging vine of this level");
    REPRISE_TRY(check_range("swing.length", hero.swing.length, content.map.edge(1),
                            content.map.edge(2 * TileMap::kLongestSide)));
    REPRISE_TRY(check_range("swing.angle", hero.swing.angle, -kLargestFraction, kLargestFraction));
    REPRISE_TRY(check_range("swing.speed", hero.swing.speed, -kFastest * 2, kFastest * 2));
  }
  const bool tied = hero.move == Move::kCast || hero.move == Move::kPull;
  const bool may_bash = hero.timers[Timer::kBash] != 0;
  if (!tied && !may_bash) return {};
  if (may_bash && !hero.target.enemy) return fail("target must be an enemy while timers.bash runs");
  if (hero.target.number >=
      (hero.target.enemy ? state.enemies.size() : content.level.anchors.size())) {
    return fail("target.number is not in this level");
  }
  if (tied && hero.target.enemy && state.enemies[hero.target.number].health == 0)
    return fail("target is slain");
  return {};
}

Status check_hands(const Tuning& tuning, const Hero& hero) {
  REPRISE_TRY(check_range("actionTicks", hero.action_ticks, 0, int64_t{3} * kLargestFigure));
  REPRISE_TRY(check_range("chargeTicks", hero.charge_ticks, 0, tuning.charge.ticks));
  REPRISE_TRY(check_range("parryMisses", hero.parry_misses, 0, 2));
  return check_range("mana", hero.mana, hero.action == Action::kHeal ? tuning.heal.mana : 0,
                     tuning.mana.most);
}

Status check_hero(const Content& content, const State& state) {
  const Hero& hero = state.hero;
  const bool dead = hero.move == Move::kDead;
  REPRISE_TRY(check_place("position", content.map, {hero.position, content.hero_half}));
  REPRISE_TRY(check_place("footing", content.map, {hero.footing, content.hero_half}));
  REPRISE_TRY(check_motion(hero.velocity, hero.facing));
  REPRISE_TRY(
      check_range("health", hero.health, dead ? 0 : 1, dead ? 0 : content.tuning.body.health));
  REPRISE_TRY(check_range("moveTicks", hero.move_ticks, 0, kLargestFigure));
  REPRISE_TRY(check_range("smashTop", hero.smash_top, {}, content.map.edge(content.map.rows)));
  REPRISE_TRY(check_hands(content.tuning, hero));
  return check_vines(content, state);
}

Status check_enemy(const Content& content, const Enemy& enemy, const Spawn& spawn) {
  if (enemy.kind != spawn.kind) return fail("kind must be ", content.catalog.name(spawn.kind));
  if (enemy.health == 0) return {};
  const EnemyKind& kind = content.enemies[enemy.kind];
  REPRISE_TRY(check_range("health", enemy.health, 0, kind.health));
  REPRISE_TRY(check_place("position", content.map, {enemy.position, kind.half}));
  REPRISE_TRY(check_motion(enemy.velocity, enemy.facing));
  return check_range("attack", enemy.attack, 0, static_cast<int64_t>(kind.attacks.size()) - 1);
}

Status check_progress(const Content& content, const State& state, Tick tick) {
  REPRISE_TRY(check_range("xp", state.xp, 0, kMaxInt64));
  REPRISE_TRY(check_range("essence", state.essence, 0, kMaxInt64));
  REPRISE_TRY(check_range("deaths", state.deaths, 0, kMaxInt64));
  REPRISE_TRY(check_range("seed.essence", state.seed.essence, 0, kMaxInt64));
  if (state.seed.essence != 0)
    REPRISE_TRY(
        check_place("seed.position", content.map, {state.seed.position, content.hero_half}));
  if (state.shrine != content.level.start && content.map.symbol(state.shrine) != symbol::kShrine)
    return fail("shrine is neither a shrine nor the start");
  REPRISE_TRY(check_range("bossParries", state.boss_parries, 0, content.tuning.stagger.parries));
  REPRISE_TRY(check_range("bossParriedTick", state.boss_parried_tick.count, 0, tick.count));
  return check_range("finishedTick", state.finished_tick.count, 0, tick.count);
}

// Turns a failure about a member into one about its whole path.
Status inside(std::string_view parent, Status status) {
  if (!status) status.error().message = cat(parent, '.', status.error().message);
  return status;
}

}  // namespace

Status Game::validate(const Content& content, Saved<State> save) {
  const State& state = save.state;
  const std::vector<Spawn>& spawns = content.level.spawns;
  if (state.enemies.size() != spawns.size())
    return fail("enemies has ", state.enemies.size(), " entries, and the level ", spawns.size());
  for (size_t i = 0; i < spawns.size(); ++i) {
    if (Status sound = check_enemy(content, state.enemies[i], spawns[i]); !sound)
      return inside(item_path("enemies", cat(i)), std::move(sound));
  }
  REPRISE_TRY(inside("hero", check_hero(content, state)));
  return check_progress(content, state, save.tick);
}

}  // namespace reprise::platformer
