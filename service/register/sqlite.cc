// A connection to a SQLite store, which also looks after its write-ahead log.
#include <thread>

#include "service/register/sqlite_blanking.h"
#include "service/register/sqlite_file.h"
#include "service/register/sqlite_handle.h"

namespace reprise {
namespace {

// A commit changes some twenty pages, and each checkpoint syncs twice more.
constexpr int kPagesPerCheckpoint = 8000;
// The log grows while a backup reads, and by default would never shrink again.
constexpr std::string_view kUsualLogLimit = "PRAGMA journal_size_limit = 67108864";

class Sqlite final : public Sql {
 public:
  Sqlite(std::shared_ptr<SqliteFile> file, StoreOptions options)
      : file_(std::move(file)), options_(options) {}
  Sqlite(const Sqlite&) = delete;
  Sqlite& operator=(const Sqlite&) = delete;

  ~Sqlite() override {
    if (!db_) return;
    file_->leave([this] {
      if (file_->check_in_place()) {
        blank_unused_bytes(*db_);  // The last to close makes a checkpoint.
      } else if (options_.access != StoreAccess::kRead) {
        rescue_log();
      }
      db_.reset();
    });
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
  void erase_deleted() override { erasure_tries_ = kTriesToErase; }

  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override {
    if (statement.starts_with("BEGIN")) REPRISE_TRY(file_->check_in_place());
    REPRISE_LET(const int64_t rows, db_->execute(statement, values, on_row));
    if (statement != "COMMIT") return rows;
    const bool wrote = std::exchange(has_written_, false);
    if (wrote || file_->is_frozen()) REPRISE_TRY(file_->check_in_place());
    // The commit stands whatever becomes of these, and they are tried again after the next.
    if (erasure_tries_ > 0) {
      erase_log();
    } else if (wrote && log_pages_ >= kPagesPerCheckpoint) {
      static_cast<void>(checkpoint());
    }
    return rows;
  }

 private:
  static constexpr int kTriesToErase = 10;

  Status set_up_reading() {
    REPRISE_TRY(db_->run("PRAGMA query_only = ON"));
    REPRISE_TRY(db_->run("PRAGMA schema_version"));  // Reading opens the log.
    return {};
  }

  Status set_up_writing() {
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
    // This takes the place of SQLite's own checkpoints.
    sqlite3_wal_hook(
        db_->get(),
        [](void* self, sqlite3* /*db*/, const char* /*name*/, int pages) {
          static_cast<Sqlite*>(self)->log_pages_ = pages;
          static_cast<Sqlite*>(self)->has_written_ = true;
          return SQLITE_OK;
        },
        this);
    return {};
  }

  // Copies the log into the database. Before 3.51.3, SQLite can lose commits if another process
  // writes just as that begins (its "WAL-reset bug"), so we hold the write lock throughout. The
  // connection that holds it cannot checkpoint.
  Status checkpoint() {
    REPRISE_TRY(db_->run("BEGIN IMMEDIATE"));
    Status copied = [&]() -> Status {
      SqliteHandle helper;
      REPRISE_TRY(file_->check_in_place());
      REPRISE_TRY(helper.open(file_->uri(), options_.timeout));
      blank_unused_bytes(helper);
      REPRISE_TRY(helper.run("PRAGMA wal_checkpoint(PASSIVE)"));
      return {};
    }();
    REPRISE_TRY(db_->run("ROLLBACK"));
    return copied;
  }

  // The log holds old copies of pages. The first write after a whole checkpoint starts it again,
  // unless someone is still reading it, and cuts it to the limit.
  void erase_log() {
    for (int tries = std::exchange(erasure_tries_, 1); tries > 0; --tries) {
      const bool wrote = checkpoint() && db_->run("PRAGMA journal_size_limit = 0") &&
                         db_->run("PRAGMA user_version = 0");
      has_written_ = false;
      if (db_->run(kUsualLogLimit) && wrote && log_pages_ == 1) {
        erasure_tries_ = 0;
        sqlite3_db_release_memory(db_->get());  // Its cached pages have not been blanked.
        return;
      }
      if (tries > 1) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  // The files that we have open may be the only way left to the commits in the log.
  void rescue_log() {
    static_cast<void>(db_->run("ROLLBACK"));
    sqlite3_wal_checkpoint_v2(db_->get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  }

  std::shared_ptr<SqliteFile> file_;
  StoreOptions options_;
  std::unique_ptr<SqliteHandle> db_;
  int log_pages_ = 0;
  bool has_written_ = false;
  int erasure_tries_ = 0;
};

}  // namespace

Result<Connector> sqlite_connector(const std::string& path, StoreOptions options) {
  REPRISE_LET(const std::shared_ptr<SqliteFile> file,
              at(SqliteFile::find(path, options.access), printable(path)));
  return Connector{options, [=]() -> Result<std::unique_ptr<Sql>> {
                     auto connection = std::make_unique<Sqlite>(file, options);
                     REPRISE_TRY(at(connection->open(), printable(path)));
                     return connection;
                   }};
}

}  // namespace reprise
