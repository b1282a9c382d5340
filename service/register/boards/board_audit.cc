#include "service/register/boards/board_audit.h"

#include <map>

namespace reprise {

Result<bool> boards_agree(Sql& sql, const Player& player, std::span<const Score> scores,
                          std::vector<Difference>& fields) {
  std::map<std::string, int64_t> expected;
  std::map<std::string, int64_t> listed;
  for (const Score& score : player.hidden ? std::span<const Score>() : scores)
    expected.emplace(score.name, score.value);
  const bool imported = player.head.imported;
  bool marked = player.import_digest.empty() != imported;
  REPRISE_TRY(
      sql.run("SELECT board, score, game, imported FROM scores WHERE player = $1 AND hidden = 0",
              {player.id}, [&](Row row) {
                listed.emplace(row[0].text(), row[1].number);
                marked = marked && row[2].bytes == player.game && (row[3].number != 0) == imported;
              }));
  for (const auto& [board, score] : listed) {
    if (expected[board] != score)
      fields.push_back({cat("scores[", printable(board), ']'), cat(score), cat(expected[board])});
  }
  return marked && listed == expected;
}

}  // namespace reprise
