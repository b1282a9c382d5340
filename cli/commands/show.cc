// show.
#include "cli/app_command.h"
#include "cli/commands/as_text.h"
#include "cli/commands/families.h"
#include "cli/commands/listing.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "replay/analysis/inspect.h"
#include "replay/rules/forms.h"
#include "service/simulator/convert.h"
#include "sim/kernel/schema/names.h"

namespace reprise::cli {
namespace {

// What the seat sees where the runner stands.
Status print_seat_view(const App& app, const Runner& runner, uint32_t seat) {
  const std::optional<RoomTerms>& room = runner.envelope().room;
  const GameDescription& game = runner.rules().description();
  if (!room) return fail("it is not a room's, and so has no seats");
  if (game.view == nullptr) return fail(game.info.name, " shows its seats nothing");
  if (seat == kSpectator && !game.room.spectators)
    return fail(game.info.name, " has no spectators");
  if (seat != kSpectator && !std::ranges::binary_search(room->seats, seat))
    return fail("nobody is in seat ", seat, " at tick ", runner.tick().count);
  REPRISE_LET(const RoomReading reading, runner.live().look({&seat, 1}));
  const std::string& view = reading.seats.front().view;
  if (app.json()) return bytes_to_json(*game.view, view).map(print_line);
  REPRISE_LET(const Telling telling, runner.pack()->content->seat_picture(view, {}));
  if (telling.text.empty()) return print_fields(*game.view, view);
  for (const std::string_view line : split_lines(telling.text)) say(line);
  return {};
}

Status show_summary(const App& app, const Replay& replay) {
  const ReplayFile& file = replay.file;
  const Header& header = file.header();
  REPRISE_LET(const Rules* rules, replay.rules());
  int64_t commands = 0;
  REPRISE_TRY(list_actions(replay, file.first_tick(), file.last_tick(),
                           [&](const Moment& /*action*/) { ++commands; }));
  const std::string detail =
      enum_word(display(kTypeOf<Detail>, {.number = static_cast<uint64_t>(header.detail)}));
  const std::string begins = date_text(date_of(app.library(), header.start));
  const std::string ends = date_text(end_date_of(replay));
  if (app.json()) {
    Json json = Json::object();
    REPRISE_LET(Json start, save_to_json(*rules, header.start));
    json.add("start", std::move(start));
    json.add("lastTick", Json::string(cat(file.last_tick().count)));
    json.add("commandCount", Json::string(cat(commands)));
    json.add("detail", Json::string(v1::Detail_Name(static_cast<v1::Detail>(header.detail))));
    json.add("build", Json::string(header.build));
    json.add("platform", Json::string(header.platform));
    json.add("embedsContent", Json::boolean(!header.content.empty()));
    json.add("end", file.end() ? json_of(*file.end()) : Json());
    json.add("startTime", Json::string(begins));
    json.add("endTime", Json::string(ends));
    print_line(json);
    return {};
  }
  const std::optional<RoomTerms>& room = header.start.room;
  const Tick ticks = file.last_tick() - file.first_tick();
  const int64_t millis = room ? ticks.count * 1000 / std::max(room->ticks_per_second, 1U)
                              : ticks_to_millis(rules->info(), ticks);
  say("a replay of ", header.start.game, ", rules ", header.start.rules_version, ", content ",
      header.start.content_hash, header.content.empty() ? "" : " (embedded)");
  say("  ticks ", file.first_tick().count, " to ", file.last_tick().count,
      millis > 0 ? cat(" (", format_duration(millis), ')') : "", ", ", counted(commands, "command"),
      ", detail ", detail);
  if (!begins.empty() && !ends.empty()) say("  from ", begins, " to ", ends);
  if (room) print_room_terms(*room, "  ");
  say("  recorded by ", header.build, " on ", header.platform,
      file.seal() ? ", sealed by " + file.seal()->key_id : "");
  if (!file.end()) return {};
  say("  it says that it ends in state ", file.end()->state_hash,
      file.end()->finished ? ", finished" : "", file.end()->repaired ? "; repaired" : "");
  Repeated<v1::Score> scores;
  put(file.end()->scores, scores);
  print_scores(scores);
  return {};
}

struct ShowCommand : AppCommand {
  static constexpr Help kHelp = {"show", "Look into a save or a replay",
                                 "show run.replay --field 'bank[copper-ore]' --to 600"};

