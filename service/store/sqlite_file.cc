#include "service/store/sqlite_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "service/store/sqlite_blanking.h"

namespace reprise {
namespace {

namespace fs = std::filesystem;

constexpr fs::perms kOwnerOnly = fs::perms::owner_read | fs::perms::owner_write;

Failure cannot_open(std::error_code error) {
  return fail_with(error == std::errc::no_such_file_or_directory ? ErrorCode::kNotFound
                                                                 : ErrorCode::kUnavailable,
                   "the store failed: unable to open database file: ", error.message());
}

// SQLite would let anyone read it. It gives its other files the same mode as this one.
Status make_private_file(const std::string& path) {
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, static_cast<mode_t>(kOwnerOnly));
  if (file < 0) return cannot_open({errno, std::generic_category()});
  close(file);
  return {};
}

// A file that is shared with a group alone is so on purpose. Only its owner can change it.
void close_to_strangers(const std::string& path) {
  std::error_code missing_or_not_ours;
  const fs::file_status status = fs::status(path, missing_or_not_ours);
  if (fs::is_regular_file(status) &&
      (status.permissions() & fs::perms::others_all) != fs::perms::none)
    fs::permissions(path, status.permissions() & kOwnerOnly, missing_or_not_ours);
}

bool can_write(const fs::path& path) {
  return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

}  // namespace

Result<std::shared_ptr<SqliteFile>> SqliteFile::find(const std::string& path,
                                                     StoreOptions options) {
  const StoreAccess access = options.access;
  std::error_code error;
  if (access == StoreAccess::kCreate && !fs::exists(path, error))
    REPRISE_TRY(make_private_file(path));
  const fs::path real = fs::canonical(path, error);
  if (error) return cannot_open(error);
  // Locks are kept in the log's index, beside the database. With none there, nobody has it open.
  const bool frozen = options.frozen ||
                      (access == StoreAccess::kRead && !fs::exists(real.string() + "-shm", error) &&
                       !(can_write(real) && can_write(real.parent_path())));
  std::shared_ptr<SqliteFile> file(new SqliteFile(real, frozen));
  if (access != StoreAccess::kRead) std::ranges::for_each(file->paths_, close_to_strangers);
  return file;
}

SqliteFile::SqliteFile(const std::string& path, bool frozen)
    : paths_{path, path + "-wal", path + "-shm"},
      frozen_(frozen),
      descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  identities_[0] = identify(0);
}

SqliteFile::~SqliteFile() {
  stranded_.reset();
  close(descriptor_);
}

std::string SqliteFile::uri() const {
  std::string path = paths_[0];
  replace_all(path, "%", "%25");
  replace_all(path, "?", "%3F");
  replace_all(path, "#", "%23");
  if (!frozen_) return cat("file://", path);
  // SQLite passes over the log of an immutable database.
  return cat("file://", path,
             identify(1) == Identity() ? "?immutable=1" : "?mode=ro&vfs=unix-none");
}

SqliteFile::Identity SqliteFile::identify(size_t file) const {
  struct stat found{};
  if (stat(paths_[file].c_str(), &found) != 0) return {};
  return {found.st_dev, found.st_ino,
          frozen_ ? (found.st_mtim.tv_sec * 1'000'000'000) + found.st_mtim.tv_nsec : 0};
}

Status SqliteFile::check_first(size_t files) const {
  for (size_t file = 0; file < files; ++file) {
    if (identify(file) == identities_[file]) continue;
    return fail_with(ErrorCode::kUnavailable, "the store failed: ", printable(paths_[file]),
                     frozen_ ? " was written while it was being read"
                             : " has been deleted, moved or replaced while in use");
  }
  return {};
}

Status SqliteFile::check_in_place() const { return check_first(paths_.size()); }

// For a moment, one that is opening or closing the store looks the same.
Status SqliteFile::check_nobody_has_lost_log() const {
  constexpr int kLooks = 200;
  for (int look = 0; look < kLooks; ++look) {
    // Whoever has it open holds a lock on the database.
    struct flock held{};
    held.l_type = F_WRLCK;
    if ((identify(1) != Identity() && identify(2) != Identity()) ||
        fcntl(descriptor_, F_GETLK, &held) != 0 || held.l_type == F_UNLCK)
      return {};
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return fail_with(
      ErrorCode::kUnavailable,
      "the store failed: another process has it open, but its -wal or -shm file is gone");
}

Status SqliteFile::join(const std::function<Status()>& open) {
  const std::scoped_lock lock(mutex_);
  rescue_log();
  REPRISE_TRY(check_first(connections_ > 0 || stranded_ ? paths_.size() : 1));
  if (connections_ == 0 && !frozen_) REPRISE_TRY(check_nobody_has_lost_log());
  REPRISE_TRY(open());
  if (connections_++ > 0) return {};
  for (size_t file = 1; file < paths_.size(); ++file) identities_[file] = identify(file);
  return {};
}

void SqliteFile::leave(std::unique_ptr<SqliteHandle> db) {
  const std::scoped_lock lock(mutex_);
  static_cast<void>(db->run("ROLLBACK"));
  blank_unused_bytes(*db);  // The last to close makes a checkpoint.
  const bool is_last = --connections_ == 0;
  if (is_last && !stranded_ && !check_in_place() && sqlite3_db_readonly(db->get(), "main") == 0) {
    stranded_ = std::move(db);
    rescue_log();
  }
  db.reset();
}

// Copies the log into the database, wherever that now is. Another process's reader can hold this
// up.
void SqliteFile::rescue_log() {
  if (!stranded_) return;
  sqlite3_busy_timeout(stranded_->get(), 0);
  if (sqlite3_wal_checkpoint_v2(stranded_->get(), nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr,
                                nullptr) == SQLITE_OK)
    stranded_.reset();
}

}  // namespace reprise
