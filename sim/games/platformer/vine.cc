// Hanging vines, and the magic vine: its lock-on, cast, pull, strike and bash.
#include "sim/games/platformer/rules.h"
#include "sim/kernel/math/fixed_math.h"

namespace reprise::platformer {
namespace {

// Whether a thread can be drawn between two points. It is tested as a chain of small boxes that
// touch, so that it cannot slip through the seam between two tiles.
bool in_sight(const TileMap& map, Vec2 from, Vec2 to) {
  constexpr Fixed kHalf = Fixed::whole(2);
  const Vec2 gap = to - from;
  const int64_t links = (std::max(gap.x.abs(), gap.y.abs()) / 4).ceil();
  if (links == 0) return true;
  const Vec2 step{gap.x / links, gap.y / links};
  Box link{from, {kHalf, kHalf}};
  for (int64_t i = 1; i < links; ++i) {
    link.centre += step;
    if (overlaps_solid(map, link)) return false;
  }
  return true;
}

// The nearest target in range and in sight within 45 degrees of the aim. Of two as near, an enemy
// comes before an anchor, and then the lower number.
std::optional<Target> lock_on(const World& world) {
  const Hero& hero = world.hero();
  const int downward = world.state.held.downward();
  const int across =
      downward == 0 && world.state.held.across() == 0 ? hero.facing : world.state.held.across();
  std::optional<Target> best;
  Fixed nearest = Fixed::max();
  const auto consider = [&](Target target, Vec2 position) {
    if (!within(hero.position, position, world.tuning().grapple.range)) return;
    const Vec2 gap = position - hero.position;
    const Fixed ahead = towards(across, gap.x) + towards(downward, gap.y);
    const Fixed aside = towards(across, gap.y) - towards(downward, gap.x);
    if (ahead < aside.abs()) return;
    const Fixed distance = dot(gap, gap);
    if (distance >= nearest || !in_sight(world.content.map, hero.position, position)) return;
    best = target;
    nearest = distance;
  };
  for (const Enemy& enemy : world.state.enemies) {
    if (enemy.health != 0 && hero.mana >= world.tuning().strike.mana)
      consider({true, world.number(enemy)}, enemy.position);
  }
  const std::vector<Vec2>& anchors = world.content.level.anchors;
  for (size_t i = 0; i < anchors.size(); ++i)
    consider({false, static_cast<uint8_t>(i)}, anchors[i]);
  return best;
}

Vec2 to_target(const World& world) {
  return position_of(world.content, world.state, world.hero().target) - world.hero().position;
}

void strike(const World& world) {
  Hero& hero = world.hero();
  hero.velocity = {};
  set_move(world, Move::kFree);
  hit_enemy(world, world.state.enemies[hero.target.number], Weapon::kVineStrike,
            world.tuning().strike.damage);
  world.start_after(Timer::kBash, world.tuning().strike.bash_ticks);
}

}  // namespace

void grab_rope(const World& world) {
  Hero& hero = world.hero();
  if (hero.grounded || hero.move != Move::kFree || world.running(Timer::kRegrab)) return;
  const Content& content = world.content;
  size_t rope = kMostMarks;
  any_tile(content.map, world.body(), [&](Cell cell) {
    if ((content.map.flags(cell) & kRopeTile) != 0) rope = std::min(rope, content.number(cell));
    return false;
  });
  if (rope == kMostMarks) return;
  const Vec2 gap = hero.position - content.level.pivots[rope];
  if (gap.y < content.map.edge(1)) return;
  const Fixed angle = atan2(gap.x, gap.y);
  set_move(world, Move::kSwing);
  hero.swing = {static_cast<uint8_t>(rope), length(gap), angle,
                dot(hero.velocity, {cos(angle), -sin(angle)})};
  hero.double_jump_spent = false;
  world.stop(Timer::kCoyote);
}

void swing(const World& world) {
  Hero& hero = world.hero();
  const SwingTuning& tuning = world.tuning().swing;
  Swing& arc = hero.swing;
  const int side = world.state.held.across();
  if (side != 0) hero.facing = static_cast<int8_t>(side);
  arc.speed += towards(side, tuning.pump) - tuning.gravity * sin(arc.angle);
  arc.speed = std::clamp(arc.speed, -tuning.top_speed, tuning.top_speed);
  arc.angle += arc.speed / arc.length;
  if (arc.angle.abs() > tuning.widest_angle) {
    arc.angle = towards(arc.angle.sign(), tuning.widest_angle);
    arc.speed = {};
  }
  const Vec2 pivot = world.content.level.pivots[arc.vine];
  const Vec2 move = pivot + Vec2{sin(arc.angle), cos(arc.angle)} * arc.length - hero.position;
  hero.velocity = {std::clamp(move.x, -kLargestFraction, kLargestFraction),
                   std::clamp(move.y, -kLargestFraction, kLargestFraction)};
  if (travel(world)) set_move(world, Move::kFree);
}

Vec2 position_of(const Content& content, const State& state, Target target) {
  return target.enemy ? state.enemies[target.number].position
                      : content.level.anchors[target.number];
}

bool begin_cast(const World& world) {
  if (!world.state.upgrades[Upgrade::kMagicVine] || world.running(Timer::kVineCooldown))
    return false;
  const std::optional<Target> target = lock_on(world);
  if (!target) return false;
  Hero& hero = world.hero();
  set_move(world, Move::kCast);
  hero.target = *target;
  hero.velocity = {};
  if (target->enemy) hero.mana -= world.tuning().strike.mana;
  if (const int side = to_target(world).x.sign()) hero.facing = static_cast<int8_t>(side);
  world.context.emit(VineCast{*target});
  return true;
}

void cast(const World& world) {
  Hero& hero = world.hero();
  const GrappleTuning& grapple = world.tuning().grapple;
  const Fixed flown = grapple.tip_speed * hero.move_ticks;
  if (flown < grapple.range && !within({}, to_target(world), flown)) return;
  set_move(world, Move::kPull);
  hero.double_jump_spent = false;
  if (!hero.target.enemy) return;
  Enemy& enemy = world.state.enemies[hero.target.number];
  hit_enemy(world, enemy, Weapon::kVineTip, world.tuning().strike.tip_damage);
  if (enemy.health == 0) set_move(world, Move::kFree);
}

void pull(const World& world) {
  Hero& hero = world.hero();
  const GrappleTuning& grapple = world.tuning().grapple;
  const Vec2 gap = to_target(world);
  const Vec2 full_speed = with_length(gap, grapple.pull_speed);
  // The margin keeps the rounding of a slanted pull from adding a tick of almost no movement.
  constexpr Fixed kMargin = Fixed::ratio(1, 1024);
  if (!within({}, gap, grapple.stop_short + grapple.pull_speed + kMargin)) {
    hero.velocity = full_speed;
    travel(world);
    return;
  }
  hero.velocity = with_length(gap, std::max(length(gap) - grapple.stop_short, Fixed{}));
  travel(world);
  if (hero.target.enemy) {
    strike(world);
    return;
  }
  hero.velocity = {full_speed.x, hero.grounded ? Fixed{} : full_speed.y};
  release_pull(world);
}

void release_pull(const World& world) {
  Vec2& velocity = world.hero().velocity;
  const int64_t kept = world.tuning().grapple.kept_percent;
  velocity = {velocity.x * kept / 100, velocity.y * kept / 100};
  set_move(world, Move::kFree);
}

void bash(const World& world) {
  Hero& hero = world.hero();
  const StrikeTuning& tuning = world.tuning().strike;
  const int across = world.state.held.across();
  const int downward =
      across == 0 && world.state.held.downward() == 0 ? -1 : world.state.held.downward();
  hero.velocity = compass(across, downward, tuning.bash_speed);
  world.stop(Timer::kBash);
  world.start(Timer::kSteeringLock, 1);
  Enemy& enemy = world.state.enemies[hero.target.number];
  if (enemy.health == 0) return;
  enemy.velocity = compass(-across, -downward, tuning.push_speed);
  enemy.pushed_ticks = tuning.push_ticks;
  enemy.falling = !world.content.enemies[enemy.kind].flies;
}

}  // namespace reprise::platformer
