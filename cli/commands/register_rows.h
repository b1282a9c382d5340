// The register's listings as JSON. Each row is the reply's own, with whose it is, and with its
// commands as data. What needs rules that are not loaded here is null.
#pragma once

#include <string>

#include "cli/app.h"
#include "reprise/v1/register.pb.h"

namespace reprise::cli {

// An entry's scores come from playing the page's replay, if it has one.
Result<Json> history_json(App& app, const std::string& player, v1::ListHistoryResponse page);
Result<Json> claims_json(App& app, const v1::ListFailedClaimsResponse& page);
Result<Json> server_commands_json(App& app, const std::string& player,
                                  const v1::ListServerCommandsResponse& page);

}  // namespace reprise::cli
