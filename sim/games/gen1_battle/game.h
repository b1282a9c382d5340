// One link battle between two teams. Each side gives its choice, and the next tick plays the turn.
// In a room each side is a seat, and the second choice plays it.
#pragma once

#include "sim/games/gen1/engine.h"
#include "sim/games/gen1/teams.h"
#include "sim/games/gen1_battle/match.h"

namespace reprise::gen1_battle {

struct Content {
  Catalog catalog;
  gen1::Dex dex;
};
REPRISE_FIELDS(Content, "The part of the gen1 pack that a battle needs.", (1, catalog), (2, dex));

struct Entry {
  std::vector<gen1::Build> members;
  std::string paste;
};
REPRISE_FIELDS(Entry, "A team, in one of two forms. With neither, it is drawn at random.",
               (1, members), (2, paste, "As Pokemon Showdown writes it: text, packed or JSON."));

struct Setup {
  Entry side1;
  Entry side2;
  bool any_moves = false;
  std::optional<uint32_t> turn_seconds = {};
};
REPRISE_FIELDS(Setup, "Who fights.", (1, side1), (2, side2),
               (3, any_moves, "Allows moves that a species cannot learn."),
               (4, turn_seconds,
                "In a room, the time for each choice: 1 to 604,800, or else 180."));

struct Seat {
  std::optional<gen1::Choice> choice;
};
REPRISE_FIELDS(Seat, "What a side has said.",
               (1, choice, "For the coming turn. Keep it from the other side."));

struct State {
  uint64_t seed = 0;
  uint64_t draws = 0;
  gen1::Battle battle;
  std::array<Seat, 2> seats;
  std::optional<Match> match = {};
};
REPRISE_FIELDS(State, "A battle and its dice.", (1, seed), (2, draws, "How many have been made."),
               (3, battle), (4, seats), (5, match, "Only in a room."));

struct Attack {
  uint32_t side = 0;
  uint32_t move = 0;
};
REPRISE_FIELDS(Attack, "Uses a move.", (1, side, "1 or 2. A seat may leave it out."),
               (2, move,
                "From 1. It is 0 when there is no move to pick: asleep, frozen, held, locked in or "
                "out of PP."));

struct Send {
  uint32_t side = 0;
  uint32_t member = 0;
};
REPRISE_FIELDS(Send, "Switches, or replaces a fainted Pokemon.",
               (1, side, "1 or 2. A seat may leave it out."), (2, member, "From 1."));

struct Forfeit {
  uint32_t side = 0;
};
REPRISE_FIELDS(Forfeit, "Gives the battle up.", (1, side, "1 or 2. A seat may leave it out."));

using Command = std::variant<Attack, Send, Forfeit>;
REPRISE_ONE_OF(Command, "A side's choice, which cannot be taken back.", (1, attack), (2, send),
               (3, forfeit));

struct Ending {
  gen1::Outcome outcome = gen1::Outcome::kUndecided;
};
REPRISE_FIELDS(Ending, "The battle is over.", (1, outcome));

using Event = std::variant<gen1::Happening, Ending>;
REPRISE_ONE_OF(Event, "What happens in a battle.", (1, happening), (2, ending));

struct Game {
  using Content = gen1_battle::Content;
  using Setup = gen1_battle::Setup;
  using State = gen1_battle::State;
  using Command = gen1_battle::Command;
  using Event = gen1_battle::Event;
  using View = gen1_battle::View;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{
      .name = "gen1-battle",
      .summary = "A generation 1 link battle between two teams",
      .rules_version = 2,
      .keyframe_ticks = 100,
      .keys = "1-4 use a move, or 1-6 replace the fainted: for side 1, and then for side 2"};
  static constexpr uint32_t kOldestRules = 1;
  static constexpr RoomInfo kRoom{.seats = 2, .spectators = true};
  static constexpr auto kQuestions = gen1::BattleQuestions<Content>::kBoth;

  static Content load(ContentReader& files);
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Status validate(const Content& content, Saved<State> save);
  static Status apply(Context& context, State& state, const Command& command);
  static void step(Context& context, State& state);
  static void advance(Context& context, State& state, Tick count);
  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice);

  static bool finished(const State& state) {
    return state.battle.outcome != gen1::Outcome::kUndecided;
  }
  static std::vector<Score> scores(const Content& content, Saved<State> save);
  static std::string picture(const Content& content, Saved<State> save);
  static std::optional<Command> press(const Content& content, const State& state, Keys keys);

  static Result<State> start_room(const Content& content, const Setup& setup, Secret secret);
  static Status join(Context& context, State& state);
  static void leave(Context& context, State& state);
  static void close(Context& context, State& state);
  static View view(const Content& content, const State& state, uint32_t seat);
  static std::optional<Tick> deadline(const Content& content, Saved<State> save);
  static std::vector<Score> results(const Content& content, const State& state, uint32_t seat);
  static Telling seat_picture(const Content& content, const View& view,
                              std::span<const Timed<Event>> told);
  static BotMove<Command> seat_bot(const Content& content, Saved<State> save, uint32_t seat,
                                   Dice& dice);
};

}  // namespace reprise::gen1_battle
