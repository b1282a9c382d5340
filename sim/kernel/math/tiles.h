// Maps of square tiles, read from text, and boxes swept through them.
//
// A box is open: one that touches a tile's edge does not overlap it. With that, and no rounding
// anywhere, a mirrored map and move give exactly the mirrored result. A sweep looks at every line
// of tiles that the box would enter, so no speed carries it through a wall.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/inlining.h"
#include "sim/kernel/content/content.h"
#include "sim/kernel/math/vec2.h"

namespace reprise {

// In pixels. The functions here take boxes within 2^28 pixels of the map, whose halves are above 0.
struct Box {
  Vec2 centre;
  Vec2 half;
};
REPRISE_FIELDS(Box, "An upright rectangle, in pixels.", (1, centre),
               (2, half, "Half its width and half its height."));

constexpr bool overlap(const Box& a, const Box& b) {
  return magnitude(a.centre.x.raw - b.centre.x.raw) < magnitude(a.half.x.raw + b.half.x.raw) &&
         magnitude(a.centre.y.raw - b.centre.y.raw) < magnitude(a.half.y.raw + b.half.y.raw);
}

struct Cell {
  int32_t column = 0;
  int32_t row = 0;

  friend constexpr bool operator==(Cell, Cell) = default;
};
REPRISE_FIELDS(Cell, "A tile's place, from 0 at the top left.", (1, column), (2, row));

// Rows or columns from `first` to `last`, both included.
struct TileRange {
  int32_t first = 0;
  int32_t last = 0;
};

// The one flag that the kernel knows. The other seven bits are the game's.
inline constexpr uint8_t kSolidTile = 1;

// What one character of a map's text stands for.
struct TileKind {
  char symbol = ' ';
  uint8_t flags = 0;
};

struct TileMap {
  static constexpr int32_t kLongestSide = 1024;  // In tiles.

  int32_t columns = 0;
  int32_t rows = 0;
  uint32_t size_log2 = 0;
  std::string symbols;
  std::vector<uint8_t> tile_flags;

  [[nodiscard]] bool contains(Cell cell) const {
    return static_cast<uint32_t>(cell.column) < static_cast<uint32_t>(columns) &&
           static_cast<uint32_t>(cell.row) < static_cast<uint32_t>(rows);
  }
  // Of a cell that the map contains.
  [[nodiscard]] size_t index(Cell cell) const {
    return static_cast<size_t>(cell.row) * static_cast<size_t>(columns) +
           static_cast<size_t>(cell.column);
  }
  // Everything outside the map is solid, and its symbol is '\0'.
  [[nodiscard]] uint8_t flags(Cell cell) const {
    return contains(cell) ? tile_flags[index(cell)] : kSolidTile;
  }
  [[nodiscard]] bool solid(Cell cell) const { return (flags(cell) & kSolidTile) != 0; }
  [[nodiscard]] char symbol(Cell cell) const {
    return contains(cell) ? symbols[index(cell)] : '\0';
  }
  // Every cell that holds one of these symbols, in reading order.
  [[nodiscard]] std::vector<Cell> find(std::string_view wanted) const;

