// A bout as a game, tick by tick, so that it has saves and replays like any other.
#pragma once

#include "sim/games/ring/bout.h"
#include "sim/kernel/game/game.h"

namespace reprise::ring {

struct Content {
  Catalog catalog;
};
REPRISE_FIELDS(Content, "The ring has none: the fighters are its whole input.", (1, catalog));

struct Setup {
  std::optional<Fighter> caller;
  std::optional<Fighter> called;
};
REPRISE_FIELDS(Setup, "Who fights. A side left out is a new player with nothing on.", (1, caller),
               (2, called));

struct Corner {
  Fighter fighter;
  int32_t hp = 0;
  int32_t last_swing = 0;
  int32_t last_damage = 0;
};
REPRISE_FIELDS(Corner, "One side as it stands.", (1, fighter), (2, hp),
               (3, last_swing, "The tick of its latest swing."),
               (4, last_damage, "What that swing did."));

struct State {
  Corner caller;
  Corner called;
  Sfc32 dice;
  int32_t ended = 0;
};
REPRISE_FIELDS(State, "A bout.", (1, caller), (2, called), (3, dice),
               (4, ended, "The tick on which it ended, or 0 while it goes on."));

struct Command {};
REPRISE_FIELDS(Command, "A bout takes no commands.");

using Event = std::variant<Blow>;
REPRISE_ONE_OF(Event, "What happens in a bout.", (1, blow));

struct Game {
  using Content = ring::Content;
  using Setup = ring::Setup;
  using State = ring::State;
  using Command = ring::Command;
  using Event = ring::Event;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{.name = "ring",
                                  .summary = "A duel between two fighters, decided by a seed",
                                  .clock = Clock::kRealTime,
                                  .ticks_per_second = 10,
                                  .keyframe_ticks = 600,
                                  .seed_bits = 32};

  static Content load(ContentReader& /*files*/) { return {}; }
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Status validate(const Content& content, Saved<State> save);
  static Status apply(Context& context, State& state, const Command& command);
  static void step(Context& context, State& state);
  static void advance(Context& context, State& state, Tick count);
  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice);

  static Tick cap(const Content& /*content*/, const State& /*state*/) { return Tick{kBoutTicks}; }
  static bool finished(const State& state) { return state.ended != 0; }
  static std::vector<Score> scores(const Content& content, Saved<State> save);
  static std::string picture(const Content& content, Saved<State> save);
};

// Of a bout that has finished.
BoutResult outcome(const State& state);

}  // namespace reprise::ring
