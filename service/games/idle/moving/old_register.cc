#include "service/games/idle/moving/old_register.h"

#include "service/games/idle/player_account.h"
#include "service/games/idle/wheel.h"

namespace reprise::dealings {
namespace {

constexpr int64_t kMostOldUsers = 1'000'000;
constexpr int64_t kMostOldRows = 10'000'000;
constexpr int64_t kLargestOldCell = int64_t{8} << 20U;
constexpr std::string_view kLeftBehind = "left for the game's own server, which keeps ";

enum class Holds : uint8_t { kNumber, kNumberOrNull, kName, kAnything };

struct OldColumn {
  // NOLINTNEXTLINE(google-explicit-constructor): columns are listed in braces.
  OldColumn(const char* called, Holds kind = Holds::kNumber) : name(called), holds(kind) {}

  std::string name;
  Holds holds;
};

Status check_cell(const OldColumn& column, const Datum& cell) {
  if (column.holds == Holds::kAnything) return {};
  if (column.holds == Holds::kName) {
    if (cell.is != Datum::Is::kText || !is_utf8(cell.bytes))
      return fail(column.name, ": it is not text");
    return check_name(column.name, cell.bytes);
  }
  if (cell.is == Datum::Is::kNull && column.holds == Holds::kNumberOrNull) return {};
  if (cell.is == Datum::Is::kNumber && cell.number >= 0 && cell.number <= kMostBooked) return {};
  return fail(column.name, ": it is not a whole number from 0 to ", with_commas(kMostBooked));
}

std::string item_of(const Datum& what) { return what.bytes == "$gp" ? "" : what.text(); }

class OldReader {
 public:
  explicit OldReader(Sql& old) : old_(old) {}

  Result<OldRegister> run() && {
    REPRISE_TRY(list_tables());
    REPRISE_TRY(read_users());
    REPRISE_TRY(read_halls());
    REPRISE_TRY(read_wheel());
    REPRISE_TRY(read_ring());
    note_the_rest();
    return std::move(out_);
  }

 private:
  Status list_tables() {
    std::string verdict;
    REPRISE_TRY(old_.run("PRAGMA quick_check(1)", {}, [&](Row row) { verdict = row[0].text(); }));
    if (verdict != "ok") return fail_with(ErrorCode::kDamaged, "it is damaged: ", quote(verdict));
    REPRISE_TRY(
        old_.run("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
                 {}, [&](Row row) { unread_.insert(row[0].text()); }));
    for (const char* table : {"users", "saves"}) {
      if (!unread_.contains(table))
        return fail("it is not a database of Anamnesia Idle: it has no table ", quote(table));
    }
    return {};
  }

  void note(const std::string& table, std::string text) {
    out_.table_notes[table].push_back(std::move(text));
  }

  Status check_columns(const std::string& table, std::span<const OldColumn> wanted,
                       std::span<const std::string_view> others) {
    std::set<std::string> found;
    REPRISE_TRY(old_.run("SELECT name FROM pragma_table_info($1)", {table},
                         [&](Row row) { found.insert(row[0].text()); }));
    for (const OldColumn& column : wanted) {
      if (found.erase(column.name) == 0)
        return fail("the table ", table, " has no column ", column.name);
    }
    for (const std::string& column : found) {
      if (std::ranges::count(others, column) == 0)
        note(table, cat(printable(column), ": dropped, as it is an unknown column"));
    }
    return {};
  }

  // Any column can hold text, whose own length would end at a zero byte.
  Status check_lengths(const std::string& table, std::span<const OldColumn> columns) {
    std::string first_too_long = "CASE";
    for (const OldColumn& column : columns) {
      first_too_long +=
          cat(" WHEN length(CAST(", column.name, " AS BLOB)) > $1 THEN '", column.name, '\'');
    }
    Status fits;
    REPRISE_TRY(old_.run(cat("SELECT rowid, ", first_too_long, " END AS too_long FROM ", table,
                             " WHERE too_long IS NOT NULL LIMIT 1"),
                         {kLargestOldCell}, [&](Row row) {
                           fits = fail_with(ErrorCode::kTooLarge, "the table ", table, ", rowid ",
                                            row[0].number, ": ", row[1].bytes,
                                            ": it is larger than ", kLargestOldCell >> 20U, " MiB");
                         }));
    return fits;
  }

