#include "sim/games/idle/advice.h"
#include "sim/games/idle/game.h"
#include "sim/games/idle/model.h"

namespace reprise::idle {
namespace {

Sheet sheet_of(const Hero& hero) {
  const Content& content = hero.content;
  const Foe unweak{.weak = hero.style() == Style::kMelee ? Style::kSorcery : Style::kMelee};
  Sheet sheet{.bank_slots = hero.capacity(),
              .max_hp = hero.max_hp(),
              .slots_used = hero.stacks(),
              .slot_price = content.slot_prices.after(hero.state.slots_bought),
              .bank_worth = hero.bank_worth(),
              .wealth = hero.wealth(),
              .debt = debt_of(hero.state),
              .cap_ticks = hero.cap_ticks(),
              .style = hero.style(),
              .fighter = hero.fighter(),
              .max_hit = hero.duel(unweak).hero.max_hit,
              .ammo = hero.ammo(),
              .boon_holds = hero.boon().amount > 0};
  for (const SkillId skill : content.skills.ids()) {
    const int64_t level = hero.level(skill);
    const auto next = static_cast<size_t>(level);
    sheet.total_level += level;
    sheet.skills.push_back({skill, level, content.curve[next - 1],
                            level < content.top_level() ? content.curve[next] : 0});
  }
  return sheet;
}

// Applies a command to `state`, and returns the refusal or nothing.
std::string try_on(const Content& content, State& state, Tick tick, const Command& command) {
  Context context{content, tick};
  const Status status = Game::apply(context, state, command);
  return status ? std::string() : status.error().message;
}

std::string refusal_of(const Content& content, Saved<State> save, const Command& command) {
  State trial = save.state;
  return try_on(content, trial, save.tick, command);
}

// Of the activities that give an item: one that can start, then the lowest, then the best for xp.
ActivityId easiest_source(const Hero& hero, ItemId item) {
  const auto rank = [&](ActivityId id) {
    const Activity& activity = hero.content.activities[id];
    return std::array<int64_t, 3>{hero.obstacle(id) ? 0 : 1, -activity.level, activity.xp};
  };
  ActivityId best;
  for (const ActivityId id : hero.content.activities.ids()) {
    if (gives(hero.content.activities[id], item) && (!best || rank(id) > rank(best))) best = id;
  }
  return best;
}

SlabLine slab_line(const Hero& hero, ActivityId id, ItemId fish) {
  const Content& content = hero.content;
  const Activity& water = content.activities[id];
  const Item& item = content.items[fish];
  const auto heaviest = [&](int64_t level) {
    return level < water.level ? 0 : weigh(content, water, level, item.grams, kDraws - 1);
  };
  SlabLine line{.fish = fish,
                .water = id,
                .band = item.grams,
                .reach = heaviest(hero.level(water.skill)),
                .trophy_line = trophy_line(item.grams),
                .bounty = item.bounty};
  for (int64_t level = content.top_level(); level > 0; --level) {
    if (heaviest(level) >= line.trophy_line) line.trophy_level = level;
  }
  for (const Record& record : hero.state.slab) {
    if (record.fish != fish) continue;
    line.best = record.grams;
    line.trophy = record.trophy;
  }
  return line;
}

Peril peril_of(const Hero& hero, const Activity& monster) {
  const Duel duel = hero.duel(monster.foe);
  const int64_t hit = duel.foe.max_hit;
  if (duel.is_hungry(hit) && duel.meal >= hit) return Peril::kSafe;
  if (is_safe(hero, monster)) return Peril::kWearing;
  return 2 * hit < duel.max_hp ? Peril::kNeedsFood : Peril::kDeadly;
}

Threat threat_of(const Hero& hero, ActivityId id) {
  const Activity& monster = hero.content.activities[id];
  const Duel duel = hero.duel(monster.foe);
  Threat threat{id,
                peril_of(hero, monster),
                {in_bp(duel.hero.hit), duel.hero.max_hit},
                {in_bp(duel.foe.hit), duel.foe.max_hit},
                ticks_to_kill(hero, monster.foe).round()};
  const int64_t damage = damage_taken(hero, monster.foe);
  if (damage == 0) return threat;
  const auto ticks_to_lose = [&](int64_t hp) {
    return mul_div_nearest(hp, kMilli * kTicksPerHour, damage);
  };
  threat.ticks_to_fall = ticks_to_lose(duel.max_hp);
  if (const ItemId food = hero.state.combat.food) {
    // What a meal would heal beyond full health is wasted.
    const int64_t room = duel.max_hp - duel.hungry_below + ((duel.foe.max_hit + 1) / 2);
    const int64_t meal = std::min(hero.healing(food), room);
    threat.meals_per_hour = mul_div_nearest(damage, 1, kMilli * meal);
    threat.food_ticks = ticks_to_lose(saturating_mul(hero.stock(food), meal));
  }
  return threat;
}

RoadTerms road_terms(const Hero& hero) {
  RoadTerms road{road_coins(kWhole) - kWhole, kAmbushGap, stolen_in_rout(kWhole), hero.ambusher()};
  if (!road.ambusher) return road;
  const AmbushOdds odds = ambush_odds(hero, hero.content.ambushers[road.ambusher].foe);
  road.win_bp = in_bp(odds.win);
  road.wound = odds.wound;
  return road;
}

}  // namespace

Result<Sheet> ask_sheet(const Content& content, const NoOptions& /*none*/, Saved<State> save) {
  return sheet_of({content, save.state});
}

Result<Preview> ask_preview(const Content& content, const AboutCommand& about, Saved<State> save) {
  State after = save.state;
  std::string refusal = about.command ? try_on(content, after, save.tick, *about.command) : "";
  return Preview{std::move(refusal), after.coins - save.state.coins, sheet_of({content, after})};
}

Result<Holdings> ask_bank(const Content& content, const NoOptions& /*none*/, Saved<State> save) {
  const Hero hero{content, save.state};
  Holdings bank;
  for (const ItemId item : content.items.ids()) {
    if (hero.stock(item) == 0) continue;
    bank.stacks.push_back({item, hero.stack_worth(item), hero.healing(item),
                           content.items[item].slot ? refusal_of(content, save, Equip{item}) : ""});
  }
  return bank;
}

Result<StepsProgress> ask_first_steps(const Content& content, const NoOptions& /*none*/,
                                      Saved<State> save) {
  const Hero hero{content, save.state};
  StepsProgress all;
  for (const FirstStep& step : content.first_steps) {
    const bool done = save.state.first_steps.done[step.id];
    const ActivityId way = step.item ? easiest_source(hero, step.item) : step.monster;
    all.steps.push_back({step.id, step.name, step.goal,
                         done ? step.count : std::min(hero.progress(step), step.count), step.count,
                         step.reward, done,
                         way ? hero.skill_of(content.activities[way]) : step.skill, way});
  }
  return all;
}

Result<SlabLines> ask_slab(const Content& content, const NoOptions& /*none*/, Saved<State> save) {
  const Hero hero{content, save.state};
  SlabLines slab;
  for (const ActivityId id : content.activities.ids()) {
    const Activity& water = content.activities[id];
    if (!water.weighs) continue;
    for (const Stack& caught : yields(hero, water, {})) {
      if (content.items[caught.item].grams.most > 0) {
        slab.lines.push_back(slab_line(hero, id, caught.item));
      }
    }
  }
  return slab;
}

Result<Stall> ask_wares(const Content& content, const NoOptions& /*none*/, Saved<State> save) {
  Stall stall;
  for (const WareId id : content.wares.ids()) {
    const Ware& ware = content.wares[id];
    const int64_t owned = save.state.wares[id];
    State with = save.state;
    receive_ware(content, with, id);
    stall.wares.push_back({id, ware.prices.after(owned), owned, ware.sold_out(owned),
                           refusal_of(content, save, Buy{id}), Hero{content, with}.cap_ticks()});
  }
  return stall;
}

Result<Danger> ask_danger(const Content& content, const NoOptions& /*none*/, Saved<State> save) {
  const Hero hero{content, save.state};
  Danger danger{.fare = {hero.fare(), hero.stock(hero.fare())}, .road = road_terms(hero)};
  for (const ActivityId id : content.activities.ids()) {
    if (content.activities[id].work == Work::kFight) danger.threats.push_back(threat_of(hero, id));
  }
  for (const Slot slot : kEnumValues<Slot>) {
    const ItemId item = save.state.worn[slot];
    if (!item || !can_be_lost(slot)) continue;
    danger.at_risk.push_back({item, hero.ferry_fee(item), !hero.fare() && !hero.pays_ferry(item)});
  }
  return danger;
}

}  // namespace reprise::idle
