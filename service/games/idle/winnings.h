// What the wheel owes a player.
#pragma once

#include <map>

#include "service/games/idle/player_account.h"

namespace reprise::dealings {

// A player's bets on closed rounds, which wait in their rows until the player's next write.
Result<std::map<int64_t, RoundResult>> results_of_closed_rounds(const PlayerAccount& account);

// Pays those bets.
Status collect_winnings(PlayerAccount& account);

}  // namespace reprise::dealings
