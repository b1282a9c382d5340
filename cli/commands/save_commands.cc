// The commands that read and make saves.
#include "cli/app_command.h"
#include "cli/commands/claim_clock.h"
#include "cli/commands/families.h"
#include "cli/commands/verdict.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "replay/rules/forms.h"
#include "service/simulator/convert.h"
#include "sim/kernel/base/hash.h"

namespace reprise::cli {
namespace {

// A call whose reply holds a save, and perhaps a replay.
struct SaveCommand : CallCommand {
  std::string output;
  RecordingFlags recording;

  template <class Request>
  Status begin_request(Request& request, const std::string& save) const {
    REPRISE_LET(*request.mutable_save(), read_payload(save));
    request.set_reply_form(v1::PAYLOAD_FORM_DATA);
    recording.ask_in(request);
    return {};
  }

  // Writes the save and the replay, and with --json prints the reply.
  template <class Response>
  Status write_results(const App& app, Response& reply, Outputs outputs = {}) const {
    REPRISE_TRY(add_save(outputs, output, app.library(), reply.save().data()));
    if constexpr (requires { reply.replay(); }) {
      REPRISE_TRY(outputs.add(recording.path, reply.replay()));
      reply.clear_replay();
    }
    REPRISE_TRY(outputs.commit());
    if (!app.json()) return {};
    REPRISE_LET(const Rules* rules, rules_of(app.library(), reply.save()));
    return print_reply(reply, {{"save", &rules->save_type()},
                               {"log", &rules->log_type()},
                               {"recap", rules->description().recap}});
  }
};

// A save names its own pack, so --content alone does not move it to another.
void warn_of_unused_content(const App& app, const v1::Payload& save) {
  const Result<Save> read = save_from(app.library(), save);
  if (!read || app.options.content.empty()) return;
  const auto given = app.library().added_packs();
  if (std::ranges::find(given, read->content_hash,
                        [](const PackRef& pack) { return pack->hash; }) == given.end()) {
    complain(
        "note: this save is under the built-in content, not --content; `reprise upgrade` moves it");
  }
}

struct NewCommand : SaveCommand {
  static constexpr Help kHelp = {"new", "Start a game", "new idle --seed 7 -o hero.save"};

  std::string game;
  uint64_t seed = 0;
  std::string setup;
  std::optional<int64_t> epoch_ms;
  uint64_t rules_version = 0;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.number("--seed", seed, 0, kMaxUint64, "The seed of its dice").required();
    declare_setup(flags, setup);
    flags.time("--clock", epoch_ms,
               "The time of tick 0: RFC 3339, or `now` [1970-01-01T00:00:00Z]");
    declare_rules_version(flags, rules_version);
    flags.output(output, "SAVE", "Where to write it; a name that ends in .json gets JSON")
        .required();
  }

  Result<Exit> run(App& app) override {
    v1::NewSaveRequest request;
    request.set_game(game);
    request.set_seed(seed);
    request.set_rules_version(static_cast<uint32_t>(rules_version));
    set_millis(*request.mutable_now(), epoch_ms.value_or(0));
    request.set_reply_form(v1::PAYLOAD_FORM_DATA);
    if (!setup.empty()) {
      REPRISE_LET(*request.mutable_setup(), inline_or_file_payload(setup));
    }
    REPRISE_LET(auto reply, app.call<v1::NewSaveResponse>(request, {{"setup", setup}}));
    REPRISE_TRY(write_results(app, reply));
    if (!app.json()) say(output, ": a new game of ", game, ", state ", reply.state_hash());
    return Exit::kDone;
  }
};

struct RunCommand : SaveCommand {
  static constexpr Help kHelp = {
      "run", "Play a save on, with no clock and no cap",
      "run hero.save --ticks 36000 --bot 1 -o later.save --log played.jsonl"};

  std::string save;
  int64_t ticks = 0;
  std::optional<uint64_t> bot_seed;
  std::string commands;
  std::string applied_log;
  bool plain = false;

