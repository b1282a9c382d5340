#include "service/games/idle/turn_booking.h"

#include <map>

#include "service/games/idle/halls.h"
#include "service/games/idle/old_revocation.h"
#include "service/games/idle/winnings.h"

namespace reprise::dealings {
namespace {

class TurnBooking {
 public:
  TurnBooking(Register& reg, PlayerAccount& account, const SaveView& save)
      : reg_(reg), account_(account), save_(save), content_(*save.content) {}

  Status run(std::span<const PlayedEvent> events, std::span<const Queued> delivered) {
    REPRISE_TRY(hear(events));
    for (const Queued& queued : delivered) {
      if (!is_ours(queued.number) && !is_from_first_release(queued.sent))
        REPRISE_TRY(note_shortfall(queued));
    }
    REPRISE_TRY(collect_winnings(account_));
    for (const Due& due : std::vector(account_.dues)) {
      const bool landed = std::ranges::count(delivered, due.command, &Queued::number) > 0;
      REPRISE_TRY(landed ? land(due) : free_if_stuck(due));
    }
    for (const Due& coins : arrears_) REPRISE_TRY(account_.issue(account_.pay_from_chips(coins)));
    REPRISE_TRY(account_.pay_debt_from_chips());
    if (!lacking_.empty()) {
      REPRISE_LET(halls_, lock_halls_given_to(account_));
    }
    REPRISE_TRY(pursue("", std::exchange(lacking_[""], 0)));
    REPRISE_TRY(take_gifts(reg_, account_, save_, gifts_));
    REPRISE_TRY(sync_hall(account_, save_));
    // Last, so that what the hall sends back is in the bank before it is looked for.
    for (const auto& [item, qty] : lacking_) REPRISE_TRY(pursue(item, qty));
    return {};
  }

 private:
  // Whether the save keeps its own account of what a revocation could not take.
  [[nodiscard]] bool save_owes() const { return content_.rules_version >= 2; }

  [[nodiscard]] bool is_ours(int64_t command) const {
    return std::ranges::count(account_.dues, command, &Due::command) > 0;
  }

  Status hear(std::span<const PlayedEvent> events) {
    int64_t bought = 0;
    for (const PlayedEvent& heard : events) {
      REPRISE_LET(const std::optional<idle::Event> event,
                  booked_event(heard.event, content_.catalog));
      if (!event) continue;
      if (const auto* gave = std::get_if<idle::Gave>(&*event)) gifts_.push_back(*gave);
      if (const auto* buy_in = std::get_if<idle::BoughtIn>(&*event))
        idle::add(bought, buy_in->coins);
      if (heard.command != 0) caused_.emplace(heard.command, *event);
      const auto* paid = std::get_if<idle::CashedOut>(&*event);
      if (paid == nullptr || is_ours(heard.command)) continue;
      // Support sent this one by hand.
      account_.post({v1::TRANSFER_REASON_PAYOUT, v1::LEDGER_ACCOUNT_OUTSIDE,
                     v1::LEDGER_ACCOUNT_SAVE, paid->coins});
    }
    account_.post(
        {v1::TRANSFER_REASON_BUY_IN, v1::LEDGER_ACCOUNT_SAVE, v1::LEDGER_ACCOUNT_CHIPS, bought});
    return {};
  }

  template <class E>
  [[nodiscard]] const E* caused_by(int64_t command) const {
    for (auto [at, end] = caused_.equal_range(command); at != end; ++at) {
      if (const E* event = std::get_if<E>(&at->second)) return event;
    }
    return nullptr;
  }

  // Version 1 tells only what was taken, so what was asked for is read from the command.
  Status note_shortfall(const Queued& queued) {
    const auto* revoked = caused_by<idle::Revoked>(queued.number);
    if (revoked == nullptr ||
        alternative_in(kTypeOf<idle::Command>, queued.sent.command.data) != "revoke")
      return {};
    REPRISE_LET(const idle::Command command,
                decode<idle::Command>(queued.sent.command.data, content_.catalog));
    const auto& asked = std::get<idle::Revoke>(command);
    const auto note = [&](idle::ItemId item, int64_t qty) {
      idle::add(lacking_[std::string(content_.catalog.name(item))], qty);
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
      qty = std::min(qty, item.empty() ? account_.unpaid() : still_owed(item));
    } else {
      // It is booked as lent to the save, so that a restore which crosses it gives it back.
      qty = std::min(qty, kMostBooked);
      account_.post({rest.cause(), v1::LEDGER_ACCOUNT_DUE, v1::LEDGER_ACCOUNT_SAVE, qty, item});
      rest.qty = -qty;
      rest = account_.pay_from_chips(rest);
      qty = -rest.qty;
    }
    for (const int64_t hall : halls_) {
      REPRISE_LET(const int64_t recalled, recall_gifts(account_, hall, item, qty));
      rest.qty += recalled;
      qty -= recalled;
    }
    return account_.issue(rest);
  }

