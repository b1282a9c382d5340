// Enemies patrol, chase, signal and attack. Touching one does no harm.
#include "sim/games/platformer/rules.h"

namespace reprise::platformer {
namespace {

// Enemies keep out of thorns and blight as they do out of rock.
constexpr uint8_t kBarriers = kSolidTile | kHazardTiles;

// Whether two points are within `limit` on each axis. Wrapping makes each test one comparison.
constexpr bool is_near(Vec2 a, Vec2 b, Vec2 limit) {
  const auto close = [](uint64_t p, uint64_t q, uint64_t most) { return q + most - p <= 2 * most; };
  return close(a.x.raw, b.x.raw, limit.x.raw) && close(a.y.raw, b.y.raw, limit.y.raw);
}

// Moves an enemy, and says whether it was stopped going across. One that walks stops at an edge.
bool carry(const World& world, Enemy& enemy, const EnemyKind& kind, Vec2 move) {
  const TileMap& map = world.content.map;
  Box box{enemy.position, kind.half};
  const bool walks = !kind.flies && !enemy.falling;
  const bool stopped = sweep<Axis::kX>(map, box, move.x, [&](Cell cell) {
    return (map.flags(cell) & kBarriers) != 0 ||
           (walks && !world.is_floor({cell.column, map.line_at(box.centre.y + box.half.y)}));
  });
  const bool lands = move.y > Fixed{} && !kind.flies;
  if (sweep<Axis::kY>(map, box, move.y, [&](Cell cell) {
        return (map.flags(cell) & kBarriers) != 0 || (lands && world.is_floor(cell));
      })) {
    enemy.velocity.y = {};
    enemy.falling = enemy.falling && !lands;
  }
  enemy.position = box.centre;
  return stopped;
}

// Being bashed or falling, which puts off whatever else it was doing.
void tumble(const World& world, Enemy& enemy, const EnemyKind& kind) {
  const bool pushed = enemy.pushed_ticks != 0;
  if (pushed) {
    --enemy.pushed_ticks;
  } else {
    const JumpTuning& jump = world.tuning().jump;
    enemy.velocity = {{}, std::min(enemy.velocity.y + jump.fall_gravity, jump.fall_speed)};
  }
  carry(world, enemy, kind, enemy.velocity);
  if (pushed && enemy.pushed_ticks == 0) enemy.velocity = {};
  if (pushed) enemy.falling = !kind.flies;
}

void signal(const World& world, Enemy& enemy, const EnemyKind& kind, Vec2 gap) {
  const Attack& attack = kind.attacks[enemy.attack];
  set_phase(enemy, Phase::kSignal, attack.signal_ticks);
  // The lunge is aimed now, so the signal tells the truth.
  enemy.velocity = kind.flies ? with_length(gap, attack.lunge_speed)
                              : Vec2{towards(enemy.facing, attack.lunge_speed), {}};
  world.context.emit(EnemySignalled{world.number(enemy), enemy.attack});
}

void roam(const World& world, Enemy& enemy, const EnemyKind& kind) {
  const auto climb = [&](Fixed by) {
    return kind.flies ? std::clamp(by, -kind.speed, kind.speed) : Fixed{};
  };
  if (is_near(enemy.position, world.hero().position, kind.sight) &&
      world.hero().move != Move::kDead) {
    const Vec2 gap = world.hero().position - enemy.position;
    if (gap.x != Fixed{}) enemy.facing = static_cast<int8_t>(gap.x.sign());
    const Fixed range = kind.attacks[enemy.attack].range;
    if (is_near(gap, {}, {range, range})) {
      signal(world, enemy, kind, gap);
    } else {
      carry(world, enemy, kind, {std::clamp(gap.x, -kind.speed, kind.speed), climb(gap.y)});
    }
    return;
  }
  const Vec2 strayed = enemy.position - world.content.level.spawns[world.number(enemy)].home;
  const bool far = towards(enemy.facing, strayed.x) >= kind.patrol;
  if (far && kind.patrol == Fixed{} && strayed.x.abs() <= kind.speed) return;
  if (far || carry(world, enemy, kind, {towards(enemy.facing, kind.speed), climb(-strayed.y)}))
    enemy.facing = static_cast<int8_t>(-enemy.facing);
}

void next_phase(Enemy& enemy, const EnemyKind& kind) {
  const Attack& attack = kind.attacks[enemy.attack];
  if (enemy.phase == Phase::kSignal) {
    set_phase(enemy, Phase::kAttack, attack.active_ticks);
  } else if (enemy.phase == Phase::kAttack) {
    set_phase(enemy, Phase::kRecover, attack.recovery_ticks);
  } else {
    set_phase(enemy, Phase::kRoam, 0);
    enemy.attack = static_cast<uint8_t>((enemy.attack + 1U) % kind.attacks.size());
  }
}

// Not inlined, so that the loop over sleepers keeps its registers.
[[gnu::noinline]] void act(const World& world, Enemy& enemy) {
  const EnemyKind& kind = world.content.enemies[enemy.kind];
  const bool tumbling = enemy.falling || enemy.pushed_ticks != 0;
  if (tumbling) {
    tumble(world, enemy, kind);
    if (enemy.phase == Phase::kSignal || enemy.phase == Phase::kAttack)
      set_phase(enemy, Phase::kRecoil, world.tuning().parry.recoil_ticks);
  }
  if (enemy.phase == Phase::kRoam) {
    if (!tumbling) roam(world, enemy, kind);
    return;
  }
  if (enemy.phase_ticks > 1) {
    --enemy.phase_ticks;
  } else {
    next_phase(enemy, kind);
  }
  if (enemy.phase != Phase::kAttack) return;
  carry(world, enemy, kind, enemy.velocity);
  if (overlap(threat(world.content, enemy), world.body()))
    attack_hero(world, enemy, kind.attacks[enemy.attack]);
}

}  // namespace

void set_phase(Enemy& enemy, Phase phase, uint16_t ticks) {
  if (phase != Phase::kAttack && !enemy.falling && enemy.pushed_ticks == 0) enemy.velocity = {};
  enemy.phase = phase;
  enemy.phase_ticks = ticks;
}

Box threat(const Content& content, const Enemy& enemy) {
  const EnemyKind& kind = content.enemies[enemy.kind];
  const Attack& attack = kind.attacks[enemy.attack];
  const Box front = reach_out(content.map, {enemy.position, kind.half}, enemy.facing, attack.reach);
  return attack.both_sides ? reach_out(content.map, front, -enemy.facing, attack.reach) : front;
}

void spawn_enemies(const World& world) {
  const Content& content = world.content;
  State& state = world.state;
  state.enemies.clear();
  state.boss_parries = 0;
  for (const Spawn& spawn : content.level.spawns) {
    const EnemyKind& kind = content.enemies[spawn.kind];
    const Enemy alive{.kind = spawn.kind,
                      .health = kind.health,
                      .position = spawn.home,
                      .facing = static_cast<int8_t>(-content.level.facing)};
    state.enemies.push_back(kind.boss && Game::finished(state) ? Enemy{spawn.kind} : alive);
  }
  drop_enemies(world);
}

void drop_enemies(const World& world) {
  for (Enemy& enemy : world.state.enemies) {
    if (enemy.health == 0 || world.content.enemies[enemy.kind].flies) continue;
    Box box = world.body(enemy);
    if (!world.drop(box, kHair)) enemy.falling = true;
  }
}

void move_enemies(const World& world) {
  const Vec2 hero = world.hero().position;
  const Fixed wake = world.tuning().world.wake_distance;
  for (Enemy& enemy : world.state.enemies) {
    // Most are asleep, which the first comparison usually shows.
    if (is_near(enemy.position, hero, {wake, wake}) && enemy.health != 0) act(world, enemy);
  }
}

}  // namespace reprise::platformer
