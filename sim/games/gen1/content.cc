#include "sim/games/gen1/content.h"

#include <numeric>

#include "sim/kernel/math/dice.h"

namespace reprise::gen1 {
namespace {

void check_wilds(const Place& list) {
  for (const Place& wild : list.items()) {
    require(wild, "species");
    static_cast<void>(wild["level"].integer(1, kTopLevel));
  }
}

void check_item(const Place& place, const Item& item) {
  require(place, "name");
  require(place, "purpose");
  check_wilds(place["catches"]);
  if (item.purpose == Purpose::kMachine) require(place, "move");
  if (item.purpose == Purpose::kRevive) bound(place, "amount", item.amount, 1, 100);
  if (item.purpose == Purpose::kStone && item.stone == Stone::kNone) {
    place["stone"].problem("must name a stone");
  }
  if (item.purpose == Purpose::kBall && !item.sure) {
    bound(place, "hpFactor", item.hp_factor, 1, 255);
    bound(place, "shakeFactor", item.shake_factor, 1, 255);
  }
}

void check_area(const Place& place, const Area& /*area*/) {
  require(place, "name");
  check_wilds(place["fish"]);
  for (const Place& path : place["paths"].items()) require(path, "to");
  for (const Place& habitat : place["habitats"].items()) {
    require(habitat, "slots");
    check_wilds(habitat["slots"]);
  }
}

void check_trainer(const Place& place, const Trainer& trainer) {
  for (const char* key : {"name", "trainerClass", "area"}) require(place, key);
  if (trainer.lineups.empty()) place["lineups"].problem("needs a team");
  for (const Place& lineup : place["lineups"].items()) {
    if (lineup["members"].items().empty()) lineup["members"].problem("needs a Pokemon");
    check_wilds(lineup["members"]);
  }
}

void check_offer(const Place& place, const Offer& offer) {
  for (const char* key : {"name", "area"}) require(place, key);
  bound(place, "count", offer.count, 1, kMostOfAnItem);
  if (offer.source == Source::kWild || offer.starter || offer.trade_for) require(place, "species");
  if (offer.species && !offer.trade_for) bound(place, "level", offer.level, 1, kTopLevel);
}

void read_world(const Place& file, Content& content) {
  World& world = content.world;
  file.read(world, content.catalog);
  for (const char* key : {"start", "goal", "pokedex", "safariBall"}) require(file, key);
  bound(file, "money", world.money, 0, kMostMoney);
  bound(file, "safariBalls", world.safari_balls, 1, 255);
  bound(file, "safariSteps", world.safari_steps, 1, 9999);
  bound(file, "trainerDvs", std::ranges::max(world.trainer_dvs.values), 0, 15);
  if (std::accumulate(world.slot_weights.begin(), world.slot_weights.end(), 0) != 256) {
    file["slotWeights"].problem("must add up to 256");
  }
  if (std::ranges::count(world.skills.values, ItemId{}, &Licence::item) != 0) {
    file["skills"].problem("needs an item for each skill");
  }
  if (world.safari_ball && content.items[world.safari_ball].purpose != Purpose::kBall) {
    file["safariBall"].problem("is not a ball");
  }
}

void index_areas(Content& content) {
  for (const AreaId id : content.areas.ids()) {
    content.areas[id].step_stream = stream_name("steps", content.catalog.name(id));
    content.areas[id].battle_stream = stream_name("wild-battle", content.catalog.name(id));
  }
  for (const TrainerId id : content.trainers.ids()) {
    if (const AreaId area = content.trainers[id].area) content.areas[area].trainers.push_back(id);
  }
  for (const OfferId id : content.offers.ids()) {
    if (const AreaId area = content.offers[id].area) content.areas[area].offers.push_back(id);
  }
}

}  // namespace

Content load_pack(ContentReader& files) {
  Content content;
  Catalog& catalog = content.catalog;
  content.dex = load_dex(files, "dex/", catalog);
  const auto items = list_entries<ItemKind>(files, "items.json", catalog);
  const auto areas = list_entries<AreaKind>(files, "areas.json", catalog);
  const auto trainers = list_entries<TrainerKind>(files, "trainers.json", catalog);
  const auto classes = list_entries<ClassKind>(files, "classes.json", catalog);
  const auto offers = list_entries<OfferKind>(files, "offers.json", catalog);
  read_entries(items, catalog, content.items, check_item);
  read_entries(areas, catalog, content.areas, check_area);
  read_entries(trainers, catalog, content.trainers, check_trainer);
  read_entries(offers, catalog, content.offers, check_offer);
  read_entries(classes, catalog, content.classes, [](const Place& place, const TrainerClass&) {
    for (const Place& tactic : place["tactics"].items()) {
      static_cast<void>(tactic["chance"].integer(1, 256));
    }
  });
  read_world(files.required("world.json"), content);
  files.required("wording.json").read(content.wording);
  index_areas(content);
  return content;
}

}  // namespace reprise::gen1
