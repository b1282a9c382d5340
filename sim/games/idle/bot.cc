// A player who does the chores, follows the first steps, trains one skill after another, and now
// and then does something for no good reason.
#include "sim/games/idle/advice.h"
#include "sim/games/idle/game.h"
#include "sim/games/idle/model.h"

namespace reprise::idle {
namespace {

constexpr uint32_t kFoolishOdds = 10;
constexpr int64_t kSpareSlots = 4;
constexpr Range kGlance{5, 40};  // Ticks between one chore and the next.
constexpr Range kAbsence{3'000, 2 * kTicksPerHour};

// How long the inputs and the count will last.
int64_t ticks_left(const Hero& hero, Order order) {
  const Activity& activity = hero.content.activities[order.activity];
  const int64_t cycles = std::min(order.count > 0 ? order.count : kMaxInt64,
                                  cycles_supplied(hero, activity).value_or(kMaxInt64));
  return saturating_mul(std::max<int64_t>(cycles, 1), hero.cycle_ticks(activity));
}

class Bot {
 public:
  Bot(const Content& content, Saved<State> save, Dice& dice)
      : content_(content), state_(save.state), tick_(save.tick), dice_(dice) {}

  BotMove<Command> move() && {
    // Work comes first, so that even a short run of the bot gets something done.
    if (!state_.action && choose_work()) return then(kGlance);
    if (dice_.one_in(kFoolishOdds) && be_foolish()) return then(kGlance);
    if (follow_step() || tend_gear() || tend_bank() || tend_faith() || shop() || deal()) {
      return then(kGlance);
    }
    if (hero_.next_step() == nullptr || dice_.one_in(8)) choose_work();
    return then(absence());
  }

 private:
  BotMove<Command> then(Range wait) {
    return {std::move(command_), Tick{dice_.between(wait.least, wait.most)}};
  }

  [[nodiscard]] Range absence() const {
    const Start* start = command_ ? std::get_if<Start>(&*command_) : nullptr;
    if (start == nullptr && !state_.action) return {kGlance.most, kAbsence.least};
    const int64_t left = ticks_left(
        hero_, start != nullptr ? Order{start->activity, start->count}
                                : Order{state_.action->activity, state_.action->remaining});
    return {std::min(kAbsence.least, left), std::min(kAbsence.most, left)};
  }

  // Takes a command as the move if the rules would accept it.
  bool attempt(Command command) {
    State trial = state_;
    Context context{content_, tick_};
    if (!Game::apply(context, trial, command)) return false;
    command_ = std::move(command);
    return true;
  }

  template <class Kind>
  Id<Kind> any() {
    const size_t count = content_.catalog.size<Kind>();
    return count == 0 ? Id<Kind>{} : Id<Kind>::at(dice_.pick(count));
  }

  template <class Kind, class Wanted>
  Id<Kind> any(Wanted wanted) {
    std::vector<Id<Kind>> found;
    for (size_t i = 0; i < content_.catalog.size<Kind>(); ++i) {
      if (wanted(Id<Kind>::at(i))) found.push_back(Id<Kind>::at(i));
    }
    return found.empty() ? Id<Kind>{} : found[dice_.pick(found.size())];
  }

  ItemId any_banked() {
    return any<ItemKind>([&](ItemId item) { return state_.bank[item] > 0; });
  }
  ActivityId any_activity() {
    return any<ActivityKind>([&](ActivityId id) { return !hero_.obstacle(id); });
  }

  // The banked item for which `score` is highest, and above zero.
  template <class Score>
  [[nodiscard]] ItemId best_banked(Score score) const {
    ItemId best;
    for (const ItemId item : state_.bank.ids()) {
      if (state_.bank[item] > 0 && score(item) > (best ? score(best) : 0)) best = item;
    }
    return best;
  }

  // Starts on an item, or on the first ingredient that it lacks.
  bool work_towards(ItemId item, int64_t qty) {
    constexpr int kDeepest = 4;
    for (int depth = 0; item && depth < kDeepest; ++depth) {
      const ActivityId id = any<ActivityKind>([&](ActivityId way) {
        const Activity& activity = content_.activities[way];
        return gives(activity, item) && is_open(hero_, activity) && is_safe(hero_, activity);
      });
      if (!id) return false;
      const std::optional<Stopped> lack = hero_.obstacle(id);
      if (!lack) return attempt(Start{id, qty});
      item = lack->item;
      qty = saturating_mul(qty, lack->needed);
    }
    return false;
  }

  bool work_on_step() {
    const FirstStep* step = hero_.next_step();
    if (step == nullptr || hero_.progress(*step) >= step->count) return false;
    const int64_t left = step->count - hero_.progress(*step);
    if (step->monster) return attempt(Start{step->monster, left * 8});
    return work_towards(step->item, left + (left / 2));
  }

  bool work_on_gear() {
    const ItemId wanted = any<ItemKind>([&](ItemId id) {
      const Item& item = content_.items[id];
      return hero_.can_wear(item) && state_.bank[id] == 0 &&
             item.wear.level + 20 > hero_.fighting_level() &&
             merit(content_, id) > merit(content_, state_.worn[*item.slot]);
    });
    return work_towards(wanted, 2);
  }

  bool choose_work() {
    if (work_on_step() || (dice_.one_in(2) && work_on_gear())) return true;
    const ActivityId best =
        dice_.one_in(4) ? best_fight(hero_) : best_training(hero_, any<SkillKind>());
    return attempt(Start{best}) || attempt(Start{any_activity(), dice_.between(1, 500)});
  }

  // Version 1's logs leave a quantity of 1 out.
  [[nodiscard]] int64_t one_unit() const { return content_.rules_version < 2 ? 0 : 1; }

  bool follow_step() {
    const FirstStep* step = hero_.next_step();
    if (step == nullptr) return false;
    if (step->goal == Goal::kOffer) return attempt(Offer{});
    if (step->goal == Goal::kSell) return attempt(Sell{any_banked(), one_unit()});
    return step->goal == Goal::kBuySlot && attempt(BuySlot{});
  }

  bool tend_gear() {
    if (attempt(Equip{better_gear(hero_)})) return true;
    // A staff without marks is a stick.
    if (hero_.style() == Style::kSorcery && !hero_.ammo()) return attempt(Unequip{Slot::kWeapon});
    const ItemId food = best_banked([&](ItemId item) { return content_.items[item].heal; });
    if (food && food != state_.combat.food) return attempt(SetFood{food});
    return state_.combat.eat_at_bp < kWhole / 2 && attempt(SetEatAt{kWhole / 2});
  }

  bool tend_bank() {
    const ItemId box = best_banked([&](ItemId item) { return content_.items[item].opens.rolls; });
    if (box && dice_.one_in(2) && attempt(Open{box, std::min(state_.bank[box], kMostOpened)}))
      return true;
    const bool cramped = !hero_.has_free_slot(-kSpareSlots);
    const std::optional<int64_t> price = content_.slot_prices.after(state_.slots_bought);
    if (cramped && price && *price <= state_.coins / 2) return attempt(BuySlot{});
    const ItemId item = cramped || dice_.one_in(4) ? any_banked() : ItemId{};
    if (!item || item == state_.combat.food || item == hero_.ammo()) return false;
    return attempt(Sell{item, std::max(state_.bank[item] / (cramped ? 1 : 2), one_unit())});
  }

  bool tend_faith() {
    if (!state_.god && attempt(Swear{any<GodKind>()})) return true;
    const ItemId offering = best_banked([&](ItemId item) { return content_.items[item].favour; });
    return offering && offering != state_.combat.offering && attempt(SetOffering{offering});
  }

  bool shop() {
    const WareId ware = any<WareKind>();
    return ware && (content_.wares[ware].once() || dice_.one_in(20)) && attempt(Buy{ware});
  }

  // With the hall and the wheel.
  bool deal() {
    if (dice_.one_in(40)) return attempt(BuyIn{std::min(state_.coins / 50, kLargestBuyIn)});
    const RoomId room = any<RoomKind>();
    if (!room || state_.hall.id == 0 || !dice_.one_in(3)) return false;
    const ItemId item = any<ItemKind>([&](ItemId id) {
      return state_.bank[id] > 0 &&
             std::ranges::any_of(content_.rooms[room].tiers, [&](const Tier& tier) {
               return std::ranges::count(tier.cost, id, &Stack::item) > 0;
             });
    });
    const int64_t quarter = (item ? state_.bank[item] : state_.coins) / 4;
    return attempt(Give{room, item, std::clamp(quarter, one_unit(), kLargestGift)});
  }

  bool be_foolish() {
    const bool yes = dice_.one_in(2);
    switch (dice_.pick(16)) {
      case 0: return attempt(Stop{});
      case 1: return attempt(Start{any_activity()});
      case 2:
      case 3: return attempt(Enqueue{any_activity(), dice_.between(0, 200)});
      case 4: return attempt(Unequip{kEnumValues<Slot>[dice_.pick(kEnumSize<Slot>)]});
      case 5:
      case 6:
        return attempt(Equip{any<ItemKind>(
            [&](ItemId item) { return state_.bank[item] > 0 && content_.items[item].slot; })});
      case 7: return attempt(Sell{any_banked(), one_unit()});
      case 8: return attempt(SetRoad{!state_.road.open});
      case 9: return attempt(SetRing{yes});
      case 10: return attempt(SetFerryman{yes});
      case 11: return attempt(SetEatAt{dice_.between(0, kWhole)});
      case 12: return attempt(SetFirstSteps{yes && !state_.first_steps.dismissed});
      case 13: return yes ? attempt(Eat{}) : attempt(Offer{});
      case 14: return yes ? attempt(SetFood{}) : attempt(SetOffering{});
      default: return attempt(Rename{cat("Walker ", dice_.pick(1000))});
    }
  }

  const Content& content_;
  const State& state_;
  Tick tick_;
  Dice& dice_;
  Hero hero_{content_, state_};
  std::optional<Command> command_;
};

}  // namespace

bool is_safe(const Hero& hero, const Activity& activity) {
  if (activity.work != Work::kFight) return true;
  const Duel duel = hero.duel(activity.foe);
  const int64_t hit = duel.foe.max_hit;
  return hit < duel.hungry_below || hit * 8 <= hero.state.combat.hp;
}

ActivityId best_training(const Hero& hero, SkillId skill) {
  return best_by(hero, skill, xp_per_hour, [&](ActivityId id) {
    return !hero.obstacle(id) && is_safe(hero, hero.content.activities[id]);
  });
}

ActivityId best_fight(const Hero& hero) {
  return best_by(hero, hero.content.style_skills[hero.style()], xp_per_hour, [&](ActivityId id) {
    const Activity& activity = hero.content.activities[id];
    return activity.work == Work::kFight && !hero.obstacle(id) && is_safe(hero, activity);
  });
}

ItemId better_gear(const Hero& hero) {
  const Content& content = hero.content;
  ItemId best;
  for (const ItemId id : content.items.ids()) {
    const Item& item = content.items[id];
    if (hero.stock(id) == 0 || !hero.can_wear(item)) continue;
    const bool styled = item.slot == Slot::kWeapon || item.slot == Slot::kAmmo;
    const ItemId worn = item.slot == Slot::kAmmo ? hero.ammo() : hero.state.worn[*item.slot];
    if ((!styled || item.style == hero.style()) &&
        merit(content, id) > std::max(merit(content, worn), merit(content, best))) {
      best = id;
    }
  }
  return best;
}

BotMove<Command> Game::bot(const Content& content, Saved<State> save, Dice& dice) {
  return Bot(content, save, dice).move();
}

}  // namespace reprise::idle
