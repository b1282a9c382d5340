// Experience, new moves and evolution.
#include <bit>

#include "sim/games/gen1/journey.h"

namespace reprise::gen1 {

bool is_permanent(const Content& content, MoveId move) {
  return std::ranges::any_of(content.items.ids(), [&](ItemId id) {
    return content.items[id].kept && content.items[id].move == move;
  });
}

void Journey::award_experience() {
  const Fight& fight = *state_.fight;
  const uint32_t fighters = fight.faced & own().standing();
  const Species& beaten = dex_.species[foe().monster().species];
  Stats stats = beaten.base;
  uint32_t base = beaten.base_experience;
  const auto divide = [&](uint32_t by) {
    for (uint16_t& stat : stats.values) stat = static_cast<uint16_t>(stat / by);
    base /= by;
  };
  const auto pay = [&](uint32_t members) {
    for (Monster& monster : own().team) {
      if ((members >> place_of(monster)) % 2 == 0) continue;
      uint32_t experience = base * foe().monster().level / 7;
      if (monster.traded) experience += experience / 2;
      if (fight.trainer) experience += experience / 2;
      gain(monster, stats, experience);
    }
  };
  const bool shared = static_cast<bool>(held(content_, state_, Purpose::kShare));
  if (shared) divide(2);
  divide(std::max(1, std::popcount(fighters)));
  pay(fighters);
  if (!shared) return;
  divide(static_cast<uint32_t>(own().team.size()));
  pay(own().standing());
}

void Journey::gain(Monster& monster, const Stats& stat_experience, uint32_t experience) {
  for (const Stat stat : kEnumValues<Stat>) {
    uint16_t& trained = monster.stat_experience[stat];
    trained = static_cast<uint16_t>(std::min(65535, trained + stat_experience[stat]));
  }
  const Growth growth = dex_.species[monster.species].growth;
  monster.experience = std::min(monster.experience + experience, experience_at(growth, kTopLevel));
  tell({.topic = Topic::kGainedExperience, .species = monster.species, .amount = experience});
  int level = monster.level;
  while (level < kTopLevel && monster.experience >= experience_at(growth, level + 1)) ++level;
  if (level == monster.level) return;
  state_.fight->grew |= static_cast<uint8_t>(1U << place_of(monster));
  grow(monster, level);
}

void Journey::grow(Monster& monster, int level) {
  monster.level = static_cast<uint8_t>(level);
  update_stats(dex_, monster);
  if (Side* const side = side_fielding(monster)) engine().reload_stats(*side);
  tell({.topic = Topic::kGrew, .species = monster.species, .amount = monster.level});
  offer_moves(monster);
}

// Unlike a new level, this brings nobody round.
void Journey::refresh_stats(Monster& monster) {
  const bool fainted = monster.hp == 0;
  update_stats(dex_, monster);
  if (fainted) monster.hp = 0;
}

void Journey::offer_moves(Monster& monster) {
  for (const LevelMove& offer : dex_.species[monster.species].level_moves) {
    if (offer.level != monster.level || monster.knows(offer.move)) continue;
    if (monster.moves.full()) {
      state_.prompts.push_back({place_of(monster), offer.move});
    } else {
      static_cast<void>(learn(monster, offer.move, 0));  // With room, it cannot fail.
    }
  }
}

Status Journey::learn(Monster& monster, MoveId move, uint32_t forget) {
  size_t slot = monster.moves.size();
  if (monster.moves.full()) {
    REPRISE_TRY(within("the move to forget", forget, 1, kMostMoves));
    slot = forget - 1;
    if (is_permanent(content_, monster.moves[slot].move)) {
      return fail(dex_.moves[monster.moves[slot].move].name,
                  " is an HM's move, and cannot be forgotten");
    }
  }
  const auto put = [&](MoveSet& moves) {
    moves.resize(std::max(moves.size(), slot + 1));
    moves[slot] = {move, dex_.moves[move].pp};
  };
  put(monster.moves);
  Side* const side = side_fielding(monster);
  if (side != nullptr && !side->battler.transformed) {
    if (!dex_.first_rules()) side->battler.remember_barred_move();
    put(side->battler.moves);
  }
  tell({.topic = Topic::kLearned, .species = monster.species, .move = move});
  return {};
}

Status Journey::on(const Learn& command) {
  if (state_.prompts.empty() || !state_.prompts[0].move)
    return fail("no move is waiting to be learned");
  const Prompt prompt = state_.prompts[0];
  state_.prompts.erase(state_.prompts.begin());
  Monster& monster = state_.team()[prompt.member];
  if (command.forget == 0 || monster.knows(prompt.move)) return {};
  return learn(monster, prompt.move, command.forget);
}

void Journey::offer_evolution(const Monster& monster) {
  for (const Evolution& evolution : dex_.species[monster.species].evolutions) {
    if (evolution.level == 0 || evolution.level > monster.level) continue;
    state_.prompts.push_back({.member = place_of(monster), .into = evolution.into});
    return;
  }
}

void Journey::evolve(Monster& monster, SpeciesId into) {
  tell({Topic::kEvolved, monster.species, into});
  cue(CueKind::kCry, content_.catalog.name(into));
  monster.species = into;
  monster.experience =
      std::max(monster.experience, experience_at(dex_.species[into].growth, monster.level));
  state_.seen[into] = state_.owned[into] = true;
  refresh_stats(monster);
  offer_moves(monster);
}

Status Journey::on(const Evolve& command) {
  if (state_.prompts.empty() || !state_.prompts[0].into)
    return fail("no Pokemon is about to evolve");
  const Prompt prompt = state_.prompts[0];
  state_.prompts.erase(state_.prompts.begin());
  if (command.allow) evolve(state_.team()[prompt.member], prompt.into);
  return {};
}

Status Journey::on(const LinkTrade& command) {
  if (!member(command.member) || (dex_.first_rules() && state_.busy())) return {};
  state_.trades_due = state_.trades_due.value_or(0) | (1U << (command.member - 1));
  return {};
}

// Nobody changes place in the party while it is busy, so the places still mean the same Pokemon.
void Journey::finish_trades() {
  if (!state_.trades_due || state_.busy()) return;
  const uint32_t due = *std::exchange(state_.trades_due, std::nullopt);
  for (Monster& monster : state_.party) {
    if ((due >> place_of(monster)) % 2 == 0) continue;
    const std::vector<Evolution>& evolutions = dex_.species[monster.species].evolutions;
    const auto by_trade = std::ranges::find(evolutions, true, &Evolution::trade);
    if (by_trade != evolutions.end()) evolve(monster, by_trade->into);
  }
}

}  // namespace reprise::gen1
