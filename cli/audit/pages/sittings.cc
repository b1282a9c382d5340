#include "cli/audit/pages/sittings.h"

#include <algorithm>

#include "cli/audit/pages/words.h"
#include "cli/io/print.h"
#include "replay/run/clock.h"

namespace reprise::cli::pages {
namespace {

std::string counters_words(uint64_t first, uint64_t last) {
  return first == last ? cat("Counter ", first, '.') : cat("Counters ", first, " to ", last, '.');
}

}  // namespace

void DeviceUse::add(TimeSpan sitting) {
  constexpr size_t kMostSpans = 300;
  ++sittings;
  played_ms += sitting.to - sitting.from;
  spans.insert(std::ranges::upper_bound(spans, sitting.from, {}, &TimeSpan::from), sitting);
  while (spans.size() > kMostSpans) {
    joined_gap = std::max(2 * joined_gap, kLongestPauseMs);
    std::vector<TimeSpan> joined;
    for (const TimeSpan& span : spans) {
      if (joined.empty() || span.from - joined.back().to > joined_gap) joined.push_back(span);
      joined.back().to = std::max(joined.back().to, span.to);
    }
    spans = std::move(joined);
  }
}

void Sittings::add(const HistoryPage& page, Tick first_tick, const GameInfo& info) {
  file_ = page.file;
  if (!file_.empty()) kept_failures_.clear();
  for (const v1::FailedClaim& claim : page.failed_claims) kept_failures_.insert(claim.counter());
  Tick tick = first_tick;
  for (const v1::HistoryEntry& entry : page.entries) {
    const Tick before = std::exchange(tick, Tick{entry.tick()});
    add_entry(entry, ticks_to_millis(info, std::max(tick - before, Tick{0})));
  }
}

std::vector<DeviceUse> Sittings::finish() {
  end();
  return std::move(devices_);
}

void Sittings::add_entry(const v1::HistoryEntry& entry, int64_t run_ms) {
  const int64_t time = millis_of(entry.time());
  switch (entry.change()) {
    case v1::HISTORY_CHANGE_CREATED:
      return timeline_.add({Happening::kStart, time, "Began a new game"});
    case v1::HISTORY_CHANGE_IMPORTED:
      return timeline_.add({Happening::kStart,
                            time,
                            "Moved in with a save from another program",
                            {"What that save held has never been checked."}});
    case v1::HISTORY_CHANGE_RESTORED:
      end();
      return timeline_.add(
          {Happening::kRestore,
           time,
           cat("Put back to how things were at counter ", entry.restored_counter()),
           {attribution_words(entry.writer(), "", entry.reason()),
            "What came after that save was undone, purchases too."}});
    case v1::HISTORY_CHANGE_MOVED: return;  // The replay tells of the patch.
    default: return add_play(entry, time, run_ms);
  }
}

void Sittings::add_play(const v1::HistoryEntry& entry, int64_t time, int64_t run_ms) {
  const bool is_commit = entry.change() != v1::HISTORY_CHANGE_CAUGHT_UP;
  const int64_t played_ms = is_commit ? run_ms : 0;
  if (!open_ || !file_.empty() || entry.writer() != open_->device ||
      time - played_ms - open_->span.to > kLongestPauseMs ||
      timeline_.period().holds(time) != timeline_.period().holds(open_->span.to)) {
    end();
    open_ = Sitting{entry.writer(), file_, {time, time}, run_ms - played_ms, entry.counter()};
  }
  Sitting& sitting = *open_;
  // A commit arrives once its play is over, and the slices of a long log all arrive at once.
  sitting.played_ms += played_ms;
  const int64_t earliest = last_ && file_.empty() ? last_->span.to : 0;
  sitting.span.from = std::min(sitting.span.from, std::max(time - sitting.played_ms, earliest));
  sitting.span.to = std::max(sitting.span.to, time);
  sitting.last_counter = entry.counter();
  if (is_commit) ++sitting.commits;
  sitting.unconnected_ms.add(millis_of(entry.unconnected()), time);
  if (entry.verdict() == v1::VERDICT_AHEAD_OF_CLOCK) sitting.cuts.add(1, time);
  const bool failed =
      entry.verdict() == v1::VERDICT_MISMATCH || entry.verdict() == v1::VERDICT_ILLEGAL_COMMAND;
  if (failed && !kept_failures_.contains(entry.counter())) sitting.unkept_failures.add(1, time);
}

void Sittings::tell_of_gap(const Sitting& before, Sitting& sitting) {
  const int64_t start = sitting.span.from;
  if (sitting.device != before.device) {
    timeline_.add(
        {Happening::kDevice, start,
         cat("Changed from ", in_quotes(before.device), " to ", in_quotes(sitting.device))});
  }
  const int64_t away_ms = start - before.span.to;
  if (away_ms <= kLongestPauseMs) return;
  std::string words = cat("Back after ", length_words(away_ms), " away");
  if (const int64_t run_ms = sitting.caught_up_ms; run_ms > 0) {
    words += cat(". The game ran on for ",
                 away_ms - run_ms < 60'000 ? "all of it" : length_words(run_ms) + " of it");
  }
  if (away_ms >= 2 * kDayMs) {
    timeline_.add({.kind = Happening::kAway, .time = start, .headline = words, .length = away_ms});
  } else {
    sitting.details.push_back(words + '.');
  }
}

void Sittings::end() {
  if (!open_) return;
  // Files need not be all that a player has played.
  if (last_ && open_->file.empty()) tell_of_gap(*last_, *open_);
  last_ = std::exchange(open_, std::nullopt);
  Sitting& sitting = *last_;
  tell_of_trouble(sitting);
  const TimeSpan period = timeline_.period();
  if (sitting.span.to < period.from || sitting.span.from > period.to) return;
  const TimeSpan span{std::max(sitting.span.from, period.from),
                      std::min(sitting.span.to, period.to)};
  const int64_t length = span.to - span.from;
  use_of(sitting.device).add(span);
  sitting.details.push_back(sitting.file.empty()
                                ? counters_words(sitting.first_counter, sitting.last_counter)
                                : cat("From ", in_quotes(sitting.file), '.'));
  const std::string played = length == 0 ? "Played" : "Played for " + length_words(length);
  timeline_.add({.kind = Happening::kSitting,
                 .time = span.from,
                 .headline = cat(sitting.commits == 0 ? "Opened the game" : played,
                                 sitting.device.empty() ? "" : " on " + in_quotes(sitting.device)),
                 .details = {join(sitting.details, " ")},
                 .length = length});
}

void Sittings::tell_of_trouble(const Sitting& sitting) {
  if (const Tally& late = sitting.unconnected_ms; late.total > 0) {
    timeline_.add({.kind = Happening::kUnconnected,
                   .time = late.first_time,
                   .headline = length_words(late.total) + " of play arrived late",
                   .details = {"Play with no connection arrives like this. It has been checked."},
                   .length = late.total});
  }
  if (const Tally& cuts = sitting.cuts; cuts.total > 0) {
    timeline_.add({Happening::kCut,
                   cuts.first_time,
                   counted(cuts.total, "save") + " claimed more time than had passed",
                   {"The extra time was cut off, and earned nothing."}});
  }
  if (const Tally& failures = sitting.unkept_failures; failures.total > 0) {
    timeline_.add(
        {Happening::kFailedClaim,
         failures.first_time,
         counted(failures.total, "save") + " did not follow from the play",
         {"The details are no longer kept, so a fault in the game cannot be ruled out."}});
  }
}

DeviceUse& Sittings::use_of(const std::string& device) {
  constexpr size_t kMostDevices = 8;
  const std::string name = device.empty() ? "" : in_quotes(device);
  if (const auto known = std::ranges::find(devices_, name, &DeviceUse::name);
      known != devices_.end())
    return *known;
  if (devices_.size() <= kMostDevices)
    devices_.push_back({devices_.size() < kMostDevices ? name : "other devices"});
  return devices_.back();
}

}  // namespace reprise::cli::pages
