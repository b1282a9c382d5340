// Keeps the books in step with the saves.
#include "service/games/idle/dealings.h"

#include <map>

#include "service/games/idle/halls.h"
#include "service/games/idle/settlement_names.h"
#include "sim/games/builtin.h"

namespace reprise {
namespace dealings {
namespace {

// Far past any purse, and far short of overflowing the ledger's sums.
constexpr int64_t kMostBooked = 1'000'000'000'000'000;

template <class E>
const E* event_as(const PlayedEvent& heard) {
  return std::get_if<E>(static_cast<const idle::Event*>(heard.event.get()));
}

// Chips pay what the save owes, so that nothing can be hidden in them.
Status square_up(Dealer& dealer) {
  return dealer.cash_out(std::min(dealer.unpaid(), dealer.record.chips));
}

// Books one commit or catch-up. What a command did is read from its events, never assumed. The
// statements that it runs do not grow in number with the player's log.
class TurnBooks {
 public:
  TurnBooks(Register& reg, Dealer& dealer, const NewHead& head)
      : reg_(reg), dealer_(dealer), head_(head), pack_(*head.runner.pack()) {}

  Status run(std::span<const PlayedEvent> events, std::span<const Queued> delivered) {
    hear(events);
    for (const Queued& queued : delivered) {
      if (!is_ours(queued.number)) REPRISE_TRY(note_shortfall(queued));
    }
    REPRISE_TRY(collect_winnings(dealer_));
    for (const Due& due : std::vector(dealer_.dues)) {
      const bool landed = std::ranges::count(delivered, due.command, &Queued::number) > 0;
      REPRISE_TRY(landed ? land(due) : free_if_stuck(due));
    }
    for (const Due& coins : arrears_) REPRISE_TRY(dealer_.issue(dealer_.pay_from_chips(coins)));
    REPRISE_TRY(square_up(dealer_));
    if (!lacking_.empty()) {
      REPRISE_LET(halls_, lock_halls_given_to(dealer_));
    }
    REPRISE_TRY(pursue("", std::exchange(lacking_[""], 0)));
    REPRISE_TRY(take_gifts(reg_, dealer_, head_.runner, gifts_));
    REPRISE_TRY(sync_hall(dealer_, head_.runner));
    // Last, so that what the hall sends back is in the bank before it is looked for.
    for (const auto& [item, qty] : lacking_) REPRISE_TRY(pursue(item, qty));
    return {};
  }

 private:
  // Whether the save keeps its own account of what a revocation could not take.
  [[nodiscard]] bool save_owes() const { return content_of(pack_).rules_version >= 2; }

  [[nodiscard]] bool is_ours(int64_t command) const {
    return std::ranges::count(dealer_.dues, command, &Due::command) > 0;
  }

  void hear(std::span<const PlayedEvent> events) {
    int64_t bought = 0;
    for (const PlayedEvent& heard : events) {
      if (const auto* gave = event_as<idle::Gave>(heard)) gifts_.push_back(*gave);
      if (const auto* buy_in = event_as<idle::BoughtIn>(heard)) idle::add(bought, buy_in->coins);
      if (heard.command != 0) caused_.emplace(heard.command, &heard);
      const auto* paid = event_as<idle::CashedOut>(heard);
      if (paid == nullptr || is_ours(heard.command)) continue;
      // Support sent this one by hand.
      dealer_.post({v1::TRANSFER_REASON_PAYOUT, v1::LEDGER_ACCOUNT_OUTSIDE, v1::LEDGER_ACCOUNT_SAVE,
                    paid->coins});
    }
    dealer_.post(
        {v1::TRANSFER_REASON_BUY_IN, v1::LEDGER_ACCOUNT_SAVE, v1::LEDGER_ACCOUNT_CHIPS, bought});
  }

  template <class E>
  [[nodiscard]] const E* caused_by(int64_t command) const {
    for (auto [at, end] = caused_.equal_range(command); at != end; ++at) {
      if (const E* event = event_as<E>(*at->second)) return event;
    }
    return nullptr;
  }

