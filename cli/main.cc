// The commands and their flags.
#include <iostream>

#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/flags.h"
#include "cli/games/idle/dealings_flags.h"

namespace reprise::cli {
namespace {

class Program {
 public:
  Program() {
    app_.set_version_flag("--version", versions());
    app_.footer(
        "Exit codes: 0 done, accepted or identical; 1 rejected, diverged or different; 2 could not "
        "judge.\n"
        "`reprise COMMAND --help` gives a command's flags and an example.");
    app_.require_subcommand(0, 1);
    add_save_commands();
    add_ring_commands();
    add_replay_commands();
    add_bulk_commands();
    add_content_commands();
    add_service_commands();
    add_register_commands(
        *app_.add_subcommand("register", "Call the register, on a store or through a server")
             ->group(group_)
             ->require_subcommand(1));
    DealingsFlags(app_, o_, group_, [this](auto&&... given) { return add(given...); }).add_all();
    add_terminal_commands();
  }

  int main(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
      if (chosen_ == serve) add_settings(*app_.get_subcommand("serve"), o_.config);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      const std::vector<CLI::App*> named = app_.get_subcommands();
      const std::vector<std::string> extras = app_.remaining(true);
      std::cerr << "reprise: "
                << (extras.empty() ? printable(error.what())
                                   : cat(quote(extras[0]), " is not a ",
                                         named.empty() ? "command" : "flag or an argument here"))
                << "\nSee `reprise " << (named.empty() ? "" : named[0]->get_name() + " ")
                << "--help`.\n";
      return static_cast<int>(Exit::kFailed);
    }
    if (chosen_ != nullptr) return execute(*chosen_, o_);
    if (app_.got_subcommand("completion")) {
      std::cout << completion_script(app_);
      return static_cast<int>(Exit::kDone);
    }
    std::cerr << app_.help();
    return static_cast<int>(Exit::kFailed);
  }

 private:
  Flags add(CLI::App& parent, const char* name, Command& command, const char* summary,
            const char* example) {
    CLI::App& app = *parent.add_subcommand(name, summary)->group(group_);
    app.footer(cat("Example:\n  reprise ", example));
    app.callback([this, &command] { chosen_ = &command; });
    Flags flags(app, o_);
    flags.common();
    return flags;
  }
  Flags add(const char* name, Command& command, const char* summary, const char* example) {
    return add(app_, name, command, summary, example);
  }

