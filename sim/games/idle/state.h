// Everything that a save holds. There is no history here: what happened is told in events.
//
// What version 2 of the rules added is optional, since clients of version 1 refuse unknown keys.
#pragma once

#include "sim/games/idle/content.h"

namespace reprise::idle {

inline constexpr size_t kLongestQueue = 10'000;
inline constexpr size_t kMostGifts = 100;
inline constexpr int64_t kLargestGift = 1'000'000;

struct Setup {
  std::string name;
  GodId god;
};
REPRISE_FIELDS(Setup, "A new hero.", (1, name, "Nameless if left out."),
               (2, god, "Sworn to from the start, if given."));

struct Order {
  ActivityId activity;
  int64_t count = 0;
};
REPRISE_FIELDS(Order, "An activity that waits its turn.", (1, activity),
               (2, count, "Cycles to do, or 0 for no end."));

struct Action {
  ActivityId activity;
  int64_t duration_ticks = 0;
  int64_t elapsed_ticks = 0;
  int64_t remaining = 0;
};
REPRISE_FIELDS(Action, "What the hero is doing. In a fight, a cycle is the hero's swing.",
               (1, activity), (2, duration_ticks, "Of this cycle, fixed when it began."),
               (3, elapsed_ticks, "Of this cycle."),
               (4, remaining, "Cycles left, this one included, or 0 for no end."));

struct Fight {
  ActivityId monster;
  int64_t hp = 0;
  int64_t swing_in = 0;
};
REPRISE_FIELDS(Fight, "The monster that stands before the hero.", (1, monster), (2, hp),
               (3, swing_in, "Fighting ticks until it swings."));

struct Unfinished {
  std::vector<Fight> fights;
};
REPRISE_FIELDS(Unfinished, "Monsters that wait as the hero left them.", (1, fights));

struct Combat {
  int64_t hp = 0;
  ItemId food;
  int64_t eat_at_bp = 0;
  ItemId offering;
  int64_t favour = 0;
  bool pay_ferryman = false;
  std::optional<Fight> fight;
  std::optional<Unfinished> unfinished;
};
REPRISE_FIELDS(Combat, "The hero's health and standing orders for a fight.", (1, hp), (2, food),
               (3, eat_at_bp, "Eat below this share of full health, in basis points."),
               (4, offering, "Burnt when favour runs out."),
               (5, favour, "Seconds of fighting for which the god's boon holds."),
               (6, pay_ferryman, "Whether to pay coins at a death rather than lose an item."),
               (7, fight), (8, unfinished, "From rules 2."));

struct Road {
  bool open = false;
  Tick ambush_at;
  std::optional<Tick> ambush_in;
};
REPRISE_FIELDS(Road, "The open road: more coins from kills, and ambushes at work.", (1, open),
               (2, ambush_at, "The tick from which the next ambush is due."),
               (3, ambush_in, "From rules 2. While the road is barred, the wait that was left."));

struct Gift {
  int64_t number = 0;
  RoomId room;
  int64_t tier = 0;
  ItemId item;
  int64_t qty = 0;
};
REPRISE_FIELDS(Gift, "Goods on their way to a hall.", (1, number, "Counts up from 1 in each save."),
               (2, room), (3, tier, "The tier it is meant for."), (4, item, "None means coins."),
               (5, qty));

struct Hall {
  int64_t id = 0;
  IdMap<RoomKind, int64_t> rooms;
  std::vector<Gift> cart;
  int64_t given = 0;
};
REPRISE_FIELDS(Hall, "The hero's hall, as the server last told of it.", (1, id, "0 for none."),
               (2, rooms, "The tier of each."), (3, cart, "Gifts that have had no answer yet."),
               (4, given, "The number of the latest gift."));

struct Wheel {
  int64_t bought = 0;
  int64_t paid_through = 0;
};
REPRISE_FIELDS(Wheel, "Dealings with the wheel. The chips are on the server.",
               (1, bought, "The number of the latest buy-in."),
               (2, paid_through, "The number of the latest payout."));

struct Ring {
  bool open = false;
  int64_t settled_through = 0;
  int64_t owed = 0;
};
REPRISE_FIELDS(Ring, "Dealings with the ring.", (1, open, "Whether the hero has stepped in."),
               (2, settled_through, "The number of the latest settlement."),
               (3, owed, "A debt, which takes coins as they arrive."));

struct Lien {
  ItemId item;
  int64_t qty = 0;
  int64_t charged = 0;
};
REPRISE_FIELDS(Lien, "Revoked items that the hero did not have.", (1, item), (2, qty),
               (3, charged, "Coins, which come back if the items do."));

struct Account {
  int64_t owed = 0;
  std::vector<Lien> items;
  std::vector<WareId> wares;
  std::vector<GodId> oaths;
};
REPRISE_FIELDS(Account, "What grants and revocations have left open.",
               (1, owed, "A debt, which takes coins as they arrive."), (2, items),
               (3, wares, "Revoked, and to be kept back from a later grant."),
               (4, oaths, "The god, or none, that each granted release ended."));

struct Record {
  ItemId fish;
  int64_t grams = 0;
  Tick tick;
  bool trophy = false;
};
REPRISE_FIELDS(Record, "The heaviest catch of one kind.", (1, fish), (2, grams),
               (3, tick, "When it was caught."), (4, trophy, "Its bounty has been paid."));

struct FirstSteps {
  IdMap<StepKind, bool> done;
  bool dismissed = false;
};
REPRISE_FIELDS(FirstSteps, "Progress through the tasks for a new player.", (1, done),
               (2, dismissed, "None completes while this is set."));

struct Counts {
  IdMap<ActivityKind, int64_t> successes;
  IdMap<ActivityKind, int64_t> failures;
  IdMap<ActivityKind, int64_t> monster_swings;
  IdMap<ItemKind, int64_t> opened;
  IdMap<AmbusherKind, int64_t> met;

