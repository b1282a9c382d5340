// The rules that change a state. A tick calls those that take a count with 1, and the fast path
// with many.
#pragma once

#include "sim/games/idle/commands.h"
#include "sim/games/idle/hero.h"
#include "sim/kernel/game/game.h"

namespace reprise::idle {

using Context = reprise::Context<Content, Event>;

template <class E>
void announce(const Context& context, const E& event) {
  context.emit(event, Listening::kNotable);
}

constexpr void add(int64_t& total, int64_t amount) { total = saturating_add(total, amount); }

// Adds to a list that has one stack for each item.
void merge(std::vector<Stack>& stacks, ItemId item, int64_t qty);

// Banks something that the hero came by through play.
inline void obtain(State& state, ItemId item, int64_t qty) {
  add(state.bank[item], qty);
  add(state.stats.items[item], qty);
}

inline void obtain(State& state, std::span<const Stack> stacks, int64_t times = 1) {
  for (const Stack& stack : stacks) obtain(state, stack.item, saturating_mul(stack.qty, times));
}

inline void gain_xp(State& state, SkillId skill, int64_t tenths) {
  if (skill) add(state.xp_tenths[skill], tenths);
}

// Pays what the account is owed, and returns the coins that are left.
int64_t pay_account(State& state, int64_t coins);

// Debts take their share first.
inline void earn(State& state, int64_t coins) {
  if (state.account) coins = pay_account(state, coins);
  const int64_t repaid = std::min(coins, state.ring.owed);
  state.ring.owed -= repaid;
  add(state.stats.spent, repaid);
  add(state.coins, coins - repaid);
}

inline void spend(State& state, int64_t coins) {
  state.coins -= coins;
  add(state.stats.spent, coins);
}

// What the purse cannot pay is owed.
inline void charge(State& state, int64_t coins) {
  const int64_t paid = std::min(coins, state.coins);
  spend(state, paid);
  add(state.ring.owed, coins - paid);
}

// A hero with nothing, and every map sized for the pack.
State new_hero(const Content& content, uint64_t seed);

// The name trimmed, or why it will not do.
Result<std::string> checked_name(std::string_view name, uint32_t rules_version);

std::string slot_name(Slot slot);

void receive_ware(const Content& content, State& state, WareId ware);

// Grants and revocations.

void grant(const Context& context, State& state, const Grant& goods);
void revoke(const Context& context, State& state, const Revoke& goods);
// Banks goods that the server sends, less any that are owed. Returns how many it banked.
int64_t receive(State& state, Stack stack);
// Leaves the account out of a state if nothing is in it.
void tidy_account(State& state);

// Actions.

void begin(const Content& content, State& state, Order order);
// Begins the first order that can start, and forgets those before it.
void take_from_queue(const Content& content, State& state);
// Clears the action and the queue, and leaves the fight.
void halt(const Content& content, State& state);
void count_cycles(const Content& content, State& state, int64_t cycles, int64_t successes);
void craft(State& state, const Activity& recipe, int64_t successes, int64_t failures);
// Rolls and banks the tables of the running activity's next success.
std::vector<Stack> take_haul(const Context& context, State& state);
// For the running activity's nth success.
void roll_finds(const Context& context, State& state, int64_t nth);
// Tells of a skill that has risen from a level.
void tell_level(const Context& context, const State& state, SkillId skill, int64_t from);
// The part of a tick that comes after the action's. Says whether it did more than rest.
bool end_tick(const Context& context, State& state);
// The ticks after `from`, up to and including `to`, out of a fight.
void rest(const Content& content, State& state, Tick from, Tick to);

// Fights.

constexpr Fight fresh_fight(ActivityId id, const Foe& foe) { return {id, foe.hp, foe.speed}; }

// Runs the monster's clock on, and returns how many swings fall due.
constexpr int64_t swings_due(Fight& fight, const Foe& foe, int64_t ticks) {
  const int64_t whole_swings = ticks / foe.speed;
  fight.swing_in -= ticks - (whole_swings * foe.speed);
  const int64_t one_more = fight.swing_in <= 0 ? 1 : 0;
  fight.swing_in += one_more * foe.speed;
  return whole_swings + one_more;
}

// Returns what the blow dealt, which is no more than the monster had left.
constexpr int64_t wound_monster(Fight& fight, int64_t damage) {
  const int64_t dealt = std::min(damage, fight.hp);
  fight.hp -= dealt;
  return dealt;
}

// Under version 1 the monster is forgotten. From version 2 it waits with its wounds and its clock,
// or starting afresh would dodge every blow.
void leave_fight(const Content& content, State& state);
// The part of a fighting tick that comes before the hero's cycle.
void face_monster(const Context& context, State& state);
// Says whether the swing killed.
bool swing_at_monster(const Context& context, State& state);
void eat(const Context& context, State& state);
void burn_offerings(const Context& context, State& state, int64_t count);
void drain_favour(const Context& context, State& state, int64_t seconds);
void use_ammo(const Content& content, State& state, int64_t hits);

// The road.

void schedule_ambush(const Context& context, State& state);
void ambush(const Context& context, State& state);

struct AmbushOdds {
  Chance win;
  int64_t wound = 0;  // What a win costs.
};
AmbushOdds ambush_odds(const Hero& hero, const Foe& foe);

}  // namespace reprise::idle
