// Keeps the books in step with the saves.
#include "service/dealings/dealings.h"

#include <map>

#include "service/dealings/halls.h"

namespace reprise {
namespace dealings {
namespace {

template <class E>
const E* event_as(const PlayedEvent& heard) {
  return std::get_if<E>(static_cast<const idle::Event*>(heard.event.get()));
}

// Chips pay what is owed, so that nothing can be hidden in them. `arrears` is coins that a restore
// brought back and no command is yet on its way to take.
Status square_up(Dealer& dealer, int64_t arrears) {
  REPRISE_TRY(collect_winnings(dealer));
  const int64_t paid = std::min(arrears, dealer.record.chips);
  REPRISE_TRY(dealer.post(
      {v1::TRANSFER_REASON_RESTORE, v1::LEDGER_ACCOUNT_CHIPS, v1::LEDGER_ACCOUNT_DUE, paid}));
  REPRISE_TRY(dealer.issue({.qty = paid - arrears}));
  int64_t unpaid = dealer.record.owed;
  for (const Due& due : dealer.dues) unpaid -= due.is_payout() ? due.qty : 0;
  return dealer.cash_out(std::clamp<int64_t>(unpaid, 0, dealer.record.chips));
}

// Books one commit or catch-up. What a command did is read from its events, never assumed.
class TurnBooks {
 public:
  TurnBooks(Register& reg, Dealer& dealer, const NewHead& head, std::span<const PlayedEvent> events)
      : reg_(reg), dealer_(dealer), head_(head), pack_(*head.runner.pack()), events_(events) {}

  Status run(std::span<const Queued> delivered) {
    std::vector<idle::Gave> gifts;
    for (const PlayedEvent& heard : events_) {
      if (const auto* gave = event_as<idle::Gave>(heard)) gifts.push_back(*gave);
      REPRISE_TRY(book_coins(heard));
    }
    for (const Due& due : std::vector(dealer_.dues)) {
      const bool landed = std::ranges::count(delivered, due.command, &Queued::number) > 0;
      REPRISE_TRY(landed ? land(due) : free_if_stuck(due));
    }
    REPRISE_TRY(square_up(dealer_, arrears_));
    REPRISE_TRY(take_gifts(reg_, dealer_, head_.runner, gifts));
    return sync_hall(dealer_, head_.runner);
  }

 private:
  Status book_coins(const PlayedEvent& heard) {
    if (const auto* bought = event_as<idle::BoughtIn>(heard))
      return dealer_.post({v1::TRANSFER_REASON_BUY_IN, v1::LEDGER_ACCOUNT_SAVE,
                           v1::LEDGER_ACCOUNT_CHIPS, bought->coins});
    const auto* paid = event_as<idle::CashedOut>(heard);
    if (paid == nullptr || std::ranges::count(dealer_.dues, heard.command, &Due::command) > 0)
      return {};
    // Support sent this one by hand.
    return dealer_.post({v1::TRANSFER_REASON_PAYOUT, v1::LEDGER_ACCOUNT_OUTSIDE,
                         v1::LEDGER_ACCOUNT_SAVE, paid->coins});
  }

  template <class E>
  [[nodiscard]] const E* caused_by(const Due& due) const {
    for (const PlayedEvent& heard : events_) {
      if (heard.command == due.command && event_as<E>(heard) != nullptr) return event_as<E>(heard);
    }
    return nullptr;
  }

  Status land(const Due& due) {
    REPRISE_TRY(dealer_.drop(due));
    Move move{v1::TRANSFER_REASON_RESTORE,
              v1::LEDGER_ACCOUNT_DUE,
              v1::LEDGER_ACCOUNT_SAVE,
              due.qty,
              due.item,
              due.bout};
    if (due.is_reclaim()) return land_reclaim(due, move);
    // The save skips a number that its own mark has passed, so such a command is sent anew.
    if (due.bout != 0) {
      const auto* settled = caused_by<idle::Settled>(due);
      if (settled == nullptr) return dealer_.issue(due);
      move.reason = v1::TRANSFER_REASON_SETTLEMENT;
      move.charged = settled->charged;
    } else if (due.is_payout()) {
      if (caused_by<idle::CashedOut>(due) == nullptr) return dealer_.issue(due);
      move.reason = v1::TRANSFER_REASON_PAYOUT;
    }
    return dealer_.post(move);
  }

