#include "cli/audit/investigate/scratch.h"

#include "service/store/sqlite_handle.h"

namespace reprise::cli {

Result<std::unique_ptr<Sql>> open_scratch(std::initializer_list<std::string_view> tables) {
  auto sql = std::make_unique<SqliteHandle>();
  REPRISE_TRY(in_scratch(sql->open("", {})));
  // It is never rolled back, or committed.
  for (const std::string_view statement :
       {"PRAGMA temp_store = FILE", "PRAGMA journal_mode = OFF", "PRAGMA secure_delete = OFF",
        "PRAGMA cache_size = -8000", "BEGIN"})
    REPRISE_TRY(in_scratch(sql->run(statement)));
  for (const std::string_view table : tables) REPRISE_TRY(in_scratch(sql->run(table)));
  return sql;
}

Status each_row(Sql& sql, std::string_view select, const std::function<Status(Row)>& visit) {
  Status visited;
  REPRISE_TRY(sql.run(select, {}, [&](Row row) {
    if (visited) visited = visit(row);
  }));
  return visited;
}

}  // namespace reprise::cli
