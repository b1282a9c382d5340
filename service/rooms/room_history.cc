#include "service/rooms/room_history.h"

#include <numeric>

#include "replay/analysis/check.h"
#include "service/rooms/rooms.h"
#include "service/rooms/visit.h"

namespace reprise {
namespace {

Result<Save> read_room_start(Sql& sql, const StoredRoom& room) {
  REPRISE_LET(std::vector<RoomStep> steps, read_steps(sql, room.number, 0));
  if (steps.empty() || !steps[0].start)
    return fail_with(ErrorCode::kDamaged, "the room's first step is missing");
  return std::move(*steps[0].start);
}

// `each` is called after every step, with its number.
template <class Each>
Status redo_room(Sql& sql, const Library& library, const StoredRoom& room, Runner& runner,
                 Each each) {
  for (uint64_t next = 0; next <= room.head.save.counter;) {
    REPRISE_LET(std::vector<RoomStep> steps, read_steps(sql, room.number, next));
    if (steps.empty()) return broken_history(next, "the step is missing");
    for (RoomStep& step : steps) {
      const HistoryEntry entry{.counter = next++,
                               .actions = std::move(step.actions),
                               .tick = step.tick,
                               .state_hash = step.state_hash};
      REPRISE_TRY(redo(library, entry, runner));
      each(entry);
    }
  }
  REPRISE_LET(Save last, runner.snapshot());
  last.counter = room.head.save.counter;
  if (encode(last) == encode(room.head.save)) return {};
  return fail_with(ErrorCode::kDamaged, "the room's head is not what its steps make");
}

Status audit_room(Register& reg, Sql& sql, const std::string& id) {
  REPRISE_LET(const StoredRoom room, read_room(sql, id));
  REPRISE_LET(Save start, read_room_start(sql, room));
  const Budget budget{.most_ticks = kLastTick};
  REPRISE_LET(Runner runner, reg.load(start, budget));
  REPRISE_LET(const bool fresh, is_fresh(runner.pack(), start));
  if (!fresh) return fail_with(ErrorCode::kDamaged, "its first save is not what its key makes");
  runner.keep_outbox();
  RoomMailRecord played;
  REPRISE_TRY(redo_room(sql, reg.sim.library, room, runner, [&](const HistoryEntry& entry) {
    for (PostedMail& mail : runner.take_outbox().posted)
      played.posted.emplace_back(entry.counter, std::move(mail.body));
    for (const Action& action : entry.actions) {
      if (const auto* notice = std::get_if<Notice>(&action); notice != nullptr && notice->is_mail())
        played.taken.emplace_back(entry.counter, notice->body);
    }
  }));
  REPRISE_LET(RoomMailRecord recorded, read_room_mail_record(sql, id));
  std::ranges::sort(played.taken);
  std::ranges::sort(recorded.taken);
  if (played.posted != recorded.posted || played.taken != recorded.taken)
    return fail_with(ErrorCode::kDamaged,
                     "the mail that it posted and took is not what the record has");
  return {};
}

Status describe_room(Sql& sql, AuditedRoom& audited) {
  REPRISE_LET(const StoredRoom room, read_room(sql, audited.id));
  audited.game = room.head.save.game;
  audited.tick = room.head.save.tick;
  audited.time = room.head.time;
  REPRISE_TRY(
      sql.run("SELECT player FROM room_seats WHERE room = $1 AND player <> '' ORDER BY seat",
              {room.number}, [&](Row row) { audited.players.push_back(row[0].text()); }));
  return {};
}

Status check_replay_is_open(const StoredRoom& room, int64_t now) {
  const RoomHead& head = room.head;
  if (head.ended_at == 0)
    return fail_with(ErrorCode::kRefused, "the room ", quote(room.id),
                     " has not ended, and its replay would show what it hides");
  if (const int64_t opens = head.closes_at + kSharedDiceLagMs;
      head.shared_key != 0 && now < opens) {
    return fail_with(ErrorCode::kRefused, "other rooms share the dice of ", quote(room.id),
                     ", so its replay opens at ", format_timestamp(Timestamp::from_millis(opens)));
  }
  return {};
}

}  // namespace

Result<std::vector<AuditedRoom>> audit_rooms(Register& reg, const std::string& last, int64_t most) {
  std::vector<AuditedRoom> rooms;
  REPRISE_TRY(reg.store->read([&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run("SELECT id FROM rooms WHERE id > $1 ORDER BY id LIMIT $2", {last, most},
                        [&](Row row) { rooms.push_back({row[0].text()}); }));
    for (AuditedRoom& room : rooms) {
      Status sound = audit_room(reg, sql, room.id);
      if (is_store_failure(sound)) return sound;
      if (sound) continue;
      room.fault = sound.error().message;
      room.is_judged = unless_rules_failed(sound) && sound.error().code != ErrorCode::kNotFound;
      if (Status described = describe_room(sql, room); is_store_failure(described))
        return described;
    }
    return {};
  }));
  return rooms;
}

Status rpc::get_room_replay(Register& reg, const v1::GetRoomReplayRequest& request,
                            v1::GetRoomReplayResponse& reply, const Call& call) {
  const int64_t now = reg.sim.clock();
  REPRISE_LET(const StoredRoom room, read_present_room(reg, request.room(), "", now, call));
  REPRISE_TRY(check_replay_is_open(room, now));
  REPRISE_TRY(reg.check_playable(room.head.save.game, room.head.save.rules_version));
  // An ended room never changes, so this needs no snapshot.
  return reg.store->glance([&](Sql& sql) -> Status {
    REPRISE_LET(Save start, read_room_start(sql, room));
    const Budget budget{call.cancelled, kLastTick};
    REPRISE_LET(Runner runner, reg.load(start, budget));
    Recorder recorder(runner, start,
                      {.embed_content = true,
                       .embed_builtin = false,
                       .expected_ticks = room.head.save.tick,
                       .signer = reg.sim.sealer(call).signer()});
    REPRISE_TRY(redo_room(sql, reg.sim.library, room, runner, [&](const HistoryEntry& entry) {
      recorder.writer().hash(entry.tick, entry.state_hash, nullptr);
    }));
    REPRISE_LET(*reply.mutable_replay(), recorder.finish(runner));
    std::vector<uint32_t> ever(room.head.save.room->joined);
    std::iota(ever.begin(), ever.end(), 1);
    REPRISE_LET(const auto seats, read_seats(sql, room.number, ever));
    reply.clear_room();
    put_room(room, seats, *reply.mutable_room());
    return {};
  });
}

}  // namespace reprise
