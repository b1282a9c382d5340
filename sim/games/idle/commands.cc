// What each command does. A player's is checked whole before anything changes; the server's do as
// much as makes sense of whatever they hold.
#include "sim/games/idle/game.h"
#include "sim/kernel/schema/names.h"

namespace reprise::idle {
namespace {

class Applier {
 public:
  Applier(const Context& context, State& state)
      : context_(context), content_(context.content), state_(state), hero_{content_, state} {}

  Status operator()(const Start& start) {
    REPRISE_TRY(check_order({start.activity, start.count}));
    halt(content_, state_);
    begin(content_, state_, {start.activity, start.count});
    return {};
  }

  Status operator()(const Enqueue& enqueue) {
    const Order order{enqueue.activity, enqueue.count};
    REPRISE_TRY(check_order(order));
    if (state_.queue.size() >= kLongestQueue) return fail("the queue is full at ", kLongestQueue);
    if (state_.action) {
      state_.queue.push_back(order);
    } else {
      begin(content_, state_, order);
    }
    return {};
  }

  Status operator()(const Stop& /*stop*/) {
    halt(content_, state_);
    return {};
  }

  Status operator()(const Equip& equip) {
    REPRISE_TRY(check_stock(equip.item, 1));
    const Item& item = content_.items[equip.item];
    if (!item.slot) return fail(item.name, " cannot be worn");
    if (!hero_.can_wear(item)) {
      return fail(item.name, ' ',
                  explain(content_, {{}, Lack::kLevel, item.wear.skill, {}, item.wear.level}));
    }
    if (state_.worn[*item.slot]) REPRISE_TRY(take_off(*item.slot));
    --state_.bank[equip.item];
    state_.worn[*item.slot] = equip.item;
    pace_swing();
    return {};
  }

  Status operator()(const Unequip& unequip) {
    REPRISE_TRY(take_off(unequip.slot));
    pace_swing();
    return {};
  }

  Status operator()(const Open& open) {
    const int64_t qty = quantity(open.qty);
    REPRISE_TRY(check_stock(open.item, qty));
    const Item& item = content_.items[open.item];
    if (item.opens.rolls == 0) return fail(item.name, " does not open");
    if (qty > kMostOpened) return fail("at most ", with_commas(kMostOpened), " open at a time");
    const int64_t freed = state_.bank[open.item] == qty ? 1 : 0;
    if (!hero_.stocks_all(item.opens) && !hero_.has_free_slot(freed)) {
      return fail("opening ", item.name, " needs a free slot in the bank");
    }
    Opened opened{open.item, qty};
    int64_t& nth = state_.counts.opened[open.item];
    for (int64_t i = 0; i < qty; ++i, add(nth, 1)) {
      roll(item.opens, stream_of(state_.seed, item.dice, Purpose::kDrop), nth,
           [&](const Drop& drop, int64_t units) { merge(opened.items, drop.item, units); });
    }
    state_.bank[open.item] -= qty;
    obtain(state_, opened.items);
    context_.emit(opened);
    return {};
  }

  Status operator()(const Sell& sell) {
    const int64_t qty = quantity(sell.qty);
    REPRISE_TRY(check_stock(sell.item, qty));
    const int64_t value = content_.items[sell.item].value;
    if (value > 0 && qty > (kMaxInt64 - state_.coins) / value) {
      return fail("the purse cannot hold what that would fetch");
    }
    state_.bank[sell.item] -= qty;
    earn(state_, qty * value);
    add(state_.stats.sold, qty);
    return {};
  }

  Status operator()(const BuySlot& /*buy*/) {
    REPRISE_TRY(pay("the next bank slot", content_.slot_prices.after(state_.slots_bought)));
    add(state_.slots_bought, 1);
    return {};
  }

  Status operator()(const Buy& buy) {
    if (!buy.ware) return fail("name a ware");
    const Ware& ware = content_.wares[buy.ware];
    if (ware.sold_out(state_.wares[buy.ware])) return fail(ware.name, " is sold only once");
    if (ware.needs && state_.wares[ware.needs] == 0) {
      return fail(ware.name, " needs ", content_.wares[ware.needs].name, " first");
    }
    if (ware.effect == Effect::kReleaseOath && !state_.god) return fail("there is no oath to end");
    REPRISE_TRY(pay(ware.name, ware.prices.after(state_.wares[buy.ware])));
    receive_ware(content_, state_, buy.ware);
    return {};
  }

  Status operator()(const Rename& rename) {
    REPRISE_LET(state_.name, checked_name(rename.name, content_.rules_version));
    return {};
  }

  Status operator()(const Swear& swear) {
    if (!swear.god) return fail("name a god");
    if (state_.god) {
      return fail("the hero is sworn to ", content_.gods[state_.god].name, " until released");
    }
    return set(state_.god, swear.god);
  }

  Status operator()(const SetFood& food) {
    if (food.item && content_.items[food.item].heal <= 0) {
      return fail(content_.items[food.item].name, " is not food");
    }
    return set(state_.combat.food, food.item);
  }

