// Using items.
#include "sim/games/gen1/journey.h"

namespace reprise::gen1 {
namespace {

constexpr uint16_t kVitaminLimit = 25600;

Failure no_effect(const Item& item) { return fail(item.name, " would have no effect"); }

bool only_in_battle(Purpose purpose) {
  return purpose >= Purpose::kBall && purpose <= Purpose::kDoll;
}
bool usable_in_battle(Purpose purpose) {
  return purpose <= Purpose::kElixir || only_in_battle(purpose) || purpose == Purpose::kFlute;
}

Status check_slot(const Monster& monster, uint32_t move) {
  if (move >= 1 && move <= monster.moves.size()) return {};
  return fail("say which move, from 1 to ", monster.moves.size());
}

void wake(Team& team) {
  for (Monster& monster : team) {
    if (monster.ailment == Ailment::kSleep) monster.cure();
  }
}

}  // namespace

ItemId held(const Content& content, const State& state, Purpose purpose) {
  for (const ItemId item : content.items.ids()) {
    if (state.bag[item] != 0 && content.items[item].purpose == purpose) return item;
  }
  return {};
}

Status Journey::on(const Use& command) {
  if (!command.item) return fail("say which item to use");
  const Item& item = content_.items[command.item];
  if (state_.bag[item.id] == 0) return fail("you have no ", item.name);
  const bool fighting = state_.fight.has_value();
  Choice theirs;
  if (fighting) {
    if (on_safari(content_, state_) && !state_.fight->trainer)
      return fail("on safari you can only throw things or run");
    if (!usable_in_battle(item.purpose)) return fail(item.name, " cannot be used in battle");
    REPRISE_TRY(check_free_hand());
    theirs = foe_choice();
  } else if (only_in_battle(item.purpose)) {
    return fail(item.name, " is used in battle");
  }
  if (!item.kept) --state_.bag[item.id];
  tell({.topic = Topic::kUsedItem, .item = item.id});
  if (item.purpose <= Purpose::kMachine) {
    if (command.member == 0) return fail("say which Pokemon ", item.name, " is for");
    REPRISE_LET(Monster* const monster, member(command.member));
    REPRISE_TRY(use_on(item, *monster, command.move));
  } else {
    REPRISE_TRY(use_alone(item));
  }
  if (!fighting) return {};
  if (state_.fight->battle.outcome == Outcome::kUndecided) {
    // A foe that the flute has woken has yet to pick a move.
    if (!dex_.first_rules() && theirs.slot == 0) theirs = foe_choice();
    play_turn({Action::kPass}, theirs);
  } else {
    end_fight();
  }
  return {};
}

Status Journey::use_alone(const Item& item) {
  switch (item.purpose) {
    case Purpose::kBall: return throw_ball(item);
    case Purpose::kRod: return fish(item);
    case Purpose::kRepel: state_.repel_steps = item.amount; return {};
    case Purpose::kFlute:
      wake(state_.team());
      if (state_.fight) wake(foe().team);
      return {};
    case Purpose::kRope:
      if (here().terrain != Terrain::kDungeon)
        return fail(item.name, " is for caves and other dungeons");
      arrive(state_.last_centre);
      return {};
    case Purpose::kDoll:
      if (state_.fight->trainer) return fail("there is no running from a trainer");
      // As on the cartridge, this gets past a Pokemon that bars the way.
      if (state_.fight->offer) ++state_.taken[state_.fight->offer];
      state_.fight->battle.outcome = Outcome::kEscaped;
      tell({Topic::kGotAway});
      return {};
    default:
      if (!only_in_battle(item.purpose)) return fail(item.name, " does its work from the bag");
      if (!use_on_battler(item, own())) return no_effect(item);
      return {};
  }
}

bool Journey::use_on_battler(const Item& item, Side& side) {
  Battler& battler = side.battler;
  switch (item.purpose) {
    case Purpose::kStage: engine().change_stage(side, side, item.stage, 1); return true;
    case Purpose::kSureHit: return !std::exchange(battler.sure_hit, true);
    case Purpose::kMist: return !std::exchange(battler.mist, true);
    case Purpose::kFocus: return !std::exchange(battler.focus_energy, true);
    default: return false;
  }
}

Status Journey::use_on(const Item& item, Monster& monster, uint32_t move) {
  switch (item.purpose) {
    case Purpose::kHeal:
      if (!treat(item, monster)) return no_effect(item);
      return {};
    case Purpose::kRevive:
      if (monster.hp != 0) return no_effect(item);
      monster.gain_hp(std::max(1, monster.max_hp() * item.amount / 100));
      return {};
    case Purpose::kEther: REPRISE_TRY(check_slot(monster, move)); [[fallthrough]];
    case Purpose::kElixir:
      if (!restore_pp(item, monster, move)) return no_effect(item);
      return {};
    case Purpose::kMachine: return teach(item, monster, move);
    case Purpose::kStone:
      for (const Evolution& evolution : dex_.species[monster.species].evolutions) {
        if (evolution.stone != item.stone) continue;
        evolve(monster, evolution.into);
        return {};
      }
      return no_effect(item);
    default: return train(item, monster, move);
  }
}

Status Journey::train(const Item& item, Monster& monster, uint32_t move) {
  if (item.purpose == Purpose::kCandy) {
    if (monster.level == kTopLevel) return no_effect(item);
    monster.experience = experience_at(dex_.species[monster.species].growth, monster.level + 1);
    grow(monster, monster.level + 1);
    offer_evolution(monster);
  } else if (item.purpose == Purpose::kVitamin) {
    uint16_t& trained = monster.stat_experience[item.stat];
    if (trained >= kVitaminLimit) return no_effect(item);
    trained = static_cast<uint16_t>(std::min(65535, trained + item.amount));
    refresh_stats(monster);
  } else {
    REPRISE_TRY(check_slot(monster, move));
    MoveSlot& slot = monster.moves[move - 1];
    if (slot.pp_ups == kMostPpUps) return no_effect(item);
    const int spent = max_pp(dex_, slot) - slot.pp;
    ++slot.pp_ups;
    slot.pp = static_cast<uint8_t>(std::min(kTopPp, max_pp(dex_, slot) - spent));
  }
  return {};
}

Status Journey::teach(const Item& item, Monster& monster, uint32_t forget) {
  const std::string& move = dex_.moves[item.move].name;
  if (std::ranges::count(dex_.species[monster.species].machine_moves, item.move) == 0) {
    return fail(name_of(monster), " cannot learn ", move);
  }
  if (monster.knows(item.move)) return fail(name_of(monster), " already knows ", move);
  if (monster.moves.full() && forget == 0)
    return fail("say which move ", name_of(monster), " is to forget");
  return learn(monster, item.move, forget);
}

Side* Journey::side_fielding(const Monster& monster) {
  if (!state_.fight) return nullptr;
  for (Side& side : state_.fight->battle.sides) {
    if (&side.monster() == &monster) return &side;
  }
  return nullptr;
}

// Whether it did any good.
bool Journey::treat(const Item& item, Monster& monster) {
  if (monster.hp == 0) return false;
  const uint16_t before = monster.hp;
  monster.gain_hp(item.amount);
  if (std::ranges::count(item.cures, monster.ailment) == 0) return monster.hp != before;
  monster.cure();
  if (Side* const side = side_fielding(monster)) {
    side->battler.toxic = false;
    // The player's cure also loses what stages and badges had done to the stats.
    if (side == &own() || dex_.first_rules()) side->battler.working = side->battler.stored;
  }
  return true;
}

bool Journey::restore_pp(const Item& item, Monster& monster, uint32_t move) {
  Side* const side = side_fielding(monster);
  bool restored = false;
  for (size_t i = 0; i < monster.moves.size(); ++i) {
    MoveSlot& slot = monster.moves[i];
    if ((item.purpose == Purpose::kEther && i + 1 != move) || slot.pp >= max_pp(dex_, slot))
      continue;
    slot.pp = static_cast<uint8_t>(std::min(max_pp(dex_, slot), slot.pp + item.amount));
    if (side != nullptr && !side->battler.transformed) side->battler.moves[i].pp = slot.pp;
    restored = true;
  }
  return restored;
}

}  // namespace reprise::gen1
