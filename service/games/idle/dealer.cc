#include "service/games/idle/dealer.h"

#include "service/games/idle/settlement_names.h"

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

Result<PackRef> pack_in_force(const Register& reg, Sql& sql, int64_t now) {
  REPRISE_LET(const auto activations, read_activations(sql, idle::Game::kInfo.name));
  return active_pack(reg.sim.library, idle::Game::kInfo.name, activations, now);
}

Result<int64_t> next_serial(Sql& sql, int64_t now) {
  return sql.number("INSERT INTO serials (time) VALUES ($1) RETURNING number", {now});
}

Status insert_rows(Sql& sql, std::string_view into, size_t width, std::span<const Datum> values,
                   std::string_view on_conflict) {
  constexpr size_t kMostRows = 256;
  while (!values.empty()) {
    const size_t rows = std::min(values.size() / width, kMostRows);
    // A connection keeps each statement that it has seen, so only a few sizes are used.
    size_t size = 1;
    while (size < rows) size *= 4;
    std::string statement = cat("INSERT INTO ", into, " SELECT * FROM (VALUES ");
    std::vector<Datum> padded;
    for (size_t i = 0; i < size * width; ++i) {
      statement += cat(i == 0 ? "(" : i % width == 0 ? "), (" : ", ", '$', i + 1);
      padded.push_back(values[i % (rows * width)]);
    }
    padded.emplace_back(rows);
    REPRISE_TRY(sql.execute(
        cat(statement, ")) AS given WHERE true LIMIT $", padded.size(), on_conflict), padded, {}));
    values = values.subspan(rows * width);
  }
  return {};
}

Result<Due> send_due(Sql& sql, const std::string& player, Due due, std::string command,
                     std::string reason, int64_t now) {
  REPRISE_LET(
      due.command,
      enqueue(sql, player, {{std::move(command)}, "", "dealings", std::move(reason), "", now}));
  REPRISE_TRY(
      sql.run("INSERT INTO dues VALUES ($1, $2, $3)", {player, due.command, Blob{encode(due)}}));
  return due;
}

Result<std::optional<Dealer>> Dealer::find(Sql& sql, const std::string& player, int64_t now) {
  REPRISE_TRY(check_name("player", player));
  Dealer dealer(sql, player, now);
  bool sound = true;
  REPRISE_LET(
      const int64_t rows,
      sql.run("SELECT d.number, d.seen, d.record, d.list_order, d.board_order, d.hall, "
              "d.hall_order, u.command, u.record FROM dealers d LEFT JOIN dues u ON u.player = "
              "d.player WHERE d.player = $1 ORDER BY u.command",
              {player}, [&](Row row) {
                const Result<DealerRecord> record = decode<DealerRecord>(row[2].bytes);
                Result<Due> due = decode<Due>(row[8].bytes);
                sound = sound && record && due;
                if (!sound) return;
                dealer.number = row[0].number;
                dealer.seen = row[1].number;
                dealer.record = *record;
                dealer.stored_ = {row[3].number, row[4].number, row[5].number, row[6].number};
                dealer.hall = row[5].number;
                dealer.hall_order = row[6].number;
                due->command = row[7].number;
                if (due->command != 0) dealer.dues.push_back(std::move(*due));
              }));
  if (!sound)
    return fail_with(ErrorCode::kDamaged, "the dealings of ", quote(player), " are damaged");
  if (rows == 0) return std::nullopt;
  return dealer;
}

Result<Dealer> Dealer::read(Sql& sql, const std::string& player, int64_t now) {
  REPRISE_LET(std::optional<Dealer> dealer, find(sql, player, now));
  if (!dealer)
    return fail_with(ErrorCode::kNotFound, "there is no player ", quote(player),
                     " of the idle game");
  return std::move(*dealer);
}

Result<Dealer> Dealer::lock(Sql& sql, const std::string& player, int64_t now) {
  REPRISE_TRY(check_name("player", player));
  REPRISE_LET(const bool locked, lock_player_row(sql, player));
  if (!locked) return fail_with(ErrorCode::kNotFound, "there is no player ", quote(player));
  return read(sql, player, now);
}

Result<std::pair<Dealer, Dealer>> Dealer::lock(Sql& sql, const std::string& first,
                                               const std::string& second, int64_t now) {
  REPRISE_LET(Dealer lower, lock(sql, std::min(first, second), now));
  if (first == second) return fail("name a player other than ", quote(first));
  REPRISE_LET(Dealer higher, lock(sql, std::max(first, second), now));
  if (first < second) return std::pair(std::move(lower), std::move(higher));
  return std::pair(std::move(higher), std::move(lower));
}

Result<Dealer> Dealer::enrol(Sql& sql, const NewHead& head) {
  const idle::Stats& stats = state_of(head.runner).stats;
  Dealer dealer(sql, head.player, head.now);
  REPRISE_LET(dealer.number, next_serial(sql, head.now));
  dealer.seen = head.now;
  dealer.record = {.wins = std::min(stats.bouts_won, kMostCounted),
                   .bouts = std::min(stats.bouts, kMostCounted),
                   .first_bought_in = stats.bought_in,
                   .first_cashed_out = stats.cashed_out,
                   .first_bouts = stats.bouts};
  dealer.see(head);
  dealer.stored_ = dealer.indexed();
  REPRISE_TRY(sql.run("INSERT INTO dealers VALUES ($1, $2, $3, $4, $5, $6, 0, 0)",
                      {dealer.player, dealer.number, dealer.seen, Blob{encode(dealer.record)},
                       dealer.stored_[0], dealer.stored_[1]}));
  return dealer;
}

