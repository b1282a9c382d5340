#include "sim/games/idle/advice.h"
#include "sim/games/idle/game.h"
#include "sim/games/idle/model.h"

namespace reprise::idle {
namespace {

constexpr std::array<int64_t, 3> kTierLevels{20, 55, 80};

int64_t whole(int64_t milli) { return mul_div_nearest(milli, 1, kMilli); }

std::vector<SkillId> skills_asked(const Content& content, SkillId skill) {
  return skill ? std::vector{skill} : content.skill_order;
}

Status check_level(const Content& content, int64_t level) {
  if (level >= 0 && level <= content.top_level()) return {};
  return fail("level is ", level, "; it must be from 1 to ", content.top_level());
}

class LiftFinder {
 public:
  LiftFinder(const Hero& hero, const Activity& activity)
      : content_(hero.content),
        state_(hero.state),
        activity_(activity),
        skill_(hero.skill_of(activity)) {}

  std::vector<Lift> find() && {
    for (const Slot slot : kEnumValues<Slot>) {
      const ItemId item = state_.worn[slot];
      if (item && slot == activity_.tool) note(Lifted::kSpeed, item, content_.items[item].gather);
      if (item && !is_tool_slot(slot)) note(item, content_.items[item].boost);
    }
    if (state_.god) note_god(state_.god);
    for (const RoomId room : state_.hall.rooms.ids()) {
      const auto tier = static_cast<size_t>(state_.hall.rooms[room]);
      if (tier > 0) note(room, content_.rooms[room].tiers[tier - 1].perk);
    }
    for (const WareId ware : state_.wares.ids()) {
      if (state_.wares[ware] > 0 && content_.wares[ware].effect == Effect::kSecondLook) {
        note(Lifted::kFinds, ware, kWhole);
      }
    }
    return std::move(lifts_);
  }

 private:
  template <class Kind>
  void note(Lifted what, Id<Kind> source, int64_t bp) {
    if (bp != 0 || what == Lifted::kDrops) {
      lifts_.push_back({what, std::string(content_.catalog.name(source)), bp});
    }
  }

  template <class Kind>
  void note(Id<Kind> source, const Perk& perk) {
    note(Lifted::kXp, source, perk.lift(PerkKind::kXp, skill_));
    if (activity_.work == Work::kGather) {
      note(Lifted::kDoubleYield, source, perk.lift(PerkKind::kDoubleYield, skill_));
    }
  }

  void note_god(GodId id) {
    const God& god = content_.gods[id];
    for (const Perk& perk : god.perks) note(id, perk);
    if (activity_.work == Work::kGather &&
        std::ranges::count(god.extra_drops, skill_, &ExtraDrop::skill) > 0) {
      note(Lifted::kDrops, id, 0);
    }
  }

