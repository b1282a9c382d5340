// One player's side of the dealings: their row, what is on its way to or from their save, and their
// lines in the ledger.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reprise/v1/dealings.pb.h"
#include "service/games/idle/save_view.h"

namespace reprise::dealings {

inline constexpr int64_t kCallerRestMs = 3'600'000;
inline constexpr int64_t kCalledRestMs = 4 * kCallerRestMs;

// As a subquery, so that the planner walks a list's own index and stops when the page is full.
inline constexpr std::string_view kNotHidden =
    "player NOT IN (SELECT id FROM players WHERE hidden <> 0)";

// Far past any purse, and far short of overflowing the ledger's sums.
inline constexpr int64_t kMostBooked = 1'000'000'000'000'000;

template <class... Parts>
Failure refuse(const Parts&... parts) {
  return fail_with(ErrorCode::kRefused, parts...);
}

Result<int64_t> next_serial(Sql& sql, int64_t now);

inline constexpr const char* kDealingsActor = "dealings";

// A server command of ours that waits. With no `qty` it is news of a hall.
struct Due {
  std::string item = {};
  int64_t qty = 0;
  int64_t bout = 0;
  idle::Slot slot = idle::Slot::kWeapon;
  bool revoked = false;  // A revocation left it owing, rather than a restore.
  int64_t command = 0;   // Its number, which is its row's key.

  [[nodiscard]] bool is_loss() const { return bout != 0 && qty < 0; }
  [[nodiscard]] bool is_reclaim() const { return bout == 0 && qty < 0; }
  [[nodiscard]] bool is_payout() const { return bout == 0 && qty > 0 && item.empty(); }
  [[nodiscard]] v1::TransferReason cause() const {
    return revoked ? v1::TRANSFER_REASON_REVOCATION : v1::TRANSFER_REASON_RESTORE;
  }
};
REPRISE_FIELDS(Due, "Goods on their way to a save or, below zero, from it.", (1, item), (2, qty),
               (3, bout), (4, slot), (5, revoked), (kDerived, command));

// Queues the command, and notes what it is for.
Result<Due> send_due(Sql& sql, const std::string& player, Due due, std::string command,
                     std::string reason, int64_t now);

// Goods going from one account to another or, with a `qty` below zero, the other way.
struct LedgerLine {
  v1::TransferReason reason = v1::TRANSFER_REASON_UNSPECIFIED;
  v1::LedgerAccount source = v1::LEDGER_ACCOUNT_UNSPECIFIED;
  v1::LedgerAccount target = v1::LEDGER_ACCOUNT_UNSPECIFIED;
  int64_t qty = 0;
  std::string item = {};
  int64_t subject = 0;
  bool reversal = false;
  int64_t charged = 0;
};

struct RoundResult {
  int64_t round = 0;
  int64_t pocket = 0;
  int64_t staked = 0;
  int64_t returned = 0;
};
REPRISE_FIELDS(RoundResult, "How a player's bets on one round came out.", (1, round), (2, pocket),
               (3, staked), (4, returned));

struct AccountRecord {
  int64_t chips = 0;
  int64_t staked = 0;
  int64_t settlements = 0;
  int64_t payouts = 0;
  int64_t wins = 0;
  int64_t bouts = 0;
  int64_t may_call_at = 0;
  int64_t may_be_called_at = 0;
  int64_t level = 0;
  bool open = false;
  int64_t owed = 0;
  int64_t first_bought_in = 0;
  int64_t first_cashed_out = 0;
  int64_t first_bouts = 0;
  bool holdings_imported = false;
  RoundResult last_paid = {};
};
REPRISE_FIELDS(AccountRecord, "What the server knows of a player.", (1, chips), (2, staked),
               (3, settlements, "The latest number given out."), (4, payouts, "Likewise."),
               (5, wins), (6, bouts), (7, may_call_at), (8, may_be_called_at),
               (9, level, "Of the stored save."), (10, open, "Likewise."), (11, owed, "Likewise."),
               (12, first_bought_in, "Of the first save."), (13, first_cashed_out, "Likewise."),
               (14, first_bouts, "Likewise."), (15, holdings_imported), (16, last_paid));

// It lives within one transaction. Changes to its members, and its lines, are kept by `store`.
class PlayerAccount {
 public:
  static Result<std::optional<PlayerAccount>> find(Sql& sql, const std::string& player,
                                                   int64_t now);
  static Result<PlayerAccount> read(Sql& sql, const std::string& player, int64_t now);
  // The same, and no other write touches the player until this one ends.
  static Result<PlayerAccount> lock(Sql& sql, const std::string& player, int64_t now);
  // Locks two different players, in the order that every write uses.
  static Result<std::pair<PlayerAccount, PlayerAccount>> lock(Sql& sql, const std::string& first,
                                                              const std::string& second,
                                                              int64_t now);
  static Result<PlayerAccount> create(Sql& sql, const NewHead& head, const SaveView& save);

  Status store();

  // Takes note of the save that is becoming the head.
  void note_head(const NewHead& head, const SaveView& save);
  // Adds a line to the ledger, and keeps `chips` and `staked` in step with it.
  void post(LedgerLine line);

  // Queues the command that settles a due, under a new number. An item that has `gone` from the
  // game is left out of it.
  Status issue(Due due, bool gone = false);
  Status issue_settlement(Due due, const std::string& opponent, bool gone = false);
  // Drops a due, and its command if that still waits. A turn that is under way may have read the
  // command, so only a write that moves the head, and so defeats that turn, may do this.
  Status drop(const Due& due);
  // Turns chips into a payout.
  Status cash_out(int64_t coins);

  // Chips pay what the save owes, so that nothing can be hidden in them.
  Status pay_debt_from_chips() { return cash_out(std::min(unpaid(), record.chips)); }

  // Takes from chips as many as it can of the coins that a reclaim is for, and returns the rest.
  Due pay_from_chips(Due reclaim);

  // The save's debt, less the payouts that are on their way to it.
  [[nodiscard]] int64_t unpaid() const;
  // Whether something that a restore brought back, or a revocation missed, has still to be taken.
  [[nodiscard]] bool in_arrears() const { return std::ranges::any_of(dues, &Due::is_reclaim); }
  [[nodiscard]] bool in_debt() const { return record.owed > 0 || in_arrears(); }
  [[nodiscard]] bool is_locked(idle::Slot slot) const;
  // Lower is better.
  [[nodiscard]] int64_t board_order() const;

  Sql& sql;
  std::string player;
  int64_t now;
  int64_t number = 0;
  int64_t seen = 0;  // When they last saved.
  int64_t hall = 0;
  int64_t hall_order = 0;  // The lowest in a hall is its founder.
  uint64_t counter = 0;    // Of the save that is becoming the head, if one is.
  AccountRecord record;
  std::vector<Due> dues;

 private:
  using Indexed = std::array<int64_t, 4>;

  PlayerAccount(Sql& connection, std::string id, int64_t time)
      : sql(connection), player(std::move(id)), now(time) {}
  [[nodiscard]] Indexed indexed() const;
  Status send(Due due, const idle::Command& command, const Catalog& catalog, std::string reason);

  Status write_lines();

  Indexed stored_ = {};
  std::vector<LedgerLine> lines_;
};

}  // namespace reprise::dealings
