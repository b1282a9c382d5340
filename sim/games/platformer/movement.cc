// The hero's body: running, jumps, walls, the dash and the smash fall.
#include <utility>

#include "sim/games/platformer/rules.h"

namespace reprise::platformer {
namespace {

Fixed approach(Fixed from, Fixed to, Fixed step) {
  return from < to ? std::min(from + step, to) : std::max(from - step, to);
}

bool is_dash(Move move) { return move == Move::kDash || move == Move::kMistDash; }

bool wall_within(const World& world, int side, Fixed distance) {
  Box box = world.body();
  return sweep<Axis::kX>(world.content.map, box, towards(side, distance + kHair));
}

// Shifts a hero that was stopped by a corner to one side of it and moves it the `rest` of its way,
// if the shift is small and the way is then clear.
template <Axis Along, Axis Aside>
bool round_corner(const World& world, int side, Fixed rest) {
  const TileMap& map = world.content.map;
  Box box = world.body();
  const Fixed centre = Aside == Axis::kX ? box.centre.x : box.centre.y;
  const Fixed half = Aside == Axis::kX ? box.half.x : box.half.y;
  const TileRange lines = map.covered(centre, half);
  const Fixed shift = side > 0 ? map.edge(lines.first + 1) - (centre - half)
                               : map.edge(lines.last) - (centre + half);
  if (shift.abs() > world.tuning().body.corner_nudge || sweep<Aside>(map, box, shift) ||
      sweep<Along>(map, box, rest)) {
    return false;
  }
  world.hero().position = box.centre;
  return true;
}

// These three move the hero along one axis, and say whether it was stopped.

bool travel_across(const World& world) {
  Hero& hero = world.hero();
  Box box = world.body();
  const bool stopped = sweep<Axis::kX>(world.content.map, box, hero.velocity.x);
  const Fixed from = std::exchange(hero.position.x, box.centre.x);
  if (!stopped) return false;
  const Fixed rest = from + hero.velocity.x - box.centre.x;
  if (is_dash(hero.move) && round_corner<Axis::kX, Axis::kY>(world, -1, rest)) return false;
  hero.velocity.x = {};
  return true;
}

bool travel_up(const World& world) {
  Hero& hero = world.hero();
  Box box = world.body();
  const bool stopped = sweep<Axis::kY>(world.content.map, box, hero.velocity.y);
  const Fixed from = std::exchange(hero.position.y, box.centre.y);
  if (!stopped) return false;
  const Fixed rest = from + hero.velocity.y - box.centre.y;
  if (hero.move == Move::kFree && (round_corner<Axis::kY, Axis::kX>(world, hero.facing, rest) ||
                                   round_corner<Axis::kY, Axis::kX>(world, -hero.facing, rest))) {
    return false;
  }
  hero.velocity.y = {};
  return true;
}

// It tries a hair further, so that a body which ends flush with a floor is standing on it.
bool travel_down(const World& world) {
  Hero& hero = world.hero();
  Box box = world.body();
  const bool stopped = world.drop(box, hero.velocity.y + kHair);
  hero.position.y = stopped ? box.centre.y : box.centre.y - kHair;
  if (stopped) hero.velocity.y = {};
  return stopped;
}

void set_grounded(const World& world, bool grounded) {
  Hero& hero = world.hero();
  hero.grounded = grounded;
  if (grounded) {
    hero.double_jump_spent = hero.air_dash_spent = hero.jumping = hero.sliding = false;
    world.stop(Timer::kCoyote);
    world.context.emit(Landed{hero.move == Move::kSmashFall});
  } else if (hero.velocity.y >= Fixed{}) {
    world.start_after(Timer::kCoyote, world.tuning().jump.coyote_ticks);
  }
}

void steer(const World& world, int side) {
  Hero& hero = world.hero();
  const RunTuning& run = world.tuning().run;
  const Fixed top = world.state.held.sprint ? std::max(run.speed, run.sprint_speed) : run.speed;
  Fixed rate = hero.grounded ? run.ground_acceleration : run.air_acceleration;
  if (towards(side, hero.velocity.x) > top) rate = hero.grounded ? run.ground_drag : run.air_drag;
  hero.velocity.x = approach(hero.velocity.x, towards(side, top), rate);
  if (side != 0) hero.facing = static_cast<int8_t>(side);
}

void fall(const World& world) {
  Hero& hero = world.hero();
  if (hero.grounded) return;
  const JumpTuning& jump = world.tuning().jump;
  const bool held = world.state.held.jump;
  Fixed gravity = jump.fall_gravity;
  if (held && hero.velocity.y.abs() < jump.hang_speed) {
    gravity = jump.hang_gravity;
  } else if (hero.velocity.y < Fixed{}) {
    gravity = hero.jumping && !held ? jump.released_gravity : jump.rise_gravity;
  }
  hero.velocity.y = std::min(hero.velocity.y + gravity, jump.fall_speed);
  hero.jumping = hero.jumping && hero.velocity.y < Fixed{};
}

void slide_down_wall(const World& world, int side) {
  Hero& hero = world.hero();
  hero.sliding = hero.velocity.y > Fixed{} && side != 0 &&
                 world.state.upgrades[Upgrade::kWallJump] && wall_within(world, side, {});
  if (!hero.sliding) return;
  hero.velocity.y = std::min(hero.velocity.y, world.tuning().wall.slide_speed);
  hero.double_jump_spent = false;
}

void spend_jump(const World& world, Leap leap) {
  world.stop(Timer::kJumpPress);
  world.stop(Timer::kCoyote);
  world.context.emit(Jumped{leap});
}

void launch(const World& world, Leap leap, Fixed speed) {
  world.hero().velocity.y = -speed;
  world.hero().jumping = true;
  spend_jump(world, leap);
}

bool can_leave_ground(const World& world) {
  return world.hero().grounded || world.running(Timer::kCoyote);
}

bool kick_off_wall(const World& world, int side) {
  Hero& hero = world.hero();
  const WallTuning& wall = world.tuning().wall;
  if (!wall_within(world, side, wall.reach)) return false;
  hero.velocity.x = towards(-side, wall.out_speed);
  hero.facing = static_cast<int8_t>(-side);
  hero.double_jump_spent = false;
  world.start(Timer::kSteeringLock, wall.lock_ticks);
  launch(world, Leap::kWall, wall.up_speed);
  return true;
}

// Answers a press of jump, and says whether the hero was launched.
bool jump(const World& world) {
  Hero& hero = world.hero();
  const State& state = world.state;
  if (world.running(Timer::kBash)) {
    bash(world);
    spend_jump(world, Leap::kBash);
    return true;
  }
  if (!hero.grounded && state.held.downward() > 0) {
    set_move(world, Move::kSmashPause);
    hero.smash_top = hero.position.y;
    hero.velocity = {};
    world.stop(Timer::kJumpPress);
    return false;
  }
  if (!hero.grounded && state.upgrades[Upgrade::kWallJump] &&
      (kick_off_wall(world, hero.facing) || kick_off_wall(world, -hero.facing))) {
    return true;
  }
  if (can_leave_ground(world)) {
    launch(world, Leap::kGround, world.tuning().jump.speed);
    return true;
  }
  if (hero.double_jump_spent || !state.upgrades[Upgrade::kDoubleJump]) return false;
  hero.double_jump_spent = true;
  launch(world, Leap::kDouble, world.tuning().jump.double_speed);
  return true;
}

bool begin_dash(const World& world) {
  Hero& hero = world.hero();
  const State& state = world.state;
  if (!state.upgrades[Upgrade::kDash] || world.running(Timer::kDashCooldown) || hero.air_dash_spent)
    return false;
  const bool mist = state.upgrades[Upgrade::kMistDash] && !world.running(Timer::kMistRecharge);
  set_move(world, mist ? Move::kMistDash : Move::kDash);
  if (state.held.across() != 0) hero.facing = static_cast<int8_t>(state.held.across());
  hero.air_dash_spent = !hero.grounded;
  world.stop(Timer::kDashPress);
  world.context.emit(Dashed{mist});
  return true;
}

// Ends a move that has run its course or that a press cuts short. Says whether that launched the
// hero, since there is no gravity on the tick of a launch.
bool finish_move(const World& world) {
  Hero& hero = world.hero();
  const Tuning& tuning = world.tuning();
  const bool jumps = world.running(Timer::kJumpPress);
  const auto after = [&](uint16_t ticks, Move next) {
    if (hero.move_ticks >= ticks) set_move(world, next);
  };
  switch (hero.move) {
    case Move::kDash:
    case Move::kMistDash:
      if (hero.move_ticks >= tuning.dash.ticks) {
        set_move(world, Move::kFree);
        hero.velocity.x = std::clamp(hero.velocity.x, -tuning.run.speed, tuning.run.speed);
        return false;
      }
      if (!jumps || !can_leave_ground(world)) return false;
      hero.velocity.x = towards(hero.facing, tuning.dash.jump_speed);
      launch(world, Leap::kDash, tuning.jump.speed);
      break;
    case Move::kSwing:
      if (!jumps) return false;
      spend_jump(world, Leap::kVine);
      break;
    case Move::kPull:
      // A jump on the way to an enemy is kept for the bash.
      if (jumps && !hero.target.enemy) {
        spend_jump(world, Leap::kVine);
      } else if (!world.running(Timer::kVinePress) && hero.move_ticks < tuning.grapple.pull_ticks) {
        return false;
      }
      release_pull(world);
      break;
    case Move::kSmashPause: after(tuning.smash.pause_ticks, Move::kSmashFall); return false;
    case Move::kSmashRecovery: after(tuning.smash.recovery_ticks, Move::kFree); return false;
    case Move::kStunned: after(tuning.hurt.stun_ticks, Move::kFree); return false;
    default: return false;
  }
  const bool jumping = hero.jumping;
  set_move(world, Move::kFree);
  hero.jumping = jumping;
  world.start(Timer::kSteeringLock, 1);
  return true;
}

// Answers the presses that a free hero can, and says whether it was launched.
bool begin_move(const World& world) {
  if (world.running(Timer::kVinePress) && begin_cast(world)) return false;
  if (world.running(Timer::kDashPress) && begin_dash(world)) return false;
  return world.running(Timer::kJumpPress) && jump(world);
}

void smash_down(const World& world) {
  Hero& hero = world.hero();
  const SmashTuning& smash = world.tuning().smash;
  const Fixed goal = hero.position.y + smash.speed;
  // Each round but the last breaks a branch.
  for (Box box = world.body(); world.drop(box, goal - box.centre.y + kHair);) {
    hero.position = box.centre;
    const Box soles{{box.centre.x, box.centre.y + box.half.y}, {box.half.x, kHair}};
    const bool hard = box.centre.y - hero.smash_top >= world.content.map.edge(smash.break_tiles);
    if (!hard || !break_branches(world, soles)) break;
  }
  hero.velocity = {{}, goal - hero.position.y};
  travel(world);
  if (!hero.grounded) {
    hero.velocity.y = smash.speed;
    return;
  }
  land_smash(world);
  set_move(world, Move::kSmashRecovery);
}

// One tick of any move but the free one.
void carry_on(const World& world) {
  Hero& hero = world.hero();
  if (hero.move_ticks < kLargestFigure) ++hero.move_ticks;
  switch (hero.move) {
    case Move::kDash:
    case Move::kMistDash:
      hero.velocity = {towards(hero.facing, world.tuning().dash.speed), {}};
      travel(world);
      break;
    case Move::kSmashFall: smash_down(world); break;
    case Move::kSwing: swing(world); break;
    case Move::kCast: cast(world); break;
    case Move::kPull: pull(world); break;
    case Move::kStunned:
      steer(world, 0);
      fall(world);
      travel(world);
      break;
    default: break;
  }
}

}  // namespace

void set_move(const World& world, Move move) {
  Hero& hero = world.hero();
  const Tuning& tuning = world.tuning();
  if (is_dash(hero.move)) world.start(Timer::kDashCooldown, tuning.dash.cooldown_ticks);
  if (hero.move == Move::kMistDash)
    world.start(Timer::kMistRecharge, tuning.dash.mist_recharge_ticks);
  if (hero.move == Move::kSwing) world.start(Timer::kRegrab, tuning.swing.regrab_ticks);
  if (hero.move == Move::kPull || (hero.move == Move::kCast && move != Move::kPull))
    world.start_after(Timer::kVineCooldown, tuning.grapple.cooldown_ticks);
  if (move != Move::kSmashFall) hero.smash_top = {};
  hero.swing = {};
  hero.move = move;
  hero.action = Action::kNone;
  hero.move_ticks = hero.action_ticks = hero.charge_ticks = 0;
  hero.jumping = hero.sliding = false;
  world.stop(Timer::kParry);
  world.stop(Timer::kBash);
}

bool travel(const World& world) {
  const bool stopped_across = travel_across(world);
  const bool rising = world.hero().velocity.y < Fixed{};
  const bool stopped = rising ? travel_up(world) : travel_down(world);
  if (const bool grounded = stopped && !rising; grounded != world.hero().grounded)
    set_grounded(world, grounded);
  return stopped_across || stopped;
}

bool break_branches(const World& world, const Box& box) {
  if (!world.state.upgrades[Upgrade::kBranchBreak]) return false;
  bool broke = false;
  any_tile(world.content.map, box, [&](Cell cell) {
    if ((world.content.map.flags(cell) & kBranchTile) == 0 || !world.is_floor(cell)) return false;
    const size_t branch = world.content.number(cell);
    world.state.broken_branches[branch] = broke = true;
    world.context.emit(BranchBroken{static_cast<uint8_t>(branch), cell});
    return false;
  });
  if (broke) drop_enemies(world);
  return broke;
}

void move_hero(const World& world) {
  const Hero& hero = world.hero();
  bool launched = hero.move != Move::kFree && finish_move(world);
  if (hero.move == Move::kFree && !launched) launched = begin_move(world);
  if (hero.move != Move::kFree) {
    carry_on(world);
    return;
  }
  const int side = hero.wary ? 0 : world.state.held.across();
  if (!world.running(Timer::kSteeringLock)) steer(world, side);
  if (!launched) fall(world);
  slide_down_wall(world, side);
  travel(world);
}

}  // namespace reprise::platformer
