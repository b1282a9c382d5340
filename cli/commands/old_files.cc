#include "cli/commands/old_files.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "cli/io/files.h"
#include "service/rpc/crypto.h"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMostOldFiles = 1'000'000;
constexpr int kDeepestOldFolder = 16;

// The name less its extension, which "St. O'Neil" does not have.
std::string player_of(const fs::path& file) {
  const std::string extension = file.extension();
  const bool has_one = extension.size() > 1 &&
                       std::all_of(extension.begin() + 1, extension.end(), absl::ascii_isalnum);
  return has_one ? file.stem() : file.filename();
}

// "ada" for "ada (2)", "ada copy", "ada - Copy" and "ada.json", which is what "ada.json.bak" gives.
std::string_view less_marks_of_copy(std::string_view player) {
  const size_t digits = player.find_last_not_of("0123456789() ");
  const std::string_view words = player.substr(0, digits + 1);
  for (const std::string_view mark : {" - Copy", " copy", ".json", ".json~"}) {
    if (words.ends_with(mark)) return words.substr(0, words.size() - mark.size());
  }
  const size_t bracket = player.rfind('(');
  const bool is_numbered =
      player.ends_with(')') && bracket != std::string_view::npos && bracket >= words.size();
  return is_numbered ? trim(player.substr(0, bracket)) : player;
}

class OldFileFinder {
 public:
  // `depth` is 0 for a path that the user named.
  Status add(const fs::path& path, int depth) {
    const bool is_named = depth == 0;
    std::error_code error;
    // A player's name may begin with a dot, but so do those of a system's own files.
    const bool is_hidden = !is_named && path.filename().native().starts_with('.');
    if (fs::is_directory(is_named ? fs::status(path, error) : fs::symlink_status(path, error))) {
      return is_hidden ? pass_over(path, "a hidden folder") : add_folder(path, depth);
    }
    if (!fs::exists(path, error))
      return fail_with(ErrorCode::kUnavailable, printable(path.native()),
                       ": there is no such file or folder");
    const bool is_regular = fs::is_regular_file(path, error);
    if (!is_named && !is_regular) return pass_over(path, "not a file");
    if (is_regular &&
        !seen_.insert(fs::canonical(path.parent_path() / ".", error) / path.filename()).second)
      return {};
    // A pipe can be read only once.
    const std::string bytes =
        is_regular && !is_sqlite_file(path) ? read_file(path).value_or("") : "";
    if (is_hidden && !looks_like_json(bytes) &&
        (path.extension() != ".json" || path.filename().native().starts_with("._")))
      return pass_over(path, "hidden, and not JSON");
    add_save(path, bytes);
    return {};
  }

  std::vector<OldFile> finish() && {
    for (size_t i = 0; i < files_.size(); ++i) {
      OldFile& file = files_[i];
      if (!file.is_save || !file.fault) continue;
      // Of copies whose original is missing, the first stands for it.
      const size_t original = by_player_.emplace(less_marks_of_copy(file.player), i).first->second;
      if (original != i) refuse_copy(file, original);
    }
    for (const auto& [bytes, twins] : by_bytes_) compare(twins);
    return std::move(files_);
  }

 private:
  // Files with the same bytes.
  struct Twins {
    std::vector<size_t> all;
    std::optional<size_t> owner;  // The one whose player the save itself names.
  };

  Status pass_over(const fs::path& path, std::string_view why) {
    files_.push_back({.path = path, .note = cat("passed over, as it is ", why), .is_save = false});
    return {};
  }

  Status add_folder(const fs::path& folder, int depth) {
    if (depth > kDeepestOldFolder) {
      return fail_with(ErrorCode::kTooLarge, printable(folder.native()), ": it is more than ",
                       kDeepestOldFolder, " folders deep");
    }
    std::error_code error;
    std::set<fs::path> entries;
    for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator();
         it.increment(error)) {
      if (++listed_ > kMostOldFiles) {
        return fail_with(ErrorCode::kTooLarge, printable(folder.native()),
                         ": one import takes at most ", with_commas(kMostOldFiles),
                         " files and folders; import them in parts");
      }
      entries.insert(it->path());
    }
    if (error)
      return fail_with(ErrorCode::kUnavailable, printable(folder.native()), ": ", error.message());
    for (const fs::path& entry : entries) REPRISE_TRY(add(entry, depth + 1));
    return {};
  }

  void add_save(const fs::path& path, std::string_view bytes) {
    const size_t index = files_.size();
    OldFile& file = files_.emplace_back(OldFile{path, player_of(path)});
    if (!is_utf8(file.player)) {
      file.fault = fail("its name is not UTF-8");
    } else if (is_sqlite_file(path)) {
      file.fault = fail("it is a database, which must be the only PATH");
    } else if (const auto [first, is_new] = by_player_.emplace(file.player, index); !is_new) {
      file.fault = fail_with(ErrorCode::kExists, "the save of ", quote(file.player), " is ",
                             printable(files_[first->second].path));
    } else if (!bytes.empty()) {
      Twins& twins = by_bytes_[digest({bytes})];
      twins.all.push_back(index);
      if (!twins.owner && bytes.find(cat('"', file.player, '"')) != std::string_view::npos)
        twins.owner = index;
    }
  }

  void refuse_copy(OldFile& file, size_t original) {
    file.fault =
        fail_with(ErrorCode::kExists, "it seems to be a copy of ", printable(files_[original].path),
                  "; if it is another player's, import it by itself");
  }

  // Saves that name nobody may be alike and still be different players'.
  void compare(const Twins& twins) {
    const size_t original = twins.owner.value_or(twins.all.front());
    for (const size_t index : twins.all) {
      OldFile& file = files_[index];
      if (index == original || !file.fault || !files_[original].fault) continue;
      if (twins.owner) refuse_copy(file, original);
      if (!twins.owner)
        file.note = cat("it has the same bytes as ", printable(files_[original].path));
    }
  }

  std::vector<OldFile> files_;
  int64_t listed_ = 0;
  std::set<fs::path> seen_;
  std::map<std::string, size_t> by_player_;
  std::map<std::string, Twins> by_bytes_;  // By their digest.
};

}  // namespace

Result<std::vector<OldFile>> find_old_files(const std::vector<std::string>& paths) {
  OldFileFinder finder;
  for (const std::string& path : paths) REPRISE_TRY(finder.add(path, 0));
  return std::move(finder).finish();
}

}  // namespace reprise::cli
