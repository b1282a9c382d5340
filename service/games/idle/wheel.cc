// The Wheel service. A round's row decides whether it is open, whatever a replica's clock says: a
// bet holds it shared, and its pocket is shown only after a write has closed it.
#include "service/games/idle/wheel.h"

#include <sodium.h>

#include <bit>
#include <map>

#include "service/games/idle/dealer.h"

namespace reprise::dealings {
namespace {

constexpr int kNumbers = 36;
constexpr int64_t kMostSpots = 40;
constexpr int64_t kLargestBet = 1'000'000'000;
constexpr int64_t kLastRounds = 12;
constexpr size_t kNonceBytes = 32;

std::map<std::string, uint64_t, std::less<>> lay_out_spots() {
  constexpr std::array kRed = {1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36};
  std::map<std::string, uint64_t, std::less<>> spots;
  for (int pocket = 0; pocket < kPockets; ++pocket) {
    const uint64_t bit = uint64_t{1} << pocket;
    spots[cat("straight:", pocket)] = bit;
    if (pocket == 0 || pocket > kNumbers) continue;
    spots[std::ranges::count(kRed, pocket) > 0 ? "red" : "black"] |= bit;
    spots[pocket % 2 == 1 ? "odd" : "even"] |= bit;
    spots[pocket <= kNumbers / 2 ? "low" : "high"] |= bit;
    spots[cat("dozen:", (pocket + 11) / 12)] |= bit;
    spots[cat("column:", ((pocket - 1) % 3) + 1)] |= bit;
  }
  return spots;
}

void append_big_endian(std::string& bytes, uint64_t word) {
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(word >> shift);
}

Status commit_to_round(const Simulator& sim, Sql& sql, int64_t round) {
  const int pocket = draw_pocket(sim.draw_seed);
  std::string nonce;
  while (nonce.size() < kNonceBytes) append_big_endian(nonce, sim.draw_seed());
  REPRISE_TRY(sql.run("INSERT INTO rounds VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING",
                      {round, pocket, Blob{nonce}}));
  return {};
}

// Closes the rounds whose time is up, and commits to this one and the next. Each is a write of one
// row, so no two replicas can wait for each other. Nearly always there is nothing to do.
Status turn_wheel(Register& reg, int64_t now) {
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
  if (row[3].number == 0) return;
  round.set_pocket(pocket);
  round.set_nonce(row[2].text());
}

void put_bet(Row row, v1::Bet& bet) {
  bet.set_spot(row[0].text());
  bet.set_chips(row[1].number);
}

struct Spun {
  int64_t staked = 0;
  int64_t returned = 0;
};

// A player's bets on closed rounds, which wait in their rows until the player's next write.
Result<std::map<int64_t, Spun>> spun_bets(const Dealer& dealer) {
  std::map<int64_t, Spun> rounds;
  if (dealer.record.staked == 0) return rounds;
  REPRISE_TRY(dealer.sql.run(
      "SELECT spot, chips, round, pocket FROM bets JOIN rounds ON number = round WHERE player = $1 "
      "AND closed = 1",
      {dealer.player}, [&](Row row) {
        const Spot spot = Spot::named(row[0].bytes).value_or(Spot{});
        Spun& spun = rounds[row[2].number];
        spun.staked += row[1].number;
        spun.returned += row[1].number * spot.returns(static_cast<int>(row[3].number));
      }));
  return rounds;
}

Status put_seat(Sql& sql, const std::string& player, v1::GetTableResponse& reply) {
  REPRISE_LET(const Dealer dealer, Dealer::read(sql, player, 0));
  REPRISE_LET(const auto rounds, spun_bets(dealer));
  reply.set_chips(dealer.record.chips);
  for (const auto& [round, spun] : rounds) reply.set_chips(reply.chips() + spun.returned);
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
  REPRISE_TRY(turn_wheel(reg, now));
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
    return request.player().empty() ? Status() : put_seat(sql, request.player(), reply);
  });
}

Status lay_bet(Dealer& dealer, int64_t round, const v1::Bet& bet) {
  Sql& sql = dealer.sql;
  if (round > dealer.now / kRoundMs) return refuse("round ", round, " has not opened");
  REPRISE_LET(
      const int64_t open,
      sql.run(locking(sql, "SELECT 1 FROM rounds WHERE number = $1 AND closed = 0", "SHARE"),
              {round}));
  if (open == 0) return refuse("bets on round ", round, " have closed");
  if (dealer.in_debt()) return refuse(quote(dealer.player), " is in debt");
  if (bet.chips() > dealer.record.chips)
    return refuse(quote(dealer.player), " has ", with_commas(dealer.record.chips), " chips");
  REPRISE_LET(
      const int64_t others,
      sql.number("SELECT COUNT(*) FROM bets WHERE player = $1 AND round = $2 AND spot <> $3",
                 {dealer.player, round, bet.spot()}));
  if (others >= kMostSpots) return refuse("a player may cover ", kMostSpots, " spots in a round");
  REPRISE_TRY(sql.run(
      "INSERT INTO bets VALUES ($1, $2, $3, $4) ON CONFLICT (player, round, spot) DO UPDATE SET "
      "chips = bets.chips + excluded.chips",
      {dealer.player, round, bet.spot(), bet.chips()}));
  dealer.post({v1::TRANSFER_REASON_BET, v1::LEDGER_ACCOUNT_CHIPS, v1::LEDGER_ACCOUNT_STAKED,
               bet.chips(), "", round});
  return {};
}

