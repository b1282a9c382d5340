#include "cli/commands/listing.h"

#include <deque>

#include "cli/io/moments.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"

namespace reprise::cli {
namespace {

// A replay's scores at the end of each tick that is asked for. Ticks come in order.
class ScoresByTick {
 public:
  explicit ScoresByTick(const Replay& replay) : replay_(replay) {}

  // Null once it cannot be played as it was recorded, since commands are listed all the same.
  const Json& at(Tick tick) {
    if (tick_ == tick || (tick_ && scores_.form == Json::Form::kNull)) return scores_;
    tick_ = tick;
    scores_ = play_to(tick).value_or(Json());
    return scores_;
  }

 private:
  Result<Json> play_to(Tick tick) {
    if (!playback_) {
      REPRISE_LET(playback_, Playback::seek(replay_, tick));
    }
    REPRISE_TRY(playback_->play_to(tick));
    if (playback_->fault()) return Json();
    return playback_->runner().scores().map(scores_json);
  }

  const Replay& replay_;
  std::optional<Playback> playback_;
  std::optional<Tick> tick_;
  Json scores_;
};

struct ListedRow {
  Tick tick;
  std::string text = {};
  Json json = {};  // In place of the text.
};

class ListPrinter {
 public:
  ListPrinter(const Listing& listing, const Replay& replay, bool json)
      : listing_(listing), replay_(replay), json_(json), scores_(replay) {}

  [[nodiscard]] ListedRow row_of(const Sighting& seen, std::string_view mark = "") const {
    if (!json_) return {seen.tick, cat(seen.tick.count, ' ', date_column(seen), mark, seen.text)};
    Json row = json_of(Moment{seen.tick, cat(mark, seen.text)});
    row.add("player", listing_.player.empty() ? Json() : Json::string(listing_.player));
    row.add("game", Json::string(replay_.file.header().start.game));
    row.add("seed", Json::string(cat(replay_.file.header().start.seed)));
    add_data(row, replay_, seen);
    return {.tick = seen.tick, .json = std::move(row)};
  }

  void print(ListedRow row) {
    if (json_) row.json.add("scores", scores_.at(row.tick));
    json_ ? print_line(row.json) : say(row.text);
  }

 private:
  [[nodiscard]] std::string date_column(const Sighting& seen) const {
    constexpr size_t kDateWidth = 25;
    if (!listing_.has_dates()) return "";
    const std::string date = date_text(date_of(replay_, seen.tick, seen.epoch));
    return date.empty() ? "" : padded(date, kDateWidth);
  }

  const Listing& listing_;
  const Replay& replay_;
  bool json_;
  ScoresByTick scores_;
};

}  // namespace

Status Listing::print(const Replay& replay, std::optional<Tick> tick, bool json) const {
  REPRISE_LET(const TickRange range, ticks_between(replay, from, to));
  const Tick first = std::max(range.from.value_or(tick.value_or(Tick{})), replay.file.first_tick());
  const Tick last = range.to.value_or(tick.value_or(kLastTick));
  ListPrinter rows(*this, replay, json);
  if (!field.empty()) {
    return list_history(replay, field, first, last,
                        [&](const Sighting& seen) { rows.print(rows.row_of(seen)); });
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
      has_events ? waiting.push_back(rows.row_of(seen, "> ")) : rows.print(rows.row_of(seen));
    }));
  }
  if (!has_events) return {};
  // A command comes after the events of its tick's step, and before those of later ticks.
  const auto print_commands_before = [&](Tick end) {
    for (; !waiting.empty() && waiting.front().tick < end; waiting.pop_front())
      rows.print(std::move(waiting.front()));
  };
  REPRISE_TRY((told ? list_told : list_events)(replay, first, last, [&](const Sighting& seen) {
    // Nearly all that seats are told is told by a command.
    print_commands_before(seen.tick + Tick{told ? 1 : 0});
    if (is_wanted(seen)) rows.print(rows.row_of(seen));
  }));
  print_commands_before(last + Tick{1});
  return {};
}

}  // namespace reprise::cli
