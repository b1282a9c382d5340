#include "cli/commands/listing.h"

#include <deque>

#include "cli/io/moments.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"

namespace reprise::cli {
namespace {

struct ListedRow {
  Tick tick;
  std::string text = {};
  Json json = {};  // In place of the text.

  void print() const { text.empty() ? print_line(json) : say(text); }
};

ListedRow row_of(const Replay& replay, const Sighting& seen, std::string_view mark, bool json) {
  constexpr size_t kDateWidth = 25;
  if (!json) {
    const std::string date = date_text(date_of(replay, seen.tick, seen.epoch));
    return {seen.tick, cat(seen.tick.count, ' ', date.empty() ? "" : padded(date, kDateWidth), mark,
                           seen.text)};
  }
  Json row = json_of(Moment{seen.tick, cat(mark, seen.text)});
  row.add("game", Json::string(replay.file.header().start.game));
  row.add("seed", Json::string(cat(replay.file.header().start.seed)));
  add_data(row, replay, seen);
  return {.tick = seen.tick, .json = std::move(row)};
}

}  // namespace

Status Listing::print(const Replay& replay, std::optional<Tick> tick, bool json) const {
  REPRISE_LET(const TickRange range, ticks_between(replay, from, to));
  const Tick first = std::max(range.from.value_or(tick.value_or(Tick{})), replay.file.first_tick());
  const Tick last = range.to.value_or(tick.value_or(kLastTick));
  if (!field.empty()) {
    return list_history(replay, field, first, last,
                        [&](const Sighting& seen) { row_of(replay, seen, "", json).print(); });
  }
  // A tick on which the epoch moves may be only partly within the times.
  const auto is_wanted = [&](const Sighting& seen) {
    const std::optional<int64_t> time = date_of(replay, seen.tick, seen.epoch);
    return !(from && from->time > time) && !(to && to->time && to->time < time);
  };
  const bool has_events = events || told;
  std::deque<ListedRow> waiting;
  if (commands) {
    REPRISE_TRY(list_actions(replay, first, last, [&](const Sighting& seen) {
      if (!is_wanted(seen)) return;
      has_events ? waiting.push_back(row_of(replay, seen, "> ", json))
                 : row_of(replay, seen, "", json).print();
    }));
  }
  if (!has_events) return {};
  // A command comes after the events of its tick's step, and before those of later ticks.
  const auto print_commands_before = [&](Tick end) {
    for (; !waiting.empty() && waiting.front().tick < end; waiting.pop_front())
      waiting.front().print();
  };
  REPRISE_TRY((told ? list_told : list_events)(replay, first, last, [&](const Sighting& seen) {
    // Nearly all that seats are told is told by a command.
    print_commands_before(seen.tick + Tick{told ? 1 : 0});
    if (is_wanted(seen)) row_of(replay, seen, "", json).print();
  }));
  print_commands_before(last + Tick{1});
  return {};
}

}  // namespace reprise::cli