// Runs `work` once, on a player whose winnings are in, and returns the number that it gave.
template <class Request>
Result<int64_t> at_table(Register& reg, const Request& request,
                         const std::function<Result<int64_t>(Dealer&)>& work) {
  REPRISE_LET(const RequestId id, RequestId::of(request));
  const int64_t now = reg.sim.clock();
  REPRISE_TRY(turn_wheel(reg, now));
  REPRISE_LET(const Outcome outcome, id.once(*reg.store, now, [&](Sql& sql) -> Result<Outcome> {
    REPRISE_LET(Dealer dealer, Dealer::lock(sql, request.player(), now));
    REPRISE_TRY(collect_winnings(dealer));
    REPRISE_LET(const int64_t number, work(dealer));
    REPRISE_TRY(dealer.store());
    return Outcome{.number = number};
  }));
  return outcome.number;
}

Status place_bet(Register& reg, const v1::PlaceBetRequest& request, v1::PlaceBetResponse& reply,
                 const Call& /*call*/) {
  REPRISE_TRY(at(Spot::named(request.bet().spot()), "bet.spot"));
  if (request.bet().chips() < 1 || request.bet().chips() > kLargestBet)
    return fail("bet.chips: it must be from 1 to ", with_commas(kLargestBet));
  REPRISE_LET(const int64_t left, at_table(reg, request, [&](Dealer& dealer) {
                return lay_bet(dealer, request.round(), request.bet()).map([&] {
                  return dealer.record.chips;
                });
              }));
  reply.set_chips(left);
  return {};
}

Status cash_out(Register& reg, const v1::CashOutRequest& request, v1::CashOutResponse& reply,
                const Call& /*call*/) {
  REPRISE_LET(const int64_t coins, at_table(reg, request, [](Dealer& dealer) -> Result<int64_t> {
                if (dealer.in_arrears())
                  return refuse(quote(dealer.player),
                                " must first pay back what a restore or a revocation left owing");
                const int64_t chips = dealer.record.chips;
                REPRISE_TRY(dealer.cash_out(chips));
                return chips;
              }));
  reply.set_coins(coins);
  return {};
}

}  // namespace

Result<Spot> Spot::named(std::string_view name) {
  static const auto spots = lay_out_spots();
  const auto found = spots.find(name);
  if (found != spots.end()) return Spot{found->second};
  return fail(quote(name), " is not red, black, odd, even, low, high, dozen:1 to 3, column:1 to 3 ",
              "or straight:0 to 37");
}

int64_t Spot::returns(int pocket) const {
  const bool wins = pocket >= 0 && pocket < kPockets && ((pockets >> pocket) & 1U) != 0;
  return wins ? kNumbers / std::popcount(pockets) : 0;
}

// The bias of a 64-bit draw is under 1 in 10^17.
int draw_pocket(const std::function<uint64_t()>& draw) {
  return static_cast<int>(draw() % kPockets);
}

std::string commitment_to(int64_t round, int pocket, std::string_view nonce) {
  std::string text;
  append_big_endian(text, static_cast<uint64_t>(round));
  text += static_cast<char>(pocket);
  text += nonce;
  std::string hash(crypto_generichash_BYTES, '\0');
  crypto_generichash(reinterpret_cast<unsigned char*>(hash.data()), hash.size(),
                     reinterpret_cast<const unsigned char*>(text.data()), text.size(), nullptr, 0);
  return hash;
}

int64_t quiet_ms(const v1::GetTableResponse& table) {
  const int64_t into = millis_from(table.now()).value_or(0) % kRoundMs;
  return (into < kBettingMs ? kBettingMs : kRoundMs) - into;
}

std::optional<v1::Round> RoundTeller::next(const v1::GetTableResponse& table) {
  if (round_ == 0) round_ = table.round().number();
  const v1::Round* oldest = &table.round();
  for (const v1::Round& past : table.last()) {
    if (past.number() >= round_) oldest = &past;
  }
  if (oldest->number() < round_) return std::nullopt;
  v1::Round told = *oldest;
  if (!opened_ || told.number() > round_) {
    round_ = told.number();
    opened_ = true;
    told.clear_pocket();
    told.clear_nonce();
    return told;
  }
  if (!told.has_pocket()) return std::nullopt;
  ++round_;
  opened_ = false;
  return told;
}

Status collect_winnings(Dealer& dealer) {
  REPRISE_LET(const auto rounds, spun_bets(dealer));
  for (const auto& [round, spun] : rounds) {
    REPRISE_TRY(dealer.sql.run("DELETE FROM bets WHERE player = $1 AND round = $2",
                               {dealer.player, round}));
    dealer.post({v1::TRANSFER_REASON_SPIN, v1::LEDGER_ACCOUNT_STAKED, v1::LEDGER_ACCOUNT_HOUSE,
                 spun.staked, "", round});
    dealer.post({v1::TRANSFER_REASON_SPIN, v1::LEDGER_ACCOUNT_HOUSE, v1::LEDGER_ACCOUNT_CHIPS,
                 spun.returned, "", round});
  }
  return {};
}

void add_wheel_methods(Register& reg, Methods& methods) {
  methods.add(reg, get_table, Lane::kStore, kAnyRole);
  methods.add(reg, place_bet, Lane::kStore, kGameServer);
  methods.add(reg, cash_out, Lane::kStore, kGameServer);
}

}  // namespace reprise::dealings
