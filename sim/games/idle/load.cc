// Tables, skills, items and activities.
#include <set>

#include "sim/games/idle/game.h"
#include "sim/games/idle/loader.h"

namespace reprise::idle {
namespace {

constexpr int kWeightPlaces = 6;
constexpr int64_t kLargestWeight = 1'000'000'000'000'000;
constexpr int64_t kLargestXp = 100'000'000 * kWhole;
constexpr int64_t kHeaviestFish = 50'000'000;
constexpr int64_t kMostRolls = 100;
constexpr size_t kMostDrops = 1'000;
constexpr size_t kMostTables = 64;
constexpr int64_t kRareOdds = 400;

enum class ItemClass : uint8_t {
  kResource,
  kGem,
  kWeapon,
  kArmour,
  kTool,
  kConsumable,
  kContainer,
  kMisc,
};
REPRISE_ENUM(ItemClass, "What sort of thing an item is.", kResource, kGem, kWeapon, kArmour, kTool,
             kConsumable, kContainer, kMisc);

void lay_out(Table& table) {
  table.total = table.nothing;
  for (const Drop& drop : table.drops) table.total += drop.weight;
  auto before = static_cast<uint64_t>(table.nothing);
  const auto total = static_cast<uint64_t>(table.total);
  for (Drop& drop : table.drops) {
    drop.from = divide_wide(multiply_wide(before, kDraws) + Wide{0, total - 1}, total);
    drop.rare = drop.weight * kRareOdds <= table.total;
    before += drop.weight;
  }
}

void check_class(const Place& place, const Item& item) {
  const ItemClass kind =
      place["class"].present() ? place["class"].choice<ItemClass>() : ItemClass::kResource;
  const bool gear = kind == ItemClass::kWeapon || kind == ItemClass::kArmour;
  if (item.slot && is_tool_slot(*item.slot) != (kind == ItemClass::kTool)) {
    place["slot"].problem("a tool fits only pickaxe, axe or rod, and nothing else does");
  } else if (item.slot && !is_tool_slot(*item.slot) && !gear) {
    place["slot"].problem("only weapons and armour fit this slot");
  }
  for (const char* key : {"xpBoost", "wear"}) {
    if (!item.slot && place[key].present()) place[key].problem("needs a slot");
  }
  if (item.style != Style::kMelee && item.slot != Slot::kWeapon && item.slot != Slot::kAmmo) {
    place["style"].problem("needs the weapon or ammo slot");
  }
  if (place["procedural"].present() && kind != ItemClass::kWeapon) {
    place["procedural"].problem("is only for weapons");
  }
  if (place["opens"].present() != (kind == ItemClass::kContainer)) {
    place["opens"].problem("every container has this, and nothing else does");
  }
}

void read_stats(const Place& stats, Item& item) {
  const auto figure = [&](const char* key) {
    return stats[key].integer_or(0, -kLargestFigure, kLargestFigure);
  };
  item.attack = figure("attack");
  item.strength = figure("strength");
  item.defence = figure("defence");
  item.speed = figure("speed");
  item.heal = figure("heal");
  item.favour = figure("favour");
  item.gather = stats["gather"].scaled_or(0, 2, -10 * kWhole, kWhole);
}

void read_cycle(const Place& place, Activity& activity) {
  activity.level = place["level"].integer(1, kHighestLevel);
  activity.ticks = place["durationTicks"].integer(1, kLongestCycle);
  const Place success = place["success"];
  const bool sure = activity.work == Work::kCraft && !success.present();
  activity.chance = sure ? kWhole : success["base"].scaled(kPlaces, 0, kWhole);
  activity.chance_per_level = success["perLevel"].scaled_or(0, kPlaces, 0, kLargestBonus);
}

}  // namespace

std::string Loader::name(const Place& entry) {
  const std::string text = entry["name"].text();
  if (text.empty() && entry["name"].present()) entry["name"].problem("is empty");
  return printable(text);
}

std::vector<Place> Loader::some(const Place& list, size_t least, size_t most) {
  std::vector<Place> places = list.items();
  if (places.size() < least || places.size() > most) {
    list.problem(cat("has ", places.size(), " entries; expected ",
                     least == most ? "" : cat(least, " to "), most));
  }
  if (places.size() > most)
    places.erase(places.begin() + static_cast<ptrdiff_t>(most), places.end());
  return places;
}

// Both ends are `least` if it is absent.
Range Loader::range(const Place& pair, int64_t least) {
  const std::vector<Place> ends = pair.present() ? some(pair, 2, 2) : std::vector<Place>{};
  if (ends.size() != 2) return {least, least};
  const int64_t low = ends[0].integer(least, kLargestQty);
  return {low, ends[1].integer(low, kLargestQty)};
}

Table Loader::table(const Place& place) const {
  Table table{place["rolls"].integer_or(1, 1, kMostRolls),
              place["nothingWeight"].scaled_or(0, kWeightPlaces, 0, kLargestWeight)};
  for (const Place& entry : some(place["entries"], 1, kMostDrops)) {
    table.drops.push_back({id<ItemKind>(entry["item"]),
                           entry["weight"].scaled(kWeightPlaces, 1, kLargestWeight),
                           range(entry["quantity"], 1)});
  }
  lay_out(table);
  return table;
}

Table Loader::table_or_reference(const Place& place) const {
  const Place reference = place["$ref"];
  if (!reference.present()) return table(place);
  const std::string wanted = reference.text();
  if (const auto found = tables_.find(wanted); found != tables_.end()) {
    // Each reference is a copy, so a small pack could otherwise ask for gigabytes.
    constexpr size_t kMostCopied = 1'000'000;
    const bool had_room = copied_drops_ <= kMostCopied;
    copied_drops_ = std::min(copied_drops_ + found->second.drops.size(), kMostCopied + 1);
    if (copied_drops_ <= kMostCopied) return found->second;
    if (had_room) reference.problem("the pack's references come to more than 1,000,000 drops");
    return {};
  }
  std::vector<std::string> known;
  known.reserve(tables_.size());
  for (const auto& named : tables_) known.push_back(named.first);
  reference.problem(cat("there is no table ", quote(wanted), suggestion(wanted, known)));
  return {};
}

std::vector<Stack> Loader::stacks(const Place& list) const {
  std::vector<Stack> stacks;
  for (const Place& entry : some(list, 0, kMostTables)) {
    const ItemId item = id<ItemKind>(entry["item"]);
    merge(stacks, item, entry["qty"].integer_or(1, 1, kLargestQty));
  }
  return stacks;
}

void Loader::read_looks() {
  for (const auto& material : define<MaterialKind>(local_, files_.optional("materials.json")))
    material.place.leave_to_client({"palette", "tier"});
  const auto rarities = define<RarityKind>(local_, files_.optional("rarities.json"));
  for (const auto& rarity : rarities) rarity.place.leave_to_client({"rank", "tag"});
  if (rarities.empty()) local_.define(RarityKind::kIndex, {"common"});
  const auto zones = define<ZoneKind>(local_, files_.optional("zones.json"));
  local_.fit(zone_levels_);
  for (const auto& [zone, place] : zones)
    zone_levels_[zone] = place["level"].integer(1, kHighestLevel);
}

void Loader::read_tables() {
  for (const Place& place : files_.optional("drop-tables.json").members()) {
    tables_[std::string(place.key())] = table(place);
  }
}

void Loader::read_skills() {
  const auto entries = define<SkillKind>(content_.catalog, files_.required("skills.json"));
  content_.catalog.fit(content_.skills);
  for (const auto& [skill, place] : entries) {
    content_.skill_order.push_back(skill);
    content_.skills[skill] = {
        name(place), place["listed"].boolean_or(true),
        place["finds"].present() ? table_or_reference(place["finds"]) : Table{}};
  }
}

Item Loader::item(const Place& place) const {
  place.leave_to_client({"badges", "procedural"});
  Item item{.name = name(place), .value = place["value"].integer(0, kLargestValue)};
  if (place["material"].present()) std::ignore = place["material"].id<MaterialKind>(local_);
  if (place["rarity"].present()) std::ignore = place["rarity"].id<RarityKind>(local_);
  if (place["slot"].present()) item.slot = place["slot"].choice<Slot>();
  if (place["style"].present()) item.style = place["style"].choice<Style>();
  if (const Place wear = place["wear"]; wear.present()) {
    item.wear = {id_or_none<SkillKind>(wear["skill"]), wear["level"].integer(1, kHighestLevel)};
  }
  read_stats(place["stats"], item);
  if (place["opens"].present()) item.opens = table_or_reference(place["opens"]);
  if (const Place boost = place["xpBoost"]; boost.present()) {
    item.boost = {PerkKind::kXp, id_or_none<SkillKind>(boost["skill"]),
                  boost["fraction"].scaled(kPlaces, 1, kLargestBonus)};
  }
  if (const Place size = place["size"]; size.present()) {
    item.grams.least = size["min"].integer(1, kHeaviestFish - 1);
    item.grams.most = size["max"].integer(item.grams.least + 1, kHeaviestFish);
    item.bounty = size["bounty"].integer_or(0, 0, kLargestValue);
  }
  const std::string fare_tag = rules_["fareTag"].text_or("coin");
  for (const Place& tag : place["tags"].items()) {
    if (tag.text() == fare_tag) item.fare = true;
    if (tag.text() == "granted") item.granted = true;
  }
  check_class(place, item);
  return item;
}

void Loader::read_items(std::span<const Entry<ItemKind>> entries) {
  content_.catalog.fit(content_.items);
  for (const auto& [id, place] : entries) {
    content_.items[id] = item(place);
    content_.items[id].dice = stream_name("item", content_.catalog.name(id));
  }
}

void Loader::read_node(const ActivityList& list, const Place& place, Activity& node) const {
  read_cycle(place, node);
  const Place given = rules_["roles"][list.file];
  node.skill = role(given, list.skill);
  if (!node.skill && !given.present()) {
    files_.problem(cat(list.file, ".json"), "",
                   cat("needs the skill ", quote(list.skill), ", or another named at roles.",
                       list.file, " in rules.json"));
  }
  node.tool = list.tool;
  node.weighs = list.weighs;
  node.quick = place["quick"].boolean_or(false);
  for (const Place& drop : some(place["drops"], 1, kMostTables)) {
    node.drops.push_back(table_or_reference(drop));
  }
}

void Loader::read_recipe(const Place& place, Activity& recipe) const {
  read_cycle(place, recipe);
  recipe.skill = id<SkillKind>(place["skill"]);
  recipe.category = place["category"].text();
  for (const Place& need : some(place["requires"], 0, kMostTables)) {
    recipe.needs.push_back({id<SkillKind>(need["skill"]), need["level"].integer(1, kHighestLevel)});
    if (recipe.skill && recipe.needs.back().skill == recipe.skill) {
      need.problem("is the recipe's own skill; use level for that");
    }
  }
  recipe.inputs = stacks(place["inputs"]);
  recipe.outputs = stacks(place["outputs"]);
  recipe.fail_outputs = stacks(place["failOutputs"]);
  if (recipe.inputs.empty()) place["inputs"].problem("needs at least one entry");
  if (recipe.outputs.empty() && !recipe.fail_outputs.empty()) {
    place["failOutputs"].problem("needs outputs too");
  }
}

void Loader::read_monster(const Place& place, Activity& monster) const {
  place.leave_to_client({"level"});  // Its zone's level is the one that gates it.
  if (const auto zone = place["zone"].id<ZoneKind>(local_)) monster.level = zone_levels_[zone];
  const Place stats = place["stats"];
  monster.foe = {place["hp"].integer(1, kLargestFigure),
                 stats["attack"].integer(0, kLargestFigure),
                 stats["strength"].integer(0, kLargestFigure),
                 stats["defence"].integer(0, kLargestFigure),
                 stats["speed"].integer(1, kLargestFigure),
                 place["weak"].choice<Style>(),
                 range(place["coins"], 0)};
  for (const Place& drop : some(place["drops"], 0, kMostTables)) {
    monster.drops.push_back(table_or_reference(drop));
  }
  for (const Stack& always : stacks(place["always"])) {
    lay_out(monster.drops.emplace_back(Table{1, 0, {{always.item, 1, {always.qty, always.qty}}}}));
  }
}

Activity Loader::activity(const ActivityList& list, const Place& place) const {
  Activity activity{.name = name(place),
                    .origin = cat(list.noun, '/', place["id"].text()),
                    .work = list.work,
                    .xp = place["xp"].scaled(kPlaces, 0, kLargestXp)};
  if (place["material"].present()) std::ignore = place["material"].id<MaterialKind>(local_);
  switch (list.work) {
    case Work::kGather: read_node(list, place, activity); break;
    case Work::kCraft: read_recipe(place, activity); break;
    case Work::kFight: read_monster(place, activity); break;
  }
  return activity;
}

void Loader::read_activities() {
  std::map<std::string, Activity> all;
  std::vector<std::pair<std::string, Activity>> namesakes;
  for (const ActivityList& list : kActivityLists) {
    const std::string file = cat(list.file, ".json");
    const Place top =
        &list == kActivityLists.data() ? files_.required(file) : files_.optional(file);
    for (const auto& [id, place] : define<ScratchKind>(local_, top)) {
      const std::string own(local_.name(id));
      if (all.contains(own)) {
        namesakes.emplace_back(cat(list.noun, '-', own), activity(list, place));
      } else {
        all.emplace(own, activity(list, place));
      }
    }
  }
  // An id need only be unique in its own file. The first to use it keeps it.
  for (auto& [alias, namesake] : namesakes) {
    while (all.contains(alias)) alias += "-2";
    all.emplace(alias, std::move(namesake));
  }
  if (all.size() > kMostIds) files_.problem("", "", cat("more than ", kMostIds, " activities"));
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const auto& named : all) names.push_back(named.first);
  content_.catalog.define(ActivityKind::kIndex, std::move(names));
  content_.catalog.fit(content_.activities);
  for (const ActivityId id : content_.activities.ids()) {
    const std::string own(content_.catalog.name(id));
    content_.activities[id] = std::move(all[own]);
    content_.activities[id].dice = stream_name("activity", own);
  }
}

