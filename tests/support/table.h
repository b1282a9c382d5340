// Rooms small enough to work by hand. Each seat is dealt two cards from a hidden pile. In each of
// two rounds all choose one unseen, and the highest wins. The last winner is sent the pot, which is
// filled by mail from the game of cards.
#pragma once

#include <algorithm>
#include <numeric>

#include "tests/support/cards.h"

namespace reprise::table {

inline constexpr Tick kTimeToChoose{60};

struct Content {
  Catalog catalog;
  int64_t pile = 0;
};
REPRISE_FIELDS(Content, "", (1, catalog), (2, pile));

struct Choose {
  uint32_t card = 0;
};
REPRISE_FIELDS(Choose, "It can be changed until all have chosen.", (1, card));

struct Take {
  uint32_t card = 0;
};
REPRISE_FIELDS(Take, "From the pot.", (1, card));

using Command = std::variant<Choose, Take>;
REPRISE_ONE_OF(Command, "", (1, choose), (2, take));

using Event = std::variant<Choose>;
REPRISE_ONE_OF(Event, "", (1, chose));

struct Hand {
  uint32_t seat = 0;
  std::vector<uint32_t> cards = {};
  uint32_t choice = 0;
  int64_t rounds_won = 0;
  int32_t brought = 0;
};
REPRISE_FIELDS(Hand, "", (1, seat), (2, cards), (3, choice), (4, rounds_won), (5, brought));

using Pot = std::array<int32_t, cards::kKinds>;

struct State {
  std::vector<uint32_t> pile;
  std::vector<Hand> hands;
  Pot pot = {};
  std::optional<Tick> due;
  uint32_t winner = 1;
  bool over = false;
};
REPRISE_FIELDS(State, "", (1, pile), (2, hands), (3, pot), (4, due), (5, winner), (6, over));

struct View {
  std::optional<Hand> own;
  uint64_t seated = 0;
  Pot pot = {};
  std::optional<Tick> due;
  int64_t pile = 0;
};
REPRISE_FIELDS(View, "", (1, own), (2, seated), (3, pot), (4, due), (5, pile));

inline std::vector<uint32_t> shuffled(int64_t size, Secret secret) {
  std::vector<uint32_t> pile(static_cast<size_t>(size));
  std::iota(pile.begin(), pile.end(), 1);
  SecretDice({secret, stream_name("pile")}).shuffle(pile);
  return pile;
}

struct Game {
  using Content = table::Content;
  using Setup = cards::Setup;
  using State = table::State;
  using Command = table::Command;
  using Event = table::Event;
  using View = table::View;
  using Mail = cards::Card;
  using Context = reprise::Context<Content, Event, Mail>;

  static constexpr GameInfo kInfo{.name = "table"};
  static constexpr RoomInfo kRoom{.seats = 3, .spectators = true};

  static Content load(ContentReader& files) {
    return {{}, files.required("rules.json")["pile"].integer(2, 100)};
  }
  static Result<State> start_room(const Content& content, const Setup& /*setup*/, Secret secret) {
    State state;
    state.pile = shuffled(content.pile, secret);
    return state;
  }
  static Status validate(const Content& /*content*/, Saved<State> /*save*/) { return {}; }
  static bool finished(const State& state) { return state.over; }
  static BotMove<Command> seat_bot(const Content& /*content*/, Saved<State> /*save*/,
                                   uint32_t /*seat*/, Dice& /*dice*/) {
    return {};
  }

  static Status join(Context& context, State& state) {
    if (state.pile.size() < 2) return fail("the pile has run out");
    state.hands.push_back({context.seat(), {state.pile.end() - 2, state.pile.end()}});
    state.pile.resize(state.pile.size() - 2);
    return {};
  }
  static void leave(Context& context, State& state) {
    std::erase_if(state.hands, [&](const Hand& hand) { return hand.seat == context.seat(); });
  }
  static void close(Context& context, State& state) {
    for (uint32_t card = 0; card < cards::kKinds; ++card) {
      for (; state.pot[card] > 0; --state.pot[card])
        context.post(Address::of_seat(state.winner), {card});
    }
    state.due.reset();
    state.over = true;
  }

