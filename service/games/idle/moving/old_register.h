// The database of the server that the idle game first ran on, Anamnesia Idle's, at any version of
// its tables.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "service/store/sql.h"

namespace reprise::dealings {

using Notes = std::vector<std::string>;

// An `item` is empty for coins.
struct OldGift {
  int64_t hall = 0;
  std::string room;
  std::string item;
  int64_t qty = 0;
  int64_t taken = 0;
  int64_t time = 0;
};

struct OldSettlement {
  int64_t bout = 0;
  bool won = false;
  std::string opponent;
  std::string item;
  std::string slot;
  bool is_collected = false;
};

// The maps are by each player's own count of such things.
struct OldUser {
  std::string name;
  int64_t created_at = 0;
  std::optional<int64_t> saved_at = {};  // By the server's clock. None if they never saved.
  int64_t hall = 0;
  std::map<int64_t, OldGift> gifts = {};
  int64_t chips = 0;
  int64_t unspun = 0;  // Staked on rounds that have had no pocket.
  std::set<int64_t> buy_ins = {};
  std::map<int64_t, int64_t> payouts = {};
  std::map<int64_t, OldSettlement> settlements = {};
  std::optional<int64_t> owed = {};
  Notes notes = {};
};

struct OldHall {
  struct Progress {
    std::string room;
    std::string item;
    int64_t qty = 0;
  };

  std::string name;
  int64_t founder = 0;
  std::vector<int64_t> members = {};  // The earliest first.
  std::map<std::string, int64_t> tiers = {};
  std::vector<Progress> progress = {};
  std::map<int64_t, bool> at_door = {};  // Whether each was invited, rather than asking.
  Notes notes = {};
};

struct OldBout {
  int64_t caller = 0;
  int64_t called = 0;
  bool caller_won = false;
  bool on_points = false;
  std::string slot;
  std::string prize;
  std::string stake;
  int64_t time = 0;
  int64_t seed = 0;
  std::string caller_fighter;  // As JSON.
  std::string called_fighter;
};

// All but the saves themselves, by the old ids. Rows whose player or hall has gone are left out.
struct OldRegister {
  static Result<OldRegister> read(Sql& old);

  std::map<int64_t, OldUser> users;
  std::map<int64_t, OldHall> halls;
  std::map<int64_t, OldBout> bouts;
  bool has_ring = false;
  std::map<std::string, Notes> table_notes;
  std::string digest;  // Of all that was read, the saves too.
};

Result<std::string> read_old_save(Sql& old, int64_t user);

}  // namespace reprise::dealings
