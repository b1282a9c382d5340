// What the rules tell of. The notable events are rare, and the fast path tells of them too.
#pragma once

#include <variant>

#include "sim/games/idle/state.h"

namespace reprise::idle {

struct Gained {
  ActivityId activity;
  int64_t xp_tenths = 0;
  std::vector<Stack> items;
};
REPRISE_FIELDS(Gained, "A cycle of gathering or crafting gave something.", (1, activity),
               (2, xp_tenths), (3, items));

struct Weighed {
  ItemId fish;
  int64_t grams = 0;
  bool best = false;
};
REPRISE_FIELDS(Weighed, "The heaviest of a kind in one catch.", (1, fish), (2, grams),
               (3, best, "It goes on the slab."));

struct Swung {
  bool by_hero = false;
  int64_t damage = 0;
};
REPRISE_FIELDS(Swung, "A swing in a fight.", (1, by_hero),
               (2, damage, "As rolled, before overkill is trimmed. 0 is a miss."));

struct Ate {
  ItemId item;
  int64_t healed = 0;
};
REPRISE_FIELDS(Ate, "The hero ate.", (1, item), (2, healed, "Hitpoints."));

struct Offered {
  ItemId item;
  int64_t favour = 0;
};
REPRISE_FIELDS(Offered, "An offering was burnt.", (1, item), (2, favour, "What it added."));

struct Killed {
  ActivityId monster;
  std::vector<Stack> items;
  int64_t coins = 0;
};
REPRISE_FIELDS(Killed, "A monster fell.", (1, monster), (2, items), (3, coins));

struct Opened {
  ItemId item;
  int64_t qty = 0;
  std::vector<Stack> items;
};
REPRISE_FIELDS(Opened, "Containers were opened.", (1, item), (2, qty),
               (3, items, "What they held."));

struct Levelled {
  SkillId skill;
  int64_t from = 0;
  int64_t to = 0;
};
REPRISE_FIELDS(Levelled, "Notable. A skill rose.", (1, skill), (2, from), (3, to));

struct Found {
  SkillId skill;
  std::vector<Stack> items;
};
REPRISE_FIELDS(Found, "Notable. A skill's table of finds gave something.", (1, skill), (2, items));

struct RareDrop {
  ActivityId activity;
  ItemId item;
  int64_t qty = 0;
};
REPRISE_FIELDS(RareDrop, "Notable. A drop at odds of 1 in 400 or longer.", (1, activity), (2, item),
               (3, qty));

struct Trophy {
  ItemId fish;
  int64_t grams = 0;
  int64_t coins = 0;
};
REPRISE_FIELDS(Trophy, "Notable. The first of its kind over the trophy line.", (1, fish),
               (2, grams), (3, coins, "The bounty."));

enum class Lack : uint8_t { kLevel, kInput, kAmmo, kBankRoom };
REPRISE_ENUM(Lack, "What an activity is short of.", kLevel, kInput, kAmmo, kBankRoom);

struct Stopped {
  ActivityId activity;
  Lack lack = Lack::kLevel;
  SkillId skill;
  ItemId item;
  int64_t needed = 0;
};
REPRISE_FIELDS(Stopped, "Notable. An activity could not begin another cycle.", (1, activity),
               (2, lack), (3, skill, "Whose level is too low."),
               (4, item, "The input that is short."),
               (5, needed, "That level, or units of that input."));

struct Finished {
  ActivityId activity;
};
REPRISE_FIELDS(Finished, "Notable. A count ran out, and the queue had nothing that could start.",
               (1, activity));

struct Died {
  ActivityId monster;
  ItemId lost;
  ItemId kept;
  ItemId fare;
  int64_t paid = 0;
};
REPRISE_FIELDS(Died, "Notable. The hero fell.", (1, monster), (2, lost, "The worn item destroyed."),
               (3, kept, "The worn item that the ferryman spared."),
               (4, fare, "The item that he took for it."), (5, paid, "Or the coins."));

struct Ambushed {
  AmbusherId ambusher;
  bool won = false;
  std::vector<Stack> items;
  int64_t coins = 0;
  int64_t stolen = 0;
};
REPRISE_FIELDS(Ambushed, "Notable. An ambush on the open road.", (1, ambusher), (2, won),
               (3, items), (4, coins, "Won."), (5, stolen, "Coins lost in a rout."));

struct StepDone {
  StepId step;
  int64_t reward = 0;
};
REPRISE_FIELDS(StepDone, "Notable. A first step was completed.", (1, step), (2, reward, "Coins."));

struct Gave {
  int64_t hall = 0;
  Gift gift;
};
REPRISE_FIELDS(Gave, "Notable, and for the server to answer. A gift left the save.", (1, hall),
               (2, gift));

struct BoughtIn {
  int64_t number = 0;
  int64_t coins = 0;
};
REPRISE_FIELDS(BoughtIn, "Notable, and for the server to credit. Coins left the save as chips.",
               (1, number, "Counts up from 1 in each save."), (2, coins));

struct Raised {
  RoomId room;
  int64_t tier = 0;
};
REPRISE_FIELDS(Raised, "Notable. A room of the hall went up.", (1, room), (2, tier));

struct CashedOut {
  int64_t number = 0;
  int64_t coins = 0;
};
REPRISE_FIELDS(CashedOut, "Notable. A payout arrived.", (1, number), (2, coins));

struct Settled {
  int64_t number = 0;
  bool won = false;
  ItemId item;
  std::string opponent;
  int64_t charged = 0;
};
REPRISE_FIELDS(Settled, "Notable. A bout was settled.", (1, number), (2, won), (3, item),
               (4, opponent),
               (5, charged, "Coins paid or owed, by a loser who no longer had the item."));

struct Shortfall {
  std::vector<Stack> items;
  int64_t coins = 0;
  std::vector<WareId> wares;
  int64_t charged = 0;
  int64_t debt = 0;
};
REPRISE_FIELDS(Shortfall, "What a revocation could not take.", (1, items), (2, coins), (3, wares),
               (4, charged, "Coins paid or owed for those items."),
               (5, debt, "All the coins that the hero now owes."));

struct Revoked {
  std::vector<Stack> items;
  int64_t coins = 0;
  std::optional<Shortfall> owed;
};
REPRISE_FIELDS(Revoked, "Notable. What a revocation really took.", (1, items), (2, coins),
               (3, owed, "From rules 2."));

struct Granted {
  std::vector<Stack> items;
  int64_t coins = 0;
  std::vector<WareId> wares;
  int64_t debt = 0;
};
REPRISE_FIELDS(Granted, "Notable, from rules 2. What a grant gave, after paying what was owed.",
               (1, items), (2, coins, "The purse's gain."), (3, wares),
               (4, debt, "All the coins that the hero still owes."));

using Event = std::variant<Gained, Weighed, Swung, Ate, Offered, Killed, Opened, Levelled, Found,
                           RareDrop, Trophy, Stopped, Finished, Died, Ambushed, StepDone, Gave,
                           BoughtIn, Raised, CashedOut, Settled, Revoked, Granted>;
REPRISE_ONE_OF(Event, "What happens to a hero.", (1, gained), (2, weighed), (3, swung), (4, ate),
               (5, offered), (6, killed), (7, opened), (8, levelled), (9, found), (10, rare_drop),
               (11, trophy), (12, stopped), (13, finished), (14, died), (15, ambushed),
               (16, step_done), (17, gave), (18, bought_in), (19, raised), (20, cashed_out),
               (21, settled), (22, revoked), (23, granted));

}  // namespace reprise::idle
