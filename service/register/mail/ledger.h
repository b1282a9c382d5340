// The record of mail, kept by double entry. Each move of a piece takes it from a party or gives it
// to one, and a piece's moves always add up to zero.
//
// Whoever changes a piece's moves, or their rows in a queue, has locked the piece, and before that
// has kept both its parties from being deleted. That lock on a party holds up nothing but their
// deletion, so two players who mail each other never wait for each other.
#pragma once

#include <map>
#include <set>

#include "service/register/mail/mail.h"

namespace reprise {

// The tables and the API have these numbers.
enum class MoveKind : uint8_t { kPost = 1, kMail, kAssuredMail, kReturn, kTakeBack, kRestore };
enum class MoveState : uint8_t { kWaiting = 1, kMade, kRefused, kCancelled, kWrittenOff };

// For the text of a statement.
constexpr int sql_code(MoveKind kind) { return static_cast<int>(kind); }
constexpr int sql_code(MoveState state) { return static_cast<int>(state); }
static_assert(sql_code(MoveState::kWaiting) == 1 && sql_code(MoveState::kWrittenOff) == 5,
              "The partial indexes of mail_moves and kMoveWaitsForRoom spell these out.");

struct MailMove {
  int64_t number = 0;
  MailParty party = {};  // Its id is empty once they are deleted.
  MoveKind kind = MoveKind::kPost;
  MoveState state = MoveState::kMade;
  int64_t amount = 0;    // What the party gains. 0 once it is refused or cancelled.
  uint64_t counter = 0;  // Of the save or the step that made it.
  int64_t command = 0;   // Its number in a player's queue.
  int64_t time = 0;
  std::string reason = {};
};

struct MailPiece {
  int64_t number = 0;
  MailParty sender = {};
  MailParty recipient = {};  // Its id is also empty if the address led nowhere.
  std::string game = {};
  int64_t time = 0;
  std::string body = {};
  std::vector<MailMove> moves = {};

  // What the rules are told of one of its moves.
  [[nodiscard]] Notice notice(MoveKind kind) const;
};

Result<MailPiece> read_piece(Sql& sql, int64_t number);

// One write's changes to the record.
class MailLedger {
 public:
  MailLedger(Sql& sql, int64_t time) : sql_(sql), time_(time) {}

  Status post(const MailOrigin& origin, const PostedMail& posted);

  // Those below are only for pieces that this has locked.
  Status lock(const std::set<int64_t>& pieces);
  // Null if it no longer waits. `column` says which of its numbers this is.
  [[nodiscard]] const MailMove* find_waiting(int64_t piece, int64_t MailMove::* column,
                                             int64_t number) const;

  Status take(int64_t piece, int64_t move, uint64_t counter);
  // Only ordinary mail may be refused.
  Status refuse(int64_t piece, int64_t move, std::string_view why);
  // Finds another place for what waits for a party who can take no more.
  Status turn_away(const MailParty& party, std::string_view why);
  // A restore has changed what a player holds of a piece. This records that, and makes up for it.
  Status put_right(int64_t piece, const MailParty& player, uint64_t counter, int64_t change);

 private:
  struct Mailbox {
    bool exists = false;
    bool is_open = false;
    std::optional<int64_t> waiting = {};
  };

  Result<Mailbox*> mailbox(const MailParty& party);
  Result<bool> is_open(const MailParty& party);
  Result<MailParty> addressee(const MailOrigin& origin, const PostedMail& posted);
  Result<std::string> obstacle_to(const MailPiece& piece);

  Status add(MailPiece& piece, MailMove move);
  Status queue(MailPiece& piece, const MailParty& party, MoveKind kind, std::string_view why);
  Status write_off(MailPiece& piece, MoveKind kind, std::string_view why);
  Status call_off(MailMove& move, MoveState state);

  Status send(MailPiece& piece, std::string_view why);
  Status send_back(MailPiece& piece, std::string_view why);
  Status make_up_for(MailPiece& piece, const MailParty& player, int64_t surplus);

  Sql& sql_;
  int64_t time_;
  std::map<MailParty, Mailbox> mailboxes_;
  std::map<int64_t, MailPiece> locked_;
};

}  // namespace reprise
