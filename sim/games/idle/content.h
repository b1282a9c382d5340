// A content pack as the rules read it. docs/content.md describes the files.
#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "sim/kernel/schema/catalog.h"
#include "sim/kernel/schema/fields.h"

namespace reprise::idle {

struct ItemKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "item";
};
struct SkillKind {
  static constexpr uint32_t kIndex = 1;
  static constexpr const char* kName = "skill";
};
// Nodes, recipes and monsters share one set of ids.
struct ActivityKind {
  static constexpr uint32_t kIndex = 2;
  static constexpr const char* kName = "activity";
};
struct AmbusherKind {
  static constexpr uint32_t kIndex = 3;
  static constexpr const char* kName = "ambusher";
};
struct GodKind {
  static constexpr uint32_t kIndex = 4;
  static constexpr const char* kName = "god";
};
struct WareKind {
  static constexpr uint32_t kIndex = 5;
  static constexpr const char* kName = "ware";
};
struct RoomKind {
  static constexpr uint32_t kIndex = 6;
  static constexpr const char* kName = "room";
};
struct StepKind {
  static constexpr uint32_t kIndex = 7;
  static constexpr const char* kName = "step";
};

using ItemId = Id<ItemKind>;
using SkillId = Id<SkillKind>;
using ActivityId = Id<ActivityKind>;
using AmbusherId = Id<AmbusherKind>;
using GodId = Id<GodKind>;
using WareId = Id<WareKind>;
using RoomId = Id<RoomKind>;
using StepId = Id<StepKind>;

// Fractions are in basis points. Content gives xp in the same fine units; a save holds tenths.
inline constexpr int64_t kWhole = 10'000;
inline constexpr int64_t kFinePerTenth = kWhole / 10;
inline constexpr int64_t kTicksPerSecond = 10;
inline constexpr int64_t kTicksPerHour = 3600 * kTicksPerSecond;
inline constexpr int64_t kLongestCycle = 100'000'000;

enum class Slot : uint8_t {
  kWeapon,
  kShield,
  kHead,
  kBody,
  kLegs,
  kHands,
  kFeet,
  kCape,
  kAmulet,
  kRing,
  kAmmo,
  kPickaxe,
  kAxe,
  kRod,
};
REPRISE_ENUM(Slot, "Where an item is worn.", kWeapon, kShield, kHead, kBody, kLegs, kHands, kFeet,
             kCape, kAmulet, kRing, kAmmo, kPickaxe, kAxe, kRod);

constexpr bool is_tool_slot(Slot slot) { return slot > Slot::kAmmo; }
constexpr bool can_be_lost(Slot slot) { return slot < Slot::kAmmo; }

enum class Style : uint8_t { kMelee, kSorcery };
REPRISE_ENUM(Style, "A way of fighting.", kMelee, kSorcery);

struct Stack {
  ItemId item;
  int64_t qty = 0;
};
REPRISE_FIELDS(Stack, "Some of one item.", (1, item), (2, qty));

struct Range {
  int64_t least = 0;
  int64_t most = 0;
};
REPRISE_FIELDS(Range, "Whole numbers, both ends included.", (1, least), (2, most));

struct Drop {
  ItemId item;
  int64_t weight = 0;
  Range qty;
  uint64_t from = 0;  // The least draw that picks this drop or a later one.
  bool rare = false;  // At odds long enough to be told of.
};
REPRISE_FIELDS(Drop, "One outcome of a table.", (1, item), (2, weight, "In millionths."), (3, qty),
               (kDerived, from), (kDerived, rare));

struct Table {
  int64_t rolls = 0;
  int64_t nothing = 0;
  std::vector<Drop> drops;
  int64_t total = 0;
};
REPRISE_FIELDS(Table, "A drop table. One that is absent has no rolls and no drops.", (1, rolls),
               (2, nothing, "The weight of getting nothing."), (3, drops), (kDerived, total));

struct Skill {
  std::string name;
  bool listed = true;
  Table finds;
};
REPRISE_FIELDS(Skill, "Something to level.", (kDisplay, name), (kDisplay, listed), (1, finds));

struct Requirement {
  SkillId skill;
  int64_t level = 0;
};
REPRISE_FIELDS(Requirement, "A level in a skill.", (1, skill), (2, level));

enum class PerkKind : uint8_t { kXp, kDoubleYield, kHeal, kBankSlots, kNight, kFerryman };
REPRISE_ENUM(PerkKind, "What a perk lifts.", kXp, kDoubleYield, kHeal, kBankSlots, kNight,
             kFerryman);

struct Perk {
  PerkKind kind = PerkKind::kXp;
  SkillId skill;
  int64_t amount = 0;

