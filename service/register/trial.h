// Trying every stored player under an activation, before it is made.
#pragma once

#include <span>

#include "service/register/register.h"

namespace reprise {

// `activations` are a game's as they would be. Each player takes the patches that would be due at
// `time`, and then plays for a few ticks, and in a script a few of its bot's commands. It reads a
// player at a time, and writes nothing.
Result<v1::Trial> try_players(Register& reg, const std::string& game,
                              std::span<const Activation> activations, int64_t time,
                              const Call& call);

// What became of a player who was to move. It is an error only if that says nothing of the player.
// Null if they moved, or have been deleted.
Result<std::optional<v1::StuckPlayer>> as_stuck(Register& reg, const v1::ListedPlayer& player,
                                                const Status& outcome);

}  // namespace reprise