  // Version 1 tells only what was taken, so what was asked for is read from the command.
  Status note_shortfall(const Queued& queued) {
    const auto* revoked = caused_by<idle::Revoked>(queued.number);
    if (revoked == nullptr) return {};
    REPRISE_LET(const idle::Command command,
                decode<idle::Command>(queued.sent.command.data, pack_.catalog));
    const auto& asked = std::get<idle::Revoke>(command);
    const auto note = [&](idle::ItemId item, int64_t qty) {
      idle::add(lacking_[std::string(pack_.catalog.name(item))], qty);
    };
    note({}, std::max<int64_t>(asked.coins, 0) - revoked->coins);
    for (const idle::Stack& stack : asked.items) {
      if (stack.item && stack.qty > 0) note(stack.item, stack.qty);
    }
    for (const idle::Stack& stack : revoked->items) note(stack.item, -stack.qty);
    return {};
  }

  // Looks in the chips and then the halls for what a revocation did not find in the save.
  Status pursue(const std::string& item, int64_t qty) {
    Due rest{.item = item, .revoked = true};
    if (save_owes()) {
      qty = std::min(qty, item.empty() ? dealer_.unpaid() : still_owed(item));
    } else {
      // It is booked as lent to the save, so that a restore which crosses it gives it back.
      qty = std::min(qty, kMostBooked);
      dealer_.post({rest.cause(), v1::LEDGER_ACCOUNT_DUE, v1::LEDGER_ACCOUNT_SAVE, qty, item});
      rest.qty = -qty;
      rest = dealer_.pay_from_chips(rest);
      qty = -rest.qty;
    }
    for (const int64_t hall : halls_) {
      REPRISE_LET(const int64_t recalled, recall_gifts(dealer_, hall, item, qty));
      rest.qty += recalled;
      qty -= recalled;
    }
    return dealer_.issue(rest);
  }

  // A grant that landed after the revocation may have cancelled it.
  [[nodiscard]] int64_t still_owed(const std::string& item) const {
    const std::optional<idle::Account>& account = state_of(head_.runner).account;
    int64_t qty = 0;
    if (!account) return qty;
    for (const idle::Lien& lien : account->items)
      idle::add(qty, pack_.catalog.name(lien.item) == item ? lien.qty : 0);
    return qty;
  }

  Status land(const Due& due) {
    REPRISE_TRY(dealer_.drop(due));
    Move move{due.cause(), v1::LEDGER_ACCOUNT_DUE, v1::LEDGER_ACCOUNT_SAVE, due.qty, due.item,
              due.bout};
    if (due.is_reclaim() && !save_owes()) {
      land_reclaim(due, move);
      return {};
    }
    // The save skips a number that its own mark has passed, so such a command is sent anew.
    if (due.bout != 0) {
      const auto* settled = caused_by<idle::Settled>(due.command);
      if (settled == nullptr) return dealer_.issue(due);
      move.reason = v1::TRANSFER_REASON_SETTLEMENT;
      move.charged = settled->charged;
    } else if (due.is_payout()) {
      if (caused_by<idle::CashedOut>(due.command) == nullptr) return dealer_.issue(due);
      move.reason = v1::TRANSFER_REASON_PAYOUT;
    }
    dealer_.post(move);
    return {};
  }

