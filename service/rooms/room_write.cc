#include "service/rooms/room_write.h"

#include <algorithm>

#include "service/register/boards/results.h"
#include "service/register/players.h"
#include "service/rooms/rooms.h"
#include "service/store/postgres_array.h"
#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

// A turn timer moves at every turn. So a time that is yet to come is kept, even if it is now too
// early, and the index is written to only when the room is looked at then.
int64_t due_after(const RoomWrite& write) {
  const RoomHead& head = write.change != nullptr ? write.change->head : write.parent.head;
  const int64_t needed = head.next_due();
  const int64_t set = write.parent.due_at;
  const bool is_in_time = set > write.now && (needed == 0 || set <= needed);
  return head.ended_at == 0 && (is_in_time || (write.parent.has_vacancy && !write.ends_vacancy))
             ? set
             : needed;
}

// Small enough to be added to.
int64_t stamp_of(std::string_view head) { return static_cast<int64_t>(hash_bytes(head) >> 8U); }

class RoomWriter {
 public:
  RoomWriter(Sql& sql, const RoomWrite& write)
      : sql_(sql), write_(write), parent_(write.parent), number_(parent_.number) {}

  // The request's id is claimed last, so that whoever holds it waits for nothing.
  Result<bool> run() {
    REPRISE_LET(const bool is_ours, change_rows());
    return is_ours ? write_.request.claim(sql_, write_.arrived) : false;
  }

 private:
  Result<bool> change_rows() {
    if (write_.ends_vacancy) {
      REPRISE_TRY(sql_.send("UPDATE rooms SET has_vacancy = 0 WHERE number = $1 AND stamp = $2",
                            {number_, parent_.stamp}));
    }
    if (write_.change == nullptr) return reschedule();
    const RoomChange& change = *write_.change;
    REPRISE_LET(const bool is_ours,
                number_ == 0 ? insert_head(change.head) : update_head(change.head));
    if (!is_ours) return false;
    for (const SeatedPlayer& seated : change.joined) REPRISE_TRY(add_seat(seated));
    REPRISE_TRY(add_records(change));
    REPRISE_LET(const std::vector<SeatedPlayer> scorers, lock_scorers(change));
    REPRISE_LET(const bool has_waited, move_mail(change));
    if (!has_waited) return false;
    for (const ResultsChange& moved : change.results) {
      const auto scorer = std::ranges::find(scorers, moved.seat, &SeatedPlayer::seat);
      if (scorer == scorers.end()) continue;
      const SeatResults results{scorer->player, moved.before, moved.after};
      REPRISE_TRY(
          post_results(sql_, change.head.save.game, {&results, 1}, moved.time, write_.arrived));
    }
    return true;
  }

  // A retry may need the room for a day, and its players are given as long to fetch its replay.
  [[nodiscard]] int64_t kept_until(const RoomHead& head) const {
    return std::max(write_.arrived, head.closes_at + kSharedDiceLagMs) + kRequestLifeMs;
  }

  // Whoever has changed the room meanwhile has seen to this.
  Result<bool> reschedule() {
    if (const int64_t due = due_after(write_); due != parent_.due_at) {
      REPRISE_TRY(sql_.send("UPDATE rooms SET due_at = $3 WHERE number = $1 AND stamp = $2",
                            {number_, parent_.stamp, due}));
    }
    if (parent_.has_mail && parent_.head.ended_at != 0)
      REPRISE_TRY(turn_away_room_mail(sql_, parent_.id, write_.now));
    return true;
  }

  Result<bool> insert_head(const RoomHead& head) {
    const std::string bytes = packed_head(head);
    REPRISE_LET(
        number_,
        sql_.number(
            "INSERT INTO rooms (id, game, rules_version, stamp, due_at, ended_at, kept_until, "
            "fault, head) "
            "VALUES ($1, $2, $3, $4, $5, $6, $7, '', $8) ON CONFLICT DO NOTHING RETURNING number",
            {parent_.id, head.save.game, head.save.rules_version, stamp_of(bytes), head.next_due(),
             head.ended_at, kept_until(head), Blob{bytes}}));
    return number_ != 0;
  }

  Result<bool> update_head(const RoomHead& head) {
    const std::string bytes = packed_head(head);
    REPRISE_LET(const int64_t updated,
                sql_.run("UPDATE rooms SET stamp = $3, head = $4 WHERE number = $1 AND stamp = $2 "
                         "AND due_at = $5",
                         {number_, parent_.stamp, stamp_of(bytes), Blob{bytes}, parent_.due_at}));
    if (updated == 0) return false;
    if (!parent_.fault.empty() && head.activation != parent_.head.activation)
      REPRISE_TRY(sql_.send("UPDATE rooms SET fault = '' WHERE number = $1", {number_}));
    // Apart, since SQLite rewrites an index whenever one of its columns is set.
    const int64_t due = due_after(write_);
    if (due != parent_.due_at || head.ended_at != 0 ||
        head.save.rules_version != parent_.head.save.rules_version) {
      REPRISE_TRY(
          sql_.send("UPDATE rooms SET due_at = $2, ended_at = $3, rules_version = $4, kept_until = "
                    "$5 WHERE number = $1",
                    {number_, due, head.ended_at, head.save.rules_version, kept_until(head)}));
    }
    return true;
  }