  // Gives each row to `take`, in the order of the first two columns. `others` are the columns that
  // are known and not needed. A table that came with a later version has no rows.
  Status read(const std::string& table, std::initializer_list<OldColumn> columns,
              std::initializer_list<std::string_view> others, const OnRow& take) {
    if (unread_.erase(table) == 0) return {};
    REPRISE_TRY(check_columns(table, columns, others));
    REPRISE_LET(const int64_t rows, old_.number(cat("SELECT COUNT(*) FROM ", table)));
    if (const int64_t most = table == "users" ? kMostOldUsers : kMostOldRows; rows > most)
      return fail_with(ErrorCode::kTooLarge, "the table ", table, " has more than ",
                       with_commas(most), " rows");
    REPRISE_TRY(check_lengths(table, columns));
    std::vector<std::string> names;
    for (const OldColumn& column : columns) names.push_back(column.name);
    Status sound;
    strays_ = 0;
    REPRISE_TRY(
        old_.run(cat("SELECT ", join(names, ", "), ", rowid FROM ", table, " ORDER BY 1, 2"), {},
                 [&](Row row) {
                   std::string cells = table;
                   for (size_t i = 0; i < columns.size() && sound; ++i) {
                     sound = at(check_cell(std::data(columns)[i], row[i]), "the table ", table,
                                ", rowid ", row.back().number);
                     cells += cat(' ', row[i].number, ' ', row[i].bytes.size(), ' ', row[i].bytes);
                   }
                   out_.digest = digest({out_.digest, cells});
                   if (sound) take(row);
                 }));
    if (strays_ > 0) note(table, cat("rows dropped, as their player or hall has gone: ", strays_));
    return sound;
  }

  // Null, and the row is counted as a stray, if there is none.
  template <class T>
  T* find(std::map<int64_t, T>& all, const Datum& id) {
    const auto found = all.find(id.number);
    strays_ += found == all.end() ? 1 : 0;
    return found == all.end() ? nullptr : &found->second;
  }
  OldUser* user(const Datum& id) { return find(out_.users, id); }
  OldHall* hall(const Datum& id) { return find(out_.halls, id); }

  Status read_users() {
    REPRISE_TRY(read("users", {"id", "created_at", {"name", Holds::kName}},
                     {"name_key", "password", "look"},
                     [&](Row row) { out_.users[row[0].number] = {row[2].text(), row[1].number}; }));
    note("users", cat("passwords and looks: ", kLeftBehind, "accounts"));
    return read("saves", {"user_id", "updated_at", {"record", Holds::kAnything}},
                {"counter", "writer_id", "god", "tick_base"}, [&](Row row) {
                  if (OldUser* owner = user(row[0])) owner->saved_at = row[1].number;
                });
  }

  Status read_halls() {
    REPRISE_TRY(read("halls", {"id", "founder_id", {"name", Holds::kName}},
                     {"name_key", "created_at", "look"},
                     [&](Row row) { out_.halls[row[0].number] = {row[2].text(), row[1].number}; }));
    if (!out_.halls.empty()) note("halls", cat("looks: ", kLeftBehind, "them"));
    REPRISE_TRY(read("members", {"joined_at", "user_id", "hall_id"}, {}, [&](Row row) {
      OldUser* member = user(row[1]);
      OldHall* home = member == nullptr ? nullptr : hall(row[2]);
      if (home == nullptr) return;
      member->hall = row[2].number;
      home->members.push_back(row[1].number);
    }));
    REPRISE_TRY(read("petitions", {"hall_id", "user_id", {"kind", Holds::kName}},
                     {"id", "by_user_id", "created_at"}, [&](Row row) {
                       if (OldHall* door = user(row[1]) == nullptr ? nullptr : hall(row[0]))
                         door->at_door[row[1].number] = row[2].bytes == "invite";
                     }));
    REPRISE_TRY(read("hall_rooms", {"hall_id", {"room", Holds::kName}, "tier"}, {}, [&](Row row) {
      if (OldHall* home = hall(row[0])) home->tiers[row[1].text()] = row[2].number;
    }));
    REPRISE_TRY(read("hall_progress",
                     {"hall_id", {"room", Holds::kName}, {"what", Holds::kName}, "qty"}, {},
                     [&](Row row) {
                       if (OldHall* home = hall(row[0]))
                         home->progress.push_back({row[1].text(), item_of(row[2]), row[3].number});
                     }));
    return read("gifts",
                {"user_id",
                 "gift_id",
                 {"hall_id", Holds::kNumberOrNull},
                 {"room", Holds::kName},
                 {"what", Holds::kName},
                 "qty",
                 "taken",
                 "created_at"},
                {"value"}, [&](Row row) {
                  if (OldUser* giver = user(row[0])) {
                    giver->gifts[row[1].number] = {row[2].number, row[3].text(), item_of(row[4]),
                                                   row[5].number, row[6].number, row[7].number};
                  }
                });
  }

  // The old game's last wheel had no buy-ins, and took a stake from the purse in the browser.
  static void add_unspun(OldUser& gambler, int64_t round, int64_t stake) {
    if (gambler.buy_ins.empty() && gambler.saved_at.value_or(0) / kRoundMs < round) {
      gambler.notes.push_back(cat("wheel_bets: an unspun stake of ", with_commas(stake),
                                  " is dropped, as their save is older and still has the coins"));
    } else {
      idle::add(gambler.unspun, stake);
    }
  }

