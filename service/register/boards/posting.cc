#include "service/register/boards/posting.h"

#include <algorithm>
#include <map>

namespace reprise {
namespace {

// A score that has not changed keeps its place among those that it ties with.
Status rewrite_scores(Sql& sql, const PlayerNews& of, const ScoreNews& news) {
  struct Held {
    int64_t score, reached, arrived;
  };
  std::map<std::string, Held> before;
  REPRISE_TRY(sql.run(
      "DELETE FROM scores WHERE player = $1 RETURNING board, score, reached, arrived", {of.player},
      [&](Row row) { before[row[0].text()] = {row[1].number, row[2].number, row[3].number}; }));
  for (const Score& score : news.scores) {
    const auto old = before.find(score.name);
    const Held held = old != before.end() && old->second.score == score.value
                          ? old->second
                          : Held{score.value, news.time, news.arrived};
    REPRISE_TRY(
        sql.run("INSERT INTO scores VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING",
                {of.player, score.name, of.game, held.score, held.reached, of.imported,
                 held.arrived, of.hidden}));
  }
  return {};
}

Status update_scores(Sql& sql, const PlayerNews& of, const ScoreNews& news) {
  for (const Score& score : news.scores) {
    REPRISE_TRY(sql.run(
        "UPDATE scores SET score = $3, reached = $4, arrived = $5 WHERE player = $1 AND board = $2",
        {of.player, score.name, score.value, news.time, news.arrived}));
  }
  return {};
}

}  // namespace

ScoreNews score_news(std::span<const Score> before, std::span<const Score> after,
                     const HistoryEntry& cause) {
  ScoreNews news{cause.time, cause.arrived,
                 !std::ranges::equal(before, after, {}, &Score::name, &Score::name)};
  for (size_t i = 0; i < after.size(); ++i) {
    if (news.is_whole || after[i].value != before[i].value) news.scores.push_back(after[i]);
  }
  return news;
}

Status lock_boards(Sql& sql) {
  if (sql.dialect() == Dialect::kPostgres) REPRISE_TRY(sql.run("SELECT 1 FROM reprise FOR UPDATE"));
  return {};
}

Result<bool> try_lock_boards(Sql& sql) {
  return sql.run(locking(sql, "SELECT 1 FROM reprise", "UPDATE SKIP LOCKED")).map([](int64_t rows) {
    return rows > 0;
  });
}

Status post_scores(Sql& sql, std::span<const PlayerNews> players) {
  for (const PlayerNews& of : players) {
    for (const ScoreNews& news : of.news)
      REPRISE_TRY(news.is_whole ? rewrite_scores(sql, of, news) : update_scores(sql, of, news));
  }
  return {};
}

Status remove_scores(Sql& sql, const std::string& player) {
  REPRISE_TRY(lock_boards(sql));
  REPRISE_TRY(sql.run("DELETE FROM scores WHERE player = $1", {player}));
  return {};
}

}  // namespace reprise
