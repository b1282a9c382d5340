#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "service/register/sql.h"

namespace reprise {
namespace {

class Sqlite final : public Sql {
 public:
  Status open(const std::string& path, bool create) {
    constexpr int kBusyMillis = 5000;
    sqlite3* db = nullptr;
    const int code = sqlite3_open_v2(
        path.c_str(), &db,
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
    db_.reset(db);
    if (code != SQLITE_OK) return failure();
    sqlite3_busy_timeout(db, kBusyMillis);
    // Where it cannot change the mode, SQLite answers with the old one and no error.
    std::string mode;
    REPRISE_TRY(run("PRAGMA journal_mode = WAL", {}, [&](Row row) { mode = row[0].text(); }));
    if (mode != "wal")
      return fail("a store must be a file on a local disk, with a write-ahead log");
    for (const char* pragma : {
             "PRAGMA synchronous = FULL",  // In WAL mode only this syncs at each commit.
             "PRAGMA foreign_keys = ON",
             "PRAGMA secure_delete = FAST",  // Deleted rows are overwritten where that is free.
             "PRAGMA temp_store = MEMORY",   // Or a savepoint's journal would spill to a file.
             "PRAGMA cache_size = -32000",   // In KiB. Only the writer's stays warm.
             // A commit changes some twenty pages, and each checkpoint syncs twice more.
             "PRAGMA wal_autocheckpoint = 8000",
             // The log grows while a backup reads, and by default would never shrink again.
             "PRAGMA journal_size_limit = 67108864",
         }) {
      REPRISE_TRY(run(pragma));
    }
    return {};
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::kSqlite; }

  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override {
    REPRISE_LET(sqlite3_stmt * prepared, prepare(statement));
    // Values are bound without a copy, so the statement must let go of them.
    const Statement reset(prepared, [](sqlite3_stmt* used) {
      sqlite3_reset(used);
      return sqlite3_clear_bindings(used);
    });
    for (size_t i = 0; i < values.size(); ++i) {
      if (bind(prepared, static_cast<int>(i + 1), values[i]) != SQLITE_OK) return failure();
    }
    const int columns = sqlite3_column_count(prepared);
    int64_t rows = 0;
    int code = sqlite3_step(prepared);
    for (; code == SQLITE_ROW; code = sqlite3_step(prepared), ++rows) {
      row_.clear();
      for (int i = 0; i < columns; ++i) row_.push_back(column(prepared, i));
      if (on_row) on_row(row_);
    }
    if (code != SQLITE_DONE) return failure();
    return columns > 0 ? rows : sqlite3_changes64(db_.get());
  }

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  [[nodiscard]] Failure failure() const {
    // These two messages leave out the cause, such as a missing file or a lack of permission.
    const int code = sqlite3_errcode(db_.get());
    const int cause =
        code == SQLITE_CANTOPEN || code == SQLITE_IOERR ? sqlite3_system_errno(db_.get()) : 0;
    return fail_with(ErrorCode::kUnavailable, "the store failed: ", sqlite3_errmsg(db_.get()),
                     cause == 0 ? "" : ": " + std::generic_category().message(cause));
  }

  Result<sqlite3_stmt*> prepare(std::string_view statement) {
    if (const auto known = statements_.find(statement); known != statements_.end())
      return known->second.get();
    std::string text(statement);
    std::ranges::replace(text, '$', '?');
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v3(db_.get(), text.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &prepared,
                           nullptr) != SQLITE_OK)
      return failure();
    statements_.emplace(statement, Statement(prepared, sqlite3_finalize));
    return prepared;
  }

  static int bind(sqlite3_stmt* statement, int index, const Datum& value) {
    // A null pointer would bind NULL, not an empty value.
    const char* data = value.bytes.empty() ? "" : value.bytes.data();
    switch (value.is) {
      case Datum::Is::kNumber: return sqlite3_bind_int64(statement, index, value.number);
      case Datum::Is::kText:
        return sqlite3_bind_text64(statement, index, data, value.bytes.size(), nullptr,
                                   SQLITE_UTF8);
      case Datum::Is::kBlob:
        return sqlite3_bind_blob64(statement, index, data, value.bytes.size(), nullptr);
      default: return sqlite3_bind_null(statement, index);
    }
  }

  static Datum column(sqlite3_stmt* statement, int index) {
    const int type = sqlite3_column_type(statement, index);
    if (type == SQLITE_NULL) return {};
    if (type == SQLITE_INTEGER) return sqlite3_column_int64(statement, index);
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, index));
    const std::string_view bytes(data, static_cast<size_t>(sqlite3_column_bytes(statement, index)));
    return type == SQLITE_BLOB ? Datum(Blob{bytes}) : Datum(bytes);
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> db_{nullptr, sqlite3_close};
  std::map<std::string, Statement, std::less<>> statements_;
  std::vector<Datum> row_;
};

}  // namespace

Result<std::unique_ptr<Sql>> connect_sqlite(const std::string& path, bool create) {
  auto connection = std::make_unique<Sqlite>();
  REPRISE_TRY(at(connection->open(path, create), printable(path)));
  return connection;
}

}  // namespace reprise
