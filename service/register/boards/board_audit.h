#pragma once

#include "service/register/players.h"
#include "sim/kernel/schema/diff.h"

namespace reprise {

// Whether the player's rows on the boards are what a head with these scores should have. It adds to
// `fields` those that are not.
Result<bool> boards_agree(Sql& sql, const Player& player, std::span<const Score> scores,
                          std::vector<Difference>& fields);

}  // namespace reprise
