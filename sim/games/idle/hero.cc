#include "sim/games/idle/hero.h"

#include "sim/kernel/base/text.h"

namespace reprise::idle {
namespace {

constexpr int64_t kStatOverLevel = 4;
constexpr int64_t kHpOverLevel = 9;
constexpr int64_t kBareSwing = 30;
constexpr int64_t kQuickestSwing = 10;
constexpr int64_t kLargestStat = 1'000'000'000;
constexpr int64_t kHighestXpRate = 1000 * kWhole;
constexpr int64_t kWidestSpan = 30;

constexpr auto kBodySlots =
    std::span(kEnumValues<Slot>).first<static_cast<size_t>(Slot::kPickaxe)>();

int32_t stat(int64_t n) { return static_cast<int32_t>(std::clamp<int64_t>(n, 1, kLargestStat)); }

int64_t lifted(int64_t n, int64_t bp) { return mul_div_nearest(n, kWhole + bp, kWhole); }

Reach reach(int64_t attack, int64_t strength, int64_t against_defence) {
  return {Chance::of(attack + 2, attack + against_defence + 4),
          static_cast<uint32_t>(1 + (strength / 2))};
}

}  // namespace

int64_t cut_ticks(const Activity& node, const Item& tool) {
  return lifted(node.ticks, -tool.gather);
}

int64_t level_at(const Content& content, int64_t xp_tenths) {
  size_t level = content.level_hints[hint_place(xp_tenths)];
  while (level < content.curve.size() && content.curve[level] <= xp_tenths) ++level;
  return static_cast<int64_t>(level);
}

int64_t weigh(const Content& content, const Activity& water, int64_t level, Range grams,
              uint32_t draw) {
  const int64_t span = std::clamp<int64_t>(content.top_level() - water.level, 1, kWidestSpan);
  const int64_t open = span + std::clamp<int64_t>(level - water.level, 0, span);
  const auto scale = static_cast<uint64_t>((grams.most - grams.least) * open);
  const Wide cubed = multiply_wide(uint64_t{draw} * draw, scale * draw);
  return grams.least + ((static_cast<int64_t>(cubed.high >> 32U) + span) / (2 * span));
}

int64_t trophy_line(Range grams) {
  return grams.least + mul_div_nearest(grams.most - grams.least, 95, 100);
}

Fixed swings_to_kill(Reach reach, int64_t hp) {
  // hits[h] is one more than the mean of the max_hit entries before it, whose sum is `window`.
  std::vector<int64_t> hits(static_cast<size_t>(hp) + 1);
  int64_t window = 0;
  for (size_t h = 1; h < hits.size(); ++h) {
    hits[h] = Fixed::kOne + (window / reach.max_hit);
    window += hits[h] - (h >= reach.max_hit ? hits[h - reach.max_hit] : 0);
  }
  return Fixed{hits.back()} / reach.hit.fraction();
}

Fixed damage_per_tick(Reach reach, int64_t swing_ticks) {
  return reach.hit.fraction() * (1 + int64_t{reach.max_hit}) / (2 * swing_ticks);
}

int64_t Hero::level(SkillId skill) const {
  return skill ? level_at(content, state.xp_tenths[skill]) : 1;
}

int64_t Hero::xp_within_level(SkillId skill) const {
  const int64_t now = level(skill);
  if (!skill || now == content.top_level()) return kMaxInt64;
  return content.curve[static_cast<size_t>(now)] - state.xp_tenths[skill] - 1;
}

int64_t Hero::fighting_level() const {
  return std::max(level(content.style_skills[Style::kMelee]),
                  level(content.style_skills[Style::kSorcery]));
}

bool Hero::can_wear(const Item& item) const {
  return item.slot &&
         (item.wear.skill ? level(item.wear.skill) : fighting_level()) >= item.wear.level;
}

int64_t Hero::perk(PerkKind kind, SkillId skill) const {
  int64_t sum = 0;
  if (state.god) {
    for (const Perk& one : content.gods[state.god].perks) sum += one.lift(kind, skill);
  }
  for (const RoomId room : state.hall.rooms.ids()) {
    const auto tier = static_cast<size_t>(state.hall.rooms[room]);
    if (tier > 0) sum += content.rooms[room].tiers[tier - 1].perk.lift(kind, skill);
  }
  return sum;
}

int64_t Hero::xp_rate(SkillId skill) const {
  int64_t rate = kWhole + perk(PerkKind::kXp, skill);
  for (const Slot slot : kBodySlots) {
    if (const ItemId item = state.worn[slot]) {
      rate += content.items[item].boost.lift(PerkKind::kXp, skill);
    }
  }
  return std::min(rate, kHighestXpRate);
}

int64_t Hero::looks() const {
  for (const WareId ware : state.wares.ids()) {
    if (state.wares[ware] > 0 && content.wares[ware].effect == Effect::kSecondLook) return 2;
  }
  return 1;
}

int64_t Hero::cap_ticks() const {
  int64_t lamp = kBareCap;
  for (const WareId ware : state.wares.ids()) {
    if (state.wares[ware] > 0) lamp = std::max(lamp, content.wares[ware].cap_ticks);
  }
  return std::min(lamp + perk(PerkKind::kNight), kLastTick.count);
}

int64_t Hero::stacks() const {
  int64_t count = 0;
  for (const ItemId item : state.bank.ids()) count += state.bank[item] != 0 ? 1 : 0;
  return count;
}

int64_t Hero::capacity() const {
  return saturating_add(kBareSlots + perk(PerkKind::kBankSlots), state.slots_bought);
}

bool Hero::stocks_all(const Table& table) const {
  return std::ranges::all_of(table.drops, [&](const Drop& drop) { return stock(drop.item) > 0; });
}

bool Hero::has_room(const Activity& activity) const {
  const auto stocked = [&](const Stack& stack) { return stock(stack.item) > 0; };
  bool all = std::ranges::all_of(activity.outputs, stocked) &&
             std::ranges::all_of(activity.fail_outputs, stocked);
  each_table(activity, [&](const Table& table, Stream, bool) { all = all && stocks_all(table); });
  const auto used_up = [&](const Stack& input) { return stock(input.item) == input.qty; };
  return all || has_free_slot(std::ranges::count_if(activity.inputs, used_up));
}

int64_t Hero::bank_worth() const {
  int64_t sum = 0;
  for (const ItemId item : state.bank.ids()) sum = saturating_add(sum, stack_worth(item));
  return sum;
}

int64_t Hero::wealth() const {
  int64_t sum = saturating_add(state.coins, bank_worth());
  for (const ItemId item : state.worn.values) {
    if (item) sum = saturating_add(sum, content.items[item].value);
  }
  return state.account ? std::max<int64_t>(sum - state.account->owed, 0) : sum;
}

int64_t Hero::cycle_ticks(const Activity& activity) const {
  if (activity.work == Work::kFight) return fighter().swing_ticks;
  const ItemId tool = activity.tool ? state.worn[*activity.tool] : ItemId{};
  if (!tool) return activity.ticks;
  return std::clamp<int64_t>(cut_ticks(activity, content.items[tool]), 1, kLongestCycle);
}

Chance Hero::success(const Activity& activity) const {
  const int64_t above = level(activity.skill) - activity.level;
  const int64_t bp = activity.chance + (activity.chance_per_level * above);
  return Chance::of(std::clamp<int64_t>(bp, 0, kWhole), kWhole);
}

Chance Hero::doubling(const Activity& activity) const {
  if (activity.work != Work::kGather) return {};
  return Chance::of(std::min(perk(PerkKind::kDoubleYield, activity.skill), kWhole), kWhole);
}

std::optional<Stopped> Hero::obstacle(ActivityId id) const {
  const Activity& activity = content.activities[id];
  const SkillId skill = skill_of(activity);
  if (level(skill) < activity.level) return Stopped{id, Lack::kLevel, skill, {}, activity.level};
  for (const Requirement& need : activity.needs) {
    if (level(need.skill) < need.level)
      return Stopped{id, Lack::kLevel, need.skill, {}, need.level};
  }
  for (const Stack& input : activity.inputs) {
    if (stock(input.item) < input.qty) return Stopped{id, Lack::kInput, {}, input.item, input.qty};
  }
  if (activity.work == Work::kFight && style() == Style::kSorcery && !ammo()) {
    return Stopped{id, Lack::kAmmo};
  }
  if (!has_room(activity)) return Stopped{id, Lack::kBankRoom};
  return std::nullopt;
}

int64_t Hero::best_grams(ItemId fish) const {
  const auto record = std::ranges::find(state.slab, fish, &Record::fish);
  return record == state.slab.end() ? 0 : record->grams;
}

Style Hero::style() const {
  const ItemId weapon = state.worn[Slot::kWeapon];
  return weapon ? content.items[weapon].style : Style::kMelee;
}

ItemId Hero::ammo() const {
  const ItemId item = state.worn[Slot::kAmmo];
  return item && content.items[item].style == style() ? item : ItemId{};
}

int64_t Hero::max_hp() const { return level(content.hitpoints) + kHpOverLevel; }

Fighter Hero::fighter() const {
  int64_t attack = level(content.style_skills[style()]) + kStatOverLevel;
  int64_t strength = attack;
  int64_t defence = attack;
  int64_t swing = kBareSwing;
  for (const Slot slot : kBodySlots) {
    const ItemId id = slot == Slot::kAmmo ? ammo() : state.worn[slot];
    if (!id) continue;
    const Item& item = content.items[id];
    attack += item.attack;
    strength += item.strength;
    defence += item.defence;
    swing += item.speed;
  }
  return {stat(attack), stat(strength), stat(defence), stat(std::max(swing, kQuickestSwing)),
          stat(max_hp())};
}

Boon Hero::boon() const {
  return state.god && state.combat.favour > 0 ? content.gods[state.god].boon : Boon{};
}

int64_t Hero::regen_period() const {
  const Boon held = boon();
  return held.kind == BoonKind::kRegen ? held.amount : 0;
}

int64_t Hero::healing(ItemId food) const {
  return lifted(content.items[food].heal, perk(PerkKind::kHeal));
}

Duel Hero::duel(const Foe& foe) const {
  const Fighter bare = fighter();
  const Boon held = boon();
  const auto blessed = [&](int32_t figure, BoonKind kind) {
    return held.kind == kind ? stat(lifted(figure, held.amount)) : figure;
  };
  Duel duel{reach(blessed(bare.attack, BoonKind::kAttack),
                  blessed(bare.strength, BoonKind::kStrength), foe.defence),
            reach(foe.attack, foe.strength, blessed(bare.defence, BoonKind::kDefence)),
            bare.max_hp};
  if (foe.weak == style())
    duel.hero.max_hit = static_cast<uint32_t>(quarter_more(duel.hero.max_hit));
  if (stock(state.combat.food) > 0) {
    duel.hungry_below = ((state.combat.eat_at_bp * duel.max_hp) + kWhole - 1) / kWhole;
    duel.meal = healing(state.combat.food);
  }
  return duel;
}

BlowXp Hero::blow_rates() const {
  return {xp_rate(content.style_skills[style()]), xp_rate(content.hitpoints)};
}

int64_t Hero::ferry_fee(ItemId item) const {
  return lifted(2 * content.items[item].value, -std::min(perk(PerkKind::kFerryman), kWhole));
}

ItemId Hero::fare() const {
  for (const ItemId item : state.bank.ids()) {
    if (state.bank[item] > 0 && content.items[item].fare) return item;
  }
  return {};
}

AmbusherId Hero::ambusher() const {
  const int64_t reached = level(content.style_skills[style()]);
  AmbusherId best;
  for (const AmbusherId id : content.ambusher_order) {
    const int64_t zone = content.ambushers[id].level;
    if (zone <= reached && (!best || zone > content.ambushers[best].level)) best = id;
  }
  return best;
}

Tick Hero::ambush_due() const {
  const bool exposed = state.road.open && state.action && !fighting() && ambusher();
  return exposed ? state.road.ambush_at : kNever;
}

const FirstStep* Hero::next_step() const {
  if (state.first_steps.dismissed) return nullptr;
  for (const FirstStep& step : content.first_steps) {
    if (!state.first_steps.done[step.id]) return &step;
  }
  return nullptr;
}

int64_t Hero::progress(const FirstStep& step) const {
  switch (step.goal) {
    case Goal::kObtain: return state.stats.items[step.item];
    case Goal::kKill: return state.counts.successes[step.monster];
    case Goal::kWear: return state.worn[step.slot] ? 1 : 0;
    case Goal::kOffer: return state.stats.offered;
    case Goal::kSell: return state.stats.sold;
    case Goal::kBuySlot: return state.slots_bought;
    case Goal::kLevel: return level(step.skill);
  }
  return 0;
}

const FirstStep* Hero::step_due() const {
  const FirstStep* step = next_step();
  return step != nullptr && progress(*step) >= step->count ? step : nullptr;
}

Fixed ticks_to_kill(const Hero& hero, const Foe& foe) {
  return swings_to_kill(hero.duel(foe).hero, foe.hp) * hero.fighter().swing_ticks;
}

std::string explain(const Content& content, const Stopped& stopped) {
  switch (stopped.lack) {
    case Lack::kLevel:
      return cat("needs ", stopped.skill ? content.skills[stopped.skill].name : "fighting",
                 " level ", stopped.needed);
    case Lack::kInput:
      return cat("needs ", stopped.needed, ' ', content.items[stopped.item].name, " in the bank");
    case Lack::kAmmo: return "needs marks in the ammo slot while a staff is held";
    case Lack::kBankRoom: return "needs a free slot in the bank";
  }
  return {};
}

}  // namespace reprise::idle
