#include "sim/games/platformer/content.h"

#include <utility>

#include "sim/kernel/schema/names.h"

namespace reprise::platformer {
namespace {

constexpr std::string_view kLevelFile = "level.txt";

// Every number of a described type must be given, and within the bounds that the rules are safe
// for. Only flags may be left out.
void check_figures(const Place& place, const Type& type) {
  if (type.kind == Kind::kBool) return;
  if (!place.present()) {
    place.problem("is missing");
  } else if (type.kind == Kind::kFixed) {
    static_cast<void>(place.fixed({}, kLargestFraction));
  } else if (type.kind == Kind::kUnsigned) {
    static_cast<void>(place.integer(0, kLargestFigure));
  } else if (type.kind == Kind::kList) {
    for (const Place& item : place.items()) check_figures(item, *type.element);
  } else if (type.kind == Kind::kMessage) {
    for (const Field& field : type.fields()) {
      if (field.number != kDerived) check_figures(place[json_name(field.name)], *field.type);
    }
  }
}

void check_between(const Place& place, int64_t least, int64_t most) {
  static_cast<void>(place.integer_or(least, least, most));
}

Vec2 read_half(const Place& body) {
  const Fixed across = Fixed::ratio(body["width"].integer_or(4, 4, 128), 2);
  return {across, Fixed::ratio(body["height"].integer_or(4, 4, 128), 2)};
}

void read_tuning(ContentReader& files, Content& content) {
  const Place top = files.required("tuning.json");
  top.read(content.tuning);
  check_figures(top, kTypeOf<Tuning>);
  content.hero_half = read_half(top["body"]);
  for (const Place& positive : {top["body"]["health"], top["jump"]["bufferTicks"],
                                top["heavy"]["windUpTicks"], top["world"]["capMinutes"]}) {
    check_between(positive, 1, kLargestFigure);
  }
  check_between(top["grapple"]["keptPercent"], 0, 100);
  check_between(top["hurt"]["seedPercent"], 0, 100);
  if (const Place tip = top["grapple"]["tipSpeed"]; tip.present())
    static_cast<void>(tip.fixed(Fixed::whole(1), kLargestFraction));
}

void read_enemy(const Place& place, Content& content) {
  EnemyKind kind;
  place.read(kind, content.catalog);
  check_figures(place, kTypeOf<EnemyKind>);
  kind.half = read_half(place);
  check_between(place["health"], 1, kLargestFigure);
  if (kind.attacks.empty()) place["attacks"].problem("an enemy needs an attack");
  for (const Place& attack : place["attacks"].items())
    check_between(attack["signalTicks"], kLeastSignalTicks, kLargestFigure);
  if (kind.symbol.size() != 1 || kind.symbol[0] < 'a' || kind.symbol[0] > 'z') {
    place["symbol"].problem("must be one lower-case letter");
    return;
  }
  for (const Id<EnemyTag> other : content.enemies.ids()) {
    if (content.enemies[other].symbol == kind.symbol)
      place["symbol"].problem(cat("is taken by ", content.catalog.name(other)));
  }
  if (kind.id) content.enemies[kind.id] = kind;
}

void read_enemies(ContentReader& files, Content& content) {
  const std::vector<Place> places = files.required("enemies.json").items();
  std::vector<Place> ids;
  ids.reserve(places.size());
  for (const Place& place : places) ids.push_back(place["id"]);
  files.define_ids<EnemyTag>(content.catalog, ids);
  content.catalog.fit(content.enemies);
  for (const Place& place : places) read_enemy(place, content);
}

std::vector<TileKind> legend(const Content& content) {
  std::vector<TileKind> kinds{{symbol::kAir, 0},
                              {symbol::kRock, kSolidTile},
                              {symbol::kLedge, kLedgeTile},
                              {symbol::kBranch, kBranchTile},
                              {symbol::kThorns, kThornTile},
                              {symbol::kBlight, kBlightTile},
                              {symbol::kRope, kRopeTile},
                              {symbol::kAnchor, 0},
                              {symbol::kBud, kPrizeTile},
                              {symbol::kShrine, kPrizeTile}};
  for (const char start : symbol::kStarts) kinds.push_back({start, 0});
  for (const char upgrade : symbol::kUpgrades) kinds.push_back({upgrade, kPrizeTile});
  for (const Id<EnemyTag> id : content.enemies.ids()) {
    if (!content.enemies[id].symbol.empty()) kinds.push_back({content.enemies[id].symbol[0], 0});
  }
  return kinds;
}

// Finds and numbers what the map holds.
class Surveyor {
 public:
  Surveyor(ContentReader& files, Content& content)
      : files_(files), content_(content), map_(content.map), level_(content.level) {}

