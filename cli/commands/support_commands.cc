// The commands of `reprise register` that a support desk would give.
#include <filesystem>

#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"
#include "cli/commands/register_rows.h"
#include "cli/commands/verdict.h"

namespace reprise::cli {
namespace {

// Which of a listing's rows to give, by the server's clock.
struct ListedTimes {
  std::optional<int64_t> from;
  std::optional<int64_t> to;

  void declare(Flags& flags) {
    flags.time("--from", from, "Only those at or after this time");
    flags.time("--to", to, "Only those at or before this time");
  }

  template <class Request>
  Status set_in(Request& request) const {
    if (to && from > to) return fail("--to is before --from");
    if (from) set_millis(*request.mutable_start_time(), *from);
    if (to) set_millis(*request.mutable_end_time(), *to);
    return {};
  }
};

struct SendCommand : StoreWriteCommand {
  static constexpr Help kHelp = {
      "send", "Queue a server command",
      R"(register send ada '{"grant": {"coins": 500}}' --actor shop --reason order --receipt 81 )"
      "--store sqlite:reprise.db"};

  std::string player;
  std::string command;
  std::string receipt;
  AttributionFlags attribution;
  NowFlag now;

  void add_write_flags(Flags& flags) override {
    declare_player(flags, player);
    flags.argument("COMMAND", command, "JSON, or a file of it");
    flags.text("--receipt", receipt, "KEY", "Apply it once, for ever, for this key");
    attribution.declare(flags);
    now.declare(flags);
  }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::SendServerCommandRequest>();
    request.set_player(player);
    request.set_receipt(receipt);
    attribution.set_in(request);
    now.set_in(request);
    REPRISE_LET(*request.mutable_command(), inline_or_file_payload(command));
    REPRISE_LET(const auto reply, app.call<v1::SendServerCommandResponse>(request));
    return show_reply(app, reply, [&] {
      say(reply.duplicate() ? "this receipt was spent already, on" : "queued as",
          " server command ", reply.number());
    });
  }
};

struct ListQueuedCommand : StoreReadCommand {
  static constexpr Help kHelp = {"commands", "List a player's server commands",
                                 "register commands ada --store sqlite:reprise.db"};

  std::string player;

  void add_flags(Flags& flags) override { declare_player(flags, player); }

  Result<Exit> run(App& app) override {
    v1::ListServerCommandsRequest request;
    request.set_player(player);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    return show_pages<v1::ListServerCommandsResponse>(
        app, request, [](const auto& page) { print_queued("", page.commands()); },
        [&](const auto& page) { return server_commands_json(app, player, page); });
  }
};

Result<v1::HistoryEntry> last_save_by(App& app, const std::string& player, int64_t time) {
  v1::ListHistoryRequest request;
  request.set_player(player);
  request.set_page_size(1000);
  request.set_entries_only(true);
  set_millis(*request.mutable_end_time(), time);
  Result<v1::HistoryEntry> last =
      fail_with(ErrorCode::kNotFound, "no save of ", quote(player), " is kept from ",
                time_text(request.end_time()), " or before");
  do {
    REPRISE_LET(const auto page, app.call<v1::ListHistoryResponse>(request));
    request.set_page_token(page.next_page_token());
    // A server of release 1.0.0 gives them all.
    for (const v1::HistoryEntry& entry : page.entries()) {
      if (millis_from(entry.time()).value_or(kMaxInt64) <= time) last = entry;
    }
  } while (!request.page_token().empty());
  return last;
}

struct RestoreCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"restore", "Go back to a point in a player's history",
                                 "register restore ada --counter 3 --actor desk --reason mistake "
                                 "--dry-run --store sqlite:reprise.db"};

  std::string player;
  std::optional<uint64_t> counter;
  std::optional<int64_t> time;
  bool dry_run = false;
  AttributionFlags attribution;
  NowFlag now;
  HeadOutput output;

  void add_write_flags(Flags& flags) override {
    declare_player(flags, player);
    flags.number("--counter", counter, 0, kMaxInt64, "The save to go back to");
    flags.time("--at", time, "Or the last save at or before this time").excludes("--counter");
    flags.toggle("--dry-run", dry_run, "Only say what it would cross");
    attribution.declare(flags);
    now.declare(flags);
    output.declare(flags);
  }

  [[nodiscard]] StoreAccess access() const override {
    return dry_run ? StoreAccess::kRead : StoreAccess::kWrite;
  }

  Result<Exit> run(App& app) override {
    if (!counter && !time) return fail("give the save to go back to, with --counter or --at");
    if (time) {
      REPRISE_LET(const v1::HistoryEntry entry, last_save_by(app, player, *time));
      counter = entry.counter();
      if (!app.json())
        say("the last save by then is counter ", *counter, ", at ", time_text(entry.time()));
    }
    auto request = new_request<v1::RestorePlayerRequest>();
    request.set_player(player);
    request.set_counter(*counter);
    request.set_dry_run(dry_run);
    request.set_reply_form(v1::PAYLOAD_FORM_JSON);
    attribution.set_in(request);
    now.set_in(request);
    REPRISE_LET(const auto reply, app.call<v1::RestorePlayerResponse>(request));
    REPRISE_TRY(output.write(app, reply.head()));
    return show_reply(app, reply, [&] {
      print_queued("crosses server command ", reply.crossed());
      for (const uint64_t number : reply.crossed_broadcasts())
        say("crosses broadcast ", number, ", which comes again");
      for (const v1::CrossedMail& mail : reply.crossed_mail())
        print_piece(mail.change() > 0 ? "regains mail " : "loses mail ", mail.piece());
      if (std::cmp_greater(reply.crossed_mail_count(), reply.crossed_mail_size()))
        say("crosses ", reply.crossed_mail_count(), " pieces of mail in all");
      if (dry_run) say("Nothing was changed. It would be:");
      print_head(player, reply.head());
    });
  }
};

