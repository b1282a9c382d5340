// Books a restore.
#pragma once

#include "service/games/idle/player_account.h"

namespace reprise::dealings {

// A restore rewinds one save, but not the winners, the halls or the wheel, so what it undoes of
// them is done again. The caller stores the account.
Status book_restore(PlayerAccount& account, const SaveView& save, uint64_t target);

}  // namespace reprise::dealings