  [[nodiscard]] int64_t lift(PerkKind wanted, SkillId in) const {
    return kind == wanted && (!skill || skill == in) ? amount : 0;
  }
};
REPRISE_FIELDS(Perk, "A bonus from a god, a room or something worn.", (1, kind),
               (2, skill, "None means every skill."),
               (3, amount, "Slots, ticks of night, or otherwise basis points."));

struct Item {
  std::string name;
  bool granted = false;  // It comes from the server, so the audit looks for no other source.
  int64_t value = 0;
  std::optional<Slot> slot;
  Style style = Style::kMelee;
  Requirement wear;
  int64_t attack = 0;
  int64_t strength = 0;
  int64_t defence = 0;
  int64_t speed = 0;
  int64_t gather = 0;
  int64_t heal = 0;
  int64_t favour = 0;
  Perk boost;
  Table opens;
  Range grams;
  int64_t bounty = 0;
  bool fare = false;
  uint64_t dice = 0;
};
REPRISE_FIELDS(Item, "Anything that goes in the bank.", (kDisplay, name), (kDisplay, granted),
               (1, value), (2, slot), (3, style),
               (4, wear, "With no skill, the higher of the two fighting levels."), (5, attack),
               (6, strength), (7, defence), (8, speed), (9, gather, "Basis points off a cycle."),
               (10, heal), (11, favour), (12, boost), (13, opens),
               (14, grams, "A fish's weight band, or zeros."), (15, bounty),
               (16, fare, "The ferryman takes it."), (kDerived, dice));

struct Foe {
  int64_t hp = 0;
  int64_t attack = 0;
  int64_t strength = 0;
  int64_t defence = 0;
  int64_t speed = 0;
  Style weak = Style::kMelee;
  Range coins;
};
REPRISE_FIELDS(Foe, "How a monster fights.", (1, hp), (2, attack), (3, strength), (4, defence),
               (5, speed), (6, weak), (7, coins));

enum class Work : uint8_t { kGather, kCraft, kFight };
REPRISE_ENUM(Work, "What sort of activity it is.", kGather, kCraft, kFight);

struct Activity {
  std::string name;
  std::string origin;  // The list it came from and its id there: "rock/copper-vein".
  std::string category;
  bool quick = false;
  Work work = Work::kGather;
  SkillId skill;
  int64_t level = 0;
  int64_t ticks = 0;
  int64_t xp = 0;
  int64_t chance = 0;
  int64_t chance_per_level = 0;
  std::optional<Slot> tool;
  bool weighs = false;
  std::vector<Table> drops;
  std::vector<Requirement> needs;
  std::vector<Stack> inputs;
  std::vector<Stack> outputs;
  std::vector<Stack> fail_outputs;
  Foe foe;
  uint64_t dice = 0;
};
REPRISE_FIELDS(Activity, "A node, a recipe, a monster or an ambusher.", (kDisplay, name),
               (kDisplay, origin), (kDisplay, category), (kDisplay, quick), (1, work),
               (2, skill, "None for a fight, where the weapon decides."),
               (3, level, "For a fight, its zone's."), (4, ticks), (5, xp, "In ten-thousandths."),
               (6, chance), (7, chance_per_level), (8, tool),
               (9, weighs, "Its fish go on the slab."),
               (10, drops, "What a monster always drops is here too, as tables that cannot miss."),
               (11, needs), (12, inputs), (13, outputs), (14, fail_outputs), (15, foe),
               (kDerived, dice));

enum class BoonKind : uint8_t { kAttack, kStrength, kDefence, kRegen };
REPRISE_ENUM(BoonKind, "What a boon does.", kAttack, kStrength, kDefence, kRegen);

struct Boon {
  BoonKind kind = BoonKind::kAttack;
  int64_t amount = 0;
};
REPRISE_FIELDS(Boon, "A god's help in a fight. An amount of 0 is none.", (1, kind),
               (2, amount, "Basis points, or ticks between hitpoints."));

struct ExtraDrop {
  SkillId skill;
  Table table;
};
REPRISE_FIELDS(ExtraDrop, "A table that a god adds to a gathering skill.", (1, skill), (2, table));

struct God {
  std::string name;
  std::vector<Perk> perks;
  std::vector<ExtraDrop> extra_drops;
  Boon boon;
  uint64_t dice = 0;
};
REPRISE_FIELDS(God, "One to swear to.", (kDisplay, name), (1, perks), (2, extra_drops), (3, boon),
               (kDerived, dice));

enum class Effect : uint8_t { kOfflineCap, kSecondLook, kReleaseOath };
REPRISE_ENUM(Effect, "What a ware does.", kOfflineCap, kSecondLook, kReleaseOath);

struct Prices {
  int64_t first = 0;
  int64_t growth = kWhole;
  std::vector<int64_t> ladder;

