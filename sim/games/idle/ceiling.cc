// Whether one save could have followed another, for saves that come with no command log. It bounds
// gains by several times the best expected rate, so it catches crude edits and proves nothing.
#include "sim/games/idle/game.h"
#include "sim/games/idle/model.h"
#include "sim/kernel/schema/names.h"

namespace reprise::idle {
namespace {

constexpr int64_t kMargin = 6;

// The most of something that a window allows: the best steady rate, and lumps besides. Work begun
// before the window can end in it, and however short it is, it can hold an ambush.
struct Allowance {
  int64_t per_hour = 0;  // All in thousandths.
  int64_t per_success = 0;
  int64_t per_ambush = 0;

  void admit(int64_t hourly, Pace pace) {
    per_hour = std::max(per_hour, hourly);
    per_success =
        std::max(per_success, mul_div(hourly, kMilli, std::max<int64_t>(pace.successes, 1)));
  }
  void admit_ambusher(int64_t hourly, Pace pace) {
    per_ambush =
        std::max(per_ambush, mul_div(hourly, kMilli, std::max<int64_t>(pace.successes, 1)));
  }

  [[nodiscard]] int64_t over(int64_t ticks) const {
    if (ticks == 0) return 0;
    int64_t milli = saturating_add(mul_div(per_hour, ticks, kTicksPerHour), per_success);
    add(milli, saturating_mul(per_ambush, 1 + (ticks / kAmbushGap.least)));
    return milli == kMaxInt64 ? milli : 1 + mul_div(milli, kMargin, kMilli);
  }
};

struct Allowances {
  IdMap<SkillKind, Allowance> xp;
  Allowance wealth;
};

// The later save's levels and perks, in the best gear that the pack has for a style.
void admit_style(const Content& content, State state, Style style, Allowances& all) {
  dress(content, state, style, [](ItemId) { return true; });
  const Hero hero{content, state};
  const auto admit = [&](const Activity& activity, auto how) {
    if (!is_open(hero, activity)) return;
    const Pace rate = pace(hero, activity);
    const SkillId health = activity.work == Work::kFight ? content.hitpoints : SkillId{};
    for (const SkillId skill : {hero.skill_of(activity), health}) {
      if (skill) (all.xp[skill].*how)(rate.xp, rate);
    }
    (all.wealth.*how)(income(hero, activity), rate);
  };
  for (const ActivityId id : content.activities.ids())
    admit(content.activities[id], &Allowance::admit);
  for (const AmbusherId id : content.ambushers.ids())
    admit(content.ambushers[id], &Allowance::admit_ambusher);
}

// The most that one opening can add.
int64_t best_opening(const Content& content, const Table& table) {
  int64_t best = 0;
  for (const Drop& drop : table.drops) {
    best =
        std::max(best, saturating_mul(drop.qty.most * table.rolls, content.items[drop.item].value));
  }
  return best;
}

// Wealth that arrives at no steady rate: one stroke of luck, what was in the earlier save's
// containers and cart, and each reward that is paid only once.
int64_t windfalls(const Content& content, const State& before, const State& after) {
  int64_t sum = 0;
  int64_t dearest = 0;
  for (const ItemId id : content.items.ids()) {
    const Item& item = content.items[id];
    dearest = std::max(dearest, item.value);
    const int64_t opened = std::max<int64_t>(before.bank[id] - after.bank[id], 0);
    add(sum, saturating_mul(opened, best_opening(content, item.opens)));
    const auto won = [&](const Record& record) { return record.fish == id && record.trophy; };
    if (std::ranges::any_of(after.slab, won) && std::ranges::none_of(before.slab, won))
      add(sum, item.bounty);
  }
  for (const Gift& gift : before.hall.cart) {
    add(sum, saturating_mul(gift.qty, gift.item ? content.items[gift.item].value : 1));
  }
  for (const FirstStep& step : content.first_steps) {
    if (after.first_steps.done[step.id] && !before.first_steps.done[step.id]) add(sum, step.reward);
  }
  return saturating_add(sum, dearest);
}

}  // namespace

Result<Plausibility> ask_ceiling(const Content& content, const CeilingTerms& terms,
                                 Saved<State> before, Saved<State> after) {
  if (std::min({terms.seconds_between.value_or(0), terms.account_seconds.value_or(0),
                terms.first_tick.count, terms.credited}) < 0) {
    return fail("secondsBetween, accountSeconds, firstTick and credited cannot be negative");
  }
  if (after.tick < before.tick) {
    return Plausibility{"implausible", {{"tick", after.tick.count, before.tick.count}}};
  }
  std::vector<Excess> excesses;
  const auto test = [&](std::string figure, int64_t claimed, int64_t allowed) {
    if (claimed > allowed) excesses.push_back({std::move(figure), claimed, allowed});
  };
  const Hero was{content, before.state};
  // A night may have been caught up since the clock was read.
  const auto ticks_in = [&](std::optional<int64_t> seconds) {
    return saturating_add(saturating_mul(seconds.value_or(kMaxInt64), kTicksPerSecond),
                          was.cap_ticks());
  };
  test("tick", after.tick.count,
       saturating_add(terms.first_tick.count, ticks_in(terms.account_seconds)));
  const int64_t window =
      std::min((after.tick - before.tick).count, ticks_in(terms.seconds_between));

  Allowances all{IdMap<SkillKind, Allowance>(content.skills.size())};
  for (const Style style : kEnumValues<Style>) admit_style(content, after.state, style, all);
  for (const SkillId skill : content.skill_order) {
    test(item_path("xpTenths", content.catalog.name(skill)),
         after.state.xp_tenths[skill] - before.state.xp_tenths[skill],
         saturating_mul(all.xp[skill].over(window), 10));
  }
  const int64_t lumps =
      saturating_add(windfalls(content, before.state, after.state), terms.credited);
  test("wealth", Hero{content, after.state}.wealth() - was.wealth(),
       saturating_add(all.wealth.over(window), lumps));
  return Plausibility{excesses.empty() ? "plausible" : "implausible", std::move(excesses)};
}

}  // namespace reprise::idle