void Loader::read_ambushers() {
  constexpr ActivityList kList{"ambushers", "ambusher", Work::kFight};
  const auto entries = define<AmbusherKind>(content_.catalog, files_.optional("ambushers.json"));
  content_.catalog.fit(content_.ambushers);
  std::set<std::string_view> origins;
  for (const ActivityId id : content_.activities.ids())
    origins.insert(content_.activities[id].origin);
  for (const auto& [id, place] : entries) {
    const std::string_view own = content_.catalog.name(id);
    if (origins.contains(cat("monster/", own))) place["id"].problem("a monster has this id too");
    content_.ambusher_order.push_back(id);
    content_.ambushers[id] = activity(kList, place);
    content_.ambushers[id].dice = stream_name("ambusher", own);
  }
}

Content Loader::load() && {
  const auto items = define<ItemKind>(content_.catalog, files_.required("items.json"));
  read_looks();
  read_tables();
  read_skills();
  read_rules();
  read_items(items);
  read_activities();
  read_ambushers();
  read_gods();
  read_wares();
  read_rooms();
  read_first_steps();
  read_refunds();
  read_climbs();
  content_.road_dice = stream_name("road");
  content_.death_dice = stream_name("death");
  content_.rules_version = files_.rules_version();
  return std::move(content_);
}

Content Game::load(ContentReader& files) { return Loader(files).load(); }

}  // namespace reprise::idle
