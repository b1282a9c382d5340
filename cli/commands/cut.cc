// cut and repair.
#include "replay/analysis/cut.h"

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"

namespace reprise::cli {
namespace {

// Makes one replay from another.
struct ReplayEditCommand : AppCommand {
  std::string input;
  std::string output;

  [[nodiscard]] virtual Result<Cut> edit(const Replay& replay) = 0;
  // Says what the user would not expect of the result, once it is written.
  virtual void add_note(const Cut& /*made*/) const {}

  Result<Exit> run(App& app) final {
    REPRISE_LET(const std::string bytes, read_file(input));
    REPRISE_LET(const ReplayFile file, at(ReplayFile::open(bytes), input));
    const Budget budget = app.budget();
    REPRISE_LET(const Cut made, at(edit(Replay{file, app.library(), budget}), input));
    REPRISE_TRY(write_file(output, made.replay));
    add_note(made);
    Json json = Json::object();
    json.add("firstTick", Json::string(cat(made.from.count)));
    json.add("lastTick", Json::string(cat(made.to.count)));
    if (app.json()) print_line(json);
    if (!app.json())
      say(output, ": ticks ", made.from.count, " to ", made.to.count,
          file.end() ? "" : ", marked as repaired");
    return Exit::kDone;
  }
};

struct CutCommand : ReplayEditCommand {
  static constexpr Help kHelp = {"cut", "Make a replay of a stretch of another",
                                 "cut run.replay --from 6000 --to 6600 -o bug.replay"};

  std::optional<TickOrTime> from;
  std::optional<TickOrTime> to;
  TickRange asked;

  void add_flags(Flags& flags) override {
    flags.argument("REPLAY", input, "The replay");
    flags.tick_or_time("--from", from, "The first tick, or its time [the replay's]");
    flags.tick_or_time("--to", to, "The last tick, or its time [the replay's]");
    flags.output(output, "FILE", "Where to write it").required();
  }

  [[nodiscard]] Result<Cut> edit(const Replay& replay) override {
    REPRISE_TRY(replay.file.require_whole());
    REPRISE_LET(asked, ticks_between(replay, from, to));
    return cut(replay, asked.from.value_or(replay.file.first_tick()),
               asked.to.value_or(replay.file.last_tick()));
  }

  void add_note(const Cut& made) const override {
    if (asked.to && *asked.to != made.to)
      complain(
          "note: this stretch diverges from this build, so it runs on to the next recorded "
          "keyframe");
  }
};

struct RepairCommand : ReplayEditCommand {
  static constexpr Help kHelp = {"repair",
                                 "Keep the sound part of a damaged replay, marked as repaired",
                                 "repair crashed.replay -o mended.replay"};

  void add_flags(Flags& flags) override {
    flags.argument("REPLAY", input, "The damaged replay");
    flags.output(output, "FILE", "Where to write it").required();
  }

  [[nodiscard]] Result<Cut> edit(const Replay& replay) override { return repair(replay); }
};

}  // namespace

void add_cut_commands(CommandTree& program) {
  program.add<CutCommand>();
  program.add<RepairCommand>();
}

}  // namespace reprise::cli
