// A state as a whole: making one, checking one, scoring one and moving one to another pack.
#include "sim/games/idle/game.h"
#include "sim/kernel/schema/names.h"

namespace reprise::idle {
namespace {

constexpr int64_t kFirstEatAt = kWhole / 4;
constexpr size_t kLongestStoredName = 256;
// No count that indexes dice gains on the tick, so this bound holds for ever once it holds. The
// head start is for imported saves.
constexpr int64_t kCountHeadStart = int64_t{1} << 54U;

Status check(std::string_view field, int64_t n, int64_t least, int64_t most = kMaxInt64) {
  if (n >= least && n <= most) return {};
  return fail(field, " is ", n, "; it must be ",
              most == kMaxInt64 ? cat(least, " or more") : cat("from ", least, " to ", most));
}

template <class Kind>
Status check(const Catalog& catalog, std::string_view field, const IdMap<Kind, int64_t>& map,
             int64_t most = kMaxInt64) {
  for (const Id<Kind> id : map.ids()) {
    if (static_cast<uint64_t>(map[id]) > static_cast<uint64_t>(most)) {
      return check(item_path(field, catalog.name(id)), map[id], 0, most);
    }
  }
  return {};
}

Status check_totals(const State& state) {
  const Stats& stats = state.stats;
  const std::initializer_list<std::pair<const char*, int64_t>> totals = {
      {"coins", state.coins},
      {"slotsBought", state.slots_bought},
      {"combat.favour", state.combat.favour},
      {"hall.id", state.hall.id},
      {"hall.given", state.hall.given},
      {"wheel.bought", state.wheel.bought},
      {"wheel.paidThrough", state.wheel.paid_through},
      {"ring.settledThrough", state.ring.settled_through},
      {"ring.owed", state.ring.owed},
      {"stats.sold", stats.sold},
      {"stats.spent", stats.spent},
      {"stats.deaths", stats.deaths},
      {"stats.ferried", stats.ferried},
      {"stats.offered", stats.offered},
      {"stats.thrown", stats.thrown},
      {"stats.cast", stats.cast},
      {"stats.ambushes", stats.ambushes},
      {"stats.routed", stats.routed},
      {"stats.given", stats.given},
      {"stats.boughtIn", stats.bought_in},
      {"stats.cashedOut", stats.cashed_out},
      {"stats.bouts", stats.bouts},
      {"stats.boutsWon", stats.bouts_won},
      {"stats.boutsLost", stats.bouts_lost}};
  for (const auto& [field, total] : totals) {
    if (total < 0) return check(field, total, 0);
  }
  return {};
}

Status check_maps(const Catalog& catalog, const State& state, Tick tick) {
  const int64_t most_cycles = tick.count + kCountHeadStart;
  REPRISE_TRY(check(catalog, "bank", state.bank));
  REPRISE_TRY(check(catalog, "xpTenths", state.xp_tenths));
  REPRISE_TRY(check(catalog, "wares", state.wares));
  REPRISE_TRY(check(catalog, "counts.successes", state.counts.successes, most_cycles));
  REPRISE_TRY(check(catalog, "counts.failures", state.counts.failures, most_cycles));
  REPRISE_TRY(check(catalog, "counts.monsterSwings", state.counts.monster_swings, most_cycles));
  REPRISE_TRY(check(catalog, "counts.opened", state.counts.opened));
  REPRISE_TRY(check(catalog, "counts.met", state.counts.met));
  REPRISE_TRY(check(catalog, "stats.actions", state.stats.actions));
  return check(catalog, "stats.items", state.stats.items);
}

Status check_work(const State& state) {
  if (const std::optional<Action>& action = state.action) {
    if (!action->activity) return fail("action.activity is missing");
    REPRISE_TRY(check("action.durationTicks", action->duration_ticks, 1, kLongestCycle));
    REPRISE_TRY(check("action.elapsedTicks", action->elapsed_ticks, 0, action->duration_ticks - 1));
    REPRISE_TRY(check("action.remaining", action->remaining, 0));
  }
  if (state.queue.size() > kLongestQueue) return fail("queue is longer than ", kLongestQueue);
  for (size_t i = 0; i < state.queue.size(); ++i) {
    if (!state.queue[i].activity) return fail("queue[", i, "].activity is missing");
    if (state.queue[i].count < 0) return fail("queue[", i, "].count is negative");
  }
  return {};
}

bool is_monster(const Content& content, ActivityId id) {
  return id && content.activities[id].work == Work::kFight;
}

Status check_fight(const Content& content, std::string_view field, const Fight& fight) {
  if (!is_monster(content, fight.monster)) return fail(field, ".monster is not a monster");
  const Foe& foe = content.activities[fight.monster].foe;
  if (fight.hp < 1 || fight.hp > foe.hp) return check(cat(field, ".hp"), fight.hp, 1, foe.hp);
  if (fight.swing_in >= 1 && fight.swing_in <= foe.speed) return {};
  return check(cat(field, ".swingIn"), fight.swing_in, 1, foe.speed);
}

Status check_unfinished(const Content& content, const Combat& combat) {
  if (!combat.unfinished) return {};
  IdMap<ActivityKind, bool> met(content.activities.size());
  if (combat.fight) met[combat.fight->monster] = true;
  const std::vector<Fight>& fights = combat.unfinished->fights;
  for (size_t i = 0; i < fights.size(); ++i) {
    // Its place is spelt out only if something is wrong, since every save is checked.
    if (check_fight(content, "", fights[i]) && !std::exchange(met[fights[i].monster], true))
      continue;
    const std::string field = cat("combat.unfinished.fights[", i, ']');
    REPRISE_TRY(check_fight(content, field, fights[i]));
    return fail(field, ".monster is there twice");
  }
  return {};
}

Status check_combat(const Content& content, const State& state) {
  const Combat& combat = state.combat;
  for (const Slot slot : kEnumValues<Slot>) {
    const ItemId item = state.worn[slot];
    if (item && content.items[item].slot != slot) {
      return fail("worn.", slot_name(slot), " is ", content.catalog.name(item),
                  ", which is not worn there");
    }
  }
  REPRISE_TRY(check("combat.hp", combat.hp, 1, Hero{content, state}.max_hp()));
  REPRISE_TRY(check("combat.eatAtBp", combat.eat_at_bp, 0, kWhole));
  if (combat.food && content.items[combat.food].heal <= 0) return fail("combat.food is not food");
  if (combat.offering && content.items[combat.offering].favour <= 0) {
    return fail("combat.offering is not an offering");
  }
  if (combat.fight) REPRISE_TRY(check_fight(content, "combat.fight", *combat.fight));
  return check_unfinished(content, combat);
}

Status check_account(const Account& account) {
  REPRISE_TRY(check("account.owed", account.owed, 0));
  for (size_t i = 0; i < account.items.size(); ++i) {
    const Lien& lien = account.items[i];
    if (!lien.item) return fail("account.items[", i, "].item is missing");
    REPRISE_TRY(check(cat("account.items[", i, "].qty"), lien.qty, 1));
    REPRISE_TRY(check(cat("account.items[", i, "].charged"), lien.charged, 0));
  }
  if (std::ranges::count(account.wares, WareId{}) > 0) return fail("account.wares has an empty id");
  return {};
}

Status check_road(const Road& road, Tick tick) {
  REPRISE_TRY(check("road.ambushAt", road.ambush_at.count, 0, tick.count + kAmbushGap.most));
  if (!road.ambush_in) return {};
  if (road.open) return fail("road.ambushIn is given, and the road is open");
  return check("road.ambushIn", road.ambush_in->count, 0, kAmbushGap.most);
}

Status check_version(const Content& content, const State& state) {
  if (content.rules_version >= 2) return {};
  for (const auto& [field, given] : {std::pair("account", state.account.has_value()),
                                     {"combat.unfinished", state.combat.unfinished.has_value()},
                                     {"road.ambushIn", state.road.ambush_in.has_value()}}) {
    if (given) return fail(field, " needs version 2 of the rules");
  }
  return {};
}

Status check_hall(const Content& content, const Hall& hall) {
  for (const RoomId room : hall.rooms.ids()) {
    const int64_t top = std::ssize(content.rooms[room].tiers);
    if (hall.rooms[room] < 0 || hall.rooms[room] > top) {
      return check(item_path("hall.rooms", content.catalog.name(room)), hall.rooms[room], 0, top);
    }
  }
  if (hall.cart.size() > kMostGifts) return fail("hall.cart is longer than ", kMostGifts);
  for (size_t i = 0; i < hall.cart.size(); ++i) {
    const int64_t qty = hall.cart[i].qty;
    if (qty < 1 || qty > kLargestGift)
      return check(cat("hall.cart[", i, "].qty"), qty, 1, kLargestGift);
  }
  return {};
}

Status check_slab(const Content& content, const State& state) {
  if (state.slab.size() > content.items.size())
    return fail("slab has more lines than there are items");
  for (size_t i = 0; i < state.slab.size(); ++i) {
    if (!state.slab[i].fish) return fail("slab[", i, "].fish is missing");
    if (state.slab[i].grams < 0) return fail("slab[", i, "].grams is negative");
  }
  return {};
}

// Tells which ids of one pack the next neither has nor renames.
struct Removed {
  const Catalog& old;
  const Catalog& next;

