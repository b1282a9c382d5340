// A room with a bot in every seat.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "replay/file/replayer.h"

namespace reprise {

// An empty room whose key follows from `seed`, and so is no secret.
Result<Runner> start_test_room(const PackRef& pack, std::string_view setup, uint64_t seed,
                               const Budget& budget);

// Fills the seats and plays until the room ends, which it does by `last_tick`. Players take turns
// at `brought`, which is JSON. Some mail comes back, and on some seeds players miss deadlines or
// leave. A bot's refused command is a fault in the game, and an error.
Result<std::vector<Action>> play_room_bots(Runner& room, uint64_t seed, Tick last_tick,
                                           std::span<const std::string> brought);

// What some players would bring to a room of `rules`, after a bot has played their saves of the
// game that it asks. Empty if the room asks none.
Result<std::vector<std::string>> brought_by_bots(const Library& library, const Rules& rules,
                                                 uint64_t seed);

}  // namespace reprise