  // Nothing, once the price has outgrown any purse.
  [[nodiscard]] std::optional<int64_t> after(int64_t bought) const {
    if (growth == kWhole) return ladder.front();
    if (bought >= std::ssize(ladder)) return std::nullopt;
    return ladder[static_cast<size_t>(bought)];
  }
};
REPRISE_FIELDS(Prices, "A price that grows with each purchase.", (1, first), (2, growth),
               (kDerived, ladder));

struct Ware {
  std::string name;
  Prices prices;
  WareId needs;
  Effect effect = Effect::kOfflineCap;
  int64_t cap_ticks = 0;

  [[nodiscard]] bool once() const { return effect != Effect::kReleaseOath; }
  [[nodiscard]] bool sold_out(int64_t owned) const { return once() && owned > 0; }
};
REPRISE_FIELDS(Ware, "Something the trader sells.", (kDisplay, name), (1, prices), (2, needs),
               (3, effect), (4, cap_ticks));

struct Tier {
  std::vector<Stack> cost;
  int64_t coins = 0;
  Perk perk;
};
REPRISE_FIELDS(Tier, "One stage of a room.", (1, cost), (2, coins), (3, perk));

struct Room {
  std::string name;
  std::vector<Tier> tiers;
};
REPRISE_FIELDS(Room, "Part of a hall.", (kDisplay, name), (1, tiers));

enum class Goal : uint8_t { kObtain, kKill, kWear, kOffer, kSell, kBuySlot, kLevel };
REPRISE_ENUM(Goal, "What a first step counts.", kObtain, kKill, kWear, kOffer, kSell, kBuySlot,
             kLevel);

struct FirstStep {
  StepId id;
  std::string name;
  Goal goal = Goal::kObtain;
  ItemId item;
  ActivityId monster;
  SkillId skill;
  Slot slot = Slot::kWeapon;
  int64_t count = 0;
  int64_t reward = 0;
};
REPRISE_FIELDS(FirstStep, "One task for a new player.", (1, id), (kDisplay, name), (2, goal),
               (3, item), (4, monster), (5, skill), (6, slot), (7, count), (8, reward));

struct Kit {
  int64_t level = 0;
  std::vector<ItemId> items;
};
REPRISE_FIELDS(Kit, "What the model wears from a level on.", (1, level), (2, items));

struct Climb {
  std::string name;
  SkillId skill;
  Work work = Work::kGather;
  std::string category;
  std::vector<Kit> kits;
};
REPRISE_FIELDS(Climb, "One way to the top of a skill, as the progression model assumes it.",
               (1, name), (2, skill), (3, work), (4, category), (5, kits));

struct Refund {
  std::string item;
  int64_t coins = 0;
};
REPRISE_FIELDS(Refund, "What one unit of an item that an earlier pack had is worth.", (1, item),
               (2, coins));

// Files xp by its four leading bits, so that the search for a level starts next to it.
constexpr size_t hint_place(int64_t xp_tenths) {
  const auto xp = static_cast<uint64_t>(xp_tenths);
  const auto dropped = static_cast<size_t>(std::bit_width(xp >> 4U));
  return (8 * dropped) + static_cast<size_t>(xp >> dropped);
}

struct Content {
  Catalog catalog;
  std::vector<int64_t> curve;
  std::vector<uint16_t> level_hints;  // The level of the least xp in each place.
  EnumArray<Style, SkillId> style_skills;
  SkillId hitpoints;
  IdMap<SkillKind, Skill> skills;
  IdMap<ItemKind, Item> items;
  IdMap<ActivityKind, Activity> activities;
  IdMap<AmbusherKind, Activity> ambushers;
  std::vector<AmbusherId> ambusher_order;
  IdMap<GodKind, God> gods;
  IdMap<WareKind, Ware> wares;
  IdMap<RoomKind, Room> rooms;
  std::vector<FirstStep> first_steps;
  Prices slot_prices;
  std::vector<Refund> refunds;
  std::vector<SkillId> skill_order;
  std::vector<Climb> climbs;
  uint64_t road_dice = 0;
  uint64_t death_dice = 0;
  uint32_t rules_version = 0;

  [[nodiscard]] int64_t top_level() const { return std::ssize(curve); }
};
REPRISE_FIELDS(Content, "A pack.", (1, catalog), (2, curve, "Tenths of xp for each level from 1."),
               (kDerived, level_hints), (3, style_skills), (4, hitpoints), (5, skills), (6, items),
               (7, activities), (8, ambushers), (9, ambusher_order), (10, gods), (11, wares),
               (12, rooms), (13, first_steps), (14, slot_prices), (15, refunds),

               (kDisplay, skill_order), (kDisplay, climbs), (kDerived, road_dice),
               (kDerived, death_dice), (kDerived, rules_version));

inline bool is_style_skill(const Content& content, SkillId skill) {
  return std::ranges::count(content.style_skills.values, skill) > 0;
}

}  // namespace reprise::idle
