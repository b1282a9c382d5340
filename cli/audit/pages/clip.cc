#include "cli/audit/pages/clip.h"

#include <algorithm>
#include <filesystem>

#include "cli/audit/pages/findings.h"
#include "cli/audit/pages/words.h"
#include "cli/commands/register_calls.h"
#include "cli/io/print.h"
#include "replay/run/clock.h"

namespace reprise::cli::pages {
namespace {

// An hour of an action game, and six of the idle game.
constexpr Tick kLongestClip{216'000};
constexpr Tick kShortestClip{600};
constexpr size_t kMostClipBytes = size_t{4} << 20U;

bool page_holds(const HistoryPage& page, const signs::Bookmark& place) {
  if (!page.file.empty()) return page.file == place.file;
  return page.entries.begin()->counter() <= place.counter &&
         place.counter <= page.entries.rbegin()->counter();
}

// It ends sooner if it would be too large.
Result<Cut> cut_to_fit(const Replay& replay, Tick from, Tick to) {
  for (;; to = from + Tick{(to - from).count / 2}) {
    REPRISE_LET(Cut made, cut(replay, from, to));
    if (made.replay.size() <= kMostClipBytes) return made;
    if (to == from) return fail("it is too large for a page");
  }
}

// What is someone else's comes after `--`, where it cannot be taken for a flag.
std::vector<std::string> export_commands(const App& app, const Clip& clip,
                                         const std::string& player, const std::string& name) {
  const std::string flags = game_flag_words(app);
  std::vector<std::string> commands;
  std::string source = clip.file;
  if (source.empty()) {
    source = "history/" + history_file_name(clip.first_counter);
    commands.push_back(cat("reprise register history -o history ", source_words(app), flags, " -- ",
                           shell_word(player)));
  } else if (std::error_code absent; !std::filesystem::exists(source, absent)) {
    return {};  // It is a line of a manifest.
  }
  commands.push_back(cat("reprise cut --from ", clip.cut.from.count, " --to ", clip.cut.to.count,
                         " -o ", name, flags, " -- ", shell_word(source)));
  return commands;
}

}  // namespace

void ClipFinder::offer(const HistoryPage& page, const Replay& replay) {
  const bool has_start = page_holds(page, passage_.from);
  const bool has_end = page_holds(page, passage_.to);
  if (!is_inside_ && !has_start && !has_end) return;
  is_inside_ = !has_end;
  const Tick first = replay.file.first_tick();
  const Tick last = replay.file.last_tick();
  const Tick start = has_start ? std::clamp(passage_.from.tick, first, last) : first;
  const Tick end = has_end ? std::clamp(passage_.to.tick, start, last) : last;
  const Tick length = std::min(end - start, kLongestClip);
  if (length <= longest_) return;

  // A cut begins after the commands of its first tick, and a moment needs what led up to it.
  const Tick lead = std::max(kShortestClip - length, Tick{1});
  Result<Cut> made = cut_to_fit(replay, std::max(start - lead, first), start + length);
  if (!made) {
    if (!clip_) clip_ = Failure(made.error());
    return;
  }
  longest_ = length;
  const bool is_whole = has_end && start == passage_.from.tick && passage_.to.tick <= made->to;
  clip_ = Clip{std::move(*made), is_whole, page.file, page.entries.begin()->counter()};
}

Json clip_values(const App& app, const Clip& clip, const std::string& player,
                 const std::string& name, const GameInfo& game) {
  const Tick ticks = clip.cut.to - clip.cut.from;
  Json json = text_values(
      {{"name", name},
       {"data", to_base64(clip.cut.replay)},
       {"length", game.clock == Clock::kNone ? counted(ticks.count, "turn")
                                             : length_words(ticks_to_millis(game, ticks))},
       {"ticks", cat(with_commas(clip.cut.from.count), " to ", with_commas(clip.cut.to.count))}});
  json.add("isWhole", Json::boolean(clip.is_whole));
  const std::vector<std::string> commands = export_commands(app, clip, player, name);
  json.add("anyCommand", Json::boolean(!commands.empty()));
  json.add("commands", text_list(commands));
  return json;
}

}  // namespace reprise::cli::pages
