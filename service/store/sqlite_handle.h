// One open SQLite database, and the statements that it has prepared.
#pragma once

#include <sqlite3.h>

#include <map>
#include <memory>
#include <string>

#include "service/store/sql.h"

namespace reprise {

class SqliteHandle final : public Sql {
 public:
  // `timeout` is the longest wait for a lock.
  Status open(const std::string& uri, std::chrono::milliseconds timeout);

  [[nodiscard]] sqlite3* get() const { return db_.get(); }

  [[nodiscard]] Dialect dialect() const override { return Dialect::kSqlite; }
  [[nodiscard]] int64_t rows_changed() const override { return sqlite3_total_changes64(get()); }
  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override;

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  [[nodiscard]] Failure failure() const;
  Result<sqlite3_stmt*> prepare(std::string_view statement);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> db_{nullptr, sqlite3_close};
  std::map<std::string, Statement, std::less<>> statements_;
  std::vector<Datum> row_;
};

}  // namespace reprise
