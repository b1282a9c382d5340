// `reprise register ...`: the register's main calls, on a store or through a server.
#include <filesystem>

#include "cli/app.h"
#include "cli/audit/cases.h"
#include "cli/commands/register_calls.h"
#include "cli/commands/verdict.h"
#include "cli/io/print.h"
#include "service/register/opening.h"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

void print_queued(std::string_view label, const Repeated<v1::QueuedCommand>& commands) {
  for (const v1::QueuedCommand& c : commands) {
    say(label, c.number(), ' ', c.command().json(), " from ", c.actor(), " at ",
        time_text(c.queue_time()), ": ", quote(c.reason()),
        c.receipt().empty() ? "" : ", receipt " + quote(c.receipt()),
        c.applied_counter() == 0 ? "; waiting" : cat("; in counter ", c.applied_counter()));
    for (const v1::Payload& event : c.events()) say("  it raised ", event.json());
  }
}

template <class Response>
void print_deliveries(const Response& reply) {
  print_queued("applied server command ", reply.server_commands());
  if (!reply.upgrade_error().empty()) say("not moved to the active pack: ", reply.upgrade_error());
}

struct HistoryTeller {
  const Options& o;

  [[nodiscard]] Status keep(const v1::ListHistoryResponse& page) const {
    if (o.output.empty() || page.entries().empty()) return {};
    std::error_code reported_by_write;
    fs::create_directories(o.output, reported_by_write);
    const std::string counter = cat(page.entries(0).counter());
    return write_file(
        fs::path(o.output) /
            cat(std::string(9 - std::min<size_t>(counter.size(), 9), '0'), counter, ".replay"),
        page.replay());
  }

  void operator()(const v1::ListHistoryResponse& page) const {
    for (const v1::HistoryEntry& e : page.entries()) {
      say(padded(cat(e.counter()), 6), ' ', padded(time_text(e.time()), 24), ' ',
          padded(enum_word(v1::HistoryChange_Name(e.change()), 2), 9), " tick ", e.tick(),
          e.writer().empty() ? "" : " by " + e.writer(),
          e.verdict() == v1::VERDICT_UNSPECIFIED ? ""
                                                 : ": " + enum_word(v1::Verdict_Name(e.verdict())),
          e.change() == v1::HISTORY_CHANGE_RESTORED
              ? cat(": to counter ", e.restored_counter(), ", ", quote(e.reason()))
              : "",
          e.has_unconnected()
              ? cat(", ", format_duration(millis_from(e.unconnected()).value_or(0)), " unconnected")
              : "");
    }
  }
};

class Importer {
 public:
  explicit Importer(App& app) : app_(app) {}

  Status add(const std::vector<Case>& files) {
    auto request = request_for<v1::ImportPlayersRequest>(app_.options);
    request.clear_request_id();
    std::vector<std::string> names;
    for (const Case& file : files) {
      const std::string player = fs::path(file.name).stem();
      Result<std::string> bytes =
          is_utf8(player) ? read_file(file.name) : fail("its name is not UTF-8");
      if (!bytes) {
        REPRISE_TRY(report(file.name, failed_result(bytes.error())));
        continue;
      }
      v1::ImportPlayersRequest::Item& item = *request.add_items();
      item.set_player(player);
      item.set_file(std::move(*bytes));
      names.push_back(file.name);
    }
    REPRISE_LET(const auto reply, app_.call<v1::ImportPlayersResponse>(request));
    for (size_t i = 0; i < names.size() && static_cast<int>(i) < reply.results_size(); ++i)
      REPRISE_TRY(report(names[i], reply.results(static_cast<int>(i))));
    return {};
  }

  [[nodiscard]] Exit finish() const {
    if (!app_.options.json)
      say(counted(added_, "player"), app_.options.dry_run ? " would be" : "", " imported, ",
          already_, " already there, ", counted(failed_, "error"));
    return failed_ > 0 ? Exit::kFailed : Exit::kDone;
  }

 private:
  static v1::ImportPlayersResponse::Result failed_result(const Error& error) {
    v1::ImportPlayersResponse::Result result;
    put_status(error, *result.mutable_status());
    return result;
  }