  Status operator()(const SetOffering& offering) {
    if (offering.item && content_.items[offering.item].favour <= 0) {
      return fail(content_.items[offering.item].name, " is not an offering");
    }
    return set(state_.combat.offering, offering.item);
  }

  Status operator()(const Eat& /*eat*/) {
    if (!state_.combat.food) return fail("no food is chosen");
    REPRISE_TRY(check_stock(state_.combat.food, 1));
    if (state_.combat.hp >= hero_.max_hp()) return fail("the hero is at full health");
    eat(context_, state_);
    return {};
  }

  Status operator()(const Offer& /*offer*/) {
    if (!state_.combat.offering) return fail("no offering is chosen");
    REPRISE_TRY(check_stock(state_.combat.offering, 1));
    burn_offerings(context_, state_, 1);
    return {};
  }

  Status operator()(const SetEatAt& eat_at) {
    REPRISE_TRY(check_range("bp", eat_at.bp, 0, kWhole));
    return set(state_.combat.eat_at_bp, eat_at.bp);
  }

  Status operator()(const SetFirstSteps& s) {
    return set(state_.first_steps.dismissed, s.dismissed);
  }
  Status operator()(const SetFerryman& s) { return set(state_.combat.pay_ferryman, s.pay); }
  Status operator()(const SetRing& s) { return set(state_.ring.open, s.open); }

  Status operator()(const SetRoad& road) {
    if (road.open == state_.road.open) return {};
    const Road was = std::exchange(state_.road, {road.open});
    if (was.ambush_in) {
      state_.road.ambush_at = context_.tick + *was.ambush_in;
    } else if (road.open) {
      schedule_ambush(context_, state_);
    } else if (content_.rules_version >= 2) {
      // The wait only pauses, or barring the road for an instant would put off every ambush.
      state_.road.ambush_in = std::max(was.ambush_at - context_.tick, Tick{});
    }
    return {};
  }

  Status operator()(const Give& give) {
    Hall& hall = state_.hall;
    const int64_t qty = quantity(give.qty);
    REPRISE_TRY(check_no_debt());
    REPRISE_TRY(check_wanted(give));
    REPRISE_TRY(check_range("qty", qty, 1, kLargestGift));
    REPRISE_TRY(give.item ? check_stock(give.item, qty) : check_purse("that gift", qty));
    if (hall.cart.size() >= kMostGifts || hall.given == kMaxInt64) {
      return fail("the cart is full until the hall answers");
    }
    (give.item ? state_.bank[give.item] : state_.coins) -= qty;
    add(state_.stats.given, saturating_mul(qty, give.item ? content_.items[give.item].value : 1));
    hall.cart.push_back({++hall.given, give.room, hall.rooms[give.room] + 1, give.item, qty});
    announce(context_, Gave{hall.id, hall.cart.back()});
    return {};
  }

  Status operator()(const BuyIn& buy_in) {
    REPRISE_TRY(check_no_debt());
    REPRISE_TRY(check_range("coins", buy_in.coins, 1, kLargestBuyIn));
    REPRISE_TRY(check_purse("that buy-in", buy_in.coins));
    if (state_.wheel.bought == kMaxInt64) return fail("there are no more numbers for buy-ins");
    state_.coins -= buy_in.coins;
    add(state_.stats.bought_in, buy_in.coins);
    announce(context_, BoughtIn{++state_.wheel.bought, buy_in.coins});
    return {};
  }

  Status operator()(const SyncHall& sync) {
    Hall& hall = state_.hall;
    for (const GiftAnswer& answer : sync.answers) close_gift(answer);
    hall.id = std::max<int64_t>(sync.id, 0);
    hall.given = std::max(hall.given, sync.given);
    for (const RoomId room : hall.rooms.ids()) {
      const auto told = std::ranges::find(sync.rooms, room, &RoomTier::room);
      const int64_t top = std::ssize(content_.rooms[room].tiers);
      const int64_t tier =
          hall.id == 0 || told == sync.rooms.end() ? 0 : std::clamp<int64_t>(told->tier, 0, top);
      if (tier > std::exchange(hall.rooms[room], tier)) announce(context_, Raised{room, tier});
    }
    return {};
  }

  Status operator()(const PayOut& payout) {
    if (payout.number <= state_.wheel.paid_through) return {};
    const int64_t coins = std::max<int64_t>(payout.coins, 0);
    state_.wheel.paid_through = payout.number;
    earn(state_, coins);
    add(state_.stats.cashed_out, coins);
    announce(context_, CashedOut{payout.number, coins});
    return {};
  }

  Status operator()(const SettleBout& bout) {
    if (bout.number <= state_.ring.settled_through) return {};
    state_.ring.settled_through = bout.number;
    add(state_.stats.bouts, 1);
    add(bout.won ? state_.stats.bouts_won : state_.stats.bouts_lost, 1);
    if (bout.item && bout.won) add(state_.bank[bout.item], 1);
    const int64_t charged = bout.item && !bout.won ? forfeit(bout.item, bout.slot) : 0;
    announce(context_, Settled{bout.number, bout.won, bout.item, bout.opponent, charged});
    return {};
  }

  Status operator()(const Grant& goods) {
    grant(context_, state_, goods);
    return {};
  }

