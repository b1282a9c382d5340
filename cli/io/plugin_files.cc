#include "cli/io/plugin_files.h"

#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "cli/io/files.h"
#include "cli/io/plugins.h"
#include "service/rpc/crypto.h"
#include "service/store/sql.h"

namespace reprise::cli {
namespace {

constexpr size_t kMostPluginsInFolder = 1024;

bool is_plugin_folder(const std::string& path) {
  std::error_code reported_on_reading;
  return std::filesystem::is_directory(path, reported_on_reading);
}

// A file itself, or a folder's plug-ins in the order of their names. A hidden file is left out,
// since that is how editors and rsync name one that they are writing. So is a project's test.
Result<std::vector<std::string>> plugins_at(const std::string& named) {
  if (!is_plugin_folder(named)) return std::vector{named};
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(named, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name.ends_with(".test.js") || name.ends_with(".test.mjs"))
      continue;
    if (name.ends_with(".so") || is_script(name)) paths.push_back(entry->path());
  }
  if (error)
    return fail_with(ErrorCode::kUnavailable, "cannot read ", printable(named), ": ",
                     error.message());
  if (paths.size() > kMostPluginsInFolder) {
    return fail_with(ErrorCode::kTooLarge, printable(named), ": it holds more than ",
                     kMostPluginsInFolder, " plug-ins");
  }
  std::ranges::sort(paths);
  return paths;
}

// dlopen does not check this, and dies of SIGBUS. A linker puts the section table last.
bool is_cut_short_library(std::string_view file) {
  ElfW(Ehdr) header;
  if (!file.starts_with(ELFMAG)) return false;
  if (file.size() < sizeof header) return true;
  std::memcpy(&header, file.data(), sizeof header);
  const auto ends_past = [&](uint64_t offset, uint64_t size) {
    return offset > file.size() || size > file.size() - offset;
  };
  ElfW(Phdr) segment;
  if (header.e_phentsize != sizeof segment)
    return false;  // Another platform's, as dlopen will say.
  if (ends_past(header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize) ||
      ends_past(header.e_phoff, header.e_phnum * sizeof segment))
    return true;
  // A copier may set the size first, and leave zeros where it has yet to write.
  if (header.e_shnum > 0 && file.find_first_not_of('\0', header.e_shoff) == std::string_view::npos)
    return true;
  for (size_t i = 0; i < header.e_phnum; ++i) {
    std::memcpy(&segment, file.substr(header.e_phoff + (i * sizeof segment)).data(),
                sizeof segment);
    if (ends_past(segment.p_offset, segment.p_filesz)) return true;
  }
  return false;
}

Result<std::string> read_plugin(const std::string& path) {
  REPRISE_LET(std::string file, read_file(path));
  if (is_cut_short_library(file))
    return fail(printable(path), ": it is cut short, or is still being written");
  return file;
}

// The copy has a path that was never used before, and is gone once it has been loaded.
Status add_plugin_copy(Library& library, NodePool& workers, const std::string& path,
                       std::string_view file) {
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "reprise-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr)
    return fail_with(ErrorCode::kUnavailable, printable(path), ": cannot copy it under TMPDIR");
  const std::string copy = std::filesystem::path(folder) / std::filesystem::path(path).filename();
  const Status added =
      write_file(copy, file).and_then([&] { return add_plugin(library, workers, copy); });
  std::filesystem::remove_all(folder, error);
  return added.map_error([&](const Error& cause) {
    std::string message = cause.message;
    replace_all(message, printable(copy), printable(path));
    return Error{cause.code, message};
  });
}

}  // namespace

