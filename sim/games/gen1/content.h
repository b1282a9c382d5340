// The pack of the journey: the dex, and Kanto with all that is in it.
#pragma once

#include "sim/games/gen1/battle.h"

namespace reprise::gen1 {

struct ItemKind {
  static constexpr uint32_t kIndex = 2;
  static constexpr const char* kName = "item";
};
struct AreaKind {
  static constexpr uint32_t kIndex = 3;
  static constexpr const char* kName = "area";
};
struct TrainerKind {
  static constexpr uint32_t kIndex = 4;
  static constexpr const char* kName = "trainer";
};
struct ClassKind {
  static constexpr uint32_t kIndex = 5;
  static constexpr const char* kName = "trainer class";
};
struct OfferKind {
  static constexpr uint32_t kIndex = 6;
  static constexpr const char* kName = "offer";
};
using ItemId = Id<ItemKind>;
using AreaId = Id<AreaKind>;
using TrainerId = Id<TrainerKind>;
using ClassId = Id<ClassKind>;
using OfferId = Id<OfferKind>;

inline constexpr uint32_t kMostMoney = 999'999;
inline constexpr uint32_t kMostCoins = 9'999;
inline constexpr uint32_t kMostOfAnItem = 99;
inline constexpr size_t kHabitatSlots = 10;

struct Wild {
  SpeciesId species;
  uint8_t level = 0;
};
REPRISE_FIELDS(Wild, "A wild Pokemon.", (1, species), (2, level));

// Those up to kMachine are used on a member of the party.
enum class Purpose : uint8_t {
  kHeal,
  kRevive,
  kEther,
  kElixir,
  kPpUp,
  kVitamin,
  kCandy,
  kStone,
  kMachine,
  kBall,
  kStage,
  kSureHit,
  kMist,
  kFocus,
  kDoll,
  kFlute,
  kRepel,
  kRope,
  kRod,
  kShare,
  kFinder,
  kKeepsake,
};
REPRISE_ENUM(Purpose, "What an item is for.", kHeal, kRevive, kEther, kElixir, kPpUp, kVitamin,
             kCandy, kStone, kMachine, kBall, kStage, kSureHit, kMist, kFocus, kDoll, kFlute,
             kRepel, kRope, kRod, kShare, kFinder, kKeepsake);

struct Item {
  ItemId id;
  Purpose purpose = Purpose::kKeepsake;
  uint16_t price = 0;
  bool kept = false;
  uint16_t amount = 0;
  std::vector<Ailment> cures;
  Stat stat = Stat::kHp;
  Stage stage = Stage::kAttack;
  Stone stone = Stone::kNone;
  MoveId move;
  uint8_t roll_max = 0;
  uint8_t hp_factor = 0;
  uint8_t shake_factor = 0;
  std::vector<Wild> catches;
  bool sure = false;
  std::string name;
};
REPRISE_FIELDS(Item, "An item.", (1, id), (2, purpose), (3, price),
               (4, kept, "It is never used up or sold."),
               (5, amount, "HP, percent of HP, PP, stat experience or steps."), (6, cures),
               (7, stat), (8, stage), (9, stone), (10, move), (11, roll_max), (12, hp_factor),
               (13, shake_factor), (14, catches, "What a rod catches, if not the area's own fish."),
               (15, sure, "A ball that always holds, or a rod that always gets a bite."),
               (kDisplay, name));

enum class Skill : uint8_t { kCut, kFly, kSurf, kStrength, kFlash };
REPRISE_ENUM(Skill, "A move's use outside battle.", kCut, kFly, kSurf, kStrength, kFlash);

struct Licence {
  ItemId item;
  Badge badge = Badge::kBoulder;
};
REPRISE_FIELDS(Licence, "What a skill takes.", (1, item), (2, badge));

struct Condition {
  ItemId item;
  TrainerId beaten;
  OfferId taken;
  AreaId visited;
  std::optional<Badge> badge;
  std::optional<Skill> skill;
  uint16_t owned = 0;
};
REPRISE_FIELDS(Condition, "It holds if all that it gives does.", (1, item, "Ever obtained."),
               (2, beaten), (3, taken), (4, visited), (5, badge), (6, skill),
               (7, owned, "Species in the Pokedex."));

struct Gate {
  std::vector<Condition> all;
  std::vector<Condition> any;
  std::vector<Condition> unless;
};
REPRISE_FIELDS(Gate, "When something is open.", (1, all), (2, any, "If given, one must hold."),
               (3, unless, "None may hold."));

enum class Direction : uint8_t { kNorth, kSouth, kEast, kWest, kIn, kOut };
REPRISE_ENUM(Direction, "Which way a path leads.", kNorth, kSouth, kEast, kWest, kIn, kOut);

struct Path {
  AreaId to;
  Direction direction = Direction::kNorth;
  Gate gate;
};
REPRISE_FIELDS(Path, "A way out of an area.", (1, to), (2, direction), (3, gate));

struct Habitat {
  uint8_t rate = 0;
  std::array<Wild, kHabitatSlots> slots;
  Gate gate;
  std::string name;
};
REPRISE_FIELDS(Habitat, "A floor, or a stretch of grass or water.",
               (1, rate, "The chance of a battle at each step, in 256ths."), (2, slots), (3, gate),
               (kDisplay, name));

enum class Terrain : uint8_t { kTown, kRoute, kDungeon, kGym, kLeague, kSafari };
REPRISE_ENUM(Terrain, "A kind of area.", kTown, kRoute, kDungeon, kGym, kLeague, kSafari);

struct Area {
  AreaId id;
  Terrain terrain = Terrain::kRoute;
  uint8_t steps = 0;
  bool heals = false;
  bool dark = false;
  ItemId haunted_without;
  std::vector<Path> paths;
  std::vector<Habitat> habitats;
  std::vector<Wild> fish;
  std::vector<ItemId> shop;
  std::vector<TrainerId> trainers;
  std::vector<OfferId> offers;
  uint64_t step_stream = 0;
  uint64_t battle_stream = 0;
  std::string name;
  std::string description;
  std::string music;
};
REPRISE_FIELDS(Area, "A place.", (1, id), (2, terrain), (3, steps, "Walked on entering it."),
               (4, heals), (5, dark, "The walk is twice as long without Flash."),
               (6, haunted_without, "Without this, its wild Pokemon can only be fled."), (7, paths),
               (8, habitats),
               (9, fish, "What the best rod catches. With none, no rod can be used."), (10, shop),
               (kDerived, trainers), (kDerived, offers), (kDerived, step_stream),
               (kDerived, battle_stream), (kDisplay, name), (kDisplay, description),
               (kDisplay, music));

struct Tactic {
  uint16_t chance = 0;
  ItemId item;
  uint8_t hp_below = 0;
  bool if_ailing = false;
};
REPRISE_FIELDS(Tactic, "What a trainer may do in place of a move.", (1, chance, "In 256ths."),
               (2, item, "With none, it is a switch."),
               (3, hp_below, "Only with less than the maximum HP divided by this."),
               (4, if_ailing));

struct TrainerClass {
  ClassId id;
  uint8_t pay = 0;
  bool spares_the_ailing = false;
  bool sets_up = false;
  bool minds_types = false;
  uint8_t items_each = 0;
  std::vector<Tactic> tactics;
  std::string portrait;
  std::string greeting;
  std::string parting;
};
REPRISE_FIELDS(TrainerClass, "How some trainers fight and talk.", (1, id),
               (2, pay, "Money for each level of the last Pokemon."),
               (3, spares_the_ailing, "Avoids status moves against a foe with an ailment."),
               (4, sets_up, "Favours stat moves and screens on a Pokemon's second turn."),
               (5, minds_types), (6, items_each, "How many items each Pokemon may be given."),
               (7, tactics), (kDisplay, portrait), (kDisplay, greeting), (kDisplay, parting));

struct Member {
  SpeciesId species;
  uint8_t level = 0;
  InlineList<MoveId, kMostMoves> moves;
};
REPRISE_FIELDS(Member, "A trainer's Pokemon.", (1, species), (2, level),
               (3, moves, "If not those that a wild one knows."));

struct Lineup {
  SpeciesId starter;
  InlineList<Member, kTeamSize> members;
};
REPRISE_FIELDS(Lineup, "A trainer's team.", (1, starter, "The player's, that it is meant for."),
               (2, members));

struct Trainer {
  TrainerId id;
  ClassId trainer_class;
  AreaId area;
  Gate gate;
  std::vector<Lineup> lineups;
  std::optional<Badge> badge;
  ItemId reward;
  bool sparring = false;
  std::string name;
};
REPRISE_FIELDS(Trainer, "Someone to beat.", (1, id), (2, trainer_class), (3, area), (4, gate),
               (5, lineups, "The first is used unless another names the player's starter."),
               (6, badge), (7, reward),
               (8, sparring,
                "Fights unasked after an offer is taken. Losing costs nothing and counts."),
               (kDisplay, name));

enum class Source : uint8_t { kPerson, kFind, kHidden, kWild };
REPRISE_ENUM(Source, "Where an offer comes from.", kPerson, kFind, kHidden, kWild);

struct Offer {
  OfferId id;
  Source source = Source::kPerson;
  AreaId area;
  Gate gate;
  ItemId item;
  uint8_t count = 1;
  SpeciesId species;
  uint8_t level = 0;
  uint16_t coins = 0;
  uint16_t price = 0;
  uint16_t coin_price = 0;
  ItemId takes;
  SpeciesId trade_for;
  bool repeats = false;
  bool starter = false;
  bool uncatchable = false;
  std::string name;
  std::string line;
  std::string portrait;
};
REPRISE_FIELDS(Offer,
               "A gift, a find, a trade, a prize, a word of advice or a Pokemon lying in wait.",
               (1, id), (2, source), (3, area), (4, gate), (5, item), (6, count), (7, species),
               (8, level), (9, coins), (10, price), (11, coin_price),
               (12, takes, "An item to hand over."),
               (13, trade_for, "A Pokemon to hand over, whose level the new one has."),
               (14, repeats), (15, starter), (16, uncatchable), (kDisplay, name), (kDisplay, line),
               (kDisplay, portrait));

struct World {
  AreaId start;
  AreaId goal;
  uint32_t money = 0;
  Stats trainer_dvs;
  std::array<uint8_t, kHabitatSlots> slot_weights{};
  EnumArray<Skill, Licence> skills;
  ItemId pokedex;
  ItemId safari_ball;
  uint16_t safari_fee = 0;
  uint8_t safari_balls = 0;
  uint16_t safari_steps = 0;
};
REPRISE_FIELDS(World, "The figures of the whole journey.", (1, start), (2, goal), (3, money),
               (4, trainer_dvs), (5, slot_weights, "Adding up to 256."), (6, skills), (7, pokedex),
               (8, safari_ball), (9, safari_fee), (10, safari_balls), (11, safari_steps));

enum class Topic : uint8_t {
  kArrived,
  kSpoke,
  kGotItem,
  kGotPokemon,
  kGotCoins,
  kBoxed,
  kTraded,
  kHealed,
  kBought,
  kSold,
  kUsedItem,
  kFoundNothing,
  kRepelEnded,
  kSafariEnded,
  kFaintedOfPoison,
  kBlackedOut,
  kAppeared,
  kGhost,
  kChallenged,
  kFoeUsedItem,
  kDisobeyed,
  kGotAway,
  kCouldNotRun,
  kFoeFled,
  kBrokeFree,
  kCaught,
  kThrewBait,
  kThrewRock,
  kBeat,
  kLost,
  kStalemate,
  kGotMoney,
  kGotBadge,
  kGainedExperience,
  kGrew,
  kLearned,
  kEvolved,
  kWithdrew,
  kReleased,
  kChampion,
};
REPRISE_ENUM(Topic, "A kind of thing that happens on the journey.", kArrived, kSpoke, kGotItem,
             kGotPokemon, kGotCoins, kBoxed, kTraded, kHealed, kBought, kSold, kUsedItem,
             kFoundNothing, kRepelEnded, kSafariEnded, kFaintedOfPoison, kBlackedOut, kAppeared,
             kGhost, kChallenged, kFoeUsedItem, kDisobeyed, kGotAway, kCouldNotRun, kFoeFled,
             kBrokeFree, kCaught, kThrewBait, kThrewRock, kBeat, kLost, kStalemate, kGotMoney,
             kGotBadge, kGainedExperience, kGrew, kLearned, kEvolved, kWithdrew, kReleased,
             kChampion);

struct Wording {
  EnumArray<Beat, std::string> battle;
  EnumArray<Topic, std::string> journey;
  std::string ask_player;
  std::string ask_rival;
  std::string nurse;
};
REPRISE_FIELDS(Wording, "The lines that tell of events. An empty one is not shown.", (1, battle),
               (2, journey), (3, ask_player), (4, ask_rival), (5, nurse));

struct Content {
  Catalog catalog;
  Dex dex;
  World world;
  IdMap<ItemKind, Item> items;
  IdMap<AreaKind, Area> areas;
  IdMap<ClassKind, TrainerClass> classes;
  IdMap<TrainerKind, Trainer> trainers;
  IdMap<OfferKind, Offer> offers;
  Wording wording;
};
REPRISE_FIELDS(Content, "A gen1 pack.", (1, catalog), (2, dex), (3, world), (4, items), (5, areas),
               (6, classes), (7, trainers), (8, offers), (kDisplay, wording));

Content load_pack(ContentReader& files);

}  // namespace reprise::gen1