  Status operator()(const Revoke& goods) {
    revoke(context_, state_, goods);
    return {};
  }

 private:
  template <class T>
  static Status set(T& setting, T value) {
    setting = value;
    return {};
  }

  // On the wire a quantity that was left out is 0, so the two cannot be told apart.
  [[nodiscard]] int64_t quantity(int64_t qty) const {
    return qty == 0 && content_.rules_version < 2 ? 1 : qty;
  }

  static Status check_range(const char* field, int64_t n, int64_t least, int64_t most) {
    if (n >= least && n <= most) return {};
    return fail(field, " is ", n, "; it must be from ", least, " to ", with_commas(most));
  }

  [[nodiscard]] Status check_order(Order order) const {
    if (!order.activity) return fail("name an activity: a node, a recipe or a monster");
    if (order.count < 0)
      return fail("count is ", order.count, "; it must be 0, for no end, or more");
    const std::optional<Stopped> stopped = hero_.obstacle(order.activity);
    if (!stopped) return {};
    return fail(content_.activities[order.activity].name, ' ', explain(content_, *stopped));
  }

  [[nodiscard]] Status check_stock(ItemId item, int64_t qty) const {
    if (!item) return fail("name an item");
    if (qty < 1) return fail("qty is ", qty, "; it must be 1 or more");
    if (state_.bank[item] >= qty) return {};
    return fail("the bank has ", with_commas(state_.bank[item]), ' ', content_.items[item].name,
                ", and that takes ", with_commas(qty));
  }

  [[nodiscard]] Status check_purse(std::string_view what, int64_t coins) const {
    if (state_.coins >= coins) return {};
    return fail(what, " costs ", with_commas(coins), " coins, and the purse has ",
                with_commas(state_.coins));
  }

  [[nodiscard]] Status check_no_debt() const {
    if (state_.ring.owed > 0)
      return fail("the ring is owed ", with_commas(state_.ring.owed), " coins first");
    if (debt_of(state_) == 0) return {};
    return fail("a revocation is owed ", with_commas(debt_of(state_)), " coins first");
  }

  [[nodiscard]] Status check_wanted(const Give& give) const {
    if (state_.hall.id == 0) return fail("the hero is in no hall");
    if (!give.room) return fail("name a room");
    const Room& room = content_.rooms[give.room];
    const auto raised = static_cast<size_t>(state_.hall.rooms[give.room]);
    if (raised == room.tiers.size()) return fail(room.name, " is finished");
    const Tier& next = room.tiers[raised];
    if (give.item ? std::ranges::count(next.cost, give.item, &Stack::item) > 0 : next.coins > 0) {
      return {};
    }
    return fail("the next tier of ", room.name, " wants no ",
                give.item ? content_.items[give.item].name : "coins");
  }

  Status pay(std::string_view what, std::optional<int64_t> price) {
    if (!price) return fail(what, " costs more than a purse can hold");
    REPRISE_TRY(check_purse(what, *price));
    spend(state_, *price);
    return {};
  }

  Status take_off(Slot slot) {
    const ItemId item = state_.worn[slot];
    if (!item) return fail("nothing is worn in the ", slot_name(slot), " slot");
    if (state_.bank[item] == kMaxInt64) {
      return fail("the bank can hold no more ", content_.items[item].name);
    }
    ++state_.bank[item];
    state_.worn[slot] = {};
    return {};
  }

  // A blow is as hard as the gear in which it lands, so it must be no quicker than that gear.
  void pace_swing() {
    if (content_.rules_version < 2 || !hero_.fighting()) return;
    int64_t& ticks = state_.action->duration_ticks;
    ticks = std::max(ticks, hero_.cycle_ticks(content_.activities[state_.action->activity]));
  }

  void close_gift(const GiftAnswer& answer) {
    std::vector<Gift>& cart = state_.hall.cart;
    const auto gift = std::ranges::find(cart, answer.number, &Gift::number);
    if (gift == cart.end()) return;
    const int64_t back = gift->qty - std::clamp<int64_t>(answer.taken, 0, gift->qty);
    if (gift->item) {
      receive(state_, {gift->item, back});
    } else {
      earn(state_, back);
    }
    cart.erase(gift);
  }

  // Returns the coins charged instead, if the item has gone.
  int64_t forfeit(ItemId item, Slot slot) {
    if (state_.worn[slot] == item) {
      state_.worn[slot] = {};
      halt(content_, state_);
      return 0;
    }
    if (state_.bank[item] > 0) {
      --state_.bank[item];
      return 0;
    }
    const int64_t coins = 2 * content_.items[item].value;
    charge(state_, coins);
    return coins;
  }

  const Context& context_;
  const Content& content_;
  State& state_;
  Hero hero_;
};

}  // namespace

std::string slot_name(Slot slot) {
  return snake_name(kTypeOf<Slot>.fields()[static_cast<size_t>(slot)].name);
}

Status Game::apply(Context& context, State& state, const Command& command) {
  return std::visit(Applier(context, state), command);
}

bool Game::is_server_command(const Command& command) {
  return command.index() >= Command(SyncHall{}).index();
}

}  // namespace reprise::idle