  Status add_seat(const SeatedPlayer& seated) {
    REPRISE_LET(const int64_t added,
                sql_.run("INSERT INTO room_seats VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                         {number_, seated.seat, seated.player, write_.change->head.shared_key}));
    if (added == 1) return {};
    return fail_with(
        ErrorCode::kExists, quote(seated.player),
        " has had a seat under these shared dice, and may have another once they change");
  }

  Status add_records(const RoomChange& change) {
    REPRISE_TRY(sql_.send("INSERT INTO room_steps VALUES ($1, $2, $3)",
                          {number_, change.head.save.counter, Blob{encode(change.step)}}));
    for (const SeatUpdate& update : change.updates) {
      REPRISE_TRY(sql_.send("INSERT INTO room_updates VALUES ($1, $2, $3, $4)",
                            {number_, update.seat, update.number, Blob{encode(update)}}));
    }
    return {};
  }

  // Gives those who are in the register. They are locked before any mail is, and the boards after.
  Result<std::vector<SeatedPlayer>> lock_scorers(const RoomChange& change) {
    std::vector<uint32_t> seats;
    seats.reserve(change.results.size());
    for (const ResultsChange& moved : change.results) seats.push_back(moved.seat);
    std::ranges::sort(seats);
    REPRISE_LET(std::vector<SeatedPlayer> seated, read_seats(sql_, number_, seats));
    std::ranges::sort(seated, {}, &SeatedPlayer::player);
    std::vector<SeatedPlayer> scorers;
    for (SeatedPlayer& one : seated) {
      REPRISE_LET(const bool is_registered, lock_player_row(sql_, one.player));
      if (is_registered) scorers.push_back(std::move(one));
    }
    return scorers;
  }

  // Returns false if some that the room has taken was no longer waiting.
  Result<bool> move_mail(const RoomChange& change) {
    const RoomHead& head = change.head;
    const MailOrigin origin{{true, parent_.id}, head.save.game, head.save.counter, head.time};
    REPRISE_LET(const bool has_waited,
                change.mail.empty() ? true : settle_room_mail(sql_, origin, change.mail));
    if (!has_waited) return false;
    if (!change.posted.empty()) REPRISE_TRY(post_mail(sql_, origin, change.posted));
    if (head.ended_at != 0) REPRISE_TRY(turn_away_room_mail(sql_, parent_.id, head.time));
    return true;
  }

  Sql& sql_;
  const RoomWrite& write_;
  const StoredRoom& parent_;
  int64_t number_;
};

// Whether it adds a step and updates, and changes nothing of the room but its head.
bool is_bare_step(const RoomWrite& write) {
  const RoomChange* change = write.change;
  const StoredRoom& parent = write.parent;
  return change != nullptr && parent.number != 0 && !write.request.key.empty() &&
         !write.ends_vacancy && change->joined.empty() && change->mail.empty() &&
         change->posted.empty() && change->results.empty() && change->head.ended_at == 0 &&
         change->head.activation == parent.head.activation &&
         change->head.save.rules_version == parent.head.save.rules_version &&
         due_after(write) == parent.due_at;
}

// What a RoomWriter does with such a write, in one of PostgreSQL's round trips and not three.
Result<bool> write_in_one_statement(Sql& sql, const RoomWrite& write) {
  constexpr std::string_view kWrite = R"(
WITH locked AS (
  SELECT number FROM rooms WHERE number = $1 AND stamp = $2 AND due_at = $3 FOR NO KEY UPDATE),
claimed AS (
  INSERT INTO requests SELECT $4, $5, $6, $7 FROM locked ON CONFLICT DO NOTHING RETURNING 1),
stepped AS (
  INSERT INTO room_steps SELECT $1, $8, $9 FROM claimed),
told AS (
  INSERT INTO room_updates SELECT $1, given.* FROM claimed,
    unnest((SELECT $10::bigint[]), (SELECT $11::bigint[]), (SELECT $12::bytea[])) AS given)
UPDATE rooms SET stamp = $13, head = $14 FROM claimed WHERE number = $1)";
  const RoomChange& change = *write.change;
  PostgresArray seats;
  PostgresArray numbers;
  PostgresArray records;
  for (const SeatUpdate& update : change.updates) {
    seats.add(update.seat);
    numbers.add(update.number);
    records.add(Blob{encode(update)});
  }
  const StoredRoom& parent = write.parent;
  const RequestRow& request = write.request;
  const std::string head = packed_head(change.head);
  REPRISE_LET(const int64_t updated,
              sql.run(kWrite, {parent.number, parent.stamp, parent.due_at, request.key,
                               Blob{request.digest}, write.arrived, Blob{request.outcome},
                               change.head.save.counter, Blob{encode(change.step)}, seats.text(),
                               numbers.text(), records.text(), stamp_of(head), Blob{head}}));
  return updated == 1;
}

bool has_anything_to_store(const RoomWrite& write) {
  const StoredRoom& parent = write.parent;
  return write.change != nullptr || !write.request.key.empty() || write.ends_vacancy ||
         due_after(write) != parent.due_at || (parent.has_mail && parent.head.ended_at != 0);
}

}  // namespace

Result<bool> write_room(Store& store, const RoomWrite& write) {
  if (!has_anything_to_store(write)) return true;
  const bool is_bare = is_bare_step(write);
  const Store::Attempt attempt = [&](Sql& sql) {
    return is_bare && sql.dialect() == Dialect::kPostgres ? write_in_one_statement(sql, write)
                                                          : RoomWriter(sql, write).run();
  };
  return store.try_write(attempt, is_bare ? &Store::write_at_once : &Store::write);
}

}  // namespace reprise
