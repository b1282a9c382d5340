// The Wheel service. A round's row decides whether it is open, whatever a replica's clock says: a
// bet holds it shared, and its pocket is shown only after a write has closed it.
#include "service/games/idle/calls.h"
#include "service/games/idle/wheel.h"
#include "service/games/idle/winnings.h"

namespace reprise::dealings {
namespace {

constexpr int kMostSpots = 40;
constexpr int64_t kLargestBet = 1'000'000'000;
constexpr int64_t kLastRounds = 12;
constexpr int64_t kMostSeats = 50;

Status commit_to_round(const Simulator& sim, Sql& sql, int64_t round) {
  const int pocket = draw_pocket(sim.draw_seed);
  const std::string nonce = draw_nonce(sim.draw_seed);
  REPRISE_TRY(sql.run("INSERT INTO rounds VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING",
                      {round, pocket, Blob{nonce}}));
  return {};
}

// Closes the rounds whose time is up, and commits to this one and the next. Each is a write of one
// row, so no two replicas can wait for each other. Nearly always there is nothing to do.
Status update_rounds(Register& reg, int64_t now) {
  const int64_t current = now / kRoundMs;
  std::vector<int64_t> missing = {current, current + 1};
  std::vector<int64_t> overdue;
  const auto note = [&](int64_t round) {
    if (now >= (round * kRoundMs) + kBettingMs) overdue.push_back(round);
  };
  REPRISE_TRY(reg.store->read([&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run("SELECT number FROM rounds WHERE number BETWEEN $1 AND $2",
                        {current, current + 1},
                        [&](Row row) { std::erase(missing, row[0].number); }));
    REPRISE_TRY(sql.run("SELECT number FROM rounds WHERE closed = 0 ORDER BY number", {},
                        [&](Row row) { note(row[0].number); }));
    return {};
  }));
  for (const int64_t round : missing) {
    REPRISE_TRY(reg.store->write([&](Sql& sql) { return commit_to_round(reg.sim, sql, round); }));
    note(round);
  }
  for (const int64_t round : overdue) {
    REPRISE_TRY(reg.store->write([&](Sql& sql) -> Status {
      REPRISE_TRY(
          sql.run("UPDATE rounds SET closed = 1 WHERE number = $1 AND closed = 0", {round}));
      return {};
    }));
  }
  return {};
}

void put_round(Row row, v1::Round& round) {
  const int pocket = static_cast<int>(row[1].number);
  round.set_number(row[0].number);
  round.set_commitment(commitment_to(row[0].number, pocket, row[2].bytes));
  set_millis(*round.mutable_close_time(), (row[0].number * kRoundMs) + kBettingMs);
  set_millis(*round.mutable_end_time(), (row[0].number + 1) * kRoundMs);
  if (row[3].number == 0) return;
  round.set_pocket(pocket);
  round.set_nonce(row[2].text());
}

void put_bet(Row row, v1::Bet& bet) {
  bet.set_spot(row[0].text());
  bet.set_chips(row[1].number);
}

Status put_seats(Sql& sql, int64_t round, v1::GetTableResponse& reply) {
  v1::GetTableResponse::Seat* seat = nullptr;
  REPRISE_TRY(sql.run(
      cat("SELECT spot, chips, player FROM bets WHERE round = $1 AND player IN (SELECT player FROM "
          "bets WHERE round = $1 AND ",
          kNotHidden,
          " GROUP BY player ORDER BY SUM(chips) DESC, player LIMIT $2) ORDER BY player, spot"),
      {round, kMostSeats}, [&](Row row) {
        if (seat == nullptr || seat->player() != row[2].bytes) seat = reply.add_seats();
        seat->set_player(row[2].text());
        put_bet(row, *seat->add_bets());
      }));
  return {};
}

void put_outcome(const RoundResult& result, v1::GetTableResponse::Outcome& outcome) {
  outcome.set_round(result.round);
  outcome.set_pocket(static_cast<int>(result.pocket));
  outcome.set_staked(result.staked);
  outcome.set_returned(result.returned);
}

Status put_own_seat(Sql& sql, const std::string& player, v1::GetTableResponse& reply) {
  REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql, player, 0));
  REPRISE_LET(const auto rounds, results_of_closed_rounds(account));
  reply.set_chips(account.record.chips);
  for (const auto& [round, result] : rounds) reply.set_chips(reply.chips() + result.returned);
  const RoundResult& last = rounds.empty() ? account.record.last_paid : rounds.rbegin()->second;
  if (last.staked > 0) put_outcome(last, *reply.mutable_outcome());
  REPRISE_TRY(sql.run(
      "SELECT spot, chips FROM bets JOIN rounds ON number = round WHERE player = $1 AND closed = 0 "
      "ORDER BY spot",
      {player}, [&](Row row) { put_bet(row, *reply.add_own_bets()); }));
  return {};
}

Status get_table(Register& reg, const v1::GetTableRequest& request, v1::GetTableResponse& reply,
                 const Call& /*call*/) {
  const int64_t now = reg.sim.clock();
  const int64_t current = now / kRoundMs;
  REPRISE_TRY(update_rounds(reg, now));
  set_millis(*reply.mutable_now(), now);
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_TRY(
        sql.run("SELECT number, pocket, nonce, closed FROM rounds WHERE number <= $1 ORDER BY "
                "number DESC LIMIT $2",
                {current + 1, kLastRounds + 2}, [&](Row row) {
                  if (row[0].number < current) put_round(row, *reply.add_last());
                  if (row[0].number == current) put_round(row, *reply.mutable_round());
                  if (row[0].number > current) put_round(row, *reply.mutable_next());
                }));
    REPRISE_TRY(
        sql.run("SELECT spot, CAST(SUM(chips) AS BIGINT) FROM bets WHERE round = $1 GROUP BY spot "
                "ORDER BY spot",
                {current}, [&](Row row) { put_bet(row, *reply.add_bets()); }));
    if (request.player().empty()) return {};
    REPRISE_TRY(put_own_seat(sql, request.player(), reply));
    return put_seats(sql, current, reply);
  });
}

