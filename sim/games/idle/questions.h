// What can be asked of a pack or a save. Figures for an hour are expected values, to the nearest.
#pragma once

#include "sim/games/idle/state.h"
#include "sim/kernel/game/game.h"

namespace reprise::idle {

struct NoOptions {};
REPRISE_FIELDS(NoOptions, "The question needs nothing but the save.");

struct AboutActivity {
  ActivityId activity;
};
REPRISE_FIELDS(AboutActivity, "Names an activity.",
               (1, activity, "If left out, the question says which it takes."));

struct AboutSkill {
  SkillId skill;
};
REPRISE_FIELDS(AboutSkill, "Names a skill.", (1, skill, "Every skill, if left out."));

struct AboutRates {
  ActivityId activity;
  SkillId skill;
};
REPRISE_FIELDS(AboutRates, "Names some activities. With neither key, all that are open.",
               (1, activity), (2, skill, "All of its activities, open or not."));

enum class Lifted : uint8_t { kXp, kSpeed, kDoubleYield, kFinds, kDrops };
REPRISE_ENUM(Lifted, "What a lift acts on.", kXp, kSpeed, kDoubleYield, kFinds, kDrops);

struct Lift {
  Lifted what = Lifted::kXp;
  std::string source;
  int64_t bp = 0;
};
REPRISE_FIELDS(Lift, "Something in a save that betters a rate.", (1, what),
               (2, source, "The id of an item, a god, a room or a ware."),
               (3, bp, "By how much, in basis points. For speed, the cut. 0 for an extra table."));

struct Yield {
  ItemId item;
  int64_t per_thousand_hours = 0;
};
REPRISE_FIELDS(Yield, "How fast an item comes in.", (1, item), (2, per_thousand_hours));

struct Rate {
  ActivityId activity;
  SkillId skill;
  std::string obstacle;
  int64_t cycle_ticks = 0;
  int64_t success_bp = 0;
  int64_t xp_per_hour = 0;
  int64_t coins_per_hour = 0;
  int64_t damage_per_hour = 0;
  std::vector<Yield> yields;
  std::vector<Lift> lifts;
  int64_t level = 0;
  bool open = false;
  std::optional<int64_t> cycles_supplied;
};
REPRISE_FIELDS(Rate, "An activity done without a break, by this hero as they are.", (1, activity),
               (2, skill), (3, obstacle, "Why it cannot start now, or nothing."), (4, cycle_ticks),
               (5, success_bp, "In a fight, the chance to hit."), (6, xp_per_hour),
               (7, coins_per_hour, "What comes in at sale value, less a recipe's inputs."),
               (8, damage_per_hour, "Hitpoints lost, less those that a boon gives back."),
               (9, yields, "Finds aside."), (10, lifts), (11, level, "That it needs."),
               (12, open, "The hero's levels allow it."),
               (13, cycles_supplied, "That the bank has the inputs for. Absent if it takes none."));

struct Rates {
  std::vector<Rate> rates;
};
REPRISE_FIELDS(Rates, "Some rates.", (1, rates));

struct Unlock {
  SkillId skill;
  int64_t level = 0;
  int64_t xp_to_go = 0;
  std::vector<ActivityId> activities;
  std::vector<ItemId> gear;
};
REPRISE_FIELDS(Unlock, "The next level of a skill that opens anything.", (1, skill), (2, level),
               (3, xp_to_go, "Rounded up."), (4, activities), (5, gear, "What can then be worn."));

struct Unlocks {
  std::vector<Unlock> unlocks;
};
REPRISE_FIELDS(Unlocks, "One for each skill that has something left to open.", (1, unlocks));

struct AboutClimb {
  SkillId skill;
  int64_t level = 0;
};
REPRISE_FIELDS(AboutClimb, "A place in the progression model.",
               (1, skill, "Every skill, if left out."), (2, level, "1 if left out."));

struct ClimbTime {
  std::string climb;
  SkillId skill;
  std::optional<int64_t> ticks;
  std::string hours;
};
REPRISE_FIELDS(ClimbTime, "The time to the top level by one way.", (1, climb), (2, skill),
               (3, ticks, "Absent if some level on the way offers no xp."),
               (4, hours, "The same, to a tenth of an hour."));

struct ClimbTimes {
  std::vector<ClimbTime> climbs;
};
REPRISE_FIELDS(ClimbTimes, "Times to the top level, with no god, hall or boost.", (1, climbs));

struct Wage {
  std::string climb;
  ActivityId activity;
  int64_t coins_per_hour = 0;
};
REPRISE_FIELDS(Wage, "The best pay in one climb.", (1, climb), (2, activity), (3, coins_per_hour));

struct Wages {
  std::vector<Wage> wages;
};
REPRISE_FIELDS(Wages, "Pay at one level, with no god, hall or boost.", (1, wages));

struct AboutRoom {
  RoomId room;
  int64_t level = 0;
};
REPRISE_FIELDS(AboutRoom, "Names a room.", (1, room, "Every room, if left out."),
               (2, level,
                "Of every skill. If left out, 20, 55 and then 80 for tiers 1, 2 and on."));

struct TierTime {
  RoomId room;
  int64_t tier = 0;
  int64_t level = 0;
  int64_t ticks = 0;
  std::string hours;
  std::vector<ItemId> out_of_reach;
};
REPRISE_FIELDS(TierTime, "One hero's work to pay for a tier.", (1, room), (2, tier),
               (3, level, "The level assumed."), (4, ticks), (5, hours, "The same, to a tenth."),
               (6, out_of_reach, "Not to be had at that level, and so not counted."));

struct TierTimes {
  std::vector<TierTime> tiers;
};
REPRISE_FIELDS(TierTimes, "The cost of rooms in time.", (1, tiers));

struct Worth {
  GodId god;
  ItemId item;
  int64_t xp_per_hour = 0;
  int64_t coins_per_hour = 0;
  int64_t damage_per_hour = 0;
};
REPRISE_FIELDS(Worth, "The change that one boon, or one piece of gear, would make.", (1, god),
               (2, item), (3, xp_per_hour), (4, coins_per_hour),
               (5, damage_per_hour, "Negative if the hero would be hurt less."));

struct Worths {
  ActivityId activity;
  std::vector<Worth> worths;
};
REPRISE_FIELDS(Worths, "Changes to the rates of one activity.", (1, activity), (2, worths));

struct CeilingTerms {
  std::optional<int64_t> seconds_between;
  std::optional<int64_t> account_seconds;
  Tick first_tick;
  int64_t credited = 0;
};
REPRISE_FIELDS(CeilingTerms, "What the server knows for itself. All of it may be left out.",
               (1, seconds_between, "On its own clock, from storing the first save to the second."),
               (2, account_seconds, "The account's age at the second save."),
               (3, first_tick, "The tick of the account's first save."),
               (4, credited, "The worth in coins of what the server gave in between."));

struct Excess {
  std::string figure;
  int64_t claimed = 0;
  int64_t allowed = 0;
};
REPRISE_FIELDS(Excess, "A gain that play does not explain.",
               (1, figure, "tick, wealth, or a path such as xpTenths[mining]."), (2, claimed),
               (3, allowed, "The most. For a tick that went back, the least."));

struct Plausibility {
  std::string answer;
  std::vector<Excess> excesses;
};
REPRISE_FIELDS(Plausibility, "A rough test. Only replaying a command log can prove a save.",
               (1, answer, "plausible or implausible."), (2, excesses));

Result<Rates> ask_rates(const Content& content, const AboutRates& about, Saved<State> save);
Result<Rates> ask_best_xp(const Content& content, const AboutSkill& about, Saved<State> save);
Result<Rates> ask_best_coins(const Content& content, const AboutSkill& about, Saved<State> save);
Result<Unlocks> ask_next_unlock(const Content& content, const AboutSkill& about, Saved<State> save);
Result<ClimbTimes> ask_hours_to_top(const Content& content, const AboutClimb& about);
Result<Wages> ask_coins_per_hour(const Content& content, const AboutClimb& about);
Result<TierTimes> ask_room_hours(const Content& content, const AboutRoom& about);
Result<Worths> ask_boons(const Content& content, const AboutActivity& about, Saved<State> save);
Result<Worths> ask_gear(const Content& content, const AboutActivity& about, Saved<State> save);
Result<Fighter> ask_fighter(const Content& content, const NoOptions& none, Saved<State> save);
Result<Scores> ask_scores(const Content& content, const NoOptions& none, Saved<State> save);
Result<Plausibility> ask_ceiling(const Content& content, const CeilingTerms& terms,
                                 Saved<State> before, Saved<State> after);

}  // namespace reprise::idle