  // Items that the save no longer has are owed at their worth.
  Status land_reclaim(const Due& due, Move move) {
    const auto* revoked = caused_by<idle::Revoked>(due);
    move.qty = 0;
    if (revoked != nullptr)
      move.qty = revoked->items.empty() ? -revoked->coins : -revoked->items[0].qty;
    REPRISE_TRY(dealer_.post(move));
    int64_t lacking = move.qty - due.qty;
    if (!due.item.empty()) {
      REPRISE_TRY(dealer_.post({v1::TRANSFER_REASON_RESTORE, v1::LEDGER_ACCOUNT_OUTSIDE,
                                v1::LEDGER_ACCOUNT_DUE, lacking, due.item}));
      const idle::ItemId item = pack_.catalog.successor<idle::ItemKind>(due.item);
      lacking = item ? saturating_mul(lacking, content_of(pack_).items[item].value) : 0;
      REPRISE_TRY(dealer_.post({v1::TRANSFER_REASON_RESTORE, v1::LEDGER_ACCOUNT_DUE,
                                v1::LEDGER_ACCOUNT_OUTSIDE, lacking}));
    }
    idle::add(arrears_, lacking);
    return {};
  }

  // A command whose item has left the game would wait, and keep its slot locked, for ever.
  Status free_if_stuck(const Due& due) {
    if (due.item.empty() || pack_.catalog.successor<idle::ItemKind>(due.item)) return {};
    REPRISE_LET(const PackRef active, pack_in_force(reg_, dealer_.sql, head_.now));
    if (active->catalog.successor<idle::ItemKind>(due.item)) return {};
    REPRISE_TRY(dealer_.drop(due));
    return dealer_.issue(due, true);
  }

