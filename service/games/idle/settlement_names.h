// A bout's settlement names the opponent, in the queue of server commands and in the history. No
// state depends on that name, so it can be taken out when its player is deleted.
#pragma once

#include <string>

#include "service/store/sql.h"

namespace reprise::dealings {

// The `reason` of the server commands that settle a bout.
inline std::string settlement_reason(int64_t bout) { return cat("bout ", bout); }

// Locks a player and all whom they have fought, and takes their name out of those settlements.
Status forget_name(Sql& sql, const std::string& player);

// The same for all who were deleted under version 1 of these tables.
Status forget_deleted_names(Sql& sql);

}  // namespace reprise::dealings
