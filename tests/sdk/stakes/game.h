// A room small enough to work by hand, for two who each bring a purse and hold a hidden card.
//
// A card is the next draw of the secret stream "cards/", below 100. Once both have called, or 20
// ticks after one has, the higher card or the only caller takes the pack's stake from the other,
// and new cards are dealt. It ends after three rounds. Outside a room it is one purse of 10 coins.
#pragma once

#include "reprise/game.h"

namespace stakes {

using namespace reprise;

struct Content {
  Catalog catalog;
  int64_t stake = 0;
};
REPRISE_FIELDS(Content, "The house rules.", (1, catalog), (2, stake));

enum class Flaw : uint8_t { kNone, kLateDeadline, kSilentAdvance, kUnpostedAdvance };
REPRISE_ENUM(Flaw, "A fault to plant.", kNone, kLateDeadline, kSilentAdvance, kUnpostedAdvance);

struct Setup {
  std::string title;
  Flaw flaw = Flaw::kNone;
};
REPRISE_FIELDS(Setup, "A table.", (1, title), (2, flaw));

struct Purse {
  int64_t coins = 0;
};
REPRISE_FIELDS(Purse, "What a player brings, and what mail carries.", (1, coins));

struct Hand {
  uint32_t seat = 0;
  int64_t coins = 0;
  uint32_t card = 0;
  bool has_called = false;
};
REPRISE_FIELDS(Hand, "One player.", (1, seat), (2, coins), (3, card), (4, has_called));

struct State {
  Setup setup;
  std::vector<Hand> hands = {};
  uint64_t dealt = 0;
  std::optional<Tick> due = {};
  uint32_t rounds = 0;
  int64_t tips = 0;
};
REPRISE_FIELDS(State, "All of it.", (1, setup), (2, hands), (3, dealt), (4, due), (5, rounds),
               (6, tips, "What has come by mail."));

struct View {
  std::string title;
  Hand own;
  uint32_t rounds = 0;
};
REPRISE_FIELDS(View, "What a seat sees.", (1, title), (2, own), (3, rounds));

struct Call {};
REPRISE_FIELDS(Call, "Stand on the card.");

struct Give {
  int64_t coins = 0;
  std::string to;
};
REPRISE_FIELDS(Give, "Post coins to a player.", (1, coins), (2, to));

using Command = std::variant<Call, Give>;
REPRISE_ONE_OF(Command, "What a player can do.", (1, call), (2, give));

struct Event {
  uint32_t seat = 0;
  int64_t coins = 0;
};
REPRISE_FIELDS(Event, "A seat has won coins, or given them away.", (1, seat), (2, coins));

Result<Purse> purse_of(const Content& content, const Call& nothing, Saved<State> save);

struct Game {
  using Content = stakes::Content;
  using Setup = stakes::Setup;
  using State = stakes::State;
  using Command = stakes::Command;
  using Event = stakes::Event;
  using View = stakes::View;
  using Brought = Purse;
  using Mail = Purse;
  using Context = reprise::Context<Content, Event, Mail>;

  static constexpr GameInfo kInfo{
      .name = "stakes", .summary = "High card", .rules_version = 1, .keyframe_ticks = 100};
  static constexpr RoomInfo kRoom{.seats = 2, .brings = "stakes/purse", .spectators = true};
  static constexpr std::array kQuestions = {question<&purse_of>("purse", "The coins to bring.")};

  static Content load(ContentReader& files);
  static Result<State> start(const Content& content, const Setup& setup, uint64_t seed);
  static Result<State> start_room(const Content& content, const Setup& setup, Secret secret);
  static Status validate(const Content& content, Saved<State> save);
  static Status apply(Context& context, State& state, const Command& command);
  static void step(Context& context, State& state);
  static void advance(Context& context, State& state, Tick count);
  static bool finished(const State& state) { return state.rounds >= 3; }

  static Status join(Context& context, State& state, const Purse& brought);
  static void leave(Context& context, State& state);
  static View view(const Content& content, const State& state, uint32_t seat);
  static std::optional<Tick> deadline(const Content& content, Saved<State> save);
  static std::vector<Score> results(const Content& content, const State& state, uint32_t seat);
  static Telling seat_picture(const Content& content, const View& view,
                              std::span<const Timed<Event>> told);
  static BotMove<Command> seat_bot(const Content& content, Saved<State> save, uint32_t seat,
                                   Dice& dice);

  static Status accepts(const Content& content, const State& state, const Mail& mail,
                        const Sender& from);
  static void receive(Context& context, State& state, const Mail& mail, const Sender& from);
  static void take_back(Context& context, State& state, const Mail& mail);
};

}  // namespace stakes
