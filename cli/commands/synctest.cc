// synctest.
#include "replay/analysis/synctest.h"

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "replay/analysis/room_bots.h"
#include "service/simulator/convert.h"

namespace reprise::cli {
namespace {

struct SynctestCommand : AppCommand {
  static constexpr Help kHelp = {"synctest", "Test that a game saves, rolls back and skips exactly",
                                 "synctest platformer --seeds 20"};

  std::string game;
  int64_t seed_count = 8;
  uint64_t first_seed = 1;
  std::optional<Tick> length;
  std::string setup;
  std::vector<std::string> bring;
  std::string output;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.number("--seeds", seed_count, 1, kMaxUint32, "How many games the bot plays [8]");
    flags.number("--seed", first_seed, 0, kMaxUint64, "The first seed [1]");
    flags.ticks("--ticks", length,
                "The length of each [the game's gap between keyframes; in a room, up to 3,600]",
                Tick{1}, Tick{10'000'000});
    declare_setup(flags, setup);
    flags.texts("--bring", bring, "FILE",
                "What a player brings to a room, as JSON; several take turns [from a bot's save]");
    flags.output(output, "FILE", "Where to write a failure's replay [GAME-desync.replay]");
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(const PackRef pack, app.library().pack(game));
    REPRISE_LET(const v1::Payload given,
                setup.empty() ? v1::Payload() : inline_or_file_payload(setup));
    REPRISE_LET(const std::string setup_bytes,
                at(bytes_from(pack->rules.setup_type(), given), setup));
    const Tick ticks = length.value_or(usual_synctest_ticks(pack->rules));
    REPRISE_LET(std::vector<std::string> brought, read_brought(pack->rules));
    int64_t commands = 0;
    // One thread, so that state hidden in a static shows the same way on every run.
    for (int64_t i = 0; i < seed_count; ++i) {
      const uint64_t seed = first_seed + static_cast<uint64_t>(i);
      if (bring.empty()) {
        REPRISE_LET(brought, from_bots(app, pack->rules, seed));
      }
      REPRISE_LET(std::optional<Desync> desync,
                  at(synctest(pack, setup_bytes, seed, ticks, brought, &commands), "seed ", seed));
      if (desync) return report(app, std::move(*desync)).map([] { return Exit::kRejected; });
    }
    Json json = Json::object();
    json.add("seeds", Json::number(seed_count));
    json.add("ticks", Json::string(cat(ticks.count)));
    json.add("commands", Json::string(cat(commands)));
    app.json()
        ? print_line(json)
        : say(game, ": ", counted(seed_count, "seed"), " of ", counted(ticks.count, "tick"),
              " agree when repeated, reloaded, rolled back, ",
              pack->rules.description().has_fast_path ? "advanced " : "", "and listened to",
              pack->rules.description().has_rooms ? ", and its rooms keep their deadlines" : "");
    if (commands == 0 && !app.json())
      say("No command was given, so `apply` was not tested. The game needs a `bot` that gives "
          "some.");
    return Exit::kDone;
  }

  [[nodiscard]] Result<std::vector<std::string>> read_brought(const Rules& rules) const {
    const Type* type = rules.description().brought;
    std::vector<std::string> brought;
    for (const std::string& argument : bring) {
      if (type == nullptr) return fail("--bring: the players of ", game, " bring nothing");
      REPRISE_LET(const std::string file, inline_or_file(argument));
      REPRISE_LET(const Json json, at(parse_json(normalise_text(file)), printable(argument)));
      REPRISE_TRY(at(json_to_bytes(*type, json), printable(argument)));
      brought.push_back(print_json(json));
    }
    return brought;
  }

  static Result<std::vector<std::string>> from_bots(const App& app, const Rules& rules,
                                                    uint64_t seed) {
    Result<std::vector<std::string>> brought = brought_by_bots(app.library(), rules, seed);
    if (!brought) brought.error().message += "; give --bring FILE, or that game's --plugin";
    return brought;
  }

  Status report(const App& app, Desync desync) const {
    const std::string path = output.empty() ? game + "-desync.replay" : output;
    REPRISE_TRY(write_file(path, std::exchange(desync.replay.data, {})));
    if (app.json()) {
      print_line(json_of(desync));
      return {};
    }
    const std::string trial =
        enum_word(display(kTypeOf<Trial>, {.number = static_cast<uint64_t>(desync.trial)}));
    say(game, ": the ", trial, " trial fails with seed ", desync.seed, " at tick ",
        desync.tick.count, ": ", likely_cause(desync.trial));
    Differences fields;
    put(desync.fields, fields);
    print_differences(fields, "straight", trial);
    say("  ", path, " holds the straight run, shrunk to ",
        counted(static_cast<int64_t>(desync.commands), "command"));
    return {};
  }
};

}  // namespace

void add_synctest_command(CommandTree& program) { program.add<SynctestCommand>(); }

}  // namespace reprise::cli