  std::string path;
  std::optional<TickOrTime> tick;
  bool draws_picture = false;
  Listing listing;
  std::optional<uint64_t> seat;
  bool as_text = false;

  void add_flags(Flags& flags) override {
    flags.argument("FILE", path, "A save or a replay");
    flags.tick_or_time("--tick", tick, "The state at this tick, or time");
    flags.toggle("--picture", draws_picture, "Draw the state");
    flags.toggle("--commands", listing.commands, "List the commands");
    flags.toggle("--events", listing.events, "List the events");
    flags.text("--field", listing.field, "PATH", "List each change at or under this path");
    flags.toggle("--text", as_text, "All that was recorded, in a stable form for `git diff`");
    flags.toggle("--told", listing.told, "List what a room's seats were told")
        .excludes("--events")
        .excludes("--field");
    Flag& seat_flag = flags.number("--seat", seat, 0, kMaxUint32,
                                   "What this seat of a room sees; 0 is a spectator");
    for (const char* other : {"--picture", "--commands", "--events", "--field", "--text", "--told"})
      seat_flag.excludes(other);
    flags.tick_or_time("--from", listing.from, "The first tick or time to list");
    flags.tick_or_time("--to", listing.to, "The last tick or time to list");
    flags.toggle("--dates", listing.dates, "List the date after each tick");
    flags.text("--player", listing.player, "NAME", "Whose it is, for the rows of --json");
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(std::string bytes, read_file(path));
    REPRISE_TRY(at(show_file(app, std::move(bytes)), path));
    return Exit::kDone;
  }

  Status show_file(const App& app, std::string bytes) const {
    if (is_replay(bytes)) return show_replay(app, bytes);
    REPRISE_LET(const v1::Payload payload, payload_of(std::move(bytes)));
    if (as_text && !app.json() && print_save_without_rules(app.library(), payload)) return {};
    REPRISE_LET(Save save, save_from(app.library(), payload));
    if (listing.any() || (tick && (tick->time || tick->tick != save.tick))) {
      return fail("it is a save at tick ", save.tick.count,
                  "; only a replay has other ticks, commands and events");
    }
    REPRISE_LET(const Rules* rules, app.library().rules(save.game, save.rules_version));
    if (!save.state) return fail("the save holds no state; it is cut short, or is only a claim");
    return show_save(app, *rules, std::move(save), nullptr);
  }

  Status show_replay(const App& app, std::string_view bytes) const {
    REPRISE_LET(const ReplayFile file, ReplayFile::open(bytes));
    const Budget budget = app.budget();
    const Replay replay{file, app.library(), budget};
    REPRISE_LET(const TickRange only, ticks_between(replay, std::nullopt, tick));
    if (as_text) {
      REPRISE_TRY(print_replay(replay));
    } else if (listing.any()) {
      REPRISE_TRY(listing.print(replay, only.to, app.json()));
    } else if (listing.from || listing.to) {
      return fail("--from and --to go with --commands, --events, --told or --field");
    } else if (tick || draws_picture || seat) {
      REPRISE_TRY(show_tick(app, replay, only.to.value_or(file.last_tick())));
    } else {
      REPRISE_TRY(show_summary(app, replay));
    }
    return file.require_whole();
  }

  Status show_save(const App& app, const Rules& rules, Save save, const PackRef& known_pack) const {
    if (draws_picture || seat) {
      const Budget budget;
      REPRISE_LET(PackRef pack, known_pack ? known_pack : app.library().pack_of(save));
      REPRISE_LET(const Runner runner, Runner::open(std::move(pack), save, budget));
      if (seat) return print_seat_view(app, runner, static_cast<uint32_t>(*seat));
      REPRISE_LET(const std::string picture, runner.picture());
      for (const std::string_view line : split_lines(picture)) say(line);
      return {};
    }
    return app.json() ? save_to_json(rules, save).map(print_line) : print_save(rules, save);
  }

  Status show_tick(const App& app, const Replay& replay, Tick wanted) const {
    REPRISE_LET(const Playback playback, Playback::seek(replay, wanted));
    if (playback.fault())
      complain(cat("note: this build has diverged from the recording by tick ",
                   playback.fault()->tick.count, "; this is its own state"));
    const Runner& runner = playback.runner();
    REPRISE_LET(Save save, runner.snapshot());
    return show_save(app, runner.rules(), std::move(save), runner.pack());
  }
};

}  // namespace

void add_show_command(CommandTree& program) { program.add<ShowCommand>(); }

}  // namespace reprise::cli
