// A clip is as much of a sign's passage as a page can carry, as a replay of its own.
#pragma once

#include <optional>
#include <string>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/signs/sign.h"
#include "replay/analysis/cut.h"

namespace reprise::cli::pages {

struct Clip {
  Cut cut;
  bool is_whole = false;  // It has all of the passage.
  // Of the page that it was cut from.
  std::string file;
  uint64_t first_counter = 0;
};

// A replay cannot span pages, so it takes the first page that has the most of the passage.
class ClipFinder {
 public:
  explicit ClipFinder(signs::Passage passage) : passage_(std::move(passage)) {}

  // Pages come oldest first.
  void offer(const HistoryPage& page, const Replay& replay);
  [[nodiscard]] const Result<Clip>& clip() const { return clip_; }

 private:
  signs::Passage passage_;
  bool is_inside_ = false;
  Tick longest_{-1};
  Result<Clip> clip_ = fail("it is not in the history that could be read");
};

// For the template. `name` is that of the download, and needs no quoting.
Json clip_values(const App& app, const Clip& clip, const std::string& player,
                 const std::string& name, const GameInfo& game);

}  // namespace reprise::cli::pages