  void add_flags(Flags& flags) override {
    flags.argument("SAVE", save, "The save to play from");
    flags.number("--ticks", ticks, 0, kLastTick.count, "How many to run").required();
    flags.number("--bot", bot_seed, 0, kMaxUint64, "Let the game's bot play, with this seed")
        .excludes("--commands");
    flags.text("--commands", commands, "LOG", R"(JSON Lines of {"tick": N, "command": {...}})");
    flags.output(output, "SAVE", "Write the save that results");
    flags.text("--log", applied_log, "LOG", "Write the commands that were applied");
    recording.declare(flags);
    declare_plain(flags, plain);
  }

  Result<Exit> run(App& app) override {
    app.sim.most_ticks = common.max_ticks.value_or(kLastTick);
    v1::SimulateRequest request;
    REPRISE_TRY(begin_request(request, save));
    REPRISE_LET(*request.mutable_log(), read_log(commands));
    if (bot_seed) request.set_bot_seed(*bot_seed);
    request.set_ticks(ticks);
    request.set_return_log(!applied_log.empty());
    request.set_plain(plain);
    REPRISE_LET(auto reply,
                app.call<v1::SimulateResponse>(request, {{"save", save}, {"log", commands}}));
    warn_of_unused_content(app, reply.save());
    if (reply.has_refusal()) return report_refusal(app, reply);
    Outputs outputs;
    REPRISE_TRY(add_log(app, outputs, reply));
    REPRISE_TRY(write_results(app, reply, std::move(outputs)));
    if (reply.left_count() > 0)
      complain(cat("note: not applied, being stamped after the last tick: ",
                   counted(static_cast<int64_t>(reply.left_count()), "command")));
    if (app.json()) return Exit::kDone;
    say("ran ", counted(ticks, "tick"), " and ",
        counted(static_cast<int64_t>(reply.applied_count()), "command"), ": tick ", reply.tick(),
        reply.finished() ? ", finished" : "", ", state ", reply.state_hash());
    print_scores(reply.scores());
    return Exit::kDone;
  }

  Result<Exit> report_refusal(const App& app, v1::SimulateResponse& reply) const {
    REPRISE_LET(const Rules* rules, rules_of(app.library(), reply.save()));
    reply.clear_replay();
    if (app.json())
      REPRISE_TRY(print_reply(reply, {{"save", &rules->save_type()}, {"log", &rules->log_type()}}));
    complain(cat(commands, ": illegal ", describe(reply.refusal()), ". Nothing was written."));
    return Exit::kRejected;
  }

  Status add_log(const App& app, Outputs& outputs, const v1::SimulateResponse& reply) const {
    if (applied_log.empty()) return {};
    REPRISE_LET(const Rules* rules, rules_of(app.library(), reply.save()));
    REPRISE_LET(const CommandLog log, log_from(*rules, reply.log()));
    REPRISE_LET(const std::string lines, log_to_json_lines(*rules, log));
    return outputs.add(applied_log, lines);
  }
};

struct VerifyCommand : SaveCommand {
  static constexpr Help kHelp = {"verify", "Judge a claimed save by playing its log again",
                                 "verify hero.save later.save --commands played.jsonl --now now"};

  std::string save;
  std::string claim;
  std::string commands;
  bool no_clock = false;
  std::optional<int64_t> now_ms;
  std::optional<int64_t> tolerance_ms;
  bool plain = false;

  void add_flags(Flags& flags) override {
    flags.argument("SAVE", save, "The trusted save");
    flags.argument("CLAIM", claim, R"(The player's save, or {"tick": N, "stateHash": "..."})");
    flags.text("--commands", commands, "LOG", "What the player did in between");
    flags.toggle("--no-clock", no_clock, "Let the claim be of any time, even the future")
        .excludes("--now")
        .excludes("--tolerance");
    flags.time("--now", now_ms,
               "When it arrived, which also tests the cap: RFC 3339, or "
               "`now` [it need only not be in the future]");
    flags.length("--tolerance", tolerance_ms, "How far the claim may run past that time [5s]");
    flags.output(output, "SAVE", "Write the true save, whatever the verdict");
    recording.declare(flags);
    declare_plain(flags, plain);
  }

