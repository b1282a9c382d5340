#include "tests/games/platformer/room.h"

namespace reprise::platformer {
namespace {

const Rows kField = under_sky(14, {"...>" + std::string(56, '.'), std::string(60, '#')});
const Rows kLedge = under_sky(8, {".>..........", "###.........", "###.........", "###.........",
                                  "###.........", "###.........", "############"});
const Rows kWall = under_sky(30, {"...>"});  // The map's edge is a wall like any other.

// How far above its present height the hero gets before it next starts to fall.
Fixed rise(Room& room) {
  const Fixed from = room.y();
  room.step();
  room.until([&] { return room.hero().velocity.y >= Fixed{} || room.hero().grounded; });
  return from - (room.y() - room.hero().velocity.y);
}

TEST_CASE("the hero is 12 by 24 pixels, with 100 health and no mana") {
  Room room({"...", ".>.", "###"});
  CHECK(room.hero().health == 100);
  CHECK(room.hero().mana == 0);
  CHECK(room.hero().position == px(24, 32 - 12));
  room.hold({.right = true}, 30);
  CHECK(room.x() == px(48 - 6));
  CHECK(Game::kInfo.ticks_per_second == 60);
}

TEST_CASE("running gains 0.5 a tick on the ground and 0.3125 in the air, up to 2.5") {
  Room room(kField);
  for (const double speed : {0.5, 1.0, 1.5, 2.0, 2.5, 2.5}) {
    room.hold({.right = true});
    CHECK(room.hero().velocity.x == px(speed));
  }
  room.hold({.left = true, .right = true}, 5);
  CHECK(room.hero().velocity.x == px(0));
  room.lift(200);
  room.hold({.left = true}, 7);
  CHECK(room.hero().velocity.x == px(-7 * 0.3125));
  room.step(2);
  CHECK(room.hero().velocity.x == px(-2.5));
}

TEST_CASE("speed above 2.5 fades by 0.1875 on the ground and 0.0625 in the air") {
  const auto after_a_tick = [](double height, const Buttons& buttons) {
    Room room(kField);
    if (height > 0) room.lift(height);
    room.hero().velocity.x = px(5);
    room.hold(buttons);
    return room.hero().velocity.x;
  };
  CHECK(after_a_tick(0, {.right = true}) == px(5 - 0.1875));
  CHECK(after_a_tick(99, {.right = true}) == px(5 - 0.0625));
  CHECK(after_a_tick(0, {}) == px(5 - 0.5));
  CHECK(after_a_tick(99, {}) == px(5 - 0.3125));
}

TEST_CASE("sprint is off until the tuning gives it a speed") {
  Room room(kField);
  room.hold({.right = true, .sprint = true}, 20);
  CHECK(room.hero().velocity.x == px(2.5));
  room.pack->tuning.run.sprint_speed = px(4);
  room.step(20);
  CHECK(room.hero().velocity.x == px(4));
}

TEST_CASE("a full jump rises 69.5 pixels in 25 ticks, hangs for 10, and lands after 47") {
  Room room(kField);
  room.hold({.right = true}, 5);
  const Vec2 from = room.hero().position;
  std::vector<Fixed> speeds;
  room.hold({.right = true, .jump = true}, 0);
  while (speeds.size() < 46) {
    room.step();
    speeds.push_back(room.hero().velocity.y);
    if (speeds.size() == 25) CHECK(from.y - room.y() == px(69.5));
  }
  CHECK(speeds[0] == px(-5.75));
  for (size_t tick = 2; tick <= 44; ++tick) {
    const double gravity = tick <= 22 ? 0.25 : tick <= 32 ? 0.125 : 0.5;
    CHECK(speeds[tick - 1] - speeds[tick - 2] == px(gravity));
  }
  CHECK(speeds[44] == px(7));
  CHECK(speeds[45] == px(7));
  CHECK(room.until_event<Landed>() == 1);
  CHECK(room.hero().position - from == px(117.5, 0));
}

TEST_CASE("a tapped jump rises 25 pixels") {
  Room room(kField);
  room.tap(&Buttons::jump);
  CHECK(rise(room) == px(25));
}

TEST_CASE("a long fall neither hurts nor stuns") {
  Room room(kWall);
  room.lift(400);
  room.until_event<Landed>();
  room.hold({.jump = true});
  CHECK(room.hero().health == 100);
  CHECK(room.count<Jumped>() == 1);
}

TEST_CASE("coyote time lasts 6 ticks, and a jump clears it") {
  Room room(kLedge);
  room.hold({.right = true}, 0);
  room.until([&] { return !room.hero().grounded; });
  const auto jumps_on = [](Room copy, int64_t tick) {
    copy.step(tick - 1);
    copy.tap(&Buttons::jump);
    copy.step();
    return copy.hero().velocity.y == px(-5.75);
  };
  CHECK(jumps_on(room, 6));
  CHECK(!jumps_on(room, 7));
  room.tap(&Buttons::jump);
  room.step();
  CHECK(!jumps_on(room, 1));
}

TEST_CASE("a press of jump is remembered for 6 ticks") {
  Room room(kField);
  room.lift(64);
  const int64_t first_chance = Room(room).until_event<Landed>() + 1;
  for (const int64_t age : {6, 7}) {
    Room copy = room;
    copy.step(first_chance - age);
    copy.tap(&Buttons::jump);
    copy.step(20);
    CHECK(copy.count<Jumped>() == (age == 6 ? 1 : 0));
  }
}

TEST_CASE("a head bump slips round a corner of up to 6 pixels") {
  const auto after_jump = [](Fixed x) {
    Room room({".....", ".....", ".....", "..#..", ".....", ".....", ">....", "#####"});
    room.x() = x;
    room.hold({.jump = true}, 12);
    return room.x();
  };
  CHECK(after_jump(px(32)) == px(26));
  CHECK(after_jump(px(32) + Fixed{1}) == px(32) + Fixed{1});
  CHECK(after_jump(px(48)) == px(54));
  CHECK(after_jump(px(48) - Fixed{1}) == px(48) - Fixed{1});
}

TEST_CASE("a dash steps up a ledge of up to 6 pixels") {
  const auto after_dash = [](Fixed height) {
    Room room(under_sky(4, {">.######", "########"}), owning({Upgrade::kDash}));
    room.lift(0);
    room.y() -= height;
    room.hold({.dash = true}, 8);
    return room.hero().position;
  };
  CHECK(after_dash(px(10)) == px(8 + 64, 64 - 12));
  CHECK(after_dash(px(10) - Fixed{1}).x == px(32 - 6));
}

TEST_CASE("a double jump adds 53 pixels, once, and only with its upgrade") {
  Room room(kField, owning({Upgrade::kDoubleJump}));
  const Fixed floor = room.y();
  room.hold({.jump = true}, 25);
  Room without = room;
  without.state.upgrades = {};
  for (Room* one : {&room, &without}) {
    one->hold({}, 0);
    one->hold({.jump = true});
  }
  CHECK(without.count<Jumped>() == 1);
  CHECK(room.hero().velocity.y == px(-5));
  rise(room);
  CHECK(floor - room.y() == px(69.5 + 53));
  room.hold({}, 0);
  room.hold({.jump = true}, 10);
  CHECK(room.count<Jumped>() == 2);
  room.until_event<Landed>();
  CHECK(!room.hero().double_jump_spent);
}

TEST_CASE("a jump tries the wall, then the ground, then the air") {
  const auto leap = [](double x, uint16_t coyote) {
    Room room(kWall, owning_all());
    room.lift(100);
    room.x() = px(x);
    room.hero().timers[Timer::kCoyote] = coyote;
    room.hold({.jump = true});
    return room.last<Jumped>().leap;
  };
  CHECK(leap(58, 3) == Leap::kWall);
  CHECK(leap(32, 3) == Leap::kGround);
  CHECK(leap(32, 0) == Leap::kDouble);
}

TEST_CASE("holding towards a wall caps a fall at 1.5 and restores the double jump") {
  const auto fallen = [](const Setup& setup, const Buttons& buttons) {
    Room room(kWall, setup);
    room.lift(400);
    room.x() = px(58);
    room.hero().double_jump_spent = true;
    room.hold(buttons, 20);
    return room.hero();
  };
  const Hero slider = fallen(owning({Upgrade::kWallJump}), {.right = true});
  CHECK(slider.velocity.y == px(1.5));
  CHECK(!slider.double_jump_spent);
  CHECK(fallen(owning({Upgrade::kWallJump}), {}).velocity.y == px(7));
  CHECK(fallen({}, {.right = true}).velocity.y == px(7));
}

TEST_CASE("a wall jump reaches 4 pixels, kicks 3 out and 5.25 up, and locks steering for 8 ticks") {
  Room room(kWall, owning({Upgrade::kWallJump}));
  room.lift(100);
  room.x() = px(58 - 4);
  Room too_far = room;
  too_far.x() -= Fixed{1};
  too_far.hold({.jump = true});
  CHECK(too_far.count<Jumped>() == 0);

  room.hold({.right = true, .jump = true});
  CHECK(room.hero().velocity == px(-3, -5.25));
  room.step(7);
  CHECK(room.hero().velocity.x == px(-3));
  room.step();
  CHECK(room.hero().velocity.x == px(-3 + 0.3125));
}

TEST_CASE("one wall gains two and a half tiles a jump, and two walls can be climbed too") {
  Room room(kWall, owning({Upgrade::kWallJump}));
  room.lift(10);
  room.x() = px(58);
  for (const int side : {1, 1, 1, -1, 1}) {
    const Fixed from = room.y();
    const Fixed wall = px(32 + (26 * side));
    const bool same_wall = room.x() == wall;
    room.hold({}, 0);
    room.hold({.left = side == -1, .right = side == 1, .jump = true});
    room.until([&] { return room.x() == wall; });
    CHECK(from - room.y() >= px(40));
    if (same_wall) CHECK(from - room.y() == px(40.625));
  }
}

TEST_CASE("a dash goes four tiles in 8 ticks, level, and only with its upgrade") {
  Room room(kField, owning({Upgrade::kDash}));
  room.lift(100);
  const Vec2 from = room.hero().position;
  room.hold({.dash = true});
  CHECK(room.hero().velocity == px(8, 0));
  room.step(7);
  CHECK(room.hero().position - from == px(64, 0));
  room.hold({.right = true});
  CHECK(room.hero().velocity == px(2.5, 0.5));

  Room without(kField);
  without.hold({.dash = true}, 8);
  CHECK(without.count<Dashed>() == 0);
}

TEST_CASE("a dash cools for 24 ticks from its end, and its press is remembered for 6") {
  Room room(kField, owning({Upgrade::kDash}));
  room.tap(&Buttons::dash);
  room.step(8 + 18);
  Room early = room;
  early.tap(&Buttons::dash);
  early.step(20);
  CHECK(early.count<Dashed>() == 1);
  room.step();
  room.tap(&Buttons::dash);
  CHECK(room.until_event<Dashed>() == 6);
  CHECK(room.tick == Tick{8 + 24 + 1});
}

TEST_CASE("there is one dash for each time in the air") {
  Room room(under_sky(40, {">...........", "############"}), owning({Upgrade::kDash}));
  room.lift(600);
  for (int i = 0; i < 2; ++i) {
    room.tap(&Buttons::dash);
    room.step(40);
  }
  CHECK(room.count<Dashed>() == 1);
  room.until_event<Landed>();
  room.tap(&Buttons::dash);
  CHECK(room.until_event<Dashed>() == 1);
}

TEST_CASE("a jump out of a ground dash keeps a speed of 5") {
  Room room(kField, owning({Upgrade::kDash}));
  room.hold({.right = true, .dash = true}, 7);
  Room late = room;
  room.hold({.right = true, .jump = true});
  CHECK(room.hero().velocity == px(5, -5.75));
  room.step();
  CHECK(room.hero().velocity == px(5 - 0.0625, -5.5));
  late.step();
  late.hold({.right = true, .jump = true});
  CHECK(late.hero().velocity == px(2.5, -5.75));
}

TEST_CASE("the mist dash recharges in 60 ticks") {
  for (const int64_t wait : {59, 60}) {
    Room room(kField, owning_all());
    room.tap(&Buttons::dash);
    room.step(8 + wait);
    CHECK(room.last<Dashed>().mist);
    room.tap(&Buttons::dash);
    CHECK(room.until_event<Dashed>() == 1);
    CHECK(room.last<Dashed>().mist == (wait == 60));
  }
}

TEST_CASE("the mist dash passes blight, but not thorns or walls") {
  const auto dash_at = [](const std::string& obstacle, const Setup& setup) {
    Room room({".." + obstacle + "....", ".>" + obstacle + "....", "########"}, setup);
    room.hold({.dash = true}, 30);
    return std::pair<bool, int>(room.x() > px(64), room.hero().health);
  };
  CHECK(dash_at("%%", owning_all()) == std::pair(true, 100));
  CHECK(dash_at("%%", owning({Upgrade::kDash})) == std::pair(false, 80));
  CHECK(dash_at("^^", owning_all()) == std::pair(false, 80));
  CHECK(dash_at("##", owning_all()) == std::pair(false, 100));
}

TEST_CASE("thorns put the hero back with a run-up, where it waits for a fresh press") {
  for (const Buttons& afresh : {Buttons{}, Buttons{.right = true, .jump = true}}) {
    Room room(under_sky(2, {">.................", "########^^^^^^^^^#"}));
    room.hold({.right = true}, 0);
    room.until_event<Hurt>();
    room.step(300);
    CHECK(room.count<Hurt>() == 1);
    // It last touched the tile before the lip within a step of 112 + 6, and goes 3 tiles back.
    CHECK(room.x() <= px(118 - 48));
    CHECK(room.x() >= px(118 - 48 - 2.5));
    room.hold(afresh, 0);
    room.hold({.right = true}, 0);
    CHECK(room.until_event<Hurt>() < 60);
  }
}

TEST_CASE("the run-up ends at a wall, or at another pit") {
  for (const Rows& rows :
       {Rows{"..#>.......", "######^^^^#"}, Rows{"...>.......", "^^####^^^^#"}}) {
    Room room(under_sky(2, rows));
    room.hold({.right = true}, 0);
    room.until_event<Hurt>();
    room.step(100);
    CHECK(room.count<Hurt>() == 1);
    CHECK(room.hero().grounded);
    CHECK(room.x() >= px(48));
    CHECK(room.x() <= px(86 - 16));
  }
}

TEST_CASE("under rules 1 thorns put the hero back at their edge, immune or not") {
  Room room(under_sky(2, {">.........", "######^^^#"}));
  room.pack->rules_version = 1;
  room.hold({.right = true}, 0);
  room.until_event<Hurt>();
  CHECK(room.x() < px(96 - 6));
  CHECK(room.x() > px(64));
  CHECK(room.until_event<Hurt>() < 60);
  CHECK(room.hero().health == 60);
}

TEST_CASE("a smash pauses for 6 ticks, falls at 12 and recovers for 10") {
  Room room(kField);
  const Fixed floor = room.y();
  room.lift(120);
  room.hold({.down = true, .jump = true}, 6);
  CHECK(floor - room.y() == px(120));
  room.step();
  CHECK(floor - room.y() == px(108));
  CHECK(room.until_event<Landed>() == 9);
  CHECK(room.last<Landed>().smash);
  room.hold({.right = true}, 10);
  CHECK(room.hero().velocity.x == px(0));
  room.step();
  CHECK(room.hero().velocity.x == px(0.5));
}

const Rows kBranches = under_sky(6, {".>....", "====.=", "......", "......", "......", "######"});

TEST_CASE("branches and ledges hold the hero from above and let it up from below") {
  for (const char* platform : {"===", "---"}) {
    Room room(under_sky(4, {platform, "...", ".>.", "###"}), owning_all());
    room.hold({.jump = true}, 60);
    CHECK(room.y() == px(64 - 12));
    CHECK(room.hero().grounded);
  }
}

TEST_CASE("a smash from two tiles breaks a branch for good, and carries on") {
  const auto smash = [](Fixed height, const Setup& setup) {
    Room room(kBranches, setup);
    room.lift(real(height));
    room.hold({.down = true, .jump = true}, 0);
    room.until_event<Landed>();
    return room;
  };
  CHECK(smash(px(32) - Fixed{1}, owning_all()).count<BranchBroken>() == 0);
  CHECK(smash(px(64), {}).count<BranchBroken>() == 0);
  Room room = smash(px(32), owning_all());
  CHECK(room.y() == px(176 - 12));
  CHECK(room.tick == Tick{6 + ((32 + 64) / 12)});
  CHECK(room.state.broken_branches[0]);
  CHECK(!room.state.broken_branches[1]);
  room.hold({}, 10);
  room.hold({.jump = true}, 60);
  CHECK(room.y() == px(176 - 12));
}

TEST_CASE("a full charge breaks a branch, and one tick less does not") {
  const auto broken = [](int64_t charge, const Setup& setup) {
    Room room(kBranches, setup);
    room.hold({.heavy = true}, 18 + charge);
    room.hold({}, 30);
    return room.count<BranchBroken>();
  };
  CHECK(broken(42, owning_all()) == 1);
  CHECK(broken(41, owning_all()) == 0);
  CHECK(broken(42, {}) == 0);
}

}  // namespace
}  // namespace reprise::platformer
