// The part of the pack that a battle needs: types, moves and species.
#pragma once

#include "sim/kernel/base/result.h"
#include "sim/kernel/content/content.h"

namespace reprise::gen1 {

struct SpeciesKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "species";
};
struct MoveKind {
  static constexpr uint32_t kIndex = 1;
  static constexpr const char* kName = "move";
};
using SpeciesId = Id<SpeciesKind>;
using MoveId = Id<MoveKind>;

inline constexpr int kTopLevel = 100;
inline constexpr size_t kMostMoves = 4;

enum class Element : uint8_t {
  kNormal,
  kFighting,
  kFlying,
  kPoison,
  kGround,
  kRock,
  kBug,
  kGhost,
  kFire,
  kWater,
  kGrass,
  kElectric,
  kPsychic,
  kIce,
  kDragon,
};
REPRISE_ENUM(Element, "The type of a move or a species.", kNormal, kFighting, kFlying, kPoison,
             kGround, kRock, kBug, kGhost, kFire, kWater, kGrass, kElectric, kPsychic, kIce,
             kDragon);

// A single type is given twice.
using Types = std::array<Element, 2>;
constexpr bool has_type(Types types, Element type) { return types[0] == type || types[1] == type; }

enum class Stat : uint8_t { kHp, kAttack, kDefense, kSpeed, kSpecial };
REPRISE_ENUM(Stat, "One Special serves for attack and defence.", kHp, kAttack, kDefense, kSpeed,
             kSpecial);
using Stats = EnumArray<Stat, uint16_t>;

enum class Stage : uint8_t { kAttack, kDefense, kSpeed, kSpecial, kAccuracy, kEvasion };
REPRISE_ENUM(Stage, "What a move can raise or lower.", kAttack, kDefense, kSpeed, kSpecial,
             kAccuracy, kEvasion);

// The order matters: see `deals_damage` and `clears_last_damage`.
enum class Effect : uint8_t {
  kNone,
  kPoisonChance,
  kBurnChance,
  kFreezeChance,
  kParalysisChance,
  kFlinchChance,
  kDropChance,
  kConfusionChance,
  kDrain,
  kDreamEater,
  kRecoil,
  kCrash,
  kExplode,
  kMultiHit,
  kTwoHits,
  kRecharge,
  kRage,
  kSwift,
  kPayDay,
  kCharge,
  kVanish,
  kThrash,
  kTrap,
  kOneHitKo,
  kLevelDamage,
  kFixedDamage,
  kPsywave,
  kSuperFang,
  kCounter,
  kRaise,
  kLower,
  kSleep,
  kBide,
  kDisable,
  kMirrorMove,
  kMetronome,
  kPoison,
  kToxic,
  kParalyze,
  kConfuse,
  kLeechSeed,
  kHeal,
  kRest,
  kReflect,
  kLightScreen,
  kMist,
  kFocusEnergy,
  kHaze,
  kMimic,
  kTransform,
  kConversion,
  kEscape,
  kSubstitute,
  kSplash,
};
REPRISE_ENUM(Effect, "What a move does beside, or instead of, ordinary damage.", kNone,
             kPoisonChance, kBurnChance, kFreezeChance, kParalysisChance, kFlinchChance,
             kDropChance, kConfusionChance, kDrain, kDreamEater, kRecoil, kCrash, kExplode,
             kMultiHit, kTwoHits, kRecharge, kRage, kSwift, kPayDay, kCharge, kVanish, kThrash,
             kTrap, kOneHitKo, kLevelDamage, kFixedDamage, kPsywave, kSuperFang, kCounter, kRaise,
             kLower, kSleep, kBide, kDisable, kMirrorMove, kMetronome, kPoison, kToxic, kParalyze,
             kConfuse, kLeechSeed, kHeal, kRest, kReflect, kLightScreen, kMist, kFocusEnergy, kHaze,
             kMimic, kTransform, kConversion, kEscape, kSubstitute, kSplash);

