// What a hall's members have given, as the ledger has it.
#pragma once

#include "service/games/idle/player_account.h"

namespace reprise::dealings {

// Fills `given` and `gifts`, for a hall that has its number and its members.
Status put_gifts(Sql& sql, const idle::Content& content, v1::Hall& hall);

}  // namespace reprise::dealings
