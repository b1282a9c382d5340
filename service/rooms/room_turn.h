// One room on its way to its next head. A turn plays outside any transaction and knows nothing of
// the store: it only says what is to be written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/register/history.h"
#include "service/register/mail/mail.h"
#include "service/register/packs.h"
#include "service/rooms/stored_room.h"

namespace reprise {

struct ResultsChange {
  uint32_t seat = 0;
  int64_t time = 0;
  std::vector<Score> before;
  std::vector<Score> after;
};

// All that one write does to a room.
struct RoomChange {
  RoomHead head;
  RoomStep step = {};
  std::vector<SeatedPlayer> joined = {};
  std::vector<SeatUpdate> updates = {};
  std::vector<RoomMail> mail = {};  // Taken or refused.
  std::vector<PostedMail> posted = {};
  std::vector<ResultsChange> results = {};
};

// The rules failed at a piece of mail.
struct MailFault {
  std::string cause;
  bool is_stuck = false;  // The piece cannot go back, and waits for them to be mended.
};

// The reason, if the rules refuse. Then nothing has changed but the time.
using RoomAnswer = Result<std::optional<std::string>>;

class RoomTurn {
 public:
  // `runner` has been opened on the head's save, or is new if that has no state. Time never goes
  // back in a room, so `now` may be before its last step.
  RoomTurn(RoomHead head, Runner runner, int64_t now);
  RoomTurn(const RoomTurn&) = delete;
  RoomTurn& operator=(const RoomTurn&) = delete;
  ~RoomTurn() = default;

  [[nodiscard]] const Runner& runner() const { return runner_; }
  [[nodiscard]] bool has_ended() const { return change_.head.ended_at != 0; }
  [[nodiscard]] bool is_taken(uint32_t seat) const;
  // How many updates a seat that is taken has had.
  [[nodiscard]] uint64_t updates_of(uint32_t seat) const;

  // Takes the outages, the patches and the mail, and fires the deadlines that are due, all in the
  // order of their times. Returns false if that was too much for one write, as it is when
  // `more_mail` waits and some was taken. This comes first.
  Result<bool> catch_up(std::span<const Outage> outages, std::span<const Patch> patches,
                        std::vector<RoomMail> mail, bool more_mail);
  [[nodiscard]] std::span<const MailFault> mail_faults() const { return mail_faults_; }

  // Each is for a room that has not ended. A join gives the player the seat after the last.
  RoomAnswer join(const std::string& player, std::string brought);
  RoomAnswer send(uint32_t seat, std::string_view command);
  Status leave(uint32_t seat);
  Status close();

  // In place of `catch_up`, for closing a room whose rules fail: no more ticks are made.
  void halt() { is_halted_ = true; }

  // Null if there is nothing to write. It is valid while the turn is.
  Result<RoomChange*> conclude();

 private:
  [[nodiscard]] const RoomTerms& terms() const { return *runner_.envelope().room; }
  [[nodiscard]] Tick tick_at(int64_t time) const;
  [[nodiscard]] int64_t time_of_tick(Tick tick) const;
  [[nodiscard]] bool has_posted_enough() const;
  Result<bool> catch_up_to(int64_t time);
  Result<bool> play_up_to(int64_t time);
  Status stand_still(Outage outage);
  Result<bool> fire_deadlines_by(int64_t time);
  Status pass_to(int64_t time);
  Status deliver(RoomMail mail, int64_t time);
  Result<PlayResult> give(TimedCommand command, int64_t time);
  RoomAnswer give_or_fail(TimedCommand command);
  Status insist(Notice notice);
  [[nodiscard]] Result<RoomReading> look(std::span<const uint32_t> seats) const;
  Status publish();
  void publish_to(SeatMark& mark, SeatReading shown, std::span<const ToldEvent> told);

  RoomChange change_;
  Runner runner_;
  ActionLog log_;
  std::span<const Outage> outages_;  // Those not yet taken.
  std::span<const Patch> patches_;   // Those not yet tried.
  std::vector<MailFault> mail_faults_;
  int64_t now_;
  Tick furthest_;  // That one write may reach.
  int deadlines_fired_ = 0;
  bool is_halted_ = false;
  bool is_way_out_ = false;  // The rules were last given a leave or a close.
  bool is_changed_ = false;
  bool is_published_ = true;
};

// Ends a room with no call of its rules, which may be failing or gone.
RoomChange abandon_room(RoomHead head, int64_t now);

}  // namespace reprise
