// The plain values that a game and the engine exchange. The layouts of those with no field list are
// part of the plug-in interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/content/content.h"
#include "sim/kernel/schema/catalog.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

enum class Clock : uint8_t {
  kNone,      // A tick is a turn.
  kRealTime,  // Ticks follow the wall clock while someone plays.
  kAlwaysOn,  // They go on while nobody does, and are caught up.
};

struct GameInfo {
  const char* name = "";
  const char* summary = "";
  uint32_t rules_version = 1;
  Clock clock = Clock::kNone;
  uint32_t ticks_per_second = 0;
  uint32_t keyframe_ticks = 3600;  // How far apart a replay's keyframes are.
  const char* keys = "";           // One line on the keys of `reprise play`.
  uint32_t seed_bits = 64;         // A wider seed is refused.
};

enum class Listening : uint8_t {
  kNone,
  kNotable,  // Only the rare events that a recap tells of. The fast path still runs.
  kAll,
};

struct Slice {
  const char* data = nullptr;
  size_t size = 0;

  static constexpr Slice of(std::string_view text) { return {text.data(), text.size()}; }
  [[nodiscard]] constexpr std::string_view view() const { return {data, size}; }
};

// A roll of the dice, as a game reports it. Before the roll, the outcome that favours the player
// had at most `ways` chances in `of`.
struct Chance {
  Slice kind;
  uint32_t ways = 0;
  uint32_t of = 1;
  bool lucky = false;
};

struct Output {
  void* user = nullptr;
  void (*append)(void* user, Slice bytes) = nullptr;

  static Output into(std::string& text) {
    return {&text, [](void* target, Slice bytes) {
              static_cast<std::string*>(target)->append(bytes.view());
            }};
  }
  void write(std::string_view bytes) const { append(user, Slice::of(bytes)); }
};

struct FileSlice {
  Slice name;
  Slice data;
};

inline std::vector<ContentFile> files_of(std::span<const FileSlice> slices) {
  std::vector<ContentFile> files;
  for (const FileSlice& file : slices)
    files.push_back({std::string(file.name.view()), {std::string(file.data.view())}});
  return files;
}

struct Fighter {
  int32_t attack = 0;
  int32_t strength = 0;
  int32_t defence = 0;
  int32_t swing_ticks = 0;
  int32_t max_hp = 0;
};
REPRISE_FIELDS(Fighter, "One side of a bout. Every figure is from 1 to 1,000,000,000.", (1, attack),
               (2, strength), (3, defence), (4, swing_ticks, "Ticks from one swing to the next."),
               (5, max_hp));

enum class ScorePeriod : uint8_t { kUnspecified, kDay, kWeek, kSeason };
REPRISE_ENUM(ScorePeriod, "How often a score's board starts again, if ever.", kUnspecified, kDay,
             kWeek, kSeason);

struct ScoreRanking {
  ScorePeriod period = ScorePeriod::kUnspecified;
  bool lowest_first = false;
  int64_t attempt = 0;
  uint32_t season = 0;
  bool total = false;

  bool operator==(const ScoreRanking&) const = default;
};
REPRISE_FIELDS(ScoreRanking, "How a board treats a score.", (1, period), (2, lowest_first),
               (3, attempt, "When it changes, the score was earned anew."),
               (4, season, "The version of the rules. The engine sets it."),
               (5, total, "Of a room's result: a board adds them up, and does not keep the best."));

struct Score {
  std::string name;
  int64_t value = 0;
  std::optional<ScoreRanking> ranking = {};

  bool operator==(const Score&) const = default;
};
REPRISE_FIELDS(Score, "A figure that a board could rank by.", (1, name), (2, value), (3, ranking));

struct Scores {
  std::vector<Score> scores;
};
REPRISE_FIELDS(Scores, "A save's scores.", (1, scores));

struct LoadReport {
  std::vector<Problem> problems;
  Catalog catalog;
  uint64_t hash = 0;
  std::vector<Problem> unread = {};
};
REPRISE_FIELDS(LoadReport, "What loading a pack found.", (1, problems), (2, catalog), (3, hash),
               (4, unread));

struct ImportReport {
  Tick tick;
  int64_t time_ms = 0;
  std::vector<std::string> notes;
};
REPRISE_FIELDS(ImportReport, "What importing a save found.", (1, tick), (2, time_ms), (3, notes));

// A folder of the user's own pictures and sounds, which may be empty.
struct Assets {
  void* user = nullptr;
  void (*read)(void* user, Slice path, Output bytes) = nullptr;

  // Empty if there is no such file.
  [[nodiscard]] std::string file(std::string_view path) const {
    std::string bytes;
    if (read != nullptr) read(user, Slice::of(path), Output::into(bytes));
    return bytes;
  }
};

struct Shortcut {
  std::string key;
  std::string line;
};
REPRISE_FIELDS(Shortcut, "A menu's answer, and the line that it stands for.", (1, key), (2, line));

struct Telling {
  std::string text;
  std::vector<Shortcut> shortcuts;
  std::string music;
  std::vector<std::string> sounds;
  bool autosave = false;
  bool keeps_shortcuts = false;
};
REPRISE_FIELDS(Telling, "What a game played in typed lines has to say.", (1, text),
               (2, shortcuts, "They hold until the next telling."),
               (3, music, "A file among the assets, to loop from now on."),
               (4, sounds, "Files among the assets, to play in order."), (5, autosave),
               (6, keeps_shortcuts, "It is an aside, after which the last menu still holds."));

}  // namespace reprise
