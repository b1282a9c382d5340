// Reads the files of a pack. Every figure is bounded here, so that the rules cannot overflow.
#pragma once

#include <map>

#include "sim/games/idle/content.h"
#include "sim/kernel/content/content.h"

namespace reprise::idle {

inline constexpr int64_t kHighestLevel = 1'000;
inline constexpr int64_t kLargestFigure = 1'000'000;  // Stats and hitpoints.
inline constexpr int64_t kLargestQty = 1'000'000'000;
inline constexpr int64_t kLargestValue = 1'000'000'000'000'000;
inline constexpr int64_t kLargestBonus = 100 * kWhole;
inline constexpr int kPlaces = 4;  // Of every decimal but a weight.

// Ids that files refer to but a save never does.
struct MaterialKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "material";
};
struct RarityKind {
  static constexpr uint32_t kIndex = 1;
  static constexpr const char* kName = "rarity";
};
struct ZoneKind {
  static constexpr uint32_t kIndex = 2;
  static constexpr const char* kName = "zone";
};
struct ScratchKind {
  static constexpr uint32_t kIndex = 3;
  static constexpr const char* kName = "id";
};

// A file of activities, and what the rules take its entries to be unless rules.json says otherwise.
struct ActivityList {
  const char* file;
  const char* noun;
  Work work;
  const char* skill = "";
  std::optional<Slot> tool = {};
  bool weighs = false;
};

inline constexpr std::array<ActivityList, 6> kActivityLists = {
    {{"rocks", "rock", Work::kGather, "mining", Slot::kPickaxe},
     {"trees", "tree", Work::kGather, "woodcutting", Slot::kAxe},
     {"waters", "water", Work::kGather, "fishing", Slot::kRod, true},
     {"patches", "patch", Work::kGather, "foraging"},
     {"recipes", "recipe", Work::kCraft},
     {"monsters", "monster", Work::kFight}}};

class Loader {
 public:
  explicit Loader(ContentReader& files) : files_(files) {}

  Content load() &&;

 private:
  template <class Kind>
  struct Entry {
    Id<Kind> id;
    Place place;
  };

  // Defines the ids of a list, and returns those of its entries that have a sound one.
  template <class Kind>
  std::vector<Entry<Kind>> define(Catalog& catalog, const Place& list) {
    const std::vector<Place> places = list.items();
    std::vector<Place> ids;
    ids.reserve(places.size());
    for (const Place& place : places) ids.push_back(place["id"]);
    files_.define_ids<Kind>(catalog, ids);
    std::vector<Entry<Kind>> entries;
    for (const Place& place : places) {
      place.leave_to_client({"name", "icon", "description", "line"});
      if (const Id<Kind> id = catalog.find<Kind>(place["id"].text()))
        entries.push_back({id, place});
    }
    return entries;
  }

  template <class Kind>
  [[nodiscard]] Id<Kind> id(const Place& place) const {
    return place.id<Kind>(content_.catalog);
  }
  template <class Kind>
  [[nodiscard]] Id<Kind> id_or_none(const Place& place) const {
    return place.present() ? id<Kind>(place) : Id<Kind>{};
  }

  static std::string name(const Place& entry);
  static std::vector<Place> some(const Place& list, size_t least, size_t most);
  static Range range(const Place& pair, int64_t least);

  // load.cc: things and what can be done.
  void read_looks();
  void read_tables();
  void read_skills();
  void read_items(std::span<const Entry<ItemKind>> entries);
  void read_activities();
  void read_ambushers();
  [[nodiscard]] Table table(const Place& place) const;
  [[nodiscard]] Table table_or_reference(const Place& place) const;
  [[nodiscard]] std::vector<Stack> stacks(const Place& list) const;
  [[nodiscard]] Item item(const Place& place) const;
  [[nodiscard]] Activity activity(const ActivityList& list, const Place& place) const;
  void read_node(const ActivityList& list, const Place& place, Activity& node) const;
  void read_recipe(const Place& place, Activity& recipe) const;
  void read_monster(const Place& place, Activity& monster) const;

  // load_world.cc: what surrounds them.
  void read_rules();
  void read_gods();
  void read_wares();
  void read_rooms();
  void read_first_steps();
  void read_default_first_steps();
  void read_refunds();
  void read_climbs();
  [[nodiscard]] SkillId role(const Place& place, std::string_view fallback) const;
  [[nodiscard]] Perk perk(const Place& place) const;
  [[nodiscard]] FirstStep first_step(const Entry<StepKind>& entry) const;

  ContentReader& files_;
  Place rules_ = files_.optional("rules.json");
  Content content_;
  Catalog local_;
  IdMap<ZoneKind, int64_t> zone_levels_;
  std::map<std::string, Table> tables_;
  mutable size_t copied_drops_ = 0;
};

}  // namespace reprise::idle
