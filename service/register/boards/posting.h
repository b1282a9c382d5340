// Boards are derived from the log. Each save there carries news of its scores, which is posted to
// the boards later, many players at a time.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "service/register/history.h"

namespace reprise {

// What one save did to its player's scores.
struct ScoreNews {
  int64_t time = 0;
  int64_t arrived = 0;
  bool is_whole = false;  // These are all of its scores, and not only those that changed.
  std::vector<Score> scores = {};
};
REPRISE_FIELDS(ScoreNews, "What one save did to its player's scores.", (1, time), (2, arrived),
               (3, is_whole), (4, scores));

// Every commit calls this. `before` is empty for a first save.
ScoreNews score_news(std::span<const Score> before, std::span<const Score> after,
                     const HistoryEntry& cause);

struct PlayerNews {
  std::string player;
  std::string game;
  bool imported = false;
  bool hidden = false;
  std::vector<ScoreNews> news = {};  // Oldest first.
};

// One write at a time changes the boards, across replicas. Whoever holds this waits for no player.
Status lock_boards(Sql& sql);
Result<bool> try_lock_boards(Sql& sql);

// With the boards and these players locked.
Status post_scores(Sql& sql, std::span<const PlayerNews> players);

// For a player who is locked, and about to be deleted.
Status remove_scores(Sql& sql, const std::string& player);

}  // namespace reprise
