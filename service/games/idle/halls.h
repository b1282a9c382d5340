// A hall's row, and what commits, restores, imports and deletions do to it.
#pragma once

#include "service/games/idle/player_account.h"

namespace reprise::dealings {

inline constexpr int64_t kMostMembers = 20;

struct Share {
  int64_t account = 0;
  int64_t qty = 0;
};
REPRISE_FIELDS(Share, "What one player gave of some goods.", (1, account), (2, qty));

// Rooms and items keep the names that they came under, and are carried to a pack when read.
struct HeldGoods {
  std::string item;
  int64_t qty = 0;
  std::vector<Share> shares = {};
};
REPRISE_FIELDS(HeldGoods, "Goods given towards a tier.", (1, item), (2, qty),
               (3, shares, "As far as they are known."));

struct RoomRecord {
  std::string room;
  int64_t tier = 0;
  std::vector<HeldGoods> held = {};
};
REPRISE_FIELDS(RoomRecord, "One room of a hall.", (1, room), (2, tier), (3, held));

struct HallRecord {
  std::string name;
  std::vector<RoomRecord> rooms = {};
  int64_t number = 0;
  int64_t old_number = 0;  // In the program that it was imported from.
};
REPRISE_FIELDS(HallRecord, "A hall.", (1, name), (2, rooms), (kDerived, number),
               (kDerived, old_number));

Result<std::string> checked_hall_name(std::string_view name);
Result<HallRecord> select_hall(Sql& sql, int64_t number, bool lock);
Result<HallRecord> lock_hall(Sql& sql, int64_t number);
Failure name_taken(std::string_view name);
// Returns false if its name or its old number is taken.
Result<bool> add_hall(Sql& sql, HallRecord& hall, int64_t now);
// The founder comes first.
Result<std::vector<std::string>> members_of(Sql& sql, int64_t hall);
RoomRecord& room_of(HallRecord& hall, const idle::Content& content, idle::RoomId id);
// What a room's next tier wants, and how much of that it has. Empty for a finished room.
std::vector<v1::Hall::Need> needs_of(const RoomRecord& room, const idle::Content& content,
                                     idle::RoomId id);
Status send_news(Sql& sql, const std::string& player, const idle::SyncHall& news,
                 const Catalog& catalog, int64_t now);
// The hall must be locked.
Status enter_hall(Register& reg, PlayerAccount& account, const HallRecord& hall);
Status check_member(const PlayerAccount& account);

// Decides how much of each gift the giver's hall keeps.
Status take_gifts(Register& reg, PlayerAccount& account, const SaveView& save,
                  std::span<const idle::Gave> gifts);
// The player's hall, and those that they gave to last. Call it before locking any hall: it takes
// them in order, so that no two writes wait for each other.
Result<std::vector<int64_t>> lock_halls_given_to(PlayerAccount& account);
// Takes back into the player's dues up to `most` of an item, or of coins, that they gave towards
// tiers of that hall which have not risen. Returns how much that was.
Result<int64_t> recall_gifts(PlayerAccount& account, int64_t number, const std::string& item,
                             int64_t most);
// Queues news of the hall, and the answers to gifts, if the new head lacks any of it.
Status sync_hall(PlayerAccount& account, const SaveView& save);
// Gives each gift on a restored cart the answer that it had in the save at `target`.
Status restore_cart(PlayerAccount& account, const SaveView& save, uint64_t target);

// Puts an imported player in the hall that their save names, making it if they are the first.
Status join_old_hall(Register& reg, PlayerAccount& account, const SaveView& save);
// Adds what the player's hall had towards a room's next tier before it was imported. Returns how
// much of it that tier wants.
Result<int64_t> import_progress(PlayerAccount& account, const idle::Content& content,
                                idle::RoomId room, const std::string& item, int64_t qty);
// Makes them the founder of that hall, and gives it its name and its progress.
Status import_hall(Register& reg, PlayerAccount& account, const v1::ImportHoldingsRequest& request);

// The caller stores the account.
Status leave_hall(PlayerAccount& account);

}  // namespace reprise::dealings
