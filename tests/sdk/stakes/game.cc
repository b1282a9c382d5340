#include "game.h"

#include <algorithm>

namespace stakes {
namespace {

constexpr int64_t kMostCoins = 1'000'000;

Hand hand_of(const State& state, uint32_t seat) {
  const auto hand = std::ranges::find(state.hands, seat, &Hand::seat);
  return hand == state.hands.end() ? Hand() : *hand;
}

void deal(Game::Context& context, State& state, Hand& hand) {
  hand.card = below(context.secret(stream_name("cards")).draw(state.dealt++), 100);
  hand.has_called = false;
}

void end_round(Game::Context& context, State& state, Flaw flaw = Flaw::kNone) {
  const auto strength = [](const Hand& hand) { return std::pair(hand.has_called, hand.card); };
  const uint32_t winner = std::ranges::max(state.hands, {}, strength).seat;
  const int64_t stake = context.content.stake;
  for (Hand& hand : state.hands) {
    hand.coins += hand.seat == winner ? stake : -stake;
    deal(context, state, hand);
  }
  if (flaw != Flaw::kSilentAdvance) context.tell(Audience::everyone(), Event{winner, stake});
  if (flaw != Flaw::kUnpostedAdvance) context.post(Address::of_seat(winner), {1});
  state.due.reset();
  ++state.rounds;
}

}  // namespace

Result<Purse> purse_of(const Content& /*content*/, const Call& /*nothing*/, Saved<State> save) {
  return Purse{hand_of(save.state, 0).coins};
}

Content Game::load(ContentReader& files) {
  return {.stake = files.required("stakes.json")["stake"].integer(1, 100)};
}

Result<State> Game::start(const Content& /*content*/, const Setup& setup, uint64_t /*seed*/) {
  return State{setup, {{.coins = 10}}};
}

Result<State> Game::start_room(const Content& /*content*/, const Setup& setup, Secret /*secret*/) {
  return State{setup};
}

Status Game::validate(const Content& /*content*/, Saved<State> save) {
  if (save.state.due && save.state.hands.size() != 2) return fail("due: it takes two");
  return {};
}

Status Game::apply(Context& context, State& state, const Command& command) {
  const auto hand = std::ranges::find(state.hands, context.seat(), &Hand::seat);
  if (hand == state.hands.end()) return fail("you have no hand");
  if (const auto* give = std::get_if<Give>(&command)) {
    if (give->coins < 1) return fail("give at least 1");
    // It sends before it refuses, to show that nothing then goes out.
    context.post(Address::of_player(give->to), {give->coins});
    context.tell(Audience::only(hand->seat), Event{hand->seat, -give->coins});
    if (give->coins > hand->coins) return fail("you have too few to give to ", give->to);
    hand->coins -= give->coins;
    return {};
  }
  if (state.hands.size() < 2) return fail("wait for another player");
  if (hand->has_called) return fail("you have called already");
  hand->has_called = true;
  if (state.due) {
    end_round(context, state);
  } else {
    state.due = context.tick + Tick{20};
  }
  return {};
}

void Game::step(Context& context, State& state) {
  if (state.due == context.tick) end_round(context, state);
}

void Game::advance(Context& context, State& state, Tick count) {
  if (!state.due || *state.due > context.tick + count) return;
  context.tick = *state.due;
  end_round(context, state, state.setup.flaw);
}

Status Game::join(Context& context, State& state, const Purse& brought) {
  if (brought.coins < 1 || brought.coins > kMostCoins) return fail("bring 1 to ", kMostCoins);
  deal(context, state, state.hands.emplace_back(Hand{context.seat(), brought.coins}));
  return {};
}

void Game::leave(Context& context, State& state) {
  std::erase_if(state.hands, [&](const Hand& hand) { return hand.seat == context.seat(); });
  for (Hand& hand : state.hands) hand.has_called = false;
  state.due.reset();
}

View Game::view(const Content& /*content*/, const State& state, uint32_t seat) {
  return {state.setup.title, hand_of(state, seat), state.rounds};
}

std::optional<Tick> Game::deadline(const Content& /*content*/, Saved<State> save) {
  const auto& [state, tick] = save;
  return state.due && state.setup.flaw == Flaw::kLateDeadline ? *state.due + Tick{1} : state.due;
}

std::vector<Score> Game::results(const Content& /*content*/, const State& state, uint32_t seat) {
  return {{"coins", hand_of(state, seat).coins}};
}

Telling Game::seat_picture(const Content& /*content*/, const View& view,
                           std::span<const Timed<Event>> told) {
  Telling telling;
  for (const auto& [tick, event] : told)
    telling.text += cat("Seat ", event.seat, " gains ", event.coins, ".\n");
  telling.text += cat(view.title, " round ", view.rounds + 1, ": card ", view.own.card, ", coins ",
                      view.own.coins);
  if (!view.own.has_called) telling.shortcuts = {{"c", "call"}};
  return telling;
}

BotMove<Command> Game::seat_bot(const Content& /*content*/, Saved<State> save, uint32_t seat,
                                Dice& dice) {
  const Hand hand = hand_of(save.state, seat);
  if (hand.coins > 0 && dice.one_in(4)) return {Give{1, "cy"}};
  if (hand.has_called || save.state.hands.size() < 2) return {};
  return {Call{}, Tick{dice.between(0, 5)}};
}

Status Game::accepts(const Content& /*content*/, const State& /*state*/, const Mail& mail,
                     const Sender& /*from*/) {
  return mail.coins > 5 ? fail("that is too kind") : Status();
}

void Game::receive(Context& /*context*/, State& state, const Mail& mail, const Sender& /*from*/) {
  state.tips = saturating_add(state.tips, mail.coins);
}

void Game::take_back(Context& /*context*/, State& state, const Mail& mail) {
  state.tips = saturating_sub(state.tips, mail.coins);
}

}  // namespace stakes
