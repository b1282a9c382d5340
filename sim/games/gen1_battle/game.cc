#include "sim/games/gen1_battle/game.h"

#include <bit>

#include "sim/games/gen1/paste.h"
#include "sim/games/gen1/sight.h"
#include "sim/games/gen1_battle/referee.h"

namespace reprise::gen1_battle {
namespace {

using gen1::Action;
using gen1::Choice;
using gen1::Outcome;

Result<gen1::Team> enter(const Content& content, const Entry& entry, gen1::Legality legality,
                         gen1::Rolls dice) {
  if (entry.paste.empty()) {
    if (entry.members.empty()) return random_team(content.dex, dice, legality);
    return build_team(content.dex, content.catalog, entry.members, legality);
  }
  if (!entry.members.empty()) return fail("give members or a paste, not both");
  REPRISE_LET(const std::vector<gen1::Build> builds, gen1::parse_paste(content.dex, entry.paste));
  return build_team(content.dex, content.catalog, builds, legality);
}

Result<State> line_up(const Content& content, const Setup& setup, uint64_t seed, Secret secret) {
  const auto legality = setup.any_moves ? gen1::Legality::kAnyMoves : gen1::Legality::kLearnable;
  State state{.seed = seed};
  for (const size_t side : {0, 1}) {
    const std::string name = cat("side", side + 1);
    const gen1::Rolls dice(secret, {seed, stream_name("team", name)}, 0);
    REPRISE_LET(state.battle.sides[side].team,
                at(enter(content, side == 0 ? setup.side1 : setup.side2, legality, dice), name));
  }
  gen1::Rolls unused(Stream{});
  gen1::Engine(content.dex, state.battle, unused).begin();
  return state;
}

// The battle against which a choice is judged.
gen1::Battle as_offered(const State& state) {
  return state.match ? gen1::without_holds(state.battle) : state.battle;
}

Command command_for(uint32_t side, Choice choice) {
  if (choice.action == Action::kMove) return Attack{side, choice.slot};
  return Send{side, choice.slot};
}

Choice choice_of(const Command& command) {
  const auto slot = [](uint32_t n) { return static_cast<uint8_t>(std::min(n, 255U)); };
  if (const Attack* attack = std::get_if<Attack>(&command))
    return {Action::kMove, slot(attack->move)};
  return {Action::kSwitch, slot(std::get_if<Send>(&command)->member)};
}

std::string draw_side(const gen1::Dex& dex, const State& state, size_t index) {
  constexpr size_t kLabel = 18;
  constexpr int kBar = 20;
  const gen1::Side& side = state.battle.sides[index];
  std::string text = cat("Side ", index + 1, owes_choice(state, index) ? ", to choose\n" : "\n");
  for (size_t i = 0; i < side.team.size(); ++i) {
    const gen1::Monster& monster = side.team[i];
    const std::string label =
        cat(dex.species[monster.species].name, " Lv.", monster.level, std::string(kLabel, ' '));
    std::string bar(filled_cells(monster, kBar), '#');
    bar.resize(kBar, '.');
    text += cat(i == side.active ? " > " : "   ", i + 1, ' ', first_characters(label, kLabel), " [",
                bar, "] ", monster.hp, '/', monster.max_hp(), ' ', ailment_label(monster.ailment),
                '\n');
  }
  for (size_t i = 0; i < side.battler.moves.size(); ++i) {
    const gen1::MoveSlot& slot = side.battler.moves[i];
    text += cat(' ', i + 1, ':', first_characters(dex.moves[slot.move].name, 13), ' ', slot.pp);
  }
  return text + "\n\n";
}

}  // namespace

uint32_t side_named(const Command& command) {
  return std::visit([](const auto& held) { return held.side; }, command);
}

gen1::Options options_of(const State& state, size_t side) {
  return gen1::options(as_offered(state), side);
}

bool owes_choice(const State& state, size_t side) {
  const gen1::Options options = gen1::options(state.battle, side);
  return !state.seats[side].choice && (options.moves | options.switches) != 0;
}

Status choose(const Content& content, State& state, size_t side, const Command& command) {
  if (state.seats[side].choice) return fail("side ", side + 1, " has already chosen for this turn");
  const Choice choice = choice_of(command);
  REPRISE_TRY(at(check_choice(content.dex, as_offered(state), side, choice), "side ", side + 1));
  state.seats[side].choice = choice;
  return {};
}

void play_choices(const Content& content, State& state, Secret secret,
                  std::vector<gen1::Happening>* log) {
  static const uint64_t kStream = stream_name("battle");
  gen1::Battle& battle = state.battle;
  gen1::Rolls rolls(secret, {state.seed, kStream}, state.draws);
  gen1::Engine engine(content.dex, battle, rolls, log);
  const std::array<Seat, 2> seats = std::exchange(state.seats, {});
  if (battle.awaits_replacement()) {
    for (const size_t side : {0, 1}) {
      if (seats[side].choice) engine.send_out(battle.sides[side], seats[side].choice->slot - 1U);
    }
  } else {
    engine.play_turn(as_played(battle, 0, *seats[0].choice),
                     as_played(battle, 1, *seats[1].choice));
  }
  state.draws = rolls.position();
}

Content Game::load(ContentReader& files) {
  Content content;
  content.dex = gen1::load_dex(files, "", content.catalog);
  return content;
}

Result<State> Game::start(const Content& content, const Setup& setup, uint64_t seed) {
  if (setup.turn_seconds) return fail("turnSeconds: only a battle in a room has a timer");
  return line_up(content, setup, seed, {});
}

Result<State> Game::start_room(const Content& content, const Setup& setup, Secret secret) {
  const Match match{.turn_seconds = setup.turn_seconds.value_or(kUsualTurnSeconds)};
  REPRISE_TRY(gen1::within("turnSeconds", match.turn_seconds, 1, kMostTurnSeconds));
  REPRISE_LET(State state, line_up(content, setup, 0, secret));
  state.match = match;
  return state;
}

Status Game::validate(const Content& content, Saved<State> save) {
  const gen1::Battle& battle = save.state.battle;
  REPRISE_TRY(at(check_battle(content.dex, battle), "battle"));
  if (battle.mode != gen1::Mode::kLink) return fail("battle: mode is not link");
  for (const size_t side : {0, 1}) {
    if (const std::optional<Choice>& choice = save.state.seats[side].choice) {
      REPRISE_TRY(at(check_choice(content.dex, as_offered(save.state), side, *choice), "seats[",
                     side, ']'));
    }
  }
  if (!save.state.match) return {};
  return at(check_match(*save.state.match, battle, save.tick), "match");
}

Status Game::apply(Context& context, State& state, const Command& command) {
  if (state.match || context.in_room()) return apply_in_room(context, state, command);
  const uint32_t side = side_named(command);
  if (side != 1 && side != 2) return fail("side is ", side, "; expected 1 or 2");
  if (finished(state)) return fail("the battle is over");
  if (std::holds_alternative<Forfeit>(command)) {
    state.battle.outcome = side == 1 ? Outcome::kSide2Won : Outcome::kSide1Won;
    state.seats = {};
    context.emit(Ending{state.battle.outcome}, Listening::kNotable);
    return {};
  }
  return choose(context.content, state, side - 1, command);
}

void Game::step(Context& context, State& state) {
  if (state.match) {
    if (deadline(context.content, {state, context.tick}) == context.tick) call_time(context, state);
    return;
  }
  if (finished(state) || owes_choice(state, 0) || owes_choice(state, 1)) return;
  std::vector<gen1::Happening> log;
  play_choices(context.content, state, {}, context.hears(Listening::kAll) ? &log : nullptr);
  for (const gen1::Happening& happening : log) context.emit(happening);
  if (finished(state)) context.emit(Ending{state.battle.outcome}, Listening::kNotable);
}

// Without new choices, only one tick can do anything: the first, or in a room the deadline.
void Game::advance(Context& context, State& state, Tick count) {
  const Tick next =
      deadline(context.content, {state, context.tick}).value_or(context.tick + Tick{1});
  if (next > context.tick + count) return;
  context.tick = next;
  step(context, state);
}

BotMove<Command> Game::bot(const Content& /*content*/, Saved<State> save, Dice& dice) {
  const State& state = save.state;
  for (const uint32_t side : {1U, 2U}) {
    if (!owes_choice(state, side - 1)) continue;
    const Choice choice = pick_choice(gen1::options(state.battle, side - 1), dice.draw());
    const Tick wait{side == 1 && owes_choice(state, 1) ? 0 : 1};
    return {command_for(side, choice), wait};
  }
  return {.wait = finished(state) ? kLastTick : Tick{1}};
}

BotMove<Command> Game::seat_bot(const Content& content, Saved<State> save, uint32_t seat,
                                Dice& dice) {
  const State& state = save.state;
  if (!deadline(content, save) || (seat != 1 && seat != 2) || !owes_choice(state, seat - 1))
    return {.wait = finished(state) ? kLastTick : Tick{1}};
  return {command_for(0, pick_choice(options_of(state, seat - 1), dice.draw()))};
}

std::vector<Score> Game::scores(const Content& /*content*/, Saved<State> save) {
  const gen1::Battle& battle = save.state.battle;
  return {{"side1-won", battle.outcome == Outcome::kSide1Won ? 1 : 0},
          {"side2-won", battle.outcome == Outcome::kSide2Won ? 1 : 0},
          {"side1-standing", std::popcount(battle.sides[0].standing())},
          {"side2-standing", std::popcount(battle.sides[1].standing())},
          {"turns", battle.turns}};
}

std::optional<Command> Game::press(const Content& /*content*/, const State& state, Keys keys) {
  const size_t at = keys.pressed.find_first_of("123456");
  const uint32_t side = owes_choice(state, 0) ? 1 : 2;
  if (at == std::string_view::npos || !owes_choice(state, side - 1)) return std::nullopt;
  const auto number = static_cast<uint32_t>(keys.pressed[at] - '0');
  const uint32_t moves = options_of(state, side - 1).moves;
  if (moves == 0) return Send{side, number};
  return Attack{side, moves == 1 ? 0 : number};
}

std::string Game::picture(const Content& content, Saved<State> save) {
  const gen1::Battle& battle = save.state.battle;
  const std::string sides =
      draw_side(content.dex, save.state, 0) + draw_side(content.dex, save.state, 1);
  switch (battle.outcome) {
    case Outcome::kUndecided: return cat(sides, "Turn ", battle.turns + 1, '\n');
    case Outcome::kSide1Won: return cat(sides, "Side 1 wins on turn ", battle.turns, ".\n");
    case Outcome::kSide2Won: return cat(sides, "Side 2 wins on turn ", battle.turns, ".\n");
    case Outcome::kEscaped: return cat(sides, "It was called off.\n");
    default: return cat(sides, "A tie, on turn ", battle.turns, ".\n");
  }
}

}  // namespace reprise::gen1_battle
