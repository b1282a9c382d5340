// What a side may do, and battles played at random.
#include <bit>

#include "sim/games/gen1/engine.h"

namespace reprise::gen1 {
namespace {

bool may_switch(const Side& side) { return side.battler.lock < Lock::kCharging; }

bool may_pick_move(const Side& side, const Side& foe) {
  return side.battler.lock == Lock::kNone && !side.monster().dormant() &&
         foe.battler.lock != Lock::kTrapping;
}

bool usable(const Battler& battler, size_t slot) {
  return battler.moves[slot - 1].pp != 0 && battler.disabled_slot != slot;
}

// A list of slots, one to each hexadecimal digit, from the lowest: 0x421 is slots 1, 2 and 4.
struct Slots {
  uint32_t count = 0;
  uint32_t digits = 0;
};
constexpr uint32_t kDigitBits = 4;

// For each set of slots, in which bit n is slot n.
constexpr auto kSlots = [] {
  std::array<Slots, 2U << kTeamSize> table{};
  for (size_t bits = 0; bits < table.size(); ++bits) {
    Slots& list = table[bits];
    for (uint32_t slot = 0; slot <= kTeamSize; ++slot) {
      if ((bits >> slot) % 2 != 0) list.digits |= slot << (kDigitBits * list.count++);
    }
  }
  return table;
}();

Slots move_slots(Options options) { return kSlots[options.moves]; }
Slots switch_slots(Options options) { return kSlots[size_t{options.switches} << 1U]; }

// For a turn in which nobody has to be replaced.
inline Options turn_options(const Side& side, const Side& foe, uint32_t standing) {
  const Battler& battler = side.battler;
  const uint32_t with_pp = bits_where(battler.moves, [](MoveSlot slot) { return slot.pp != 0; });
  const uint32_t moves = (with_pp << 1U) & ~(1U << battler.disabled_slot);
  return {moves != 0 && may_pick_move(side, foe) ? moves : 1,
          may_switch(side) ? standing & ~(1U << side.active) : 0};
}

// The draw is unpredictable, so this is written to need no branch.
inline Choice nth_choice(Options options, uint32_t n) {
  const Slots moves = move_slots(options);
  const uint64_t switches = switch_slots(options).digits;
  const uint64_t both = moves.digits | (switches << (kDigitBits * moves.count));
  return {n < moves.count ? Action::kMove : Action::kSwitch,
          static_cast<uint8_t>((both >> (kDigitBits * n)) % (1U << kDigitBits))};
}

uint32_t count(Options options) { return move_slots(options).count + switch_slots(options).count; }

Status check_switch(const Dex& dex, const Side& side, size_t slot) {
  if (slot < 1 || slot > side.team.size()) return fail("the team has no member ", slot);
  const std::string& name = dex.species[side.team[slot - 1].species].name;
  if (side.team[slot - 1].hp == 0) return fail(name, " has fainted");
  if (slot - 1 == side.active) return fail(name, " is already out");
  if (side.monster().hp != 0 && !may_switch(side)) {
    return fail(dex.species[side.monster().species].name, " is locked into its move");
  }
  return {};
}

Status check_move(const Dex& dex, const Side& side, const Side& foe, size_t slot) {
  const Battler& battler = side.battler;
  const std::string& name = dex.species[side.monster().species].name;
  if (side.monster().hp == 0) return fail(name, " has fainted and must be replaced");
  if (!may_pick_move(side, foe)) {
    if (slot == 0) return {};
    return fail(name, " cannot pick a move this turn; move 0 carries on");
  }
  if (slot > battler.moves.size()) return fail(name, " has no move ", slot);
  if (slot == 0) {
    for (size_t other = 1; other <= battler.moves.size(); ++other) {
      if (usable(battler, other)) return fail(name, " has a move to use; pick one, from 1");
    }
    return {};
  }
  if (usable(battler, slot)) return {};
  return fail(dex.moves[battler.moves[slot - 1].move].name,
              battler.disabled_slot == slot ? " is disabled" : " has no PP left");
}

}  // namespace

Options options(const Battle& battle, size_t side) {
  const Side& own = battle.sides[side];
  if (battle.outcome != Outcome::kUndecided) return {};
  if (battle.awaits_replacement()) return {0, own.monster().hp == 0 ? own.standing() : 0};
  return turn_options(own, battle.sides[1 - side], own.standing());
}

Status check_choice(const Dex& dex, const Battle& battle, size_t side, Choice choice) {
  const Side& own = battle.sides[side];
  if (battle.outcome != Outcome::kUndecided) return fail("the battle is over");
  if (battle.awaits_replacement() && own.monster().hp != 0) {
    return fail("the other side must first replace its fainted Pokemon");
  }
  if (choice.action == Action::kSwitch) return check_switch(dex, own, choice.slot);
  if (choice.action == Action::kMove) {
    return check_move(dex, own, battle.sides[1 - side], choice.slot);
  }
  return fail("a side cannot pass");
}

Choice pick_choice(Options options, uint32_t draw) {
  return nth_choice(options, below(draw, count(options)));
}

void Engine::play_out(Policy policy) {
  const bool switching = policy == Policy::kMovesAndSwitches;
  auto& [first, second] = battle_.sides;
  const auto choose = [&](Options options) {
    return nth_choice(options, rolls_.pick(count(options)));
  };
  const auto replace = [&](Side& side) {
    const uint32_t standing = side.standing();
    if (side.monster().hp == 0) {
      send_out(side, switching ? choose({0, standing}).slot - 1 : std::countr_zero(standing));
    }
    return switching ? standing : 0;
  };
  while (battle_.outcome == Outcome::kUndecided) {
    // Who is standing changes only at a faint.
    const uint32_t first_bench = replace(first);
    const uint32_t second_bench = replace(second);
    do {
      const Choice choice = choose(turn_options(first, second, first_bench));
      play_turn(choice, choose(turn_options(second, first, second_bench)));
    } while (battle_.outcome == Outcome::kUndecided && !battle_.awaits_replacement());
  }
}

}  // namespace reprise::gen1
