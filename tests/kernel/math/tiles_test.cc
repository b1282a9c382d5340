#include "sim/kernel/math/tiles.h"

#include <array>

#include "sim/kernel/math/dice.h"
#include "tests/support/catch.h"

namespace reprise {
namespace {

constexpr uint8_t kLedge = 2;
constexpr std::array<TileKind, 3> kLegend{{{'.', 0}, {'#', kSolidTile}, {'-', kLedge}}};

struct ReadMap {
  TileMap map;
  std::string problems;
};

ReadMap read_text(const std::string& text, int32_t tile_pixels = 16) {
  const std::vector<ContentFile> files{{"map.txt", {text}}};
  ContentReader reader(files);
  ReadMap read{read_tile_map(reader, "map.txt", tile_pixels, kLegend), ""};
  for (const Problem& problem : reader.problems()) read.problems += problem.to_string() + "\n";
  return read;
}

Vec2 pixels(int64_t x, int64_t y) { return {Fixed::whole(x), Fixed::whole(y)}; }

// The plain form of a sweep: a quarter of a pixel at a time, against the box of every tile.
bool creep(const TileMap& map, const std::vector<Cell>& walls, Box& box, Vec2 step, int64_t steps) {
  for (; steps > 0; --steps) {
    const Box next{box.centre + step, box.half};
    if (!map.encloses(next)) return true;
    for (const Cell wall : walls) {
      if (overlap(next, map.box(wall))) return true;
    }
    box = next;
  }
  return false;
}

// A random map of 8 by 8 tiles, and its mirror image.
std::pair<TileMap, TileMap> random_maps(Dice& dice, int32_t tile_pixels) {
  std::string text;
  std::string mirrored;
  for (int row = 0; row < 8; ++row) {
    std::string line;
    for (int column = 0; column < 8; ++column) line += dice.between(0, 7) == 0 ? '#' : '.';
    text += line + "\n";
    mirrored += std::string(line.rbegin(), line.rend()) + "\n";
  }
  return {read_text(text, tile_pixels).map, read_text(mirrored, tile_pixels).map};
}

Vec2 quarters(Dice& dice, int32_t least, int32_t most) {
  const Fixed x = Fixed::ratio(dice.between(least, most), 4);
  return {x, Fixed::ratio(dice.between(least, most), 4)};
}

TEST_CASE("a map is read with its symbols and flags, and is solid outside") {
  const auto [map, problems] = read_text("#..\r\n.-#\r\n\r\n", 32);
  CHECK(problems.empty());
  CHECK(map.columns == 3);
  CHECK(map.rows == 2);
  CHECK(map.symbol({1, 1}) == '-');
  CHECK(map.flags({1, 1}) == kLedge);
  CHECK(!map.solid({1, 0}));
  for (const Cell outside : {Cell{-1, 1}, Cell{3, 0}, Cell{1, -1}, Cell{1, 2}})
    CHECK(map.solid(outside));
  CHECK((map.find("#") == std::vector<Cell>{{0, 0}, {2, 1}}));
  CHECK((map.box({2, 1}).centre == pixels(80, 48)));
  CHECK((map.cell_at(pixels(-1, 32)) == Cell{-1, 1}));
  CHECK(!map.encloses({{Fixed::max(), Fixed::whole(8)}, pixels(4, 4)}));
}

TEST_CASE("every fault of a map is given by line and column") {
  CHECK(read_text("...\n\xC3\xA9.x\n..\n....\n").problems ==
        "map.txt: line 2, column 1: \"\xC3\xA9\" is not a tile; use one of .#-\n"
        "map.txt: line 2, column 3: \"x\" is not a tile; use one of .#-\n"
        "map.txt: line 3, column 3: this row has 2 tiles, and the first has 3\n"
        "map.txt: line 4, column 4: this row has 4 tiles, and the first has 3\n");
  CHECK(read_text("").problems ==
        "map.txt: the map is 0 by 0 tiles; each side must be 1 to 1024\n");
  CHECK(read_text(std::string(1024, '.')).problems.empty());
  const auto [map, problems] = read_text(std::string(1025, '.'));
  CHECK(problems == "map.txt: the map is 1025 by 1 tiles; each side must be 1 to 1024\n");
  CHECK(map.symbols == ".");
}

TEST_CASE("a box stops flush against a wall and slides along it") {
  const TileMap map = read_text("..#.\n..#.\n..#.\n").map;
  Box box{pixels(8, 12), pixels(6, 12)};
  CHECK(!sweep<Axis::kX>(map, box, Fixed::whole(18)));  // Touching is not being stopped.
  CHECK(!overlaps_solid(map, box));
  CHECK(sweep<Axis::kX>(map, box, Fixed{1}));
  const Stopped stopped = slide(map, box, pixels(5, 7));
  CHECK(stopped.x);
  CHECK(!stopped.y);
  CHECK((box.centre == pixels(26, 19)));
}

TEST_CASE("no speed carries a box through a wall or off the map") {
  const TileMap map = read_text("....#....\n").map;
  for (const Fixed speed : {Fixed::whole(200), Fixed::whole(1 << 30), Fixed::max()}) {
    Box box{pixels(8, 8), pixels(1, 1)};
    slide(map, box, {speed, speed});
    CHECK((box.centre == pixels(63, 15)));
    box.centre = pixels(140, 8);
    slide(map, box, {-speed, -speed});
    CHECK((box.centre == pixels(81, 1)));
  }
}

TEST_CASE("a tile that a box is already in does not stop it") {
  const TileMap map = read_text(".\n-\n.\n").map;
  const auto ledge = [&](Cell cell) { return map.flags(cell) == kLedge; };
  Box above{pixels(8, 12), pixels(4, 4)};
  Box within{above.centre + Vec2{{}, Fixed{1}}, above.half};
  CHECK(sweep<Axis::kY>(map, above, Fixed::whole(20), ledge));
  CHECK(!sweep<Axis::kY>(map, within, Fixed::whole(20), ledge));
}

TEST_CASE("a sweep equals creeping, and a mirrored sweep is mirrored") {
  Dice dice(Stream{4, 1});
  int stops = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const int32_t tile_pixels = 4 << (trial % 2);
    const auto [map, mirror] = random_maps(dice, tile_pixels);
    const Box start{quarters(dice, 0, tile_pixels * 32), quarters(dice, 1, 20)};
    const Vec2 move = quarters(dice, -100, 100);
    if (map.encloses(start))
      REQUIRE((flags_under(map, start) == kSolidTile) == overlaps_solid(map, start));
    if (overlaps_solid(map, start)) continue;

    Box swept = start;
    const Stopped stopped = slide(map, swept, move);
    Box crept = start;
    const std::vector<Cell> walls = map.find("#");
    const Vec2 step{Fixed::ratio(move.x.sign(), 4), Fixed::ratio(move.y.sign(), 4)};
    REQUIRE(stopped.x == creep(map, walls, crept, {step.x, {}}, (move.x.abs() * 4).floor()));
    REQUIRE(stopped.y == creep(map, walls, crept, {{}, step.y}, (move.y.abs() * 4).floor()));
    REQUIRE((swept.centre == crept.centre));
    stops += stopped.x ? 1 : 0;

    // The least step either side of a quarter pixel is where rounding would show.
    const Vec2 nudged = move + Vec2{Fixed{dice.between(-1, 1)}, {}};
    Box left = start;
    Box right{{map.edge(8) - start.centre.x, start.centre.y}, start.half};
    const Stopped left_stopped = slide(map, left, nudged);
    REQUIRE(slide(mirror, right, {-nudged.x, nudged.y}).x == left_stopped.x);
    REQUIRE((right.centre == Vec2{map.edge(8) - left.centre.x, left.centre.y}));
  }
  CHECK(stops > 300);
}

}  // namespace
}  // namespace reprise