  Register& reg_;
  Dealer& dealer_;
  const NewHead& head_;
  const Pack& pack_;
  std::span<const PlayedEvent> events_;
  int64_t arrears_ = 0;
};

// Goods by their bout, or 0, and their item.
using Owing = std::map<std::pair<int64_t, std::string>, int64_t>;

// Takes back out of the save's account all that has crossed it since `target`. The reversals are
// themselves lines of that account, so this holds across any number of restores, either way.
Status reverse_since(Dealer& dealer, uint64_t target, Owing& owing) {
  std::map<std::tuple<int64_t, int64_t, std::string>, int64_t> crossed;
  REPRISE_TRY(dealer.sql.run(
      "SELECT reason, subject, item, target, qty FROM transfers WHERE dealer = $1 AND counter > $2",
      {dealer.number, target}, [&](Row row) {
        crossed[{row[0].number, row[1].number, row[2].text()}] +=
            row[3].number == v1::LEDGER_ACCOUNT_SAVE ? row[4].number : -row[4].number;
      }));
  for (const auto& [key, qty] : crossed) {
    const auto& [reason, subject, item] = key;
    REPRISE_TRY(dealer.post({static_cast<v1::TransferReason>(reason), v1::LEDGER_ACCOUNT_SAVE,
                             v1::LEDGER_ACCOUNT_DUE, qty, item, subject, true}));
    owing[{reason == v1::TRANSFER_REASON_SETTLEMENT ? subject : 0, item}] += qty;
  }
  return {};
}

// A restore rewinds one save, but not the winners, the halls or the wheel, so what it undoes of
// them is done again.
Status redo_dealings(Dealer& dealer, uint64_t target) {
  Owing owing;
  for (const Due& due : std::vector(dealer.dues)) {
    owing[{due.bout, due.item}] += due.qty;
    REPRISE_TRY(dealer.drop(due));
  }
  REPRISE_TRY(reverse_since(dealer, target, owing));
  const int64_t coins = std::exchange(owing[{0, ""}], 0);
  // Bouts go first, since what was given away may have been won in one.
  for (const bool bouts : {true, false}) {
    for (const auto& [key, qty] : owing) {
      if ((key.first != 0) == bouts) REPRISE_TRY(dealer.issue({key.second, qty, key.first}));
    }
  }
  REPRISE_TRY(dealer.issue({.qty = std::max<int64_t>(coins, 0)}));
  return square_up(dealer, std::max<int64_t>(-coins, 0));
}

}  // namespace
}  // namespace dealings

using dealings::Dealer;

void Dealings::add_methods(Methods& methods) {
  dealings::add_ring_methods(reg_, methods);
  dealings::add_hall_methods(reg_, methods);
  dealings::add_wheel_methods(reg_, methods);
  dealings::add_book_methods(reg_, methods);
}

std::string_view Dealings::game() const { return idle::Game::kInfo.name; }

Status Dealings::joined(Sql& sql, const NewHead& head) {
  REPRISE_LET(Dealer dealer, Dealer::enrol(sql, head));
  REPRISE_TRY(dealings::join_old_hall(reg_, dealer, head.runner));
  REPRISE_TRY(dealings::sync_hall(dealer, head.runner));
  return {};
}

Status Dealings::played(Sql& sql, const NewHead& head, std::span<const PlayedEvent> events,
                        std::span<const Queued> delivered) {
  REPRISE_LET(Dealer dealer, Dealer::read(sql, head.player, head.now));
  dealer.see(head);
  dealer.seen = std::max(dealer.seen, head.now);
  REPRISE_TRY(dealings::TurnBooks(reg_, dealer, head, events).run(delivered));
  return dealer.store();
}

Status Dealings::restored(Sql& sql, const NewHead& head, uint64_t target) {
  REPRISE_LET(Dealer dealer, Dealer::read(sql, head.player, head.now));
  dealer.see(head);
  REPRISE_TRY(dealings::restore_cart(dealer, head.runner, target));
  REPRISE_TRY(dealings::redo_dealings(dealer, target));
  REPRISE_TRY(dealings::sync_hall(dealer, head.runner));
  return dealer.store();
}

Status Dealings::deleting(Sql& sql, const std::string& player) {
  REPRISE_LET(std::optional<Dealer> dealer, Dealer::find(sql, player, reg_.sim.clock()));
  if (!dealer) return {};
  REPRISE_TRY(dealings::collect_winnings(*dealer));
  const auto write_off = [&](v1::LedgerAccount account, int64_t qty, std::string_view item,
                             int64_t bout) {
    return dealer->post(
        {v1::TRANSFER_REASON_DELETION, account, v1::LEDGER_ACCOUNT_OUTSIDE, qty, item, bout});
  };
  for (const dealings::Due& due : dealer->dues)
    REPRISE_TRY(write_off(v1::LEDGER_ACCOUNT_DUE, due.qty, due.item, due.bout));
  REPRISE_TRY(write_off(v1::LEDGER_ACCOUNT_CHIPS, dealer->record.chips, "", 0));
  REPRISE_TRY(write_off(v1::LEDGER_ACCOUNT_STAKED, dealer->record.staked, "", 0));
  return dealer->hall == 0 ? Status() : dealings::leave_hall(*dealer);
}

Result<std::vector<std::string>> Dealings::audit(Sql& sql) {
  v1::CheckBooksResponse found;
  REPRISE_TRY(dealings::check_books(reg_, sql, found));
  return std::vector<std::string>(found.faults().begin(), found.faults().end());
}

}  // namespace reprise
