// A player who trains one Pokemon, takes all that is free and fights whoever is weak enough.
#include <bit>

#include "sim/games/gen1/game.h"
#include "sim/games/gen1/journey.h"

namespace reprise::gen1 {
namespace {

using Plan = std::optional<Command>;

// The party that it goes out of its way to catch.
constexpr size_t kCompanions = 3;
// A trainer this many levels behind is worth no time, unless something depends on the win.
constexpr int kBeneathNotice = 22;

// Damage for each turn that the move takes, in percent of a plain hit.
int reliability(const Move& move) {
  switch (move.effect) {
    case Effect::kExplode:
    case Effect::kRage:
    case Effect::kDreamEater: return 0;
    case Effect::kCharge:
    case Effect::kRecharge:
    case Effect::kRecoil: return move.accuracy / 2;
    default: return uses_formula(move.effect) ? move.accuracy : 0;
  }
}

class Bot {
 public:
  Bot(const Content& content, const State& state, Dice& dice)
      : content_(content), dex_(content.dex), state_(state), team_(state.team()), dice_(dice) {}

  Plan decide() {
    if (!state_.named()) return Name{state_.player.empty() ? "Ada" : "Rex"};
    if (!state_.prompts.empty()) {
      const Prompt& prompt = state_.prompts[0];
      if (prompt.into) return Evolve{true};
      return Learn{slot_to_give_up(team_[prompt.member], prompt.move)};
    }
    if (state_.fight) return fight(*state_.fight);
    if (state_.championships != 0) return {};
    if (team_.empty()) return errand(here());
    if (Plan plan = use_bag()) return plan;
    if (Plan plan = shop()) return plan;
    return travel();
  }

 private:
  [[nodiscard]] const Area& here() const { return content_.areas[state_.area]; }

  [[nodiscard]] int worth(const Monster& monster, MoveId id) const {
    const Move& move = dex_.moves[id];
    const int kinship = has_type(dex_.species[monster.species].both_types, move.type) ? 3 : 2;
    return move.power * reliability(move) * kinship * std::min<int>(move.pp, 15) *
           (move.high_critical ? 2 : 1);
  }

  // The best move of each type counts in full and the rest for little, which keeps a set varied.
  [[nodiscard]] int worth(const Monster& monster) const {
    EnumArray<Element, int> best;
    int total = 0;
    for (const MoveSlot& slot : monster.moves) {
      const int value = worth(monster, slot.move);
      int& of_type = best[dex_.moves[slot.move].type];
      total += value + (3 * std::max(0, value - of_type));
      of_type = std::max(of_type, value);
    }
    return total;
  }

  // From 1, or 0 if the move is no gain.
  [[nodiscard]] uint32_t slot_to_give_up(const Monster& monster, MoveId move) const {
    if (monster.knows(move)) return 0;
    if (!monster.moves.full()) return worth(monster, move) > 0 ? 1 : 0;
    uint32_t choice = 0;
    int best = worth(monster);
    for (uint32_t i = 0; i < kMostMoves; ++i) {
      Monster trial = monster;
      trial.moves[i].move = move;
      if (worth(trial) <= best || is_permanent(content_, monster.moves[i].move)) continue;
      best = worth(trial);
      choice = i + 1;
    }
    return choice;
  }

  [[nodiscard]] int attacks_left(const Monster& monster) const {
    int left = 0;
    for (const MoveSlot& slot : monster.moves) left += worth(monster, slot.move) > 0 ? slot.pp : 0;
    return left;
  }

  [[nodiscard]] bool needs_rest() const {
    const Monster& lead = team_[0];
    Monster rested = lead;
    restore(dex_, rested);
    return lead.hp * 3 < lead.max_hp() * 2 || lead.ailment != Ailment::kNone ||
           attacks_left(lead) * 3 < attacks_left(rested);
  }

  // The item in the bag that heals most.
  [[nodiscard]] ItemId potion() const {
    ItemId best;
    for (const ItemId id : content_.items.ids()) {
      const Item& item = content_.items[id];
      if (state_.bag[id] == 0 || item.purpose != Purpose::kHeal) continue;
      if (item.amount > (best ? content_.items[best].amount : 0)) best = id;
    }
    return best;
  }

