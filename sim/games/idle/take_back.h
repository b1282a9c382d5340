// What a hero gained by an exploit, and the revocation that undoes it.
#pragma once

#include "sim/games/idle/commands.h"
#include "sim/games/idle/questions.h"

namespace reprise::idle {

struct Surplus {
  int64_t coins = 0;
  IdMap<ItemKind, int64_t> items;
  IdMap<WareKind, int64_t> wares;
  int64_t slots = 0;
};
REPRISE_FIELDS(Surplus, "What one save has more of than another. Below 0 if it has less.",
               (1, coins, "With all that went to the wheel, less debts and early one-off rewards."),
               (2, items, "Banked, worn or on the cart."), (3, wares), (4, slots, "Of the bank."));

struct TakeBack {
  Surplus goods;
  std::optional<Command> command;
  std::vector<std::string> notes;
};
REPRISE_FIELDS(TakeBack, "A gain, and how to undo it.", (1, goods),
               (2, command, "Absent if there is nothing to take."),
               (3, notes, "What it leaves, and why."));

Result<TakeBack> ask_take_back(const Content& content, const NoOptions& none, Saved<State> played,
                               Saved<State> mended);

}  // namespace reprise::idle
