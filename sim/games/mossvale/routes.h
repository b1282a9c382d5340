// Walking routes over the map, for the bot and the audit. The rules do not use them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/games/mossvale/state.h"

namespace reprise::mossvale {

// The shortest walk from every tile to the nearest of some goals.
class Routes {
 public:
  // The goals are points on the map, which must outlive this.
  Routes(const TileMap& map, std::span<const Vec2> goals);

  [[nodiscard]] bool reaches(Cell cell) const { return steps(cell) != kNoWay; }

  // The neighbour to walk to, never past a corner. A goal, or a tile with no route, gives itself.
  [[nodiscard]] Cell next(Cell from) const;

 private:
  static constexpr int32_t kNoWay = INT32_MAX;

  [[nodiscard]] int32_t steps(Cell cell) const {
    return map_.contains(cell) ? steps_[map_.index(cell)] : kNoWay;
  }

  const TileMap& map_;
  std::vector<int32_t> steps_;  // Along rows and columns.
};

}  // namespace reprise::mossvale
