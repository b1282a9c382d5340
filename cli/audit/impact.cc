// impact.
#include "cli/app_command.h"
#include "cli/audit/cases.h"
#include "cli/audit/remedy/pricing.h"
#include "cli/audit/run_impacts.h"
#include "cli/commands/families.h"

namespace reprise::cli {
namespace {

struct ImpactCommand : StoreCommand {
  static constexpr Help kHelp = {
      "impact", "Play recorded runs, or a register's players, again under changed content or rules",
      "impact runs/ --with next-patch"};

  std::vector<std::string> paths;
  std::string changed_folder;
  std::string csv_path;
  uint64_t rules_version = 0;
  // The rest are for a register.
  std::optional<int64_t> from;
  std::optional<int64_t> to;
  std::vector<std::string> players;
  std::vector<std::string> instead_of;

  void add_flags(Flags& flags) override {
    flags.texts("PATH", paths, "", kCasesHelp);
    flags.text("--with", changed_folder, "DIR", "The changed pack [the last plug-in's own]");
    flags.text("--csv", csv_path, "FILE", "Write a row for each run or player");
    flags.time("--from", from, "In a register, price play from this time on").excludes("PATH");
    flags.time("--to", to, "And up to this time").excludes("PATH");
    flags.texts("--player", players, "ID", "Price only these players").excludes("PATH");
    flags.texts("--instead-of", instead_of, "HASH", "The faulty pack, or version of the rules")
        .excludes("PATH");
    flags.number("--rules", rules_version, 1, kMaxUint32,
                 "The rules to play under [with --with, each player's own, and each run's if the "
                 "game is built in; else the last plug-in's]");
  }

  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kRead; }

  [[nodiscard]] Result<PackRef> changed_pack(const App& app, uint32_t version = 0) const {
    if (!changed_folder.empty()) return app.read_pack(changed_folder, version);
    if (common.plugins.empty())
      return fail("give the changed content with --with, or two builds of a game with --plugin");
    return app.library().pack(app.library().games().back()->info().name, version);
  }

  // A build's newest rules come unasked, unlike a plug-in's, so there a run keeps to its own.
  [[nodiscard]] Result<std::vector<PackRef>> packs_for_runs(const App& app) const {
    REPRISE_LET(const PackRef next, changed_pack(app, static_cast<uint32_t>(rules_version)));
    std::vector<PackRef> packs;
    if (rules_version == 0 && app.library().is_built_in(next->rules)) {
      for (const Rules* rules : app.library().versions_of(next->rules.info().name)) {
        if (rules == &next->rules) break;
        if (const Result<PackRef> pack = load_pack(*rules, next->files, ContentSource::kFolder))
          packs.push_back(*pack);
      }
    }
    packs.push_back(next);
    return packs;
  }

  Result<Exit> run(App& app) override {
    if (paths.empty() != (app.reg || !remote.servers.empty()))
      return fail("give files or folders, or else --store URL or --server ADDRESS");
    if (paths.empty()) {
      REPRISE_LET(const PackRef next, changed_pack(app));
      return price_players(app, *next);
    }
    REPRISE_LET(const std::vector<PackRef> packs, packs_for_runs(app));
    return report_run_impacts(app, paths, packs, csv_path);
  }

  Result<Exit> price_players(App& app, const Pack& next) const {
    const PricedPeriod period{from.value_or(0), to.value_or(kMaxInt64)};
    if (period.to < period.from) return fail("--to is before --from");
    MendTerms terms{.game = next.rules.info().name,
                    .rules_version = static_cast<uint32_t>(rules_version),
                    .instead_of = instead_of};
    if (!changed_folder.empty()) terms.files = next.files;
    if (!terms.files && rules_version == 0) terms.rules_version = next.rules.info().rules_version;
    REPRISE_TRY(app.library().rules(terms.game, terms.rules_version));
    return price_exploit(app, std::move(terms), {period, players, csv_path});
  }
};

}  // namespace

void add_impact_command(CommandTree& program) { program.add<ImpactCommand>(); }

}  // namespace reprise::cli
