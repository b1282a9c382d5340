#include "service/games/idle/books.h"

#include <map>

#include "service/games/idle/halls.h"

namespace reprise::dealings {
namespace {

constexpr int kMostFaults = 1000;

class BookCheck {
 public:
  BookCheck(Register& reg, Sql& sql, v1::CheckBooksResponse& found)
      : reg_(reg), sql_(sql), found_(found) {}

  Status run() {
    sql_.allow(std::chrono::minutes(10));
    REPRISE_TRY(read_ledger());
    REPRISE_TRY(count_halls());
    REPRISE_TRY(count_bouts());
    REPRISE_TRY(sql_.run("SELECT number, player FROM dealers", {},
                         [&](Row row) { names_[row[0].number] = row[1].text(); }));
    for (const auto& [number, player] : names_) {
      Status counted = count_player(player);
      if (is_store_failure(counted)) return counted;
      REPRISE_TRY(unless_rules_failed(counted));
      if (!counted) fault(counted.error().message);
    }
    for (const auto& [key, sides] : figures_) compare(key, sides);
    return {};
  }

 private:
  // What a figure counts.
  enum class Of : uint8_t { kDue, kChips, kStaked, kBoughtIn, kCashedOut, kHall, kBout, kSettled };
  struct Key {
    Of of;
    int64_t holder = 0;  // A player's number, or a hall's.
    std::string item = {};
    int64_t bout = 0;

    auto operator<=>(const Key&) const = default;
  };
  struct Sides {
    int64_t ledger = 0;
    int64_t elsewhere = 0;
  };

  template <class... Parts>
  void fault(const Parts&... parts) {
    if (found_.faults_size() < kMostFaults) found_.add_faults(cat(parts...));
  }

  void held(const Key& key, int64_t qty) { idle::add(figures_[key].elsewhere, qty); }

  // One side of some lines that share a player, a reason, a subject and an item.
  void enter(Row row, int64_t side, int64_t qty) {
    const int64_t account = row[0].number;
    const int64_t reason = row[1].number;
    const std::string item = row[3].text();
    const auto book = [&](const Key& key, int64_t n) { idle::add(figures_[key].ledger, n); };
    idle::add(totals_[{side, item}], qty);
    if (side == v1::LEDGER_ACCOUNT_DUE) book({Of::kDue, account, item}, qty);
    if (side == v1::LEDGER_ACCOUNT_CHIPS) book({Of::kChips, account}, qty);
    if (side == v1::LEDGER_ACCOUNT_STAKED) book({Of::kStaked, account}, qty);
    if (side == v1::LEDGER_ACCOUNT_HALL) book({Of::kHall, row[2].number, item}, qty);
    if (side == v1::LEDGER_ACCOUNT_RING) book({Of::kBout, account, item, row[2].number}, -qty);
    if (side != v1::LEDGER_ACCOUNT_SAVE) return;
    if (reason == v1::TRANSFER_REASON_BUY_IN) book({Of::kBoughtIn, account}, -qty);
    if (reason == v1::TRANSFER_REASON_PAYOUT) book({Of::kCashedOut, account}, qty);
    if (reason == v1::TRANSFER_REASON_SETTLEMENT)
      book({Of::kSettled, account, item, row[2].number}, qty);
  }

  Status read_ledger() {
    REPRISE_TRY(sql_.run("SELECT dealer, reason, subject, item, source, target, qty FROM transfers",
                         {}, [&](Row row) {
                           enter(row, row[4].number, -row[6].number);
                           enter(row, row[5].number, row[6].number);
                         }));
    for (const auto& [key, qty] : totals_) {
      if (qty == 0) continue;
      v1::CheckBooksResponse::Total& total = *found_.add_totals();
      total.set_account(static_cast<v1::LedgerAccount>(key.first));
      total.set_item(key.second);
      total.set_qty(qty);
    }
    return {};
  }

  Status count_halls() {
    REPRISE_TRY(sql_.run("SELECT number, record FROM halls", {}, [&](Row row) {
      const Result<HallRecord> hall = decode<HallRecord>(row[1].bytes);
      if (!hall) return fault("hall ", row[0].number, " is damaged");
      for (const RoomRecord& room : hall->rooms) {
        for (const HeldGoods& goods : room.held)
          held({Of::kHall, row[0].number, goods.item}, goods.qty);
      }
    }));
    return {};
  }