  // A grant that landed after the revocation may have cancelled it.
  [[nodiscard]] int64_t still_owed(const std::string& item) const {
    const std::optional<idle::Account>& debts = save_.state.account;
    int64_t qty = 0;
    if (!debts) return qty;
    for (const idle::Lien& lien : debts->items)
      idle::add(qty, content_.catalog.name(lien.item) == item ? lien.qty : 0);
    return qty;
  }

  Status land(const Due& due) {
    REPRISE_TRY(account_.drop(due));
    LedgerLine line{due.cause(), v1::LEDGER_ACCOUNT_DUE, v1::LEDGER_ACCOUNT_SAVE, due.qty, due.item,
                    due.bout};
    if (due.is_reclaim() && !save_owes()) {
      land_reclaim(due, line);
      return {};
    }
    // The save skips a number that its own mark has passed, so such a command is sent anew.
    if (due.bout != 0) {
      const auto* settled = caused_by<idle::Settled>(due.command);
      if (settled == nullptr) return account_.issue(due);
      line.reason = v1::TRANSFER_REASON_SETTLEMENT;
      line.charged = settled->charged;
    } else if (due.is_payout()) {
      if (caused_by<idle::CashedOut>(due.command) == nullptr) return account_.issue(due);
      line.reason = v1::TRANSFER_REASON_PAYOUT;
    }
    account_.post(line);
    return {};
  }

  // Items that the save no longer has are owed at their worth.
  void land_reclaim(const Due& due, LedgerLine line) {
    const auto* revoked = caused_by<idle::Revoked>(due.command);
    line.qty = 0;
    if (revoked != nullptr)
      line.qty = revoked->items.empty() ? -revoked->coins : -revoked->items[0].qty;
    account_.post(line);
    int64_t lacking = line.qty - due.qty;
    if (!due.item.empty()) {
      account_.post(
          {due.cause(), v1::LEDGER_ACCOUNT_OUTSIDE, v1::LEDGER_ACCOUNT_DUE, lacking, due.item});
      const idle::ItemId item = content_.catalog.successor<idle::ItemKind>(due.item);
      lacking =
          item ? std::min(saturating_mul(lacking, content_.items[item].value), kMostBooked) : 0;
      account_.post({due.cause(), v1::LEDGER_ACCOUNT_DUE, v1::LEDGER_ACCOUNT_OUTSIDE, lacking});
    }
    Due& arrears = arrears_[due.revoked ? 1 : 0];
    arrears.qty = -saturating_add(-arrears.qty, lacking);
  }

  // A command whose item has left the game would wait, and keep its slot locked, for ever.
  Status free_if_stuck(const Due& due) {
    if (due.item.empty() || content_.catalog.successor<idle::ItemKind>(due.item)) return {};
    REPRISE_LET(const ContentRef active, content_in_force(reg_, account_.sql, account_.now));
    if (active->catalog.successor<idle::ItemKind>(due.item)) return {};
    REPRISE_TRY(account_.drop(due));
    return account_.issue(due, true);
  }

  Register& reg_;
  PlayerAccount& account_;
  const SaveView& save_;
  const idle::Content& content_;
  std::vector<idle::Gave> gifts_;
  std::multimap<int64_t, idle::Event> caused_;  // By server command.
  std::map<std::string, int64_t> lacking_;      // What this turn's revocations missed, by item.
  std::vector<int64_t> halls_;                  // Where that may be.
  // Coins that reclaims missed, and no command is yet on its way to take.
  std::array<Due, 2> arrears_ = {Due{}, Due{.revoked = true}};
};

}  // namespace

Status book_turn(Register& reg, PlayerAccount& account, const SaveView& save,
                 std::span<const PlayedEvent> events, std::span<const Queued> delivered) {
  return TurnBooking(reg, account, save).run(events, delivered);
}

}  // namespace reprise::dealings
