#include "service/games/idle/winnings.h"

#include "service/games/idle/wheel.h"

namespace reprise::dealings {

Result<std::map<int64_t, RoundResult>> results_of_closed_rounds(const PlayerAccount& account) {
  std::map<int64_t, RoundResult> rounds;
  if (account.record.staked == 0) return rounds;
  REPRISE_TRY(account.sql.run(
      "SELECT spot, chips, round, pocket FROM bets JOIN rounds ON number = round WHERE player = $1 "
      "AND closed = 1",
      {account.player}, [&](Row row) {
        const Spot spot = Spot::named(row[0].bytes).value_or(Spot{});
        RoundResult& result = rounds[row[2].number];
        result.round = row[2].number;
        result.pocket = row[3].number;
        result.staked += row[1].number;
        result.returned += row[1].number * spot.returns(static_cast<int>(row[3].number));
      }));
  return rounds;
}

Status collect_winnings(PlayerAccount& account) {
  REPRISE_LET(const auto rounds, results_of_closed_rounds(account));
  for (const auto& [round, result] : rounds) {
    REPRISE_TRY(account.sql.send("DELETE FROM bets WHERE player = $1 AND round = $2",
                                 {account.player, round}));
    account.post({v1::TRANSFER_REASON_SPIN, v1::LEDGER_ACCOUNT_STAKED, v1::LEDGER_ACCOUNT_HOUSE,
                  result.staked, "", round});
    account.post({v1::TRANSFER_REASON_SPIN, v1::LEDGER_ACCOUNT_HOUSE, v1::LEDGER_ACCOUNT_CHIPS,
                  result.returned, "", round});
    account.record.last_paid = result;
  }
  return {};
}

}  // namespace reprise::dealings
