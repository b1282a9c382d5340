// register history and register claims.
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
    if (folder.empty() && !app.json()) request.set_replay_form(v1::HISTORY_REPLAY_NONE);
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
    if (page || request.replay_form() == v1::HISTORY_REPLAY_NONE || !folder.empty()) return page;
    request.set_replay_form(v1::HISTORY_REPLAY_NONE);
    return app.call<v1::ListHistoryResponse>(request);
  }

  [[nodiscard]] Status write_replay(const v1::ListHistoryResponse& page) const {
    if (folder.empty() || page.entries().empty()) return {};
    std::error_code reported_by_write;
    std::filesystem::create_directories(folder, reported_by_write);
    return write_file(std::filesystem::path(folder) / history_file_name(page.entries(0).counter()),
                      page.replay(), OutputFile::kPrivate);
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
        .one_of({"failed", "cut", "handed-back"});
    times.declare(flags);
  }

  Result<Exit> run(App& app) override {
    v1::ListFailedClaimsRequest request;
    request.set_player(player);
    request.set_return_evidence(app.json());
    if (kind == "cut") request.set_kind(v1::CLAIM_KIND_CUT);
    if (kind == "handed-back") request.set_kind(v1::CLAIM_KIND_HANDED_BACK);
    REPRISE_TRY(times.set_in(request));
    return show_pages<v1::ListFailedClaimsResponse>(
        app, request,
        [](const auto& page) { std::ranges::for_each(page.claims(), print_failed_claim); },
        [&](const auto& page) { return claims_json(app, page); });
  }
};

}  // namespace

void add_history_commands(CommandTree& family) {
  family.add<HistoryCommand>();
  family.add<ClaimsCommand>();
}

}  // namespace reprise::cli