  const Content& content_;
  const State& state_;
  const Activity& activity_;
  SkillId skill_;
  std::vector<Lift> lifts_;
};

Rate rate_of(const Hero& hero, ActivityId id) {
  const Activity& activity = hero.content.activities[id];
  const bool fight = activity.work == Work::kFight;
  const Pace speed = pace(hero, activity);
  const Chance chance = fight ? hero.duel(activity.foe).hero.hit : hero.success(activity);
  const std::optional<Stopped> stopped = hero.obstacle(id);
  Rate rate{.activity = id,
            .skill = hero.skill_of(activity),
            .obstacle = stopped ? explain(hero.content, *stopped) : "",
            .cycle_ticks = hero.cycle_ticks(activity),
            .success_bp = in_bp(chance),
            .xp_per_hour = whole(speed.xp),
            .coins_per_hour = whole(income(hero, activity)),
            .damage_per_hour = fight ? whole(damage_taken(hero, activity.foe)) : 0,
            .lifts = LiftFinder(hero, activity).find(),
            .level = activity.level,
            .open = is_open(hero, activity),
            .cycles_supplied = cycles_supplied(hero, activity)};
  for (const Stack& stack : yields(hero, activity, speed))
    rate.yields.push_back({stack.item, stack.qty});
  return rate;
}

// The level of a skill that an activity asks for, or 0.
int64_t level_asked(const Content& content, const Activity& activity, SkillId skill) {
  const bool own =
      activity.work == Work::kFight ? is_style_skill(content, skill) : activity.skill == skill;
  const auto need = std::ranges::find(activity.needs, skill, &Requirement::skill);
  return own ? activity.level : (need == activity.needs.end() ? 0 : need->level);
}

Unlock next_unlock(const Hero& hero, SkillId skill) {
  const Content& content = hero.content;
  const int64_t now = hero.level(skill);
  Unlock unlock{skill, content.top_level()};
  // Whether something at this level belongs in the answer, which it may replace.
  const auto is_next = [&](int64_t level) {
    if (level > now && level < unlock.level) unlock = {skill, level};
    return level > now && level == unlock.level;
  };
  for (const ActivityId id : content.activities.ids()) {
    if (is_next(level_asked(content, content.activities[id], skill)))
      unlock.activities.push_back(id);
  }
  for (const ItemId id : content.items.ids()) {
    const Item& item = content.items[id];
    const bool counts = item.wear.skill ? item.wear.skill == skill : is_style_skill(content, skill);
    if (counts && !hero.can_wear(item) && is_next(item.wear.level)) unlock.gear.push_back(id);
  }
  const int64_t tenths =
      content.curve[static_cast<size_t>(unlock.level - 1)] - hero.state.xp_tenths[skill];
  unlock.xp_to_go = (tenths + 9) / 10;
  return unlock;
}

Wage wage(const Content& content, const Climb& climb, int64_t level) {
  const State state = climber(content, climb, level);
  const Hero hero{content, state};
  const ActivityId best = best_by(hero, climb.skill, income, [&](ActivityId id) {
    return is_part_of(climb, content.activities[id]);
  });
  return {climb.name, best, best ? whole(income(hero, content.activities[best])) : 0};
}

TierTime tier_time(const Content& content, RoomId room, size_t index, int64_t level) {
  const Tier& tier = content.rooms[room].tiers[index];
  TierTime time{room, static_cast<int64_t>(index) + 1, level};
  State state = plain_hero(content, level);
  int64_t pay = 0;
  for (const Climb& climb : content.climbs) {
    // A recipe's margin takes its inputs as given, so it is no measure of time.
    if (climb.work == Work::kGather)
      pay = std::max(pay, wage(content, climb, level).coins_per_hour);
    const State dressed = climber(content, climb, level);
    for (const Slot slot : kEnumValues<Slot>) {
      if (!state.worn[slot]) state.worn[slot] = dressed.worn[slot];
    }
  }
  const IdMap<ItemKind, int64_t> efforts = effort({content, state});
  time.ticks = mul_div_nearest(tier.coins, kTicksPerHour, pay);
  for (const Stack& cost : tier.cost) {
    if (efforts[cost.item] == kMaxInt64) {
      time.out_of_reach.push_back(cost.item);
    } else {
      add(time.ticks, mul_div_nearest(efforts[cost.item], cost.qty, kMilli));
    }
  }
  time.hours = in_hours(time.ticks);
  return time;
}

Worth change(const Content& content, ActivityId id, const State& from, const State& to) {
  const Rate before = rate_of({content, from}, id);
  const Rate after = rate_of({content, to}, id);
  return {.xp_per_hour = after.xp_per_hour - before.xp_per_hour,
          .coins_per_hour = after.coins_per_hour - before.coins_per_hour,
          .damage_per_hour = after.damage_per_hour - before.damage_per_hour};
}

ActivityId richest_fight(const Hero& hero) {
  return best_by(hero, hero.content.style_skills[hero.style()], xp_per_hour,
                 [&](ActivityId id) { return hero.content.activities[id].work == Work::kFight; });
}

Rates best_rates(const Hero& hero, SkillId asked, Measure measure) {
  Rates best;
  for (const SkillId skill : skills_asked(hero.content, asked)) {
    if (const ActivityId id = best_by(hero, skill, measure, [](ActivityId) { return true; })) {
      best.rates.push_back(rate_of(hero, id));
    }
  }
  return best;
}

}  // namespace

Result<Rates> ask_rates(const Content& content, const AboutRates& about, Saved<State> save) {
  const Hero hero{content, save.state};
  Rates rates;
  for (const ActivityId id : content.activities.ids()) {
    const Activity& activity = content.activities[id];
    const bool wanted =
        about.skill ? hero.skill_of(activity) == about.skill : is_open(hero, activity);
    if (about.activity ? id == about.activity : wanted) rates.rates.push_back(rate_of(hero, id));
  }
  return rates;
}

Result<Rates> ask_best_xp(const Content& content, const AboutSkill& about, Saved<State> save) {
  return best_rates({content, save.state}, about.skill, xp_per_hour);
}

Result<Rates> ask_best_coins(const Content& content, const AboutSkill& about, Saved<State> save) {
  return best_rates({content, save.state}, about.skill, income);
}

Result<Unlocks> ask_next_unlock(const Content& content, const AboutSkill& about,
                                Saved<State> save) {
  Unlocks all;
  for (const SkillId skill : skills_asked(content, about.skill)) {
    Unlock unlock = next_unlock({content, save.state}, skill);
    if (!unlock.activities.empty() || !unlock.gear.empty())
      all.unlocks.push_back(std::move(unlock));
  }
  return all;
}

Result<ClimbTimes> ask_hours_to_top(const Content& content, const AboutClimb& about) {
  REPRISE_TRY(check_level(content, about.level));
  ClimbTimes times;
  for (const Climb& climb : content.climbs) {
    if (about.skill && about.skill != climb.skill) continue;
    const std::optional<int64_t> ticks =
        climb_ticks(content, climb, std::max<int64_t>(about.level, 1));
    times.climbs.push_back({climb.name, climb.skill, ticks, ticks ? in_hours(*ticks) : "never"});
  }
  return times;
}

Result<Wages> ask_coins_per_hour(const Content& content, const AboutClimb& about) {
  REPRISE_TRY(check_level(content, about.level));
  Wages all;
  for (const Climb& climb : content.climbs) {
    if (about.skill && about.skill != climb.skill) continue;
    all.wages.push_back(wage(content, climb, std::max<int64_t>(about.level, 1)));
  }
  return all;
}

Result<TierTimes> ask_room_hours(const Content& content, const AboutRoom& about) {
  REPRISE_TRY(check_level(content, about.level));
  TierTimes times;
  for (const RoomId room : content.rooms.ids()) {
    if (about.room && about.room != room) continue;
    for (size_t i = 0; i < content.rooms[room].tiers.size(); ++i) {
      const int64_t usual =
          std::min(kTierLevels[std::min(i, kTierLevels.size() - 1)], content.top_level());
      times.tiers.push_back(tier_time(content, room, i, about.level > 0 ? about.level : usual));
    }
  }
  return times;
}

Result<Worths> ask_boons(const Content& content, const AboutActivity& about, Saved<State> save) {
  Worths all{about.activity ? about.activity : richest_fight({content, save.state})};
  if (!all.activity || content.activities[all.activity].work != Work::kFight) {
    return fail("boons help only in a fight; name a monster as the activity");
  }
  State without = save.state;
  without.combat.favour = 0;
  for (const GodId god : content.gods.ids()) {
    without.god = god;
    State with = without;
    with.combat.favour = 1;
    all.worths.emplace_back(change(content, all.activity, without, with)).god = god;
  }
  return all;
}

Result<Worths> ask_gear(const Content& content, const AboutActivity& about, Saved<State> save) {
  Worths all{about.activity};
  if (!all.activity && save.state.action) all.activity = save.state.action->activity;
  if (!all.activity) all.activity = richest_fight({content, save.state});
  if (!all.activity) return fail("the hero is idle; name an activity");
  for (const ItemId item : content.items.ids()) {
    const std::optional<Slot> slot = content.items[item].slot;
    if (!slot) continue;
    State with = save.state;
    State without = save.state;
    with.worn[*slot] = item;
    without.worn[*slot] = {};
    Worth worth = change(content, all.activity, without, with);
    worth.item = item;
    if (worth.xp_per_hour != 0 || worth.coins_per_hour != 0 || worth.damage_per_hour != 0) {
      all.worths.push_back(worth);
    }
  }
  return all;
}

Result<Fighter> ask_fighter(const Content& content, const NoOptions& /*none*/, Saved<State> save) {
  return Game::fighter(content, save.state);
}

Result<Scores> ask_scores(const Content& content, const NoOptions& /*none*/, Saved<State> save) {
  return Scores{Game::scores(content, save)};
}

}  // namespace reprise::idle
