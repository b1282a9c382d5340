#include "cli/io/replay_dates.h"

#include <algorithm>
#include <vector>

#include "cli/io/print.h"

namespace reprise::cli {
namespace {

// Ticks a second, or 0 with no clock. It is the same under every version of a game's rules.
Result<int64_t> rate_of(const Library& library, const Save& save) {
  if (save.room) return save.room->ticks_per_second;
  REPRISE_LET(const Rules* rules, library.rules(save.game, save.rules_version));
  return rules->info().clock == Clock::kNone ? 0 : rules->info().ticks_per_second;
}

std::optional<int64_t> date_from(Timestamp epoch, Tick tick, int64_t rate) {
  if (epoch.millis() == 0 || rate == 0) return std::nullopt;
  return epoch.millis() + (std::clamp(tick, Tick{0}, kLastTick).count * 1000 / rate);
}

// The ticks under one epoch. A tick on which the epoch moves is in two eras, and has a date in
// each.
struct Era {
  Timestamp epoch;
  Tick first;
  Tick last;
};

// Those that have dates.
Result<std::vector<Era>> eras_of(const ReplayFile& file) {
  std::vector<Era> eras = {{file.header().start.epoch, file.first_tick(), file.last_tick()}};
  REPRISE_LET(Steps steps, Steps::from(file));
  while (!steps.done()) {
    if (const Step& step = steps.get(); step.is == Step::Is::kEpochMove) {
      eras.back().last = step.tick;
      eras.push_back({std::get<EpochMove>(*step.record).epoch, step.tick, file.last_tick()});
    }
    REPRISE_TRY(steps.next());
  }
  std::erase_if(eras, [](const Era& era) { return era.epoch.millis() == 0; });
  return eras;
}

// Where a time falls: on a tick, or else after it and before the next.
struct TickAtTime {
  Tick tick;
  bool is_after = false;
};

Result<TickAtTime> locate(const Replay& replay, const TickOrTime& when) {
  if (!when.time) return TickAtTime{when.tick};
  const Save& start = replay.file.header().start;
  REPRISE_LET(const int64_t rate, rate_of(replay.library, start));
  if (rate == 0) return fail(start.game, " has no clock, and so no dates; give a tick");
  REPRISE_LET(const std::vector<Era> eras, eras_of(replay.file));
  if (eras.empty())
    return fail("it has no dates: its game began in 1970, as with no --clock; give a tick");
  const auto begins = date_from(eras.front().epoch, eras.front().first, rate);
  const auto ends = date_from(eras.back().epoch, eras.back().last, rate);
  if (when.time < begins || when.time > ends) {
    return fail("the replay runs from ", date_text(begins), " to ", date_text(ends), ", and ",
                date_text(when.time), " is outside it");
  }
  const Era& era = *std::find_if(eras.rbegin(), eras.rend(), [&](const Era& one) {
    return date_from(one.epoch, one.first, rate) <= when.time;
  });
  // A tick's date is rounded down, and must lead back to it.
  const Tick tick{(saturating_mul(*when.time - era.epoch.millis() + 1, rate) - 1) / 1000};
  if (tick >= era.last) return TickAtTime{era.last};
  return TickAtTime{tick, date_from(era.epoch, tick, rate) < when.time};
}

}  // namespace

std::optional<int64_t> date_of(const Library& library, const Save& save) {
  return date_from(save.epoch, save.tick, rate_of(library, save).value_or(0));
}

std::optional<int64_t> date_of(const Replay& replay, Tick tick, Timestamp epoch) {
  return date_from(epoch, tick, rate_of(replay.library, replay.file.header().start).value_or(0));
}

std::optional<int64_t> end_date_of(const Replay& replay) {
  const ReplayFile& file = replay.file;
  std::optional<size_t> offset = file.keyframe_before(file.last_tick());
  if (!offset || !file.end()) return std::nullopt;
  const Result<Record> record = file.take_record(*offset);
  const Keyframe* last = record ? std::get_if<Keyframe>(&*record) : nullptr;
  return last == nullptr ? std::nullopt : date_of(replay, file.last_tick(), last->save.epoch);
}

std::string date_text(std::optional<int64_t> time) {
  return time ? format_timestamp(Timestamp::from_millis(*time)) : "";
}

Result<Tick> last_tick_by(const Replay& replay, const TickOrTime& when) {
  return locate(replay, when).map(&TickAtTime::tick);
}

Result<TickRange> ticks_between(const Replay& replay, const std::optional<TickOrTime>& from,
                                const std::optional<TickOrTime>& to) {
  if (from && to && to->time && from->time > to->time) return fail("--to is before --from");
  TickRange range;
  if (from) {
    REPRISE_LET(const TickAtTime found, locate(replay, *from));
    range.from = found.tick + Tick{found.is_after ? 1 : 0};
  }
  if (to) {
    REPRISE_LET(range.to, last_tick_by(replay, *to));
  }
  const Result<const Rules*> rules = replay.rules();
  if (((from && from->time) || (to && to->time)) && !replay.file.header().start.room && rules &&
      (*rules)->info().clock == Clock::kRealTime)
    complain("note: this game's clock stops while nobody plays, so its dates may be early");
  return range;
}

}  // namespace reprise::cli
