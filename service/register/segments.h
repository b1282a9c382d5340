// The table `history`, where entries go when they are settled. A row is a segment: some entries of
// one player, compressed together. Each settling adds one, and now and then the small ones are
// compacted. Each checkpoint starts a new one, so that pruning drops whole rows.
#pragma once

#include <span>
#include <vector>

#include "service/register/history.h"

namespace reprise {

// They come after all that the player has there.
Status append_history(Sql& sql, std::string_view player, std::span<const HistoryEntry> entries);

// As read_history, of the settled entries alone.
Result<std::vector<HistoryEntry>> read_settled(Sql& sql, std::string_view player, uint64_t first,
                                               size_t most);

Status replace_settled(Sql& sql, std::string_view player, const HistoryEntry& entry);

}  // namespace reprise
