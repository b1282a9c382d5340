// The calls that give players seats: making a room, and joining one.
#include <set>

#include "service/register/boards/period.h"
#include "service/rooms/room_write.h"
#include "service/rooms/rooms.h"
#include "service/rooms/visit.h"

namespace reprise::rpc {
namespace {

constexpr size_t kLargestBrought = size_t{64} << 10U;

struct Brought {
  std::string json;
  std::optional<std::string> refusal = {};
};

// What a player's stored save answers to a room's question.
Result<Brought> ask_what_they_bring(Register& reg, const std::string& id, std::string_view brings,
                                    const Call& call) {
  if (brings.empty()) return Brought{};
  Player player;
  std::vector<Queued> waiting;
  REPRISE_TRY(reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(player, read_player(sql, id));
    REPRISE_LET(waiting, read_queue(sql, id, 0, 0));
    return {};
  }));
  const auto [game, asked] = Brings::of(brings);
  if (player.game != game)
    return fail(quote(id), " plays ", player.game, ", and this room is for players of ", game);
  REPRISE_TRY(reg.check_playable(player.game, player.head.rules_version));
  const Budget budget = reg.sim.budget(call);
  REPRISE_LET(Runner save, reg.load(player.head, budget));
  // Or one who stayed away would go on bringing what a restore has taken back.
  save.take_throws_as_refusals();
  for (const Queued& queued : waiting) {
    const std::optional<Notice>& notice = queued.sent.notice;
    if (notice && notice->kind != NoticeKind::kMail)
      REPRISE_TRY(save.offer(TimedCommand::of(*notice)));
  }
  const Result<const QuestionInfo*> question = save.rules().question(asked);
  if (!question || (*question)->saves != 1)
    return fail(quote(id), " plays ", player.game, ", whose saves cannot be asked for their ",
                quote(asked));
  const Result<std::string> answer =
      ask_question(*save.pack(), **question, "", {&save, 1}, call.cancelled);
  if (!answer && answer.error().code == ErrorCode::kInvalid)
    return Brought{"", std::string(answer.error().reason())};
  if (!answer) return Failure(answer.error());
  v1::Payload payload;
  REPRISE_TRY(
      PayloadWriter(v1::PAYLOAD_FORM_JSON, {}).write(*(*question)->answer, *answer, payload));
  if (payload.json().size() > kLargestBrought)
    return Brought{"", cat("what they bring is over ", kLargestBrought, " bytes")};
  return Brought{payload.json()};
}

RoomAnswer seat_player(Register& reg, const std::string& room, RoomTurn& turn,
                       const std::string& player, const Call& call) {
  const RoomInfo& info = turn.runner().rules().description().room;
  Result<Brought> brought = ask_what_they_bring(reg, player, info.brings, call);
  if (brought)
    return brought->refusal ? brought->refusal : turn.join(player, std::move(brought->json));
  if (unless_rules_failed(brought) && brought.error().code != ErrorCode::kDamaged)
    return Failure(brought.error());
  // It is no fault of the room's. The cause may quote the save, which is not for the other players.
  static_cast<void>(hide_room_fault(reg, room, brought.error().message));
  return fail_with(ErrorCode::kRefused, "the save of ", quote(player),
                   " failed to say what it brings");
}

// Gives the key, and notes in the head which it is.
Result<std::string> take_shared_key(Register& reg, const std::string& game, ScorePeriod kind,
                                    int64_t now, RoomHead& head) {
  head.closes_at = *boards::bounds_of(boards::period_at(kind, now, 0), {}).end;
  std::string key;
  const Store::Work read = [&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run(
        "SELECT number, secret FROM room_keys WHERE game = $1 AND closes_at = $2 AND kind = $3",
        {game, head.closes_at, static_cast<int>(kind)}, [&](Row row) {
          head.shared_key = row[0].number;
          key = row[1].text();
        }));
    return {};
  };
  REPRISE_TRY(reg.store->glance(read));
  if (head.shared_key != 0) return key;
  REPRISE_TRY(reg.store->write([&](Sql& sql) -> Status {
    REPRISE_TRY(
        sql.send("INSERT INTO room_keys (game, closes_at, kind, secret) VALUES ($1, $2, $3, $4) ON "
                 "CONFLICT DO NOTHING",
                 {game, head.closes_at, static_cast<int>(kind), Blob{reg.sim.draw_key()}}));
    return read(sql);
  }));
  return key;
}

Status check_creation(const v1::CreateRoomRequest& request) {
  REPRISE_TRY(check_name("room", request.room()));
  REPRISE_TRY(check_payload_size("setup", request.setup()));
  if (std::cmp_greater(request.players_size(), kMostSeats))
    return fail_with(ErrorCode::kTooLarge, "players: no room has more than ", kMostSeats, " seats");
  std::set<std::string_view> named;
  for (const std::string& player : request.players()) {
    REPRISE_TRY(check_name("players", player));
    if (!named.insert(player).second) return fail("players: ", quote(player), " is named twice");
  }
  return {};
}

