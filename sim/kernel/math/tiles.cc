#include "sim/kernel/math/tiles.h"

#include <bit>

#include "sim/kernel/base/text.h"

namespace reprise {
namespace {

// A row's characters. One that takes several bytes is still one column to an editor.
std::vector<std::string_view> characters(std::string_view line) {
  std::vector<std::string_view> found;
  while (!line.empty()) {
    const std::string_view rest = line;
    if (!take_code_point(line)) break;
    found.push_back(rest.substr(0, rest.size() - line.size()));
  }
  return found;
}

void read_row(ContentReader& files, std::string_view file, std::span<const TileKind> legend,
              std::string_view line, int32_t row, TileMap& map) {
  const std::vector<std::string_view> given = characters(line);
  const size_t width = std::min(given.size(), static_cast<size_t>(map.columns));
  if (given.size() != static_cast<size_t>(map.columns)) {
    files.problem(file, place_in_text({static_cast<int32_t>(width), row}),
                  cat("this row has ", given.size(), " tiles, and the first has ", map.columns));
  }
  for (size_t column = 0; column < width; ++column) {
    const Cell cell{static_cast<int32_t>(column), row};
    const auto kind = std::ranges::find(legend, given[column][0], &TileKind::symbol);
    if (kind == legend.end()) {
      std::string known;
      for (const TileKind& one : legend) known += one.symbol;
      files.problem(file, place_in_text(cell),
                    cat(quote(given[column]), " is not a tile; use one of ", known));
      continue;
    }
    map.symbols[map.index(cell)] = kind->symbol;
    map.tile_flags[map.index(cell)] = kind->flags;
  }
}

}  // namespace

std::vector<Cell> TileMap::find(std::string_view wanted) const {
  std::vector<Cell> cells;
  for (int32_t row = 0; row < rows; ++row) {
    for (int32_t column = 0; column < columns; ++column) {
      if (wanted.find(symbol({column, row})) != std::string_view::npos)
        cells.push_back({column, row});
    }
  }
  return cells;
}

bool TileMap::encloses(const Box& box) const {
  const Vec2 least = box.centre - box.half;
  const Vec2 most = box.centre + box.half;
  return least.x >= Fixed{} && least.y >= Fixed{} && most.x <= edge(columns) &&
         most.y <= edge(rows);
}

std::string place_in_text(Cell cell) {
  return cat("line ", cell.row + 1, ", column ", cell.column + 1);
}

TileMap read_tile_map(ContentReader& files, std::string_view file, int32_t tile_pixels,
                      std::span<const TileKind> legend) {
  constexpr size_t kLargestText = size_t{2} << 20U;
  std::string text = files.text(file);
  if (text.size() > kLargestText) {
    files.problem(file, "", "the map is larger than 2 MiB");
    text.clear();
  }
  std::vector<std::string_view> lines = split_lines(text);
  // Blanks that an editor left at the end of a row, unless a blank is a tile.
  if (std::ranges::find(legend, ' ', &TileKind::symbol) == legend.end()) {
    for (std::string_view& line : lines) line = line.substr(0, line.find_last_not_of(" \t") + 1);
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  if (!lines.empty() && lines[0].empty()) files.problem(file, "", "line 1 is blank");
  const size_t width = lines.empty() ? 0 : characters(lines[0]).size();
  if (width == 0 || std::max(width, lines.size()) > size_t{TileMap::kLongestSide}) {
    files.problem(file, "",
                  cat("the map is ", width, " by ", lines.size(), " tiles; each side must be 1 to ",
                      TileMap::kLongestSide));
    lines.clear();
  }
  TileMap map;
  map.columns = lines.empty() ? 1 : static_cast<int32_t>(width);
  map.rows = lines.empty() ? 1 : static_cast<int32_t>(lines.size());
  map.size_log2 = static_cast<uint32_t>(std::countr_zero(static_cast<uint32_t>(tile_pixels)));
  map.symbols.assign(map.index({0, map.rows}), legend[0].symbol);
  map.tile_flags.assign(map.symbols.size(), legend[0].flags);
  for (size_t row = 0; row < lines.size(); ++row)
    read_row(files, file, legend, lines[row], static_cast<int32_t>(row), map);
  return map;
}

}  // namespace reprise
