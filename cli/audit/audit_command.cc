// audit.
#include "cli/app_command.h"
#include "cli/audit/audit.h"
#include "cli/audit/cases.h"
#include "cli/commands/families.h"

namespace reprise::cli {
namespace {

struct AuditCommand : CallCommand {
  static constexpr Help kHelp = {"audit", "Check many replays and claims, on every core",
                                 "audit uploads/ --jsonl audit.jsonl --html audit.html"};

  AuditOptions options;
  StoreFlags store;

  void add_flags(Flags& flags) override {
    flags.texts("PATH", options.paths, "", kCasesHelp);
    store.declare(flags);
    flags.texts("--player", options.players, "ID",
                "Play this player's history again; with --store alone, every player's");
    flags
        .toggle("--trusted", options.trusted,
                "The replays are your own, so ask only that they re-run")
        .excludes("--untrusted");
    flags.toggle("--untrusted", options.untrusted,
                 "Also reject a claim or a stored player whose first save is unproven");
    flags.toggle("--resume", options.resume, "Go on from where that file stops").needs("--jsonl");
    flags.text("--jsonl", options.jsonl, "FILE",
               "Write a line of JSON for each case, as it is judged");
    flags.text("--csv", options.csv, "FILE", "Write a row for each case");
    flags.text("--html", options.html, "FILE", "Write one page with totals and charts");
  }

  [[nodiscard]] Needs needs() const override { return {keys, remote, store, StoreAccess::kRead}; }

  Result<Exit> run(App& app) override {
    const bool reaches_players = app.reg || (!options.players.empty() && !remote.servers.empty());
    if (options.paths.empty() ? !reaches_players : !options.players.empty())
      return fail("give files or folders; or --store URL; or --player ID with --store or --server");
    return run_audit(app, options);
  }
};

}  // namespace

void add_audit_command(CommandTree& program) { program.add<AuditCommand>(); }

}  // namespace reprise::cli