// Gives the refusal, which is empty if the room has been made.
Result<std::string> make_room(Register& reg, const v1::CreateRoomRequest& request,
                              const RequestId& id, const Call& call) {
  REPRISE_LET(int64_t now, reg.sim.now_of(request));
  REPRISE_LET(const StartingPack start, starting_pack(reg, request.game(), now, true));
  const Rules& rules = start.pack->rules;
  const RoomInfo& info = rules.description().room;
  if (std::cmp_greater(request.players_size(), info.seats))
    return fail("players: there are ", request.players_size(), ", and a room of ", request.game(),
                " seats ", info.seats);
  REPRISE_LET(const std::string setup,
              at(bytes_from(rules.setup_type(), request.setup()), "setup"));

  const bool is_shared = info.shared_dice != ScorePeriod::kUnspecified;
  if (is_shared) now = reg.sim.clock();
  StoredRoom room{
      .id = request.room(),
      .head = {.time = now, .activation = start.context.activation, .made_at = reg.sim.clock()}};
  REPRISE_LET(std::string key,
              is_shared ? take_shared_key(reg, request.game(), info.shared_dice, now, room.head)
                        : reg.sim.draw_key());
  const Budget budget = reg.sim.budget(call);
  REPRISE_LET(Runner runner, Runner::start_room(start.pack, std::move(key), reg.sim.draw_key(),
                                                setup, Timestamp::from_millis(now), budget));
  REPRISE_LET(Save first, runner.snapshot());
  RoomTurn turn(room.head, std::move(runner), now);
  WriteResult outcome;
  for (int i = 0; i < request.players_size() && outcome.refusal_reason.empty(); ++i) {
    REPRISE_LET(const std::optional<std::string> refusal,
                turn.has_ended()
                    ? std::string(kRoomHasEnded)
                    : seat_player(reg, request.room(), turn, request.players(i), call));
    if (refusal) outcome.refusal_reason = cat("seat ", i + 1, ": ", refusal_text(*refusal));
  }
  REPRISE_LET(RoomChange * change, outcome.refusal_reason.empty() ? turn.conclude() : nullptr);
  if (change != nullptr) {
    change->step.start = std::move(first);
    if (!start.is_pinned)
      REPRISE_TRY(reg.store->write(
          [&](Sql& sql) { return pin_rules(sql, request.game(), rules.info().rules_version); }));
  }
  const RoomWrite write{room, change, id.row(outcome), now, reg.sim.clock()};
  REPRISE_LET(const bool is_stored, write_room(*reg.store, write));
  if (!is_stored)
    return fail_with(ErrorCode::kExists, "there is a room ", quote(room.id), " already");
  return outcome.refusal_reason;
}

}  // namespace

Status create_room(Register& reg, const v1::CreateRoomRequest& request,
                   v1::CreateRoomResponse& reply, const Call& call) {
  REPRISE_TRY(check_creation(request));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  Result<std::string> refusal = make_room(reg, request, id, call);
  if (!refusal && !is_store_failure(refusal)) {
    REPRISE_LET(const std::optional<WriteResult> first, recall_outcome(reg, id));
    if (first) refusal = first->refusal_reason;
  }
  if (!refusal && refusal.error().code == ErrorCode::kRulesFailed)
    return hide_room_fault(reg, request.room(), refusal.error().message);
  REPRISE_LET(*reply.mutable_refusal_reason(), std::move(refusal));
  if (!reply.refusal_reason().empty()) return {};
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const StoredRoom room, read_room(sql, request.room()));
    REPRISE_LET(const auto seats, read_seats(sql, room.number, room.head.save.room->seats));
    put_room(room, seats, *reply.mutable_room());
    return {};
  });
}

Status join_room(Register& reg, const v1::JoinRoomRequest& request, v1::JoinRoomResponse& reply,
                 const Call& call) {
  REPRISE_LET(Visit visit, visit_for(reg, request));
  visit.act = [&](RoomTurn& turn, const StoredRoom& room) -> Result<WriteResult> {
    if (turn.is_taken(room.seat))
      return fail_with(ErrorCode::kExists, quote(request.player()), " has seat ", room.seat,
                       " already");
    REPRISE_LET(const std::optional<std::string> refusal,
                seat_player(reg, request.room(), turn, request.player(), call));
    if (refusal) return WriteResult{.refusal_reason = refusal_text(*refusal)};
    return WriteResult{.seat = turn.runner().envelope().room->joined};
  };
  REPRISE_LET(const Visited visited, visit_room(reg, visit, call));
  reply.set_seat(visited.outcome.seat);
  reply.set_refusal_reason(visited.outcome.refusal_reason);
  return {};
}

}  // namespace reprise::rpc