Status get_layout(Register& /*reg*/, const v1::GetLayoutRequest& /*request*/,
                  v1::GetLayoutResponse& reply, const Call& /*call*/) {
  put_layout(reply);
  reply.set_spot_limit(kMostSpots);
  reply.set_bet_limit(kLargestBet);
  return {};
}

Status lay_bet(PlayerAccount& account, int64_t round, const v1::Bet& bet) {
  Sql& sql = account.sql;
  if (round > account.now / kRoundMs) return refuse("round ", round, " has not opened");
  REPRISE_LET(
      const int64_t open,
      sql.run(locking(sql, "SELECT 1 FROM rounds WHERE number = $1 AND closed = 0", "SHARE"),
              {round}));
  if (open == 0) return refuse("bets on round ", round, " have closed");
  if (account.in_debt()) return refuse(quote(account.player), " is in debt");
  if (bet.chips() > account.record.chips)
    return refuse(quote(account.player), " has ", with_commas(account.record.chips), " chips");
  REPRISE_LET(
      const int64_t others,
      sql.number("SELECT COUNT(*) FROM bets WHERE player = $1 AND round = $2 AND spot <> $3",
                 {account.player, round, bet.spot()}));
  if (others >= kMostSpots) return refuse("a player may cover ", kMostSpots, " spots in a round");
  REPRISE_TRY(sql.send(
      "INSERT INTO bets VALUES ($1, $2, $3, $4) ON CONFLICT (player, round, spot) DO UPDATE SET "
      "chips = bets.chips + excluded.chips",
      {account.player, round, bet.spot(), bet.chips()}));
  account.post({v1::TRANSFER_REASON_BET, v1::LEDGER_ACCOUNT_CHIPS, v1::LEDGER_ACCOUNT_STAKED,
                bet.chips(), "", round});
  return {};
}

// Runs `work` once, on a player whose winnings are in, and returns the number that it gave.
template <class Request>
Result<int64_t> with_winnings_collected(
    Register& reg, const Request& request,
    const std::function<Result<int64_t>(PlayerAccount&)>& work) {
  REPRISE_LET(const RequestId id, RequestId::of(request));
  const int64_t now = reg.sim.clock();
  REPRISE_TRY(update_rounds(reg, now));
  REPRISE_LET(const WriteResult outcome,
              id.once(*reg.store, now, [&](Sql& sql) -> Result<WriteResult> {
                REPRISE_LET(PlayerAccount account, PlayerAccount::lock(sql, request.player(), now));
                REPRISE_TRY(collect_winnings(account));
                REPRISE_LET(const int64_t number, work(account));
                REPRISE_TRY(account.store());
                return WriteResult{.number = number};
              }));
  return outcome.number;
}

Status place_bet(Register& reg, const v1::PlaceBetRequest& request, v1::PlaceBetResponse& reply,
                 const Call& /*call*/) {
  REPRISE_TRY(at(Spot::named(request.bet().spot()), "bet.spot"));
  if (request.bet().chips() < 1 || request.bet().chips() > kLargestBet)
    return fail("bet.chips: it must be from 1 to ", with_commas(kLargestBet));
  REPRISE_LET(const int64_t left,
              with_winnings_collected(reg, request, [&](PlayerAccount& account) {
                return lay_bet(account, request.round(), request.bet()).map([&] {
                  return account.record.chips;
                });
              }));
  reply.set_chips(left);
  return {};
}

Status cash_out(Register& reg, const v1::CashOutRequest& request, v1::CashOutResponse& reply,
                const Call& /*call*/) {
  REPRISE_LET(const int64_t coins,
              with_winnings_collected(reg, request, [](PlayerAccount& account) -> Result<int64_t> {
                if (account.in_arrears())
                  return refuse(quote(account.player),
                                " must first pay back what a restore or a revocation left owing");
                const int64_t chips = account.record.chips;
                REPRISE_TRY(account.cash_out(chips));
                return chips;
              }));
  reply.set_coins(coins);
  return {};
}

class RoundFeed final : public Feed {
 public:
  explicit RoundFeed(int64_t first_round) : sequence_(first_round) {}

  [[nodiscard]] const Message& poll() const override {
    return v1::GetTableRequest::default_instance();
  }

  const Message* next(const Message& polled) override {
    std::optional<v1::Round> round =
        sequence_.next(static_cast<const v1::GetTableResponse&>(polled));
    if (!round) return nullptr;
    *news_.mutable_round() = std::move(*round);
    return &news_;
  }

  [[nodiscard]] std::chrono::milliseconds quiet_time(const Message& polled) const override {
    return std::chrono::milliseconds(quiet_ms(static_cast<const v1::GetTableResponse&>(polled)));
  }

 private:
  RoundSequence sequence_;
  v1::WatchRoundsResponse news_;
};

std::unique_ptr<Feed> watch_rounds(const v1::WatchRoundsRequest& request) {
  return std::make_unique<RoundFeed>(request.first_round());
}

}  // namespace

void add_wheel_methods(Register& reg, Methods& methods) {
  methods.add(reg, get_table, Lane::kStore, kAnyRole);
  methods.add(reg, get_layout, Lane::kStoreRead, kAnyRole);
  methods.add(reg, place_bet, Lane::kStore, kGameServer);
  methods.add(reg, cash_out, Lane::kStore, kGameServer);
  methods.add_feed<v1::WatchRoundsRequest>(watch_rounds);
}

}  // namespace reprise::dealings
