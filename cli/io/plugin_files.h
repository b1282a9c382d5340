// The files and folders that --plugin names, and which of them have been loaded.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "replay/rules/library.h"
#include "service/workers/node_pool.h"

namespace reprise::cli {

class PluginFiles {
 public:
  // What became of a file that was new or had changed.
  struct News {
    std::string path;
    Result<const Rules*> rules;  // An error names the path.
  };
  // Is given a library that holds one file's rules, to check and to keep.
  using Admit = std::function<Status(Library latecomer)>;

  // With `may_change`, native plug-ins are loaded from private copies. A library that is
  // overwritten while it is mapped crashes its process, and dlopen takes a path that it knows for
  // the same code.
  PluginFiles(std::vector<std::string> named, NodePool& workers, bool may_change)
      : named_(std::move(named)), workers_(workers), may_change_(may_change) {}

  // At start-up, when any bad file is an error.
  Status load_all(Library& library);

  // Every file that has been looked at, with folders spelled out.
  [[nodiscard]] std::vector<std::string> paths() const;

  // A file is tried once it is the same at two looks in a row, and then not until it changes. If
  // `at_once`, every file that is not loaded is tried now.
  std::vector<News> look_again(const Admit& admit, bool at_once);

  // Why a file that is still there was not loaded, if it is this game's. One that did not get as
  // far as naming its game may be any plug-in's.
  [[nodiscard]] std::optional<std::string> refusal(const Library& library,
                                                   std::string_view game) const;

 private:
  // What changes when a file is written or replaced: its device, inode, size and time of change.
  using Stamp = std::array<int64_t, 5>;

  struct Seen {
    Stamp stamp = {};
    bool is_tried = false;
    std::string error = {};  // The last that was told of.
    bool is_refused = false;
    std::string game = {};  // If it is known.
  };

  static Result<Stamp> stamp_of(const std::string& path);
  // Gives null if its very bytes are loaded already.
  Result<const Rules*> load_late(const std::string& path, Seen& seen, const Admit& admit);
  void note(const std::string& path, Result<const Rules*> outcome, std::vector<News>& news);

  std::vector<std::string> named_;
  NodePool& workers_;
  bool may_change_;
  std::map<std::string, Seen> seen_;
  std::set<std::string> loaded_;  // The hashes of the files.
};

}  // namespace reprise::cli