  [[nodiscard]] Command best_attack(const Battle& battle) const {
    const auto& [own, foe] = battle.sides;
    const uint32_t usable = options(battle, 0).moves;
    Attack attack;
    int best = -1;
    for (uint32_t i = 0; i < own.battler.moves.size(); ++i) {
      if ((usable >> (i + 1)) % 2 == 0) continue;
      const MoveSlot& slot = own.battler.moves[i];
      const Move& move = dex_.moves[slot.move];
      const uint32_t damage =
          rolled_damage(formula_damage(dex_, own, foe, move, move.high_critical), kLeastRoll);
      // Of the moves that finish the foe, the one with most PP.
      const int score =
          (std::min<int>(static_cast<int>(damage), foe.monster().hp) * reliability(move) * 64) +
          slot.pp;
      if (score > best) attack.move = i + 1;
      best = std::max(best, score);
    }
    return attack;
  }

  [[nodiscard]] Command fight(const Fight& fight) const {
    const Side& own = fight.battle.sides[0];
    const Monster& monster = own.monster();
    if (monster.hp == 0) return Send{static_cast<uint32_t>(std::countr_zero(own.standing())) + 1};
    const bool unfightable = fight.ghost || (!fight.trainer && on_safari(content_, state_));
    if (own.battler.lock >= Lock::kCharging) return Attack{};
    if (unfightable) return Run{};
    if (fight.trainer || fight.offer) {
      const ItemId item = potion();
      if (item && monster.hp * 3 < monster.max_hp() &&
          content_.items[item].amount * 3 > monster.max_hp()) {
        return Use{item, own.active + 1U};
      }
      return best_attack(fight.battle);
    }
    const ItemId ball = held(content_, state_, Purpose::kBall);
    if (ball && team_.size() < kCompanions && !needs_rest()) return Use{ball};
    if (attacks_left(monster) == 0 || own.active != 0) return Run{};
    return best_attack(fight.battle);
  }

  [[nodiscard]] Plan use_on_lead(const Item& item) const {
    const Monster& lead = team_[0];
    // Elsewhere a centre does the healing.
    const bool cut_off = here().terrain == Terrain::kLeague;
    bool helps = false;
    switch (item.purpose) {
      case Purpose::kCandy: helps = lead.level < kTopLevel && lead.level >= 50; break;
      case Purpose::kRevive: helps = cut_off && lead.hp == 0; break;
      case Purpose::kHeal:
        helps = cut_off && lead.hp != 0 &&
                (std::ranges::count(item.cures, lead.ailment) != 0 ||
                 (item.id == potion() && lead.hp * 4 < lead.max_hp() * 3));
        break;
      case Purpose::kElixir:
        helps = cut_off &&
                std::ranges::any_of(lead.moves, [&](const MoveSlot& slot) { return slot.pp == 0; });
        break;
      case Purpose::kMachine:
        if (std::ranges::count(dex_.species[lead.species].machine_moves, item.move) == 0) break;
        if (const uint32_t slot = slot_to_give_up(lead, item.move)) return Use{item.id, 1, slot};
        break;
      default: break;
    }
    return helps ? Plan(Use{item.id, 1}) : Plan();
  }

  [[nodiscard]] Plan use_bag() const {
    for (const ItemId id : content_.items.ids()) {
      if (state_.bag[id] == 0) continue;
      if (Plan plan = use_on_lead(content_.items[id])) return plan;
    }
    return {};
  }

  [[nodiscard]] bool opens_a_path(ItemId item) const {
    return std::ranges::any_of(content_.areas.ids(), [&](AreaId area) {
      return std::ranges::any_of(content_.areas[area].paths, [&](const Path& path) {
        return std::ranges::count(path.gate.any, item, &Condition::item) != 0 &&
               !is_open(content_, state_, path.gate);
      });
    });
  }

  [[nodiscard]] Plan shop() const {
    const ItemId best = potion();
    for (const ItemId id : here().shop) {
      const Item& item = content_.items[id];
      uint32_t wanted = opens_a_path(id) ? 1 : 0;
      if (item.purpose == Purpose::kBall && team_.size() < kCompanions) wanted = 3;
      if (item.purpose == Purpose::kHeal && item.amount * 2 > team_[0].max_hp() &&
          (!best || item.amount >= content_.items[best].amount)) {
        wanted = item.cures.empty() ? 5 : 20;
      }
      // Enough is kept back for the safari.
      const uint32_t spare =
          state_.money - std::min<uint32_t>(state_.money, 2U * content_.world.safari_fee);
      const uint32_t count = std::min(wanted - std::min<uint32_t>(wanted, state_.bag[id]),
                                      spare / std::max<uint32_t>(1, item.price));
      if (count != 0) return Buy{id, count};
    }
    return {};
  }

