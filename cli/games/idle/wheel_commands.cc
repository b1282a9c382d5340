// `reprise wheel`.
#include "cli/games/idle/commands.h"

namespace reprise::cli {
namespace {

std::string pocket_text(const v1::Round& round) {
  constexpr int kDoubleZero = 37;
  return round.pocket() == kDoubleZero ? "00" : cat(round.pocket());
}

void print_bets(std::string_view label, const Repeated<v1::Bet>& bets) {
  for (const v1::Bet& bet : bets) say(label, with_commas(bet.chips()), " on ", bet.spot());
}

struct WheelTableCommand : StoreCommand {
  static constexpr Help kHelp = {"table", "Show the round, the last pockets and a player's chips",
                                 "wheel table ada --store sqlite:reprise.db"};

  std::string player;

  void add_flags(Flags& flags) override {
    flags.text("PLAYER", player, "", "Add this player's chips and bets");
  }

  // Looking at the table settles the rounds that are due.
  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kWrite; }

  Result<Exit> run(App& app) override {
    v1::GetTableRequest request;
    request.set_player(player);
    REPRISE_LET(const auto table, app.call<v1::GetTableResponse>(request));
    return show_reply(app, table, [&] {
      const v1::Round& round = table.round();
      say("round ", round.number(),
          round.has_pocket() ? " fell on " + pocket_text(round) : " takes bets");
      std::vector<std::string> last;
      for (const v1::Round& past : table.last()) last.push_back(pocket_text(past));
      if (!last.empty()) say("last pockets: ", join(last, " "));
      print_bets("the table has ", table.bets());
      if (player.empty()) return;
      say(player, " has ", counted(table.chips(), "chip"));
      print_bets("and ", table.own_bets());
      if (table.has_outcome()) {
        say("round ", table.outcome().round(), " returned ",
            with_commas(table.outcome().returned()), " for ", with_commas(table.outcome().staked()),
            " staked");
      }
      for (const auto& seat : table.seats()) {
        if (seat.player() != player) print_bets(seat.player() + " has ", seat.bets());
      }
    });
  }
};

struct BetCommand : DealingCommand {
  static constexpr Help kHelp = {"bet", "Stake chips; a bet is final",
                                 "wheel bet ada red 50 --store sqlite:reprise.db"};

  std::string spot;
  int64_t chips = 0;
  std::optional<uint64_t> round;

  void add_dealing_flags(Flags& flags) override {
    flags.argument("SPOT", spot,
                   "red, black, odd, even, low, high, dozen:N, column:N or straight:N");
    flags.number("CHIPS", chips, 1, kMaxInt64, "How many").required();
    flags.number("--round", round, 0, kMaxInt64, "The round [the one in play]");
  }

  Result<Exit> run(App& app) override {
    if (!round && !request_id.empty())
      return fail("with --request-id, give --round, so that a repeat is the same bet");
    auto request = request_by_player<v1::PlaceBetRequest>();
    request.mutable_bet()->set_spot(spot);
    request.mutable_bet()->set_chips(chips);
    REPRISE_LET(const auto table, app.call<v1::GetTableResponse>(v1::GetTableRequest()));
    request.set_round(round ? static_cast<int64_t>(*round) : table.round().number());
    REPRISE_LET(const auto reply, app.call<v1::PlaceBetResponse>(request));
    return show_reply(app, reply, [&] {
      say("the bet stands on round ", request.round(), "; ", counted(reply.chips(), "chip"),
          " left");
    });
  }
};

struct CashOutCommand : DealingCommand {
  static constexpr Help kHelp = {"cash-out", "Turn all of a player's chips into a payout",
                                 "wheel cash-out ada --store sqlite:reprise.db"};

  void add_dealing_flags(Flags& /*flags*/) override {}

  Result<Exit> run(App& app) override {
    REPRISE_LET(const auto reply,
                app.call<v1::CashOutResponse>(request_by_player<v1::CashOutRequest>()));
    return show_reply(app, reply, [&] {
      say(goods_text(reply.coins(), ""), " will come with the next commit or catch-up");
    });
  }
};

}  // namespace

void add_wheel_commands(CommandTree& program) {
  CommandTree& family =
      program.add_family({"wheel", "Bet at the wheel", WheelTableCommand::kHelp.example});
  family.add<WheelTableCommand>();
  family.add<BetCommand>();
  family.add<CashOutCommand>();
}

}  // namespace reprise::cli