  // The left of a column, or the top of a row.
  [[nodiscard]] Fixed edge(int32_t line) const { return {line * (Fixed::kOne << size_log2)}; }
  [[nodiscard]] Box box(Cell cell) const {
    const Fixed half{edge(1).raw / 2};
    return {{{edge(cell.column).raw + half.raw}, {edge(cell.row).raw + half.raw}}, {half, half}};
  }
  // A point on an edge belongs to the tile right of it or below it, which is not symmetric.
  [[nodiscard]] int32_t line_at(Fixed at) const {
    return static_cast<int32_t>(at.raw >> (32U + size_log2));
  }
  [[nodiscard]] Cell cell_at(Vec2 point) const { return {line_at(point.x), line_at(point.y)}; }
  // The lines that a box overlaps along one axis.
  [[nodiscard]] TileRange covered(Fixed centre, Fixed half) const {
    return {line_at({centre.raw - half.raw}), line_at({centre.raw + half.raw - 1})};
  }
  // Whether a box, which may be anywhere at all, lies wholly on the map.
  [[nodiscard]] bool encloses(const Box& box) const;
};
REPRISE_FIELDS(TileMap, "A map of square tiles.", (1, columns), (2, rows),
               (3, size_log2, "A tile's side is 2 to this power, in pixels."),
               (4, symbols, "One character a tile, row by row."), (kDerived, tile_flags));

// Reads a map with one line a row and one character a tile; blank lines may end it. `tile_pixels`
// is a power of two. Whatever is wrong, the result has at least one tile, and a tile that could not
// be read is the legend's first.
TileMap read_tile_map(ContentReader& files, std::string_view file, int32_t tile_pixels,
                      std::span<const TileKind> legend);

// "line 3, column 7", as an editor counts, for the path of a problem.
std::string place_in_text(Cell cell);

// Whether `test(Cell)` holds for any tile that the box overlaps, on the map or off it.
template <class Test>
bool any_tile(const TileMap& map, const Box& box, Test test) {
  const TileRange columns = map.covered(box.centre.x, box.half.x);
  const TileRange rows = map.covered(box.centre.y, box.half.y);
  for (int32_t row = rows.first; row <= rows.last; ++row) {
    for (int32_t column = columns.first; column <= columns.last; ++column) {
      if (test(Cell{column, row})) return true;
    }
  }
  return false;
}

// All the flags of the tiles that a box overlaps. The map must enclose the box.
inline uint8_t flags_under(const TileMap& map, const Box& box) {
  const TileRange columns = map.covered(box.centre.x, box.half.x);
  const TileRange rows = map.covered(box.centre.y, box.half.y);
  uint8_t flags = 0;
  for (int32_t row = rows.first; row <= rows.last; ++row) {
    // The ends come first, since most boxes have nothing between them to loop over.
    const uint8_t* line = &map.tile_flags[map.index({0, row})];
    flags |= static_cast<uint8_t>(line[columns.first] | line[columns.last]);
    for (int32_t column = columns.first + 1; column < columns.last; ++column) flags |= line[column];
  }
  return flags;
}

inline bool overlaps_solid(const TileMap& map, const Box& box) {
  return any_tile(map, box, [&](Cell cell) { return map.solid(cell); });
}

enum class Axis : uint8_t { kX, kY };

namespace detail {

// The furthest line that a front of tiles can reach on its way from `line` to `goal`.
template <Axis Along, class Blocks>
int32_t last_open_line(const TileMap& map, TileRange front, int32_t line, int32_t goal,
                       Blocks blocks) {
  for (const int32_t step = goal > line ? 1 : -1; line != goal; line += step) {
    for (int32_t i = front.first; i <= front.last; ++i) {
      const Cell cell = Along == Axis::kX ? Cell{line + step, i} : Cell{i, line + step};
      if (!map.contains(cell) || blocks(cell)) return line;
    }
  }
  return goal;
}

}  // namespace detail

// Moves a box along one axis by `distance`, or until it is flush against a tile for which
// `blocks(Cell)` holds, and says whether it was stopped short. The map's edge always stops it, and
// `blocks` is asked only about cells on the map. Tiles that the box overlaps already do not count,
// so a tile that blocks only downward sweeps is a one-way platform.
//
// Most moves enter no new tile, and that much is always inlined.
template <Axis Along, class Blocks>
REPRISE_INLINE_FOR_SPEED bool sweep(const TileMap& map, Box& box, Fixed distance, Blocks blocks) {
  constexpr int64_t kFarthest = Fixed::kOne << 29U;
  Fixed& centre = Along == Axis::kX ? box.centre.x : box.centre.y;
  const int64_t half = (Along == Axis::kX ? box.half.x : box.half.y).raw;
  const int64_t move = std::clamp(distance.raw, -kFarthest, kFarthest);
  // The box's last unit on the side that leads. A mask, since a branch here is often mispredicted.
  const int64_t front = centre.raw - half + (-int64_t{move > 0} & ((2 * half) - 1));
  const int32_t line = map.line_at({front});
  if (const int32_t goal = map.line_at({front + move}); goal != line) {
    const TileRange side = Along == Axis::kX ? map.covered(box.centre.y, box.half.y)
                                             : map.covered(box.centre.x, box.half.x);
    const int32_t reached = detail::last_open_line<Along>(map, side, line, goal, blocks);
    if (reached != goal) {
      centre.raw = move > 0 ? map.edge(reached + 1).raw - half : map.edge(reached).raw + half;
      return true;
    }
  }
  centre.raw += move;
  return false;
}

// The same against solid tiles.
template <Axis Along>
REPRISE_INLINE_FOR_SPEED bool sweep(const TileMap& map, Box& box, Fixed distance) {
  return sweep<Along>(map, box, distance, [&](Cell cell) { return map.solid(cell); });
}

struct Stopped {
  bool x = false;
  bool y = false;
};

// Sweeps across and then up or down, so a box that meets a wall slides along it.
inline Stopped slide(const TileMap& map, Box& box, Vec2 move) {
  Stopped stopped;
  stopped.x = sweep<Axis::kX>(map, box, move.x);
  stopped.y = sweep<Axis::kY>(map, box, move.y);
  return stopped;
}

}  // namespace reprise