  void survey() {
    find_start();
    level_.numbers.resize(map_.symbols.size());
    for (int32_t row = 0; row < map_.rows; ++row) {
      for (int32_t i = 0; i < map_.columns; ++i)
        visit({level_.facing > 0 ? i : map_.columns - 1 - i, row});
    }
  }

 private:
  void problem(Cell cell, std::string message) {
    files_.problem(kLevelFile, place_in_text(cell), std::move(message));
  }

  void find_start() {
    const std::vector<Cell> starts = map_.find(symbol::kStarts);
    if (starts.empty()) {
      files_.problem(kLevelFile, "", "there is no start; mark one with > or <");
      return;
    }
    if (starts.size() > 1) problem(starts[1], "a second start");
    level_.start = starts[0];
    level_.facing = map_.symbol(starts[0]) == '>' ? 1 : -1;
    check_room(starts[0], content_.hero_half, "the hero");
  }

  void check_room(Cell cell, Vec2 half, std::string_view who) {
    if (any_tile(map_, {content_.standing(cell, half), half},
                 [&](Cell at) { return (map_.flags(at) & (kSolidTile | kHazardTiles)) != 0; })) {
      problem(cell, cat("there is no room here for ", who));
    }
  }

  // Gives a cell the next number, or that of the neighbour which it continues.
  bool number(Cell cell, Cell neighbour, size_t& count, std::string_view what) {
    const bool continues = neighbour != cell && map_.symbol(neighbour) == map_.symbol(cell);
    if (!continues && count == kMostMarks) problem(cell, cat("more than ", kMostMarks, ' ', what));
    level_.numbers[map_.index(cell)] =
        static_cast<uint8_t>(continues ? content_.number(neighbour) : count++);
    return !continues;
  }

  void visit(Cell cell) {
    const Box box = map_.box(cell);
    switch (const char here = map_.symbol(cell)) {
      case symbol::kBranch:
        number(cell, {cell.column - level_.facing, cell.row}, branches_, "branches");
        break;
      case symbol::kBud: number(cell, cell, buds_, "buds"); break;
      case symbol::kRope:
        if (number(cell, {cell.column, cell.row - 1}, ropes_, "hanging vines"))
          level_.pivots.push_back({box.centre.x, map_.edge(cell.row)});
        break;
      case symbol::kAnchor:
        number(cell, cell, anchors_, "anchors");
        level_.anchors.push_back(box.centre);
        break;
      case symbol::kShrine: check_room(cell, content_.hero_half, "the hero to regrow"); break;
      default:
        if (here >= 'a' && here <= 'z') place_enemy(cell, here);
    }
    if (is_footing(cell)) map_.tile_flags[map_.index(cell)] |= kFootingTile;
  }

  void place_enemy(Cell cell, char letter) {
    if (level_.spawns.size() == kMostEnemies) {
      problem(cell, cat("more than ", kMostEnemies, " enemies"));
      return;
    }
    for (const Id<EnemyTag> id : content_.enemies.ids()) {
      const EnemyKind& kind = content_.enemies[id];
      if (!kind.symbol.starts_with(letter)) continue;
      if (kind.boss && std::exchange(has_boss_, true)) problem(cell, "a second boss");
      check_room(cell, kind.half, content_.catalog.name(id));
      level_.spawns.push_back({id, content_.standing(cell, kind.half)});
      return;
    }
  }

  [[nodiscard]] bool is_footing(Cell cell) const {
    for (int32_t column = cell.column - 1; column <= cell.column + 1; ++column) {
      if (!map_.solid({column, cell.row + 1})) return false;
      if ((map_.flags({column, cell.row}) & kHazardTiles) != 0) return false;
    }
    return !map_.solid(cell);
  }

  ContentReader& files_;
  const Content& content_;
  TileMap& map_;
  Level& level_;
  size_t branches_ = 0;
  size_t buds_ = 0;
  size_t ropes_ = 0;
  size_t anchors_ = 0;
  bool has_boss_ = false;
};

}  // namespace

Content read_content(ContentReader& files) {
  Content content;
  content.rules_version = files.rules_version();
  read_tuning(files, content);
  read_enemies(files, content);
  content.map = read_tile_map(files, kLevelFile, kTilePixels, legend(content));
  Surveyor(files, content).survey();
  return content;
}

}  // namespace reprise::platformer
