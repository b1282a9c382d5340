// What a player, or the server, can do between two ticks.
#pragma once

#include <variant>

#include "sim/games/idle/content.h"

namespace reprise::idle {

inline constexpr int64_t kMostOpened = 10'000;
inline constexpr int64_t kLargestBuyIn = 1'000'000'000;

struct Start {
  ActivityId activity;
  int64_t count = 0;
};
REPRISE_FIELDS(Start, "Drops the action and the queue, and begins an activity.",
               (1, activity, "A node, a recipe or a monster."),
               (2, count, "Cycles to do, or 0 for no end."));

struct Enqueue {
  ActivityId activity;
  int64_t count = 0;
};
REPRISE_FIELDS(Enqueue, "Adds an activity that could start now to the end of the queue.",
               (1, activity), (2, count, "Cycles to do, or 0 for no end."));

struct Stop {};
REPRISE_FIELDS(Stop, "Drops the action and the queue.");

struct Equip {
  ItemId item;
};
REPRISE_FIELDS(Equip, "Wears one unit from the bank, and banks what it replaces.", (1, item));

struct Unequip {
  Slot slot = Slot::kWeapon;
};
REPRISE_FIELDS(Unequip, "Banks what is worn in a slot.", (1, slot));

struct Open {
  ItemId item;
  int64_t qty = 0;
};
REPRISE_FIELDS(Open, "Opens containers.", (1, item), (2, qty, "1 to 10,000. Rules 1 take 0 as 1."));

struct Sell {
  ItemId item;
  int64_t qty = 0;
};
REPRISE_FIELDS(Sell, "Sells from the bank at full value.", (1, item),
               (2, qty, "1 or more. Rules 1 take 0 as 1."));

struct BuySlot {};
REPRISE_FIELDS(BuySlot, "Buys room for one more stack in the bank.");

struct Buy {
  WareId ware;
};
REPRISE_FIELDS(Buy, "Buys from the trader.", (1, ware));

struct Rename {
  std::string name;
};
REPRISE_FIELDS(Rename, "Names the hero.", (1, name, "3 to 16 letters, digits, spaces or ' . _ -"));

struct Swear {
  GodId god;
};
REPRISE_FIELDS(Swear, "Takes an oath, if the hero has none.", (1, god));

struct SetFirstSteps {
  bool dismissed = false;
};
REPRISE_FIELDS(SetFirstSteps, "Dismisses the first steps, or takes them up again.", (1, dismissed));

struct SetFood {
  ItemId item;
};
REPRISE_FIELDS(SetFood, "Chooses what to eat.", (1, item, "None for nothing."));

struct SetOffering {
  ItemId item;
};
REPRISE_FIELDS(SetOffering, "Chooses what to burn for favour.", (1, item, "None for nothing."));

struct Eat {};
REPRISE_FIELDS(Eat, "Eats one of the chosen food now.");

struct Offer {};
REPRISE_FIELDS(Offer, "Burns one of the chosen offering now.");

struct SetEatAt {
  int64_t bp = 0;
};
REPRISE_FIELDS(SetEatAt, "Chooses when to eat in a fight.",
               (1, bp, "The share of full health, from 0 to 10,000."));

struct SetFerryman {
  bool pay = false;
};
REPRISE_FIELDS(SetFerryman, "Chooses whether a death costs coins or an item.", (1, pay));

struct SetRoad {
  bool open = false;
};
REPRISE_FIELDS(SetRoad, "Opens or bars the road.", (1, open));

struct SetRing {
  bool open = false;
};
REPRISE_FIELDS(SetRing, "Steps into the ring, or out of it.", (1, open));

struct Give {
  RoomId room;
  ItemId item;
  int64_t qty = 0;
};
REPRISE_FIELDS(Give, "Sends goods towards the next tier of a room.", (1, room),
               (2, item, "None means coins."), (3, qty, "1 to 1,000,000. Rules 1 take 0 as 1."));

struct BuyIn {
  int64_t coins = 0;
};
REPRISE_FIELDS(BuyIn, "Turns coins into chips at the wheel.", (1, coins, "1 to 1,000,000,000."));

struct RoomTier {
  RoomId room;
  int64_t tier = 0;
};
REPRISE_FIELDS(RoomTier, "How far a room has been raised.", (1, room), (2, tier));

struct GiftAnswer {
  int64_t number = 0;
  int64_t taken = 0;
};
REPRISE_FIELDS(GiftAnswer, "What became of a gift.", (1, number),
               (2, taken, "Units that the hall kept. The rest go back."));

struct SyncHall {
  int64_t id = 0;
  std::vector<RoomTier> rooms;
  std::vector<GiftAnswer> answers;
  int64_t given = 0;
};
REPRISE_FIELDS(SyncHall, "Server only. Tells of the hero's hall, and answers gifts.",
               (1, id, "0 for none."), (2, rooms, "Replaces all that the save knew."), (3, answers),
               (4, given, "The next gift's number will be above this."));

struct PayOut {
  int64_t number = 0;
  int64_t coins = 0;
};
REPRISE_FIELDS(PayOut, "Server only. Chips cashed out at the wheel.",
               (1, number, "From 1. One no higher than the last does nothing."), (2, coins));

struct SettleBout {
  int64_t number = 0;
  bool won = false;
  ItemId item;
  Slot slot = Slot::kWeapon;
  std::string opponent;
};
REPRISE_FIELDS(SettleBout, "Server only. The stake of a bout changes hands.",
               (1, number, "From 1. One no higher than the last does nothing."), (2, won),
               (3, item, "The loser's item, on both sides."), (4, slot, "Where the loser wore it."),
               (5, opponent));

struct Grant {
  std::vector<Stack> items;
  int64_t coins = 0;
  std::vector<WareId> wares;
};
REPRISE_FIELDS(Grant, "Server only. Gives goods, whether or not the bank has room.", (1, items),
               (2, coins), (3, wares));

struct Revoke {
  std::vector<Stack> items;
  int64_t coins = 0;
  std::vector<WareId> wares;
};
REPRISE_FIELDS(Revoke, "Server only. Takes goods away. From rules 2, what the hero lacks is owed.",
               (1, items, "From the bank first, then from what is worn."), (2, coins), (3, wares));

using Command =
    std::variant<Start, Enqueue, Stop, Equip, Unequip, Open, Sell, BuySlot, Buy, Rename, Swear,
                 SetFirstSteps, SetFood, SetOffering, Eat, Offer, SetEatAt, SetFerryman, SetRoad,
                 SetRing, Give, BuyIn, SyncHall, PayOut, SettleBout, Grant, Revoke>;
REPRISE_ONE_OF(Command, "What a player can do and, from 100 on, what only the server can.",
               (1, start), (2, enqueue), (3, stop), (4, equip), (5, unequip), (6, open), (7, sell),
               (8, buy_slot), (9, buy), (10, rename), (11, swear), (12, set_first_steps),
               (13, set_food), (14, set_offering), (15, eat), (16, offer), (17, set_eat_at),
               (18, set_ferryman), (19, set_road), (20, set_ring), (21, give), (22, buy_in),
               (100, sync_hall), (101, pay_out), (102, settle_bout), (103, grant), (104, revoke));

}  // namespace reprise::idle
