// The questions that a client's screens ask, so that none of them restates a rule.
#pragma once

#include "sim/games/idle/commands.h"
#include "sim/games/idle/questions.h"

namespace reprise::idle {

struct SkillLevel {
  SkillId skill;
  int64_t level = 0;
  int64_t xp_tenths_at_level = 0;
  int64_t xp_tenths_at_next = 0;
};
REPRISE_FIELDS(SkillLevel, "A skill's level, and the xp between which it lies.", (1, skill),
               (2, level), (3, xp_tenths_at_level), (4, xp_tenths_at_next, "0 at the top."));

struct CommandLimits {
  int64_t open = kMostOpened;
  int64_t give = kLargestGift;
  int64_t buy_in = kLargestBuyIn;
};
REPRISE_FIELDS(CommandLimits, "The most that one command takes.", (1, open), (2, give),
               (3, buy_in));

struct Sheet {
  std::vector<SkillLevel> skills;
  int64_t bank_slots = 0;
  int64_t max_hp = 0;
  int64_t total_level = 0;
  int64_t slots_used = 0;
  std::optional<int64_t> slot_price;
  int64_t bank_worth = 0;
  int64_t wealth = 0;
  int64_t debt = 0;
  int64_t cap_ticks = 0;
  Style style = Style::kMelee;
  Fighter fighter;
  int64_t max_hit = 0;
  ItemId ammo;
  bool boon_holds = false;
  CommandLimits limits;
};
REPRISE_FIELDS(Sheet, "What a client shows of a hero that the save does not spell out.",
               (1, skills), (2, bank_slots), (3, max_hp), (4, total_level), (5, slots_used),
               (6, slot_price, "Of the next. Absent once no purse could pay it."), (7, bank_worth),
               (8, wealth), (9, debt), (10, cap_ticks, "The longest absence that is played."),
               (11, style), (12, fighter, "Without the boon."),
               (13, max_hit, "With the boon, and against no weakness."),
               (14, ammo, "What is in the slot, if it suits the weapon."), (15, boon_holds),
               (16, limits));

struct AboutCommand {
  std::optional<Command> command;
};
REPRISE_FIELDS(AboutCommand, "Names a command.", (1, command));

struct Preview {
  std::string refusal;
  int64_t coins = 0;
  Sheet sheet;
};
REPRISE_FIELDS(Preview, "What a command would do.", (1, refusal, "Nothing, if it would be taken."),
               (2, coins, "The change in the purse."), (3, sheet, "Afterwards."));

struct Holding {
  ItemId item;
  int64_t worth = 0;
  int64_t heals = 0;
  std::string obstacle;
};
REPRISE_FIELDS(Holding, "A stack in the bank.", (1, item), (2, worth, "Of all of it."),
               (3, heals, "Hitpoints a meal."), (4, obstacle, "Why gear cannot be put on now."));

struct Holdings {
  std::vector<Holding> stacks;
};
REPRISE_FIELDS(Holdings, "The bank.", (1, stacks));

struct StepProgress {
  StepId step;
  std::string name;
  Goal goal = Goal::kObtain;
  int64_t have = 0;
  int64_t need = 0;
  int64_t reward = 0;
  bool done = false;
  SkillId skill;
  ActivityId activity;
};
REPRISE_FIELDS(StepProgress, "How far a first step has come.", (1, step), (2, name), (3, goal),
               (4, have, "No more than is needed."), (5, need), (6, reward), (7, done),
               (8, skill, "In which to work on it, if any."), (9, activity, "Likewise."));

struct StepsProgress {
  std::vector<StepProgress> steps;
};
REPRISE_FIELDS(StepsProgress, "The first steps, in order.", (1, steps));

struct SlabLine {
  ItemId fish;
  ActivityId water;
  Range band;
  int64_t best = 0;
  int64_t reach = 0;
  int64_t trophy_line = 0;
  int64_t trophy_level = 0;
  int64_t bounty = 0;
  bool trophy = false;
};
REPRISE_FIELDS(SlabLine, "A fish in one water. Weights are in grams.", (1, fish), (2, water),
               (3, band), (4, best), (5, reach, "The heaviest now. 0 below the water's level."),
               (6, trophy_line), (7, trophy_level, "From which it can be reached, or 0."),
               (8, bounty), (9, trophy, "The bounty has been paid."));

struct SlabLines {
  std::vector<SlabLine> lines;
};
REPRISE_FIELDS(SlabLines, "The slab.", (1, lines));

struct WareTerms {
  WareId ware;
  std::optional<int64_t> price;
  int64_t owned = 0;
  bool sold_out = false;
  std::string obstacle;
  int64_t cap_ticks = 0;
};
REPRISE_FIELDS(WareTerms, "A ware, for this hero.", (1, ware),
               (2, price, "Absent once no purse could pay it."), (3, owned), (4, sold_out),
               (5, obstacle, "Why it cannot be bought now, or nothing."),
               (6, cap_ticks, "The longest absence that is played, with it."));

struct Stall {
  std::vector<WareTerms> wares;
};
REPRISE_FIELDS(Stall, "What the trader sells.", (1, wares));

enum class Peril : uint8_t { kSafe, kWearing, kNeedsFood, kDeadly };
REPRISE_ENUM(Peril, "How a fight would go.", kSafe, kWearing, kNeedsFood, kDeadly);

struct Blows {
  int64_t hit_bp = 0;
  int64_t max_hit = 0;
};
REPRISE_FIELDS(Blows, "One side's swings.", (1, hit_bp), (2, max_hit));

struct Threat {
  ActivityId monster;
  Peril verdict = Peril::kSafe;
  Blows hero;
  Blows foe;
  int64_t ticks_to_kill = 0;
  int64_t ticks_to_fall = 0;
  int64_t meals_per_hour = 0;
  int64_t food_ticks = 0;
};
REPRISE_FIELDS(Threat, "A monster against this hero, on average.", (1, monster), (2, verdict),
               (3, hero), (4, foe), (5, ticks_to_kill),
               (6, ticks_to_fall, "From full health, with no food. 0 for never."),
               (7, meals_per_hour, "Of the chosen food."),
               (8, food_ticks, "How long the bank's stock of it lasts."));

struct ItemAtRisk {
  ItemId item;
  int64_t fee = 0;
  bool lost = false;
};
REPRISE_FIELDS(ItemAtRisk, "What a death would cost if it fell on this item.", (1, item),
               (2, fee, "The ferryman's, in coins."), (3, lost, "He would not be paid."));

struct RoadTerms {
  int64_t bonus_bp = 0;
  Range gap_ticks;
  int64_t rout_bp = 0;
  AmbusherId ambusher;
  int64_t win_bp = 0;
  int64_t wound = 0;
};
REPRISE_FIELDS(RoadTerms, "The open road.", (1, bonus_bp, "On the coins from kills."),
               (2, gap_ticks, "Between ambushes."), (3, rout_bp, "The share of the purse lost."),
               (4, ambusher), (5, win_bp), (6, wound, "What a win costs."));

struct Danger {
  std::vector<Threat> threats;
  std::vector<ItemAtRisk> at_risk;
  Stack fare;
  RoadTerms road;
};
REPRISE_FIELDS(Danger, "What can befall this hero.", (1, threats), (2, at_risk),
               (3, fare, "What the ferryman would take one of, in place of a fee."), (4, road));

Result<Sheet> ask_sheet(const Content& content, const NoOptions& none, Saved<State> save);
Result<Preview> ask_preview(const Content& content, const AboutCommand& about, Saved<State> save);
Result<Holdings> ask_bank(const Content& content, const NoOptions& none, Saved<State> save);
Result<StepsProgress> ask_first_steps(const Content& content, const NoOptions& none,
                                      Saved<State> save);
Result<SlabLines> ask_slab(const Content& content, const NoOptions& none, Saved<State> save);
Result<Stall> ask_wares(const Content& content, const NoOptions& none, Saved<State> save);
Result<Danger> ask_danger(const Content& content, const NoOptions& none, Saved<State> save);

}  // namespace reprise::idle