  Result<Exit> run(App& app) override {
    v1::VerifySaveRequest request;
    REPRISE_TRY(begin_request(request, save));
    REPRISE_LET(std::string claimed, inline_or_file(claim));
    REPRISE_LET(*request.mutable_claim(), at(payload_of(std::move(claimed)), claim));
    REPRISE_LET(*request.mutable_log(), read_log(commands));
    request.set_plain(plain);
    if (now_ms) {
      set_millis(*request.mutable_now(), *now_ms);
      if (tolerance_ms) set_millis(*request.mutable_tolerance(), *tolerance_ms);
    } else if (no_clock) {
      leave_clock_untested(request);
    } else {
      bound_by_present(request, tolerance_ms.value_or(kDefaultToleranceMs));
    }
    REPRISE_LET(auto reply, app.call<v1::VerifySaveResponse>(
                                request, {{"save", save}, {"claim", claim}, {"log", commands}}));
    if (!now_ms) reply.clear_now();
    // The same files give the same reply whenever they are verified, unless the clock decided it.
    if (!now_ms && reply.verdict() != v1::VERDICT_AHEAD_OF_CLOCK)
      reply.set_allowed_tick(kLastTick.count);
    REPRISE_TRY(write_results(app, reply));
    constexpr std::string_view kUntested = "the cap was not tested; --now tests it";
    const bool is_noted = !now_ms && !no_clock;
    if (app.json() && is_noted) complain(cat("note: ", kUntested));
    if (!app.json()) {
      print_verdict(reply);
      print_scores(reply.scores());
      if (is_noted) say("  ", kUntested);
    }
    return reply.verdict() == v1::VERDICT_ACCEPTED ? Exit::kDone : Exit::kRejected;
  }
};

struct OfflineCommand : SaveCommand {
  static constexpr Help kHelp = {"offline",
                                 "Catch a save up on time away, as far as its cap allows",
                                 "offline hero.save --for 8h -o morning.save"};

  std::string save;
  std::optional<int64_t> away_ms;
  std::optional<int64_t> now_ms;
  bool plain = false;

  void add_flags(Flags& flags) override {
    flags.argument("SAVE", save, "The trusted save");
    flags.length("--for", away_ms, "The time away, such as 8h or 1d12h").excludes("--now");
    flags.time("--now", now_ms, "The time of return: RFC 3339, or `now`");
    flags.output(output, "SAVE", "Write the save that results");
    recording.declare(flags);
    declare_plain(flags, plain);
  }

  Result<Exit> run(App& app) override {
    if (!now_ms && !away_ms)
      return fail("say how long the player was away, with --now TIME or --for 8h");
    v1::AdvanceOfflineRequest request;
    REPRISE_TRY(begin_request(request, save));
    if (now_ms) set_millis(*request.mutable_now(), *now_ms);
    if (away_ms) set_millis(*request.mutable_away(), *away_ms);
    request.set_plain(plain);
    REPRISE_LET(auto reply, app.call<v1::AdvanceOfflineResponse>(request, {{"save", save}}));
    warn_of_unused_content(app, reply.save());
    REPRISE_TRY(write_results(app, reply));
    if (app.json()) return Exit::kDone;
    print_text(reply.recap_text());
    say("caught up ", counted(reply.ticks(), "tick"), ": tick ", reply.tick(), ", state ",
        reply.state_hash());
    return Exit::kDone;
  }
};

struct UpgradeCommand : SaveCommand {
  static constexpr Help kHelp = {
      "upgrade", "Move a save to other content, or to the newest rules",
      "upgrade hero.save --content old-pack --content new-pack -o hero.save"};

  std::string save;
  std::string content_hash;
  uint64_t rules_version = 0;