constexpr bool uses_formula(Effect effect) { return effect < Effect::kOneHitKo; }
constexpr bool deals_damage(Effect effect) { return effect < Effect::kRaise; }
// The cartridge sends these through its damage routine, which forgets what Counter would return.
constexpr bool clears_last_damage(Effect effect) { return effect < Effect::kPoison; }

struct Move {
  MoveId id;
  Element type = Element::kNormal;
  uint8_t power = 0;
  uint8_t accuracy = 0;
  uint8_t pp = 0;
  Effect effect = Effect::kNone;
  uint8_t chance = 0;
  Stage stage = Stage::kAttack;
  uint8_t amount = 0;
  int8_t priority = 0;
  bool high_critical = false;
  bool special = false;
  uint8_t accuracy_byte = 0;
  std::string name;
};
REPRISE_FIELDS(Move, "A move.", (1, id), (2, type), (3, power), (4, accuracy, "Percent."), (5, pp),
               (6, effect), (7, chance, "Of its side effect, in 256ths."),
               (8, stage, "What it raises or lowers."),
               (9, amount, "Stages, fixed damage, or the divisor of recoil."), (10, priority),
               (11, high_critical), (kDerived, special), (kDerived, accuracy_byte),
               (kDisplay, name));

enum class Growth : uint8_t { kFast, kMediumFast, kMediumSlow, kSlow };
REPRISE_ENUM(Growth, "An experience curve.", kFast, kMediumFast, kMediumSlow, kSlow);

enum class Stone : uint8_t { kNone, kMoon, kFire, kThunder, kWater, kLeaf };
REPRISE_ENUM(Stone, "A stone that causes evolution.", kNone, kMoon, kFire, kThunder, kWater, kLeaf);

struct LevelMove {
  uint8_t level = 0;
  MoveId move;
};
REPRISE_FIELDS(LevelMove, "A move offered on reaching a level.", (1, level), (2, move));

struct Evolution {
  SpeciesId into;
  uint8_t level = 0;
  Stone stone = Stone::kNone;
  bool trade = false;
};
REPRISE_FIELDS(Evolution, "An evolution, by one of a level, a stone and a trade.", (1, into),
               (2, level), (3, stone), (4, trade));

struct Species {
  SpeciesId id;
  Types both_types = {};
  Stats base;
  uint16_t number = 0;
  InlineList<Element, 2> types;
  uint8_t catch_rate = 0;
  uint8_t base_experience = 0;
  Growth growth = Growth::kFast;
  InlineList<MoveId, kMostMoves> first_moves;
  std::vector<LevelMove> level_moves;
  std::vector<MoveId> machine_moves;
  std::vector<Evolution> evolutions;
  SpeciesId evolves_from;
  std::string name;
};
REPRISE_FIELDS(Species, "A species.", (1, id), (kDerived, both_types), (2, base),
               (3, number, "In the Pokedex."), (4, types), (5, catch_rate), (6, base_experience),
               (7, growth), (8, first_moves), (9, level_moves),
               (10, machine_moves, "What TMs and HMs can teach it."), (11, evolutions),
               (kDerived, evolves_from), (kDisplay, name));

struct ChartRow {
  Element attack = Element::kNormal;
  Element target = Element::kNormal;
  uint8_t tenths = 0;
};
REPRISE_FIELDS(ChartRow, "What one type does to another.", (1, attack), (2, target),
               (3, tenths, "The multiplier: 0, 5 or 20."));

struct TypeRules {
  std::vector<Element> special;
  std::vector<ChartRow> chart;
};
REPRISE_FIELDS(TypeRules, "The types.", (1, special, "Those whose moves use Special."),
               (2, chart, "Applied in this order, rounding down each time."));

// The multipliers that a move meets, in the chart's order, in halves.
struct Multipliers {
  uint8_t first = 2;
  uint8_t second = 2;

