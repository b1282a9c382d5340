#include "service/games/idle/restore_booking.h"

#include <map>

#include "service/games/idle/halls.h"
#include "service/games/idle/winnings.h"

namespace reprise::dealings {
namespace {

// Goods by their bout, or 0, and their item.
using Owing = std::map<std::pair<int64_t, std::string>, int64_t>;

// Takes back out of the save's account all that has crossed it since `target`. The reversals are
// themselves lines of that account, so this holds across any number of restores, either way.
Status reverse_since(PlayerAccount& account, uint64_t target, Owing& owing) {
  std::map<std::tuple<int64_t, int64_t, std::string>, int64_t> crossed;
  REPRISE_TRY(account.sql.run(
      "SELECT reason, subject, item, target, qty FROM transfers WHERE dealer = $1 AND counter > $2",
      {account.number, target}, [&](Row row) {
        crossed[{row[0].number, row[1].number, row[2].text()}] +=
            row[3].number == v1::LEDGER_ACCOUNT_SAVE ? row[4].number : -row[4].number;
      }));
  for (const auto& [key, qty] : crossed) {
    const auto& [reason, subject, item] = key;
    account.post({static_cast<v1::TransferReason>(reason), v1::LEDGER_ACCOUNT_SAVE,
                  v1::LEDGER_ACCOUNT_DUE, qty, item, subject, true});
    owing[{reason == v1::TRANSFER_REASON_SETTLEMENT ? subject : 0, item}] += qty;
  }
  return {};
}

Status redo_dealings(PlayerAccount& account, uint64_t target) {
  Owing owing;
  for (const Due& due : std::vector(account.dues)) {
    owing[{due.bout, due.item}] += due.qty;
    REPRISE_TRY(account.drop(due));
  }
  REPRISE_TRY(reverse_since(account, target, owing));
  const int64_t coins = std::exchange(owing[{0, ""}], 0);
  // Bouts go first, since what was given away may have been won in one.
  for (const bool bouts : {true, false}) {
    for (const auto& [key, qty] : owing) {
      if ((key.first != 0) == bouts) REPRISE_TRY(account.issue({key.second, qty, key.first}));
    }
  }
  REPRISE_TRY(collect_winnings(account));
  REPRISE_TRY(
      account.issue(coins < 0 ? account.pay_from_chips({.qty = coins}) : Due{.qty = coins}));
  return account.pay_debt_from_chips();
}

}  // namespace

Status book_restore(PlayerAccount& account, const SaveView& save, uint64_t target) {
  // A call that gave a time far ahead would otherwise keep the player from the ring until then.
  AccountRecord& record = account.record;
  account.seen = std::min(account.seen, account.now);
  record.may_call_at = std::min(record.may_call_at, account.now + kCallerRestMs);
  record.may_be_called_at = std::min(record.may_be_called_at, account.now + kCalledRestMs);
  REPRISE_TRY(restore_cart(account, save, target));
  REPRISE_TRY(redo_dealings(account, target));
  return sync_hall(account, save);
}

}  // namespace reprise::dealings
