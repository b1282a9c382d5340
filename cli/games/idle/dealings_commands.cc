// `reprise ring`, `hall`, `wheel` and `books`: dealings between players.
#include <google/protobuf/util/json_util.h>

#include "cli/app.h"
#include "cli/commands/register_calls.h"
#include "cli/games/ring/draw_bout.h"
#include "cli/io/lines.h"
#include "cli/io/print.h"

namespace reprise::cli {
namespace {

int64_t count_given(const App& app) { return static_cast<int64_t>(app.options.count.value_or(0)); }

std::string goods_text(int64_t qty, const std::string& item) {
  return cat(with_commas(qty), ' ', item.empty() ? "coins" : item);
}

std::string list_text(const Repeated<std::string>& names) {
  return join(std::vector<std::string>(names.begin(), names.end()), ", ");
}

std::string pocket_text(const v1::Round& round) {
  constexpr int kDoubleZero = 37;
  return round.pocket() == kDoubleZero ? "00" : cat(round.pocket());
}

void print_bets(std::string_view label, const Repeated<v1::Bet>& bets) {
  for (const v1::Bet& bet : bets) say(label, with_commas(bet.chips()), " on ", bet.spot());
}

void print_hall(const v1::Hall& hall) {
  say("hall ", hall.number(), ", ", hall.name(), ": ", list_text(hall.members()));
  if (!hall.invited().empty()) say("invited: ", list_text(hall.invited()));
  if (!hall.asking().empty()) say("asking: ", list_text(hall.asking()));
  for (const v1::Hall::Room& room : hall.rooms()) {
    std::vector<std::string> wants;
    for (const v1::Hall::Need& need : room.needs()) {
      if (need.given() < need.qty())
        wants.push_back(goods_text(need.qty() - need.given(), need.item()));
    }
    say(padded(room.room(), 12), " tier ", room.tier(), wants.empty() ? "" : "; wants ",
        join(wants, ", "));
  }
}

template <class Response>
Result<Exit> show_staked_bout(App& app, const Message& request) {
  REPRISE_LET(const auto reply, app.call<Response>(request));
  if (!app.options.output.empty())
    REPRISE_TRY(write_file(app.options.output, reply.bout().fight().replay()));
  return show_reply(app, reply, [&] { say(describe_staked_bout(reply.bout())); });
}

}  // namespace

std::string describe_staked_bout(const v1::Bout& bout) {
  const auto name = [](const std::string& id) { return id.empty() ? "a deleted player" : id; };
  const bool won = bout.fight().winner() == v1::SIDE_CALLER;
  return cat("bout ", bout.number(), ", ", name(bout.caller()), " against ", name(bout.called()),
             ": ", describe_ending(bout.fight()), "; ", won ? bout.prize() : bout.stake(),
             " goes to ", name(won ? bout.caller() : bout.called()));
}

Result<Exit> list_opponents(App& app) {
  return each_page<v1::ListOpponentsResponse>(
      app, request_for<v1::ListOpponentsRequest>(app.options),
      [](const v1::ListOpponentsResponse& page) {
        for (const auto& opponent : page.opponents())
          say(padded(opponent.player(), 24), " level ", opponent.level(),
              opponent.resting() ? ", resting" : "");
      });
}

Result<Exit> get_card(App& app) {
  REPRISE_LET(const auto card,
              app.call<v1::GetCardResponse>(request_for<v1::GetCardRequest>(app.options)));
  return show_reply(app, card, [&] {
    const v1::Fighter& f = card.fighter();
    say(app.options.player, card.open() ? " is in the ring" : " is out of the ring",
        card.debt() > 0 ? ", and owes " + goods_text(card.debt(), "") : "");
    say("attack ", f.attack(), ", strength ", f.strength(), ", defence ", f.defence(), ", ",
        f.max_hp(), " hp");
    for (const auto& stake : card.stakes())
      say(padded(stake.slot(), 8), stake.item(), ", worth ", with_commas(stake.worth()),
          stake.locked() ? ", locked" : "");
    for (const v1::Bout& bout : card.bouts()) say(describe_staked_bout(bout));
  });
}

Result<Exit> call_out(App& app) {
  auto request = request_for<v1::CallOutRequest>(app.options);
  request.set_opponent(app.options.other);
  request.set_prize(app.options.field);
  return show_staked_bout<v1::CallOutResponse>(app, request);
}

Result<Exit> get_bout(App& app) {
  v1::GetBoutRequest request;
  request.set_number(count_given(app));
  return show_staked_bout<v1::GetBoutResponse>(app, request);
}

Result<Exit> get_ring_board(App& app) {
  auto request = request_for<v1::GetRingBoardRequest>(app.options);
  request.set_page_size(static_cast<int32_t>(count_given(app)));
  REPRISE_LET(const auto reply, app.call<v1::GetRingBoardResponse>(request));
  const auto row = [](const v1::GetRingBoardResponse::Row& r) {
    say(padded(cat(r.rank()), 7), padded(r.player(), 24), ' ', r.wins(), " won of ", r.bouts());
  };
  return show_reply(app, reply, [&] {
    std::ranges::for_each(reply.top(), row);
    if (reply.own().rank() > reply.top_size()) row(reply.own());
  });
}

Result<Exit> found_hall(App& app) {
  auto request = request_for<v1::FoundHallRequest>(app.options);
  request.set_name(app.options.field);
  REPRISE_LET(const auto reply, app.call<v1::FoundHallResponse>(request));
  return show_reply(app, reply, [&] { say("founded hall ", reply.hall()); });
}

Result<Exit> change_membership(App& app) {
  auto request = request_for<v1::ChangeMembershipRequest>(app.options);
  for (int n = v1::HallMove_MIN; n <= v1::HallMove_MAX; ++n) {
    if (enum_word(v1::HallMove_Name(n), 2) == app.options.field)
      request.set_move(static_cast<v1::HallMove>(n));
  }
  request.set_other(app.options.other);
  request.set_hall(count_given(app));
  REPRISE_LET(const auto reply, app.call<v1::ChangeMembershipResponse>(request));
  return show_reply(app, reply, [&] { say(reply.admitted() ? "admitted" : "done"); });
}

Result<Exit> get_hall(App& app) {
  auto request = request_for<v1::GetHallRequest>(app.options);
  request.set_hall(count_given(app));
  REPRISE_LET(const auto reply, app.call<v1::GetHallResponse>(request));
  return show_reply(app, reply, [&] {
    reply.has_hall() ? print_hall(reply.hall()) : say(request.player(), " is in no hall");
    for (const int64_t hall : reply.invitations()) say("invited to hall ", hall);
  });
}

Result<Exit> list_halls(App& app) {
  return each_page<v1::ListHallsResponse>(
      app, v1::ListHallsRequest(),
      [](const v1::ListHallsResponse& page) { std::ranges::for_each(page.halls(), print_hall); });
}

Result<Exit> get_table(App& app) {
  REPRISE_LET(const auto table,
              app.call<v1::GetTableResponse>(request_for<v1::GetTableRequest>(app.options)));
  return show_reply(app, table, [&] {
    const v1::Round& round = table.round();
    say("round ", round.number(),
        round.has_pocket() ? " fell on " + pocket_text(round) : " takes bets");
    std::vector<std::string> last;
    for (const v1::Round& past : table.last()) last.push_back(pocket_text(past));
    if (!last.empty()) say("last pockets: ", join(last, " "));
    print_bets("the table has ", table.bets());
    if (app.options.player.empty()) return;
    say(app.options.player, " has ", counted(table.chips(), "chip"));
    print_bets("and ", table.own_bets());
  });
}

Result<Exit> place_bet(App& app) {
  const Options& o = app.options;
  if (!o.round && !o.request_id.empty())
    return fail("with --request-id, give --round, so that a repeat is the same bet");
  auto request = request_for<v1::PlaceBetRequest>(o);
  request.mutable_bet()->set_spot(o.field);
  request.mutable_bet()->set_chips(count_given(app));
  REPRISE_LET(const auto table, app.call<v1::GetTableResponse>(v1::GetTableRequest()));
  request.set_round(o.round ? static_cast<int64_t>(*o.round) : table.round().number());
  REPRISE_LET(const auto reply, app.call<v1::PlaceBetResponse>(request));
  return show_reply(app, reply, [&] {
    say("the bet stands on round ", request.round(), "; ", counted(reply.chips(), "chip"), " left");
  });
}

Result<Exit> cash_out(App& app) {
  REPRISE_LET(const auto reply,
              app.call<v1::CashOutResponse>(request_for<v1::CashOutRequest>(app.options)));
  return show_reply(app, reply, [&] {
    say(goods_text(reply.coins(), ""), " will come with the next commit or catch-up");
  });
}

Result<Exit> list_transfers(App& app) {
  return each_page<v1::ListTransfersResponse>(
      app, request_for<v1::ListTransfersRequest>(app.options),
      [](const v1::ListTransfersResponse& page) {
        for (const v1::Transfer& t : page.transfers()) {
          say(padded(time_text(t.time()), 25), enum_word(v1::TransferReason_Name(t.reason()), 2),
              t.subject() == 0 ? "" : cat(' ', t.subject()), t.reversal() ? ", reversed" : "", ": ",
              goods_text(t.qty(), t.item()), " from ",
              enum_word(v1::LedgerAccount_Name(t.source()), 2), " to ",
              enum_word(v1::LedgerAccount_Name(t.target()), 2),
              t.charged() == 0 ? "" : ", paid as " + goods_text(t.charged(), ""));
        }
      });
}

Result<Exit> check_books(App& app) {
  REPRISE_LET(const auto reply, app.call<v1::CheckBooksResponse>(v1::CheckBooksRequest()));
  const auto tell = [&] {
    for (const auto& total : reply.totals())
      say(padded(enum_word(v1::LedgerAccount_Name(total.account()), 2), 8),
          goods_text(total.qty(), total.item()));
    for (const std::string& fault : reply.faults()) say(fault);
    say(reply.faults().empty() ? "the books balance" : "the books do not balance");
  };
  return show_reply(app, reply, tell, reply.faults().empty() ? Exit::kDone : Exit::kRejected);
}

Result<Exit> import_holdings(App& app) {
  int64_t added = 0;
  REPRISE_TRY(
      for_each_record(app.options.file, [&](size_t number, const std::string& line) -> Status {
        const std::string place = cat(input_name(app.options.file), ": line ", number);
        v1::ImportHoldingsRequest request;
        const auto parsed = google::protobuf::util::JsonStringToMessage(line, &request);
        if (!parsed.ok()) return fail(place, ": ", printable(std::string(parsed.message())));
        REPRISE_LET(const auto reply, at(app.call<v1::ImportHoldingsResponse>(request), place));
        REPRISE_TRY(show_reply(app, reply, [] {}));
        added += reply.already_imported() ? 0 : 1;
        return {};
      }));
  if (!app.options.json) say("the holdings of ", counted(added, "player"), " were moved in");
  return Exit::kDone;
}

}  // namespace reprise::cli
