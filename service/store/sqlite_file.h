// The files of a SQLite store: who may read them, and whether they are still the ones that are
// open.
#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "service/store/connector.h"
#include "service/store/sqlite_handle.h"

namespace reprise {

// A store's connections share one.
class SqliteFile {
 public:
  static Result<std::shared_ptr<SqliteFile>> find(const std::string& path, StoreOptions options);
  SqliteFile(const SqliteFile&) = delete;
  SqliteFile& operator=(const SqliteFile&) = delete;
  ~SqliteFile();

  [[nodiscard]] const std::string& path() const { return paths_[0]; }

  // What to open, as a URI.
  [[nodiscard]] std::string uri() const;

  // Whether it is read without locks, as a backup that nobody may write must be.
  [[nodiscard]] bool is_frozen() const { return frozen_; }

  // Every connection opens and closes by these, one at a time. After the log or its index has been
  // deleted none may open, in any process, until all have closed, since two would then disagree on
  // it.
  Status join(const std::function<Status()>& open);
  void leave(std::unique_ptr<SqliteHandle> db);

  // For a connection that has joined. SQLite itself goes on writing to files that have been
  // deleted, and says that all is well.
  [[nodiscard]] Status check_in_place() const;

 private:
  // Zeros for a file that is not there.
  struct Identity {
    dev_t device = 0;
    ino_t inode = 0;
    int64_t changed_ns = 0;  // Of a frozen store alone.

    bool operator==(const Identity&) const = default;
  };

  SqliteFile(const std::string& path, bool frozen);
  [[nodiscard]] Identity identify(size_t file) const;
  [[nodiscard]] Status check_first(size_t files) const;
  [[nodiscard]] Status check_nobody_has_lost_log() const;
  void rescue_log();

  std::array<std::string, 3> paths_;  // The database, its log and the log's index.
  std::array<Identity, 3> identities_;
  bool frozen_;
  // It keeps the database's inode from being freed, or given to another file. Closing it drops this
  // process's locks on the file, so it outlives every connection.
  int descriptor_;
  std::mutex mutex_;
  size_t connections_ = 0;
  std::unique_ptr<SqliteHandle> stranded_;  // The only way left to commits in a log.
};

}  // namespace reprise
