// Books one commit or catch-up. What a command did is read from its events, never assumed. The
// statements that it runs do not grow in number with the player's log.
#pragma once

#include "service/games/idle/player_account.h"

namespace reprise::dealings {

// The caller stores the account.
Status book_turn(Register& reg, PlayerAccount& account, const SaveView& save,
                 std::span<const PlayedEvent> events, std::span<const Queued> delivered);

}  // namespace reprise::dealings