  Status read_wheel() {
    REPRISE_TRY(read("wheel_purses", {"user_id", "coins"}, {"staked", "returned"}, [&](Row row) {
      if (OldUser* owner = user(row[0])) owner->chips = row[1].number;
    }));
    REPRISE_TRY(
        read("wheel_buyins", {"user_id", "buyin_id"}, {"coins", "created_at"}, [&](Row row) {
          if (OldUser* buyer = user(row[0])) buyer->buy_ins.insert(row[1].number);
        }));
    REPRISE_TRY(read("wheel_payouts", {"user_id", "seq", "coins"}, {"created_at"}, [&](Row row) {
      if (OldUser* winner = user(row[0])) winner->payouts[row[1].number] = row[2].number;
    }));
    // A spin wrote `won` on every bet, and put the winnings in the purse.
    REPRISE_TRY(read("wheel_bets", {"round_id", "user_id", "stake", {"won", Holds::kNumberOrNull}},
                     {"spot"}, [&](Row row) {
                       OldUser* gambler = row[3].is == Datum::Is::kNull ? user(row[1]) : nullptr;
                       if (gambler != nullptr) add_unspun(*gambler, row[0].number, row[2].number);
                     }));
    if (unread_.erase("wheel_rounds") > 0)
      note("wheel_rounds", "dropped, with past bets and their totals, as the wheel starts afresh");
    return {};
  }

  Status read_ring() {
    out_.has_ring = unread_.contains("bout_settlements");
    // What changed hands, by bout. The loser's settlement names the winner's stake instead.
    std::map<int64_t, std::string> spoils;
    REPRISE_TRY(read("bouts",
                     {"id",
                      "caller_id",
                      "called_id",
                      "winner_id",
                      "on_points",
                      {"slot", Holds::kName},
                      {"prize", Holds::kName},
                      {"stake", Holds::kName},
                      "created_at",
                      "seed",
                      {"caller_fighter", Holds::kAnything},
                      {"called_fighter", Holds::kAnything}},
                     {"caller", "called"}, [&](Row row) {
                       spoils[row[0].number] = row[row[3].number == row[1].number ? 6 : 7].text();
                       if (user(row[1]) == nullptr || user(row[2]) == nullptr) return;
                       out_.bouts[row[0].number] = {
                           row[1].number,      row[2].number, row[3].number == row[1].number,
                           row[4].number != 0, row[5].text(), row[6].text(),
                           row[7].text(),      row[8].number, row[9].number,
                           row[10].text(),     row[11].text()};
                     }));
    std::map<int64_t, int64_t> settled_through;
    REPRISE_TRY(read("bout_ledger", {"user_id", "settled_through", "owed"}, {}, [&](Row row) {
      settled_through[row[0].number] = row[1].number;
      if (OldUser* debtor = user(row[0])) debtor->owed = row[2].number;
    }));
    // A slot is locked for as long as its loss waits, so this says nothing more.
    unread_.erase("bout_escrow");
    return read("bout_settlements",
                {"user_id",
                 "seq",
                 "bout_id",
                 "won",
                 {"opponent", Holds::kName},
                 {"item", Holds::kName},
                 {"slot", Holds::kName},
                 "settled"},
                {"collected_item", "collected_coins", "created_at"}, [&](Row row) {
                  if (OldUser* side = user(row[0])) {
                    side->settlements[row[1].number] = {
                        row[2].number,
                        row[3].number != 0,
                        row[4].text(),
                        spoils.try_emplace(row[2].number, row[5].text()).first->second,
                        row[6].text(),
                        row[7].number != 0 || row[1].number <= settled_through[row[0].number]};
                  }
                });
  }

  void note_the_rest() {
    for (const std::string& table : unread_) {
      if (table == "sessions") {
        note(table, cat(kLeftBehind, "accounts"));
      } else if (table == "messages" || table == "chat_reads" || table == "blocks") {
        note(table, cat(kLeftBehind, "talk"));
      } else if (table == "standings") {
        note(table, "not needed, as the boards are worked out from the saves");
      } else {
        note(table, "dropped, as it is an unknown table");
      }
    }
  }

  Sql& old_;
  OldRegister out_;
  std::set<std::string> unread_;  // Tables.
  int64_t strays_ = 0;
};

}  // namespace

Result<OldRegister> OldRegister::read(Sql& old) { return OldReader(old).run(); }

Result<std::string> read_old_save(Sql& old, int64_t user) {
  std::string record;
  REPRISE_TRY(old.run("SELECT record FROM saves WHERE user_id = $1", {user},
                      [&](Row row) { record = row[0].text(); }));
  return record;
}

}  // namespace reprise::dealings