  static Status apply(Context& context, State& state, const Command& command) {
    if (const auto* take = std::get_if<Take>(&command)) {
      if (take->card >= cards::kKinds || state.pot[take->card] <= 0)
        return fail("the pot has no such card");
      --state.pot[take->card];
      context.post(Address::of_seat(context.seat()), {take->card});
      return {};
    }
    const Choose& choose = *std::get_if<Choose>(&command);
    Hand& own = *std::ranges::find(state.hands, context.seat(), &Hand::seat);
    if (std::ranges::count(own.cards, choose.card) == 0) return fail("you have no ", choose.card);
    own.choice = choose.card;
    context.tell(Audience::only(own.seat), choose);
    context.emit(choose);
    if (std::ranges::all_of(state.hands, &Hand::choice)) play_round(context, state);
    return {};
  }

  static void step(Context& context, State& state) {
    if (state.due == context.tick) close(context, state);
  }
  static std::optional<Tick> deadline(const Content& /*content*/, Saved<State> save) {
    return save.state.due;
  }

  static View view(const Content& content, const State& state, uint32_t seat) {
    const auto own = std::ranges::find(state.hands, seat, &Hand::seat);
    return {own == state.hands.end() ? std::nullopt : std::optional(*own), state.hands.size(),
            state.pot, state.due, content.pile};
  }
  static std::vector<Score> results(const Content& /*content*/, const State& state, uint32_t seat) {
    const auto own = std::ranges::find(state.hands, seat, &Hand::seat);
    if (!state.over || own == state.hands.end()) return {};
    return {{"rounds", own->rounds_won, ScoreRanking{.total = true}},
            {"today", own->rounds_won, ScoreRanking{.period = ScorePeriod::kDay}}};
  }

  static Status accepts(const Content& /*content*/, const State& /*state*/, const Mail& /*mail*/,
                        const Sender& from) {
    return from.seat == 0 ? fail("only those at the table may stake") : Status();
  }
  static void receive(Context& /*context*/, State& state, const Mail& mail,
                      const Sender& /*from*/) {
    ++state.pot[mail.card % cards::kKinds];
  }
  static void take_back(Context& /*context*/, State& state, const Mail& mail) {
    --state.pot[mail.card % cards::kKinds];
  }

 private:
  static void play_round(Context& context, State& state) {
    Hand& best = *std::ranges::max_element(state.hands, {}, &Hand::choice);
    ++best.rounds_won;
    state.winner = best.seat;
    context.tell(Audience::everyone(), Choose{best.choice});
    for (Hand& hand : state.hands) std::erase(hand.cards, std::exchange(hand.choice, 0));
    state.due = context.tick + kTimeToChoose;
    if (std::ranges::any_of(state.hands, [](const Hand& hand) { return hand.cards.empty(); }))
      close(context, state);
  }
};

// It follows patches, and each player brings the count of their first card.
struct Club : Game {
  using Brought = cards::Count;
  static constexpr GameInfo kInfo{.name = "club"};
  static constexpr RoomInfo kRoom{.seats = 3, .brings = "cards/count", .follows_patches = true};

  static Status join(Context& context, State& state, const Brought& brought) {
    REPRISE_TRY(Game::join(context, state));
    state.hands.back().brought = brought.count;
    return {};
  }
};

struct Daily : Game {
  static constexpr GameInfo kInfo{.name = "daily"};
  static constexpr RoomInfo kRoom{.shared_dice = ScorePeriod::kDay};
};

inline constexpr std::array kFiles = {
    FileSlice{Slice::of("rules.json"), Slice::of(R"({"pile": 8})")}};
inline constexpr std::array kTables = {make_table<Game>(kFiles), make_table<Club>(kFiles),
                                       make_table<Daily>(kFiles)};

}  // namespace reprise::table
