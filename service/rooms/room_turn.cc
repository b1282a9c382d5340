#include "service/rooms/room_turn.h"

#include <algorithm>

#include "service/register/delivery.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/math/integer.h"

namespace reprise {
namespace {

// They bound one write, for a room that was left alone for long.
constexpr int kMostDeadlinesAtOnce = 256;
constexpr Tick kMostTicksAtOnce{int64_t{1} << 24U};

constexpr Reading::Parts kRoomParts = Reading::kState | Reading::kFinished;
constexpr size_t kLargestRoomState = size_t{4} << 20U;
// Clients take 4 MiB, and a page of updates may have 2 MiB before its last.
constexpr size_t kLargestUpdate = size_t{1} << 20U;

size_t size_of_update(uint32_t seat, std::string_view view, std::span<const ToldEvent> told) {
  constexpr size_t kEventFraming = 8;
  size_t size = view.size();
  for (const ToldEvent& one : told)
    size += one.audience.has(seat) ? one.event.size() + kEventFraming : 0;
  return size;
}

// `save` is the room's, with or without its state.
SeatUpdate next_update(SeatMark& mark, const Save& save, int64_t time) {
  return {.seat = mark.seat,
          .number = ++mark.updates,
          .time = time,
          .rules_version = save.rules_version,
          .content_hash = save.content_hash,
          .commitment = mark.updates == 1 ? save.room->commitment : "",
          .epoch = save.epoch.millis()};
}

}  // namespace

RoomTurn::RoomTurn(RoomHead head, Runner runner, int64_t now)
    : change_{std::move(head)},
      runner_(std::move(runner)),
      now_(std::max(now, change_.head.time)),
      furthest_(runner_.tick() + kMostTicksAtOnce) {
  runner_.record_to(&log_);
  runner_.keep_outbox();
  runner_.take_throws_as_refusals();
  if (change_.head.save.state) return;
  is_changed_ = true;
  is_published_ = false;
}

bool RoomTurn::is_taken(uint32_t seat) const {
  return std::ranges::binary_search(terms().seats, seat);
}

uint64_t RoomTurn::updates_of(uint32_t seat) const {
  const auto mark = std::ranges::find(change_.head.marks, seat, &SeatMark::seat);
  return mark == change_.head.marks.end() ? 0 : mark->updates;
}

Tick RoomTurn::tick_at(int64_t time) const {
  if (is_halted_) return runner_.tick();
  const int64_t elapsed = time - runner_.envelope().epoch.millis();
  return std::clamp(Tick{saturating_mul(elapsed, terms().ticks_per_second) / 1000}, runner_.tick(),
                    kLastTick);
}

int64_t RoomTurn::time_of_tick(Tick tick) const {
  const int64_t rate = terms().ticks_per_second;
  return runner_.envelope().epoch.millis() + (((tick.count * 1000) + rate - 1) / rate);
}

bool RoomTurn::has_posted_enough() const { return change_.posted.size() >= kMostPostedAtOnce; }

Result<bool> RoomTurn::catch_up(std::span<const Outage> outages, std::span<const Patch> patches,
                                std::vector<RoomMail> mail, bool more_mail) {
  const RoomHead& head = change_.head;
  const bool closes = head.closes_at != 0 && head.closes_at <= now_;
  if (closes) now_ = std::max(head.closes_at - 1, head.time);
  outages_ = outages;
  patches_ = patches;
  for (RoomMail& piece : mail) {
    if (closes && piece.time >= head.closes_at) continue;
    const int64_t time = std::clamp(piece.time, head.time, now_);
    REPRISE_LET(const bool is_there, catch_up_to(time));
    if (!is_there || has_ended()) return is_there;
    if (has_posted_enough()) return false;
    REPRISE_TRY(deliver(std::move(piece), std::max(time, head.time)));
  }
  if (more_mail && !change_.mail.empty()) return has_ended();
  REPRISE_LET(const bool is_there, catch_up_to(now_));
  if (is_there && closes && !has_ended()) REPRISE_TRY(close());
  return is_there;
}

// A time that is within an outage stands for its end.
Result<bool> RoomTurn::catch_up_to(int64_t time) {
  for (; !outages_.empty() && outages_.front().start < time; outages_ = outages_.subspan(1)) {
    const Outage& outage = outages_.front();
    REPRISE_LET(const bool is_there, play_up_to(outage.start));
    if (!is_there || has_ended()) return is_there;
    REPRISE_TRY(stand_still({outage.start, std::min(outage.end, now_)}));
  }
  return play_up_to(std::max(time, change_.head.time));
}

Status RoomTurn::stand_still(Outage outage) {
  RoomHead& head = change_.head;
  const int64_t length = outage.end - outage.start;
  REPRISE_TRY(pass_to(outage.start));
  runner_.move_epoch(Timestamp::from_millis(runner_.envelope().epoch.millis() + length));
  if (head.deadline_at != 0) head.deadline_at += length;
  head.time = std::max(head.time, outage.end);
  is_changed_ = true;
  return {};
}

Result<bool> RoomTurn::play_up_to(int64_t time) {
  for (; !patches_.empty() && !has_ended(); patches_ = patches_.subspan(1)) {
    // Nothing more is played under rules that a fix has replaced, which may be failing.
    if (std::ranges::none_of(patches_, &Patch::is_fix)) {
      const int64_t start = std::min(patches_.front().time, now_);
      if (start > time) break;
      REPRISE_LET(const bool is_there, fire_deadlines_by(start));
      if (!is_there || has_ended()) return is_there;
      REPRISE_TRY(pass_to(start));
    }
    // One that cannot move plays on where it is.
    REPRISE_LET(const Status moved, try_patch(runner_, patches_));
    if (!moved) continue;
    change_.head.activation = patches_.front().number;
    is_changed_ = true;
    is_published_ = false;
    if (std::ranges::none_of(patches_.subspan(1), &Patch::is_fix)) REPRISE_TRY(publish());
  }
  if (!is_published_ && is_changed_) REPRISE_TRY(publish());
  return fire_deadlines_by(time);
}

// Returns false if it had to stop short.
Result<bool> RoomTurn::fire_deadlines_by(int64_t time) {
  const RoomHead& head = change_.head;
  while (!has_ended()) {
    const bool is_due = head.deadline_at != 0 && head.deadline_at <= time;
    const bool is_too_far = tick_at(is_due ? head.deadline_at : time) > furthest_;
    if (!is_due && !is_too_far) break;
    if (deadlines_fired_++ == kMostDeadlinesAtOnce || has_posted_enough()) return false;
    is_changed_ = true;
    REPRISE_TRY(pass_to(is_too_far ? time_of_tick(furthest_) : head.deadline_at));
    REPRISE_TRY(publish());
    if (is_too_far) return has_ended();
  }
  return true;
}

Status RoomTurn::pass_to(int64_t time) {
  is_published_ = false;
  change_.head.time = std::max(change_.head.time, time);
  return runner_.run_to(tick_at(time), kRoomParts);
}

// The ticks up to `time` go in the same call of the rules, since no deadline lies among them.
Result<PlayResult> RoomTurn::give(TimedCommand command, int64_t time) {
  is_published_ = false;
  change_.head.time = time;
  command.tick = tick_at(time);
  const NoticeKind kind =
      command.notice != nullptr ? command.notice->kind : NoticeKind::kUnspecified;
  is_way_out_ = kind == NoticeKind::kLeave || kind == NoticeKind::kClose;
  return runner_.play({&command, 1}, command.tick, kRoomParts);
}

RoomAnswer RoomTurn::give_or_fail(TimedCommand command) {
  REPRISE_LET(PlayResult played, give(command, now_));
  if (played.threw) return fail_with(ErrorCode::kRulesFailed, *played.refusal);
  if (!played.refusal) is_changed_ = true;
  return std::move(played.refusal);
}

Status RoomTurn::insist(Notice notice) {
  REPRISE_LET(const std::optional<std::string> refusal, give_or_fail(TimedCommand::of(notice)));
  return refusal ? fail_with(ErrorCode::kRulesFailed, *refusal) : Status();
}

RoomAnswer RoomTurn::join(const std::string& player, std::string brought) {
  // The newcomer is not to hear what was said before they came.
  if (tick_at(now_) > runner_.tick()) {
    REPRISE_TRY(pass_to(now_));
    REPRISE_TRY(publish());
    if (has_ended()) return std::string(kRoomHasEnded);
  }
  const Notice notice{{}, NoticeKind::kJoin, terms().joined + 1, std::move(brought)};
  REPRISE_LET(std::optional<std::string> refusal, give_or_fail(TimedCommand::of(notice)));
  if (refusal) return refusal;
  change_.head.marks.push_back({notice.seat});
  change_.joined.push_back({notice.seat, player});
  REPRISE_TRY(publish());
  return std::nullopt;
}

RoomAnswer RoomTurn::send(uint32_t seat, std::string_view command) {
  REPRISE_LET(std::optional<std::string> refusal,
              give_or_fail({{}, command, Issuer::kPlayer, seat}));
  if (!refusal) REPRISE_TRY(publish());
  return refusal;
}

Status RoomTurn::leave(uint32_t seat) {
  REPRISE_TRY(insist({{}, NoticeKind::kLeave, seat}));
  REPRISE_LET(const bool finished, runner_.finished());
  return terms().seats.empty() && !finished ? close() : publish();
}

Status RoomTurn::deliver(RoomMail mail, int64_t time) {
  if (!is_taken(mail.notice.seat)) mail.notice.seat = 0;
  REPRISE_TRY(pass_to(time));
  REPRISE_LET(const PlayResult played, try_delivery(runner_, log_, [&]() -> Result<PlayResult> {
                REPRISE_LET(PlayResult given, give(TimedCommand::of(mail.notice), time));
                std::vector<uint32_t> seats = terms().seats;
                if (change_.head.has_spectators) seats.push_back(kSpectator);
                if (!given.refusal) REPRISE_TRY(look(seats));
                return given;
              }));
  if (played.threw)
    mail_faults_.push_back({*played.refusal, mail.notice.kind != NoticeKind::kMail});
  // Its sender may be shown the reason.
  mail.refusal = played.threw ? "the rules failed" : played.refusal;
  // What may not be refused keeps waiting.
  if (mail.refusal && mail.notice.kind != NoticeKind::kMail) return {};
  is_changed_ = true;
  change_.mail.push_back(std::move(mail));
  return publish();
}

Status RoomTurn::close() {
  REPRISE_TRY(insist({{}, NoticeKind::kClose}));
  return publish();
}

// To pass a limit is a failure of the rules. None may keep a player in, or a room from paying out.
Result<RoomReading> RoomTurn::look(std::span<const uint32_t> seats) const {
  REPRISE_LET(RoomReading reading, runner_.live().look(seats));
  if (is_way_out_ || has_ended()) return reading;
  REPRISE_LET(const Reading* own, runner_.read(Reading::kState));
  if (own->state.size() > kLargestRoomState)
    return fail_with(ErrorCode::kRulesFailed, "its state would be larger than ", kLargestRoomState,
                     " bytes");
  const Outbox& outbox = *runner_.outbox();
  if (outbox.posted.size() > kMostPostedAtOnce)
    return fail_with(ErrorCode::kRulesFailed, "it would post more than ", kMostPostedAtOnce,
                     " pieces of mail at once");
  for (size_t i = 0; i < seats.size(); ++i) {
    if (size_of_update(seats[i], reading.seats[i].view, outbox.told) > kLargestUpdate)
      return fail_with(ErrorCode::kRulesFailed, "the view and the events of seat ", seats[i],
                       " would be larger than ", kLargestUpdate, " bytes");
  }
  return reading;
}

// Works out each seat's news, and the next deadline.
Status RoomTurn::publish() {
  RoomHead& head = change_.head;
  REPRISE_LET(const bool finished, runner_.finished());
  if (finished || terms().closed) head.ended_at = head.time;
  head.has_spectators = runner_.rules().description().room.spectators;
  const bool is_watched = !head.marks.empty() && head.marks.front().seat == kSpectator;
  if (head.has_spectators && !is_watched) head.marks.insert(head.marks.begin(), {kSpectator});
  // A patch may have taken spectators away, and their count is kept should another bring them back.
  const std::span marks = std::span(head.marks).subspan(is_watched && !head.has_spectators ? 1 : 0);
  std::vector<uint32_t> seats;
  seats.reserve(marks.size());
  for (const SeatMark& mark : marks) seats.push_back(mark.seat);
  REPRISE_LET(RoomReading reading, look(seats));
  const Tick soonest = runner_.tick() + Tick{1};
  head.deadline_at = reading.deadline && *reading.deadline < kLastTick
                         ? time_of_tick(std::max(*reading.deadline, soonest))
                         : 0;
  Outbox outbox = runner_.take_outbox();
  for (size_t i = 0; i < seats.size(); ++i)
    publish_to(marks[i], std::move(reading.seats[i]), outbox.told);
  std::erase_if(head.marks, [&](const SeatMark& mark) {
    return mark.seat != kSpectator && !is_taken(mark.seat);
  });
  is_changed_ = is_changed_ || has_ended() || !outbox.posted.empty();
  std::ranges::move(outbox.posted, std::back_inserter(change_.posted));
  is_published_ = true;
  return {};
}

void RoomTurn::publish_to(SeatMark& mark, SeatReading shown, std::span<const ToldEvent> told) {
  for (Score& result : shown.results) {
    if (result.ranking && result.ranking->period == ScorePeriod::kSeason)
      result.ranking->season = runner_.info().rules_version;
  }
  if (shown.results != mark.results) {
    change_.results.push_back({mark.seat, change_.head.time, mark.results, shown.results});
    mark.results = std::move(shown.results);
  }
  std::vector<Bytes> events;
  for (const ToldEvent& one : told) {
    if (one.audience.has(mark.seat)) events.push_back({one.event});
  }
  const bool is_last = has_ended() || (mark.seat != kSpectator && !is_taken(mark.seat));
  const uint64_t view_hash = hash_bytes(shown.view);
  if (mark.updates > 0 && view_hash == mark.view_hash && events.empty() && !is_last) return;
  mark.view_hash = view_hash;
  SeatUpdate& update =
      change_.updates.emplace_back(next_update(mark, runner_.envelope(), change_.head.time));
  update.is_json = runner_.rules().event_type().kind == Kind::kJson;
  if (runner_.rules().description().view != nullptr) update.view = {std::move(shown.view)};
  update.events = std::move(events);
  update.last = is_last;
  is_changed_ = true;
}

Result<RoomChange*> RoomTurn::conclude() {
  if (!is_changed_) return nullptr;
  if (!is_published_) REPRISE_TRY(publish());
  RoomHead& head = change_.head;
  const uint64_t step = head.save.state ? head.save.counter + 1 : 0;
  REPRISE_LET(head.save, runner_.snapshot());
  head.save.counter = step;
  head.seat_limit = runner_.rules().description().room.seats;
  change_.step = {head.time, std::move(log_.actions), runner_.tick(),
                  hash_bytes(head.save.state->data)};
  return &change_;
}

RoomChange abandon_room(RoomHead head, int64_t now) {
  head.time = head.ended_at = std::max(head.time, now);
  ++head.save.counter;
  RoomChange change{.head = {},
                    .step = {head.time, {}, head.save.tick, hash_bytes(head.save.state->data)}};
  for (SeatMark& mark : head.marks)
    change.updates.emplace_back(next_update(mark, head.save, head.time)).last = true;
  change.head = std::move(head);
  return change;
}

}  // namespace reprise
