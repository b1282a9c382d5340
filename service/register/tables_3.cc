#include "service/register/tables_3.h"

#include "service/register/packs.h"
#include "service/register/requests.h"
#include "sim/kernel/schema/codec.h"

namespace reprise {
namespace {

// Keeps a store's games on the rules that they had.
Status pin_games_in_use(Sql& sql) {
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

Status replace_request_ids_by_keys(Sql& sql) {
  std::vector<std::string> ids;
  REPRISE_TRY(
      sql.run("SELECT id FROM requests", {}, [&](Row row) { ids.push_back(row[0].text()); }));
  for (const std::string& id : ids)
    REPRISE_TRY(sql.run("UPDATE requests SET id = $2 WHERE id = $1", {id, request_key(id)}));
  return {};
}

}  // namespace

Status migrate_rows_to_3(Sql& sql) {
  REPRISE_TRY(pin_games_in_use(sql));
  REPRISE_TRY(replace_request_ids_by_keys(sql));
  sql.erase_deleted();
  return {};
}

}  // namespace reprise
