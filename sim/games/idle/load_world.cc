// The rules' own settings, gods, the trader, the hall, first steps and the model's assumptions.
#include "sim/games/idle/loader.h"
#include "sim/kernel/base/sort.h"
#include "sim/kernel/math/dice.h"

namespace reprise::idle {
namespace {

constexpr size_t kMostTiers = 5;
constexpr size_t kMostPerks = 256;
constexpr size_t kMostWares = 1'000;  // Each may have a ladder of prices to work out.
constexpr size_t kLongestLadder = 2'000;
constexpr int64_t kLongestNight = 100'000 * kWhole;  // In hours.

constexpr std::array<int32_t, 99> kDefaultCurve = {
    0,       83,      174,     276,     388,     512,     650,      801,      969,     1154,
    1358,    1584,    1833,    2107,    2411,    2746,    3115,     3523,     3973,    4470,
    5018,    5624,    6291,    7028,    7842,    8740,    9730,     10824,    12031,   13363,
    14833,   16456,   18247,   20224,   22406,   24815,   27473,    30408,    33648,   37224,
    41171,   45529,   50339,   55649,   61512,   67983,   75127,    83014,    91721,   101333,
    111945,  123660,  136594,  150872,  166636,  184040,  203254,   224466,   247886,  273742,
    302288,  333804,  368599,  407015,  449428,  496254,  547953,   605032,   668051,  737627,
    814445,  899257,  992895,  1096278, 1210421, 1336443, 1475581,  1629200,  1798808, 1986068,
    2192818, 2421087, 2673114, 2951373, 3258594, 3597792, 3972294,  4385776,  4842295, 5346332,
    5902831, 6517253, 7195629, 7944614, 8771558, 9684577, 10692629, 11805606, 13034431};

struct DefaultStep {
  const char* id;
  const char* name;
  Goal goal;
  const char* target;
  int64_t count;
  int64_t reward;
};

constexpr std::array<DefaultStep, 13> kDefaultSteps = {
    {{"mine-copper", "Mine 10 copper ore", Goal::kObtain, "copper-ore", 10, 50},
     {"smelt-copper", "Smelt 5 copper bars", Goal::kObtain, "copper-bar", 5, 50},
     {"smith-pick", "Smith a copper pick", Goal::kObtain, "copper-pick", 1, 100},
     {"equip-pick", "Take up a pick", Goal::kWear, "", 1, 50},
     {"cut-pine", "Cut 10 pine logs", Goal::kObtain, "pine-logs", 10, 50},
     {"burn-pine", "Make 5 ash", Goal::kObtain, "ash", 5, 50},
     {"catch-minnows", "Catch 5 minnows", Goal::kObtain, "raw-minnow", 5, 50},
     {"cook-minnows", "Cook 3 minnows", Goal::kObtain, "minnow", 3, 50},
     {"fight-goats", "Defeat 3 hill goats", Goal::kKill, "hill-goat", 3, 100},
     {"forage-thyme", "Pick 5 sprigs of thyme", Goal::kObtain, "thyme-sprig", 5, 50},
     {"offer-thyme", "Burn an offering", Goal::kOffer, "", 1, 50},
     {"sell-something", "Sell something", Goal::kSell, "", 1, 100},
     {"buy-slot", "Buy a bank slot", Goal::kBuySlot, "", 1, 0}}};

// The original's model, which was in its code and not in its content.
constexpr size_t kRungs = 6;
constexpr std::array<const char*, kRungs> kMetals = {"copper", "iron", "basalt",
                                                     "silver", "gold", "aether"};
constexpr std::array<const char*, kRungs> kWoods = {"pine",   "oak",        "birch",
                                                    "willow", "blightwood", "elder"};
constexpr std::array<const char*, 6> kArmour = {"shield",  "helm",  "cuirass",
                                                "greaves", "boots", "gauntlets"};

struct DefaultClimb {
  const char* name;
  const char* skill;
  Work work;
  const char* category = "";
  const char* held = "";  // A tool or a weapon, less its material.
  const char* ammo = "";
  std::array<uint8_t, kRungs> levels = {};
};

constexpr std::array<DefaultClimb, 9> kDefaultClimbs = {
    {{"mining", "mining", Work::kGather, "", "pick", "", {1, 10, 25, 55, 65, 80}},
     {"woodcutting", "woodcutting", Work::kGather, "", "axe", "", {1, 12, 24, 52, 65, 78}},
     {"fishing", "fishing", Work::kGather, "", "rod", "", {1, 10, 22, 55, 65, 80}},
     {"firemaking", "firemaking", Work::kCraft, "fires"},
     {"cooking", "cooking", Work::kCraft, "fish"},
     {"smithing", "smithing", Work::kCraft, "bars"},
     {"inscribing", "sorcery", Work::kCraft, "marks"},
     {"melee", "combat", Work::kFight, "", "sword", "", {1, 10, 25, 45, 60, 75}},
     {"casting", "sorcery", Work::kFight, "", "staff", "mark", {1, 10, 25, 45, 60, 75}}}};

// None, unless the pack has the tool or the weapon of every rung.
std::vector<Kit> default_kits(const Content& content, const DefaultClimb& usual) {
  std::vector<Kit> kits;
  for (size_t rung = 0; rung < kRungs; ++rung) {
    Kit& kit = kits.emplace_back(Kit{usual.levels[rung]});
    const auto wear = [&](const char* material, const char* piece) {
      const ItemId item = content.catalog.find<ItemKind>(cat(material, '-', piece));
      if (item && content.items[item].slot) kit.items.push_back(item);
    };
    wear(kMetals[rung], usual.held);
    if (kit.items.empty()) wear(kWoods[rung], usual.held);
    if (kit.items.empty()) return {};
    if (usual.work != Work::kFight) continue;
    wear(kMetals[rung], usual.ammo);
    for (const char* piece : kArmour) wear(kMetals[rung], piece);
  }
  return kits;
}

// What a craft is climbed on: the usual category, or else that of its humblest recipe. The best
// recipes of all use up what the others make, so a climb on those would leave most of its time out.
std::string staple(const Content& content, SkillId skill, const std::string& usual) {
  const Activity* humblest = nullptr;
  for (const ActivityId id : content.activities.ids()) {
    const Activity& recipe = content.activities[id];
    if (recipe.work != Work::kCraft || recipe.skill != skill) continue;
    if (!usual.empty() && recipe.category == usual) return usual;
    if (humblest == nullptr || recipe.level < humblest->level ||
        (recipe.level == humblest->level && recipe.xp < humblest->xp))
      humblest = &recipe;
  }
  return humblest == nullptr ? "" : humblest->category;
}

Climb default_climb(const Content& content, SkillId skill, Work work) {
  const std::string_view id = content.catalog.name(skill);
  Climb climb{cat(id, work == Work::kFight ? "-fighting" : ""), skill, work};
  for (const DefaultClimb& usual : kDefaultClimbs) {
    if (usual.skill == id && usual.work == work)
      climb = {usual.name, skill, work, usual.category, default_kits(content, usual)};
  }
  if (work == Work::kCraft) climb.category = staple(content, skill, climb.category);
  return climb;
}

int64_t hours_in_ticks(const Place& place, int64_t least) {
  return mul_div_nearest(place.scaled(kPlaces, least, kLongestNight), kTicksPerHour, kWhole);
}

void multiply_digits(std::vector<int64_t>& digits, int64_t by) {
  int64_t carry = 0;
  for (size_t i = 0; i < digits.size() || carry != 0; ++i) {
    if (i == digits.size()) digits.push_back(0);
    carry += digits[i] * by;
    digits[i] = carry % kWhole;
    carry /= kWhole;
  }
}

// Each price is first * growth^n to the nearest ten. The power is kept exactly, as digits in base
// 10,000, of which the lowest n are its fraction.
Prices prices(int64_t first, int64_t growth) {
  Prices prices{first, growth};
  std::vector<int64_t> digits;
  for (int64_t rest = first; rest != 0; rest /= kWhole) digits.push_back(rest % kWhole);
  for (size_t n = 0; n < (growth == kWhole ? 1 : kLongestLadder); ++n) {
    int64_t whole = 0;
    for (size_t i = digits.size(); i > n; --i) {
      whole = saturating_add(saturating_mul(whole, kWhole), digits[i - 1]);
    }
    if (whole > kMaxInt64 - 10) break;
    prices.ladder.push_back((whole + 5) / 10 * 10);
    multiply_digits(digits, growth);
  }
  return prices;
}

std::vector<uint16_t> level_hints(std::span<const int64_t> curve) {
  std::vector<uint16_t> hints(hint_place(kMaxInt64) + 1, 1);
  for (size_t level = 2; level <= curve.size(); ++level) {
    const size_t first = hint_place(std::max<int64_t>(curve[level - 1] - 1, 0)) + 1;
    std::fill(hints.begin() + static_cast<ptrdiff_t>(first), hints.end(),
              static_cast<uint16_t>(level));
  }
  return hints;
}

Boon boon(const Place& place) {
  if (!place.present()) return {};
  const auto kind = place["kind"].choice<BoonKind>();
  return {kind, kind == BoonKind::kRegen ? place["everyTicks"].integer(1, kLongestCycle)
                                         : place["fraction"].scaled(kPlaces, 1, kLargestBonus)};
}

bool trains(const Content& content, SkillId skill, Work work) {
  return std::ranges::any_of(content.activities.ids(), [&](ActivityId id) {
    const Activity& activity = content.activities[id];
    return activity.work == work && (work == Work::kFight || activity.skill == skill);
  });
}

}  // namespace

SkillId Loader::role(const Place& place, std::string_view fallback) const {
  return place.present() ? id<SkillKind>(place) : content_.catalog.find<SkillKind>(fallback);
}

void Loader::read_rules() {
  const Place roles = rules_["roles"];
  content_.style_skills[Style::kMelee] = role(roles["melee"], "combat");
  content_.style_skills[Style::kSorcery] = role(roles["sorcery"], "sorcery");
  content_.hitpoints = role(roles["hitpoints"], "hitpoints");
  if (content_.hitpoints && is_style_skill(content_, content_.hitpoints)) {
    roles["hitpoints"].problem("must differ from the skills of both styles");
  }

  const Place slot = rules_["bankSlot"];
  const int64_t first = slot["price"].integer_or(500, 1, kLargestValue);
  content_.slot_prices =
      prices(first, slot["growth"].scaled_or(11'800, kPlaces, kWhole, kLargestBonus));

  std::vector<int64_t>& curve = content_.curve;
  if (!rules_["xpCurve"].present()) {
    for (const int64_t xp : kDefaultCurve) curve.push_back(xp * 10);
  }
  for (const Place& xp :
       some(rules_["xpCurve"], rules_["xpCurve"].present() ? 1 : 0, kHighestLevel)) {
    // Level 1 needs nothing, and each later one more than the last.
    curve.push_back(curve.empty() ? xp.scaled(1, 0, 0)
                                  : xp.scaled(1, curve.back() + 1, 10 * kLargestValue));
  }
  content_.level_hints = level_hints(curve);
}

void Loader::read_gods() {
  const auto entries = define<GodKind>(content_.catalog, files_.optional("gods.json"));
  content_.catalog.fit(content_.gods);
  for (const auto& [own, place] : entries) {
    const Place perks = place["perks"];
    place.leave_to_client({"title", "boon"});
    perks["combat"].leave_to_client({"name", "line"});
    God god{.name = name(place),
            .boon = boon(perks["combat"]),
            .dice = stream_name("god", content_.catalog.name(own))};
    for (const Place& bonus : perks["xp"].members()) {
      const SkillId skill = content_.catalog.find<SkillKind>(bonus.key());
      if (!skill) bonus.problem(cat("there is no skill ", quote(bonus.key())));
      god.perks.push_back({PerkKind::kXp, skill, bonus.scaled(kPlaces, 0, kLargestBonus)});
    }
    sort_by(god.perks, &Perk::skill);
    for (const Place& twice : some(perks["doubleYield"], 0, kMostPerks)) {
      god.perks.push_back({PerkKind::kDoubleYield, id<SkillKind>(twice["skill"]),
                           twice["chance"].scaled(kPlaces, 0, kWhole)});
    }
    for (const Place& extra : some(perks["extraDrops"], 0, kMostPerks)) {
      god.extra_drops.push_back(
          {id<SkillKind>(extra["skill"]), table_or_reference(extra["table"])});
    }
    content_.gods[own] = std::move(god);
  }
}

void Loader::read_wares() {
  const Place list = files_.optional("trader.json");
  const auto entries = define<WareKind>(content_.catalog, list);
  content_.catalog.fit(content_.wares);
  if (some(list, 0, kMostWares).size() < entries.size()) return;
  for (const auto& [own, place] : entries) {
    const int64_t first = place["price"].integer(1, kLargestValue);
    Ware ware{name(place),
              prices(first, place["growth"].scaled_or(kWhole, kPlaces, kWhole, kLargestBonus)),
              id_or_none<WareKind>(place["requires"]), place["effect"]["kind"].choice<Effect>()};
    if (ware.effect == Effect::kOfflineCap)
      ware.cap_ticks = hours_in_ticks(place["effect"]["hours"], 1);
    if (ware.needs == own) place["requires"].problem("is the ware itself");
    if (place["once"].boolean_or(true) != ware.once()) {
      place["once"].problem("must be false for release-oath, and true for anything else");
    }
    content_.wares[own] = std::move(ware);
  }
}

Perk Loader::perk(const Place& place) const {
  const auto kind = place["kind"].choice<PerkKind>();
  const auto skill = [&] { return id_or_none<SkillKind>(place["skill"]); };
  switch (kind) {
    case PerkKind::kXp: return {kind, skill(), place["bonus"].scaled(kPlaces, 0, kLargestBonus)};
    case PerkKind::kDoubleYield: return {kind, skill(), place["chance"].scaled(kPlaces, 0, kWhole)};
    case PerkKind::kHeal: return {kind, {}, place["bonus"].scaled(kPlaces, 0, kLargestBonus)};
    case PerkKind::kBankSlots: return {kind, {}, place["slots"].integer(0, kLargestFigure)};
    case PerkKind::kNight: return {kind, {}, hours_in_ticks(place["hours"], 0)};
    case PerkKind::kFerryman: return {kind, {}, place["discount"].scaled(kPlaces, 0, kWhole)};
  }
  return {};
}

void Loader::read_rooms() {
  const auto entries = define<RoomKind>(content_.catalog, files_.optional("halls.json"));
  content_.catalog.fit(content_.rooms);
  for (const auto& [own, place] : entries) {
    Room room{name(place)};
    for (const Place& at : some(place["tiers"], 1, kMostTiers)) {
      Tier tier{stacks(at["cost"]), at["coins"].integer_or(0, 0, kLargestValue), perk(at["perk"])};
      const Perk below = room.tiers.empty() ? tier.perk : room.tiers.back().perk;
      if (tier.cost.empty() && tier.coins == 0) at.problem("costs nothing");
      if (tier.perk.kind != below.kind) {
        at["perk"].problem("is of another kind than the tier below");
      } else if (tier.perk.amount < below.amount) {
        at["perk"].problem("is weaker than the tier below");
      }
      room.tiers.push_back(std::move(tier));
    }
    content_.rooms[own] = std::move(room);
  }
}

FirstStep Loader::first_step(const Entry<StepKind>& entry) const {
  const Place& place = entry.place;
  FirstStep step{.id = entry.id, .name = name(place), .goal = place["goal"].choice<Goal>()};
  step.count = place["count"].integer_or(1, 1, step.goal == Goal::kWear ? 1 : kLargestQty);
  step.reward = place["reward"].integer_or(0, 0, kLargestValue);
  if (step.goal == Goal::kObtain) step.item = id<ItemKind>(place["item"]);
  if (step.goal == Goal::kWear) step.slot = place["slot"].choice<Slot>();
  if (step.goal == Goal::kLevel) step.skill = id<SkillKind>(place["skill"]);
  if (step.goal == Goal::kKill) step.monster = id<ActivityKind>(place["monster"]);
  if (step.monster && content_.activities[step.monster].work != Work::kFight) {
    place["monster"].problem("is not a monster");
  }
  return step;
}

// Those that the pack's own ids make possible.
void Loader::read_default_first_steps() {
  const bool has_pick = std::ranges::any_of(content_.items.ids(), [&](ItemId item) {
    return content_.items[item].slot == Slot::kPickaxe;
  });
  const bool has_offering = std::ranges::any_of(
      content_.items.ids(), [&](ItemId item) { return content_.items[item].favour > 0; });
  std::vector<std::string> ids;
  for (const DefaultStep& given : kDefaultSteps) {
    FirstStep step{
        .name = given.name, .goal = given.goal, .count = given.count, .reward = given.reward};
    bool possible = given.goal != Goal::kOffer || has_offering;
    if (given.goal == Goal::kObtain) {
      step.item = content_.catalog.find<ItemKind>(given.target);
      possible = static_cast<bool>(step.item);
    } else if (given.goal == Goal::kKill) {
      step.monster = content_.catalog.find<ActivityKind>(given.target);
      possible = step.monster && content_.activities[step.monster].work == Work::kFight;
    } else if (given.goal == Goal::kWear) {
      step.slot = Slot::kPickaxe;
      possible = has_pick;
    }
    if (!possible) continue;
    content_.first_steps.push_back(std::move(step));
    ids.emplace_back(given.id);
  }
  content_.catalog.define(StepKind::kIndex, ids);
  for (size_t i = 0; i < ids.size(); ++i) {
    content_.first_steps[i].id = content_.catalog.find<StepKind>(ids[i]);
  }
}

void Loader::read_first_steps() {
  if (!files_.has("first-steps.json")) {
    read_default_first_steps();
    return;
  }
  for (const auto& entry :
       define<StepKind>(content_.catalog, files_.optional("first-steps.json"))) {
    content_.first_steps.push_back(first_step(entry));
  }
}

void Loader::read_refunds() {
  for (const Place& each : files_.optional("refunds.json").members()) {
    if (content_.catalog.find<ItemKind>(each.key())) each.problem("the pack still has this item");
    content_.refunds.push_back({std::string(each.key()), each.integer(0, kLargestValue)});
  }
  sort_by(content_.refunds, &Refund::item);
}

void Loader::read_climbs() {
  for (const Place& place : files_.optional("model.json").items()) {
    Climb climb{name(place), id<SkillKind>(place["skill"]), place["work"].choice<Work>(),
                place["category"].text_or("")};
    for (const Place& at : place["kits"].items()) {
      Kit& kit = climb.kits.emplace_back(Kit{at["level"].integer(1, kHighestLevel)});
      for (const Place& worn : at["items"].items()) {
        kit.items.push_back(id<ItemKind>(worn));
        if (kit.items.back() && !content_.items[kit.items.back()].slot)
          worn.problem("cannot be worn");
      }
    }
    content_.climbs.push_back(std::move(climb));
  }
  if (files_.has("model.json")) return;
  const auto add_climb = [&](SkillId skill, Work work) {
    if (trains(content_, skill, work))
      content_.climbs.push_back(default_climb(content_, skill, work));
  };
  for (const SkillId skill : content_.skill_order) {
    add_climb(skill, Work::kGather);
    add_climb(skill, Work::kCraft);
  }
  // Melee first, since `room-hours` takes the first weapon.
  const SkillId melee = content_.style_skills[Style::kMelee];
  const SkillId sorcery = content_.style_skills[Style::kSorcery];
  if (melee) add_climb(melee, Work::kFight);
  if (sorcery && sorcery != melee) add_climb(sorcery, Work::kFight);
}

}  // namespace reprise::idle