  void add_save_commands() {
    group_ = "Saves";
    Flags fresh = add("new", new_save, "Start a game", "new idle --seed 7 -o hero.save");
    fresh.needs("GAME", o_.game, "One of `reprise games`");
    fresh.number("--seed", o_.seed, 0, kMaxUint64, "The seed of its dice")->required();
    fresh.text("--setup", o_.setup, "FILE", "The game's Setup, as JSON");
    fresh.time("--clock", "The time of tick 0: RFC 3339, or `now` [1970-01-01T00:00:00Z]");
    fresh.rules_version();
    fresh.output("SAVE", "Where to write it; a name that ends in .json gets JSON")->required();
    fresh.remote();

    Flags running = add("run", run, "Play a save on, with no clock and no cap",
                        "run hero.save --ticks 36000 --bot 1 -o later.save --log played.jsonl");
    running.needs("SAVE", o_.file, "The save to play from");
    running.number("--ticks", o_.ticks, 0, kMostTicks, "How many to run")->required();
    running.number("--bot", o_.bot, 0, kMaxUint64, "Let the game's bot play, with this seed")
        ->excludes(running.text("--commands", o_.commands, "LOG",
                                R"(JSON Lines of {"tick": N, "command": {...}})"));
    running.output("SAVE", "Write the save that results");
    running.text("--log", o_.log, "LOG", "Write the commands that were applied");
    running.recording();
    running.plain();
    running.remote();

    Flags verifying = add("verify", verify, "Judge a claimed save by playing its log again",
                          "verify hero.save later.save --commands played.jsonl --now now");
    verifying.needs("SAVE", o_.file, "The trusted save");
    verifying.needs("CLAIM", o_.second_file,
                    R"(The player's save, or {"tick": N, "stateHash": "..."})");
    verifying.text("--commands", o_.commands, "LOG", "What the player did in between");
    verifying.flag("--no-clock", o_.no_clock, "Let the claim be of any time, even the future")
        ->excludes(verifying.time("--now",
                                  "When it arrived, which also tests the cap: RFC 3339, or "
                                  "`now` [it need only not be in the future]"))
        ->excludes(verifying.length("--tolerance", o_.tolerance,
                                    "How far the claim may run past that time [5s]"));
    verifying.output("SAVE", "Write the true save, whatever the verdict");
    verifying.recording();
    verifying.plain();
    verifying.remote();

    Flags away = add("offline", offline, "Catch a save up on time away, as far as its cap allows",
                     "offline hero.save --for 8h -o morning.save");
    away.needs("SAVE", o_.file, "The trusted save");
    away.length("--for", o_.away, "The time away, such as 8h or 1d12h")
        ->excludes(away.time("--now", "The time of return: RFC 3339, or `now`"));
    away.output("SAVE", "Write the save that results");
    away.recording();
    away.plain();
    away.remote();

    Flags moving = add("upgrade", upgrade, "Move a save to other content, or to the newest rules",
                       "upgrade hero.save --content old-pack --content new-pack -o hero.save");
    moving.needs("SAVE", o_.file,
                 "The save; its own pack must be built in, or given with --content");
    moving.text("--hash", o_.with, "HASH",
                "The pack to move to [the last given with --content, or the built-in one]");
    moving.rules_version();
    moving.output("SAVE", "Write the upgraded save; without this, only say what would change");
    moving.recording();
    moving.remote();

    Flags importing =
        add("import", import_save, "Convert a save of the program that a game first ran on",
            "import old-save.json -o hero.save");
    importing.needs("FILE", o_.file, "The other program's save");
    importing.text("--game", o_.game, "GAME", "Whose save it is [the one game that imports]");
    importing.number("--seed", o_.seed, 0, kMaxUint64,
                     "The seed of its dice from here on [a hash of what the file holds]");
    importing.output("SAVE", "Where to write it")->required();
    importing.remote();

    Flags asking = add("ask", ask, "Answer a game's question; `reprise games` lists them",
                       "ask idle rates --save hero.save");
    asking.needs("GAME", o_.game, "One of `reprise games`");
    asking.needs("QUESTION", o_.question, "One of its questions");
    asking.text("FILE", o_.file, "",
                "JSON Lines of requests, - for standard input, or one request itself [{}]");
    asking.texts("--save", o_.files, "SAVE",
                 "The save that it is about; twice, oldest first, for a pair");
    asking.remote();
  }

  void add_ring_commands() {
    group_ = "The ring";
    constexpr const char* kSide =
        R"(A save, or a fighter: {"attack", "strength", "defence", "swingTicks", "maxHp"})";
    Flags one = add("bout", bout, "Fight a bout",
                    "bout hero.save rival.save --seed 42 --replay bout.replay");
    CLI::Option* caller = one.text("A", o_.file, "", kSide);
    one.text("B", o_.second_file, "", "Likewise, for the called");
    CLI::Option* seed = one.number("--seed", o_.seed, 0, kMaxUint32, "The bout's seed");
    one.text("--batch", o_.batch, "FILE", R"(Fight each line of {"seed", "caller", "called"})")
        ->excludes(caller)
        ->excludes(seed);
    one.recording();
    one.remote();

    Flags many = add("odds", odds, "Count wins over the seeds 0 to N - 1",
                     "odds hero.save rival.save --bouts 1000000");
    many.needs("A", o_.file, kSide);
    many.needs("B", o_.second_file, "Likewise, for the called");
    many.number("--bouts", o_.count, 1, kMaxUint32, "How many to fight")->required();
    many.plain();
    many.remote();
  }

