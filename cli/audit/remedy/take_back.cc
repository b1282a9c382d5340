// register take-back.
#include <filesystem>

#include "cli/audit/investigate/histories.h"
#include "cli/audit/progress_bar.h"
#include "cli/audit/remedy/taking.h"
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"
#include "cli/io/replay_dates.h"
#include "cli/io/row_writer.h"
#include "service/register/support_checks.h"

namespace reprise::cli {
namespace {

using Takings = std::vector<Result<Taking>>;

// Works through the rows on every thread, and stops if the register cannot be reached.
Status for_each_taking(App& app, Takings& takings, const std::function<void(size_t)>& work) {
  constexpr size_t kRowsAtOnce = 128;
  const ProgressBar progress(std::ssize(takings));
  for (size_t done = 0; done < takings.size(); done += kRowsAtOnce) {
    const size_t count = std::min(takings.size() - done, kRowsAtOnce);
    app.pool.for_each(count, [&](size_t i) { work(done + i); });
    for (const Result<Taking>& taking : std::span(takings).subspan(done, count)) {
      if (!taking && stops_everything(taking.error())) return Failure(taking.error());
    }
    progress.show(static_cast<int64_t>(done + count));
  }
  return {};
}

struct TakeBackCommand : StoreCommand {
  static constexpr Help kHelp = {
      "take-back", "Send the commands in a table of gains, and report what they really take",
      "register take-back gains.csv --actor desk --reason 'the copper exploit' --dry-run "
      "--store sqlite:reprise.db"};

  std::string table;
  AttributionFlags attribution;
  bool dry_run = false;
  bool only_reports = false;
  bool despite_doubts = false;
  std::string csv_path;
  NowFlag now;

  void add_flags(Flags& flags) override {
    flags.argument("TABLE", table, "The CSV file that `impact` wrote, edited or not");
    flags.text("--actor", attribution.actor, "NAME",
               "Who is doing this; required, except with --report");
    flags.text("--reason", attribution.reason, "TEXT", "Why; required, except with --report");
    flags.toggle("--dry-run", dry_run, "Only say what each save would give up as it stands");
    flags.toggle("--report", only_reports, "Only say what has been taken, and what still waits")
        .excludes("--dry-run");
    flags.toggle("--despite-doubts", despite_doubts,
                 "Send the rows that have doubts, or were edited, too");
    flags.text("--csv", csv_path, "FILE", "Write the report");
    now.declare(flags);
  }

  [[nodiscard]] bool sends() const { return !dry_run && !only_reports; }
  [[nodiscard]] StoreAccess access() const override {
    return sends() ? StoreAccess::kWrite : StoreAccess::kRead;
  }
  [[nodiscard]] bool is_held(const TakeBackRow& row, const Taking& taking) const {
    return (row.is_in_doubt || !taking.doubts.empty()) && !despite_doubts;
  }

  Result<Exit> run(App& app) override {
    v1::SendServerCommandRequest paperwork;
    attribution.set_in(paperwork);
    now.set_in(paperwork);
    if (!only_reports) REPRISE_TRY(rpc::check_actor_and_reason(paperwork));
    if (std::error_code missing; std::filesystem::equivalent(table, csv_path, missing))
      return fail("--csv: the report would overwrite the table");
    REPRISE_LET(const std::vector<TakeBackRow> rows,
                read_take_back_table(table, /*needs_doubts=*/!despite_doubts));
    REPRISE_LET(RowWriter report,
                RowWriter::open(app.json(), csv_path,
                                {"player", "game", "time", "seed", "status", "events", "expected",
                                 "doubts", "command", "number", "scores", "error"}));
    find_packs_on_server(app);
    Takings takings(rows.size());
    REPRISE_TRY(for_each_taking(app, takings, [&](size_t i) {
      takings[i] = examine_taking(app, rows[i]);
      if (!takings[i] || takings[i]->stage != Taking::Stage::kUnsent) return;
      if (const Status fits = rpc::check_sending(request_for(rows[i], paperwork));
          !fits && !only_reports)
        takings[i] = Failure(fits.error());
    }));
    if (sends()) {
      REPRISE_TRY(require_all_sound(rows, takings));
      REPRISE_TRY(for_each_taking(app, takings,
                                  [&](size_t i) { send(app, rows[i], paperwork, takings[i]); }));
    }
    return write_report(app, rows, takings, report);
  }

  static v1::SendServerCommandRequest request_for(const TakeBackRow& row,
                                                  v1::SendServerCommandRequest request) {
    request.set_player(row.receipt.player);
    request.set_receipt(row.receipt_text);
    request.set_presumed_counter(row.receipt.counter);
    request.mutable_command()->set_json(row.command);
    return request;
  }

