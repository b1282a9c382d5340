#include <cmath>
#include <numbers>

#include "tests/games/platformer/room.h"

namespace reprise::platformer {
namespace {

// The hero in mid-air at the centre of tile (10, 10) of an empty room, with things placed by
// column and row.
struct Placed {
  char symbol;
  size_t column, row;
};
Room in_the_air(std::initializer_list<Placed> things, const Setup& setup = owning_all()) {
  Rows rows(40, std::string(24, '.'));
  rows[10][10] = '>';
  for (const Placed& thing : things) rows[thing.row][thing.column] = thing.symbol;
  Room room(rows, setup);
  room.hero().position = px(168, 168);
  return room;
}

// The number of what a cast locks on to, plus 100 for an enemy, or -1.
int target_of(Room room, Buttons aim = {}) {
  aim.vine = true;
  room.hold(aim);
  if (room.count<VineCast>() == 0) return -1;
  const Target target = room.last<VineCast>().target;
  return target.number + (target.enemy ? 100 : 0);
}

TEST_CASE("the vine needs its upgrade, and reaches 7 tiles") {
  CHECK(target_of(in_the_air({{'@', 17, 10}}, {})) == -1);
  Room room = in_the_air({{'@', 17, 10}});
  CHECK(target_of(room) == 0);
  room.x() -= Fixed{1};
  CHECK(target_of(room) == -1);
  room.x() -= Fixed::whole(88);  // 200 pixels, whose square is past 16 whole bits.
  CHECK(target_of(room) == -1);
}

TEST_CASE("the vine locks on within 45 degrees of an eight-way aim") {
  Room room = in_the_air({{'@', 14, 6}});
  CHECK(target_of(room) == 0);
  CHECK(target_of(room, {.up = true}) == 0);
  CHECK(target_of(room, {.left = true, .up = true}) == -1);
  room.x() += Fixed{1};
  CHECK(target_of(room) == -1);
  CHECK(target_of(room, {.up = true}) == 0);

  Room level = in_the_air({{'@', 14, 10}});
  CHECK(target_of(level, {.right = true, .up = true}) == 0);
  level.y() -= Fixed{1};
  CHECK(target_of(level, {.right = true, .up = true}) == -1);
  CHECK(target_of(level, {.right = true, .down = true}) == 0);
}

TEST_CASE("the vine takes the nearest target in sight, and of two as near the lower number") {
  CHECK(target_of(in_the_air({{'@', 16, 9}, {'@', 14, 12}})) == 1);
  CHECK(target_of(in_the_air({{'@', 16, 9}, {'@', 14, 12}, {'#', 13, 11}})) == 0);
  CHECK(target_of(in_the_air({{'@', 14, 8}, {'@', 14, 12}})) == 0);
  CHECK(target_of(in_the_air({{'@', 14, 6}, {'#', 12, 7}, {'#', 13, 8}})) == -1);
}

TEST_CASE("the tip flies at 16, the pull at 8, and it stops 12 short with 75% of its speed") {
  Room room = in_the_air({{'@', 17, 10}});
  room.hero().double_jump_spent = true;
  room.hold({.vine = true}, 6);
  CHECK(room.hero().move == Move::kCast);
  CHECK(*scene(*room.content, {}, room.saved())->vine_end == px(168 + 96, 168));
  room.step();
  CHECK(room.hero().move == Move::kPull);
  CHECK(room.x() == px(168));
  room.step();
  CHECK(room.x() == px(168 + 8));
  CHECK(room.until([&] { return room.hero().move == Move::kFree; }) == 12);
  CHECK(room.hero().position == px(168 + 112 - 12, 168));
  CHECK(room.hero().velocity == px(6, 0));
  CHECK(!room.hero().double_jump_spent);
  CHECK(room.hero().mana == 0);
}

TEST_CASE("letting go early keeps 75% too") {
  for (bool Buttons::* button : {&Buttons::jump, &Buttons::vine}) {
    Room room = in_the_air({{'@', 10, 3}});
    room.hold({.up = true}, 0);
    room.tap(&Buttons::vine);
    room.step(10);
    room.tap(button);
    room.step();
    CHECK(room.hero().velocity == px(0, -6));
    CHECK(room.hero().move == Move::kFree);
  }
}

TEST_CASE("the vine cools for 20 ticks") {
  Room room = in_the_air({{'@', 10, 6}});
  room.hold({.up = true, .vine = true});
  room.until([&] { return room.hero().move == Move::kFree; });
  room.hold({}, 19);
  for (const size_t casts : {1U, 2U}) {
    room.hold({.down = true}, 0);
    room.tap(&Buttons::vine);
    room.step();
    CHECK(room.count<VineCast>() == casts);
  }
}

TEST_CASE("a pull that cannot arrive ends after 45 ticks") {
  Room room = in_the_air({{'@', 10, 16}, {'-', 10, 13}});
  room.hold({.down = true, .vine = true});
  room.until([&] { return room.hero().move == Move::kPull; });
  room.step(45);
  CHECK(room.hero().move == Move::kPull);
  room.step();
  CHECK(room.hero().move == Move::kFree);
}

Room before_a_flier() {
  Room room = in_the_air({{'f', 15, 10}});
  room.y() = room.enemy().position.y;
  room.hero().mana = 20;
  return room;
}

TEST_CASE("a strike costs 20 mana, and deals 5 with the tip and 20 on arriving") {
  Room room = before_a_flier();
  CHECK(target_of(room) == 100);
  Room poor = room;
  poor.hero().mana = 19;
  CHECK(target_of(poor) == -1);

  room.hold({.vine = true}, 0);
  CHECK(room.until_event<EnemyHit>() == 80 / 16);
  CHECK(room.enemy().health == 995);
  room.until_event<EnemyHit>();
  CHECK(room.enemy().health == 975);
  CHECK(room.enemy().position.x - room.x() == px(12));
  CHECK(room.hero().mana == 0);
}

TEST_CASE("a tip that slays its target pulls nobody") {
  Room room = before_a_flier();
  room.enemy().health = 5;
  room.hold({.vine = true}, 20);
  CHECK(room.x() == px(168));
  CHECK(room.count<EnemyHit>() == 1);
}

TEST_CASE("a jump within 8 ticks of arriving is a bash") {
  Room arrived = before_a_flier();
  arrived.hold({.vine = true}, 0);
  arrived.until([&] { return arrived.count<EnemyHit>() == 2; });
  for (const int64_t tick : {8, 9}) {
    Room room = arrived;
    room.step(tick - 1);
    room.hold({.jump = true});
    CHECK(room.last<Jumped>().leap == (tick == 8 ? Leap::kBash : Leap::kDouble));
  }
  for (int way = 0; way < 9; ++way) {
    const int across = (way % 3) - 1;
    const int down = (way / 3) - 1;
    Room room = arrived;
    room.hold({across == -1, across == 1, down == -1, down == 1, true});
    const double size = std::hypot(across, down);
    const double x = size == 0 ? 0 : across / size;
    const double y = size == 0 ? -1 : down / size;
    CHECK(real(room.hero().velocity.x) == Approx(7 * x));
    CHECK(real(room.hero().velocity.y) == Approx(7 * y));
    const Vec2 pushed = room.enemy().position - arrived.enemy().position;
    CHECK(real(pushed.x) == Approx(-4 * x));
    CHECK(real(pushed.y) == Approx(-4 * y));
  }
}

// Hanging at rest 96 pixels under the pivot, which is at (168, 64).
Room on_a_rope() {
  Rows rows(30, std::string(24, '.'));
  for (size_t row = 4; row <= 10; ++row) rows[row][10] = '|';
  rows[29][0] = '>';
  Room room(rows);
  room.hero().position = px(168, 160 - 0.5);
  room.hero().grounded = false;
  room.hero().double_jump_spent = true;
  return room;
}

TEST_CASE("a hanging vine is grabbed by holding up, with no upgrade") {
  Room room = on_a_rope();
  Room passing = room;
  passing.step();
  CHECK(passing.hero().move == Move::kFree);
  room.hold({.up = true}, 100);
  CHECK(room.hero().move == Move::kSwing);
  CHECK(room.hero().position == px(168, 160));
  CHECK(!room.hero().double_jump_spent);
}

TEST_CASE("a swing has the period and the height of a pendulum") {
  Room room = on_a_rope();
  room.hold({.up = true});
  room.hero().swing.speed = px(1);
  Fixed highest = room.y();
  const auto crossed = [&](int side) {
    highest = std::min(highest, room.y());
    CHECK(real(length(room.hero().position - px(168, 64))) == Approx(96).margin(1e-6));
    return room.hero().swing.angle.sign() == side;
  };
  const Tick from = room.tick;
  for (const int side : {1, -1, 1}) room.until([&] { return crossed(side); });
  const double period = 2 * std::numbers::pi * std::sqrt(96 / 0.25);
  CHECK(static_cast<double>((room.tick - from).count) == Approx(period).margin(1.5));
  CHECK(160 - real(highest) == Approx(1 / (2 * 0.25)).margin(0.01));
}

TEST_CASE("letting go of a swing keeps its speed, and the next grab waits 20 ticks") {
  Room room = on_a_rope();
  room.hold({.up = true});
  room.hold({.right = true}, 30);
  const Vec2 velocity = room.hero().velocity;
  CHECK(velocity.x > px(1));
  room.hold({.up = true, .jump = true});
  CHECK(room.hero().velocity == velocity);
  CHECK(room.last<Jumped>().leap == Leap::kVine);
  CHECK(room.until([&] {
    room.hero().position = px(168, 140);
    return room.hero().move == Move::kSwing;
  }) == 20);
}

}  // namespace
}  // namespace reprise::platformer
