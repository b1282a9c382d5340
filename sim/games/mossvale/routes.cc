#include "sim/games/mossvale/routes.h"

#include "sim/games/mossvale/rules.h"

namespace reprise::mossvale {

Routes::Routes(const TileMap& map, std::span<const Vec2> goals)
    : map_(map), steps_(map.symbols.size(), kNoWay) {
  std::vector<Cell> queue;
  queue.reserve(steps_.size());
  const auto visit = [&](Cell cell, int32_t count) {
    if (map.solid(cell) || reaches(cell)) return;
    steps_[map.index(cell)] = count;
    queue.push_back(cell);
  };
  for (const Vec2 goal : goals) visit(map.cell_at(goal), 0);
  for (size_t done = 0; done < queue.size();) {
    const Cell cell = queue[done++];
    const int32_t count = steps(cell) + 1;
    visit({cell.column - 1, cell.row}, count);
    visit({cell.column + 1, cell.row}, count);
    visit({cell.column, cell.row - 1}, count);
    visit({cell.column, cell.row + 1}, count);
  }
}

Cell Routes::next(Cell from) const {
  Cell best = from;
  for (const Heading heading : kHeadings.values) {
    const Cell to{from.column + heading.x, from.row + heading.y};
    const bool open = reaches({to.column, from.row}) && reaches({from.column, to.row});
    if (open && steps(to) < steps(best)) best = to;
  }
  return best;
}

std::vector<Problem> Game::audit(const Content& content) {
  std::vector<Problem> problems;
  const Routes routes(content.map, {&content.start, 1});
  const auto must_reach = [&](auto id, Vec2 position) {
    const Cell cell = content.map.cell_at(position);
    if (routes.reaches(cell)) return;
    problems.push_back({"map.txt", place_in_text(cell),
                        cat("there is no way from the start to ", content.catalog.name(id))});
  };
  for (const VillagerId id : content.villagers.ids())
    must_reach(id, content.villagers[id].position);
  for (const EnemyId id : content.enemies.ids()) must_reach(id, content.enemies[id].home);
  bool crystal = false;
  for (const PickupId id : content.pickups.ids()) {
    must_reach(id, content.pickups[id].position);
    crystal = crystal || content.pickups[id].item == Item::kCrystal;
  }
  if (!crystal)
    problems.push_back({"world.json", "pickups", "the quest needs a crystal, and there is none"});
  return problems;
}

}  // namespace reprise::mossvale
