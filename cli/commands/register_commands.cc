// `reprise register`: its list of commands, and those that are about the whole of it.
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"
#include "service/register/opening.h"

namespace reprise::cli {
namespace {

struct BoardCommand : StoreReadCommand {
  static constexpr Help kHelp = {
      "board", "Rank players by a score",
      "register board idle wealth --player ada --store sqlite:reprise.db"};

  std::string game;
  std::string score;
  BoardFlags board;
  bool lowest_first = false;
  bool in_rooms = false;
  std::string period;
  std::string page_token;
  std::vector<std::string> among;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.argument("SCORE", score, "The name of one of its scores");
    board.declare(flags);
    flags.toggle("--lowest-first", lowest_first, "For a time; scores of 0 are left out");
    flags.toggle("--in-rooms", in_rooms, "Rank results in rooms, as a game with seats always does");
    flags.text("--period", period, "PERIOD",
               "Such as 2026-12-30, 2026-W53 or season-2 [the present one]");
    flags.text("--page-token", page_token, "TOKEN", "Go on from the page that ended with this");
    flags.texts("--among", among, "ID", "Rank only these players, and --player");
  }

  Result<Exit> run(App& app) override {
    v1::GetBoardRequest request;
    request.set_game(game);
    request.set_board(score);
    request.set_lowest_first(lowest_first);
    request.set_in_rooms(in_rooms);
    request.set_period(period);
    request.set_page_token(page_token);
    for (const std::string& player : among) request.add_among(player);
    board.set_in(request);
    REPRISE_LET(const auto reply, app.call<v1::GetBoardResponse>(request));
    return show_reply(app, reply, [&] { print(reply); });
  }

  void print(const v1::GetBoardResponse& reply) const {
    const auto row = [](const v1::Standing& s) {
      say(padded(cat(s.rank()), 7), padded(s.player(), 24), ' ', with_commas(s.score()),
          s.imported() ? " (imported)" : "");
    };
    const bool has_period = !reply.period().empty() && reply.period() != "all-time";
    if (has_period) say(reply.period(), reply.closed() ? ", closed" : ", not yet closed");
    const int64_t own = reply.own().rank();
    const int64_t first = reply.top().empty() ? 1 : reply.top(0).rank();
    if (reply.has_own() && own < first) row(reply.own());
    std::ranges::for_each(reply.top(), row);
    if (own >= first + reply.top_size()) row(reply.own());
    if (!reply.next_page_token().empty()) say("for more: --page-token ", reply.next_page_token());
    if (!reply.top().empty()) return;
    if (has_period || !page_token.empty() || !among.empty()) return say("nobody is on this page");
    say("nobody has a score called ", quote(score),
        "; `reprise run` prints a game's scores. In rooms, only players in the register have any");
  }
};

struct CopyCommand : AppCommand {
  static constexpr Help kHelp = {
      "copy", "Copy a store, even one in use, into an empty one: a backup, a restore or a move",
      "register copy sqlite:reprise.db sqlite:backup.db"};

  StoreFlags from;
  StoreFlags to;

  void add_flags(Flags& flags) override {
    flags.argument("FROM", from.url, "sqlite:FILE or postgresql://...");
    flags.argument("TO", to.url, "Likewise");
    from.declare_timeout(flags);
  }

  Result<Exit> run(App& app) override {
    to.timeout_ms = from.timeout_ms;
    REPRISE_LET(const Connector source, at(from.connector({StoreAccess::kRead}), "FROM"));
    REPRISE_LET(const Connector target, at(to.connector({StoreAccess::kCreate}), "TO"));
    REPRISE_LET(const int64_t rows, copy_store(source, target, schema_of(builtin_extensions())));
    Json json = Json::object();
    json.add("rows", Json::number(rows));
    app.json() ? print_line(json) : say("copied ", counted(rows, "row"));
    return Exit::kDone;
  }
};

struct MigrateCommand : AppCommand {
  static constexpr Help kHelp = {
      "migrate", "Bring an older release's store up to date for good, as `serve` does at its start",
      "register migrate --store sqlite:reprise.db"};

  StoreFlags store;

  void add_flags(Flags& flags) override {
    flags.text("--store", store.url, "URL", "The register: sqlite:FILE or postgresql://...")
        .required();
    store.declare_timeout(flags);
  }

  Result<Exit> run(App& app) override {
    bool migrated = false;
    REPRISE_TRY(app.open_register(store, {StoreAccess::kWrite}, {}, [&] { migrated = true; }));
    Json json = Json::object();
    json.add("migrated", Json::boolean(migrated));
    app.json() ? print_line(json)
               : say(migrated ? "migrated the store" : "the store is up to date");
    return Exit::kDone;
  }
};

}  // namespace

void add_register_commands(CommandTree& program) {
  CommandTree& family =
      program.add_family({"register", "Call the register, on a store or through a server",
                          "register create ada idle --store sqlite:reprise.db -o ada.save"});
  add_player_commands(family);
  add_support_commands(family);
  add_hiding_commands(family);
  add_history_commands(family);
  add_take_back_command(family);
  add_mail_commands(family);
  family.add<BoardCommand>();
  add_import_players_command(family);
  add_patch_commands(family);
  add_roster_commands(family);
  family.add<CopyCommand>();
  family.add<MigrateCommand>();
}

}  // namespace reprise::cli
