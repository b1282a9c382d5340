// A room as the store has it: its head, the steps that led there, and each seat's updates.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/file/replayer.h"
#include "service/store/sql.h"

namespace reprise {

// What a seat was last sent.
struct SeatMark {
  uint32_t seat = 0;
  uint64_t updates = 0;
  uint64_t view_hash = 0;
  std::vector<Score> results = {};
};
REPRISE_FIELDS(SeatMark, "What a seat was last sent.", (1, seat), (2, updates), (3, view_hash),
               (4, results));

// Times are milliseconds since 1970, and 0 for none.
struct RoomHead {
  Save save;  // Its counter is the number of the last step.
  std::vector<SeatMark> marks = {};
  int64_t time = 0;
  int64_t deadline_at = 0;
  int64_t ended_at = 0;
  int64_t shared_key = 0;  // Its row of `room_keys`, if it has one.
  int64_t closes_at = 0;   // The end of that key's period.
  uint64_t activation = 0;
  uint32_t seat_limit = 0;
  bool has_spectators = false;
  int64_t made_at = 0;  // By the server's own clock, whatever time its maker gave.

  // When it next changes by itself.
  [[nodiscard]] int64_t next_due() const;
};
REPRISE_FIELDS(RoomHead, "A room now.", (1, save), (2, marks), (3, time), (4, deadline_at),
               (5, ended_at), (6, shared_key), (7, closes_at), (8, activation), (9, seat_limit),
               (10, has_spectators), (11, made_at));

// What one write did. The steps are a room's history, from which its replay is made.
struct RoomStep {
  int64_t time = 0;
  std::vector<Action> actions = {};
  Tick tick = {};
  uint64_t state_hash = 0;
  std::optional<Save> start = {};  // In step 0.
};
REPRISE_FIELDS(RoomStep, "One write to a room.", (1, time), (2, actions), (3, tick),
               (4, state_hash), (5, start));

// It is kept as it was made, so that every replica sends the same, whatever rules it has.
struct SeatUpdate {
  uint32_t seat = 0;
  uint64_t number = 0;
  int64_t time = 0;
  std::optional<Bytes> view = {};
  std::vector<Bytes> events = {};
  bool last = false;
  uint32_t rules_version = 0;
  std::string content_hash = {};
  std::string commitment = {};
  bool is_json = false;  // Its bytes are a script's.
  int64_t epoch = 0;
};
REPRISE_FIELDS(SeatUpdate, "News for one seat.", (1, seat), (2, number), (3, time), (4, view),
               (5, events), (6, last), (7, rules_version), (8, content_hash), (9, commitment),
               (10, is_json), (11, epoch));

// A time in which no server was serving.
struct Outage {
  int64_t start = 0;
  int64_t end = 0;
};

struct StoredRoom {
  std::string id;
  int64_t number = 0;  // 0 until it is stored.
  int64_t stamp = 0;
  int64_t due_at = 0;
  bool has_vacancy = false;  // A player has been deleted, and their seat is yet to be emptied.
  std::string fault = {};    // How its rules last failed, since it last took a patch.
  bool has_mail = false;
  uint32_t seat = 0;  // The latest of the player who was asked about, or 0.
  RoomHead head = {};
  // The store's last stretch of being served, or 0 if it has had none: see heartbeat.h.
  int64_t served_since = 0;
  int64_t served_until = 0;

  [[nodiscard]] bool needs_attention(int64_t now) const {
    return has_mail || (due_at != 0 && due_at <= now);
  }
};

// As it is stored. PostgreSQL would otherwise compress it, and far more slowly.
std::string packed_head(const RoomHead& head);

// One statement. `player` may be empty.
Result<StoredRoom> read_room(Sql& sql, const std::string& id, std::string_view player = {});

struct SeatedPlayer {
  uint32_t seat = 0;
  std::string player;  // Empty if they have been deleted.
};
// Those of `seats`, which are in order.
Result<std::vector<SeatedPlayer>> read_seats(Sql& sql, int64_t room,
                                             std::span<const uint32_t> seats);
// The latest that a player has had, or 0.
Result<uint32_t> read_seat_of(Sql& sql, int64_t room, std::string_view player);

// Up to `most`, from number `first` on.
Result<std::vector<SeatUpdate>> read_updates(Sql& sql, int64_t room, uint32_t seat, uint64_t first,
                                             int64_t most);
Result<SeatUpdate> read_last_update(Sql& sql, int64_t room, uint32_t seat);

// Some, from step `first` on, with no gaps.
Result<std::vector<RoomStep>> read_steps(Sql& sql, int64_t room, uint64_t first);

}  // namespace reprise
