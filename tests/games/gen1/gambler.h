// A journey whose chances are heard, played by the game's bot or by a rasher one.
#pragma once

#include "tests/games/gen1/harness.h"

namespace reprise::gen1 {

struct Gambler {
  const Content* content;
  State state;
  Tick tick;
  Dice whims;
  std::vector<Chance> chances;  // Of the last command.

  Gambler(const Content& rules, uint64_t seed)
      : content(&rules),
        state(must(Game::start(rules, {"Ada", "Rex"}, seed))),
        whims({seed, stream_name("whims")}) {}

  [[nodiscard]] bool is_done() const { return state.championships != 0 || tick >= Tick{2000}; }

  Status apply(const Command& command) {
    chances.clear();
    Game::Context context{*content, tick};
    context.scene.user = &chances;
    context.scene.report_chance = [](void* list, int64_t /*tick*/, const Chance* chance) {
      static_cast<std::vector<Chance>*>(list)->push_back(*chance);
    };
    ++tick;
    return Game::apply(context, state, command);
  }

  void play_safe() { must(apply(Game::bot(*content, {state, tick}, whims).command.value())); }

  // Throws any ball, of which there is always one more, or else uses any move.
  void play_rashly() {
    constexpr std::array kBalls = {"poke-ball", "great-ball", "ultra-ball"};
    if (state.fight && !state.fight->trainer && whims.one_in(2)) {
      const ItemId ball = named<ItemKind>(kBalls[whims.pick(kBalls.size())]);
      state.bag[ball] = std::max<uint8_t>(state.bag[ball], 1);
      if (apply(Use{ball})) return;
    }
    if (!state.fight || !apply(Attack{1 + whims.pick(kMostMoves)})) play_safe();
  }
};

}  // namespace reprise::gen1
