// games, schema and content.
#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/print.h"
#include "replay/analysis/api_schema.h"

namespace reprise::cli {
namespace {

struct GamesCommand : CallCommand {
  static constexpr Help kHelp = {"games", "List the games, their packs and their questions",
                                 "games"};

  void add_flags(Flags& /*flags*/) override {}

  Result<Exit> run(App& app) override {
    REPRISE_LET(const auto reply, app.call<v1::ListGamesResponse>(v1::ListGamesRequest()));
    if (app.json()) return print_reply(reply).map([] { return Exit::kDone; });
    for (const v1::Game& game : reply.games()) {
      const std::vector<std::string> hashes(game.content_hashes().begin(),
                                            game.content_hashes().end());
      say(padded(game.name(), 12), ' ', game.summary());
      say(padded("", 13), "rules ", game.rules_version(), ", ",
          game.ticks_per_second() == 0 ? "a tick a turn"
                                       : cat(game.ticks_per_second(), " ticks a second"),
          game.catches_up() ? ", catches up" : "", ", content ", join(hashes, " and "));
      if (game.seat_limit() > 0) {
        say(padded("", 13), "rooms of ", counted(game.seat_limit(), "seat"),
            game.has_spectators() ? ", with spectators" : "",
            game.brings_question().empty() ? ""
                                           : "; players bring their " + game.brings_question());
      }
      if (game.has_mail()) say(padded("", 13), "sends and receives mail");
      if (!game.bundle_hash().empty()) say(padded("", 13), "bundle ", game.bundle_hash());
      for (const v1::Question& question : game.questions()) {
        say(padded("", 13), "ask ", question.name(),
            question.save_count() == 0 ? ""
                                       : cat(" (", counted(question.save_count(), "save"), ')'),
            ": ", question.summary());
      }
    }
    return Exit::kDone;
  }
};

struct SchemaCommand : AppCommand {
  static constexpr Help kHelp = {"schema", "Print a game's messages as a .proto file",
                                 "schema idle > idle.proto"};

  std::string game;

  void add_flags(Flags& flags) override {
    flags.argument("GAME", game, "One of `reprise games`, or `replay` for saves and replay files");
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(const std::string proto,
                game == "replay" ? replay_proto() : app.library().rules(game).map(&Rules::proto));
    Json json = Json::object();
    json.add("proto", Json::string(proto));
    app.json() ? print_line(json) : print_text(proto);
    return Exit::kDone;
  }
};

Json problems_json(const std::vector<Problem>& problems) {
  Json list = Json::array();
  for (const Problem& problem : problems) list.items.push_back(json_of(problem));
  return list;
}

struct CheckContentCommand : AppCommand {
  static constexpr Help kHelp = {"check", "List every problem in a pack, then audit its design",
                                 "content check my-pack"};

  std::string folder;

  void add_flags(Flags& flags) override { flags.argument("DIR", folder, "The pack's folder"); }

  Result<Exit> run(App& app) override {
    REPRISE_LET(std::vector<ContentFile> files, read_folder(folder));
    REPRISE_LET(const Rules* rules, at(app.library().guess_game(files), folder));
    std::vector<Problem> problems;
    const auto pack = load_pack(*rules, std::move(files), ContentSource::kFolder, &problems);
    REPRISE_TRY(unless_rules_failed(pack));
    REPRISE_LET(const std::vector<Problem> findings,
                pack ? (*pack)->content->audit() : std::vector<Problem>());
    const std::vector<Problem> unread = pack ? (*pack)->unread : std::vector<Problem>();
    if (app.json()) {
      Json json = Json::object();
      json.add("game", Json::string(rules->info().name));
      json.add("contentHash", Json::string(pack ? (*pack)->hash : ""));
      json.add("problems", problems_json(problems));
      json.add("findings", problems_json(findings));
      json.add("unread", problems_json(unread));
      print_line(json);
    } else {
      for (const Problem& note : unread) say("note: ", note.to_string());
      for (const Problem& problem : pack ? findings : problems) say(problem.to_string());
      if (!pack)
        say(folder, ": ", counted(static_cast<int64_t>(problems.size()), "problem"),
            "; it does not load");
      if (pack)
        say(folder, ": it loads as ", rules->info().name, " content ", (*pack)->hash,
            ", and the audit has ", counted(static_cast<int64_t>(findings.size()), "finding"));
    }
    return pack && findings.empty() ? Exit::kDone : Exit::kRejected;
  }
};

struct ExportContentCommand : AppCommand {
  static constexpr Help kHelp = {"export", "Write a game's built-in pack, to start your own from",
                                 "content export idle my-pack"};

  std::string game;
  std::string folder;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.argument("DIR", folder, "The folder to write; no file in it is overwritten");
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(const PackRef pack, app.library().pack(game));
    if (pack->files.empty()) return fail(game, " has no content");
    REPRISE_TRY(write_folder(folder, pack->files));
    Json json = Json::object();
    json.add("contentHash", Json::string(pack->hash));
    app.json() ? print_line(json)
               : say(folder, ": ", counted(static_cast<int64_t>(pack->files.size()), "file"),
                     " of ", game, " content ", pack->hash);
    return Exit::kDone;
  }
};

}  // namespace

void add_game_commands(CommandTree& program) {
  program.add<GamesCommand>();
  program.add<SchemaCommand>();
  CommandTree& content =
      program.add_family({"content", "Check or export a content pack",
                          "content export idle my-pack && reprise content check my-pack"});
  content.add<CheckContentCommand>();
  content.add<ExportContentCommand>();
}

}  // namespace reprise::cli
