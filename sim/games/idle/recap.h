// The account of time away.
#pragma once

#include "sim/games/idle/events.h"

namespace reprise::idle {

struct SkillGain {
  SkillId skill;
  int64_t xp_tenths = 0;
  int64_t from_level = 0;
  int64_t to_level = 0;
};
REPRISE_FIELDS(SkillGain, "What one skill gained.", (1, skill), (2, xp_tenths), (3, from_level),
               (4, to_level));

struct Effort {
  ActivityId activity;
  int64_t cycles = 0;
  int64_t successes = 0;
};
REPRISE_FIELDS(Effort, "How much of one activity was done.", (1, activity),
               (2, cycles, "In a fight, swings."), (3, successes, "In a fight, kills."));

struct RareFind {
  ItemId item;
  int64_t qty = 0;
  Tick first_tick;
};
REPRISE_FIELDS(RareFind, "Finds and rare drops of one item.", (1, item), (2, qty), (3, first_tick));

struct Halt {
  Tick tick;
  std::string reason;
  std::optional<Event> cause;
};
REPRISE_FIELDS(Halt, "Something that ended an activity.", (1, tick), (2, reason, "For a player."),
               (3, cause));

struct Recap {
  Tick ticks;
  std::vector<Effort> work;
  std::vector<SkillGain> skills;
  std::vector<Stack> gained;
  std::vector<Stack> used;
  int64_t coins = 0;
  std::vector<RareFind> rare_finds;
  std::vector<Trophy> trophies;
  std::vector<StepId> first_steps;
  int64_t ambushes_won = 0;
  std::vector<Halt> stops;
  Tick idle_ticks;
};
REPRISE_FIELDS(Recap, "What happened between two saves.", (1, ticks, "Played."), (2, work),
               (3, skills), (4, gained, "Net additions to the bank, the most valuable first."),
               (5, used, "Net withdrawals from it."), (6, coins, "The change in the purse."),
               (7, rare_finds), (8, trophies), (9, first_steps, "Completed."), (10, ambushes_won),
               (11, stops, "In order."), (12, idle_ticks, "Spent with nothing to do, at the end."));

// "3 h 20 min", rounded down.
std::string in_words(Tick ticks);

}  // namespace reprise::idle
