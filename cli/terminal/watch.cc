// watch.
#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/replay_dates.h"
#include "cli/terminal/game_clock.h"
#include "cli/terminal/terminal.h"
#include "replay/file/playback.h"

namespace reprise::cli {
namespace {

constexpr std::string_view kWatchKeys =
    "p pause  . , step  + - speed  arrows seek  0-9 jump  : go to  q quit";

// Nowhere if nothing is typed.
Result<std::optional<Tick>> typed_place(const Replay& replay) {
  const std::string typed(trim(Terminal::prompt("go to tick or time: ").value_or("")));
  if (typed.empty()) return std::nullopt;
  REPRISE_LET(const TickOrTime place, parse_tick_or_time(typed));
  REPRISE_LET(const Tick tick, last_tick_by(replay, place));
  return tick;
}

// Where a key asks to go, if it is one that seeks.
Result<std::optional<Tick>> sought(char key, Tick now, const GameClock& clock,
                                   const Replay& replay) {
  const ReplayFile& file = replay.file;
  if (key >= '0' && key <= '9')
    return file.first_tick() +
           Tick{(file.last_tick() - file.first_tick()).count * (key - '0') / 10};
  switch (key) {
    case ',': return now - Tick{1};
    case 'a': return now - clock.seconds(5);
    case 'd': return now + clock.seconds(5);
    case 's': return now - clock.seconds(60);
    case 'w': return now + clock.seconds(60);
    case ':': return typed_place(replay);
    default: return std::nullopt;
  }
}

std::string status_of(const Playback& playback, const GameClock& clock, const Replay& replay) {
  const ReplayFile& file = replay.file;
  const Tick tick = playback.runner().tick();
  const std::optional<int64_t> time = date_of(replay, tick, playback.runner().envelope().epoch);
  return cat(' ', file.header().start.game, "  tick ", tick.count, " of ", file.last_tick().count,
             "  ", clock.status(), tick == file.last_tick() ? "  END" : "",
             file.end() ? "" : "  (the file is damaged)",
             playback.fault() ? cat("  DIVERGED by tick ", playback.fault()->tick.count) : "",
             time ? "  " + date_text(*time / 1000 * 1000) : "");
}

Status watch_replay(const Replay& replay) {
  const ReplayFile& file = replay.file;
  REPRISE_LET(Playback playback, Playback::seek(replay, file.first_tick()));
  REPRISE_LET(const std::unique_ptr<Terminal> terminal, Terminal::open());
  GameClock clock(playback.runner().info());
  std::string complaint;  // It stands until the next key.
  while (!Interrupts::raised()) {
    REPRISE_LET(const std::string picture, playback.runner().picture());
    Terminal::draw(picture, status_of(playback, clock, replay),
                   complaint.empty() ? kWatchKeys : complaint);
    for (const char key : Terminal::read_keys()) {
      if (key == 'q') return {};
      complaint.clear();
      if (key == ',') clock.pause();
      if (clock.take_key(key == ' ' ? 'p' : key)) continue;
      const Result<std::optional<Tick>> place =
          sought(key, playback.runner().tick(), clock, replay);
      if (!place) complaint = place.error().message;
      if (const std::optional<Tick> tick = place.value_or(std::nullopt)) {
        REPRISE_LET(playback,
                    Playback::seek(replay, std::clamp(*tick, file.first_tick(), file.last_tick())));
        clock.restart();
      }
    }
    REPRISE_TRY(playback.play_to(playback.runner().tick() + clock.due()));
  }
  return {};
}

struct WatchCommand : AppCommand {
  static constexpr Help kHelp = {"watch", "Watch a replay, with pause, step, speed and seek",
                                 "watch run.replay"};

  std::string path;

  void add_flags(Flags& flags) override { flags.argument("REPLAY", path, "The replay"); }

  Result<Exit> run(App& app) override {
    REPRISE_LET(const std::string bytes, read_file(path));
    REPRISE_LET(const ReplayFile file, at(ReplayFile::open(bytes), path));
    const Budget budget{.most_ticks = kLastTick};
    REPRISE_TRY(at(watch_replay({file, app.library(), budget}), path));
    return Exit::kDone;
  }
};

}  // namespace

void add_watch_command(CommandTree& program) { program.add<WatchCommand>(); }

}  // namespace reprise::cli
