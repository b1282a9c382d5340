#include "service/games/idle/halls.h"

#include "service/games/idle/moving/reconcile.h"
#include "service/games/idle/moving/steps.h"

namespace reprise::dealings {
namespace {

void hold_tiers_to_pack(OldHall& hall, const idle::Content& content) {
  for (const auto& [name, tier] : std::exchange(hall.tiers, {})) {
    const idle::RoomId room = content.catalog.find<idle::RoomKind>(name);
    const int64_t top = room ? std::ssize(content.rooms[room].tiers) : 0;
    if (room) hall.tiers[name] = std::min(tier, top);
    if (tier > top)
      hall.notes.push_back(
          cat("hall_rooms: ", idle::kNotInPack, "tier ", tier, " of a room ", quote(name)));
  }
}

Status seat_members(Moving& moving, OldHall& hall, int64_t number) {
  const auto founder = std::ranges::find(hall.members, hall.founder);
  if (founder == hall.members.end()) {
    hall.notes.emplace_back("halls.founder_id: not a member, so the earliest member succeeds");
  } else {
    std::rotate(hall.members.begin(), founder, founder + 1);
  }
  REPRISE_LET(const HallRecord record, lock_hall(moving.sql, number));
  for (const int64_t member : hall.members) {
    REPRISE_LET(PlayerAccount account, moving.account_of(member));
    // A save from before there were halls could not name theirs.
    if (account.hall == 0) REPRISE_TRY(enter_hall(moving.reg, account, record));
    REPRISE_LET(account.hall_order, next_serial(moving.sql, moving.now));
    REPRISE_TRY(account.store());
  }
  return {};
}

Status move_progress(Moving& moving, OldHall& hall) {
  REPRISE_LET(PlayerAccount founder, moving.account_of(hall.members.front()));
  std::set<std::string> risen;  // What was given towards one tier never spills into the next.
  for (const auto& [name, item, qty] : hall.progress) {
    const idle::RoomId room = moving.content.catalog.find<idle::RoomKind>(name);
    int64_t kept = 0;
    if (room && !risen.contains(name)) {
      REPRISE_LET(kept, import_progress(founder, moving.content, room, item, qty));
      REPRISE_LET(HallRecord record, lock_hall(moving.sql, founder.hall));
      if (room_of(record, moving.content, room).tier > hall.tiers[name]) risen.insert(name);
    }
    if (kept < qty) {
      hall.notes.push_back(cat("hall_progress: ", old_goods(qty - kept, item), ' ',
                               idle::kNotInPack, "use for them in the next tier of ", quote(name)));
    }
  }
  for (const std::string& name : risen)
    hall.notes.push_back(
        cat("hall_progress: ", quote(name), " rose, as it has all that the pack asks"));
  return founder.store();
}

Status move_door(Moving& moving, OldHall& hall, int64_t number) {
  for (const auto& [id, invited] : hall.at_door) {
    const OldUser& guest = moving.old.users.at(id);
    if (guest.hall != 0) {
      hall.notes.push_back(cat("petitions: dropped for ", quote(guest.name), ", who has a hall"));
      continue;
    }
    REPRISE_TRY(
        moving.sql.send("INSERT INTO doors VALUES ($1, $2, $3)", {guest.name, number, invited}));
  }
  return {};
}

// For the record of who gave what. The goods that a hall still holds come in as its progress.
Status book_past_gifts(Moving& moving, int64_t giver, const OldUser& user) {
  if (user.gifts.empty()) return {};
  REPRISE_LET(PlayerAccount account, moving.account_of(giver));
  for (const auto& [number, gift] : user.gifts) {
    const auto hall = moving.halls.find(gift.hall);
    if (hall == moving.halls.end()) continue;
    account.now = std::min(gift.time, moving.now);
    account.post({v1::TRANSFER_REASON_GIFT, v1::LEDGER_ACCOUNT_SAVE, v1::LEDGER_ACCOUNT_OUTSIDE,
                  gift.taken, gift.item, hall->second});
    REPRISE_TRY(account.store());
  }
  return {};
}

}  // namespace

Status raise_old_halls(Moving& moving) {
  for (auto& [id, hall] : moving.old.halls) {
    if (hall.members.empty()) {
      hall.notes.emplace_back("dropped, as it has no members");
      continue;
    }
    hold_tiers_to_pack(hall, moving.content);
    HallRecord record{.name = hall.name, .old_number = id};
    for (const auto& [room, tier] : hall.tiers) record.rooms.push_back({room, tier});
    REPRISE_LET(const bool added, add_hall(moving.sql, record, moving.now));
    if (!added) return name_taken(hall.name);
    moving.halls[id] = record.number;
  }
  return {};
}

Status furnish_old_halls(Moving& moving) {
  for (const auto& [id, number] : moving.halls) {
    OldHall& hall = moving.old.halls.at(id);
    REPRISE_TRY(seat_members(moving, hall, number));
    REPRISE_TRY(move_progress(moving, hall));
    REPRISE_TRY(move_door(moving, hall, number));
  }
  for (const auto& [id, user] : moving.old.users) REPRISE_TRY(book_past_gifts(moving, id, user));
  return {};
}

}  // namespace reprise::dealings
