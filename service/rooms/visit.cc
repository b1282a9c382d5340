#include "service/rooms/visit.h"

#include "service/rooms/heartbeat.h"
#include "service/rooms/room_write.h"
#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

constexpr int64_t kMostMailAtOnce = 100;

// All that has happened to a room since its last step, apart from time.
struct RoomNews {
  std::vector<Activation> activations;
  std::vector<RoomMail> mail;
  std::vector<SeatedPlayer> seats;  // Only if a player has been deleted.
};

Result<RoomNews> read_room_news(Store& store, const StoredRoom& room, bool follows_patches) {
  RoomNews news;
  if (!follows_patches && !room.has_mail && !room.has_vacancy) return news;
  REPRISE_TRY(store.glance([&](Sql& sql) -> Status {
    if (follows_patches) {
      REPRISE_LET(news.activations, read_activations(sql, room.head.save.game));
    }
    if (room.has_vacancy) {
      REPRISE_LET(news.seats, read_seats(sql, room.number, room.head.save.room->seats));
    }
    if (!room.has_mail) return {};
    REPRISE_LET(news.mail, read_room_mail(sql, room.id, kMostMailAtOnce));
    for (RoomMail& mail : news.mail) {
      REPRISE_LET(mail.notice.seat, read_seat_of(sql, room.number, mail.from_player));
    }
    return {};
  }));
  return news;
}

void keep_room_fault(Register& reg, const std::string& room, std::string_view cause) {
  // The caller's answer is the same whether or not this can be kept.
  static_cast<void>(reg.store->write([&](Sql& sql) {
    return sql.send("UPDATE rooms SET fault = $2 WHERE id = $1 AND fault <> $2",
                    {room, clipped(printable(cause))});
  }));
}

class Visitor {
 public:
  Visitor(Register& reg, const Visit& visit, const Call& call)
      : reg_(reg), visit_(visit), budget_{call.cancelled, kLastTick} {}

  // None if it must be tried again.
  Result<std::optional<Visited>> attempt() {
    REPRISE_TRY(reg_.store->glance([&](Sql& sql) -> Status {
      REPRISE_LET(room_, read_room(sql, visit_.room, visit_.player));
      REPRISE_LET(outages_, read_outages(sql, room_, reg_.sim.clock()));
      return {};
    }));
    // A day's dice close by the same clock that opens their replays.
    now_ = room_.head.shared_key != 0 ? reg_.sim.clock() : visit_.now;
    if (room_.head.ended_at != 0)
      return store(nullptr, {.refusal_reason = std::string(kRoomHasEnded)}, visit_.id);

    if (visit_.way == Visit::Way::kAbandoning) {
      const RoomChange change = abandon_room(room_.head, now_);
      return store(&change, {}, visit_.id);
    }

    Save save = room_.head.save;
    REPRISE_TRY(reg_.check_playable(save.game, save.rules_version));
    REPRISE_LET(PackRef pack, reg_.sim.library.pack_of(save));
    REPRISE_LET(Runner runner,
                Runner::open(std::move(pack), save, budget_, 0).map_error([](const Error& error) {
                  return Error{ErrorCode::kRulesFailed,
                               cat("the stored room does not load: ", error.message)};
                }));
    RoomTurn turn(room_.head, std::move(runner), now_);
    const bool is_halted = visit_.way == Visit::Way::kHalted;
    if (is_halted) turn.halt();
    REPRISE_LET(const bool is_present, is_halted ? true : catch_up(turn));
    if (!is_present) {
      REPRISE_LET(const RoomChange* so_far, turn.conclude());
      REPRISE_TRY(store(so_far, {}, RequestId::none()));
      return std::nullopt;
    }
    WriteResult outcome;
    if (turn.has_ended()) {
      outcome.refusal_reason = kRoomHasEnded;
    } else if (visit_.act) {
      REPRISE_LET(outcome, visit_.act(turn, room_));
    }
    REPRISE_LET(const RoomChange* change, turn.conclude());
    return store(change, std::move(outcome), visit_.id);
  }

 private:
  Result<std::vector<Patch>> patches_for(const Pack& pack,
                                         std::span<const Activation> activations) {
    const Library& library = reg_.sim.library;
    const std::string& game = room_.head.save.game;
    if (!is_unactivated(activations))
      REPRISE_TRY(reg_.check_playable(game, rules_in_force(library, game, activations, now_)));
    REPRISE_LET(std::vector<Patch> patches, patches_due(library, pack, activations, now_,
                                                        {room_.head.activation, room_.head.time}));
    for (const Patch& patch : patches) {
      REPRISE_TRY(reg_.check_playable(game, patch.pack->rules.info().rules_version));
      REPRISE_TRY(reg_.bundles.remember(patch.pack->rules));
    }
    return patches;
  }