  [[nodiscard]] constexpr uint32_t apply(uint32_t damage) const {
    return damage * first / 2 * second / 2;
  }
  [[nodiscard]] constexpr int quarters() const { return first * second; }
};

struct OutsideMoves {
  SpeciesId species;
  std::vector<LevelMove> moves;
};
REPRISE_FIELDS(OutsideMoves, "What a species can know from another cartridge, or as a gift.",
               (1, species), (2, moves, "Each with the least level at which it can."));

struct Alias {
  std::string name;
  SpeciesId species;
  MoveId move;
};
REPRISE_FIELDS(Alias, "Another name for a species or a move.", (1, name), (2, species), (3, move));

struct TeamRules {
  std::vector<OutsideMoves> outside_moves;
  std::vector<Alias> aliases;
};
REPRISE_FIELDS(TeamRules, "What a written team may have, beyond the journey's names and moves.",
               (1, outside_moves), (2, aliases));

struct Dex {
  TypeRules types;
  IdMap<MoveKind, Move> moves;
  IdMap<SpeciesKind, Species> species;
  TeamRules teams;
  uint32_t rules_version = 0;
  MoveId struggle;
  std::vector<MoveId> metronome_moves;
  std::vector<Multipliers> multipliers;

  // Rules 1 stray from the cartridge in places, and stored play depends on that.
  [[nodiscard]] bool first_rules() const { return rules_version == 1; }

  [[nodiscard]] Multipliers against(Element attack, Types target) const {
    constexpr size_t kTypes = kEnumSize<Element>;
    const size_t row = (static_cast<size_t>(attack) * kTypes) + static_cast<size_t>(target[0]);
    return multipliers[(row * kTypes) + static_cast<size_t>(target[1])];
  }
};
REPRISE_FIELDS(Dex, "Types, moves and species.", (1, types), (2, moves), (3, species), (4, teams),
               (kDerived, rules_version), (kDerived, struggle), (kDerived, metronome_moves),
               (kDerived, multipliers));

// Reads types.json, moves.json, species.json and any teams.json, each with `folder` before its
// name.
Dex load_dex(ContentReader& files, std::string_view folder, Catalog& catalog);

// The total experience with which a level begins.
uint32_t experience_at(Growth growth, int level);

// Letters and digits alone, in lower case, so that "Mr. Mime" and "mr-mime" are the same.
std::string squash(std::string_view name);

// An id from any spelling of it.
Result<uint16_t> find_number(const IdTable& table, std::string_view kind, std::string_view name);

template <class Kind>
Result<Id<Kind>> find_id(const Catalog& catalog, std::string_view name) {
  REPRISE_LET(const uint16_t number, find_number(catalog.table(Kind::kIndex), Kind::kName, name));
  return Id<Kind>{number};
}

// The entries of a file that lists things of one kind, whose ids this defines.
template <class Kind>
std::vector<Place> list_entries(ContentReader& files, std::string_view file, Catalog& catalog) {
  std::vector<Place> entries = files.required(file).items();
  std::vector<Place> ids;
  ids.reserve(entries.size());
  for (const Place& entry : entries) ids.push_back(entry["id"]);
  files.define_ids<Kind>(catalog, ids);
  return entries;
}

// Reads such entries, once every id is defined, and shows each to `check(place, entry)`.
template <class Kind, class T, class Check>
void read_entries(std::span<const Place> entries, const Catalog& catalog, IdMap<Kind, T>& table,
                  Check check) {
  catalog.fit(table);
  for (const Place& place : entries) {
    T entry;
    place.read(entry, catalog);
    check(place, entry);
    if (const Id<Kind> id = entry.id) table[id] = std::move(entry);
  }
}

// Notes a problem unless the member `key`, read as `value`, is within bounds.
void bound(const Place& place, std::string_view key, int64_t value, int64_t least, int64_t most);

// Notes a problem if the member `key` is absent.
void require(const Place& place, std::string_view key);

}  // namespace reprise::gen1
