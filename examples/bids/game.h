// A card game for two. Each turn both bid a card for a prize, and the higher card takes it.
#pragma once

#include <reprise/game.h>

namespace bids {

using namespace reprise;

inline constexpr size_t kMostCards = 20;
using Cards = InlineList<uint8_t, kMostCards>;

struct Content {
  Catalog catalog;
  int64_t cards = 0;
  bool ties_carry_over = false;
};
REPRISE_FIELDS(Content, "The house rules.", (1, catalog), (2, cards), (3, ties_carry_over));

struct Setup {};
REPRISE_FIELDS(Setup, "There is nothing to choose.");

enum class Seat : uint8_t { kNorth, kSouth };
REPRISE_ENUM(Seat, "A player.", kNorth, kSouth);

struct Hand {
  Cards cards;
  uint8_t bid = 0;
  int64_t points = 0;
};
REPRISE_FIELDS(Hand, "One player.", (1, cards), (2, bid, "0 until they have bid."), (3, points));

struct State {
  Cards prizes;
  int64_t pot = 0;
  EnumArray<Seat, Hand> hands;
};
REPRISE_FIELDS(State, "The table.", (1, prizes, "The last is being bid for."),
               (2, pot, "Points carried over from ties."), (3, hands));

struct Command {
  Seat seat = Seat::kNorth;
  uint8_t card = 0;
};
REPRISE_FIELDS(Command, "A bid.", (1, seat), (2, card));

struct Event {
  Seat seat = Seat::kNorth;
  int64_t points = 0;
};
REPRISE_FIELDS(Event, "A prize was taken.", (1, seat), (2, points));

struct Game {
  using Content = bids::Content;
  using Setup = bids::Setup;
  using State = bids::State;
  using Command = bids::Command;
  using Event = bids::Event;
  using Context = reprise::Context<Content, Event>;

  static constexpr GameInfo kInfo{
      .name = "bids", .summary = "A card game for two", .rules_version = 1, .keyframe_ticks = 24};

  static Content load(ContentReader& files);
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Status validate(const Content& content, Saved<State> save);
  static Status apply(Context& context, State& state, const Command& command);
  static void step(Context& context, State& state);
  static BotMove<Command> bot(const Content& content, Saved<State> save, Dice& dice);

  static bool finished(const State& state) { return state.prizes.empty(); }
  static std::vector<Score> scores(const Content& content, Saved<State> save);
  static std::string picture(const Content& content, Saved<State> save);
};

}  // namespace bids
