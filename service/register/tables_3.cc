#include "service/register/tables_3.h"

#include "reprise/v1/register.pb.h"
#include "service/register/packs.h"
#include "sim/kernel/codec.h"

namespace reprise {
namespace {

Status pin_games(Sql& sql) {
  std::vector<std::string> games;
  REPRISE_TRY(sql.run("SELECT DISTINCT game FROM players", {},
                      [&](Row row) { games.push_back(row[0].text()); }));
  for (const std::string& game : games) {
    // With nothing activated, the newest player was given the newest rules that were loaded.
    uint32_t version = 1;
    REPRISE_TRY(sql.run("SELECT head FROM players WHERE game = $1 ORDER BY joined DESC LIMIT 1",
                        {game}, [&](Row row) {
                          if (const Result<Save> head = decode<Save>(row[0].bytes))
                            version = head->rules_version;
                        }));
    REPRISE_TRY(pin_rules(sql, game, version));
  }
  return pin_rules(sql, kEveryOtherGame, 1);
}

Status set_cuts_apart(Sql& sql) {
  std::vector<std::pair<int64_t, std::string>> cuts;
  REPRISE_TRY(sql.run("SELECT number, player, summary FROM failed_claims", {}, [&](Row row) {
    v1::FailedClaim claim;
    if (claim.ParseFromString(row[2].text()) && claim.verdict() == v1::VERDICT_AHEAD_OF_CLOCK)
      cuts.emplace_back(row[0].number, row[1].text());
  }));
  for (const auto& [number, player] : cuts) {
    REPRISE_TRY(sql.run("UPDATE failed_claims SET kind = $2 WHERE number = $1",
                        {number, int{v1::CLAIM_KIND_CUT}}));
    REPRISE_TRY(sql.run("UPDATE players SET cuts = cuts + 1 WHERE id = $1", {player}));
  }
  return {};
}

}  // namespace

Status carry_rows_to_tables_3(Sql& sql) {
  REPRISE_TRY(pin_games(sql));
  return set_cuts_apart(sql);
}

}  // namespace reprise
