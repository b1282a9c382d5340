// A history's entries, told as sittings of play, the devices that they were on, and the gaps.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/pages/timeline.h"

namespace reprise::cli::pages {

struct DeviceUse {
  std::string name;  // As it is shown. A file's play has none.
  int64_t sittings = 0;
  int64_t played_ms = 0;
  std::vector<TimeSpan> spans = {};  // In order. Where there are many, near ones are joined.
  int64_t joined_gap = 0;

  void add(TimeSpan sitting);
};

class Sittings {
 public:
  explicit Sittings(Timeline& timeline) : timeline_(timeline) {}

  // Pages come oldest first. `first_tick` is that of the page's replay.
  void add(const HistoryPage& page, Tick first_tick, const GameInfo& info);
  // Ends the last sitting, and gives the devices that were used in the timeline's period.
  std::vector<DeviceUse> finish();

 private:
  struct Tally {
    int64_t total = 0;
    int64_t first_time = 0;

    void add(int64_t amount, int64_t time) {
      if (total == 0) first_time = time;
      total += amount;
    }
  };

  struct Sitting {
    std::string device;
    std::string file;
    TimeSpan span;
    int64_t caught_up_ms = 0;  // Of the time away before it.
    uint64_t first_counter = 0;
    uint64_t last_counter = 0;
    int64_t commits = 0;
    int64_t played_ms = 0;
    std::vector<std::string> details = {};
    Tally unconnected_ms = {};
    Tally cuts = {};
    Tally unkept_failures = {};
  };

  void add_entry(const v1::HistoryEntry& entry, int64_t run_ms);
  void add_play(const v1::HistoryEntry& entry, int64_t time, int64_t run_ms);
  void end();
  void tell_of_gap(const Sitting& before, Sitting& sitting);
  void tell_of_trouble(const Sitting& sitting);
  DeviceUse& use_of(const std::string& device);

  Timeline& timeline_;
  std::optional<Sitting> open_;
  std::optional<Sitting> last_;  // That has ended.
  std::vector<DeviceUse> devices_;
  std::set<uint64_t> kept_failures_;  // Counters of the failed claims that have rows of their own.
  std::string file_;                  // Of the page in hand.
};

}  // namespace reprise::cli::pages
