#include "service/register/mail/player_mail.h"

#include "service/register/mail/ledger.h"

namespace reprise {

Result<bool> settle_player_mail(Sql& sql, const MailOrigin& player,
                                std::span<const Queued> delivered,
                                std::span<const RefusedMail> refused,
                                std::span<const PostedMail> posted) {
  std::set<int64_t> pieces;
  for (const Queued& queued : delivered) {
    if (queued.sent.notice) pieces.insert(queued.sent.piece);
  }
  for (const RefusedMail& one : refused) pieces.insert(one.queued.sent.piece);
  MailLedger ledger(sql, player.time);
  REPRISE_TRY(ledger.lock(pieces));
  const auto move_of = [&](const Queued& queued) {
    return ledger.find_waiting(queued.sent.piece, &MailMove::command, queued.number);
  };
  for (const Queued& queued : delivered) {
    if (!queued.sent.notice) continue;
    const MailMove* move = move_of(queued);
    REPRISE_LET(const bool is_ours, move == nullptr ? false : update_queued(sql, queued));
    if (!is_ours) return false;
    REPRISE_TRY(ledger.take(queued.sent.piece, move->number, player.counter));
  }
  for (const auto& [queued, why] : refused) {
    const MailMove* move = move_of(queued);
    if (move == nullptr) return false;
    REPRISE_TRY(ledger.refuse(queued.sent.piece, move->number, why));
  }
  for (const PostedMail& one : posted) REPRISE_TRY(ledger.post(player, one));
  return true;
}

// Each save descends from the one before it, or if a restore made it, from that restore's target.
// This walks back from both saves to the last that they share, adding up the moves on the way.
Result<CrossedMail> crossed_mail(Sql& sql, const std::string& player, uint64_t head,
                                 uint64_t target) {
  CrossedMail crossed;
  while (head != target) {
    const int64_t sign = target > head ? 1 : -1;
    uint64_t& later = target > head ? target : head;
    const uint64_t last = later;
    uint64_t after = later = std::min(head, target);
    REPRISE_TRY(
        sql.run("SELECT counter, target FROM restores WHERE player = $1 AND counter > $2 AND "
                "counter <= $3 AND target < counter ORDER BY counter DESC LIMIT 1",
                {player, after, last}, [&](Row row) {
                  after = row[0].count();
                  later = row[1].count();
                }));
    REPRISE_TRY(sql.run(
        cat("SELECT piece, amount FROM mail_moves WHERE party = $1 AND is_room = 0 AND state = ",
            sql_code(MoveState::kMade), " AND counter > $2 AND counter <= $3"),
        {player, after, last}, [&](Row row) { crossed[row[0].number] += sign * row[1].number; }));
  }
  std::erase_if(crossed, [](const auto& piece) { return piece.second == 0; });
  return crossed;
}

Status restore_mail(Sql& sql, const std::string& player, const HistoryEntry& restore) {
  REPRISE_LET(const CrossedMail crossed,
              crossed_mail(sql, player, restore.counter - 1, restore.restored_counter));
  REPRISE_TRY(sql.send("INSERT INTO restores VALUES ($1, $2, $3)",
                       {player, restore.counter, restore.restored_counter}));
  std::set<int64_t> pieces;
  for (const auto& [piece, change] : crossed) pieces.insert(piece);
  MailLedger ledger(sql, restore.time);
  REPRISE_TRY(ledger.lock(pieces));
  for (const auto& [piece, change] : crossed)
    REPRISE_TRY(ledger.put_right(piece, {false, player}, restore.counter, change));
  return {};
}

}  // namespace reprise
