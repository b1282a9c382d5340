// What is particular to SQLite, below the calls.
#include <sqlite3.h>

#include "service/register/opening.h"
#include "tests/service/register/harness.h"

namespace reprise::test {
namespace {

// While it lives, `on_checkpoint` is called as any connection begins one.
class CheckpointSpy {
 public:
  explicit CheckpointSpy(std::function<void()> on_checkpoint) {
    tell = std::move(on_checkpoint);
    usual_vfs = sqlite3_vfs_find(nullptr);
    vfs_ = *usual_vfs;
    vfs_.zName = "spy";
    vfs_.xOpen = open;
    sqlite3_vfs_register(&vfs_, 1);
  }
  CheckpointSpy(const CheckpointSpy&) = delete;
  CheckpointSpy& operator=(const CheckpointSpy&) = delete;
  ~CheckpointSpy() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(usual_vfs, 1);
  }

 private:
  static int open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* got) {
    const int code = usual_vfs->xOpen(usual_vfs, name, file, flags, got);
    if (code != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0) return code;
    usual_methods = file->pMethods;
    methods = *usual_methods;
    methods.xShmLock = lock;
    file->pMethods = &methods;
    return code;
  }

  static int lock(sqlite3_file* file, int first, int count, int flags) {
    constexpr int kCheckpointLock = 1;  // https://sqlite.org/walformat.html#wal_locks
    const int code = usual_methods->xShmLock(file, first, count, flags);
    if (first == kCheckpointLock && count == 1 && flags == (SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE))
      tell();
    return code;
  }

  static inline std::function<void()> tell;
  static inline sqlite3_vfs* usual_vfs = nullptr;
  static inline const sqlite3_io_methods* usual_methods = nullptr;
  static inline sqlite3_io_methods methods = {};
  sqlite3_vfs vfs_ = {};
};

// SQLite's WAL-reset bug loses commits only if a write comes as a checkpoint begins.
TEST_CASE("nobody else can write during a checkpoint, and the log does not grow for ever") {
  const TempStore temp(Dialect::kSqlite);
  must(open_store(temp.connector()));
  const std::unique_ptr<Sql> rival = must(
      must(connector_for(temp.url, {StoreAccess::kWrite, std::chrono::milliseconds(0)})).connect());
  int checkpoints = 0;
  const CheckpointSpy spy([&] {
    ++checkpoints;
    CHECK_THAT(why(rival->run("BEGIN IMMEDIATE")), Catch::Contains("locked"));
  });
  const std::unique_ptr<Store> store = must(open_store(temp.connector()));
  constexpr int kMebibytes = 48;
  for (int i = 0; i < kMebibytes; ++i) {
    must(store->write([&](Sql& sql) -> Status {
      REPRISE_TRY(sql.run("INSERT INTO packs VALUES ('g', $1, zeroblob(1048576))", {cat(i)}));
      return {};
    }));
  }
  CHECK(checkpoints == 1);
  CHECK(std::filesystem::file_size(temp.folder / "register.db-wal") < 40 << 20);
  must(store->write([](Sql& sql) {
    sql.erase_deleted();
    return sql.run("DELETE FROM packs WHERE hash = '0'").map([](int64_t /*rows*/) {});
  }));
  CHECK(checkpoints == 2);
  CHECK(must(rival->number("SELECT COUNT(*) FROM packs")) == kMebibytes - 1);
}

TEST_CASE("a deletion is erased from the log once a backup has finished reading it") {
  Rig rig(Dialect::kSqlite);
  rig.create("ada");
  const auto log_size = [&] {
    return std::filesystem::file_size(rig.store.folder / "register.db-wal");
  };
  const std::unique_ptr<Sql> backup = rig.store.connect();
  must(backup->run("BEGIN"));
  must(backup->run("SELECT 1 FROM players"));
  must(rig.call<v1::DeletePlayerResponse>(rig.request_for<v1::DeletePlayerRequest>("ada")));
  CHECK(log_size() > 8192);
  must(backup->run("COMMIT"));
  // By a writer that had no part in it.
  must(must(open_store(rig.store.connector()))->probe());
  CHECK(log_size() < 8192);
}

}  // namespace
}  // namespace reprise::test
