#include "service/register/mail/mail.h"

#include "service/register/mail/ledger.h"

namespace reprise {

Status post_mail(Sql& sql, const MailOrigin& origin, std::span<const PostedMail> pieces) {
  MailLedger ledger(sql, origin.time);
  for (const PostedMail& posted : pieces) REPRISE_TRY(ledger.post(origin, posted));
  return {};
}

Result<std::vector<std::string>> rooms_with_mail(Sql& sql, std::string_view last, int64_t most) {
  std::vector<std::string> rooms;
  REPRISE_TRY(sql.run(cat("SELECT DISTINCT party FROM mail_moves WHERE ", kMoveWaitsForRoom,
                          " AND party > $1 ORDER BY party LIMIT $2"),
                      {last, most}, [&](Row row) { rooms.push_back(row[0].text()); }));
  return rooms;
}

Result<std::vector<RoomMail>> read_room_mail(Sql& sql, std::string_view room, int64_t most) {
  std::vector<RoomMail> mail;
  REPRISE_TRY(sql.run(
      cat("SELECT mail_moves.number, kind, from_room, sender, game, body, mail_moves.time FROM "
          "mail_moves JOIN mail_pieces ON mail_pieces.number = piece WHERE party = $1 AND ",
          kMoveWaitsForRoom, " ORDER BY counter, mail_moves.number LIMIT $2"),
      {room, most}, [&](Row row) {
        const MailPiece piece{.sender = {row[2].number != 0, row[3].text()},
                              .game = row[4].text(),
                              .body = row[5].text()};
        mail.push_back({row[0].number, piece.notice(static_cast<MoveKind>(row[1].number)),
                        piece.sender.is_room ? "" : piece.sender.id, row[6].number});
      }));
  return mail;
}

Result<bool> settle_room_mail(Sql& sql, const MailOrigin& room, std::span<const RoomMail> mail) {
  std::vector<int64_t> pieces;
  for (const RoomMail& one : mail) {
    REPRISE_LET(pieces.emplace_back(),
                sql.number("SELECT piece FROM mail_moves WHERE number = $1", {one.move}));
    if (pieces.back() == 0) return false;
  }
  MailLedger ledger(sql, room.time);
  REPRISE_TRY(ledger.lock({pieces.begin(), pieces.end()}));
  for (size_t i = 0; i < mail.size(); ++i) {
    const RoomMail& one = mail[i];
    if (ledger.find_waiting(pieces[i], &MailMove::number, one.move) == nullptr) return false;
    if (one.refusal) {
      REPRISE_TRY(ledger.refuse(pieces[i], one.move, *one.refusal));
    } else {
      REPRISE_TRY(ledger.take(pieces[i], one.move, room.counter));
    }
  }
  return true;
}

Status turn_away_room_mail(Sql& sql, std::string_view room, int64_t time) {
  return MailLedger(sql, time).turn_away({true, std::string(room)}, kRoomHasEnded);
}

Status begin_deletion(Sql& sql) {
  if (sql.dialect() == Dialect::kPostgres)
    REPRISE_TRY(sql.run("SELECT 1 FROM pg_advisory_xact_lock(7421)"));
  return {};
}

Status forget_mail_party(Sql& sql, const MailParty& party, int64_t time) {
  REPRISE_TRY(begin_deletion(sql));
  // This waits for every write that is mailing them, and later ones will find nobody.
  const std::string_view select =
      party.is_room ? "SELECT 1 FROM rooms WHERE id = $1" : "SELECT 1 FROM players WHERE id = $1";
  REPRISE_TRY(sql.run(locking(sql, select, "UPDATE"), {party.id}));
  REPRISE_TRY(MailLedger(sql, time).turn_away(
      party, party.is_room ? "the room was deleted" : "the player was deleted"));
  // Nothing waits for a party who is gone, and no audit or restore will ask about their mail.
  constexpr std::string_view kLastParty =
      "(sender = $1 AND from_room = $2 AND (recipient = '' OR (recipient = $1 AND to_room = $2))) "
      "OR (recipient = $1 AND to_room = $2 AND sender = '')";
  REPRISE_TRY(sql.send(
      cat("UPDATE mail_moves SET reason = '' WHERE piece IN (SELECT number FROM mail_pieces WHERE ",
          kLastParty, ')'),
      {party.id, party.is_room}));
  REPRISE_TRY(sql.send(cat("UPDATE mail_pieces SET body = $3 WHERE ", kLastParty),
                       {party.id, party.is_room, Blob{""}}));
  for (const char* statement :
       {"UPDATE mail_pieces SET sender = '' WHERE sender = $1 AND from_room = $2",
        "UPDATE mail_pieces SET recipient = '' WHERE recipient = $1 AND to_room = $2",
        "UPDATE mail_moves SET party = '' WHERE party = $1 AND is_room = $2"})
    REPRISE_TRY(sql.send(statement, {party.id, party.is_room}));
  return {};
}

Result<RoomMailRecord> read_room_mail_record(Sql& sql, std::string_view room) {
  RoomMailRecord record;
  REPRISE_TRY(sql.run(
      cat("SELECT kind, counter, body FROM mail_moves JOIN mail_pieces ON mail_pieces.number = "
          "piece WHERE party = $1 AND is_room = 1 AND state = ",
          sql_code(MoveState::kMade), " ORDER BY counter, mail_moves.number"),
      {room}, [&](Row row) {
        const bool is_post = static_cast<MoveKind>(row[0].number) == MoveKind::kPost;
        (is_post ? record.posted : record.taken).emplace_back(row[1].count(), row[2].text());
      }));
  return record;
}

}  // namespace reprise
