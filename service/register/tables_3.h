// Version 3 of the register's tables.
#pragma once

#include <string_view>

#include "service/store/sql.h"

namespace reprise {

// What a player's history costs to rebuild is unknown at first, so it is taken to be too much, and
// their next save is a checkpoint. A score that is there already counts from when its player
// joined.
inline constexpr std::string_view kTables3 = R"(
ALTER TABLE players ADD COLUMN held BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN activation BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN rebuild_cost BIGINT NOT NULL DEFAULT 1099511627776;
ALTER TABLE players ADD COLUMN cuts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN judged_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN spent BIGINT NOT NULL DEFAULT 0;

DROP INDEX scores_by_board;
ALTER TABLE scores RENAME COLUMN joined TO reached;
ALTER TABLE scores ADD COLUMN arrived BIGINT NOT NULL DEFAULT 0;
ALTER TABLE scores ADD COLUMN hidden BIGINT NOT NULL DEFAULT 0;
CREATE INDEX scores_by_board ON scores (game, board, hidden, score DESC, reached, arrived, player);

ALTER TABLE failed_claims ADD COLUMN kind BIGINT NOT NULL DEFAULT 1;
ALTER TABLE failed_claims ADD COLUMN digest BIGINT NOT NULL DEFAULT 0;
CREATE INDEX failed_claims_by_kind ON failed_claims (kind, number);

ALTER TABLE activations ADD COLUMN fix BIGINT NOT NULL DEFAULT 0;
ALTER TABLE activations ADD COLUMN cancelled BIGINT NOT NULL DEFAULT 0;
)";

// For a store from before that script, once it has run.
Status migrate_rows_to_3(Sql& sql);

}  // namespace reprise
