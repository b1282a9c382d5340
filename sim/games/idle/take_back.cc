// What the exploit cost a hero is made up out of what it gave them, in whole units and in their
// favour. So they are left with at least the worth that they would have had anyway.
#include "sim/games/idle/take_back.h"

#include "sim/games/idle/rules.h"

namespace reprise::idle {
namespace {

// Chips count for good, since what the wheel pays back comes to both saves.
Surplus holdings_of(const State& state) {
  Surplus held{saturating_add(state.coins - debt_of(state), state.stats.bought_in), state.bank,
               state.wares, state.slots_bought};
  for (const ItemId item : state.worn.values) {
    if (item) add(held.items[item], 1);
  }
  for (const Gift& gift : state.hall.cart)
    add(gift.item ? held.items[gift.item] : held.coins, gift.qty);
  return held;
}

Surplus surplus_over(const State& state, const State& other) {
  Surplus surplus = holdings_of(state);
  const Surplus less = holdings_of(other);
  surplus.coins = saturating_sub(surplus.coins, less.coins);
  for (const ItemId item : surplus.items.ids()) surplus.items[item] -= less.items[item];
  for (const WareId ware : surplus.wares.ids()) surplus.wares[ware] -= less.wares[ware];
  surplus.slots -= less.slots;
  return surplus;
}

// The coins of the rewards that are paid once, and that only the played hero has had. The other may
// yet earn them, and this one never can again.
int64_t rewards_had_early(const Content& content, const State& played, const State& mended) {
  int64_t coins = 0;
  for (const FirstStep& step : content.first_steps) {
    if (played.first_steps.done[step.id] && !mended.first_steps.done[step.id])
      add(coins, step.reward);
  }
  for (const Record& record : played.slab) {
    const auto is_same_trophy = [&](const Record& other) {
      return other.fish == record.fish && other.trophy;
    };
    if (record.trophy && std::ranges::none_of(mended.slab, is_same_trophy))
      add(coins, content.items[record.fish].bounty);
  }
  return coins;
}

// Of the coins and items that there are more of.
int64_t worth_of_stock(const Content& content, const Surplus& surplus) {
  int64_t worth = std::max<int64_t>(surplus.coins, 0);
  for (const ItemId item : surplus.items.ids()) {
    add(worth,
        saturating_mul(std::max<int64_t>(surplus.items[item], 0), content.items[item].value));
  }
  return worth;
}

// Of so many more purchases, each at the price of the last.
int64_t price_of_more(const Prices& prices, int64_t bought, int64_t more) {
  return more <= 0 ? 0 : saturating_mul(more, prices.after(bought + more - 1).value_or(kMaxInt64));
}

int64_t worth_lost(const Content& content, const State& played, const State& mended,
                   int64_t early_rewards) {
  Surplus lost = surplus_over(mended, played);
  add(lost.coins, early_rewards);
  int64_t worth = worth_of_stock(content, lost);
  add(worth, price_of_more(content.slot_prices, played.slots_bought, lost.slots));
  for (const WareId ware : lost.wares.ids())
    add(worth, price_of_more(content.wares[ware].prices, played.wares[ware], lost.wares[ware]));
  return worth;
}

// Takes what it leaves off `owed`, which is in coins.
Revoke revocation_of(const Content& content, const Surplus& surplus, int64_t& owed) {
  Revoke goods;
  const int64_t stock = worth_of_stock(content, surplus);
  for (const WareId ware : surplus.wares.ids()) {
    if (surplus.wares[ware] <= 0 || !content.wares[ware].once()) continue;
    if (owed > stock) {
      owed -= std::min(owed, price_of_more(content.wares[ware].prices, 0, 1));
    } else {
      goods.wares.push_back(ware);
    }
  }
  const auto units_to_take = [&](int64_t units, int64_t value) -> int64_t {
    if (units <= 0) return 0;
    const int64_t left = owed == 0 || value == 0 ? 0 : std::min(units, ((owed - 1) / value) + 1);
    owed -= std::min(owed, saturating_mul(left, value));
    return units - left;
  };
  goods.coins = units_to_take(surplus.coins, 1);
  for (const ItemId item : surplus.items.ids()) {
    const int64_t qty = units_to_take(surplus.items[item], content.items[item].value);
    if (qty > 0) goods.items.push_back({item, qty});
  }
  return goods;
}

void note_what_stays(const Content& content, const State& played, const State& mended,
                     std::vector<std::string>& notes) {
  std::vector<std::string> kept;
  if (std::ranges::any_of(played.xp_tenths.ids(), [&](SkillId skill) {
        return played.xp_tenths[skill] > mended.xp_tenths[skill];
      })) {
    kept.emplace_back("experience");
  }
  if (played.slots_bought > mended.slots_bought) kept.emplace_back("bank slots");
  for (const WareId ware : played.wares.ids()) {
    if (played.wares[ware] > mended.wares[ware] && !content.wares[ware].once())
      kept.emplace_back(content.catalog.name(ware));
  }
  if (played.stats.given > mended.stats.given) kept.emplace_back("gifts to a hall");
  if (!kept.empty()) notes.push_back("it cannot take back " + join(kept, " or "));
}

}  // namespace

Result<TakeBack> ask_take_back(const Content& content, const NoOptions& /*none*/,
                               Saved<State> played, Saved<State> mended) {
  TakeBack answer{surplus_over(played.state, mended.state), {}, {}};
  const int64_t early = rewards_had_early(content, played.state, mended.state);
  answer.goods.coins = saturating_sub(answer.goods.coins, early);
  if (early > 0)
    answer.notes.push_back(cat("it leaves ", with_commas(early), " coins that are paid only once"));
  const int64_t lost = worth_lost(content, played.state, mended.state, early);
  int64_t owed = lost;
  Revoke goods = revocation_of(content, answer.goods, owed);
  if (owed == 0 && (goods.coins > 0 || !goods.items.empty() || !goods.wares.empty()))
    answer.command = std::move(goods);
  if (owed > 0) {
    answer.notes.push_back(cat("they lost goods worth ", with_commas(owed), " coins by it"));
  } else if (lost > 0) {
    answer.notes.push_back(
        cat("it leaves enough to make up for goods worth ", with_commas(lost), " coins"));
  }
  note_what_stays(content, played.state, mended.state, answer.notes);
  return answer;
}

}  // namespace reprise::idle
