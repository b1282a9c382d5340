#include "cli/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "service/spool.h"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestFile = size_t{1} << 30U;
constexpr size_t kLargestPack = size_t{64} << 20U;

Failure too_large(const std::string& path, size_t limit) {
  return fail_with(ErrorCode::kTooLarge, printable(path), ": it is larger than ", limit >> 20U,
                   " MiB");
}

Result<std::string> read_all(int descriptor, const std::string& path) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return system_failure("read", path);
  if (static_cast<size_t>(status.st_size) > kLargestFile) return too_large(path, kLargestFile);
  std::string bytes(static_cast<size_t>(status.st_size) + 1, '\0');
  for (size_t size = 0;;) {
    if (size > kLargestFile) return too_large(path, kLargestFile);
    if (size == bytes.size()) bytes.resize(std::min(size * 2 + 4096, kLargestFile + 1));
    const ssize_t got = read(descriptor, &bytes[size], bytes.size() - size);
    if (got < 0 && errno != EINTR) return system_failure("read", path);
    size += static_cast<size_t>(std::max<ssize_t>(got, 0));
    if (got != 0) continue;
    bytes.resize(size);
    return bytes;
  }
}

}  // namespace

Failure system_failure(std::string_view doing, const std::string& path) {
  const std::string why = std::generic_category().message(errno);
  return fail_with(ErrorCode::kUnavailable, printable(path), ": cannot ", doing, " it: ", why);
}

Result<std::string> read_file(const std::string& path) {
  if (path == "-") return read_all(STDIN_FILENO, "standard input");
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return system_failure("read", path);
  Result<std::string> bytes = read_all(descriptor, path);
  close(descriptor);
  return bytes;
}

Result<ByteSource> open_source(const std::string& path) {
  const SharedFile file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (file.descriptor() < 0 || fstat(file.descriptor(), &status) != 0)
    return system_failure("read", path);
  if (S_ISREG(status.st_mode)) return file.source(0, static_cast<size_t>(status.st_size));
  Spool spool;
  for (std::string piece(size_t{1} << 16U, '\0'); spool.size() <= kLargestFile;) {
    const ssize_t got = read(file.descriptor(), piece.data(), piece.size());
    if (got < 0 && errno != EINTR) return system_failure("read", path);
    REPRISE_TRY(at(spool.append({piece.data(), static_cast<size_t>(std::max<ssize_t>(got, 0))}),
                   printable(path)));
    if (got == 0) return spool.source(0, spool.size());
  }
  return too_large(path, kLargestFile);
}

Result<std::vector<ContentFile>> read_folder(const std::string& path) {
  std::vector<ContentFile> files;
  size_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(error)) {
      REPRISE_LET(std::string text, read_file(entry->path()));
      total += text.size();
      if (total > kLargestPack) return too_large(path, kLargestPack);
      files.push_back(
          {printable(entry->path().lexically_relative(path).native()), {std::move(text)}});
    }
  }
  if (error)
    return fail_with(ErrorCode::kUnavailable, printable(path),
                     ": cannot read the folder: ", error.message());
  std::ranges::sort(files, {}, &ContentFile::name);
  return files;
}

Result<Settings> read_settings(const std::string& path) {
  REPRISE_LET(const std::string text, read_file(path).map(normalise_text));
  Settings settings;
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos)
      return fail(printable(path), ": line ", number, ": expected NAME = VALUE");
    std::string name(trim(line.substr(0, equals)));
    std::ranges::replace(name, '_', '-');
    std::string_view value = trim(line.substr(equals + 1));
    if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"'))
      value = value.substr(1, value.size() - 2);
    settings[name].emplace_back(value);
  }
  return settings;
}

Result<OutputFile> OutputFile::open(const std::string& path, unsigned mode) {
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

Status write_folder(const std::string& folder, const std::vector<ContentFile>& files) {
  Outputs outputs;
  for (const ContentFile& file : files) {
    if (!is_plain_path(file.name))
      return fail(quote(file.name), " is not a plain path inside a folder");
    const fs::path path = fs::path(folder) / file.name;
    if (const Result<std::string> there = read_file(path); there && *there != file.text.data) {
      return fail(path.native(),
                  ": it exists and differs, and nothing was written; export to a new folder");
    }
    std::error_code reported_by_add;
    fs::create_directories(path.parent_path(), reported_by_add);
    REPRISE_TRY(outputs.add(path, file.text.data));
  }
  return outputs.commit();
}

Status write_file(const std::string& path, std::string_view bytes) {
  Outputs outputs;
  REPRISE_TRY(outputs.add(path, bytes));
  return outputs.commit();
}

}  // namespace reprise::cli
