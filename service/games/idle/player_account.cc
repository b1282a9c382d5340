#include "service/games/idle/player_account.h"

#include "service/games/idle/settlement_names.h"
#include "service/store/bulk.h"

namespace reprise::dealings {
namespace {

constexpr int64_t kMostCounted = (int64_t{1} << 31U) - 1;

// A command names its item in words, and the register carries that name to the player's pack.
struct OneItem {
  OneItem(const std::string& name, bool gone) {
    if (name.empty() || gone) return;
    catalog.define(idle::ItemKind::kIndex, {name});
    id = catalog.find<idle::ItemKind>(name);
  }

  Catalog catalog;
  idle::ItemId id;
};

}  // namespace

Result<int64_t> next_serial(Sql& sql, int64_t now) {
  return sql.number("INSERT INTO serials (time) VALUES ($1) RETURNING number", {now});
}

Result<Due> send_due(Sql& sql, const std::string& player, Due due, std::string command,
                     std::string reason, int64_t now) {
  REPRISE_LET(
      due.command,
      enqueue(sql, player, {{std::move(command)}, "", kDealingsActor, std::move(reason), "", now}));
  REPRISE_TRY(
      sql.send("INSERT INTO dues VALUES ($1, $2, $3)", {player, due.command, Blob{encode(due)}}));
  return due;
}

Result<std::optional<PlayerAccount>> PlayerAccount::find(Sql& sql, const std::string& player,
                                                         int64_t now) {
  REPRISE_TRY(check_name("player", player));
  PlayerAccount account(sql, player, now);
  bool sound = true;
  REPRISE_LET(const int64_t rows,
              sql.run("SELECT d.number, d.seen_at, d.record, d.list_order, d.board_order, d.hall, "
                      "d.hall_order, u.command, u.record, (SELECT played_at FROM players WHERE id "
                      "= $1) FROM dealers d LEFT JOIN dues u ON u.player = "
                      "d.player WHERE d.player = $1 ORDER BY u.command",
                      {player}, [&](Row row) {
                        const Result<AccountRecord> record = decode<AccountRecord>(row[2].bytes);
                        Result<Due> due = decode<Due>(row[8].bytes);
                        sound = sound && record && due;
                        if (!sound) return;
                        account.number = row[0].number;
                        account.seen = std::max(row[1].number, row[9].number);
                        account.record = *record;
                        account.stored_ = {row[3].number, row[4].number, row[5].number,
                                           row[6].number};
                        account.hall = row[5].number;
                        account.hall_order = row[6].number;
                        due->command = row[7].number;
                        if (due->command != 0) account.dues.push_back(std::move(*due));
                      }));
  if (!sound)
    return fail_with(ErrorCode::kDamaged, "the dealings of ", quote(player), " are damaged");
  if (rows == 0) return std::nullopt;
  return account;
}

Result<PlayerAccount> PlayerAccount::read(Sql& sql, const std::string& player, int64_t now) {
  REPRISE_LET(std::optional<PlayerAccount> account, find(sql, player, now));
  if (!account)
    return fail_with(ErrorCode::kNotFound, "there is no player ", quote(player),
                     " of the idle game");
  return std::move(*account);
}

Result<PlayerAccount> PlayerAccount::lock(Sql& sql, const std::string& player, int64_t now) {
  REPRISE_TRY(check_name("player", player));
  REPRISE_LET(const bool locked, lock_player_row(sql, player));
  if (!locked) return fail_with(ErrorCode::kNotFound, "there is no player ", quote(player));
  return read(sql, player, now);
}

Result<std::pair<PlayerAccount, PlayerAccount>> PlayerAccount::lock(Sql& sql,
                                                                    const std::string& first,
                                                                    const std::string& second,
                                                                    int64_t now) {
  REPRISE_LET(PlayerAccount lower, lock(sql, std::min(first, second), now));
  if (first == second) return fail("name a player other than ", quote(first));
  REPRISE_LET(PlayerAccount higher, lock(sql, std::max(first, second), now));
  if (first < second) return std::pair(std::move(lower), std::move(higher));
  return std::pair(std::move(higher), std::move(lower));
}

Result<PlayerAccount> PlayerAccount::create(Sql& sql, const NewHead& head, const SaveView& save) {
  REPRISE_LET(const StatsView stats, StatsView::of(head.state));
  PlayerAccount account(sql, head.player, head.now);
  REPRISE_LET(account.number, next_serial(sql, head.now));
  account.seen = head.now - head.away_ms;
  account.record = {.wins = std::min(stats.bouts_won, kMostCounted),
                    .bouts = std::min(stats.bouts, kMostCounted),
                    .first_bought_in = stats.bought_in,
                    .first_cashed_out = stats.cashed_out,
                    .first_bouts = stats.bouts};
  account.note_head(head, save);
  account.stored_ = account.indexed();
  REPRISE_TRY(sql.send("INSERT INTO dealers VALUES ($1, $2, $3, $4, $5, $6, 0, 0)",
                       {account.player, account.number, account.seen, Blob{encode(account.record)},
                        account.stored_[0], account.stored_[1]}));
  return account;
}

int64_t PlayerAccount::board_order() const {
  return -((std::min(record.wins, kMostCounted) * (kMostCounted + 1)) +
           std::min(record.bouts, kMostCounted));
}

PlayerAccount::Indexed PlayerAccount::indexed() const {
  return {record.open && !in_debt() ? -record.level : 0, board_order(), hall, hall_order};
}

Status PlayerAccount::store() {
  REPRISE_TRY(write_lines());
  const Indexed fresh = indexed();
  const std::string bytes = encode(record);
  // Most commits change nothing that is indexed, and SQLite rewrites the index of any column named.
  REPRISE_TRY(fresh == std::exchange(stored_, fresh)
                  ? sql.send("UPDATE dealers SET seen_at = $2, record = $3 WHERE player = $1",
                             {player, seen, Blob{bytes}})
                  : sql.send("UPDATE dealers SET seen_at = $2, record = $3, list_order = $4, "
                             "board_order = $5, hall = $6, hall_order = $7 WHERE player = $1",
                             {player, seen, Blob{bytes}, fresh[0], fresh[1], fresh[2], fresh[3]}));
  return {};
}

void PlayerAccount::note_head(const NewHead& head, const SaveView& save) {
  const StateView& state = save.state;
  counter = head.counter;
  record.open = state.ring.open;
  record.owed = state.debt();
  record.level = save.level();
  // A save's marks can only raise ours.
  record.settlements = std::max(record.settlements, state.ring.settled_through);
  record.payouts = std::max(record.payouts, state.wheel.paid_through);
}

void PlayerAccount::post(LedgerLine line) {
  if (line.qty == 0) return;
  if (line.qty < 0) {
    std::swap(line.source, line.target);
    line.qty = -line.qty;
  }
  const auto change = [&](v1::LedgerAccount side) {
    return (line.target == side ? line.qty : 0) - (line.source == side ? line.qty : 0);
  };
  record.chips += change(v1::LEDGER_ACCOUNT_CHIPS);
  record.staked += change(v1::LEDGER_ACCOUNT_STAKED);
  lines_.push_back(std::move(line));
}

Status PlayerAccount::write_lines() {
  if (lines_.empty()) return {};
  const std::vector<LedgerLine> lines = std::exchange(lines_, {});
  std::vector<Datum> values;
  for (const LedgerLine& line : lines) {
    const bool of_save =
        line.source == v1::LEDGER_ACCOUNT_SAVE || line.target == v1::LEDGER_ACCOUNT_SAVE;
    values.insert(values.end(),
                  {number, now, int{line.reason}, int{line.source}, int{line.target}, line.item,
                   line.qty, line.subject, of_save ? counter : 0, line.reversal, line.charged});
  }
  return insert_rows(sql,
                     "transfers (dealer, time, reason, source, target, item, qty, subject, "
                     "counter, reversal, charged)",
                     values.size() / lines.size(), values);
}

Status PlayerAccount::send(Due due, const idle::Command& command, const Catalog& catalog,
                           std::string reason) {
  REPRISE_LET(Due sent, send_due(sql, player, std::move(due), encode(command, catalog),
                                 std::move(reason), now));
  dues.push_back(std::move(sent));
  return {};
}

Status PlayerAccount::issue_settlement(Due due, const std::string& opponent, bool gone) {
  const OneItem item(due.item, gone);
  idle::add(record.settlements, 1);
  const idle::SettleBout command{record.settlements, due.qty > 0, item.id, due.slot, opponent};
  const int64_t bout = due.bout;
  return send(std::move(due), command, item.catalog, settlement_reason(bout));
}

Status PlayerAccount::issue(Due due, bool gone) {
  if (due.qty == 0) return {};
  if (due.bout != 0) {
    std::string opponent;
    REPRISE_TRY(
        sql.run("SELECT b.slot, d.player FROM bouts b LEFT JOIN dealers d ON d.number = b.caller + "
                "b.called - $2 WHERE b.number = $1",
                {due.bout, number}, [&](Row row) {
                  due.slot = static_cast<idle::Slot>(row[0].number);
                  opponent = row[1].text();
                }));
    return issue_settlement(std::move(due), opponent, gone);
  }
  if (due.is_payout()) {
    idle::add(record.payouts, 1);
    return send(due, idle::PayOut{record.payouts, due.qty}, {}, "a payout");
  }
  const OneItem item(due.item, gone);
  std::vector<idle::Stack> items;
  if (item.id) items.push_back({item.id, std::abs(due.qty)});
  if (due.qty > 0) {
    return send(due, idle::Grant{items}, item.catalog,
                due.revoked ? "a hall gave back what was revoked" : "a restore took this away");
  }
  return send(due, idle::Revoke{items, due.item.empty() ? -due.qty : 0}, item.catalog,
              due.revoked ? "a revocation left this owing" : "a restore brought this back");
}

Status PlayerAccount::drop(const Due& due) {
  const int64_t command = due.command;
  REPRISE_TRY(sql.send("DELETE FROM dues WHERE player = $1 AND command = $2", {player, command}));
  REPRISE_TRY(
      sql.send("DELETE FROM server_commands WHERE number = $1 AND applied_counter = 0", {command}));
  std::erase_if(dues, [&](const Due& held) { return held.command == command; });
  return {};
}

Status PlayerAccount::cash_out(int64_t coins) {
  post({v1::TRANSFER_REASON_CASH_OUT, v1::LEDGER_ACCOUNT_CHIPS, v1::LEDGER_ACCOUNT_DUE, coins});
  return issue({.qty = coins});
}

Due PlayerAccount::pay_from_chips(Due reclaim) {
  const int64_t paid = reclaim.item.empty() ? std::min(-reclaim.qty, record.chips) : 0;
  post({reclaim.cause(), v1::LEDGER_ACCOUNT_CHIPS, v1::LEDGER_ACCOUNT_DUE, paid});
  reclaim.qty += paid;
  return reclaim;
}

int64_t PlayerAccount::unpaid() const {
  int64_t coins = record.owed;
  for (const Due& due : dues) coins -= due.is_payout() ? std::min(due.qty, coins) : 0;
  return coins;
}

bool PlayerAccount::is_locked(idle::Slot slot) const {
  return std::ranges::any_of(dues,
                             [&](const Due& due) { return due.is_loss() && due.slot == slot; });
}

}  // namespace reprise::dealings
