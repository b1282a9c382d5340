// investigate.
#include "cli/app_command.h"
#include "cli/audit/cases.h"
#include "cli/audit/investigate/sign_rows.h"
#include "cli/audit/investigate/survey.h"
#include "cli/audit/pages/pages.h"
#include "cli/commands/families.h"
#include "cli/io/interrupt.h"
#include "cli/io/print.h"
#include "cli/io/row_writer.h"

namespace reprise::cli {
namespace {

void count_suspect(const signs::Suspect& suspect, Investigation& found) {
  constexpr int64_t kMostOfEachKind = 100;
  ++found.suspect_count;
  bool is_listed = false;
  for (const signs::Sign& sign : suspect.signs)
    is_listed = ++found.sign_counts[sign.kind] <= kMostOfEachKind || is_listed;
  if (is_listed) found.suspects.push_back(suspect);
}

struct InvestigateCommand : CallCommand {
  static constexpr Help kHelp = {"investigate", "Look for signs of cheating in legal play",
                                 "investigate --store sqlite:reprise.db --csv signs.csv"};

  StoreFlags store;
  std::string game;
  bool is_alone = false;
  std::string csv_path;
  std::string html_path;
  std::string module_path;
  Investigation found;

  void add_flags(Flags& flags) override {
    flags.texts("PATH", found.paths, "", kCasesHelp);
    store.declare(flags);
    flags.text("--game", game, "GAME", "Only the register's players of this game");
    flags.text("--player", found.player, "ID", "Report on this player only").excludes("--game");
    flags.toggle("--alone", is_alone, "Compare them with nobody, which is quicker and finds less")
        .needs("--player");
    flags.time("--from", found.from, "Only play from this time on");
    flags.time("--to", found.to, "Only play up to this time");
    flags.text("--csv", csv_path, "FILE", "Write a row for each player and sign");
    flags.text("--html", html_path, "FILE", "Write a page: with --player, their dossier");
    declare_module(flags, module_path).needs("--html").needs("--player");
  }

  [[nodiscard]] Needs needs() const override { return {keys, remote, store, StoreAccess::kRead}; }

  Result<Exit> run(App& app) override {
    if (found.from && found.to && *found.to < *found.from) return fail("--to is before --from");
    found.is_of_register = found.paths.empty();
    REPRISE_LET(const std::unique_ptr<Histories> histories, open_histories(app));
    const Interrupts interrupts;  // So that half-written reports are removed.
    REPRISE_LET(RowWriter rows, RowWriter::open(app.json(), csv_path, sign_columns()));
    std::optional<OutputFile> html;
    if (!html_path.empty()) {
      REPRISE_LET(html, OutputFile::open(html_path, OutputFile::kPrivate));
    }
    REPRISE_TRY(Survey::run(app, *histories, is_alone, found, [&](const signs::Suspect& suspect) {
      return report(app, suspect, rows);
    }));
    REPRISE_TRY(rows.commit());
    if (html) REPRISE_TRY(write_page(app, *histories, *html));
    app.json() ? print_line(totals_json(found)) : print_totals(found);
    if (found.players_unread == 0) return found.suspect_count > 0 ? Exit::kRejected : Exit::kDone;
    complain(cat("the history of ", counted(found.players_unread, "player"),
                 " could not be read in full"));
    return Exit::kFailed;
  }

  Status report(const App& app, const signs::Suspect& suspect, RowWriter& rows) {
    count_suspect(suspect, found);
    if (!app.json()) print_suspect(suspect);
    for (const signs::Sign& sign : suspect.signs)
      REPRISE_TRY(rows.add(sign_json(suspect.who, sign)));
    return {};
  }

  Status write_page(App& app, Histories& histories, OutputFile& html) const {
    REPRISE_LET(const std::string page, found.player.empty()
                                            ? summary_page(app, found)
                                            : dossier_page(app, histories, found, module_path));
    REPRISE_TRY(html.write(page));
    return html.commit();
  }

  Result<std::unique_ptr<Histories>> open_histories(App& app) {
    const std::vector<std::string>& paths = found.paths;
    if (paths.empty() ? !app.reg && remote.servers.empty() : app.reg != nullptr)
      return fail(
          "give files or folders, or else --store URL or --server ADDRESS; one player is named "
          "with --player");
    if (paths.empty()) return open_register(app);
    if (!game.empty()) return fail("--game is for a register; give only that game's files");
    REPRISE_LET(auto histories, file_histories(app, paths, {csv_path, html_path}));
    if (found.player.empty()) return histories;
    const Status read = histories->skim(found.player, [](const HistoryPage&) { return Status(); });
    if (!read && read.error().code == ErrorCode::kNotFound) return Failure(read.error());
    return histories;
  }

  // A player is compared only with those of their own game.
  Result<std::unique_ptr<Histories>> open_register(App& app) {
    if (found.player.empty()) return register_histories(app, game);
    v1::GetSaveRequest request;
    request.set_player(found.player);
    REPRISE_LET(const auto stored, app.call<v1::GetSaveResponse>(request));
    return register_histories(app, stored.game());
  }
};

}  // namespace

void add_investigate_command(CommandTree& program) { program.add<InvestigateCommand>(); }

}  // namespace reprise::cli