  void add_flags(Flags& flags) override {
    flags.argument("SAVE", save,
                   "The save; its own pack must be built in, or given with --content");
    flags.text("--hash", content_hash, "HASH",
               "The pack to move to [the last given with --content, or the built-in one]");
    declare_rules_version(flags, rules_version);
    flags.output(output, "SAVE",
                 "Write the upgraded save; without this, only say what would change");
    recording.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::UpgradeSaveRequest request;
    REPRISE_TRY(begin_request(request, save));
    request.set_content_hash(content_hash);
    request.set_rules_version(static_cast<uint32_t>(rules_version));
    REPRISE_LET(auto reply, app.call<v1::UpgradeSaveResponse>(request, {{"save", save}}));
    REPRISE_TRY(write_results(app, reply));
    if (app.json()) return Exit::kDone;
    const bool has_new_rules = reply.old_rules_version() != reply.rules_version();
    if (has_new_rules) say("rules ", reply.old_rules_version(), " become ", reply.rules_version());
    if (reply.content_hash() != reply.old_content_hash()) {
      say("content ", reply.old_content_hash(), " becomes ", reply.content_hash());
    } else if (!has_new_rules) {
      say("content ", reply.content_hash(), " is the one asked for already");
    }
    print_differences(reply.changes(), "was", "now");
    if (output.empty()) say("Nothing was written; -o writes the upgraded save.");
    return Exit::kDone;
  }
};

struct ImportCommand : SaveCommand {
  static constexpr Help kHelp = {"import", "Convert a save of the program that a game first ran on",
                                 "import old-save.json -o hero.save"};

  std::string file;
  std::string game;
  std::optional<uint64_t> seed;
  uint64_t rules_version = 0;

  void add_flags(Flags& flags) override {
    flags.argument("FILE", file, "The other program's save");
    flags.text("--game", game, "GAME", "Whose save it is [the one game that imports]");
    flags.number("--seed", seed, 0, kMaxUint64,
                 "The seed of its dice from here on [a hash of what the file holds]");
    declare_rules_version(flags, rules_version);
    flags.output(output, "SAVE", "Where to write it").required();
  }

  Result<Exit> run(App& app) override {
    v1::ImportSaveRequest request;
    request.set_game(game);
    request.set_rules_version(static_cast<uint32_t>(rules_version));
    REPRISE_LET(*request.mutable_file(), read_file(file));
    REPRISE_LET(const uint64_t chosen,
                seed ? Result<uint64_t>(*seed) : seed_from_file(app, request));
    request.set_seed(chosen);
    REPRISE_LET(auto reply, app.call<v1::ImportSaveResponse>(request, {{"", file}}));
    REPRISE_TRY(write_results(app, reply));
    if (app.json()) return Exit::kDone;
    say(output, ": imported", reply.notes().empty() ? " whole" : "");
    for (const std::string& note : reply.notes()) say("  ", note);
    return Exit::kDone;
  }

  // A hash of what the file holds, so that however it is spelt it gives the same save.
  Result<uint64_t> seed_from_file(App& app, v1::ImportSaveRequest request) const {
    request.set_seed(0);
    REPRISE_LET(const auto reply, app.call<v1::ImportSaveResponse>(request, {{"", file}}));
    REPRISE_LET(const Save save, decode<Save>(reply.save().data()));
    const uint64_t hash = hash_bytes(
        cat(save.epoch.millis(), ' ', save.tick.count, ' ', save.state.value_or(Bytes{}).data));
    const Result<const Rules*> rules = app.library().rules(save.game, save.rules_version);
    return rules ? hash >> (64 - (*rules)->info().seed_bits) : hash;
  }
};

}  // namespace

void add_save_commands(CommandTree& program) {
  program.add<NewCommand>();
  program.add<RunCommand>();
  program.add<VerifyCommand>();
  program.add<OfflineCommand>();
  program.add<UpgradeCommand>();
  program.add<ImportCommand>();
}

}  // namespace reprise::cli
