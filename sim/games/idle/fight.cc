// Fights, death and ambushes.
#include "sim/games/idle/rules.h"

namespace reprise::idle {
namespace {

constexpr Fixed kWorstOdds = Fixed::ratio(10, 100);
constexpr Fixed kBestOdds = Fixed::ratio(95, 100);

int64_t swing(Reach reach, Stream stream, int64_t nth) {
  const PhiloxBlock block = stream.block(static_cast<uint64_t>(nth) / 2);
  const size_t first = nth % 2 == 0 ? 0 : 2;
  return reach.damage(block[first], block[first + 1]);
}

Fight take_up_fight(Combat& combat, ActivityId id, const Foe& foe) {
  if (!combat.unfinished) return fresh_fight(id, foe);
  std::vector<Fight>& fights = combat.unfinished->fights;
  const auto waiting = std::ranges::find(fights, id, &Fight::monster);
  if (waiting == fights.end()) return fresh_fight(id, foe);
  const Fight fight = *waiting;
  fights.erase(waiting);
  if (fights.empty()) combat.unfinished.reset();
  return fight;
}

void meet_ferryman(const Content& content, State& state, Slot slot, Died& died) {
  const ItemId item = state.worn[slot];
  const Hero hero{content, state};
  died.fare = hero.fare();
  if (died.fare) {
    --state.bank[died.fare];
  } else if (hero.pays_ferry(item)) {
    died.paid = hero.ferry_fee(item);
    spend(state, died.paid);
  } else {
    died.lost = std::exchange(state.worn[slot], {});
    return;
  }
  died.kept = item;
  add(state.stats.ferried, 1);
}

void die(const Context& context, State& state) {
  Died died{state.action->activity};
  InlineList<Slot, kEnumSize<Slot>> at_risk;
  for (const Slot slot : kEnumValues<Slot>) {
    if (can_be_lost(slot) && state.worn[slot]) at_risk.push_back(slot);
  }
  if (!at_risk.empty()) {
    const uint32_t draw = Stream{state.seed, context.content.death_dice}.draw(state.stats.deaths);
    meet_ferryman(context.content, state,
                  at_risk[below(draw, static_cast<uint32_t>(at_risk.size()))], died);
  }
  add(state.stats.deaths, 1);
  state.combat.hp = Hero{context.content, state}.max_hp();
  state.combat.fight.reset();
  halt(context.content, state);
  announce(context, died);
}

void take_blow(const Context& context, State& state, const Activity& monster) {
  const Hero hero{context.content, state};
  const Duel duel = hero.duel(monster.foe);
  if (duel.is_hungry(state.combat.hp)) eat(context, state);
  const int64_t nth = state.counts.monster_swings[state.action->activity]++;
  const int64_t damage = swing(duel.foe, hero.stream(monster, Purpose::kFoeSwing), nth);
  context.emit(Swung{false, damage});
  state.combat.hp -= damage;
  if (state.combat.hp <= 0) die(context, state);
}

void gain_blow_xp(const Content& content, State& state, BlowXp xp) {
  gain_xp(state, content.style_skills[Hero{content, state}.style()], xp.style);
  gain_xp(state, content.hitpoints, xp.hitpoints);
}

void win_ambush(const Content& content, State& state, int64_t nth, Ambushed& told) {
  const Hero hero{content, state};
  const Activity& ambusher = content.ambushers[told.ambusher];
  if (hero.has_room(ambusher)) {
    hero.each_table(ambusher, [&](const Table& table, Stream picks, bool /*own*/) {
      roll(table, picks, nth,
           [&](const Drop& drop, int64_t qty) { merge(told.items, drop.item, qty); });
    });
  }
  obtain(state, told.items);
  told.coins = within(ambusher.foe.coins, hero.stream(ambusher, Purpose::kCoins), nth);
  earn(state, told.coins);
  gain_blow_xp(content, state, blow_xp(ambusher, hero.blow_rates(), ambusher.foe.hp));
  add(state.stats.ambushes, 1);
}

}  // namespace

void eat(const Context& context, State& state) {
  const Hero hero{context.content, state};
  Combat& combat = state.combat;
  const int64_t before = combat.hp;
  --state.bank[combat.food];
  combat.hp = mended(before, hero.healing(combat.food), hero.max_hp());
  context.emit(Ate{combat.food, combat.hp - before});
}

void burn_offerings(const Context& context, State& state, int64_t count) {
  const ItemId item = state.combat.offering;
  const int64_t favour = count * context.content.items[item].favour;
  state.bank[item] -= count;
  add(state.combat.favour, favour);
  add(state.stats.offered, count);
  context.emit(Offered{item, favour});
}

void drain_favour(const Context& context, State& state, int64_t seconds) {
  Combat& combat = state.combat;
  // Each second takes one favour if there is any, and then burns an offering if none is left.
  const int64_t after_empty = seconds - std::max<int64_t>(combat.favour, 1);
  if (after_empty < 0) {
    combat.favour -= seconds;
    return;
  }
  combat.favour = 0;
  const int64_t stock = Hero{context.content, state}.stock(combat.offering);
  if (stock == 0) return;
  const int64_t each = context.content.items[combat.offering].favour;
  burn_offerings(context, state, std::min(stock, 1 + (after_empty / each)));
  combat.favour = std::max<int64_t>(combat.favour - after_empty, 0);
}

void use_ammo(const Content& content, State& state, int64_t hits) {
  const Hero hero{content, state};
  const ItemId ammo = hero.ammo();
  if (!ammo) return;
  add(hero.style() == Style::kMelee ? state.stats.thrown : state.stats.cast, hits);
  if (state.bank[ammo] < hits) state.worn[Slot::kAmmo] = {};
  state.bank[ammo] -= std::min(hits, state.bank[ammo]);
}

void leave_fight(const Content& content, State& state) {
  Combat& combat = state.combat;
  const std::optional<Fight> fight = std::exchange(combat.fight, std::nullopt);
  if (!fight || content.rules_version < 2) return;
  const Foe& foe = content.activities[fight->monster].foe;
  if (fight->hp == foe.hp && fight->swing_in == foe.speed) return;
  if (!combat.unfinished) combat.unfinished = Unfinished{};
  combat.unfinished->fights.push_back(*fight);
}

void face_monster(const Context& context, State& state) {
  const Hero hero{context.content, state};
  const ActivityId id = state.action->activity;
  const Activity& monster = context.content.activities[id];
  Combat& combat = state.combat;
  if (!combat.fight || combat.fight->monster != id) {
    leave_fight(context.content, state);
    combat.fight = take_up_fight(combat, id, monster.foe);
  }

  if (context.tick.count % kTicksPerSecond == 0) drain_favour(context, state, 1);
  if (const int64_t period = hero.regen_period(); period > 0 && context.tick.count % period == 0) {
    combat.hp = mended(combat.hp, 1, hero.max_hp());
  }
  if (swings_due(*combat.fight, monster.foe, 1) > 0) take_blow(context, state, monster);
}

bool swing_at_monster(const Context& context, State& state) {
  const Content& content = context.content;
  const Hero hero{content, state};
  Fight& fight = *state.combat.fight;
  const Activity& monster = content.activities[fight.monster];
  const int64_t damage =
      swing(hero.duel(monster.foe).hero, hero.stream(monster, Purpose::kHeroSwing),
            state.counts.cycles(fight.monster));
  context.emit(Swung{true, damage});
  if (damage == 0) return false;

  const int64_t dealt = wound_monster(fight, damage);
  use_ammo(content, state, 1);
  gain_blow_xp(content, state, blow_xp(monster, hero.blow_rates(), dealt));
  if (fight.hp > 0) return false;

  std::vector<Stack> haul = take_haul(context, state);
  const int64_t coins =
      hero.kill_coins(within(monster.foe.coins, hero.stream(monster, Purpose::kCoins),
                             state.counts.successes[fight.monster]));
  earn(state, coins);
  context.emit(Killed{fight.monster, std::move(haul), coins});
  fight = fresh_fight(fight.monster, monster.foe);
  return true;
}

AmbushOdds ambush_odds(const Hero& hero, const Foe& foe) {
  const Fixed wound = ticks_to_kill(hero, foe) * damage_per_tick(hero.duel(foe).foe, foe.speed);
  // The time to fall over the sum of both times, with each multiplied by the loss per tick.
  const Fixed hp = Fixed::whole(hero.state.combat.hp);
  const Fixed odds = std::clamp(hp / (hp + wound), kWorstOdds, kBestOdds);
  return {{static_cast<uint64_t>(odds.raw)}, wound.round()};
}

void schedule_ambush(const Context& context, State& state) {
  const uint64_t fired = static_cast<uint64_t>(state.stats.ambushes) + state.stats.routed;
  const Stream gaps{state.seed, context.content.road_dice};
  state.road.ambush_at = context.tick + Tick{within(kAmbushGap, gaps, fired)};
}

void ambush(const Context& context, State& state) {
  const Hero hero{context.content, state};
  Ambushed told{hero.ambusher()};
  const Activity& ambusher = context.content.ambushers[told.ambusher];
  const int64_t nth = state.counts.met[told.ambusher];
  add(state.counts.met[told.ambusher], 1);
  const AmbushOdds odds = ambush_odds(hero, ambusher.foe);
  told.won = odds.win.passes(hero.stream(ambusher, Purpose::kSuccess), nth);
  if (told.won) {
    state.combat.hp = std::max<int64_t>(state.combat.hp - odds.wound, 1);
    win_ambush(context.content, state, nth, told);
  } else {
    told.stolen = stolen_in_rout(state.coins);
    state.coins -= told.stolen;
    state.combat.hp = mul_div_nearest(hero.max_hp(), 1, 4);
    state.action.reset();
    state.queue.clear();
    add(state.stats.routed, 1);
  }
  announce(context, told);
  schedule_ambush(context, state);
}

}  // namespace reprise::idle
