#include "sim/games/mossvale/content.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/games/mossvale/game.h"
#include "sim/kernel/schema/names.h"

namespace reprise::mossvale {
namespace {

constexpr std::string_view kMapFile = "map.txt";
constexpr char kGrass = '.';
constexpr char kStartMarker = '@';

// Grass, flowers, path, tree, wall, building and water.
constexpr std::array<TileKind, 7> kTerrain = {{{kGrass},
                                               {','},
                                               {':'},
                                               {'T', kSolidTile},
                                               {'#', kSolidTile},
                                               {'H', kSolidTile},
                                               {'~', kSolidTile}}};

constexpr size_t kMostRegions = 64;
constexpr size_t kMostVillagers = 16;
constexpr int32_t kMostPoints = 100'000;  // Of health or experience.
constexpr int32_t kLongestTicks = 3600;
constexpr int32_t kLongestCapTicks = 60 * 3600 * 24 * 7;

int32_t whole(const Place& place, int32_t least, int32_t most) {
  return static_cast<int32_t>(place.integer(least, most));
}

int32_t points(const Place& place, int32_t least = 0) { return whole(place, least, kMostPoints); }
int32_t ticks(const Place& place) { return whole(place, 1, kLongestTicks); }
Fixed distance(const Place& place) { return place.fixed({}, Fixed::whole(4096)); }
Fixed speed(const Place& place, Fixed least) { return place.fixed(least, Fixed::whole(kTilePx)); }
// No wider than a tile, so it fits wherever its marker stands.
Fixed half_side(const Place& place) {
  return place.fixed(Fixed::whole(1), Fixed::whole(kTilePx / 2));
}

Tuning read_tuning(const Place& file) {
  Tuning tuning{.hero_half_px = half_side(file["heroHalfPx"]),
                .walk_px_per_tick = speed(file["walkPxPerTick"], Fixed::ratio(1, 8)),
                .talk_px = distance(file["talkPx"]),
                .pickup_px = distance(file["pickupPx"]),
                .attack_px = distance(file["attackPx"]),
                .attack_cooldown_ticks = ticks(file["attackCooldownTicks"]),
                .sweep_ticks = ticks(file["sweepTicks"]),
                .knockback_px = distance(file["knockbackPx"]),
                .base_damage_hp = points(file["baseDamageHp"], 1),
                .damage_per_level_hp = points(file["damagePerLevelHp"]),
                .sight_px = distance(file["sightPx"]),
                .contact_px = distance(file["contactPx"]),
                .enemy_pause_ticks = ticks(file["enemyPauseTicks"]),
                .least_damage_hp = points(file["leastDamageHp"]),
                .start_hp = points(file["startHp"], 1),
                .start_potions = whole(file["startPotions"], 0, kMostCarried),
                .base_max_hp = points(file["baseMaxHp"], 1),
                .max_hp_per_level = points(file["maxHpPerLevel"]),
                .xp_per_level = points(file["xpPerLevel"], 1),
                .potion_hp = points(file["potionHp"], 1),
                .toast_ticks = ticks(file["toastTicks"]),
                .cap_ticks = whole(file["capTicks"], 1, kLongestCapTicks)};
  if (tuning.start_hp > tuning.base_max_hp) file["startHp"].problem("is more than baseMaxHp");
  if (tuning.contact_px > tuning.sight_px) file["contactPx"].problem("is more than sightPx");
  if (tuning.sweep_ticks > tuning.attack_cooldown_ticks)
    file["sweepTicks"].problem("is more than attackCooldownTicks");
  tuning.diagonal_px_per_tick = with_length({Fixed{1}, Fixed{1}}, tuning.walk_px_per_tick).x;
  return tuning;
}

// Notes each member of a described struct, at any depth, that is left out.
void require_members(const Place& place, const Type& type) {
  for (const Field& field : type.fields()) {
    const Place member = place[json_name(field.name)];
    if (!member.present()) {
      member.problem("is missing");
    } else if (field.type->kind == Kind::kMessage) {
      require_members(member, *field.type);
    }
  }
}

// Reads world.json and the map, which refer to each other by markers.
class WorldReader {
 public:
  WorldReader(ContentReader& files, Content& content)
      : files_(files), content_(content), world_(files.required("world.json")) {}

  void read() {
    read_map();
    content_.start = take_marker(kStartMarker, "the hero's start");
    read_list("regions", kMostRegions, content_.regions, &WorldReader::read_region);
    read_list("gear", kMostGear, content_.gear, &WorldReader::read_gear);
    read_list("pickups", kMostPickups, content_.pickups, &WorldReader::read_pickup);
    read_list("enemies", kMostEnemies, content_.enemies, &WorldReader::read_enemy);
    read_list("villagers", kMostVillagers, content_.villagers, &WorldReader::read_villager);
    read_quest(world_["quest"]);
    lay_regions();
  }

 private:
  // The character, or 0 if it cannot be a marker.
  static char marker_of(const Place& entry) {
    const std::string text = entry["marker"].text();
    const bool usable = text.size() == 1 && text[0] > ' ' && text[0] <= '~' &&
                        text[0] != kStartMarker &&
                        std::ranges::count(kTerrain, text[0], &TileKind::symbol) == 0;
    return usable ? text[0] : '\0';
  }

  void read_map() {
    std::vector<TileKind> legend(kTerrain.begin(), kTerrain.end());
    legend.push_back({kStartMarker});
    for (const std::string_view list : {"pickups", "enemies", "villagers"}) {
      for (const Place& entry : world_[list].items()) {
        const char marker = marker_of(entry);
        if (marker == '\0') {
          entry["marker"].problem("must be one ASCII character that is not terrain or @");
        } else if (std::ranges::count(legend, marker, &TileKind::symbol) != 0) {
          entry["marker"].problem(cat("the marker ", marker, " is used twice"));
        } else {
          legend.push_back({marker});
        }
      }
    }
    content_.map = read_tile_map(files_, kMapFile, kTilePx, legend);
  }

