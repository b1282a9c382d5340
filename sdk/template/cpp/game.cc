// The game's rules. Nothing here may use floating point, a clock, or state outside `State`.
#include "game.h"

namespace new_game {

Content Game::load(ContentReader& files) {
  const Place file = files.required("spots.json");
  const std::vector<Place> entries = file.items();
  if (entries.empty()) file.problem("there must be at least one spot");
  std::vector<Place> ids;
  ids.reserve(entries.size());
  for (const Place& entry : entries) ids.push_back(entry["id"]);

  Content content;
  files.define_ids<SpotKind>(content.catalog, ids);
  content.catalog.fit(content.spots);
  for (const Place& entry : entries) {
    const SpotId id = entry["id"].id<SpotKind>(content.catalog);
    if (!id) continue;
    content.spots[id] = {.cast_ticks = entry["castTicks"].integer(1, 1'000'000),
                         .bite_percent = entry["bitePercent"].integer(0, 100),
                         .coins = entry["coins"].integer(0, 1'000'000),
                         .stream = stream_name("bite", content.catalog.name(id))};
  }
  return content;
}

Result<State> Game::start(const Content& content, const Setup& /*setup*/, uint64_t seed) {
  State state;
  state.seed = seed;
  content.catalog.fit(state.casts);
  return state;
}

Status Game::validate(const Content& /*content*/, Saved<State> save) {
  if (save.state.waited < 0 || save.state.waited > save.tick.count)
    return fail("waited: ", save.state.waited, " is not a part of the time played");
  if (save.state.coins < 0) return fail("coins: it is negative");
  return {};
}

Status Game::apply(Context& /*context*/, State& state, const Command& command) {
  const Fish* fish = std::get_if<Fish>(&command);
  if (fish != nullptr && !fish->spot) return fail("say where to fish");
  state.spot = fish != nullptr ? fish->spot : SpotId();
  state.waited = 0;
  return {};
}

void Game::step(Context& context, State& state) {
  if (!state.spot) return;
  const Spot& spot = context.content.spots[state.spot];
  if (++state.waited < spot.cast_ticks) return;
  state.waited = 0;
  // The nth cast at a spot always has the same luck, so nothing a player does can draw it again.
  const uint32_t draw = Stream{state.seed, spot.stream}.draw(state.casts[state.spot]++);
  const bool bites = below(draw, 100) < spot.bite_percent;
  // So that `reprise investigate` can find a player who looks ahead.
  context.report_chance("bite", static_cast<uint32_t>(spot.bite_percent), 100, bites);
  if (!bites) return;
  state.coins = saturating_add(state.coins, spot.coins);
  context.emit(Caught{state.spot});
}

BotMove<Command> Game::bot(const Content& content, Saved<State> /*save*/, Dice& dice) {
  if (dice.one_in(10)) return {Rest{}, Tick{10}};
  return {Fish{SpotId::at(dice.pick(content.spots.size()))}, Tick{dice.between(30, 200)}};
}

Tick Game::cap(const Content& /*content*/, const State& /*state*/) {
  constexpr int64_t kHoursAway = 12;
  return Tick{kHoursAway * 3600 * kInfo.ticks_per_second};
}

std::vector<Score> Game::scores(const Content& /*content*/, Saved<State> save) {
  return {{"coins", save.state.coins}};
}

std::string Game::picture(const Content& content, Saved<State> save) {
  const State& state = save.state;
  return cat(state.spot ? cat("Fishing at the ", content.catalog.name(state.spot)) : "Resting",
             ", with ", state.coins, " coins.\n");
}

}  // namespace new_game
