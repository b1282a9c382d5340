// A connection to a SQLite store, which also looks after its write-ahead log.
#include <thread>

#include "service/store/sqlite_blanking.h"
#include "service/store/sqlite_file.h"
#include "service/store/sqlite_handle.h"
#include "service/store/sqlite_line.h"

namespace reprise {
namespace {

// A commit changes a few bytes in each of a few pages, and whole pages are written. This takes
// effect only in a new file.
constexpr std::string_view kSmallPages = "PRAGMA page_size = 1024";
// Each checkpoint syncs twice more, and writes a page once however often it has changed.
constexpr int64_t kLogBytesPerCheckpoint = int64_t{32} << 20U;
// The log grows while a backup reads, and by default would never shrink again.
constexpr std::string_view kUsualLogLimit = "PRAGMA journal_size_limit = 67108864";
// The debt is kept in the database, so that whichever process writes next can pay it.
constexpr std::string_view kOweErasure = "PRAGMA user_version = 1";
constexpr std::string_view kPayErasure = "PRAGMA user_version = 0";
constexpr int kTriesToErase = 10;

class Sqlite final : public Sql {
 public:
  Sqlite(std::shared_ptr<SqliteFile> file, StoreOptions options)
      : file_(std::move(file)), options_(options) {}
  Sqlite(const Sqlite&) = delete;
  Sqlite& operator=(const Sqlite&) = delete;

  ~Sqlite() override {
    if (db_) file_->leave(std::move(db_));
  }

  Status open() {
    return file_->join([this] {
      db_ = std::make_unique<SqliteHandle>();
      Status opened = db_->open(file_->uri(), options_.timeout).and_then([this] {
        return options_.access == StoreAccess::kRead ? set_up_reading() : set_up_writing();
      });
      if (!opened) db_.reset();
      return opened;
    });
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::kSqlite; }
  [[nodiscard]] int64_t rows_changed() const override { return db_->rows_changed(); }
  void erase_deleted() override { has_deleted_ = true; }

  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override {
    if (statement.starts_with("BEGIN")) REPRISE_TRY(file_->check_in_place());
    return statement == "COMMIT" ? commit() : db_->execute(statement, values, on_row);
  }

 private:
  Result<int64_t> commit() {
    const bool writes = sqlite3_txn_state(db_->get(), nullptr) == SQLITE_TXN_WRITE;
    const bool has_deleted = std::exchange(has_deleted_, false);
    if (has_deleted) REPRISE_TRY(db_->run(kOweErasure));
    REPRISE_LET(const int64_t owes_erasure, writes ? db_->number("PRAGMA user_version") : 0);
    REPRISE_TRY(db_->run("COMMIT"));
    if (writes || file_->is_frozen()) REPRISE_TRY(file_->check_in_place());
    // The commit stands whatever becomes of these, and they are tried again after the next.
    if (owes_erasure != 0) {
      static_cast<void>(erase_log(has_deleted ? kTriesToErase : 1));
    } else if (writes && log_pages_ * page_size_ >= kLogBytesPerCheckpoint) {
      static_cast<void>(checkpoint());
    }
    return 0;
  }

  Status set_up_reading() {
    if (file_->is_frozen()) {
      // If it has a log, the index is then kept in memory.
      sqlite3_db_config(db_->get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
      REPRISE_TRY(db_->run("PRAGMA locking_mode = EXCLUSIVE"));
    }
    REPRISE_TRY(db_->run("PRAGMA query_only = ON"));
    REPRISE_TRY(db_->run("PRAGMA schema_version"));  // Reading opens the log.
    return {};
  }

  Status set_up_writing() {
    REPRISE_TRY(db_->run(kSmallPages));
    // Where it cannot change the mode, SQLite answers with the old one and no error.
    std::string mode;
    REPRISE_TRY(db_->run("PRAGMA journal_mode = WAL", {}, [&](Row row) { mode = row[0].text(); }));
    if (mode != "wal")
      return fail("a store must be a file on a local disk, with a write-ahead log");
    for (const std::string_view pragma : std::initializer_list<std::string_view>{
             "PRAGMA synchronous = FULL",  // In WAL mode only this syncs at each commit.
             "PRAGMA foreign_keys = ON", "PRAGMA secure_delete = ON",
             "PRAGMA temp_store = MEMORY",  // Or a savepoint's journal would spill to a file.
             "PRAGMA cache_size = -32000",  // In KiB. Only the writer's stays warm.
             kUsualLogLimit,
             "PRAGMA schema_version",  // Reading opens the log.
         }) {
      REPRISE_TRY(db_->run(pragma));
    }
    REPRISE_LET(page_size_, db_->number("PRAGMA page_size"));
    // This takes the place of SQLite's own checkpoints.
    sqlite3_wal_hook(
        db_->get(),
        [](void* self, sqlite3* /*db*/, const char* /*name*/, int pages) {
          static_cast<Sqlite*>(self)->log_pages_ = pages;
          return SQLITE_OK;
        },
        this);
    return {};
  }

  // Copies the log into the database, and returns whether no reader held any back. Before 3.51.3,
  // SQLite can lose commits if another process writes just as that begins (its "WAL-reset bug"), so
  // we hold the write lock throughout. The connection that holds it cannot checkpoint.
  Result<bool> checkpoint() {
    REPRISE_TRY(db_->run("BEGIN IMMEDIATE"));
    bool is_whole = false;
    const Status copied = [&]() -> Status {
      SqliteHandle helper;
      REPRISE_TRY(file_->check_in_place());
      REPRISE_TRY(helper.open(file_->uri(), options_.timeout));
      blank_unused_bytes(helper);
      REPRISE_TRY(helper.run("PRAGMA wal_checkpoint(PASSIVE)", {},
                             [&](Row row) { is_whole = row[1].number == row[2].number; }));
      return {};
    }();
    REPRISE_TRY(db_->run("ROLLBACK"));
    return copied.map([&] { return is_whole; });
  }

  // The log holds old copies of pages. The first write after a whole checkpoint starts it again,
  // unless someone is still reading it, and cuts it to the limit.
  Status erase_log(int tries) {
    for (int tried = 0; tried < tries; ++tried) {
      if (tried > 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      REPRISE_LET(const bool is_whole, checkpoint());
      if (!is_whole) continue;
      sqlite3_db_release_memory(db_->get());  // Its cached pages have not been blanked.
      REPRISE_TRY(db_->run("PRAGMA journal_size_limit = 0"));
      const Result<int64_t> paid = db_->run(kPayErasure);
      REPRISE_TRY(db_->run(kUsualLogLimit));
      REPRISE_TRY(Result<int64_t>(paid));
      if (log_pages_ == 1) break;
      REPRISE_TRY(db_->run(kOweErasure));
    }
    return {};
  }

  std::shared_ptr<SqliteFile> file_;
  StoreOptions options_;
  std::unique_ptr<SqliteHandle> db_;
  int64_t page_size_ = 0;
  int log_pages_ = 0;
  bool has_deleted_ = false;
};

}  // namespace

Result<Connector> sqlite_connector(const std::string& path, StoreOptions options) {
  REPRISE_LET(const std::shared_ptr<SqliteFile> file,
              at(SqliteFile::find(path, options), printable(path)));
  const auto connect = [=]() -> Result<std::unique_ptr<Sql>> {
    auto connection = std::make_unique<Sqlite>(file, options);
    REPRISE_TRY(at(connection->open(), printable(path)));
    return connection;
  };
  return Connector{options, connect, [real = file->path()] { return open_sqlite_line(real); }};
}

}  // namespace reprise
