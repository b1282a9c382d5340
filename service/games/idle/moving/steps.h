// The steps of `move_in`, all within its write.
#pragma once

#include "service/games/idle/moving/old_register.h"
#include "service/games/idle/player_account.h"

namespace reprise::dealings {

struct Moving {
  Register& reg;
  Sql& sql;
  const Call& call;
  const idle::Content& content;
  int64_t now;
  OldRegister& old;
  std::map<int64_t, int64_t> halls = {};  // Each one's number, by its old id.

  Result<PlayerAccount> account_of(int64_t user) const {
    return PlayerAccount::lock(sql, old.users.at(user).name, now);
  }
};

// Before the players, who join them as they come. It holds the old tiers to the pack.
Status raise_old_halls(Moving& moving);
// After the players: the order of members, progress, the door and past gifts.
Status furnish_old_halls(Moving& moving);
// After the players: past bouts, rests, and the settlements that wait.
Status move_old_bouts(Moving& moving);

}  // namespace reprise::dealings