struct HideCommand : StoreWriteCommand {
  static constexpr Help kHelp = {
      "hide", "Take players off the boards",
      "register hide ada --actor desk --reason 'ticket 81' --store sqlite:reprise.db"};

  std::vector<std::string> players;
  bool undo = false;
  bool dry_run = false;
  AttributionFlags attribution;
  NowFlag now;

  void add_write_flags(Flags& flags) override {
    flags.texts("PLAYER", players, "", "The players' ids").required();
    flags.toggle("--undo", undo, "Put them back");
    flags.toggle("--dry-run", dry_run, "Only say what would change");
    attribution.declare(flags, /*required=*/false);
    now.declare(flags);
  }

  [[nodiscard]] StoreAccess access() const override {
    return dry_run ? StoreAccess::kRead : StoreAccess::kWrite;
  }

  Result<Exit> run(App& app) override {
    // So that a misspelt id stops it before anyone is hidden.
    if (dry_run || players.size() > 1) {
      for (const std::string& player : players) REPRISE_TRY(look_up(app, player));
    }
    if (dry_run) return Exit::kDone;
    for (size_t i = 0; i < players.size(); ++i) {
      auto request = new_request<v1::HidePlayerRequest>();
      if (i > 0 && !request_id.empty()) request.set_request_id(cat(request_id, '/', i));
      request.set_player(players[i]);
      request.set_hidden(!undo);
      attribution.set_in(request);
      now.set_in(request);
      REPRISE_LET(const auto reply, app.call<v1::HidePlayerResponse>(request));
      REPRISE_TRY(show_reply(app, reply, [&] { say(players[i], " is ", place()); }));
    }
    return Exit::kDone;
  }

  [[nodiscard]] const char* place() const { return undo ? "on the boards" : "off the boards"; }

  Status look_up(App& app, const std::string& player) const {
    v1::GetSaveRequest request;
    request.set_player(player);
    REPRISE_LET(const auto found, app.call<v1::GetSaveResponse>(request));
    if (!dry_run) return {};
    const bool changes = found.hidden() == undo;
    Json line = Json::object();
    line.add("player", Json::string(player));
    line.add("wouldChange", Json::boolean(changes));
    app.json() ? print_line(line) : say(player, changes ? " would be " : " is already ", place());
    return {};
  }
};

struct HidingsCommand : StoreReadCommand {
  static constexpr Help kHelp = {"hidings", "List who was hidden or put back, by whom and why",
                                 "register hidings ada --store sqlite:reprise.db"};

  std::string player;

  void add_flags(Flags& flags) override { flags.text("PLAYER", player, "", "Only this player's"); }

  Result<Exit> run(App& app) override {
    v1::ListHidingsRequest request;
    request.set_player(player);
    return show_pages<v1::ListHidingsResponse>(app, request, [](const auto& page) {
      for (const v1::Hiding& h : page.hidings()) {
        say(h.player(), h.hidden() ? " was hidden at " : " was put back at ", time_text(h.time()),
            h.actor().empty() ? "" : " by " + h.actor(),
            h.sender().empty() ? "" : " with the token " + h.sender(),
            h.reason().empty() ? "" : ": " + quote(h.reason()));
      }
    });
  }
};

struct DeleteCommand : StoreWriteCommand {
  static constexpr Help kHelp = {"delete", "Delete a player's data, for good",
                                 "register delete ada --store sqlite:reprise.db"};

  std::string player;

  void add_write_flags(Flags& flags) override { declare_player(flags, player); }

  Result<Exit> run(App& app) override {
    auto request = new_request<v1::DeletePlayerRequest>();
    request.set_player(player);
    REPRISE_LET(const auto reply, app.call<v1::DeletePlayerResponse>(request));
    return show_reply(app, reply, [&] { say(player, " is deleted"); });
  }
};

