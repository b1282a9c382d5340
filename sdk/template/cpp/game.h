// The game's data. Each field list gives a type its bytes, hash, JSON, diff and .proto. Once saves
// exist, a field keeps its number. To remove one, list its number in REPRISE_RETIRED.
#pragma once

#include <reprise/game.h>

namespace new_game {

using namespace reprise;

struct SpotKind {
  static constexpr uint32_t kIndex = 0;
  static constexpr const char* kName = "spot";
};
using SpotId = Id<SpotKind>;

struct Spot {
  int64_t cast_ticks = 0;
  int64_t bite_percent = 0;
  int64_t coins = 0;
  uint64_t stream = 0;
};
REPRISE_FIELDS(Spot, "A place to fish.", (1, cast_ticks), (2, bite_percent), (3, coins),
               (kDerived, stream));

struct Content {
  Catalog catalog;
  IdMap<SpotKind, Spot> spots;
};
REPRISE_FIELDS(Content, "All that the rules read from content/.", (1, catalog), (2, spots));

struct Setup {};
REPRISE_FIELDS(Setup, "What is chosen before a game begins.");

struct State {
  uint64_t seed = 0;
  SpotId spot;
  int64_t waited = 0;
  IdMap<SpotKind, uint64_t> casts;
  int64_t coins = 0;
};
REPRISE_FIELDS(State, "An angler.", (1, seed), (2, spot, "Where they fish. None while they rest."),
               (3, waited, "Ticks into this cast."), (4, casts, "How many at each spot."),
               (5, coins));

struct Fish {
  SpotId spot;
};
REPRISE_FIELDS(Fish, "Fish here from now on.", (1, spot));

struct Rest {};
REPRISE_FIELDS(Rest, "Stop fishing.");

using Command = std::variant<Fish, Rest>;
REPRISE_ONE_OF(Command, "What a player can do.", (1, fish), (2, rest));

struct Caught {
  SpotId spot;
};
REPRISE_FIELDS(Caught, "A fish was landed.", (1, spot));

using Event = std::variant<Caught>;
REPRISE_ONE_OF(Event, "What a client may draw.", (1, caught));

struct Game {
  using Content = new_game::Content;
  using Setup = new_game::Setup;
  using State = new_game::State;
  using Command = new_game::Command;
  using Event = new_game::Event;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{.name = "newgame",
                                  .summary = "Fishing, which goes on while you are away",
                                  .rules_version = 1,
                                  .clock = Clock::kAlwaysOn,
                                  .ticks_per_second = 10,
                                  .keyframe_ticks = 600};

  static Content load(ContentReader& files);
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Status validate(const Content& content, Saved<State> save);
  static Status apply(Context& context, State& state, const Command& command);
  static void step(Context& context, State& state);
  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice);

  static Tick cap(const Content& content, const State& state);
  static std::vector<Score> scores(const Content& content, Saved<State> save);
  static std::string picture(const Content& content, Saved<State> save);
};

// reprise_add_game() writes the definition, with the files of content/ in it.
const GameTable& table();

}  // namespace new_game
