#include "service/extension.h"

#include "service/games/ring/bout_calls.h"
#include "sim/games/ring/game.h"

namespace reprise::ring {

Extension extension() {
  return {.game = Game::kInfo.name, .add_simulator_methods = add_bout_methods};
}

}  // namespace reprise::ring