  [[nodiscard]] bool unlocks_something(const Trainer& trainer) const {
    const auto names = [&](const Gate& gate) {
      return std::ranges::count(gate.all, trainer.id, &Condition::beaten) != 0;
    };
    const auto on_a_path = [&](AreaId area) {
      return std::ranges::any_of(content_.areas[area].paths, names, &Path::gate);
    };
    return trainer.badge || std::ranges::any_of(content_.areas.ids(), on_a_path) ||
           std::ranges::any_of(content_.offers.ids(),
                               [&](OfferId id) { return names(content_.offers[id].gate); }) ||
           std::ranges::any_of(content_.trainers.ids(),
                               [&](TrainerId id) { return names(content_.trainers[id].gate); });
  }

  [[nodiscard]] bool worth_fighting(const Trainer& trainer) const {
    if (!is_waiting(content_, state_, trainer)) return false;
    if (content_.areas[trainer.area].terrain == Terrain::kLeague) return true;
    const int level =
        std::ranges::max(lineup_of(state_, trainer).members, {}, &Member::level).level;
    // Each defeat asks for two more levels.
    const int64_t needed = level + 3 + (2 * int64_t{state_.attempts[trainer.id]});
    if (team_[0].level < std::min<int64_t>(needed, kTopLevel)) return false;
    return team_[0].level < level + kBeneathNotice || unlocks_something(trainer);
  }

  [[nodiscard]] bool worth_taking(const Offer& offer) const {
    if (offer.repeats || offer.price != 0 || offer.trade_for || offer.source == Source::kHidden)
      return false;
    if (offer.source == Source::kWild &&
        (!offer.uncatchable || team_.empty() || team_[0].level < offer.level))
      return false;
    return is_waiting(content_, state_, offer) && check_terms(content_, state_, offer);
  }

  Plan errand(const Area& area) {
    std::vector<OfferId> offers;
    for (const OfferId id : area.offers) {
      if (worth_taking(content_.offers[id])) offers.push_back(id);
    }
    if (!offers.empty()) return Take{offers[dice_.pick(offers.size())]};
    for (const TrainerId id : area.trainers) {
      if (!team_.empty() && worth_fighting(content_.trainers[id])) return Challenge{id};
    }
    return {};
  }

  // The level of the wild Pokemon that can be fought here, or 0 if there are none or they are too
  // strong.
  [[nodiscard]] int quarry(const Area& area) const {
    if (area.terrain == Terrain::kSafari || area.haunted_without) return 0;
    for (const Habitat& habitat : area.habitats) {
      if (habitat.rate == 0 || !is_open(content_, state_, habitat.gate)) continue;
      return habitat.slots[0].level + 2 <= team_[0].level ? habitat.slots[0].level : 0;
    }
    return 0;
  }

  Plan travel() {
    const std::vector<AreaId> reachable = find_routes(content_, state_).nearest_first;
    const auto do_at = [&](AreaId area, const Command& command) {
      return area == state_.area ? command : Go{area};
    };
    for (const AreaId id : needs_rest() ? reachable : std::vector<AreaId>()) {
      if (content_.areas[id].heals) return do_at(id, Heal{});
    }
    AreaId league;
    AreaId training_ground;
    for (const AreaId id : reachable) {
      const Area& area = content_.areas[id];
      if (id == content_.world.goal && id != state_.area) return Go{id};
      if (area.terrain == Terrain::kSafari && id != state_.area &&
          state_.money < content_.world.safari_fee)
        continue;
      if (quarry(area) > (training_ground ? quarry(content_.areas[training_ground]) : 0))
        training_ground = id;
      const Plan plan = errand(area);
      if (!plan) continue;
      if (area.terrain != Terrain::kLeague || here().terrain == Terrain::kLeague)
        return do_at(id, *plan);
      league = id;
    }
    if (league) return enter_league(league, reachable);
    return training_ground ? Plan(do_at(training_ground, Search{})) : Plan();
  }

  // There is no way back, so it sets out from the last centre, fully rested.
  [[nodiscard]] Command enter_league(AreaId league, std::span<const AreaId> reachable) const {
    for (const AreaId id : reachable) {
      const Area& area = content_.areas[id];
      if (!area.heals || std::ranges::count(area.paths, league, &Path::to) == 0) continue;
      if (id != state_.area) return Go{id};
      const auto spent = [&](const MoveSlot& slot) { return slot.pp != max_pp(dex_, slot); };
      if (state_.last_centre != id || std::ranges::any_of(team_[0].moves, spent)) return Heal{};
    }
    return Go{league};
  }

  const Content& content_;
  const Dex& dex_;
  const State& state_;
  const Team& team_;
  Dice& dice_;
};

}  // namespace

BotMove<Command> Game::bot(const Content& content, Saved<State> save, Dice& dice) {
  const Plan plan = Bot(content, save.state, dice).decide();
  return {plan, plan ? Tick{1} : kLastTick};
}

}  // namespace reprise::gen1