  void complain_of(const TakeBackRow& row, const Error& error) const {
    complain(
        cat(input_name(table), ": line ", row.line, ": ", row.receipt.player, ": ", error.message));
  }

  [[nodiscard]] Status require_all_sound(const std::vector<TakeBackRow>& rows,
                                         const Takings& takings) const {
    int64_t faulty = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (takings[i]) continue;
      ++faulty;
      complain_of(rows[i], takings[i].error());
    }
    if (faulty == 0) return {};
    return fail("nothing was sent; mend or delete ", counted(faulty, "row"), " first");
  }

  void send(App& app, const TakeBackRow& row, const v1::SendServerCommandRequest& paperwork,
            Result<Taking>& taking) const {
    if (taking->stage != Taking::Stage::kUnsent || is_held(row, *taking)) return;
    const auto reply = app.call<v1::SendServerCommandResponse>(request_for(row, paperwork));
    if (reply) {
      taking->stage = Taking::Stage::kWaiting;
      taking->number = reply->number();
    } else {
      taking = Failure(reply.error());
    }
  }

  [[nodiscard]] const char* status_of(const TakeBackRow& row, const Result<Taking>& taking) const {
    if (!taking) return "error";
    switch (taking->stage) {
      case Taking::Stage::kWaiting: return "waiting";
      case Taking::Stage::kCancelled: return "cancelled";
      case Taking::Stage::kTaken: return "taken";
      case Taking::Stage::kUndone: return "undone";
      default: return is_held(row, *taking) ? "held" : "unsent";
    }
  }

  static bool has_landed(const Taking& taking) { return taking.stage >= Taking::Stage::kTaken; }

  static void add_taking(Json& row, const Taking& taking) {
    row.add("game", Json::string(taking.game));
    row.add("time", Json::string(date_text(taking.time)));
    row.add("seed", Json::string(cat(taking.seed)));
    row.add("scores", scores_json(taking.scores));
    row.add("command", taking.command);
    if (taking.number != 0) row.add("number", Json::string(cat(taking.number)));
    if (!taking.doubts.empty()) row.add("doubts", texts_json(taking.doubts));
    row.add(has_landed(taking) ? "events" : "expected", taking.events);
  }

  static void print_taking(const std::string& player, const char* status, const Taking& taking) {
    say(player, ": ", status, taking.number == 0 ? "" : cat(", server command ", taking.number));
    if (taking.stage == Taking::Stage::kCancelled) return;
    for (const std::string& doubt : taking.doubts) say("  doubt: ", doubt);
    const char* const verb = has_landed(taking) ? "  it raised " : "  it would raise ";
    for (const Json& event : taking.events.items) say(verb, print_json(event));
    if (taking.events.items.empty()) say(verb, "no notable event: ", print_json(taking.command));
  }

  Result<Exit> write_report(const App& app, const std::vector<TakeBackRow>& rows,
                            const Takings& takings, RowWriter& report) const {
    std::map<std::string, int64_t> counts;
    for (size_t i = 0; i < rows.size(); ++i) {
      const char* const status = status_of(rows[i], takings[i]);
      ++counts[status];
      Json row = Json::object();
      row.add("player", Json::string(rows[i].receipt.player));
      row.add("status", Json::string(status));
      if (takings[i]) {
        add_taking(row, *takings[i]);
        if (!app.json()) print_taking(rows[i].receipt.player, status, *takings[i]);
      } else {
        row.add("error", Json::string(takings[i].error().message));
        complain_of(rows[i], takings[i].error());
      }
      REPRISE_TRY(report.add(row));
    }
    REPRISE_TRY(report.commit());
    app.json() ? print_counts_json(counts) : print_counts(counts);
    if (counts.contains("error")) return Exit::kFailed;
    return counts.contains("held") ? Exit::kRejected : Exit::kDone;
  }

  static void print_counts_json(const std::map<std::string, int64_t>& counts) {
    Json line = Json::object();
    Json& totals = line.add("totals", Json::object());
    for (const auto& [status, count] : counts) totals.add(status, Json::number(count));
    print_line(line);
  }

  void print_counts(const std::map<std::string, int64_t>& counts) const {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts)
      parts.push_back(cat(with_commas(count), ' ', status));
    say(parts.empty() ? "no row has a command" : join(parts, ", "));
    if (counts.contains("waiting"))
      say("What waits lands at its player's next commit or catch-up. Ask again with --report.");
    if (counts.contains("held"))
      say("To send what is held, give --despite-doubts. A doubt that only the table has can be ",
          "emptied there.");
    if (counts.contains("cancelled") || counts.contains("undone"))
      say("Price the period again for those who have been restored.");
    if (dry_run) say("Nothing was sent.");
  }
};

}  // namespace

void add_take_back_command(CommandTree& family) { family.add<TakeBackCommand>(); }

}  // namespace reprise::cli
