#include "service/register/mail/ledger.h"

#include <algorithm>

#include "replay/run/findings.h"
#include "service/register/players.h"
#include "service/register/requests.h"

namespace reprise {
namespace {

constexpr size_t kLargestMailBody = size_t{64} << 10U;
// One that is too large to deliver is still kept, since its return must carry it whole.
constexpr size_t kLargestKeptBody = size_t{1} << 20U;
constexpr int64_t kFullMailbox = 1000;

int64_t amount_of(MoveKind kind) { return kind == MoveKind::kTakeBack ? -1 : 1; }

MailMove& move_in(MailPiece& piece, int64_t number) {
  return *std::ranges::find(piece.moves, number, &MailMove::number);
}

// What a party has of a piece, or will have once nothing waits.
int64_t share_of(const MailPiece& piece, const MailParty& party) {
  int64_t share = 0;
  for (const MailMove& move : piece.moves) share += move.party == party ? move.amount : 0;
  return share;
}

struct WaitingMove {
  int64_t move = 0;
  int64_t piece = 0;
};

// Up to `most`, oldest first.
Result<std::vector<WaitingMove>> read_waiting_moves(Sql& sql, const MailParty& party,
                                                    int64_t most) {
  std::vector<WaitingMove> moves;
  REPRISE_TRY(sql.run(
      cat("SELECT number, piece FROM mail_moves WHERE party = $1 AND is_room = $2 AND state = ",
          sql_code(MoveState::kWaiting), " ORDER BY counter, number LIMIT $3"),
      {party.id, party.is_room, most},
      [&](Row row) { moves.push_back({row[0].number, row[1].number}); }));
  return moves;
}

}  // namespace

Notice MailPiece::notice(MoveKind kind) const {
  Notice told{.tick = {},
              .kind = NoticeKind::kMail,
              .body = body,
              .from_game = game,
              .from_room = sender.is_room ? sender.id : ""};
  if (kind == MoveKind::kAssuredMail) told.kind = NoticeKind::kAssuredMail;
  if (kind == MoveKind::kReturn) told.kind = NoticeKind::kReturn;
  if (kind == MoveKind::kTakeBack) told.kind = NoticeKind::kTakeBack;
  return told;
}

Result<MailPiece> read_piece(Sql& sql, int64_t number) {
  MailPiece piece;
  REPRISE_TRY(
      sql.run("SELECT from_room, sender, to_room, recipient, game, time, body FROM mail_pieces "
              "WHERE number = $1",
              {number}, [&](Row row) {
                piece = {number,
                         {row[0].number != 0, row[1].text()},
                         {row[2].number != 0, row[3].text()},
                         row[4].text(),
                         row[5].number,
                         row[6].text()};
              }));
  if (piece.number == 0)
    return fail_with(ErrorCode::kDamaged, "mail ", number, " is missing from the record");
  REPRISE_TRY(
      sql.run("SELECT number, is_room, party, kind, state, amount, counter, command, time, reason "
              "FROM mail_moves WHERE piece = $1 ORDER BY number",
              {number}, [&](Row row) {
                piece.moves.push_back({row[0].number,
                                       {row[1].number != 0, row[2].text()},
                                       static_cast<MoveKind>(row[3].number),
                                       static_cast<MoveState>(row[4].number),
                                       row[5].number,
                                       row[6].count(),
                                       row[7].number,
                                       row[8].number,
                                       row[9].text()});
              }));
  return piece;
}

// A room may end while this write runs. What then waits for it is turned away at its next visit.
Result<MailLedger::Mailbox*> MailLedger::mailbox(const MailParty& party) {
  const auto [at, is_new] = mailboxes_.try_emplace(party);
  Mailbox& box = at->second;
  if (!is_new || party.id.empty()) return &box;
  const std::string_view select = party.is_room
                                      ? "SELECT ended_at FROM rooms WHERE id = $1"
                                      : "SELECT CAST(0 AS BIGINT) FROM players WHERE id = $1";
  REPRISE_TRY(sql_.run(locking(sql_, select, "KEY SHARE"), {party.id},
                       [&](Row row) { box = {true, row[0].number == 0}; }));
  return &box;
}

Result<bool> MailLedger::is_open(const MailParty& party) {
  return mailbox(party).map([](const Mailbox* box) { return box->is_open; });
}

Result<MailParty> MailLedger::addressee(const MailOrigin& origin, const PostedMail& posted) {
  MailParty party{posted.kind == AddressKind::kRoom, ""};
  if (posted.kind != AddressKind::kSeat) {
    if (check_name("address", posted.id)) party.id = posted.id;
  } else if (origin.party.is_room) {
    REPRISE_TRY(sql_.run(
        "SELECT player FROM room_seats WHERE room = (SELECT number FROM rooms WHERE id = $1) "
        "AND seat = $2",
        {origin.party.id, posted.seat}, [&](Row row) { party.id = row[0].text(); }));
  }
  // An id that is nobody's is not kept, since it may have been somebody's, or may come to be.
  REPRISE_LET(const Mailbox* box, mailbox(party));
  if (!box->exists) party.id.clear();
  return party;
}

Status MailLedger::post(const MailOrigin& origin, const PostedMail& posted) {
  if (posted.body.size() > kLargestKeptBody) {
    return fail_with(origin.party.is_room ? ErrorCode::kRulesFailed : ErrorCode::kTooLarge,
                     "it posts a piece of mail that is larger than ", kLargestKeptBody, " bytes");
  }
  MailPiece piece{.sender = origin.party, .game = origin.game, .time = time_, .body = posted.body};
  REPRISE_LET(piece.recipient, addressee(origin, posted));
  REPRISE_LET(piece.number,
              sql_.number("INSERT INTO mail_pieces (from_room, sender, to_room, recipient, game, "
                          "time, body) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING number",
                          {piece.sender.is_room, piece.sender.id, piece.recipient.is_room,
                           piece.recipient.id, piece.game, time_, Blob{piece.body}}));
  REPRISE_TRY(add(piece, {.party = origin.party, .amount = -1, .counter = origin.counter}));
  return send(piece, "");
}

Status MailLedger::lock(const std::set<int64_t>& pieces) {
  if (sql_.dialect() == Dialect::kPostgres) {
    std::set<MailParty> parties;
    for (const int64_t number : pieces) {
      REPRISE_TRY(sql_.run(
          "SELECT from_room, sender, to_room, recipient FROM mail_pieces WHERE number = $1",
          {number}, [&](Row row) {
            parties.insert({row[0].number != 0, row[1].text()});
            parties.insert({row[2].number != 0, row[3].text()});
          }));
    }
    for (const MailParty& party : parties) REPRISE_TRY(mailbox(party));
    for (const int64_t number : pieces) {
      REPRISE_TRY(
          sql_.run("SELECT 1 FROM mail_pieces WHERE number = $1 FOR NO KEY UPDATE", {number}));
    }
  }
  for (const int64_t number : pieces) {
    REPRISE_LET(locked_[number], read_piece(sql_, number));
  }
  return {};
}

const MailMove* MailLedger::find_waiting(int64_t piece, int64_t MailMove::* column,
                                         int64_t number) const {
  const std::vector<MailMove>& moves = locked_.at(piece).moves;
  const auto found = std::ranges::find_if(moves, [&](const MailMove& move) {
    return move.*column == number && move.state == MoveState::kWaiting;
  });
  return found == moves.end() ? nullptr : &*found;
}

Status MailLedger::add(MailPiece& piece, MailMove move) {
  REPRISE_LET(
      move.number,
      sql_.number(
          "INSERT INTO mail_moves (piece, is_room, party, kind, state, amount, counter, "
          "command, time, reason) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) "
          "RETURNING number",
          {piece.number, move.party.is_room, move.party.id, sql_code(move.kind),
           sql_code(move.state), move.amount, move.counter, move.command, time_, move.reason}));
  piece.moves.push_back(std::move(move));
  return {};
}

Status MailLedger::queue(MailPiece& piece, const MailParty& party, MoveKind kind,
                         std::string_view why) {
  MailMove move{.party = party,
                .kind = kind,
                .state = MoveState::kWaiting,
                .amount = amount_of(kind),
                .reason = std::string(why)};
  if (!party.is_room) {
    const SentCommand sent{
        .command = {}, .queued_at = time_, .notice = piece.notice(kind), .piece = piece.number};
    REPRISE_LET(move.command, enqueue(sql_, party.id, sent));
  }
  REPRISE_LET(Mailbox* const box, mailbox(party));
  if (box->waiting) ++*box->waiting;
  return add(piece, std::move(move));
}

Status MailLedger::write_off(MailPiece& piece, MoveKind kind, std::string_view why) {
  return add(piece, {.kind = kind,
                     .state = MoveState::kWrittenOff,
                     .amount = amount_of(kind),
                     .reason = std::string(why)});
}

Status MailLedger::call_off(MailMove& move, MoveState state) {
  move.state = state;
  move.amount = 0;
  if (!move.party.is_room)
    REPRISE_TRY(sql_.send("DELETE FROM server_commands WHERE number = $1", {move.command}));
  return sql_.send("UPDATE mail_moves SET state = $2, amount = 0, time = $3 WHERE number = $1",
                   {move.number, sql_code(state), time_});
}

// Why a piece cannot be offered to its recipient, if it cannot.
Result<std::string> MailLedger::obstacle_to(const MailPiece& piece) {
  const MailParty& to = piece.recipient;
  REPRISE_LET(Mailbox* const box, mailbox(to));
  if (!box->exists) return to.is_room ? "there is no such room" : "there is no such player";
  if (!box->is_open) return std::string(kRoomHasEnded);
  if (piece.body.size() > kLargestMailBody)
    return cat("it is larger than ", kLargestMailBody, " bytes");
  if (!box->waiting) {
    REPRISE_LET(const std::vector<WaitingMove> waiting, read_waiting_moves(sql_, to, kFullMailbox));
    box->waiting = std::ssize(waiting);
  }
  if (*box->waiting < kFullMailbox) return "";
  // What has nowhere to go back to, such as a room's last payment, is let past.
  REPRISE_LET(const bool can_return, is_open(piece.sender));
  return can_return ? "the mailbox is full" : "";
}

Status MailLedger::send(MailPiece& piece, std::string_view why) {
  REPRISE_LET(const std::string obstacle, obstacle_to(piece));
  return obstacle.empty() ? queue(piece, piece.recipient, MoveKind::kMail, why)
                          : send_back(piece, obstacle);
}

Status MailLedger::send_back(MailPiece& piece, std::string_view why) {
  REPRISE_LET(const bool can_return, is_open(piece.sender));
  // It is never forced on its recipient, whose refusal may be all that keeps another game's mail
  // out.
  return can_return ? queue(piece, piece.sender, MoveKind::kReturn, why)
                    : write_off(piece, MoveKind::kReturn, why);
}

Status MailLedger::take(int64_t piece, int64_t move, uint64_t counter) {
  move_in(locked_.at(piece), move).state = MoveState::kMade;
  return sql_.send("UPDATE mail_moves SET state = $2, counter = $3, time = $4 WHERE number = $1",
                   {move, sql_code(MoveState::kMade), counter, time_});
}

Status MailLedger::refuse(int64_t piece, int64_t move, std::string_view why) {
  MailPiece& refused = locked_.at(piece);
  REPRISE_TRY(call_off(move_in(refused, move), MoveState::kRefused));
  return send_back(refused, "it was refused: " + clipped(printable(why)));
}

Status MailLedger::turn_away(const MailParty& party, std::string_view why) {
  REPRISE_LET(const std::vector<WaitingMove> waiting, read_waiting_moves(sql_, party, kMaxInt64));
  std::set<int64_t> pieces;
  for (const WaitingMove& one : waiting) pieces.insert(one.piece);
  REPRISE_TRY(lock(pieces));
  mailboxes_[party] = {};
  for (const auto& [move, number] : waiting) {
    if (find_waiting(number, &MailMove::number, move) == nullptr) continue;
    MailPiece& piece = locked_.at(number);
    const MoveKind kind = move_in(piece, move).kind;
    REPRISE_TRY(call_off(move_in(piece, move), MoveState::kCancelled));
    REPRISE_LET(const bool has_sender, is_open(piece.sender));
    if (kind != MoveKind::kTakeBack) {
      REPRISE_TRY(send_back(piece, why));
    } else {
      REPRISE_TRY(has_sender ? queue(piece, piece.sender, kind, why) : write_off(piece, kind, why));
    }
  }
  return {};
}

Status MailLedger::put_right(int64_t piece, const MailParty& player, uint64_t counter,
                             int64_t change) {
  MailPiece& crossed = locked_.at(piece);
  REPRISE_TRY(
      add(crossed,
          {.party = player, .kind = MoveKind::kRestore, .amount = change, .counter = counter}));
  for (int64_t left = std::abs(change); left > 0; --left)
    REPRISE_TRY(make_up_for(crossed, player, change > 0 ? 1 : -1));
  return {};
}

// `surplus` is 1 if there is now one too many of the piece, and -1 if there is one too few.
Status MailLedger::make_up_for(MailPiece& piece, const MailParty& player, int64_t surplus) {
  for (MailMove& move : piece.moves) {
    if (move.state == MoveState::kWaiting && move.amount == surplus)
      return call_off(move, MoveState::kCancelled);
  }
  if (player == piece.recipient) {
    return queue(piece, player, surplus > 0 ? MoveKind::kTakeBack : MoveKind::kAssuredMail,
                 "its recipient was restored");
  }
  constexpr std::string_view kWhy = "its sender was restored";
  const bool is_delivered = share_of(piece, piece.recipient) > 0;
  if (surplus > 0) {
    REPRISE_LET(const bool can_reach, is_open(piece.recipient));
    return queue(piece, is_delivered && can_reach ? piece.recipient : player, MoveKind::kTakeBack,
                 kWhy);
  }
  const bool came_back = std::ranges::count(piece.moves, MoveKind::kReturn, &MailMove::kind) > 0;
  return came_back || is_delivered ? queue(piece, player, MoveKind::kReturn, kWhy)
                                   : send(piece, kWhy);
}

}  // namespace reprise
