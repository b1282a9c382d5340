#include "service/games/idle/moving/move_in.h"

#include "service/games/idle/books.h"
#include "service/games/idle/moving/reconcile.h"
#include "service/games/idle/moving/steps.h"
#include "service/register/newcomer.h"

namespace reprise::dealings {
namespace {

// It leaves the user as they were if the save cannot be read.
Result<Newcomer> newcomer_from(const Moving& moving, const StartingPack& start, OldUser& user,
                               std::string_view record) {
  OldUser changed = user;
  REPRISE_LET(const std::string save, reconciled_save(moving.old, changed, record));
  REPRISE_LET(Newcomer newcomer,
              Newcomer::imported(moving.reg, start, user.name, save, moving.now));
  user = std::move(changed);
  user.notes.insert(user.notes.end(), newcomer.notes.begin(), newcomer.notes.end());
  return newcomer;
}

Result<Newcomer> newcomer_for(const Moving& moving, const StartingPack& start, Sql& database,
                              int64_t id, Notes& unreadable) {
  OldUser& user = moving.old.users.at(id);
  std::string why = "they had no save";
  if (user.saved_at) {
    REPRISE_LET(const std::string record, read_old_save(database, id));
    Result<Newcomer> read = newcomer_from(moving, start, user, record);
    if (read || read.error().code == ErrorCode::kRulesFailed) return read;
    why = cat("their save cannot be read: ", read.error().message);
    unreadable.push_back(cat(quote(user.name), ": ", read.error().message));
  }
  Notes notes = user.notes;
  notes.push_back(cat("a new hero, as ", why));
  if (!user.payouts.empty()) notes.emplace_back("wheel_payouts: all are taken to have been paid");
  Result<Newcomer> blank = newcomer_from(moving, start, user, blank_save(user));
  user.notes = std::move(notes);
  return blank;
}

Status move_purse(Moving& moving, int64_t id) {
  OldUser& user = moving.old.users.at(id);
  REPRISE_LET(PlayerAccount account, moving.account_of(id));
  account.record.holdings_imported = true;
  account.post({v1::TRANSFER_REASON_IMPORT, v1::LEDGER_ACCOUNT_OUTSIDE, v1::LEDGER_ACCOUNT_CHIPS,
                user.chips + std::min(user.unspun, kMostBooked)});
  if (user.chips > 0)
    user.notes.push_back(cat("wheel_purses: ", old_goods(user.chips, ""), " became chips"));
  if (user.unspun > 0) {
    user.notes.push_back(cat("wheel_bets: ", old_goods(user.unspun, ""),
                             " staked on a round that was never spun became chips"));
  }
  for (const auto& [number, coins] : user.payouts) {
    account.post(
        {v1::TRANSFER_REASON_IMPORT, v1::LEDGER_ACCOUNT_OUTSIDE, v1::LEDGER_ACCOUNT_DUE, coins});
    REPRISE_TRY(account.issue({.qty = coins}));
    user.notes.push_back(
        cat("wheel_payouts: ", old_goods(coins, ""), " will be paid when they next play"));
  }
  return account.store();
}

// In the order of their ids, which settles ties on the ring's board.
Status move_users(Moving& moving, const StartingPack& start, Sql& database, Notes& unreadable) {
  const HistoryEntry entry{
      .change = Change::kImported, .time = moving.now, .request = RequestId::none().mark()};
  for (const auto& [id, user] : moving.old.users) {
    REPRISE_LET(Newcomer newcomer,
                at(newcomer_for(moving, start, database, id, unreadable), quote(user.name)));
    Player& player = newcomer.player;
    player.import_digest = moving.old.digest;
    player.joined = std::min(user.created_at, moving.now);
    player.active_at = std::min(user.saved_at.value_or(user.created_at), moving.now);
    REPRISE_LET(const bool added, newcomer.admit(moving.reg, moving.sql, start, entry));
    if (!added)
      return fail_with(ErrorCode::kExists, "there are two players called ", quote(player.id));
    REPRISE_TRY(move_purse(moving, id));
  }
  return {};
}

Status check_balanced(Register& reg, Sql& sql) {
  v1::CheckBooksResponse books;
  REPRISE_TRY(check_books(reg, sql, books));
  if (books.faults().empty()) return {};
  return fail_with(ErrorCode::kDamaged, "the books would not balance: ", books.faults(0));
}

template <class Noted>
int64_t count_not_in_pack(const std::map<int64_t, Noted>& all) {
  int64_t count = 0;
  for (const auto& [id, one] : all) {
    for (const std::string& note : one.notes)
      count += note.find(idle::kNotInPack) != std::string::npos ? 1 : 0;
  }
  return count;
}

}  // namespace

Result<bool> was_moved_in(Sql& sql, const OldRegister& old) {
  // They came in together, so if none is left the first is among the deleted.
  REPRISE_LET(const bool was_deleted,
              old.users.empty()
                  ? false
                  : was_import_deleted(sql, old.users.begin()->second.name, old.digest));
  if (was_deleted) return true;
  REPRISE_LET(const int64_t players, sql.number("SELECT COUNT(*) FROM players"));
  if (players == 0) return false;
  REPRISE_LET(const int64_t ours, sql.run("SELECT 1 FROM players WHERE import_digest = $1 LIMIT 1",
                                          {Blob{old.digest}}));
  if (ours > 0) return true;
  return refuse("a database moves only into a new store, and this one has players already (",
                with_commas(players), "); nothing was changed");
}

Result<MoveReport> move_in(Register& reg, Store& database, const OldRegister& old,
                           const Call& call) {
  const int64_t now = reg.sim.clock();
  REPRISE_LET(const StartingPack start,
              starting_pack(reg, std::string(idle::Game::kInfo.name), now, true));
  REPRISE_LET(const ContentRef content, content_of(*start.pack));
  MoveReport report{
      .moved = old, .pack = start.pack, .is_pack_chosen = start.context.activation != 0};
  REPRISE_TRY(reg.store->write([&](Sql& sql) -> Status {
    sql.allow(std::chrono::minutes(10));
    REPRISE_TRY(sql.run("UPDATE reprise SET version = version"));  // One move at a time.
    REPRISE_LET(const bool is_done, was_moved_in(sql, old));
    if (is_done) return refuse("another run has just moved this database in");
    Moving moving{reg, sql, call, *content, now, report.moved};
    REPRISE_TRY(raise_old_halls(moving));
    REPRISE_TRY(database.read(
        [&](Sql& saves) { return move_users(moving, start, saves, report.unreadable); }));
    REPRISE_TRY(furnish_old_halls(moving));
    REPRISE_TRY(move_old_bouts(moving));
    return check_balanced(reg, sql);
  }));
  report.not_in_pack =
      count_not_in_pack(report.moved.users) + count_not_in_pack(report.moved.halls);
  return report;
}

}  // namespace reprise::dealings