  Result<bool> catch_up(RoomTurn& turn) {
    const PackRef pack = turn.runner().pack();
    const bool follows = pack->rules.description().room.follows_patches;
    REPRISE_LET(RoomNews news, read_room_news(*reg_.store, room_, follows || !room_.fault.empty()));
    const auto is_new_fix = [&](const Activation& one) {
      return one.is_fix && one.number > room_.head.activation;
    };
    // Even a room that keeps its rules takes a fix, once those have failed in it.
    const bool moves =
        follows || std::ranges::any_of(started_by(news.activations, now_), is_new_fix);
    REPRISE_LET(const std::vector<Patch> patches,
                moves ? patches_for(*pack, news.activations) : std::vector<Patch>());
    const bool more_mail = std::ssize(news.mail) == kMostMailAtOnce;
    REPRISE_LET(const bool is_present,
                turn.catch_up(outages_, patches, std::move(news.mail), more_mail));
    for (const auto& [cause, is_stuck] : turn.mail_faults()) {
      if (is_stuck && clipped(printable(cause)) == room_.fault) continue;
      static_cast<void>(hide_room_fault(reg_, room_.id, cause));
      if (is_stuck) keep_room_fault(reg_, room_.id, cause);
    }
    if (!is_present) return false;
    for (const auto& [seat, player] : news.seats) {
      if (player.empty() && !turn.has_ended()) REPRISE_TRY(turn.leave(seat));
    }
    ends_vacancy_ = room_.has_vacancy;
    return true;
  }

  Result<std::optional<Visited>> store(const RoomChange* change, WriteResult outcome,
                                       const RequestId& id) {
    const RoomWrite write{room_, change, id.row(outcome), now_, reg_.sim.clock(), ends_vacancy_};
    const Result<bool> is_stored = write_room(*reg_.store, write);
    // One that seems to have failed may have been stored all the same.
    if (change != nullptr && !change->updates.empty()) reg_.bell.ring(room_.id);
    if (!is_stored) return Failure(is_stored.error());
    if (!*is_stored) return std::nullopt;
    Visited visited{std::move(outcome)};
    visited.is_mail_stuck = room_.has_mail && (change == nullptr || change->mail.empty());
    if (change == nullptr) return visited;
    visited.game = room_.head.save.game;
    for (const SeatUpdate& update : change->updates) {
      if (update.seat == visited.outcome.seat &&
          std::cmp_equal(update.number, visited.outcome.number))
        visited.update = update;
    }
    return visited;
  }

  Register& reg_;
  const Visit& visit_;
  Budget budget_;
  StoredRoom room_;
  std::vector<Outage> outages_;
  int64_t now_ = 0;
  bool ends_vacancy_ = false;
};

}  // namespace

Result<Visited> visit_room(Register& reg, const Visit& visit, const Call& call) {
  constexpr int kMostAttempts = 64;
  const std::scoped_lock lock(reg.room_locks[hash_bytes(visit.room) % reg.room_locks.size()]);
  for (int attempts = 0; attempts < kMostAttempts; ++attempts) {
    if (call.cancelled && call.cancelled())
      return fail_with(ErrorCode::kCancelled, "the caller left");
    Result<std::optional<Visited>> visited = Visitor(reg, visit, call).attempt();
    if (visited && *visited) return std::move(**visited);
    // A retry is played like any other call, and so may fail where the first did not.
    if (!is_store_failure(visited)) {
      REPRISE_LET(std::optional<WriteResult> first, recall_outcome(reg, visit.id));
      if (first) return Visited{std::move(*first)};
    }
    if (visited) continue;
    const Error& error = visited.error();
    if (error.code != ErrorCode::kRulesFailed) return Failure(error);
    keep_room_fault(reg, visit.room, error.message);
    return hide_room_fault(reg, visit.room, error.message);
  }
  return fail_with(ErrorCode::kUnavailable, "the room is busy; try again");
}

Result<StoredRoom> read_present_room(Register& reg, const std::string& id, std::string_view player,
                                     int64_t now, const Call& call) {
  StoredRoom room;
  std::vector<Outage> outages;
  const Store::Work read = [&](Sql& sql) -> Status {
    REPRISE_LET(room, read_room(sql, id, player));
    REPRISE_LET(outages, read_outages(sql, room, reg.sim.clock()));
    return {};
  };
  REPRISE_TRY(reg.store->glance(read));
  // What is stored can be read even where the room cannot be played.
  if ((room.needs_attention(now) || !outages.empty()) && visit_room(reg, {id, now}, call))
    REPRISE_TRY(reg.store->glance(read));
  return room;
}

Result<std::optional<WriteResult>> recall_outcome(Register& reg, const RequestId& id) {
  std::optional<WriteResult> first;
  const Store::Work recall = [&](Sql& sql) -> Status {
    REPRISE_LET(first, id.recall(sql));
    return {};
  };
  if (id.is_given()) REPRISE_TRY(reg.store->glance(recall));
  // It can be read before a standby has it, and a write waits for that.
  if (first) REPRISE_TRY(reg.store->write(recall));
  return first;
}

Failure hide_room_fault(const Register& reg, const std::string& room, std::string_view cause) {
  if (reg.report_room_fault)
    reg.report_room_fault(cat("in the room ", quote(room), ", ", clipped(printable(cause))));
  return fail_with(ErrorCode::kRulesFailed, "the room's rules failed, and nothing was changed");
}

}  // namespace reprise
