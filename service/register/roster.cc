#include "service/register/roster.h"

#include "service/register/requests.h"
#include "service/simulator/convert.h"

namespace reprise {
namespace {

constexpr std::string_view kFilteredPlayers =
    " FROM players WHERE ($1 = '' OR game = $1) AND ($2 = 0 OR rules_version = $2) AND "
    "($3 = '' OR content_hash = $3) AND active_at <= $4 AND "
    "($5 = 0 OR rules_version <> $5 OR content_hash <> $6)";

// A filter that few pass has every row to read.
constexpr std::chrono::minutes kLongestScan(1);

}  // namespace

Result<PlayerFilter> PlayerFilter::of(const v1::PlayerFilter& given, int64_t now) {
  REPRISE_TRY(check_name("filter.game", given.game(), 0));
  REPRISE_TRY(check_name("filter.contentHash", given.content_hash(), 0));
  REPRISE_LET(const int64_t idle_ms, at(millis_from(given.idle_for()), "filter.idleFor"));
  return PlayerFilter{given.game(), given.rules_version(), given.content_hash(),
                      idle_ms == 0 ? kMaxInt64 : now - idle_ms};
}

Result<std::vector<v1::ListedPlayer>> read_roster(Sql& sql, const PlayerFilter& filter,
                                                  const std::string& last, int64_t most) {
  std::vector<v1::ListedPlayer> players;
  sql.allow(kLongestScan);
  REPRISE_TRY(sql.run(cat("SELECT id, game, rules_version, content_hash, counter, active_at",
                          kFilteredPlayers, " AND id > $7 ORDER BY id LIMIT $8"),
                      {filter.game, filter.rules_version, filter.content_hash, filter.active_by,
                       filter.except_rules, filter.except_hash, last, most},
                      [&](Row row) {
                        v1::ListedPlayer& listed = players.emplace_back();
                        listed.set_player(row[0].text());
                        listed.set_game(row[1].text());
                        listed.set_rules_version(static_cast<uint32_t>(row[2].number));
                        listed.set_content_hash(row[3].text());
                        listed.set_counter(row[4].count());
                        set_millis(*listed.mutable_active_time(), row[5].number);
                      }));
  return players;
}

Result<int64_t> count_roster(Sql& sql, const PlayerFilter& filter) {
  sql.allow(kLongestScan);
  return sql.number(cat("SELECT COUNT(*)", kFilteredPlayers),
                    {filter.game, filter.rules_version, filter.content_hash, filter.active_by,
                     filter.except_rules, filter.except_hash});
}

}  // namespace reprise