  void add_replay_commands() {
    group_ = "Replays";
    Flags checking = add("check", check, "Run replays again and compare every hash",
                         "check run.replay --untrusted");
    checking.texts("REPLAY", o_.files, "", "Replay files")->required();
    checking.untrusted();
    checking.plain();
    checking.remote();

    Flags showing = add("show", show, "Look into a save or a replay",
                        "show run.replay --field 'bank[copper-ore]' --to 600");
    showing.needs("FILE", o_.file, "A save or a replay");
    showing.number("--tick", o_.tick, 0, kMostTicks, "The state at this tick");
    showing.flag("--picture", o_.show_picture, "Draw the state");
    showing.flag("--commands", o_.show_commands, "List the commands");
    showing.flag("--events", o_.show_events, "List the events");
    showing.text("--field", o_.field, "PATH", "List each change at or under this path");
    showing.flag("--text", o_.show_text, "All that was recorded, in a stable form for `git diff`");
    showing.number("--from", o_.from, 0, kMostTicks, "The first tick to list");
    showing.number("--to", o_.to, 0, kMostTicks, "The last tick to list");

    Flags comparing = add("diff", diff, "Find where two replays, or two saves, part",
                          "diff server.replay client.replay");
    comparing.needs("A", o_.file, "A replay or a save");
    comparing.needs("B", o_.second_file, "Another of the same kind");
    comparing.remote();

    Flags viewing = add("view", view, "Draw a replay in a browser, or two side by side",
                        "view run.replay -o ticket.html");
    viewing.needs("REPLAY", o_.file, "The replay");
    viewing.text("OTHER", o_.second_file, "", "Another, to compare it with");
    viewing.text("--module", o_.module, "FILE", "The WebAssembly build of a plug-in's game");
    viewing.output("FILE", "Write one self-contained page, instead of opening it");

    Flags cutting = add("cut", cut, "Make a replay of a stretch of another",
                        "cut run.replay --from 6000 --to 6600 -o bug.replay");
    cutting.needs("REPLAY", o_.file, "The replay");
    cutting.number("--from", o_.from, 0, kMostTicks, "The first tick [the replay's]");
    cutting.number("--to", o_.to, 0, kMostTicks, "The last tick [the replay's]");
    cutting.output("FILE", "Where to write it")->required();

    Flags mending =
        add("repair", repair, "Keep the sound part of a damaged replay, marked as repaired",
            "repair crashed.replay -o mended.replay");
    mending.needs("REPLAY", o_.file, "The damaged replay");
    mending.output("FILE", "Where to write it")->required();
  }

  void add_bulk_commands() {
    group_ = "Replays";
    constexpr const char* kCases =
        R"(Replays, folders of them, and manifests: JSON Lines of {"save", "log", "claim", "now"})";
    Flags auditing = add("audit", audit, "Check many replays and claims, on every core",
                         "audit uploads/ --jsonl audit.jsonl --html audit.html");
    auditing.texts("PATH", o_.files, "", kCases);
    auditing.store();
    auditing.texts("--player", o_.players, "ID",
                   "Play this player's history again; with --store alone, every player's");
    auditing
        .flag("--trusted", o_.trusted, "The replays are your own, so ask only that they re-run")
        ->excludes(
            auditing.flag("--untrusted", o_.untrusted,
                          "Also reject a claim or a stored player whose first save is unproven"));
    auditing.flag("--resume", o_.resume, "Go on from where that file stops")
        ->needs(auditing.text("--jsonl", o_.jsonl, "FILE",
                              "Write a line of JSON for each case, as it is judged"));
    auditing.text("--csv", o_.csv, "FILE", "Write a row for each case");
    auditing.text("--html", o_.html, "FILE", "Write one page with totals and charts");
    auditing.remote();

    Flags weighing =
        add("impact", impact, "Play recorded runs again under changed content or rules",
            "impact runs/ --with next-patch");
    weighing.texts("PATH", o_.files, "", kCases)->required();
    weighing.text("--with", o_.with, "DIR",
                  "The changed pack, loaded under the newest rules [the last plug-in's own]");

    Flags testing =
        add("synctest", synctest, "Test that a game saves, rolls back and skips exactly",
            "synctest platformer --seeds 20");
    testing.needs("GAME", o_.game, "One of `reprise games`");
    testing.number("--seeds", o_.count, 1, kMaxUint32, "How many games the bot plays [8]");
    testing.number("--seed", o_.seed, 0, kMaxUint64, "The first seed [1]");
    testing.number("--ticks", o_.ticks, 1, 10'000'000,
                   "The length of each [the game's gap between keyframes]");
    testing.text("--setup", o_.setup, "FILE", "The game's Setup, as JSON");
    testing.output("FILE", "Where to write a failure's replay [GAME-desync.replay]");
  }

