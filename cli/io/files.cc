#include "cli/io/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "replay/rules/magic.h"
#include "service/rpc/spool.h"
#include "sim/kernel/base/encoding.h"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestReplayFile = size_t{1} << 30U;
constexpr size_t kLargestPack = size_t{64} << 20U;
constexpr size_t kMostPackFiles = 65'536;
constexpr int kDeepestPack = 16;
constexpr size_t kReadAtOnce = size_t{64} << 10U;

// Appends the rest of a file, unless that would make more than `limit`.
Result<bool> read_rest(InputFile& file, std::string& bytes, size_t limit) {
  const uint64_t size = file.size();
  if (size > limit) return false;
  bytes.reserve(static_cast<size_t>(size) + 1);
  while (bytes.size() <= limit) {
    const size_t room = bytes.capacity() - bytes.size();
    REPRISE_LET(const size_t got,
                file.append_to(bytes, room == 0 ? kReadAtOnce : std::min(room, kReadAtOnce)));
    if (got == 0) return true;
  }
  return false;
}

}  // namespace

Failure too_large(std::string_view name, size_t limit) {
  return fail_with(ErrorCode::kTooLarge, name, ": it is larger than ", limit >> 20U, " MiB");
}

Failure system_failure(std::string_view doing, const std::string& path) {
  const std::string why = std::generic_category().message(errno);
  return fail_with(ErrorCode::kUnavailable, printable(path), ": cannot ", doing, " it: ", why);
}