  Status report(const std::string& name, const v1::ImportPlayersResponse::Result& result) {
    if (result.status().code() != 0) {
      ++failed_;
      complain(cat(name, ": ", result.status().message()));
    } else {
      ++(result.already_imported() ? already_ : added_);
    }
    if (app_.options.json) {
      REPRISE_LET(Json line, message_json(result));
      line.add("file", Json::string(name));
      print_line(line);
    } else if (!result.already_imported()) {
      for (const std::string& note : result.notes()) say(name, ": ", note);
    }
    return {};
  }

  App& app_;
  int64_t added_ = 0;
  int64_t already_ = 0;
  int64_t failed_ = 0;
};

}  // namespace

Result<Exit> create_player(App& app) {
  auto request = request_for<v1::CreatePlayerRequest>(app.options);
  if (!app.options.setup.empty()) {
    REPRISE_LET(*request.mutable_setup(), inline_or_file(app.options.setup).and_then(payload_of));
  }
  REPRISE_LET(const auto reply,
              app.call<v1::CreatePlayerResponse>(request, {{"setup", app.options.setup}}));
  return show_reply(app, reply, [] {});
}

Result<Exit> get_save(App& app) {
  REPRISE_LET(const auto reply,
              app.call<v1::GetSaveResponse>(request_for<v1::GetSaveRequest>(app.options)));
  return show_reply(app, reply, [&] {
    say(reply.game(), ", writer ", reply.writer().empty() ? "none yet" : reply.writer(), ", ",
        counted(reply.waiting_command_count(), "server command"), " waiting",
        reply.imported() ? ", imported" : "", reply.hidden() ? ", hidden" : "",
        reply.cut_count() > 0 ? ", " + counted(static_cast<int64_t>(reply.cut_count()), "cut")
                              : "");
  });
}

Result<Exit> commit_save(App& app) {
  const Options& o = app.options;
  auto request = request_for<v1::CommitSaveRequest>(o);
  request.set_counter(*o.count);
  request.set_more(o.more);
  REPRISE_LET(*request.mutable_claim(), inline_or_file(o.file).and_then(payload_of));
  REPRISE_LET(*request.mutable_log(), read_log(o.commands));
  REPRISE_LET(const auto reply,
              app.call<v1::CommitSaveResponse>(request, {{"claim", o.file}, {"log", o.commands}}));
  const auto tell = [&] {
    if (reply.outcome() == v1::COMMIT_OUTCOME_COMMITTED) {
      print_verdict(reply, reply.head());
    } else {
      const bool was_played = reply.outcome() == v1::COMMIT_OUTCOME_UPDATE_REQUIRED &&
                              reply.head().counter() > request.counter();
      say(was_played ? "played under the pack in force, with no verdict: " : "not committed: ",
          enum_word(v1::CommitOutcome_Name(reply.outcome()), 2));
      print_leftovers(reply);
    }
    print_deliveries(reply);
  };
  return show_reply(app, reply, tell,
                    reply.verdict() == v1::VERDICT_ACCEPTED ? Exit::kDone : Exit::kRejected);
}

Result<Exit> catch_up_player(App& app) {
  REPRISE_LET(const auto reply,
              app.call<v1::CatchUpResponse>(request_for<v1::CatchUpRequest>(app.options)));
  return show_reply(app, reply, [&] {
    for (const v1::Leg& leg : reply.legs()) {
      if (reply.legs_size() > 1) say("Under content ", leg.content_hash(), ':');
      print_text(leg.recap_text());
    }
    print_deliveries(reply);
  });
}

Result<Exit> send_server_command(App& app) {
  auto request = request_for<v1::SendServerCommandRequest>(app.options);
  request.set_receipt(app.options.receipt);
  REPRISE_LET(*request.mutable_command(), inline_or_file(app.options.file).and_then(payload_of));
  REPRISE_LET(const auto reply, app.call<v1::SendServerCommandResponse>(request));
  return show_reply(app, reply, [&] {
    say(reply.duplicate() ? "this receipt was spent already, on" : "queued as", " server command ",
        reply.number());
  });
}

Result<Exit> list_server_commands(App& app) {
  return each_page<v1::ListServerCommandsResponse>(
      app, request_for<v1::ListServerCommandsRequest>(app.options),
      [](const v1::ListServerCommandsResponse& page) { print_queued("", page.commands()); });
}