  void add_content_commands() {
    group_ = "Games and content";
    add("games", games, "List the games, their packs and their questions", "games").remote();
    add("schema", schema, "Print a game's messages as a .proto file", "schema idle > idle.proto")
        .needs("GAME", o_.game, "One of `reprise games`, or `replay` for saves and replay files");

    CLI::App& content = *app_.add_subcommand("content", "Check or export a content pack")
                             ->group(group_)
                             ->require_subcommand(1);
    content.footer(
        "Example:\n  reprise content export idle my-pack && reprise content check my-pack");
    add(content, "check", check_content, "List every problem in a pack, then audit its design",
        "content check my-pack")
        .needs("DIR", o_.file, "The pack's folder");
    Flags exporting =
        add(content, "export", export_content,
            "Write a game's built-in pack, to start your own from", "content export idle my-pack");
    exporting.needs("GAME", o_.game, "One of `reprise games`");
    exporting.needs("DIR", o_.file, "The folder to write; no file in it is overwritten");

    Flags beginning =
        add("init", init, "Start a game of your own, from a small one that works", "init pond");
    beginning.needs("NAME", o_.game, "The game's name");
    beginning.output("DIR", "The folder to make [NAME]");
  }

  void add_service_commands() {
    group_ = "The service";
    add("demo", demo, "Start the service on loopback and show what it does", "demo")
        .output("FILE", "Where to write the bout's replay [a temporary folder]");
    Flags serving =
        add("serve", serve, "Serve gRPC until interrupted", "serve --listen 127.0.0.1:7420");
    serving.text("--listen", o_.listen, "ADDRESS",
                 "HOST:PORT; port 0 takes any that is free [127.0.0.1:7420]");
    serving.text("--store", o_.store, "URL",
                 "sqlite:FILE, postgresql://..., or none [sqlite:reprise.db]");
    serving.text("--config", o_.config, "FILE",
                 "Lines of NAME = VALUE for any flag here. A variable such as REPRISE_LISTEN "
                 "overrides it, and a flag both");
    serving.text("--tokens", o_.tokens, "FILE",
                 "Lines of ROLE NAME TOKEN; a role is game-server, support or auditor");
    serving.tls("Require a client certificate from this authority");
    serving.flag("--insecure", o_.insecure, "Listen beyond loopback without TLS and tokens");
    serving.text("--metrics", o_.metrics, "ADDRESS",
                 "Serve Prometheus metrics at /metrics on this HOST:PORT");
    serving.text("--log-level", o_.log_level, "LEVEL", "At debug, every call is logged [info]")
        ->check(CLI::IsMember({"debug", "info", "warn", "error", "off"}));
    serving.length("--grace", o_.grace, "How long a replaced pack may still be played under [1d]");
    serving.length("--retention", o_.retention, "How much history to keep, at least 2d [all]");
    serving.length("--tolerance", o_.tolerance, "How far a commit may run past the clock [5s]");
    serving.clock_lead();
    serving.number("--store-threads", o_.store_threads, 1, 1024,
                   "Writes at once; reads get half as many more [64 on SQLite, 16 on PostgreSQL]");
    serving.store_timeout("The longest wait for the store's answer [4s]");
    serving.period("--connection-age", o_.connection_age,
                   "When a client is asked to connect again, and so finds new replicas [5m]");
    serving.number("--queue", o_.longest_queue, 1, 1'000'000,
                   "Calls that may wait in each lane [1024]");
    serving.seals();

    add("keygen", keygen, "Make a key for seals", "keygen -o season1.key")
        .output("FILE", "The secret key; the public key goes in FILE.pub")
        ->required();
    Flags proving =
        add("check-seal", check_seal, "Check who issued saves or replays, with a public key alone",
            "check-seal hero.save --trust season1.key.pub");
    proving.texts("FILE", o_.files, "", "Saves or replays")->required();
    proving.texts("--trust", o_.trust, "FILE", "A public key")->required();
  }