int64_t Dealer::board_order() const {
  return -((std::min(record.wins, kMostCounted) * (kMostCounted + 1)) +
           std::min(record.bouts, kMostCounted));
}

Dealer::Indexed Dealer::indexed() const {
  return {record.open && !in_debt() ? -record.level : 0, board_order(), hall, hall_order};
}

Status Dealer::store() {
  REPRISE_TRY(write_lines());
  const Indexed fresh = indexed();
  const std::string bytes = encode(record);
  // Most commits change nothing that is indexed, and SQLite rewrites the index of any column named.
  REPRISE_TRY(fresh == std::exchange(stored_, fresh)
                  ? sql.run("UPDATE dealers SET seen = $2, record = $3 WHERE player = $1",
                            {player, seen, Blob{bytes}})
                  : sql.run("UPDATE dealers SET seen = $2, record = $3, list_order = $4, "
                            "board_order = $5, hall = $6, hall_order = $7 WHERE player = $1",
                            {player, seen, Blob{bytes}, fresh[0], fresh[1], fresh[2], fresh[3]}));
  return {};
}

void Dealer::see(const NewHead& head) {
  const idle::State& state = state_of(head.runner);
  const idle::Content& content = content_of(*head.runner.pack());
  counter = head.counter;
  record.open = state.ring.open;
  record.owed = idle::debt_of(state);
  record.level = 1;
  for (const idle::SkillId skill : content.style_skills.values) {
    if (skill)
      record.level = std::max(record.level, idle::level_at(content, state.xp_tenths[skill]));
  }
  // A save's marks can only raise ours.
  record.settlements = std::max(record.settlements, state.ring.settled_through);
  record.payouts = std::max(record.payouts, state.wheel.paid_through);
}

void Dealer::post(Move move) {
  if (move.qty == 0) return;
  if (move.qty < 0) {
    std::swap(move.source, move.target);
    move.qty = -move.qty;
  }
  const auto change = [&](v1::LedgerAccount account) {
    return (move.target == account ? move.qty : 0) - (move.source == account ? move.qty : 0);
  };
  record.chips += change(v1::LEDGER_ACCOUNT_CHIPS);
  record.staked += change(v1::LEDGER_ACCOUNT_STAKED);
  lines_.push_back(std::move(move));
}

Status Dealer::write_lines() {
  if (lines_.empty()) return {};
  const std::vector<Move> lines = std::exchange(lines_, {});
  std::vector<Datum> values;
  for (const Move& move : lines) {
    const bool of_save =
        move.source == v1::LEDGER_ACCOUNT_SAVE || move.target == v1::LEDGER_ACCOUNT_SAVE;
    values.insert(values.end(),
                  {number, now, int{move.reason}, int{move.source}, int{move.target}, move.item,
                   move.qty, move.subject, of_save ? counter : 0, move.reversal, move.charged});
  }
  return insert_rows(sql,
                     "transfers (dealer, time, reason, source, target, item, qty, subject, "
                     "counter, reversal, charged)",
                     values.size() / lines.size(), values);
}

Status Dealer::send(Due due, const idle::Command& command, const Catalog& catalog,
                    std::string reason) {
  REPRISE_LET(Due sent, send_due(sql, player, std::move(due), encode(command, catalog),
                                 std::move(reason), now));
  dues.push_back(std::move(sent));
  return {};
}

Status Dealer::issue_settlement(Due due, const std::string& opponent, bool gone) {
  const OneItem item(due.item, gone);
  idle::add(record.settlements, 1);
  const idle::SettleBout command{record.settlements, due.qty > 0, item.id, due.slot, opponent};
  const int64_t bout = due.bout;
  return send(std::move(due), command, item.catalog, settlement_reason(bout));
}

Status Dealer::issue(Due due, bool gone) {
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

Status Dealer::drop(const Due& due) {
  const int64_t command = due.command;
  REPRISE_TRY(sql.run("DELETE FROM dues WHERE player = $1 AND command = $2", {player, command}));
  REPRISE_TRY(
      sql.run("DELETE FROM server_commands WHERE number = $1 AND applied_counter = 0", {command}));
  std::erase_if(dues, [&](const Due& held) { return held.command == command; });
  return {};
}

Status Dealer::cash_out(int64_t coins) {
  post({v1::TRANSFER_REASON_CASH_OUT, v1::LEDGER_ACCOUNT_CHIPS, v1::LEDGER_ACCOUNT_DUE, coins});
  return issue({.qty = coins});
}

Due Dealer::pay_from_chips(Due reclaim) {
  const int64_t paid = reclaim.item.empty() ? std::min(-reclaim.qty, record.chips) : 0;
  post({reclaim.cause(), v1::LEDGER_ACCOUNT_CHIPS, v1::LEDGER_ACCOUNT_DUE, paid});
  reclaim.qty += paid;
  return reclaim;
}

int64_t Dealer::unpaid() const {
  int64_t coins = record.owed;
  for (const Due& due : dues) coins -= due.is_payout() ? std::min(due.qty, coins) : 0;
  return coins;
}

bool Dealer::is_locked(idle::Slot slot) const {
  return std::ranges::any_of(dues,
                             [&](const Due& due) { return due.is_loss() && due.slot == slot; });
}

}  // namespace reprise::dealings