  // Each bout moves the loser's item to the winner, and reaches each save once.
  Status count_bouts() {
    REPRISE_TRY(sql_.run("SELECT number, caller, called, record FROM bouts", {}, [&](Row row) {
      v1::Bout bout;
      if (!bout.ParseFromString(row[3].text())) return fault("bout ", row[0].number, " is damaged");
      const int64_t gain = bout.fight().winner() == v1::SIDE_CALLER ? 1 : -1;
      const std::string& item = gain > 0 ? bout.prize() : bout.stake();
      for (const Of of : {Of::kBout, Of::kSettled}) {
        held({of, row[1].number, item, row[0].number}, gain);
        held({of, row[2].number, item, row[0].number}, -gain);
      }
      ++bouts_[row[1].number];
      ++bouts_[row[2].number];
    }));
    return {};
  }

  // Returns how many of them are settlements.
  Result<int64_t> count_dues(const PlayerAccount& account) {
    REPRISE_LET(const std::vector<Queued> queue, read_queue(sql_, account.player, 0, 0));
    int64_t settlements = 0;
    for (const Due& due : account.dues) {
      if (std::ranges::count(queue, due.command, &Queued::number) == 0)
        fault(quote(account.player), ": server command ", due.command,
              " is due, and is not waiting");
      held({Of::kDue, account.number, due.item}, due.qty);
      if (due.bout == 0) continue;
      held({Of::kSettled, account.number, due.item, due.bout}, -due.qty);
      ++settlements;
    }
    return settlements;
  }

  Status count_player(const std::string& id) {
    const Budget budget;
    REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql_, id, 0));
    REPRISE_LET(Player player, read_player(sql_, id));
    REPRISE_TRY(at(reg_.load(player.head, budget), quote(id)));
    REPRISE_LET(const int64_t waiting, count_dues(account));
    REPRISE_LET(const int64_t staked,
                sql_.number("SELECT CAST(SUM(chips) AS BIGINT) FROM bets WHERE player = $1", {id}));
    REPRISE_LET(const StatsView stats, StatsView::of(player.head.state->data));
    const AccountRecord& record = account.record;
    held({Of::kChips, account.number}, record.chips);
    held({Of::kStaked, account.number}, staked);
    held({Of::kBoughtIn, account.number}, stats.bought_in - record.first_bought_in);
    held({Of::kCashedOut, account.number}, stats.cashed_out - record.first_cashed_out);
    // It may have more, since support can send a settlement by hand.
    if (stats.bouts - record.first_bouts + waiting < bouts_[account.number])
      fault(quote(id), ": a bout is neither settled in the save nor waiting");
    return {};
  }

  void compare(const Key& key, Sides sides) {
    if (sides.ledger == sides.elsewhere) return;
    const auto name = names_.find(key.holder);
    const bool of_save =
        key.of == Of::kBoughtIn || key.of == Of::kCashedOut || key.of == Of::kSettled;
    if (name == names_.end() && of_save) return;
    constexpr std::array<std::string_view, 8> kWords = {
        "due", "in chips", "staked", "bought in", "cashed out", "given", "won", "settled"};
    const std::string holder =
        name != names_.end() ? quote(name->second)
                             : cat(key.of == Of::kHall ? "hall " : "deleted player ", key.holder);
    fault(holder, key.bout == 0 ? "" : cat(", bout ", key.bout), ": the ledger has ", sides.ledger,
          ' ', key.item.empty() ? "coins" : printable(key.item), ' ',
          kWords[static_cast<size_t>(key.of)], ", and the store ", sides.elsewhere);
  }

  Register& reg_;
  Sql& sql_;
  v1::CheckBooksResponse& found_;
  std::map<Key, Sides> figures_;
  std::map<std::pair<int64_t, std::string>, int64_t> totals_;
  std::map<int64_t, std::string> names_;
  std::map<int64_t, int64_t> bouts_;
};

}  // namespace

Status check_books(Register& reg, Sql& sql, v1::CheckBooksResponse& found) {
  return BookCheck(reg, sql, found).run();
}

}  // namespace reprise::dealings
