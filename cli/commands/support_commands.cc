// The commands of `reprise register` that a support desk would give.
#include "cli/commands/families.h"
#include "cli/commands/register_calls.h"
#include "cli/commands/register_rows.h"

namespace reprise::cli {
namespace {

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
  request.set_replay_form(v1::HISTORY_REPLAY_NONE);
  set_millis(*request.mutable_end_time(), time);
  std::optional<v1::HistoryEntry> last;
  do {
    REPRISE_LET(const auto page, app.call<v1::ListHistoryResponse>(request));
    request.set_page_token(page.next_page_token());
    if (!page.entries().empty()) last = *page.entries().rbegin();
  } while (!request.page_token().empty());
  if (last) return *last;
  request.clear_end_time();
  request.set_page_size(1);
  REPRISE_LET(const auto first, app.call<v1::ListHistoryResponse>(request));
  if (first.entries().empty()) return fail_with(ErrorCode::kNotFound, "the history is empty");
  return fail_with(ErrorCode::kNotFound, "--at is before the earliest save of ", quote(player),
                   ", which is counter ", first.entries(0).counter(), ", at ",
                   time_text(first.entries(0).time()));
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
    REPRISE_TRY(output.write(app, player, reply.head()));
    return show_reply(app, reply, [&] {
      print_queued("crosses server command ", reply.crossed());
      print_queued("cancels server command ", reply.cancelled());
      for (const int64_t number : reply.crossed_broadcasts())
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

}  // namespace

void add_support_commands(CommandTree& family) {
  family.add<SendCommand>();
  family.add<ListQueuedCommand>();
  family.add<RestoreCommand>();
  family.add<DeleteCommand>();
}

}  // namespace reprise::cli