  // The middle of the marker's tile, which becomes grass.
  Vec2 take_marker(char marker, std::string_view what) {
    TileMap& map = content_.map;
    const std::vector<Cell> cells = map.find({&marker, 1});
    if (cells.empty()) {
      files_.problem(kMapFile, "", cat("there is no ", marker, " for ", what));
      return {};
    }
    if (cells.size() > 1) {
      files_.problem(kMapFile, place_in_text(cells[1]), cat("a second ", marker, " for ", what));
    }
    map.symbols[map.index(cells[0])] = kGrass;
    return map.box(cells[0]).centre;
  }

  Vec2 position_of(const Place& entry) {
    const char marker = marker_of(entry);
    return marker == '\0' ? Vec2{} : take_marker(marker, entry.path());
  }

  template <class Kind, class T>
  void read_list(std::string_view key, size_t most, IdMap<Kind, T>& map,
                 void (WorldReader::*read_one)(const Place&, T&)) {
    std::vector<Place> entries = world_[key].items();
    if (entries.size() > most) {
      world_[key].problem(cat("has ", entries.size(), " entries; the most is ", most));
      entries.erase(entries.begin() + static_cast<ptrdiff_t>(most), entries.end());
    }
    std::vector<Place> ids;
    ids.reserve(entries.size());
    for (const Place& entry : entries) ids.push_back(entry["id"]);
    files_.define_ids<Kind>(content_.catalog, ids);
    content_.catalog.fit(map);
    for (const Place& entry : entries) {
      const Id<Kind> id = content_.catalog.find<Kind>(entry["id"].text());
      T unnamed;
      (this->*read_one)(entry, id ? map[id] : unnamed);
    }
  }

  void read_region(const Place& entry, Region& region) {
    const TileMap& map = content_.map;
    region.corner = {whole(entry["column"], 0, map.columns - 1),
                     whole(entry["row"], 0, map.rows - 1)};
    region.columns = whole(entry["columns"], 1, map.columns - region.corner.column);
    region.rows = whole(entry["rows"], 1, map.rows - region.corner.row);
    region.name = entry["name"].text();
  }

  void read_gear(const Place& entry, Gear& gear) {
    gear = {entry["slot"].choice<GearSlot>(), points(entry["bonusHp"]),
            entry["startsEquipped"].boolean(), entry["name"].text()};
    if (gear.starts_equipped && std::exchange(slot_filled_[gear.slot], true)) {
      entry["startsEquipped"].problem("other gear starts in that slot");
    }
  }

  void read_pickup(const Place& entry, Pickup& pickup) {
    pickup = {position_of(entry), entry["item"].choice<Item>()};
  }

  void read_enemy(const Place& entry, EnemyType& enemy) {
    enemy = {.home = position_of(entry),
             .hp = points(entry["hp"], 1),
             .xp = points(entry["xp"]),
             .damage_hp = points(entry["damageHp"]),
             .half_px = half_side(entry["halfPx"]),
             .chase_px_per_tick = speed(entry["chasePxPerTick"], {}),
             .name = entry["name"].text()};
    Vec2 slope{Fixed::whole(kChaseSlopes), {}};
    for (Vec2& step : enemy.chase_steps) {
      step = with_length(slope, enemy.chase_px_per_tick);
      slope.y += Fixed::whole(1);
    }
  }

  void read_villager(const Place& entry, Villager& villager) {
    villager = {position_of(entry), entry["name"].text()};
    entry["lines"].read(villager.lines);
    const std::string usual = entry["lines"]["usual"].text();
    std::ranges::replace(villager.lines.values, std::string(), usual);
  }

  void read_quest(const Place& place) {
    const Catalog& catalog = content_.catalog;
    content_.quest = {.giver = place["giver"].id<VillagerKind>(catalog),
                      .guide = place["guide"].id<VillagerKind>(catalog),
                      .guardian = place["guardian"].id<EnemyKind>(catalog),
                      .reward_potions = whole(place["rewardPotions"], 0, kMostCarried),
                      .reward_xp = points(place["rewardXp"])};
  }

  // Gives each tile its region, and names the first tile that has none or two.
  void lay_regions() {
    const TileMap& map = content_.map;
    content_.tile_regions.resize(map.symbols.size());
    for (int32_t i = 0; i < map.rows * map.columns; ++i) {
      const Cell cell{i % map.columns, i / map.columns};
      int owners = 0;
      for (const RegionId id : content_.regions.ids()) {
        const Region& region = content_.regions[id];
        const Cell inner{cell.column - region.corner.column, cell.row - region.corner.row};
        if (inner.column < 0 || inner.column >= region.columns || inner.row < 0 ||
            inner.row >= region.rows)
          continue;
        content_.tile_regions[map.index(cell)] = id;
        ++owners;
      }
      if (owners == 1) continue;
      world_["regions"].problem(cat("the map's ", place_in_text(cell), " is in ", owners,
                                    " regions; every tile must be in one"));
      return;
    }
  }

  ContentReader& files_;
  Content& content_;
  Place world_;
  EnumArray<GearSlot, bool> slot_filled_;
};

}  // namespace

Content Game::load(ContentReader& files) {
  Content content;
  content.tuning = read_tuning(files.required("tuning.json"));
  WorldReader(files, content).read();
  const Place wording = files.required("wording.json");
  wording.read(content.wording);
  require_members(wording, kTypeOf<Wording>);
  return content;
}

}  // namespace reprise::mossvale