Result<PluginFiles::Stamp> PluginFiles::stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return system_failure("read", path);
  // Reading a pipe would wait for ever.
  if (!S_ISREG(status.st_mode)) return fail(printable(path), ": it is not a plain file");
  return Stamp{static_cast<int64_t>(status.st_dev), static_cast<int64_t>(status.st_ino),
               status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::vector<std::string> PluginFiles::paths() const {
  std::vector<std::string> found;
  found.reserve(seen_.size());
  for (const auto& [path, seen] : seen_) found.push_back(path);
  return found;
}

Status PluginFiles::load_all(Library& library) {
  for (const std::string& named : named_) {
    REPRISE_LET(const std::vector<std::string> paths, plugins_at(named));
    for (const std::string& path : paths) {
      REPRISE_LET(const Stamp stamp, stamp_of(path));
      REPRISE_LET(const std::string file, read_plugin(path));
      seen_[path] = {stamp, true};
      // A folder may hold one build under two names, such as a link to the latest.
      if (!loaded_.insert(file_hash(file)).second && path != named) continue;
      // A copy does not load if it needs a library beside it, or if TMPDIR is mounted noexec.
      if (may_change_ && !is_script(path) && add_plugin_copy(library, workers_, path, file))
        continue;
      REPRISE_TRY(add_plugin(library, workers_, path));
    }
  }
  return {};
}

Result<const Rules*> PluginFiles::load_late(const std::string& path, Seen& seen,
                                            const Admit& admit) {
  REPRISE_LET(const std::string file, read_plugin(path));
  if (stamp_of(path).value_or(Stamp{}) != seen.stamp)
    return fail(printable(path), ": it is still being written");
  const std::string hash = file_hash(file);
  if (loaded_.contains(hash)) return nullptr;
  Library latecomer;
  REPRISE_TRY(is_script(path) ? add_plugin(latecomer, workers_, path)
                              : add_plugin_copy(latecomer, workers_, path, file));
  const Rules* rules = latecomer.games().front();
  seen.game = rules->info().name;
  REPRISE_TRY(at(admit(std::move(latecomer)), printable(path)));
  loaded_.insert(hash);
  return rules;
}

void PluginFiles::note(const std::string& path, Result<const Rules*> outcome,
                       std::vector<News>& news) {
  const std::string error = outcome ? "" : outcome.error().message;
  const bool is_told = std::exchange(seen_[path].error, error) == error;
  if (outcome ? *outcome != nullptr : !is_told) news.push_back({path, std::move(outcome)});
}

std::vector<PluginFiles::News> PluginFiles::look_again(const Admit& admit, bool at_once) {
  std::vector<News> news;
  std::set<std::string> present(named_.begin(), named_.end());
  for (const std::string& named : named_) {
    const Result<std::vector<std::string>> paths = plugins_at(named);
    if (!paths) note(named, Failure(paths.error()), news);
    for (const std::string& path : paths.value_or(std::vector<std::string>())) {
      present.insert(path);
      const Result<Stamp> stamp = stamp_of(path);
      if (!stamp) {
        seen_[path].is_refused = false;
        note(path, Failure(stamp.error()), news);
        continue;
      }
      Seen& seen = seen_[path];
      const bool has_changed = seen.stamp != *stamp;
      if (has_changed || at_once) seen = {*stamp};
      if (seen.is_tried || (has_changed && !at_once)) continue;
      Result<const Rules*> outcome = load_late(path, seen, admit);
      seen.is_tried = !is_store_failure(outcome);
      seen.is_refused = !outcome;
      note(path, std::move(outcome), news);
    }
  }
  std::erase_if(seen_, [&](const auto& one) { return !present.contains(one.first); });
  return news;
}

std::optional<std::string> PluginFiles::refusal(const Library& library,
                                                std::string_view game) const {
  const Result<const Rules*> rules = library.rules(game);
  const bool is_plugin = !rules || !library.is_built_in(**rules);
  for (const auto& [path, seen] : seen_) {
    if (seen.is_refused && (seen.game.empty() ? is_plugin : seen.game == game)) return seen.error;
  }
  return std::nullopt;
}

}  // namespace reprise::cli
