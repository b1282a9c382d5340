// Plays one player's history of one game again, and takes every measure of it.
#pragma once

#include <functional>

#include "cli/audit/signs/arrivals.h"
#include "cli/audit/signs/copies.h"
#include "cli/audit/signs/failures.h"
#include "cli/audit/signs/input.h"
#include "cli/audit/signs/luck.h"
#include "cli/audit/signs/rises.h"
#include "replay/file/playback.h"

namespace reprise::signs {

// One save of a history.
struct Entry {
  Bookmark place;           // With the time at which the server made it.
  bool is_commit = false;   // And that time is known.
  bool is_restore = false;  // Even to the same state.
  bool is_cut = false;
  int64_t unconnected_ms = 0;
  // The replay has it just after the entry's last action. The next entry may begin on that tick.
  std::string state_hash = {};
  bool is_dated = true;    // By a server, and not by a file.
  bool is_upload = false;  // The player chose its start too, as of a replay.
};

// All that is kept of a history once it has been played, but for its sheets.
struct Profile {
  Identity who;
  std::vector<Sign> signs = {};  // Those that need no other player.
  std::vector<Peak> peaks = {};
  std::vector<Failures> failures = {};
  bool is_in_dates = false;  // Some of the history is.
};
REPRISE_FIELDS(Profile, "What a history showed.", (1, who), (2, signs), (3, peaks), (4, failures),
               (5, is_in_dates));

class Profiler {
 public:
  // Sheets are of all dates, since an original may be older than they are.
  using KeepSheet = std::function<void(const Sheet& sheet)>;

  Profiler(std::string player, Dates dates, KeepSheet keep_sheet);

  // `entries` are the saves that the replay passes through, and end where it does.
  Status read(const Replay& replay, std::span<const Entry> entries);
  // Before the entry that it names, which gives it its ticks.
  void expect(FailedClaim claim) { expected_.push_back(std::move(claim)); }
  Profile finish() &&;

 private:
  // A run is play with no break in it: a restore begins another, as does an unrelated file.
  void begin_run(const Runner& runner, uint64_t first_hash);
  void end_run();
  Status follow(const Entry& entry, Playback& playback, Steps& steps);
  Status play_to(Tick last, const Entry& entry, Playback& playback, Steps& steps);
  void add_command(Tick tick, std::string_view command);
  void add_arrival(const Entry& entry);
  void add_expected();
  void add(const FailedClaim& claim);
  // In the entry that is being followed.
  [[nodiscard]] Bookmark place_of(Tick tick) const;

  Profile profile_;
  Dates dates_;
  KeepSheet keep_sheet_;
  GameInfo game_;
  int64_t epoch_ = 0;
  uint64_t last_hash_ = 0;
  std::optional<Bookmark> previous_;  // The entry before, in this run.
  Bookmark entry_;
  bool entry_is_dated_ = true;
  bool entry_is_unconnected_ = false;
  bool entry_has_commands_ = false;
  Tick first_tick_;
  Tick next_reading_;
  Tick cap_;  // At the last reading.
  std::deque<FailedClaim> expected_;

  Sheet sheet_;
  InputRate rate_;
  InputBeat beat_;
  Wakefulness wakefulness_;
  SlowMotion slow_motion_;
  Cuts cuts_;
  Unconnected unconnected_;
  Unattended unattended_;
  Rises rises_;
  LuckTest luck_;
  std::optional<Sign> foresight_;
};

}  // namespace reprise::signs