  template <class Kind>
  bool operator()(Id<Kind> id) const {
    return id && !next.successor<Kind>(old.name(id));
  }

  template <class Kind, class T>
  void clear(IdMap<Kind, T>& map) const {
    for (const Id<Kind> id : map.ids()) {
      if ((*this)(id)) map[id] = {};
    }
  }
};

void refund_item(State& state, ItemId item, int64_t each) {
  int64_t units = std::exchange(state.bank[item], 0);
  for (ItemId& worn : state.worn.values) {
    if (worn != item) continue;
    worn = {};
    add(units, 1);
  }
  for (const Gift& gift : state.hall.cart) add(units, gift.item == item ? gift.qty : 0);
  std::erase_if(state.hall.cart, [&](const Gift& gift) { return gift.item == item; });
  earn(state, saturating_mul(units, each));
}

void settle_gear(const Content& content, State& state) {
  for (const Slot slot : kEnumValues<Slot>) {
    const ItemId item = state.worn[slot];
    if (!item || content.items[item].slot == slot) continue;
    add(state.bank[item], 1);
    state.worn[slot] = {};
  }
  Combat& combat = state.combat;
  if (combat.food && content.items[combat.food].heal <= 0) combat.food = {};
  if (combat.offering && content.items[combat.offering].favour <= 0) combat.offering = {};
}

void settle_fights(const Content& content, Combat& combat) {
  IdMap<ActivityKind, bool> met(content.activities.size());
  // A rename may have made two monsters one.
  const auto fit = [&](Fight& fight) {
    if (!is_monster(content, fight.monster) || std::exchange(met[fight.monster], true))
      return false;
    const Foe& foe = content.activities[fight.monster].foe;
    fight.hp = std::clamp<int64_t>(fight.hp, 1, foe.hp);
    fight.swing_in = std::clamp<int64_t>(fight.swing_in, 1, foe.speed);
    return true;
  };
  if (combat.fight && !fit(*combat.fight)) combat.fight.reset();
  if (!combat.unfinished) return;
  std::vector<Fight>& fights = combat.unfinished->fights;
  for (Fight fight : std::exchange(fights, {})) {
    if (fit(fight)) fights.push_back(fight);
  }
  if (fights.empty()) combat.unfinished.reset();
}

}  // namespace

State new_hero(const Content& content, uint64_t seed) {
  State state{.seed = seed, .name = "Nameless"};
  const auto fit = [&](auto&... maps) { (content.catalog.fit(maps), ...); };
  Counts& counts = state.counts;
  fit(state.bank, state.xp_tenths, state.wares, state.hall.rooms, state.first_steps.done,
      counts.successes, counts.failures, counts.monster_swings, counts.opened, counts.met,
      state.stats.actions, state.stats.items);
  state.combat = {
      .hp = Hero{content, state}.max_hp(), .eat_at_bp = kFirstEatAt, .pay_ferryman = true};
  return state;
}

Result<State> Game::start(const Content& content, const Setup& setup, uint64_t seed) {
  State state = new_hero(content, seed);
  state.god = setup.god;
  if (!setup.name.empty()) {
    REPRISE_LET(state.name, checked_name(setup.name, content.rules_version));
  }
  return state;
}

Status Game::validate(const Content& content, Saved<State> save) {
  const State& state = save.state;
  if (state.name.size() > kLongestStoredName) {
    return fail("name is longer than ", kLongestStoredName, " bytes");
  }
  REPRISE_TRY(check_version(content, state));
  REPRISE_TRY(check_totals(state));
  REPRISE_TRY(check_maps(content.catalog, state, save.tick));
  REPRISE_TRY(check_work(state));
  REPRISE_TRY(check_hall(content, state.hall));
  REPRISE_TRY(check_combat(content, state));
  REPRISE_TRY(check_slab(content, state));
  if (state.account) REPRISE_TRY(check_account(*state.account));
  return check_road(state.road, save.tick);
}

Tick Game::cap(const Content& content, const State& state) {
  return {Hero{content, state}.cap_ticks()};
}

Fighter Game::fighter(const Content& content, const State& state) {
  return Hero{content, state}.fighter();
}

std::vector<Score> Game::scores(const Content& content, Saved<State> save) {
  const Hero hero{content, save.state};
  int64_t levels = 0;
  int64_t tenths = 0;
  std::vector<Score> skills;
  for (const SkillId skill : content.skills.ids()) {
    levels += hero.level(skill);
    add(tenths, save.state.xp_tenths[skill]);
    skills.push_back({cat(content.catalog.name(skill), "-xp"), save.state.xp_tenths[skill] / 10});
  }
  std::vector<Score> scores = {{"total-level", levels},
                               {"total-xp", tenths / 10},
                               {"wealth", hero.wealth()},
                               {"ring-wins", save.state.stats.bouts_won},
                               {"ring-bouts", save.state.stats.bouts}};
  scores.insert(scores.end(), skills.begin(), skills.end());
  return scores;
}

Status Game::refund(const Content& old, State& state, const Content& next) {
  const Removed removed{old.catalog, next.catalog};
  for (const Refund& refund : next.refunds) {
    if (const ItemId item = old.catalog.find<ItemKind>(refund.item)) {
      refund_item(state, item, refund.coins);
    }
  }
  // What only points at something that has gone is no loss.
  std::erase_if(state.queue, [&](const Order& order) { return removed(order.activity); });
  std::erase_if(state.slab, [&](const Record& record) { return removed(record.fish); });
  if (state.action && removed(state.action->activity)) state.action.reset();
  Combat& combat = state.combat;
  if (combat.fight && removed(combat.fight->monster)) combat.fight.reset();
  if (combat.unfinished) {
    std::erase_if(combat.unfinished->fights,
                  [&](const Fight& fight) { return removed(fight.monster); });
  }
  if (std::optional<Account>& account = state.account) {
    std::erase_if(account->items, [&](const Lien& lien) { return removed(lien.item); });
    std::erase_if(account->wares, removed);
    std::ranges::replace_if(account->oaths, removed, GodId{});
    tidy_account(state);
  }
  if (removed(combat.food)) combat.food = {};
  if (removed(combat.offering)) combat.offering = {};
  for (Gift& gift : state.hall.cart) {
    if (removed(gift.room)) gift.room = {};
  }
  if (removed(state.god)) state.god = {};
  const auto clear = [&](auto&... maps) { (removed.clear(maps), ...); };
  Counts& counts = state.counts;
  clear(counts.successes, counts.failures, counts.monster_swings, counts.opened, counts.met,
        state.stats.actions, state.stats.items, state.first_steps.done, state.hall.rooms);
  return {};
}

void Game::settle(const Content& content, State& state, Tick tick) {
  settle_gear(content, state);
  for (const RoomId room : state.hall.rooms.ids()) {
    int64_t& tier = state.hall.rooms[room];
    tier = std::min<int64_t>(tier, std::ssize(content.rooms[room].tiers));
  }
  Combat& combat = state.combat;
  combat.hp = std::clamp<int64_t>(combat.hp, 1, Hero{content, state}.max_hp());
  settle_fights(content, combat);
  state.road.ambush_at = std::min(state.road.ambush_at, tick + Tick{kAmbushGap.most});
  if (!state.action) take_from_queue(content, state);
}

}  // namespace reprise::idle
