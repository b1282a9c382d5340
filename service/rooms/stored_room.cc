#include "service/rooms/stored_room.h"

#include <algorithm>

#include "service/register/compression.h"
#include "service/register/mail/mail.h"
#include "service/register/requests.h"

namespace reprise {
namespace {

// Decodes column 1 of each row, whose column 0 must count up from `first` if that is given.
template <class T>
Result<std::vector<T>> read_room_records(Sql& sql, std::string_view what, std::string_view select,
                                         std::initializer_list<Datum> values,
                                         std::optional<uint64_t> first) {
  std::vector<T> records;
  Status sound;
  REPRISE_TRY(sql.run(select, values, [&](Row row) {
    const uint64_t number = first ? *first + records.size() : row[0].count();
    Result<T> record = decode<T>(row[1].bytes);
    if (sound && (!record || row[0].count() != number))
      sound = fail_with(ErrorCode::kDamaged, "the room's ", what, ' ', number,
                        " is missing or damaged");
    if (sound) records.push_back(std::move(*record));
  }));
  REPRISE_TRY(sound);
  return records;
}

}  // namespace

int64_t RoomHead::next_due() const {
  if (ended_at != 0) return 0;
  return deadline_at == 0 || closes_at == 0 ? std::max(deadline_at, closes_at)
                                            : std::min(deadline_at, closes_at);
}

std::string packed_head(const RoomHead& head) { return compress(encode(head)); }

Result<StoredRoom> read_room(Sql& sql, const std::string& id, std::string_view player) {
  REPRISE_TRY(check_name("room", id));
  REPRISE_TRY(check_name("player", player, 0));
  static const std::string kSelect =
      cat("SELECT number, stamp, due_at, CAST(CASE WHEN EXISTS (SELECT 1 FROM mail_moves WHERE "
          "party = rooms.id AND ",
          kMoveWaitsForRoom,
          ") THEN 1 ELSE 0 END AS BIGINT), (SELECT MAX(seat) FROM room_seats WHERE player = $2 AND "
          "room = rooms.number), head, has_vacancy, fault, (SELECT MAX(id) FROM heartbeat), "
          "(SELECT time FROM heartbeat ORDER BY id DESC LIMIT 1) FROM rooms WHERE id = $1");
  Result<StoredRoom> found = StoredRoom{id};
  REPRISE_TRY(sql.run(kSelect, {id, player}, [&](Row row) {
    Result<RoomHead> head = decode<RoomHead>(decompress(row[5].bytes).value_or(""));
    if (!head || !head->save.room || !head->save.state) {
      found = fail_with(ErrorCode::kDamaged, "the stored room ", quote(id), " is damaged");
      return;
    }
    const auto seat = static_cast<uint32_t>(player.empty() ? 0 : row[4].number);
    found = {.id = id,
             .number = row[0].number,
             .stamp = row[1].number,
             .due_at = row[2].number,
             .has_vacancy = row[6].number != 0,
             .fault = row[7].text(),
             .has_mail = row[3].number != 0,
             .seat = seat,
             .head = std::move(*head),
             .served_since = row[8].number,
             .served_until = row[9].number};
  }));
  if (found && found->number == 0)
    return fail_with(ErrorCode::kNotFound, "there is no room ", quote(id));
  return found;
}

Result<std::vector<SeatedPlayer>> read_seats(Sql& sql, int64_t room,
                                             std::span<const uint32_t> seats) {
  std::vector<SeatedPlayer> seated;
  if (seats.empty()) return seated;
  REPRISE_TRY(
      sql.run("SELECT seat, player FROM room_seats WHERE room = $1 AND seat BETWEEN $2 AND $3 "
              "ORDER BY seat",
              {room, seats.front(), seats.back()}, [&](Row row) {
                const auto seat = static_cast<uint32_t>(row[0].number);
                if (std::ranges::binary_search(seats, seat))
                  seated.push_back({seat, row[1].text()});
              }));
  return seated;
}

Result<uint32_t> read_seat_of(Sql& sql, int64_t room, std::string_view player) {
  if (player.empty()) return 0;
  return sql
      .number("SELECT MAX(seat) FROM room_seats WHERE player = $1 AND room = $2", {player, room})
      .map([](int64_t seat) { return static_cast<uint32_t>(seat); });
}

Result<std::vector<SeatUpdate>> read_updates(Sql& sql, int64_t room, uint32_t seat, uint64_t first,
                                             int64_t most) {
  return read_room_records<SeatUpdate>(
      sql, "update",
      "SELECT place, record FROM room_updates WHERE room = $1 AND seat = $2 AND place >= $3 "
      "ORDER BY place LIMIT $4",
      {room, seat, first, most}, first);
}

Result<SeatUpdate> read_last_update(Sql& sql, int64_t room, uint32_t seat) {
  REPRISE_LET(std::vector<SeatUpdate> found,
              read_room_records<SeatUpdate>(
                  sql, "update",
                  "SELECT place, record FROM room_updates WHERE room = $1 AND seat = $2 "
                  "ORDER BY place DESC LIMIT 1",
                  {room, seat}, std::nullopt));
  if (found.empty()) return fail_with(ErrorCode::kNotFound, "the room has been pruned");
  return std::move(found.front());
}

Result<std::vector<RoomStep>> read_steps(Sql& sql, int64_t room, uint64_t first) {
  return read_room_records<RoomStep>(
      sql, "step",
      "SELECT step, record FROM room_steps WHERE room = $1 AND step >= $2 ORDER BY step LIMIT 256",
      {room, first}, first);
}

}  // namespace reprise
