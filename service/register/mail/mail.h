// Mail, as rooms see it. A piece is posted in the write of the play that raised it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/rules/room.h"
#include "service/store/sql.h"

namespace reprise {

inline constexpr std::string_view kRoomHasEnded = "the room has ended";
// By a commit, or by one act in a room. It is as many as a client's slice has commands.
inline constexpr size_t kMostPostedAtOnce = 4096;

struct MailParty {
  bool is_room = false;
  std::string id;

  auto operator<=>(const MailParty&) const = default;
};

struct MailOrigin {
  MailParty party;
  std::string game;
  uint64_t counter = 0;  // Of the player's save or the room's step that has given the mail up.
  int64_t time = 0;
};

// The sender is locked, and their row is as this write leaves it. What cannot be delivered comes
// back.
Status post_mail(Sql& sql, const MailOrigin& origin, std::span<const PostedMail> pieces);

struct RoomMail {
  int64_t move = 0;
  Notice notice;            // Its seat is left for the room to fill in.
  std::string from_player;  // Empty unless a player sent it.
  int64_t time = 0;         // Since when it has waited.
  std::optional<std::string> refusal = {};
};

// A condition on a row of `mail_moves`. Its index is used only by a statement that spells it out.
inline constexpr std::string_view kMoveWaitsForRoom = "is_room = 1 AND state = 1";

// Up to `most` rooms that mail waits for, in the order of their ids, from after `last`.
Result<std::vector<std::string>> rooms_with_mail(Sql& sql, std::string_view last, int64_t most);
// The oldest that waits for a room.
Result<std::vector<RoomMail>> read_room_mail(Sql& sql, std::string_view room, int64_t most);

// Records that a room, which is locked, has taken or refused these. Returns false if any no longer
// waits, and then the write must be undone. A refusal of what may not be refused leaves it waiting.
Result<bool> settle_room_mail(Sql& sql, const MailOrigin& room, std::span<const RoomMail> mail);
// Finds another place for all that waits for a room that has ended.
Status turn_away_room_mail(Sql& sql, std::string_view room, int64_t time);

// Deletions go one at a time, since each waits for all who are mailing its party. A write that will
// forget a party calls this before it takes any other lock.
Status begin_deletion(Sql& sql);
// For a party that is about to be deleted. Their id leaves the record, and may be used again.
// So does the text of each piece that has no other party left.
Status forget_mail_party(Sql& sql, const MailParty& party, int64_t time);

// The bodies of all that a room posted, and of all that it took, for the audit to hold against its
// steps. Each is paired with its step, in order.
struct RoomMailRecord {
  std::vector<std::pair<uint64_t, std::string>> posted;
  std::vector<std::pair<uint64_t, std::string>> taken;
};
Result<RoomMailRecord> read_room_mail_record(Sql& sql, std::string_view room);

}  // namespace reprise
