#include "cli/audit/audit.h"

#include <cstdio>
#include <future>

#include "cli/audit/journal.h"
#include "cli/audit/judge.h"
#include "cli/audit/players.h"
#include "cli/audit/progress_bar.h"
#include "cli/audit/report_html.h"
#include "cli/io/how_made.h"
#include "cli/io/interrupt.h"
#include "cli/io/print.h"
#include "service/register/store_audit.h"
#include "service/rooms/room_history.h"

namespace reprise::cli {
namespace {

// A round is judged on every thread, and then reported in order. A share is one thread's at a time.
constexpr size_t kRound = 2048;
constexpr size_t kShare = 16;

// Some findings as rows, in the forms that were asked for.
struct WrittenRows {
  std::string json;
  std::string csv;
};

constexpr const char* kBooksName = "(the books)";

// Those after the players are checked afresh by a resumed audit.
bool is_after_players(const Finding& finding) {
  return finding.name != finding.player &&
         (finding.name.starts_with("room ") || finding.name == kBooksName);
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr ptrdiff_t kMost = 20;
  if (std::ssize(names) <= kMost) return join(names, ", ");
  return cat(join(std::vector(names.begin(), names.begin() + kMost), ", "), " and ",
             with_commas(std::ssize(names) - kMost), " more");
}

std::vector<Particular> particulars_of(const AuditOptions& options) {
  const bool of_files = !options.paths.empty();
  const char* const replays =
      options.trusted ? "taken as your own, so they need only re-run (--trusted)"
                      : "taken as players', so each must start from a new or a sealed game";
  return {
      {"Audited", of_files                  ? some_of(options.paths)
                  : options.players.empty() ? "every player, every room and the books"
                                            : "the history of " + some_of(options.players)},
      {"Replays", of_files ? replays : ""},
      {"First saves", options.untrusted ? "rejected if unproven (--untrusted)"
                                        : "those in a manifest or a store are taken as your own"},
      {"Resumed", options.resume ? "from the findings in " + options.jsonl : ""}};
}

class Audit {
 public:
  Audit(App& app, const AuditOptions& options)
      : app_(app),
        options_(options),
        reports_{options_.jsonl, options_.csv, options_.html},
        progress_(options_.paths, reports_),
        journal_(options_.jsonl, options_.resume) {}

  Result<Exit> run() {
    REPRISE_TRY(open_reports());
    if (options_.paths.empty()) totals_.failed_claims.emplace();
    Status walked = options_.paths.empty() ? walk_players() : walk_files();
    progress_.erase();
    if (!walked && journal_.is_begun())
      walked.error().message += cat("; ", options_.jsonl, " holds ", counted(totals_.cases, "case"),
                                    ", and --resume goes on from there");
    REPRISE_TRY(walked);
    if (totals_.cases == 0 && !options_.paths.empty())
      return fail("there are no replays or claims under ", options_.paths[0]);
    if (csv_) REPRISE_TRY(csv_->commit());
    if (html_) {
      REPRISE_TRY(html_->write(report_html(totals_, how_made(app_, particulars_of(options_)))));
      REPRISE_TRY(html_->commit());
    }
    print_totals();
    if (totals_.errors > 0) return Exit::kFailed;
    return totals_.rejected > 0 ? Exit::kRejected : Exit::kDone;
  }

 private:
  // One round at a time is judged while the next is found, since only one thread can list a folder.
  Status walk_files() {
    std::future<Status> round;
    const auto finish_round = [&] { return round.valid() ? round.get() : Status(); };
    const auto begin_round = [&](std::vector<Case>& cases) -> Status {
      if (app_.pool.threads() == 1) return run_round(cases);
      REPRISE_TRY(finish_round());
      round = std::async(std::launch::async,
                         [this, found = std::move(cases)] { return run_round(found); });
      return {};
    };
    Status walked = walk_cases(options_.paths, reports_, kRound, begin_round, &totals_.unjudged);
    REPRISE_TRY(finish_round());
    return walked;
  }

  Status walk_players() {
    std::vector<std::string> ids = options_.players;
    for (std::string last; options_.players.empty() || !ids.empty(); ids.clear()) {
      if (ids.empty()) {
        REPRISE_LET(ids, list_players(*app_.reg, last, kRound));
      }
      if (ids.empty()) break;
      std::vector<Case> cases;
      cases.reserve(ids.size());
      for (const std::string& id : ids) cases.push_back({id});
      REPRISE_TRY(run_round(cases));
      last = ids.back();
    }
    if (!options_.players.empty()) return {};
    REPRISE_TRY(journal_.append(""));  // It drops what an earlier audit found of rooms and books.
    REPRISE_TRY(audit_all_rooms());
    return audit_books();
  }

  // Only one that is at fault is a finding.
  Status audit_all_rooms() {
    constexpr int64_t kRoomsAtOnce = 64;
    size_t sound = 0;
    for (std::string last;;) {
      REPRISE_LET(const std::vector<AuditedRoom> rooms, audit_rooms(*app_.reg, last, kRoomsAtOnce));
      if (rooms.empty()) break;
      for (const AuditedRoom& room : rooms) {
        if (room.fault.empty()) ++sound;
        if (!room.fault.empty()) REPRISE_TRY(add_finding(finding_of(room)));
      }
      last = rooms.back().id;
    }
    progress_.erase();
    if (sound > 0 && !app_.json()) say("rooms that agree with their history: ", sound);
    return {};
  }

