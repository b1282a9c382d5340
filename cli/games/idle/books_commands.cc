// `reprise books`.
#include <google/protobuf/util/json_util.h>

#include "cli/games/idle/commands.h"
#include "cli/io/lines.h"

namespace reprise::cli {
namespace {

struct CheckBooksCommand : StoreReadCommand {
  static constexpr Help kHelp = {"check", "Check that the books balance",
                                 "books check --store sqlite:reprise.db"};

  void add_flags(Flags& /*flags*/) override {}

  Result<Exit> run(App& app) override {
    REPRISE_LET(const auto reply, app.call<v1::CheckBooksResponse>(v1::CheckBooksRequest()));
    const auto print_words = [&] {
      for (const auto& total : reply.totals())
        say(padded(enum_word(v1::LedgerAccount_Name(total.account()), 2), 8),
            goods_text(total.qty(), total.item()));
      for (const std::string& fault : reply.faults()) say(fault);
      say(reply.faults().empty() ? "the books balance" : "the books do not balance");
    };
    return show_reply(app, reply, print_words,
                      reply.faults().empty() ? Exit::kDone : Exit::kRejected);
  }
};

void print_transfer(const v1::Transfer& t) {
  say(padded(time_text(t.time()), 25), enum_word(v1::TransferReason_Name(t.reason()), 2),
      t.subject() == 0 ? "" : cat(' ', t.subject()), t.reversal() ? ", reversed" : "", ": ",
      goods_text(t.qty(), t.item()), " from ", enum_word(v1::LedgerAccount_Name(t.source()), 2),
      " to ", enum_word(v1::LedgerAccount_Name(t.target()), 2),
      t.charged() == 0 ? "" : ", paid as " + goods_text(t.charged(), ""));
}

struct TransfersCommand : StoreReadCommand {
  static constexpr Help kHelp = {"transfers", "List every transfer to or from a player",
                                 "books transfers ada --store sqlite:reprise.db"};

  std::string player;

  void add_flags(Flags& flags) override { declare_player(flags, player); }

  Result<Exit> run(App& app) override {
    v1::ListTransfersRequest request;
    request.set_player(player);
    return show_pages<v1::ListTransfersResponse>(app, request, [](const auto& page) {
      std::ranges::for_each(page.transfers(), print_transfer);
    });
  }
};

struct ImportHoldingsCommand : StoreCommand {
  static constexpr Help kHelp = {"import",
                                 "Move in imported players' chips and halls; safe to repeat",
                                 "books import holdings.jsonl --store sqlite:reprise.db"};

  std::string path;

  void add_flags(Flags& flags) override {
    flags.argument("FILE", path, R"(JSON Lines of {"player", "chips", "hallName", "progress"})");
  }

  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kWrite; }

  Result<Exit> run(App& app) override {
    int64_t added = 0;
    REPRISE_TRY(for_each_record(path, [&](size_t number, const std::string& line) -> Status {
      const std::string place = cat(input_name(path), ": line ", number);
      v1::ImportHoldingsRequest request;
      const auto parsed = google::protobuf::util::JsonStringToMessage(line, &request);
      if (!parsed.ok()) return fail(place, ": ", printable(std::string(parsed.message())));
      REPRISE_LET(const auto reply, at(app.call<v1::ImportHoldingsResponse>(request), place));
      REPRISE_TRY(show_reply(app, reply, [] {}));
      added += reply.already_imported() ? 0 : 1;
      if (reply.already_imported() && !app.json())
        say(place, ": passed over, as ", quote(request.player()), " has had their holdings");
      return {};
    }));
    if (!app.json()) say("the holdings of ", counted(added, "player"), " were moved in");
    return Exit::kDone;
  }
};

}  // namespace

Status tell_idle_transfers(App& app, const std::string& game, const std::string& player,
                           const TellTransfer& tell) {
  if (game != "idle") return {};
  v1::ListTransfersRequest request;
  request.set_player(player);
  return for_each_page<v1::ListTransfersResponse>(app, request, [&](const auto& page) {
    for (const v1::Transfer& t : page.transfers()) {
      if (t.source() != v1::LEDGER_ACCOUNT_SAVE || t.reversal()) continue;
      const int64_t time = millis_from(t.time()).value_or(0);
      const std::string goods = goods_text(t.qty(), t.item());
      if (t.reason() == v1::TRANSFER_REASON_GIFT)
        tell(time, cat("Gave ", goods, " to hall ", t.subject()));
      if (t.reason() == v1::TRANSFER_REASON_BUY_IN) tell(time, "Bought chips for " + goods);
    }
  });
}

void add_books_commands(CommandTree& program) {
  CommandTree& family =
      program.add_family({"books", "Read and check the ledger of the ring, the halls and the wheel",
                          CheckBooksCommand::kHelp.example});
  family.add<CheckBooksCommand>();
  family.add<TransfersCommand>();
  family.add<ImportHoldingsCommand>();
}

}  // namespace reprise::cli
