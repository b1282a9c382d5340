// Showing the record of mail.
#include "service/register/mail/calls.h"
#include "service/register/mail/ledger.h"

namespace reprise::rpc {
namespace {

// A reply takes no more pieces once it has this much of them.
constexpr size_t kMailReplyBytes = size_t{2} << 20U;

void put_party(const MailParty& party, v1::MailParty& listed) {
  party.is_room ? listed.set_room(party.id) : listed.set_player(party.id);
}

// Returns its size.
Result<size_t> put_piece(Sql& sql, int64_t number, v1::MailPiece& listed) {
  REPRISE_LET(const MailPiece piece, read_piece(sql, number));
  listed.set_number(number);
  put_party(piece.sender, *listed.mutable_sender());
  put_party(piece.recipient, *listed.mutable_recipient());
  listed.set_game(piece.game);
  listed.set_body(piece.body);
  set_millis(*listed.mutable_post_time(), piece.time);
  for (const MailMove& move : piece.moves) {
    v1::MailMove& shown = *listed.add_moves();
    if (move.state != MoveState::kWrittenOff) put_party(move.party, *shown.mutable_party());
    shown.set_kind(static_cast<v1::MailMoveKind>(move.kind));
    shown.set_state(static_cast<v1::MailMoveState>(move.state));
    shown.set_amount(move.amount);
    shown.set_counter(move.counter);
    set_millis(*shown.mutable_time(), move.time);
    shown.set_reason(move.reason);
  }
  return listed.ByteSizeLong();
}

Result<std::set<int64_t>> choose_pieces(Sql& sql, const v1::ListMailRequest& request,
                                        const Page& page) {
  std::set<int64_t> numbers;
  const OnRow keep = [&](Row row) { numbers.insert(row[0].number); };
  if (request.written_off()) {
    REPRISE_TRY(
        sql.run(cat("SELECT DISTINCT piece FROM mail_moves WHERE state = ",
                    sql_code(MoveState::kWrittenOff), " AND piece > $1 ORDER BY piece LIMIT $2"),
                {page.after, page.size}, keep));
    return numbers;
  }
  const std::string& id = request.has_room() ? request.room() : request.player();
  for (const char* side : {"sender = $1 AND from_room", "recipient = $1 AND to_room"}) {
    REPRISE_TRY(sql.run(cat("SELECT number FROM mail_pieces WHERE ", side,
                            " = $2 AND number > $3 ORDER BY number LIMIT $4"),
                        {id, request.has_room(), page.after, page.size}, keep));
  }
  return numbers;
}

}  // namespace

Status list_mail(Register& reg, const v1::ListMailRequest& request, v1::ListMailResponse& reply,
                 const Call& /*call*/) {
  if (request.has_room()) {
    REPRISE_TRY(check_name("room", request.room()));
  } else if (request.has_player()) {
    REPRISE_TRY(check_name("player", request.player()));
  } else if (!request.written_off()) {
    return fail("name a player or a room, or ask for what was written off");
  }
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const std::set<int64_t> numbers, choose_pieces(sql, request, page));
    size_t bytes = 0;
    for (const int64_t number : numbers) {
      REPRISE_LET(const size_t size, put_piece(sql, number, *reply.add_pieces()));
      bytes += size;
      if (bytes <= kMailReplyBytes && reply.pieces_size() < page.size) continue;
      reply.set_next_page_token(cat(number));
      break;
    }
    return {};
  });
}

Status put_crossed_mail(Sql& sql, const CrossedMail& crossed, v1::RestorePlayerResponse& reply) {
  constexpr int kMostListed = 1000;
  reply.set_crossed_mail_count(crossed.size());
  size_t bytes = 0;
  for (const auto& [piece, change] : crossed) {
    if (bytes > kMailReplyBytes || reply.crossed_mail_size() == kMostListed) break;
    v1::CrossedMail& listed = *reply.add_crossed_mail();
    listed.set_change(change);
    REPRISE_LET(const size_t size, put_piece(sql, piece, *listed.mutable_piece()));
    bytes += size;
  }
  return {};
}

}  // namespace reprise::rpc
