// Grants and revocations. From version 2 of the rules they cancel in either order: what a
// revocation cannot take goes on the hero's account, and a grant clears that before it gives.
#include "sim/games/idle/rules.h"

namespace reprise::idle {
namespace {

Account& account_of(State& state) {
  if (!state.account) state.account = Account{};
  return *state.account;
}

// Returns how much the purse paid.
int64_t take_coins(State& state, int64_t coins) {
  const int64_t paid = std::clamp<int64_t>(coins, 0, state.coins);
  state.coins -= paid;
  return paid;
}

// From the bank, and then from what is worn. Returns how many units there were.
int64_t take_items(const Content& content, State& state, Stack stack) {
  const int64_t banked = std::min(stack.qty, state.bank[stack.item]);
  state.bank[stack.item] -= banked;
  const std::optional<Slot> slot = content.items[stack.item].slot;
  if (banked == stack.qty || !slot || state.worn[*slot] != stack.item) return banked;
  state.worn[*slot] = {};
  return banked + 1;
}

// Says whether the hero had it.
bool take_ware(const Content& content, State& state, WareId ware) {
  if (state.wares[ware] == 0) return false;
  if (content.rules_version >= 2 && !content.wares[ware].once()) {
    // A release that was bought with coins is not the one being revoked.
    if (!state.account || state.account->oaths.empty()) return false;
    if (const GodId god = state.account->oaths.back()) state.god = god;
    state.account->oaths.pop_back();
  }
  --state.wares[ware];
  return true;
}

// Says whether it was given, rather than kept back.
bool give_ware(const Content& content, State& state, WareId ware) {
  Account& account = account_of(state);
  if (const auto owed = std::ranges::find(account.wares, ware); owed != account.wares.end()) {
    account.wares.erase(owed);
    return false;
  }
  // Even one that is sold only once is counted, so that revoking a second leaves the first.
  add(state.wares[ware], 1);
  if (!content.wares[ware].once()) account.oaths.push_back(std::exchange(state.god, {}));
  return true;
}

// What so many openings give on average, in coins.
int64_t worth_of_openings(const Content& content, const Table& table, int64_t openings) {
  int64_t twice = 0;
  for (size_t i = 0; i < table.drops.size(); ++i) {
    const Drop& drop = table.drops[i];
    const uint64_t until = i + 1 < table.drops.size() ? table.drops[i + 1].from : kDraws;
    const int64_t if_always = saturating_mul(
        saturating_mul(openings, table.rolls),
        saturating_mul(drop.qty.least + drop.qty.most, content.items[drop.item].value));
    add(twice, mul_div_nearest(if_always, static_cast<int64_t>(until - drop.from),
                               static_cast<int64_t>(kDraws)));
  }
  return twice / 2;
}

// A container that was opened may have held far more than it sells for.
int64_t worth_of_missing(const Content& content, const State& state, Stack stack) {
  const Item& item = content.items[stack.item];
  const int64_t opened = std::min(stack.qty, state.counts.opened[stack.item]);
  return saturating_add(
      saturating_mul(stack.qty - opened, item.value),
      std::max(saturating_mul(opened, item.value), worth_of_openings(content, item.opens, opened)));
}

void put_on_account(const Content& content, State& state, Shortfall& lacking) {
  Account& account = account_of(state);
  for (const Stack& stack : lacking.items) {
    const int64_t worth = worth_of_missing(content, state, stack);
    const auto found = std::ranges::find(account.items, stack.item, &Lien::item);
    Lien& lien =
        found != account.items.end() ? *found : account.items.emplace_back(Lien{stack.item});
    add(lien.qty, stack.qty);
    add(lien.charged, worth);
    add(lacking.charged, worth);
  }
  account.wares.insert(account.wares.end(), lacking.wares.begin(), lacking.wares.end());
  add(account.owed, lacking.coins);
  add(account.owed, lacking.charged - take_coins(state, lacking.charged));
  lacking.debt = debt_of(state);
  tidy_account(state);
}

}  // namespace

void tidy_account(State& state) {
  const std::optional<Account>& account = state.account;
  if (account && account->owed == 0 && account->items.empty() && account->wares.empty() &&
      account->oaths.empty()) {
    state.account.reset();
  }
}

int64_t pay_account(State& state, int64_t coins) {
  const int64_t repaid = std::min(coins, state.account->owed);
  if (repaid == 0) return coins;
  state.account->owed -= repaid;
  tidy_account(state);
  return coins - repaid;
}

int64_t receive(State& state, Stack stack) {
  if (state.account) {
    int64_t returned = 0;
    for (Lien& lien : state.account->items) {
      if (lien.item != stack.item) continue;
      const int64_t kept = std::min(stack.qty, lien.qty);
      const int64_t coins = mul_div(lien.charged, kept, lien.qty);
      stack.qty -= kept;
      lien.qty -= kept;
      lien.charged -= coins;
      add(returned, coins);
    }
    std::erase_if(state.account->items, [](const Lien& lien) { return lien.qty == 0; });
    earn(state, returned);
    tidy_account(state);
  }
  add(state.bank[stack.item], stack.qty);
  return stack.qty;
}

void receive_ware(const Content& content, State& state, WareId ware) {
  if (content.wares[ware].once()) {
    state.wares[ware] = 1;
  } else {
    add(state.wares[ware], 1);
    state.god = {};
  }
}

void grant(const Context& context, State& state, const Grant& goods) {
  const Content& content = context.content;
  const int64_t purse = state.coins;
  Granted granted;
  for (const Stack& stack : goods.items) {
    const int64_t banked = stack.item && stack.qty > 0 ? receive(state, stack) : 0;
    if (banked > 0) merge(granted.items, stack.item, banked);
  }
  earn(state, std::max<int64_t>(goods.coins, 0));
  for (const WareId ware : goods.wares) {
    if (!ware) continue;
    if (content.rules_version < 2) {
      receive_ware(content, state, ware);
    } else if (give_ware(content, state, ware)) {
      granted.wares.push_back(ware);
    }
  }
  if (content.rules_version < 2) return;
  tidy_account(state);
  granted.coins = state.coins - purse;
  granted.debt = debt_of(state);
  announce(context, granted);
}

void revoke(const Context& context, State& state, const Revoke& goods) {
  const Content& content = context.content;
  Revoked revoked{{}, take_coins(state, goods.coins)};
  Shortfall lacking{{}, std::max<int64_t>(goods.coins, 0) - revoked.coins};
  for (const Stack& stack : goods.items) {
    if (!stack.item || stack.qty <= 0) continue;
    const int64_t taken = take_items(content, state, stack);
    if (taken > 0) merge(revoked.items, stack.item, taken);
    if (taken < stack.qty) merge(lacking.items, stack.item, stack.qty - taken);
  }
  for (const WareId ware : goods.wares) {
    if (ware && !take_ware(content, state, ware)) lacking.wares.push_back(ware);
  }
  if (content.rules_version >= 2) {
    put_on_account(content, state, lacking);
    revoked.owed = std::move(lacking);
  }
  announce(context, revoked);
}

}  // namespace reprise::idle