std::string input_name(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

Result<InputFile> InputFile::open(const std::string& path) {
  static std::atomic<bool> piped = false;
  if (path == "-" && piped.exchange(true))
    return fail("standard input is needed twice; give one of the two as a file");
  const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return system_failure("read", input_name(path));
  return InputFile(input_name(path), descriptor);
}

InputFile::InputFile(InputFile&& other) noexcept
    : name_(std::move(other.name_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

InputFile::~InputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

uint64_t InputFile::size() const {
  struct stat status{};
  const bool known = fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
  return known ? static_cast<uint64_t>(status.st_size) : 0;
}

Result<size_t> InputFile::append_to(std::string& bytes, size_t most) {
  const size_t before = bytes.size();
  bytes.resize(before + most);
  ssize_t got = 0;
  do {
    got = read(descriptor_, &bytes[before], most);
  } while (got < 0 && errno == EINTR);
  if (got < 0) return system_failure("read", name_);
  bytes.resize(before + static_cast<size_t>(got));
  return static_cast<size_t>(got);
}

Result<std::string> read_file(const std::string& path) {
  REPRISE_LET(InputFile file, InputFile::open(path));
  std::string bytes;
  while (bytes.size() < kReplayMagic.size()) {
    REPRISE_LET(const size_t got, file.append_to(bytes, kReplayMagic.size()));
    if (got == 0) return bytes;
  }
  const size_t limit = is_replay(bytes) ? kLargestReplayFile : kLargestFile;
  REPRISE_LET(const bool whole, read_rest(file, bytes, limit));
  if (!whole) return too_large(file.name(), limit);
  return bytes;
}

Result<ByteSource> open_source(const std::string& path) {
  REPRISE_LET(InputFile file, InputFile::open(path));
  if (const auto size = static_cast<size_t>(file.size()); size > 0)
    return SharedFile(std::exchange(file.descriptor_, -1)).source(0, size);
  Spool spool;
  for (std::string piece; spool.size() <= kLargestReplayFile; piece.clear()) {
    REPRISE_LET(const size_t got, file.append_to(piece, kReadAtOnce));
    // The start of anything else is enough for its reader to refuse it.
    const bool foreign = spool.size() == 0 && !is_replay(piece);
    REPRISE_TRY(at(spool.append(piece), file.name()));
    if (got == 0 || foreign) return spool.source(0, spool.size());
  }
  return too_large(file.name(), kLargestReplayFile);
}

Result<std::string> read_small_text(const std::string& path) {
  REPRISE_LET(InputFile file, InputFile::open(path));
  std::string bytes;
  REPRISE_LET(const bool whole, read_rest(file, bytes, kLargestSettings));
  if (!whole) return too_large(file.name(), kLargestSettings);
  return normalise_text(bytes);
}

Result<std::vector<ContentFile>> read_folder(const std::string& path) {
  std::vector<ContentFile> files;
  size_t room = kLargestPack;
  size_t count = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(path, fs::directory_options::follow_directory_symlink, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = printable(entry->path().native());
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    if (++count > kMostPackFiles)
      return fail(printable(path), ": it holds more than ", kMostPackFiles, " files and folders");
    const fs::file_status status = entry->status(error);
    if (error)
      return fail_with(ErrorCode::kUnavailable, name, ": cannot read it: ", error.message());
    if (fs::is_directory(status)) {
      if (entry.depth() < kDeepestPack) continue;
      return fail(name, ": it is more than ", kDeepestPack,
                  " folders deep; does a link lead back?");
    }
    if (!fs::is_regular_file(status)) return fail(name, ": it is neither a file nor a folder");
    REPRISE_LET(InputFile file, InputFile::open(entry->path()));
    std::string text;
    REPRISE_LET(const bool whole, read_rest(file, text, room));
    if (!whole) return too_large(cat(printable(path), ", with ", name), kLargestPack);
    room -= text.size();
    files.push_back(
        {printable(entry->path().lexically_relative(path).native()), {std::move(text)}});
  }
  if (error)
    return fail_with(ErrorCode::kUnavailable, printable(path),
                     ": cannot read the folder: ", error.message());
  std::ranges::sort(files, {}, &ContentFile::name);
  return files;
}

bool file_begins_with(const std::string& path, std::string_view magic) {
  std::error_code unknown;
  if (!fs::is_regular_file(path, unknown)) return false;
  std::string head(magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return head == magic;
}

bool is_sqlite_file(const std::string& path) { return file_begins_with(path, "SQLite format 3"); }

Status check_replaceable(const std::string& path) {
  if (!is_sqlite_file(path)) return {};
  return fail(printable(path), ": it is a database, and will not be written over");
}

Result<OutputFile> OutputFile::open(const std::string& path, unsigned mode) {
  REPRISE_TRY(check_replaceable(path));
  OutputFile file;
  file.path_ = path;
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    file.descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // A link keeps pointing at the file, and the file keeps its permissions.
    std::error_code error;
    if (const fs::path target = fs::canonical(path, error); !error) file.path_ = target;
    const std::string temporary =
        fs::path(file.path_)
            .replace_filename(cat('.', fs::path(file.path_).filename().native(), '.', getpid()));
    file.descriptor_ = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                              exists ? status.st_mode & mode : mode);
    if (file.descriptor_ >= 0) file.temporary_ = temporary;
  }
  if (file.descriptor_ < 0) return system_failure("write", path);
  return file;
}

OutputFile::OutputFile(OutputFile&& other) noexcept { *this = std::move(other); }

OutputFile& OutputFile::operator=(OutputFile&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(temporary_, other.temporary_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

Status OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return system_failure("write", path_);
    bytes.remove_prefix(static_cast<size_t>(std::max<ssize_t>(written, 0)));
  }
  return {};
}

Status OutputFile::commit() {
  if (temporary_.empty()) return {};
  if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0)
    return system_failure("write", path_);
  temporary_.clear();
  return {};
}

Status Outputs::add(const std::string& path, std::string_view bytes, unsigned mode) {
  if (path.empty()) return {};
  if (std::ranges::find(paths_, path) != paths_.end() && !path.starts_with("/dev/"))
    return fail(printable(path), ": two outputs have this name");
  paths_.push_back(path);
  REPRISE_LET(OutputFile file, OutputFile::open(path, mode));
  return files_.emplace_back(std::move(file)).write(bytes);
}

Status Outputs::commit() {
  for (OutputFile& file : files_) REPRISE_TRY(file.commit());
  return {};
}

std::string program_folder() {
  std::error_code unknown;
  return fs::read_symlink("/proc/self/exe", unknown).parent_path();
}

std::optional<std::string> find_shipped_file(std::string_view name) {
  std::error_code unknown;
  const fs::path folder = program_folder();
  for (const fs::path& path : {folder / name, folder / "../share/reprise" / name}) {
    if (fs::exists(path, unknown)) return path.native();
  }
  return std::nullopt;
}

Status write_folder(const std::string& folder, const std::vector<ContentFile>& files) {
  Outputs outputs;
  for (const ContentFile& file : files) {
    if (!is_plain_path(file.name))
      return fail(quote(file.name), " is not a plain path inside a folder");
    const fs::path path = fs::path(folder) / file.name;
    if (const Result<std::string> there = read_file(path); there && *there != file.data.data) {
      return fail(path.native(),
                  ": it exists and differs, and nothing was written; export to a new folder");
    }
    std::error_code reported_by_add;
    fs::create_directories(path.parent_path(), reported_by_add);
    REPRISE_TRY(outputs.add(path, file.data.data));
  }
  return outputs.commit();
}

Status write_file(const std::string& path, std::string_view bytes, unsigned mode) {
  Outputs outputs;
  REPRISE_TRY(outputs.add(path, bytes, mode));
  return outputs.commit();
}

}  // namespace reprise::cli
