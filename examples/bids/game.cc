#include "game.h"

namespace bids {

Content Game::load(ContentReader& files) {
  const Place rules = files.required("rules.json");
  Content content;
  content.cards = rules["cards"].integer(2, kMostCards);
  content.ties_carry_over = rules["tiesCarryOver"].boolean();
  return content;
}

Result<State> Game::start(const Content& content, const Setup& /*setup*/, uint64_t seed) {
  State state;
  for (int64_t card = 1; card <= content.cards; ++card)
    state.prizes.push_back(static_cast<uint8_t>(card));
  for (Hand& hand : state.hands.values) hand.cards = state.prizes;
  Dice dice(Stream{seed, stream_name("shuffle")});
  for (size_t i = state.prizes.size() - 1; i > 0; --i)
    std::swap(state.prizes[i], state.prizes[dice.pick(i + 1)]);
  return state;
}

Status Game::validate(const Content& /*content*/, Saved<State> save) {
  if (save.state.pot < 0) return fail("pot: it is negative");
  for (const Hand& hand : save.state.hands.values) {
    if (hand.cards.size() + (hand.bid == 0 ? 0 : 1) != save.state.prizes.size())
      return fail("hands: each holds one card for each prize");
  }
  return {};
}

Status Game::apply(Context& /*context*/, State& state, const Command& command) {
  Hand& hand = state.hands[command.seat];
  if (hand.bid != 0) return fail("this seat has bid already");
  if (command.card == 0 || std::ranges::count(hand.cards, command.card) != 1)
    return fail("this seat does not hold the ", command.card);
  hand.cards.erase_if([&](uint8_t card) { return card == command.card; });
  hand.bid = command.card;
  return {};
}

void Game::step(Context& context, State& state) {
  const uint8_t north = state.hands[Seat::kNorth].bid;
  const uint8_t south = state.hands[Seat::kSouth].bid;
  if (north == 0 || south == 0) return;
  const int64_t points = saturating_add(state.pot, int64_t{state.prizes[state.prizes.size() - 1]});
  state.prizes.resize(state.prizes.size() - 1);
  for (Hand& hand : state.hands.values) hand.bid = 0;
  state.pot = north == south && context.content.ties_carry_over ? points : 0;
  if (north == south) return;
  const Seat winner = north > south ? Seat::kNorth : Seat::kSouth;
  state.hands[winner].points = saturating_add(state.hands[winner].points, points);
  context.emit(Event{winner, points});
}

BotMove<Command> Game::bot(const Content& /*content*/, Saved<State> save, Dice& dice) {
  for (const Seat seat : kEnumValues<Seat>) {
    const Hand& hand = save.state.hands[seat];
    if (hand.bid == 0 && !hand.cards.empty())
      return {Command{seat, hand.cards[dice.pick(hand.cards.size())]}, Tick{0}};
  }
  return {};
}

std::vector<Score> Game::scores(const Content& /*content*/, Saved<State> save) {
  const auto& hands = save.state.hands;
  return {{"north", hands[Seat::kNorth].points}, {"south", hands[Seat::kSouth].points}};
}

std::string Game::picture(const Content& /*content*/, Saved<State> save) {
  const auto& [prizes, pot, hands] = save.state;
  std::string text = prizes.empty() ? "Game over" : cat("Prize ", prizes[prizes.size() - 1]);
  text += cat(", pot ", pot);
  for (const Seat seat : kEnumValues<Seat>) {
    text += cat(seat == Seat::kNorth ? "\nNorth, " : "\nSouth, ", hands[seat].points, " points:");
    for (const uint8_t card : hands[seat].cards) text += cat(' ', card);
  }
  return text + '\n';
}

}  // namespace bids