  [[nodiscard]] int64_t cycles(ActivityId id) const { return successes[id] + failures[id]; }
};
REPRISE_FIELDS(Counts, "Each source's own lifetime counts, which are its place in its dice.",
               (1, successes, "Cycles that succeeded. For a monster, kills."),
               (2, failures, "All other cycles. For a monster, swings that did not kill it."),
               (3, monster_swings, "Swings at the hero."), (4, opened, "Containers."),
               (5, met, "Ambushes, won or lost."));

struct Stats {
  IdMap<SkillKind, int64_t> actions;
  IdMap<ItemKind, int64_t> items;
  int64_t sold = 0;
  int64_t spent = 0;
  int64_t deaths = 0;
  int64_t ferried = 0;
  int64_t offered = 0;
  int64_t thrown = 0;
  int64_t cast = 0;
  int64_t ambushes = 0;
  int64_t routed = 0;
  int64_t given = 0;
  int64_t bought_in = 0;
  int64_t cashed_out = 0;
  int64_t bouts = 0;
  int64_t bouts_won = 0;
  int64_t bouts_lost = 0;
};
REPRISE_FIELDS(Stats, "Lifetime totals.", (1, actions, "Cycles, failures included."),
               (2, items, "Gathered, made, looted, found or taken from containers."),
               (3, sold, "Units."),
               (4, spent, "Coins, on slots, wares, the ferryman and the ring."), (5, deaths),
               (6, ferried, "Deaths at which the ferryman was paid."),
               (7, offered, "Offerings burnt."), (8, thrown, "Melee ammunition used."),
               (9, cast, "Sorcery ammunition used."), (10, ambushes, "Ambushes won."),
               (11, routed, "Ambushes lost."), (12, given, "The worth of all gifts, in coins."),
               (13, bought_in, "Coins."), (14, cashed_out, "Coins."), (15, bouts), (16, bouts_won),
               (17, bouts_lost));

struct State {
  uint64_t seed = 0;
  std::string name;
  GodId god;
  int64_t coins = 0;
  IdMap<ItemKind, int64_t> bank;
  int64_t slots_bought = 0;
  IdMap<SkillKind, int64_t> xp_tenths;
  EnumArray<Slot, ItemId> worn;
  std::optional<Action> action;
  std::vector<Order> queue;
  Combat combat;
  Road road;
  IdMap<WareKind, int64_t> wares;
  Hall hall;
  Wheel wheel;
  Ring ring;
  std::vector<Record> slab;
  FirstSteps first_steps;
  Counts counts;
  Stats stats;
  std::optional<Account> account;
};
REPRISE_FIELDS(State, "One hero.", (1, seed, "The key to all dice, kept for life."), (2, name),
               (3, god), (4, coins), (5, bank, "Units of each item."),
               (6, slots_bought, "Bank slots."),
               (7, xp_tenths, "Experience, in tenths of a point."), (8, worn),
               (9, action, "Absent while idle."), (10, queue), (11, combat), (12, road),
               (13, wares, "How often each has been bought."), (14, hall), (15, wheel), (16, ring),
               (17, slab, "In the order each kind was first caught."), (18, first_steps),
               (19, counts), (20, stats), (21, account, "From rules 2. Absent while it is empty."));

// In coins, to the ring and for revocations.
inline int64_t debt_of(const State& state) {
  return saturating_add(state.ring.owed, state.account ? state.account->owed : 0);
}

}  // namespace reprise::idle