  Flags add_call(CLI::App& parent, const char* name, Command& command, const char* summary,
                 const char* arguments, bool writes) {
    Flags flags = add(parent, name, command, summary,
                      cat("register ", name, ' ', arguments, " --store sqlite:reprise.db").c_str());
    flags.store();
    flags.remote();
    if (writes) flags.text("--request-id", o_.request_id, "ID", "Makes the write safe to repeat");
    return flags;
  }

  void add_register_commands(CLI::App& parent) {
    parent.footer(
        "Example:\n  reprise register create ada idle --store sqlite:reprise.db -o ada.save");
    const auto about_player = [&](const char* name, Command& command, const char* summary,
                                  const char* arguments, bool writes = true) {
      Flags flags = add_call(parent, name, command, summary, arguments, writes);
      flags.needs("PLAYER", o_.player, "The player's id");
      return flags;
    };
    const auto timed_head = [](Flags& flags) {
      flags.time("--now", "RFC 3339 [the server's clock]");
      flags.output("SAVE", "Write the head");
    };
    const auto paperwork = [&](Flags& flags) {
      flags.text("--actor", o_.actor, "NAME", "Who is doing this")->required();
      flags.text("--reason", o_.reason, "TEXT", "Why")->required();
    };
    Flags creating =
        about_player("create", create_player, "Start a player, from a seed that the server draws",
                     "ada idle -o ada.save");
    creating.needs("GAME", o_.game, "One of `reprise games`");
    creating.text("--setup", o_.setup, "FILE", "The game's Setup, as JSON");
    timed_head(creating);
    about_player("get", get_save, "Read a player's true save", "ada -o ada.save", false)
        .output("SAVE", "Write the head");
    Flags committing =
        about_player("commit", commit_save, "Verify a claim, and store the true save",
                     "ada later.save --counter 0 --commands played.jsonl");
    committing.needs("CLAIM", o_.file, "The player's save");
    committing.number("--counter", o_.count, 0, kMaxInt64, "That of the head that play began from")
        ->required();
    committing.text("--commands", o_.commands, "LOG", "What the player did");
    committing.flag("--more", o_.more, "This is a slice of a longer log");
    Flags catching = about_player("catch-up", catch_up_player,
                                  "Resolve time away, and become the writer", "ada -o ada.save");
    for (Flags* flags : {&committing, &catching}) {
      flags->text("--device", o_.device, "NAME", "The device that is playing [cli]");
      timed_head(*flags);
    }
    Flags sending =
        about_player("send", send_server_command, "Queue a server command",
                     R"(ada '{"grant": {"coins": 500}}' --actor shop --reason order --receipt 81)");
    sending.needs("COMMAND", o_.file, "JSON, or a file of it");
    sending.text("--receipt", o_.receipt, "KEY", "Apply it once, for ever, for this key");
    paperwork(sending);
    about_player("commands", list_server_commands, "List a player's server commands", "ada", false);
    Flags restoring =
        about_player("restore", restore_player, "Go back to a point in a player's history",
                     "ada --counter 3 --actor desk --reason mistake --dry-run");
    restoring.number("--counter", o_.count, 0, kMaxInt64, "The save to go back to")->required();
    restoring.flag("--dry-run", o_.dry_run, "Only say what it would cross");
    paperwork(restoring);
    timed_head(restoring);
    about_player("hide", hide_player, "Take a player off the boards", "ada")
        .flag("--undo", o_.undo, "Put them back");
    about_player("delete", delete_player, "Delete a player's data, for good", "ada");
    about_player("history", list_history, "List what made each of a player's saves",
                 "ada -o ada-history", false)
        .output("DIR", "Write it as replays");
    add_register_wide_commands(parent);
  }

