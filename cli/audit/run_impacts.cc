#include "cli/audit/run_impacts.h"

#include "cli/audit/cases.h"
#include "cli/audit/progress_bar.h"
#include "cli/audit/report.h"
#include "cli/io/moments.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "cli/io/row_writer.h"
#include "replay/analysis/impact.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::cli {
namespace {

struct RunImpact {
  Result<std::optional<Impact>> found;  // Nothing for a run of another game.
  Json row = Json::object();
};

Result<std::string> replay_of(App& app, const CaseParts& parts) {
  if (parts.is_replay()) return read_file(parts.replay);
  REPRISE_LET(v1::VerifySaveRequest request, claim_request(parts));
  request.mutable_record();
  return app.call<v1::VerifySaveResponse>(request).map(&v1::VerifySaveResponse::replay);
}

void add_impact(Json& row, const Impact& found, const Replay& replay) {
  Json json = json_of(found);
  if (found.departure) {
    v1::Divergence departure;
    put(*found.departure, departure);
    add_data_of(*json.find("departure"), departure, replay);
  }
  for (size_t i = 0; i < found.illegal.size(); ++i) {
    v1::Refusal refusal;
    put(found.illegal[i], refusal);
    json.find("illegal")->items[i].add("data", refused_command(replay, refusal));
  }
  std::ranges::move(json.items, std::back_inserter(row.items));
}

// It fills in as much of the row as it comes to know.
Result<std::optional<Impact>> impact_on(App& app, const Case& run,
                                        const std::vector<PackRef>& packs, bool wants_row,
                                        Json& row) {
  REPRISE_LET(const CaseParts parts, parts_of(run));
  row.find("player")->text = parts.player;
  REPRISE_LET(const std::string bytes, replay_of(app, parts));
  REPRISE_LET(const ReplayFile file, ReplayFile::open(bytes));
  const Save& start = file.header().start;
  const auto own = std::ranges::find(packs, start.rules_version, [](const PackRef& pack) {
    return pack->rules.info().rules_version;
  });
  const PackRef& next = own == packs.end() ? packs.back() : *own;
  if (start.game != next->rules.info().name) return std::nullopt;
  const Budget budget = app.budget();
  const Replay replay{file, app.library(), budget};
  row.find("game")->text = start.game;
  row.find("time")->text = date_text(parts.now ? parts.now->millis() : end_date_of(replay));
  row.find("seed")->text = cat(start.seed);
  REPRISE_LET(Impact found, impact(replay, next));
  if (wants_row) add_impact(row, found, replay);
  return found;
}

RunImpact run_impact(App& app, const Case& run, const std::vector<PackRef>& packs, bool wants_row) {
  RunImpact made;
  made.row.add("name", Json::string(run.name));
  for (const char* key : {"player", "game", "time", "seed"}) made.row.add(key, Json::string(""));
  made.found = impact_on(app, run, packs, wants_row, made.row);
  if (!made.found) made.row.add("error", Json::string(made.found.error().message));
  return made;
}

// A table has scores as every other does, in place of the list of changes.
Json for_table(Json row, const Impact& found) {
  std::vector<Score> before;
  std::vector<Score> after;
  for (const ScoreChange& score : found.scores) {
    before.push_back({score.name, score.before});
    after.push_back({score.name, score.after});
  }
  std::erase_if(row.items, [](const Json& value) { return value.key == "scores"; });
  row.add("scores", scores_json(before));
  row.add("scoresAfter", scores_json(after));
  return row;
}

// How one score moves over all the runs.
struct ScoreMovement {
  int64_t runs = 0;
  int64_t up = 0;
  int64_t down = 0;
  int64_t before = 0;  // Sums.
  int64_t after = 0;
  int64_t least = kMaxInt64;
  int64_t most = kMinInt64;

  void add(const ScoreChange& score) {
    const int64_t change = saturating_sub(score.after, score.before);
    ++runs;
    up += change > 0 ? 1 : 0;
    down += change < 0 ? 1 : 0;
    before = saturating_add(before, score.before);
    after = saturating_add(after, score.after);
    least = std::min(least, change);
    most = std::max(most, change);
  }

  [[nodiscard]] std::string text() const {
    const std::string share =
        before == 0
            ? ""
            : cat(" (", after > before ? "+" : "",
                  format_scaled(mul_div_nearest(saturating_sub(after, before), 1000, before), 1),
                  "%)");
    return cat("mean ", with_commas(mul_div_nearest(before, 1, runs)), " -> ",
               with_commas(mul_div_nearest(after, 1, runs)), share, "; up in ", up, ", down in ",
               down, "; from ", signed_number(least), " to ", signed_number(most));
  }
};
REPRISE_FIELDS(ScoreMovement, "How one score moves.", (1, runs), (2, up), (3, down), (4, before),
               (5, after), (6, least), (7, most));

void print_impact(const std::string& name, const Impact& found) {
  constexpr size_t kShown = 3;
  say(name, ": ",
      found.departure ? cat("departs at tick ", found.departure->tick.count)
                      : "the same states, but changed");
  if (found.departure) {
    const std::vector<Difference>& fields = found.departure->fields;
    for (const Difference& field : std::span(fields).first(std::min(fields.size(), kShown)))
      say("    ", field.path, ": was ", field.left, ", now ", field.right);
    if (!found.departure->advice.empty()) say("  ", found.departure->advice);
  }
  if (found.illegal_count > 0) {
    const Refusal& first = found.illegal[0];
    say("  now illegal: ", counted(static_cast<int64_t>(found.illegal_count), "command"),
        "; the first is at tick ", first.tick.count, ", ", first.command, ": ", first.reason);
  }
  if (found.finished_before != found.finished_after)
    say(found.finished_after ? "  it now finishes" : "  it no longer finishes");
  for (const ScoreChange& score : found.scores) {
    if (score.before != score.after)
      say("  ", score.name, ": ", with_commas(score.before), " -> ", with_commas(score.after));
  }
}

class ImpactReport {
 public:
  ImpactReport(bool json, RowWriter rows) : json_(json), rows_(std::move(rows)) {}