void print_history_entry(const v1::HistoryEntry& e) {
  say(padded(cat(e.counter()), 6), ' ', padded(time_text(e.time()), 24), ' ',
      padded(enum_word(v1::HistoryChange_Name(e.change()), 2), 9), " tick ", e.tick(),
      e.writer().empty() ? "" : " by " + e.writer(),
      e.verdict() == v1::VERDICT_UNSPECIFIED ? "" : ": " + enum_word(v1::Verdict_Name(e.verdict())),
      e.change() == v1::HISTORY_CHANGE_RESTORED
          ? cat(": to counter ", e.restored_counter(), ", ", quote(e.reason()))
          : "",
      e.has_unconnected()
          ? cat(", ", format_duration(millis_from(e.unconnected()).value_or(0)), " unconnected")
          : "");
}

struct HistoryCommand : StoreReadCommand {
  static constexpr Help kHelp = {"history", "List what made each of a player's saves",
                                 "register history ada -o ada-history --store sqlite:reprise.db"};

  std::string player;
  std::string folder;
  ListedTimes times;

  void add_flags(Flags& flags) override {
    declare_player(flags, player);
    times.declare(flags);
    flags.output(folder, "DIR", "Write it as replays");
  }

  Result<Exit> run(App& app) override {
    v1::ListHistoryRequest request;
    request.set_player(player);
    request.set_page_size(1000);
    request.set_entries_only(folder.empty() && !app.json());
    REPRISE_TRY(times.set_in(request));
    do {
      REPRISE_LET(auto page, next_page(app, request));
      request.set_page_token(page.next_page_token());
      REPRISE_TRY(write_replay(page));
      if (app.json()) {
        REPRISE_TRY(history_json(app, player, std::move(page)).map(print_line));
      } else {
        if (page.entries().empty()) complain("note: no save is kept from that time");
        std::ranges::for_each(page.entries(), print_history_entry);
      }
    } while (!request.page_token().empty());
    return Exit::kDone;
  }

  // A listing does without the scores of a page that cannot be played.
  Result<v1::ListHistoryResponse> next_page(App& app, v1::ListHistoryRequest request) const {
    auto page = app.call<v1::ListHistoryResponse>(request);
    if (page || request.entries_only() || !folder.empty()) return page;
    request.set_entries_only(true);
    return app.call<v1::ListHistoryResponse>(request);
  }

  [[nodiscard]] Status write_replay(const v1::ListHistoryResponse& page) const {
    if (folder.empty() || page.entries().empty()) return {};
    std::error_code reported_by_write;
    std::filesystem::create_directories(folder, reported_by_write);
    return write_file(std::filesystem::path(folder) / history_file_name(page.entries(0).counter()),
                      page.replay());
  }
};

void print_failed_claim(const v1::FailedClaim& claim) {
  say(claim.player(), ", counter ", claim.counter(), ", at ", time_text(claim.time()), " from ",
      claim.device());
  if (!claim.error().empty()) say("no verdict: ", claim.error());
  claim.verdict() == v1::VERDICT_UNSPECIFIED ? print_leftovers(claim) : print_rejection(claim);
}

struct ClaimsCommand : StoreReadCommand {
  static constexpr Help kHelp = {"claims", "List failed claims; --json adds the evidence",
                                 "register claims ada --store sqlite:reprise.db"};

  std::string player;
  std::string kind = "failed";
  ListedTimes times;

  void add_flags(Flags& flags) override {
    flags.text("PLAYER", player, "", "Only this player's");
    flags
        .text("--kind", kind, "KIND",
              "Or those cut to the clock, or logs that were handed back [failed]")
        .one_of({"failed", "cut", "returned"});
    times.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::ListFailedClaimsRequest request;
    request.set_player(player);
    request.set_return_evidence(app.json());
    if (kind == "cut") request.set_kind(v1::CLAIM_KIND_CUT);
    if (kind == "returned") request.set_kind(v1::CLAIM_KIND_RETURNED);
    REPRISE_TRY(times.set_in(request));
    return show_pages<v1::ListFailedClaimsResponse>(
        app, request,
        [](const auto& page) { std::ranges::for_each(page.claims(), print_failed_claim); },
        [&](const auto& page) { return claims_json(app, page); });
  }
};

}  // namespace

void add_support_commands(CommandTree& family) {
  family.add<SendCommand>();
  family.add<ListQueuedCommand>();
  family.add<RestoreCommand>();
  family.add<HideCommand>();
  family.add<HidingsCommand>();
  family.add<DeleteCommand>();
  family.add<HistoryCommand>();
  family.add<ClaimsCommand>();
}

}  // namespace reprise::cli