  void add_register_wide_commands(CLI::App& parent) {
    const auto about_game = [&](const char* name, Command& command, const char* summary,
                                const char* arguments, bool writes) {
      Flags flags = add_call(parent, name, command, summary, arguments, writes);
      flags.needs("GAME", o_.game, "One of `reprise games`");
      return flags;
    };
    Flags listing = add_call(parent, "claims", list_failed_claims,
                             "List failed claims; --json adds the evidence", "ada", false);
    listing.text("PLAYER", o_.player, "", "Only this player's");
    listing
        .text("--kind", o_.kind, "KIND",
              "Or those cut to the clock, or logs that were handed back [failed]")
        ->check(CLI::IsMember({"failed", "cut", "returned"}));
    Flags ranking = about_game("board", get_board, "Rank players by a score",
                               "idle wealth --player ada", false);
    ranking.needs("SCORE", o_.field, "The name of one of its scores");
    ranking.text("--player", o_.player, "ID", "Add this player's own standing");
    ranking.number("--size", o_.count, 1, 1000, "How many from the top [100]");
    ranking.flag("--lowest-first", o_.lowest_first, "For a time; scores of 0 are left out");
    Flags importing = about_game(
        "import", import_players,
        "Move in old saves, each as the player that its file is named for; run it again to resume",
        "idle old-saves/ --dry-run", false);
    importing.texts("PATH", o_.files, "", "Files, and folders of them")->required();
    importing.flag("--dry-run", o_.dry_run, "Convert and report, but store nothing");
    about_game("put-content", put_content, "Store a pack, and print its hash", "idle my-pack", true)
        .needs("DIR", o_.file, "The pack's folder");
    Flags fetching = about_game("get-content", get_content, "Write a stored pack to a folder",
                                "idle live-pack", false);
    fetching.needs("DIR", o_.file, "The folder to write");
    fetching.text("--hash", o_.with, "HASH", "The pack [the active one]");
    Flags activating = about_game("activate", activate_content,
                                  "Make a pack the one that saves move to", "idle HASH", true);
    activating.text("HASH", o_.with, "", "From put-content [the pack in force]");
    activating.time("--at", "When it takes effect, up to 30 days ahead [now]");
    activating.rules_version();
    activating.flag("--fix", o_.fix, "Run all play that arrives later under it, with no grace");
    about_game("patches", list_activations, "List activations, past and scheduled", "idle", false);
    about_game("cancel", cancel_activation, "Call off a scheduled activation", "idle 3", true)
        .number("NUMBER", o_.count, 1, kMaxInt64, "From `register patches`")
        ->required();
    Flags copying =
        add(parent, "copy", copy_register,
            "Copy a store, even one in use, into an empty one: a backup, a restore or a move",
            "register copy sqlite:reprise.db sqlite:backup.db");
    copying.needs("FROM", o_.file, "sqlite:FILE or postgresql://...");
    copying.needs("TO", o_.second_file, "Likewise");
    copying.store_timeout();
  }

  void add_terminal_commands() {
    group_ = "In the terminal";
    Flags playing =
        add("play", play, "Play a game; it is always recorded, and resumes from its save",
            "play mossvale");
    playing.needs("GAME", o_.game, "One of `reprise games`");
    playing.text("--save", o_.file, "SAVE",
                 "The save to resume and to write [GAME.save], or a typed game's folder of slots "
                 "[GAME-saves]");
    playing.text("--assets", o_.assets, "DIR", "Your own sprites and sounds, for a typed game");
    playing.text(
        "--sound-player", o_.sound_player, "PROGRAM",
        "What plays its sounds, with any arguments; {file}, {volume} and {gain} are filled in");
    playing.number("--seed", o_.seed, 0, kMaxUint64, "The seed of a new game [drawn at random]");
    playing.text("--setup", o_.setup, "FILE", "The Setup of a new game, as JSON");
    playing.text("--replay", o_.replay, "FILE",
                 "The replay to write [GAME-N.replay, for the first free N]");
    add("watch", watch, "Watch a replay, with pause, step, speed and seek", "watch run.replay")
        .needs("REPLAY", o_.file, "The replay");
    app_.add_subcommand("completion", "Print a completion script for bash or zsh")
        ->group(group_)
        ->footer("Example:\n  reprise completion > reprise.bash && source reprise.bash");
  }

  CLI::App app_{
      "Reprise: a deterministic referee for games. It verifies saves by playing them again, "
      "resolves bouts\n"
      "and time away, and records replays that re-run bit for bit.\n",
      "reprise"};
  Options o_;
  std::string group_;
  Command* chosen_ = nullptr;
};

}  // namespace
}  // namespace reprise::cli

int main(int argc, char** argv) { return reprise::cli::Program().main(argc, argv); }
