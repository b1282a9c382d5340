#pragma once

#include <string>

#include "cli/app.h"
#include "cli/audit/finding.h"
#include "service/rooms/room_history.h"

namespace reprise::cli {

// Plays a player's history again and compares it with their head. On a store it checks all their
// rows; through a server it runs here the replays that the server gives. Fails only if the store or
// the server does.
Result<Finding> audit_one_player(App& app, const std::string& id, bool reject_unproven);

// Of a room that is at fault.
Finding finding_of(const AuditedRoom& room);

}  // namespace reprise::cli