  // Items that the save no longer has are owed at their worth.
  void land_reclaim(const Due& due, Move move) {
    const auto* revoked = caused_by<idle::Revoked>(due.command);
    move.qty = 0;
    if (revoked != nullptr)
      move.qty = revoked->items.empty() ? -revoked->coins : -revoked->items[0].qty;
    dealer_.post(move);
    int64_t lacking = move.qty - due.qty;
    if (!due.item.empty()) {
      dealer_.post(
          {due.cause(), v1::LEDGER_ACCOUNT_OUTSIDE, v1::LEDGER_ACCOUNT_DUE, lacking, due.item});
      const idle::ItemId item = pack_.catalog.successor<idle::ItemKind>(due.item);
      lacking =
          item ? std::min(saturating_mul(lacking, content_of(pack_).items[item].value), kMostBooked)
               : 0;
      dealer_.post({due.cause(), v1::LEDGER_ACCOUNT_DUE, v1::LEDGER_ACCOUNT_OUTSIDE, lacking});
    }
    Due& arrears = arrears_[due.revoked ? 1 : 0];
    arrears.qty = -saturating_add(-arrears.qty, lacking);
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
  std::vector<idle::Gave> gifts_;
  std::multimap<int64_t, const PlayedEvent*> caused_;  // By server command.
  std::map<std::string, int64_t> lacking_;  // What this turn's revocations missed, by item.
  std::vector<int64_t> halls_;              // Where that may be.
  // Coins that reclaims missed, and no command is yet on its way to take.
  std::array<Due, 2> arrears_ = {Due{}, Due{.revoked = true}};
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
    dealer.post({static_cast<v1::TransferReason>(reason), v1::LEDGER_ACCOUNT_SAVE,
                 v1::LEDGER_ACCOUNT_DUE, qty, item, subject, true});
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
  REPRISE_TRY(collect_winnings(dealer));
  REPRISE_TRY(dealer.issue(coins < 0 ? dealer.pay_from_chips({.qty = coins}) : Due{.qty = coins}));
  return square_up(dealer);
}

}  // namespace
}  // namespace dealings

using dealings::Dealer;

Status Dealings::check_rules(const Library& library) {
  std::vector<const GameTable*> ours = builtin_older_rules();
  ours.insert(ours.end(), builtin_games().begin(), builtin_games().end());
  for (const Rules* rules : library.versions_of(idle::Game::kInfo.name)) {
    if (std::ranges::count(ours, &rules->table()) > 0) continue;
    return dealings::refuse("a plug-in has version ", rules->info().rules_version,
                            " of the idle game's rules, but a store's ring, halls and wheel work "
                            "only with the built-in ones; give its game another name, or use it "
                            "with no store");
  }
  return {};
}

Status Dealings::migrate_rows(Sql& sql, size_t from) {
  return from < 3 ? dealings::forget_deleted_names(sql) : Status();
}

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
  REPRISE_TRY(dealings::TurnBooks(reg_, dealer, head).run(events, delivered));
  return dealer.store();
}

Status Dealings::restored(Sql& sql, const NewHead& head, uint64_t target) {
  REPRISE_LET(Dealer dealer, Dealer::read(sql, head.player, head.now));
  dealer.see(head);
  // A call that gave a time far ahead would otherwise keep the player from the ring until then.
  dealings::DealerRecord& record = dealer.record;
  dealer.seen = std::min(dealer.seen, head.now);
  record.may_call_at = std::min(record.may_call_at, head.now + dealings::kCallerRestMs);
  record.may_be_called_at = std::min(record.may_be_called_at, head.now + dealings::kCalledRestMs);
  REPRISE_TRY(dealings::restore_cart(dealer, head.runner, target));
  REPRISE_TRY(dealings::redo_dealings(dealer, target));
  REPRISE_TRY(dealings::sync_hall(dealer, head.runner));
  return dealer.store();
}

Status Dealings::deleting(Sql& sql, const std::string& player) {
  REPRISE_TRY(dealings::forget_name(sql, player));
  REPRISE_LET(std::optional<Dealer> dealer, Dealer::find(sql, player, reg_.sim.clock()));
  if (!dealer) return {};
  REPRISE_TRY(dealings::collect_winnings(*dealer));
  const auto write_off = [&](v1::LedgerAccount account, int64_t qty, const std::string& item,
                             int64_t bout) {
    dealer->post(
        {v1::TRANSFER_REASON_DELETION, account, v1::LEDGER_ACCOUNT_OUTSIDE, qty, item, bout});
  };
  for (const dealings::Due& due : dealer->dues)
    write_off(v1::LEDGER_ACCOUNT_DUE, due.qty, due.item, due.bout);
  write_off(v1::LEDGER_ACCOUNT_CHIPS, dealer->record.chips, "", 0);
  write_off(v1::LEDGER_ACCOUNT_STAKED, dealer->record.staked, "", 0);
  if (dealer->hall != 0) REPRISE_TRY(dealings::leave_hall(*dealer));
  return dealer->store();
}

Result<std::vector<std::string>> Dealings::audit(Sql& sql) {
  v1::CheckBooksResponse found;
  REPRISE_TRY(dealings::check_books(reg_, sql, found));
  return std::vector<std::string>(found.faults().begin(), found.faults().end());
}

}  // namespace reprise
