// The C interface: replays.
#include "client/handles.h"
#include "client/room_replay.h"
#include "replay/analysis/inspect.h"
#include "replay/analysis/trust.h"

using namespace reprise;
using namespace reprise::abi;

namespace {

reprise_status jump(reprise_replay& replay, Result<Playback> landed, reprise_buffer* out) {
  if (!landed) return answer(Status(Failure(landed.error())), out);
  replay.playback = std::move(*landed);
  replay.stepped = {};
  replay.forget_events();
  replay.listen(replay.event_sink());
  return answer(Status(), out);
}

// A move at which a script fails is undone.
template <class Move>
Status play_on(reprise_replay& replay, Move move) {
  if (!runs_script(replay.runner())) return move();
  Playback before = *replay.playback;
  Status played = replay.hear_unless_undone(move);
  if (!unless_rules_failed(played)) replay.playback = std::move(before);
  return played;
}

Result<std::string> read_seat(const reprise_replay& replay, uint32_t seat, reprise_seat_part part,
                              reprise_form form) {
  const Runner& runner = replay.runner();
  const Rules& rules = runner.rules();
  if (seat != replay.stepped.leaver) REPRISE_TRY(check_watcher(runner, seat));
  EventLog log;
  for (const ToldEvent& told : replay.stepped.told) {
    if (told.audience.has(seat)) log.events.push_back({told.tick, {told.event}});
  }
  if (part == REPRISE_SEAT_TOLD) return to_form(rules.event_log_type(), encode(log), form);
  if (part != REPRISE_SEAT_VIEW && part != REPRISE_SEAT_PICTURE)
    return fail("part: there is no part ", part);
  const Type* type = rules.description().view;
  if (type == nullptr) return fail_with(ErrorCode::kNotFound, rules.info().name, " has no view");
  REPRISE_LET(RoomReading reading, runner.live().look({&seat, 1}));
  std::string& view = reading.seats.front().view;
  if (part == REPRISE_SEAT_VIEW) return to_form(*type, std::move(view), form);
  REPRISE_LET(Telling telling, runner.pack()->content->seat_picture(view, log.events));
  return std::move(telling.text);
}

}  // namespace

reprise_status reprise_replay_open(const reprise_library* library, const char* file, size_t size,
                                   reprise_replay** replay, reprise_buffer* out) {
  const auto open = [&]() -> Status {
    auto opened = std::make_unique<reprise_replay>();
    opened->library = &library->games;
    opened->bytes = bytes_at(file, size);
    REPRISE_LET(opened->file, ReplayFile::open(opened->bytes));
    REPRISE_LET(opened->playback, Playback::begin(opened->whole()));
    *replay = opened.release();
    return {};
  };
  return answer(open(), out);
}

void reprise_replay_free(reprise_replay* replay) {
  if (is_inside_script()) return;
  delete replay;
}
reprise_game* reprise_replay_game(reprise_replay* replay) { return replay; }

reprise_status reprise_replay_outline(const reprise_replay* replay, reprise_form form,
                                      reprise_buffer* out) {
  const ReplayFile& file = *replay->file;
  const Header& header = file.header();
  const Status whole = file.require_whole();
  const auto outline = [&](std::optional<RoomOutline> room) {
    return ReplayOutline{header.start.game,
                         file.first_tick(),
                         file.last_tick(),
                         header.detail,
                         header.build,
                         header.platform,
                         whole ? "" : whole.error().message,
                         std::move(room),
                         file.end() && file.end()->repaired};
  };
  return report(outline_room(replay->whole()).map(outline), form, out);
}

reprise_status reprise_replay_check(const reprise_replay* replay, reprise_form form,
                                    reprise_buffer* out) {
  const auto outcome = [](const JudgedReplay& judged) {
    const Checked& checked = judged.checked;
    return ReplayCheck{checked.divergence, checked.state_hash, checked.finished,
                       checked.scores,     checked.origin,     judged.untrusted_doubts};
  };
  return report(judge_replay(replay->whole(), {}).map(outcome), form, out);
}

reprise_status reprise_replay_diff(const reprise_replay* left, const reprise_replay* right,
                                   reprise_form form, reprise_buffer* out) {
  const auto outcome = [](const Comparison& found) {
    return ReplayDiff{found.cause, found.header, found.left_command, found.right_command,
                      found.divergence};
  };
  return report(compare_replays(left->whole(), right->whole()).map(outcome), form, out);
}

reprise_status reprise_replay_commands(const reprise_replay* replay, int64_t from, int64_t to,
                                       reprise_form form, reprise_buffer* out) {
  Moments listed;
  const Status status = list_actions(replay->whole(), Tick{from}, Tick{to}, [&](Moment moment) {
    if (listed.moments.size() < reprise_game::kMostKept)
      listed.moments.push_back(std::move(moment));
  });
  return report(status.map([&] { return std::move(listed); }), form, out);
}

reprise_status reprise_replay_seek(reprise_replay* replay, int64_t tick, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  return jump(*replay, Playback::seek(replay->whole(), Tick{tick}), out);
}

reprise_status reprise_replay_seek_within(reprise_replay* replay, int64_t tick, size_t commands,
                                          reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  return jump(*replay, seek_within(replay->whole(), Tick{tick}, commands), out);
}

reprise_status reprise_replay_advance(reprise_replay* replay, int64_t ticks, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  if (ticks < 0) return answer(Status(fail("ticks: ", ticks, " is negative")), out);
  const Tick last = replay->runner().tick() + std::min(Tick{ticks}, kLastTick);
  const Status played = play_on(*replay, [&] { return replay->playback->play_to(last); });
  if (unless_rules_failed(played)) replay->stepped = {};
  return answer(played, out);
}

reprise_status reprise_replay_step(reprise_replay* replay, reprise_form form, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  ReplayStep step;
  const Status played = play_on(*replay, [&]() -> Status {
    // A bad form must be found before anything has changed.
    REPRISE_TRY(from_form(kTypeOf<ReplayStep>, "", form));
    Runner& runner = replay->playback->runner();
    runner.keep_outbox();
    const std::optional<RoomTerms> before = runner.envelope().room;
    REPRISE_LET(step, take_step(replay->whole(), *replay->playback));
    replay->stepped = {runner.take_outbox().told};
    // A forged replay may have anyone leave.
    if (step.notice == NoticeKind::kLeave && before &&
        std::ranges::count(before->seats, step.seat) > 0)
      replay->stepped.leaver = step.seat;
    for (const ToldEvent& told : replay->stepped.told)
      step.told.push_back(describe_sent(runner.rules(), told));
    return {};
  });
  return played ? report<ReplayStep>(step, form, out) : answer(played, out);
}

reprise_status reprise_replay_read_seat(const reprise_replay* replay, uint32_t seat,
                                        reprise_seat_part part, reprise_form form,
                                        reprise_buffer* out) {
  return answer(read_seat(*replay, seat, part, form), out);
}
