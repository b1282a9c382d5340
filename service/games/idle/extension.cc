// The idle game's server side: the dealings between its players, and the books that they are kept
// in.
//
// Every write locks its rows in one order: players, by id, and then one hall or one round.
#include "service/extension.h"

#include "service/games/idle/books.h"
#include "service/games/idle/calls.h"
#include "service/games/idle/check_rules.h"
#include "service/games/idle/halls.h"
#include "service/games/idle/old_revocation.h"
#include "service/games/idle/restore_booking.h"
#include "service/games/idle/settlement_names.h"
#include "service/games/idle/tables.h"
#include "service/games/idle/turn_booking.h"
#include "service/games/idle/winnings.h"

namespace reprise::dealings {
namespace {

constexpr std::array<Migration, 2> kDealingsMigrations = {{
    {kDealingsTables},
    {kDealingsTables2, forget_deleted_names},
}};

class DealingsHooks final : public Hooks {
 public:
  explicit DealingsHooks(Register& reg) : reg_(reg) {}

  Status joined(Sql& sql, const NewHead& head) override {
    REPRISE_LET(const SaveView save, SaveView::of(head.pack, head.state));
    REPRISE_LET(PlayerAccount account, PlayerAccount::create(sql, head, save));
    REPRISE_TRY(join_old_hall(reg_, account, save));
    return sync_hall(account, save);
  }

  Status played(Sql& sql, const NewHead& head, std::span<const PlayedEvent> events,
                std::span<const Queued> delivered) override {
    REPRISE_LET(const SaveView save, SaveView::of(head.pack, head.state));
    REPRISE_LET(PlayerAccount account, PlayerAccount::read(sql, head.player, head.now));
    account.note_head(head, save);
    REPRISE_TRY(book_turn(reg_, account, save, events, delivered));
    return account.store();
  }

  // What a save does not know of its hall is a due, once `played` has run.
  Result<bool> is_at_rest(Sql& sql, const NewHead& head) override {
    REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql, head.player, head.now));
    return account.dues.empty() && account.record.staked == 0 &&
           std::min(account.unpaid(), account.record.chips) == 0;
  }

  [[nodiscard]] bool can_pass_over(const NewHead& head, std::string_view before,
                                   std::span<const PlayedEvent> events) const override {
    return std::ranges::none_of(events, is_booked, &PlayedEvent::event) &&
           looks_the_same(head.pack, before, head.state).value_or(false);
  }

  Status keep_meaning(const Runner& runner, SentCommand& sent) const override {
    return trim_old_revocation(runner, sent);
  }

  Status restored(Sql& sql, const NewHead& head, uint64_t target) override {
    REPRISE_LET(const SaveView save, SaveView::of(head.pack, head.state));
    REPRISE_LET(PlayerAccount account, PlayerAccount::read(sql, head.player, head.now));
    account.note_head(head, save);
    REPRISE_TRY(book_restore(account, save, target));
    return account.store();
  }

  Status deleting(Sql& sql, const std::string& player) override {
    REPRISE_TRY(forget_name(sql, player));
    REPRISE_LET(std::optional<PlayerAccount> account,
                PlayerAccount::find(sql, player, reg_.sim.clock()));
    if (!account) return {};
    REPRISE_TRY(collect_winnings(*account));
    const auto write_off = [&](v1::LedgerAccount source, int64_t qty, const std::string& item,
                               int64_t bout) {
      account->post(
          {v1::TRANSFER_REASON_DELETION, source, v1::LEDGER_ACCOUNT_OUTSIDE, qty, item, bout});
    };
    for (const Due& due : account->dues)
      write_off(v1::LEDGER_ACCOUNT_DUE, due.qty, due.item, due.bout);
    write_off(v1::LEDGER_ACCOUNT_CHIPS, account->record.chips, "", 0);
    write_off(v1::LEDGER_ACCOUNT_STAKED, account->record.staked, "", 0);
    if (account->hall != 0) REPRISE_TRY(leave_hall(*account));
    return account->store();
  }

  Result<std::vector<std::string>> audit(Sql& sql) override {
    v1::CheckBooksResponse found;
    REPRISE_TRY(check_books(reg_, sql, found));
    return std::vector<std::string>(found.faults().begin(), found.faults().end());
  }

 private:
  Register& reg_;
};

std::unique_ptr<Hooks> make_hooks(Register& reg) { return std::make_unique<DealingsHooks>(reg); }

void add_methods(Register& reg, Methods& methods) {
  add_ring_methods(reg, methods);
  add_hall_methods(reg, methods);
  add_wheel_methods(reg, methods);
  add_book_methods(reg, methods);
}

}  // namespace
}  // namespace reprise::dealings

namespace reprise::idle {

Extension extension() {
  return {.game = Game::kInfo.name,
          .migrations = dealings::kDealingsMigrations,
          .was_in_register = true,
          .check_rules = dealings::check_rules,
          .make_hooks = dealings::make_hooks,
          .add_register_methods = dealings::add_methods};
}

}  // namespace reprise::idle
