#include "service/register/mail/mail_audit.h"

#include <algorithm>

#include "service/register/mail/ledger.h"
#include "service/register/mail/player_mail.h"

namespace reprise {
namespace {

struct RecordedMove {
  MoveKind kind;
  int64_t amount;
  int64_t command;
  MailPiece piece;  // Without its moves.
};

Result<std::vector<RecordedMove>> recorded_moves(Sql& sql, const std::string& player,
                                                 MoveState state, uint64_t counter) {
  std::vector<RecordedMove> moves;
  REPRISE_TRY(
      sql.run("SELECT kind, amount, command, piece, to_room, recipient, game, body FROM mail_moves "
              "JOIN mail_pieces ON mail_pieces.number = piece WHERE party = $1 AND is_room = 0 AND "
              "state = $2 AND counter = $3 ORDER BY command, mail_moves.number",
              {player, sql_code(state), counter}, [&](Row row) {
                moves.push_back({static_cast<MoveKind>(row[0].number),
                                 row[1].number,
                                 row[2].number,
                                 {.number = row[3].number,
                                  .recipient = {row[4].number != 0, row[5].text()},
                                  .game = row[6].text(),
                                  .body = row[7].text()}});
              }));
  return moves;
}

// Its tick is when it was given, and its room may have been deleted since.
bool tells_the_same(const Notice& left, const Notice& right) {
  return left.kind == right.kind && left.body == right.body && left.from_game == right.from_game;
}

bool is_queued_as(const RecordedMove& move, const Queued& queued) {
  return move.command == queued.number && move.piece.number == queued.sent.piece &&
         tells_the_same(move.piece.notice(move.kind), *queued.sent.notice);
}

bool is_posted_as(const RecordedMove& move, const PostedMail& posted) {
  const MailParty& to = move.piece.recipient;
  return move.piece.body == posted.body && to.is_room == (posted.kind == AddressKind::kRoom) &&
         (to.id.empty() || to.id == posted.id);
}

std::vector<Queued> mail_among(std::span<const Queued> queue) {
  std::vector<Queued> mail;
  std::ranges::copy_if(queue, std::back_inserter(mail),
                       [](const Queued& queued) { return queued.sent.notice.has_value(); });
  return mail;
}

Failure unrecorded(std::string_view what, uint64_t counter) {
  return fail_with(ErrorCode::kDamaged, "the mail that the save at counter ", counter, ' ', what,
                   " is not what the record has");
}

}  // namespace

Result<std::vector<std::string>> audit_mail(Sql& sql) {
  struct Check {
    std::string_view fault;
    std::string select;
  };
  using enum MoveKind;
  using enum MoveState;
  const std::array<Check, 5> checks = {{
      {"its moves do not add up to zero",
       "SELECT piece FROM mail_moves GROUP BY piece HAVING SUM(amount) <> 0"},
      {"it was not posted once, by its sender",
       cat("SELECT number FROM mail_pieces WHERE 1 <> (SELECT COUNT(*) FROM mail_moves WHERE piece "
           "= "
           "mail_pieces.number AND kind = ",
           sql_code(kPost), " AND state = ", sql_code(kMade),
           " AND party = sender AND is_room = from_room)")},
      {"a move's amount is not what its kind gives",
       cat("SELECT DISTINCT piece FROM mail_moves WHERE kind <> ", sql_code(kRestore),
           " AND amount <> CASE WHEN state IN (", sql_code(kRefused), ", ", sql_code(kCancelled),
           ") THEN 0 WHEN kind IN (", sql_code(kPost), ", ", sql_code(kTakeBack),
           ") THEN -1 ELSE 1 END")},
      {"it moved to someone who neither sent it nor was sent it",
       cat("SELECT DISTINCT piece FROM mail_moves JOIN mail_pieces ON mail_pieces.number = piece "
           "WHERE state <> ",
           sql_code(kWrittenOff),
           " AND (party <> sender OR is_room <> from_room) AND (party <> recipient OR "
           "is_room <> to_room)")},
      {"it waits for nobody",
       cat("SELECT DISTINCT piece FROM mail_moves WHERE state = ", sql_code(kWaiting),
           " AND CASE WHEN is_room = 1 THEN (SELECT id FROM rooms WHERE id = party) ELSE "
           "(SELECT id FROM players WHERE id = party) END IS NULL")},
  }};
  sql.allow(std::chrono::hours(1));
  std::vector<std::string> faults;
  for (const Check& check : checks) {
    REPRISE_TRY(sql.run(cat(check.select, " ORDER BY 1 LIMIT 100"), {}, [&](Row row) {
      faults.push_back(cat("mail ", row[0].number, ": ", check.fault));
    }));
  }
  return faults;
}

Status PlayerMailAudit::begin(uint64_t oldest) {
  REPRISE_TRY(
      sql_.run(cat("SELECT counter FROM mail_moves WHERE party = $1 AND is_room = 0 AND state = ",
                   sql_code(MoveState::kMade), " AND counter > $2"),
               {player_, oldest}, [&](Row row) { with_moves_.insert(row[0].count()); }));
  REPRISE_TRY(sql_.run("SELECT counter FROM restores WHERE player = $1 AND counter > $2",
                       {player_, oldest}, [&](Row row) { restores_.insert(row[0].count()); }));
  return {};
}

Status PlayerMailAudit::follow_play(const HistoryEntry& entry, std::span<const Queued> applied,
                                    std::span<const PostedMail> posted) {
  std::vector<RecordedMove> taken;
  if (with_moves_.erase(entry.counter) > 0) {
    REPRISE_LET(taken, recorded_moves(sql_, player_, MoveState::kMade, entry.counter));
  }
  const auto is_post = [](const RecordedMove& move) { return move.kind == MoveKind::kPost; };
  std::vector<RecordedMove> posts;
  std::ranges::copy_if(taken, std::back_inserter(posts), is_post);
  std::erase_if(taken, is_post);
  if (!std::ranges::equal(posts, posted, is_posted_as)) return unrecorded("posted", entry.counter);

  std::vector<Notice> told;
  for (const Action& action : entry.actions) {
    if (const auto* notice = std::get_if<Notice>(&action)) told.push_back(*notice);
  }
  const std::vector<Queued> queue = mail_among(applied);
  const auto was_told = [](const Notice& notice, const Queued& queued) {
    return tells_the_same(notice, *queued.sent.notice);
  };
  if (!std::ranges::equal(told, queue, was_told) || !std::ranges::equal(taken, queue, is_queued_as))
    return unrecorded("took", entry.counter);
  return {};
}

Status PlayerMailAudit::follow_restore(const HistoryEntry& entry) {
  with_moves_.erase(entry.counter);
  // One from before there was mail has no row, and crossed none.
  if (restores_.erase(entry.counter) > 0) {
    REPRISE_LET(const int64_t target,
                sql_.number("SELECT target FROM restores WHERE player = $1 AND counter = $2",
                            {player_, entry.counter}));
    if (std::cmp_not_equal(target, entry.restored_counter))
      return unrecorded("crossed", entry.counter);
  }
  REPRISE_LET(const CrossedMail crossed,
              crossed_mail(sql_, player_, entry.counter - 1, entry.restored_counter));
  REPRISE_LET(const std::vector<RecordedMove> moves,
              recorded_moves(sql_, player_, MoveState::kMade, entry.counter));
  const auto is_crossed_as = [](const RecordedMove& move, const CrossedMail::value_type& piece) {
    return move.kind == MoveKind::kRestore && move.piece.number == piece.first &&
           move.amount == piece.second;
  };
  if (std::ranges::equal(moves, crossed, is_crossed_as)) return {};
  return unrecorded("crossed", entry.counter);
}

Status PlayerMailAudit::end() {
  with_moves_.merge(restores_);
  if (!with_moves_.empty()) {
    return fail_with(ErrorCode::kDamaged, "the record of mail names counter ", *with_moves_.begin(),
                     ", where no save did what it says");
  }
  REPRISE_LET(const std::vector<RecordedMove> waiting,
              recorded_moves(sql_, player_, MoveState::kWaiting, 0));
  REPRISE_LET(const std::vector<Queued> queue, read_queue(sql_, player_, 0, 0));
  if (std::ranges::equal(waiting, mail_among(queue), is_queued_as)) return {};
  return fail_with(ErrorCode::kDamaged, "the mail in its queue is not what the record has");
}

}  // namespace reprise