  [[nodiscard]] int64_t seen() const { return runs_ + errors_ + other_games_; }

  Status add(const std::string& name, const RunImpact& run) {
    if (run.found && !*run.found) {
      ++other_games_;
      return {};
    }
    if (run.found) {
      count(**run.found);
      if (!json_ && (*run.found)->changed) print_impact(name, **run.found);
    } else {
      ++errors_;
      complain(cat(name, ": ", run.found.error().message));
    }
    if (json_) print_line(run.row);
    return rows_.add(run.found ? for_table(run.row, **run.found) : run.row);
  }

  Result<Exit> finish() {
    REPRISE_TRY(rows_.commit());
    json_ ? print_totals_json() : print_totals();
    if (errors_ > 0) return Exit::kFailed;
    return changed_ > 0 ? Exit::kRejected : Exit::kDone;
  }

 private:
  void count(const Impact& found) {
    ++runs_;
    changed_ += found.changed ? 1 : 0;
    if (found.old_rules_version != found.rules_version)
      ++moves_[{found.old_rules_version, found.rules_version}];
    if (found.departure && !found.departure->fields.empty())
      fields_.add(found.departure->fields[0].path);
    if (found.illegal_count > 0) reasons_.add(found.illegal[0].reason);
    if (found.finished_before != found.finished_after)
      outcomes_.add(found.finished_after ? "now finishes" : "no longer finishes");
    for (const ScoreChange& score : found.scores) scores_[score.name].add(score);
  }

  void print_totals() const {
    say(changed_ > 0 ? "\n" : "", with_commas(changed_), " of ", counted(runs_, "run"),
        " would change", errors_ > 0 ? cat("; ", counted(errors_, "error")) : "",
        other_games_ > 0 ? cat("; ", other_games_, " of other games were skipped") : "");
    for (const auto& [versions, runs] : moves_) {
      say("rules ", versions.first, " become ", versions.second, " in ", counted(runs, "run"),
          ", compared after migration");
    }
    fields_.print("by the field that departs first:");
    reasons_.print("by the first command that becomes illegal:");
    outcomes_.print("by outcome:");
    for (const auto& [name, moved] : scores_) {
      if (moved.up + moved.down > 0) say(name, ": ", moved.text());
    }
  }

  void print_totals_json() const {
    Json line = Json::object();
    Json& totals = line.add("totals", Json::object());
    totals.add("runs", Json::number(runs_));
    totals.add("changed", Json::number(changed_));
    totals.add("errors", Json::number(errors_));
    totals.add("skipped", Json::number(other_games_));
    int64_t moved_runs = 0;
    for (const auto& [versions, runs] : moves_) moved_runs += runs;
    totals.add("rulesChanged", Json::number(moved_runs));
    totals.add("byField", fields_.json());
    totals.add("byRefusal", reasons_.json());
    totals.add("byOutcome", outcomes_.json());
    Json& scores = totals.add("scores", Json::object());
    for (const auto& [name, moved] : scores_) scores.add(name, json_of(moved));
    print_line(line);
  }

  bool json_;
  RowWriter rows_;
  int64_t runs_ = 0;
  int64_t changed_ = 0;
  int64_t errors_ = 0;
  int64_t other_games_ = 0;
  std::map<std::pair<uint32_t, uint32_t>, int64_t> moves_;  // Runs, by old and new rules.
  Tally fields_;
  Tally reasons_;
  Tally outcomes_;
  std::map<std::string, ScoreMovement> scores_;
};

}  // namespace

Result<Exit> report_run_impacts(App& app, const std::vector<std::string>& paths,
                                const std::vector<PackRef>& packs, const std::string& csv_path) {
  constexpr size_t kRunsAtOnce = 128;
  REPRISE_LET(RowWriter rows,
              RowWriter::open(/*prints_json=*/false, csv_path,
                              {"name", "player", "game", "time", "seed", "scores", "scoresAfter",
                               "changed", "departure", "illegalCount", "illegal", "finishedBefore",
                               "finishedAfter", "error"}));
  ImpactReport report(app.json(), std::move(rows));
  const bool wants_rows = app.json() || !csv_path.empty();
  const ProgressBar progress(paths, {csv_path});
  REPRISE_TRY(
      walk_cases(paths, {csv_path}, kRunsAtOnce, [&](const std::vector<Case>& runs) -> Status {
        std::vector<RunImpact> impacts(runs.size());
        app.pool.for_each(runs.size(), [&](size_t i) {
          impacts[i] = run_impact(app, runs[i], packs, wants_rows);
        });
        progress.erase();
        for (size_t i = 0; i < runs.size(); ++i) REPRISE_TRY(report.add(runs[i].name, impacts[i]));
        progress.show(report.seen());
        return {};
      }));
  progress.erase();
  if (report.seen() == 0) return fail("there are no replays or claims under ", paths[0]);
  return report.finish();
}

}  // namespace reprise::cli
