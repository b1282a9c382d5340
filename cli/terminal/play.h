// The options of `play`, and its two ways of playing.
#pragma once

#include <optional>
#include <string>

#include "cli/app.h"
#include "cli/command.h"

namespace reprise::cli {

struct PlayOptions {
  std::string game;
  std::string save;  // For a typed game, a folder of slots.
  std::string assets;
  std::string sound_player;
  std::optional<uint64_t> seed;
  std::string setup;
  std::string replay;

  [[nodiscard]] bool asks_for_new_game() const { return seed || !setup.empty(); }
};

// The first save of the game that the options describe.
Result<v1::Payload> new_game(App& app, const PlayOptions& options);

// Full screen, and in real time.
Result<Exit> play_by_keys(App& app, const PlayOptions& options);
// For a game that takes typed lines. It reads standard input, so a script can play too.
Result<Exit> play_typed(App& app, const PlayOptions& options);

}  // namespace reprise::cli