Result<Exit> restore_player(App& app) {
  auto request = request_for<v1::RestorePlayerRequest>(app.options);
  request.set_counter(*app.options.count);
  REPRISE_LET(const auto reply, app.call<v1::RestorePlayerResponse>(request));
  return show_reply(app, reply, [&] {
    print_queued("crosses server command ", reply.crossed());
    if (request.dry_run()) say("Nothing was changed. It would be:");
  });
}

Result<Exit> hide_player(App& app) {
  auto request = request_for<v1::HidePlayerRequest>(app.options);
  request.set_hidden(!app.options.undo);
  REPRISE_LET(const auto reply, app.call<v1::HidePlayerResponse>(request));
  return show_reply(app, reply, [&] {
    say(request.player(), request.hidden() ? " is off the boards" : " is on the boards");
  });
}

Result<Exit> delete_player(App& app) {
  REPRISE_LET(const auto reply, app.call<v1::DeletePlayerResponse>(
                                    request_for<v1::DeletePlayerRequest>(app.options)));
  return show_reply(app, reply, [&] { say(app.options.player, " is deleted"); });
}

Result<Exit> list_history(App& app) {
  auto request = request_for<v1::ListHistoryRequest>(app.options);
  request.set_page_size(1000);
  return each_page<v1::ListHistoryResponse>(app, request, HistoryTeller{app.options});
}

Result<Exit> list_failed_claims(App& app) {
  auto request = request_for<v1::ListFailedClaimsRequest>(app.options);
  request.set_return_evidence(app.options.json);
  if (app.options.kind == "cut") request.set_kind(v1::CLAIM_KIND_CUT);
  if (app.options.kind == "returned") request.set_kind(v1::CLAIM_KIND_RETURNED);
  return each_page<v1::ListFailedClaimsResponse>(
      app, request, [](const v1::ListFailedClaimsResponse& page) {
        for (const v1::FailedClaim& claim : page.claims()) {
          say(claim.player(), ", counter ", claim.counter(), ", at ", time_text(claim.time()),
              " from ", claim.device());
          if (!claim.error().empty()) say("no verdict: ", claim.error());
          claim.verdict() == v1::VERDICT_UNSPECIFIED ? print_leftovers(claim)
                                                     : print_rejection(claim);
        }
      });
}

Result<Exit> get_board(App& app) {
  auto request = request_for<v1::GetBoardRequest>(app.options);
  request.set_board(app.options.field);
  request.set_page_size(static_cast<int32_t>(app.options.count.value_or(0)));
  request.set_lowest_first(app.options.lowest_first);
  REPRISE_LET(const auto reply, app.call<v1::GetBoardResponse>(request));
  const auto row = [](const v1::Standing& s) {
    say(padded(cat(s.rank()), 7), padded(s.player(), 24), ' ', with_commas(s.score()),
        s.imported() ? " (imported)" : "");
  };
  return show_reply(app, reply, [&] {
    std::ranges::for_each(reply.top(), row);
    if (reply.own().rank() > reply.top_size()) row(reply.own());
    if (reply.top().empty())
      say("nobody has a score called ", quote(request.board()),
          "; `reprise run` prints a game's scores");
  });
}

Result<Exit> import_players(App& app) {
  constexpr size_t kFilesPerCall = 50;
  Importer importer(app);
  REPRISE_TRY(walk_cases(app.options.files, {}, kFilesPerCall,
                         [&](const std::vector<Case>& files) { return importer.add(files); }));
  return importer.finish();
}

Result<Exit> copy_register(App& app) {
  REPRISE_LET(const Connector from,
              at(app.connector(app.options.file, {StoreAccess::kRead}), "FROM"));
  REPRISE_LET(const Connector to,
              at(app.connector(app.options.second_file, {StoreAccess::kCreate}), "TO"));
  REPRISE_LET(const int64_t rows, copy_store(from, to, Dealings::migrate_rows));
  Json json = Json::object();
  json.add("rows", Json::number(rows));
  app.options.json ? print_line(json) : say("copied ", counted(rows, "row"));
  return Exit::kDone;
}

}  // namespace reprise::cli