  Status audit_books() {
    REPRISE_LET(const auto faults, app_.reg->audit_game_tables());
    progress_.erase();
    for (const std::string& fault : faults)
      REPRISE_TRY(add_finding({.name = kBooksName, .verdict = "unbalanced", .message = fault}));
    if (faults.empty() && app_.reg->has_hooks() && !app_.json()) say("the books balance");
    return {};
  }

  Status open_reports() {
    if (!options_.csv.empty()) {
      REPRISE_LET(csv_, OutputFile::open(options_.csv, OutputFile::kPrivate));
      REPRISE_TRY(csv_->write(csv_header()));
    }
    if (!options_.html.empty()) {
      REPRISE_LET(html_, OutputFile::open(options_.html));
    }
    return {};
  }

  // Takes from the earlier report the findings of the leading cases, and says how many it had.
  Result<size_t> resume(std::span<const Case> cases) {
    size_t known = 0;
    for (; known < cases.size(); ++known) {
      const std::optional<std::string> line = journal_.next_earlier();
      if (!line) break;
      REPRISE_LET(const Finding finding,
                  at(Finding::from_line(*line), options_.jsonl, ": line ", totals_.cases + 1));
      if (options_.paths.empty() && is_after_players(finding)) break;
      if (finding.name != printable(cases[known].name)) {
        return fail(options_.jsonl, ": line ", totals_.cases + 1, " is about ", finding.name,
                    ", not ", cases[known].name,
                    ", so the cases have changed; run again without --resume");
      }
      journal_.retain(*line);
      REPRISE_TRY(report({&finding, 1}, rows_of({&finding, 1})));
    }
    if (known < cases.size()) journal_.drop_the_rest();
    return known;
  }

  // Fails only if the store or a server does.
  Status judge(std::span<const Case> cases, std::span<Finding> findings) const {
    REPRISE_TRY(Interrupts::check());
    const bool has_rows = app_.json() || csv_ || !options_.jsonl.empty();
    if (!options_.paths.empty())
      return judge_cases(app_, {options_.trusted, options_.untrusted, has_rows}, cases, findings);
    for (size_t i = 0; i < cases.size(); ++i) {
      REPRISE_LET(findings[i], audit_one_player(app_, cases[i].name, options_.untrusted));
    }
    return {};
  }

  Status run_round(std::span<const Case> cases) {
    progress_.erase();
    REPRISE_LET(const size_t known, resume(cases));
    progress_.show(totals_.cases);
    cases = cases.subspan(known);
    std::vector<Finding> findings(cases.size());
    const size_t share = std::clamp<size_t>(cases.size() / (app_.pool.threads() * 4), 1, kShare);
    std::vector<Status> statuses((cases.size() + share - 1) / share);
    std::vector<WrittenRows> rows(statuses.size());
    const auto findings_of = [&](size_t index) {
      return std::span(findings).subspan(index * share,
                                         std::min(share, cases.size() - (index * share)));
    };
    app_.pool.for_each(statuses.size(), [&](size_t index) {
      statuses[index] =
          judge(cases.subspan(index * share, findings_of(index).size()), findings_of(index));
      rows[index] = rows_of(findings_of(index));
    });
    progress_.erase();
    for (size_t index = 0; index < statuses.size(); ++index) {
      REPRISE_TRY(statuses[index]);
      REPRISE_TRY(journal_.append(rows[index].json));
      REPRISE_TRY(report(findings_of(index), rows[index]));
    }
    progress_.show(totals_.cases);
    return {};
  }

  [[nodiscard]] WrittenRows rows_of(std::span<const Finding> findings) const {
    WrittenRows rows;
    const bool has_json = app_.json() || !options_.jsonl.empty();
    if (!has_json && !csv_) return rows;
    for (const Finding& finding : findings) {
      Json row = finding.json();
      if (has_json) rows.json += print_json(row) + '\n';
      if (csv_) rows.csv += csv_row(std::move(row));
    }
    return rows;
  }

  Status add_finding(const Finding& finding) {
    const WrittenRows rows = rows_of({&finding, 1});
    REPRISE_TRY(journal_.append(rows.json));
    return report({&finding, 1}, rows);
  }

  Status report(std::span<const Finding> findings, const WrittenRows& rows) {
    for (const Finding& finding : findings) {
      totals_.add(finding);
      if (app_.json() || finding.accepted()) continue;
      say(finding.who(), ": ", finding.verdict,
          finding.failed() ? "" : cat(" at tick ", finding.tick.count), ": ", finding.reason());
    }
    if (app_.json()) std::fputs(rows.json.c_str(), stdout);
    return csv_ ? csv_->write(rows.csv) : Status();
  }

  void print_totals() const {
    if (app_.json()) {
      Json json = Json::object();
      json.add("totals", totals_.json());
      print_line(json);
    } else {
      totals_.print();
    }
    if (totals_.errors > 0) complain(cat(counted(totals_.errors, "case"), " could not be judged"));
  }

  App& app_;
  const AuditOptions& options_;
  Interrupts interrupts_;
  std::vector<std::string> reports_;
  ProgressBar progress_;
  AuditJournal journal_;
  AuditTotals totals_;
  std::optional<OutputFile> csv_;
  std::optional<OutputFile> html_;
};

}  // namespace

Result<Exit> run_audit(App& app, const AuditOptions& options) { return Audit(app, options).run(); }

}  // namespace reprise::cli
