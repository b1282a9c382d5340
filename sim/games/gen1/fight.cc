// Battles on the journey: how they begin and end, fleeing and catching.
#include <bit>

#include "sim/games/gen1/journey.h"
#include "sim/games/gen1/sight.h"

namespace reprise::gen1 {
namespace {

// Each battle with one trainer, or in one area, has a stretch of 2^20 draws to itself.
constexpr uint64_t first_draw(uint32_t battle) { return uint64_t{battle} << 20U; }

uint8_t narrow(uint32_t n) { return static_cast<uint8_t>(std::min(n, 255U)); }

// A throw whose first roll is below this catches at once.
uint32_t ailment_help(const Monster& target) {
  if (target.ailment == Ailment::kNone) return 0;
  return target.dormant() ? 25 : 12;
}

// The highest second roll that catches.
uint32_t weakness_to(const Item& ball, const Monster& target) {
  return std::min(255, target.max_hp() * 255 / ball.hp_factor / std::max(1, target.hp / 4));
}

}  // namespace

const Lineup& lineup_of(const State& state, const Trainer& trainer) {
  const auto meant = std::ranges::find(trainer.lineups, state.starter, &Lineup::starter);
  return meant == trainer.lineups.end() ? trainer.lineups[0] : *meant;
}

std::string_view music_of(const Content& content, const State& state) {
  if (!state.named()) return "opening";
  if (state.fight) return state.fight->trainer ? "trainer_battle" : "wild_battle";
  if (state.party.empty()) return "oak_lab";
  return content.areas[state.area].music;
}

Chance catch_chance(const Item& ball, const Monster& target, uint32_t catch_rate) {
  const Slice kind = Slice::of("catch");
  if (ball.sure) return {kind, 1, 1};
  const uint32_t aims = ball.roll_max + 1U;
  const uint32_t at_once = std::min(aims, ailment_help(target));
  const uint32_t rolled_again = std::min(aims - at_once, catch_rate + 1);
  return {kind, (at_once * 256) + (rolled_again * (weakness_to(ball, target) + 1)), aims * 256};
}

Throw roll_catch(const Item& ball, const Monster& target, uint32_t catch_rate, Rolls& rolls) {
  if (ball.sure) return {true};
  const bool ailing = target.ailment != Ailment::kNone;
  const uint32_t help = ailment_help(target);
  const uint32_t aim = rolls.between(0, ball.roll_max);
  if (aim < help) return {true};
  const uint32_t weakness = weakness_to(ball, target);
  if (aim - help <= catch_rate && rolls.byte() <= weakness) return {true};
  const uint32_t ailing_grip = target.dormant() ? 10 : 5;
  const uint32_t grip =
      (weakness * (catch_rate * 100 / ball.shake_factor) / 255) + (ailing ? ailing_grip : 0);
  constexpr std::array<uint32_t, 3> kShakesFrom{10, 30, 70};
  return {false,
          static_cast<uint32_t>(std::ranges::upper_bound(kShakesFrom, grip) - kShakesFrom.begin())};
}

bool roll_escape(uint32_t speed, uint32_t foe_speed, uint32_t earlier_tries, Rolls& rolls) {
  const uint32_t pursuit = foe_speed / 4 % 256;
  return speed >= foe_speed || pursuit == 0 ||
         rolls.byte() <= (speed * 32 / pursuit) + (30 * earlier_tries);
}

Monster Journey::generate(Wild wild, uint32_t dv_draw) const {
  Stats dvs;
  for (uint16_t& dv : dvs.values) dv = std::exchange(dv_draw, dv_draw / 16) % 16;
  Monster monster = make_monster(dex_, wild.species, wild.level, dvs);
  teach_natural_moves(dex_, monster);
  return monster;
}

void Journey::meet(Wild wild, uint32_t dv_draw, OfferId offer) {
  const ItemId scope = here().haunted_without;
  Fight fight{.battle = {.mode = Mode::kWild},
              .offer = offer,
              .draws = first_draw(state_.steps[state_.area]),
              .ghost = scope && !state_.obtained[scope],
              .catch_rate = dex_.species[wild.species].catch_rate};
  fight.battle.sides[1].team.push_back(generate(wild, dv_draw));
  tell(fight.ghost ? News{Topic::kGhost} : News{Topic::kAppeared, wild.species});
  begin_fight(fight);
}

Status Journey::on(const Challenge& command) {
  if (!command.trainer) return fail("say which trainer to challenge");
  const Trainer& trainer = content_.trainers[command.trainer];
  const std::string name = with_names(state_, trainer.name);
  if (trainer.area != state_.area) return fail(name, " is in ", content_.areas[trainer.area].name);
  if (state_.beaten[trainer.id]) return fail(name, " has been beaten already");
  if (!is_open(content_, state_, trainer.gate)) {
    return fail("the battle with ", name, ' ', gate_reason(content_, state_, trainer.gate));
  }
  if (state_.party.empty()) return fail("you have no Pokemon");
  Fight fight{.battle = {.mode = Mode::kTrainer},
              .trainer = trainer.id,
              .draws = first_draw(state_.attempts[trainer.id]++)};
  for (const Member& entry : lineup_of(state_, trainer).members) {
    Monster monster = make_monster(dex_, entry.species, entry.level, content_.world.trainer_dvs);
    for (const MoveId move : entry.moves) monster.moves.push_back({move, dex_.moves[move].pp});
    if (monster.moves.empty()) teach_natural_moves(dex_, monster);
    fight.battle.sides[1].team.push_back(monster);
  }
  tell({.topic = Topic::kChallenged, .trainer = trainer.id});
  begin_fight(fight);
  return {};
}

void Journey::begin_fight(Fight fight) {
  fight.battle.badges = state_.badges;
  fight.battle.sides[0].team = std::exchange(state_.party, {});
  state_.fight = fight;
  cue(CueKind::kMusic, music_of(content_, state_));
  pick_up_dice();
  engine().begin();
  if (!fight.trainer) {  // Nobody sends out a wild Pokemon, and on safari nobody meets it.
    std::erase_if(
        log_, [&](const Happening& sent) { return sent.side == 2 || on_safari(content_, state_); });
    if (!fight.ghost)
      events_.emplace_back(
          Cue{CueKind::kCry, std::string(content_.catalog.name(foe().monster().species))});
  }
  face_new_foe();
}

void Journey::pick_up_dice() {
  const Fight& fight = *state_.fight;
  const uint64_t stream = fight.trainer
                              ? stream_name("battle", content_.catalog.name(fight.trainer))
                              : here().battle_stream;
  rolls_ = Rolls(secret_, {state_.seed, stream}, fight.draws);
}

void Journey::face_new_foe() {
  Fight& fight = *state_.fight;
  fight.faced = static_cast<uint8_t>(1U << own().active);
  fight.foe_items = 0;
  fight.foe_turns = 0;
  if (!fight.ghost) state_.seen[foe().monster().species] = true;
}

Status Journey::check_free_hand() const {
  const Side& side = state_.fight->battle.sides[0];
  if (side.monster().hp == 0)
    return fail(name_of(side.monster()), " has fainted and must be replaced");
  if (side.battler.lock >= Lock::kCharging)
    return fail(name_of(side.monster()), " is locked into its move");
  return {};
}

Status Journey::on(const Attack& command) {
  if (on_safari(content_, state_) && !state_.fight->trainer)
    return fail("on safari you can only throw things or run");
  if (state_.fight->ghost) return fail(name_of(own().monster()), " will not go near it; run");
  const Choice choice{Action::kMove, narrow(command.move), narrow(command.copy)};
  const Battle& battle = state_.fight->battle;
  REPRISE_TRY(check_choice(dex_, in_room() ? without_holds(battle) : battle, 0, choice));
  // In a room, a refusal may not tell how many moves the foe has.
  const size_t copies = in_room() ? kMostMoves : foe().battler.moves.size();
  REPRISE_TRY(within("copy", command.copy, 0, static_cast<int64_t>(copies)));
  state_.fight->escape_tries = 0;
  play_turn(as_played(battle, 0, choice), foe_choice());
  return {};
}

Status Journey::on(const Send& command) {
  REPRISE_LET(Monster* const chosen, member(command.member));
  if (!state_.fight) {
    std::swap(state_.party[0], *chosen);
    return {};
  }
  if (on_safari(content_, state_) && !state_.fight->trainer)
    return fail("on safari you can only throw things or run");
  const Choice choice{Action::kSwitch, narrow(command.member)};
  REPRISE_TRY(check_choice(dex_, state_.fight->battle, 0, choice));
  state_.fight->faced |= static_cast<uint8_t>(1U << place_of(*chosen));
  const bool free = own().monster().hp == 0;
  if (!free && dex_.first_rules()) {
    play_turn(choice, foe_choice());
    return {};
  }
  // The computer picks its move once it has seen who comes out, and any hold has ended.
  engine().send_out(own(), place_of(*chosen));
  if (!free) play_turn({Action::kPass}, foe_choice());
  return {};
}

Status Journey::on(const Run& /*command*/) {
  Fight& fight = *state_.fight;
  if (fight.trainer) return fail("there is no running from a trainer");
  REPRISE_TRY(check_free_hand());
  if (fight.ghost || on_safari(content_, state_) ||
      roll_escape(own().battler.working[Stat::kSpeed], foe().battler.working[Stat::kSpeed],
                  fight.escape_tries, rolls_)) {
    tell({Topic::kGotAway});
    fight.battle.outcome = Outcome::kEscaped;
    end_fight();
    return {};
  }
  fight.escape_tries = narrow(fight.escape_tries + 1U);
  tell({Topic::kCouldNotRun});
  play_turn({Action::kPass}, foe_choice());
  return {};
}

void Journey::play_turn(Choice mine, Choice theirs) {
  Fight& fight = *state_.fight;
  if (fight.foe_turns < 2) ++fight.foe_turns;
  engine().play_turn(mine, theirs, this);
  if (foe().monster().hp == 0) award_experience();
  if (fight.battle.outcome != Outcome::kUndecided) {
    end_fight();
  } else if (foe().monster().hp == 0) {
    engine().send_out(foe(), std::countr_zero(foe().standing()));
    face_new_foe();
  }
}

Status Journey::throw_ball(const Item& ball) {
  Fight& fight = *state_.fight;
  if (fight.trainer) return fail("a trainer's Pokemon cannot be caught");
  if (fight.ghost || (fight.offer && content_.offers[fight.offer].uncatchable))
    return fail("no ball can hold this one");
  if (own().team.full() && state_.box.size() == kBoxPlaces)
    return fail("your party and the box are full");
  const Throw result = roll_catch(ball, foe().monster(), fight.catch_rate, rolls_);
  if (!kClientOnly && chances_ != nullptr)
    chances_->emplace_back(catch_chance(ball, foe().monster(), fight.catch_rate)).lucky =
        result.caught;
  tell({.topic = result.caught ? Topic::kCaught : Topic::kBrokeFree,
        .species = foe().monster().species,
        .amount = result.shakes});
  if (result.caught) fight.battle.outcome = Outcome::kCaught;
  return {};
}

Status Journey::on(const Toss& command) {
  Fight& fight = *state_.fight;
  if (!on_safari(content_, state_) || fight.trainer) return fail("that is done only on safari");
  if (command.missile == Missile::kBall) {
    if (state_.safari_balls == 0) return fail("you have no balls left");
    --state_.safari_balls;
    tell({.topic = Topic::kUsedItem, .item = content_.world.safari_ball});
    REPRISE_TRY(throw_ball(content_.items[content_.world.safari_ball]));
  } else {
    const bool bait = command.missile == Missile::kBait;
    uint8_t& timer = bait ? fight.bait_turns : fight.rock_turns;
    timer = narrow(timer + rolls_.between(1, 5));
    (bait ? fight.rock_turns : fight.bait_turns) = 0;
    fight.catch_rate = narrow(bait ? fight.catch_rate / 2U : fight.catch_rate * 2U);
    tell({bait ? Topic::kThrewBait : Topic::kThrewRock, foe().monster().species});
  }
  if (fight.battle.outcome == Outcome::kUndecided && state_.safari_balls != 0) safari_foe_acts();
  if (fight.battle.outcome != Outcome::kUndecided || state_.safari_balls == 0) end_fight();
  if (state_.safari_balls == 0) end_safari();
  return {};
}

void Journey::safari_foe_acts() {
  Fight& fight = *state_.fight;
  const Monster& wild = foe().monster();
  if (fight.bait_turns != 0) --fight.bait_turns;
  if (fight.rock_turns != 0 && --fight.rock_turns == 0)
    fight.catch_rate = dex_.species[wild.species].catch_rate;
  const uint32_t speed = wild.stats[Stat::kSpeed];
  uint32_t chance = 2 * speed;
  if (fight.bait_turns != 0) chance /= 4;
  if (fight.rock_turns != 0) chance = narrow(2 * chance);
  if (speed > 127 || rolls_.chance(chance)) {
    tell({Topic::kFoeFled, wild.species});
    fight.battle.outcome = Outcome::kEscaped;
  }
}

void Journey::end_fight() {
  tell_of_battle();
  const Fight fight = *state_.fight;
  const Battle& battle = fight.battle;
  state_.fight.reset();
  state_.party = battle.sides[0].team;
  const bool sparring = fight.trainer && content_.trainers[fight.trainer].sparring;
  const bool won = battle.outcome == Outcome::kSide1Won;
  const bool wiped_out = battle.sides[0].standing() == 0;
  if (won && fight.trainer) reward(content_.trainers[fight.trainer]);
  if (won) earn(std::min(battle.pay_day, kMostMoney));
  if (battle.outcome == Outcome::kCaught) adopt(battle.sides[1].monster());
  if (fight.offer && (won || battle.outcome == Outcome::kCaught)) ++state_.taken[fight.offer];
  if (battle.outcome == Outcome::kTie && !wiped_out) tell({Topic::kStalemate});
  if (wiped_out && fight.trainer) tell({.topic = Topic::kLost, .trainer = fight.trainer});
  if (sparring) {
    state_.beaten[fight.trainer] = true;
    restore_party();
  } else if (wiped_out) {
    black_out();
  }
  for (const Monster& monster : state_.party) {
    if (!wiped_out && (fight.grew >> place_of(monster)) % 2 != 0) offer_evolution(monster);
  }
  cue(CueKind::kMusic, here().music);
  cue(CueKind::kAutosave);
}

void Journey::reward(const Trainer& trainer) {
  state_.beaten[trainer.id] = true;
  tell({.topic = Topic::kBeat, .trainer = trainer.id});
  const auto& members = lineup_of(state_, trainer).members;
  earn(uint32_t{content_.classes[trainer.trainer_class].pay} * members[members.size() - 1].level);
  if (trainer.badge) {
    state_.badges[*trainer.badge] = true;
    tell({.topic = Topic::kGotBadge, .badge = trainer.badge});
  }
  if (trainer.reward) give(trainer.reward, 1);
}

}  // namespace reprise::gen1
