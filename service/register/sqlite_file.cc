#include "service/register/sqlite_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

namespace reprise {
namespace {

namespace fs = std::filesystem;

constexpr fs::perms kOwnerOnly = fs::perms::owner_read | fs::perms::owner_write;

Failure cannot_open(std::error_code error) {
  return fail_with(ErrorCode::kUnavailable,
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

Result<std::shared_ptr<SqliteFile>> SqliteFile::find(const std::string& path, StoreAccess access) {
  std::error_code error;
  if (access == StoreAccess::kCreate && !fs::exists(path, error))
    REPRISE_TRY(make_private_file(path));
  const fs::path real = fs::canonical(path, error);
  if (error) return cannot_open(error);
  // Locks are kept in files beside the database. With no log there, nobody has it open.
  const bool frozen = access == StoreAccess::kRead && !fs::exists(real.string() + "-wal", error) &&
                      !(can_write(real) && can_write(real.parent_path()));
  std::shared_ptr<SqliteFile> file(new SqliteFile(real, frozen));
  if (access != StoreAccess::kRead) std::ranges::for_each(file->paths_, close_to_strangers);
  return file;
}

// Closing any other kind of descriptor would drop the locks that SQLite holds on the file.
SqliteFile::SqliteFile(std::string path, bool frozen)
    : paths_{path, path + "-wal", path + "-shm"},
      frozen_(frozen),
      pin_(open(path.c_str(), O_PATH | O_CLOEXEC)) {
  identities_[0] = identify(0);
}

SqliteFile::~SqliteFile() { close(pin_); }

std::string SqliteFile::uri() const {
  std::string path = paths_[0];
  replace_all(path, "%", "%25");
  replace_all(path, "?", "%3F");
  replace_all(path, "#", "%23");
  return cat("file://", path, frozen_ ? "?immutable=1" : "");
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

Status SqliteFile::join(const std::function<Status()>& open) {
  const std::scoped_lock lock(mutex_);
  REPRISE_TRY(check_first(connections_ == 0 ? 1 : paths_.size()));
  REPRISE_TRY(open());
  if (connections_++ > 0) return {};
  for (size_t file = 1; file < paths_.size(); ++file) identities_[file] = identify(file);
  return {};
}

void SqliteFile::leave(const std::function<void()>& close) {
  const std::scoped_lock lock(mutex_);
  close();
  --connections_;
}

}  // namespace reprise
