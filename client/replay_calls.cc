// The C interface: replays.
#include "client/handles.h"
#include "replay/analysis/inspect.h"
#include "replay/analysis/trust.h"

using namespace reprise;
using namespace reprise::abi;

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
  return report<ReplayOutline>(
      ReplayOutline{header.start.game, file.first_tick(), file.last_tick(), header.detail,
                    header.build, header.platform, whole ? "" : whole.error().message},
      form, out);
}

reprise_status reprise_replay_check(const reprise_replay* replay, reprise_form form,
                                    reprise_buffer* out) {
  const auto outcome = [](const JudgedReplay& judged) {
    const Checked& checked = judged.checked;
    return ReplayCheck{checked.divergence, checked.state_hash, checked.finished,
                       checked.scores,     checked.origin,     judged.reservations};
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
  const auto seek = [&]() -> Status {
    REPRISE_LET(replay->playback, Playback::seek(replay->whole(), Tick{tick}));
    replay->forget_events();
    replay->listen(replay->event_sink());
    return {};
  };
  return answer(seek(), out);
}

reprise_status reprise_replay_advance(reprise_replay* replay, int64_t ticks, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  if (ticks < 0) return answer(Status(fail("ticks: ", ticks, " is negative")), out);
  const Tick last = replay->runner().tick() + std::min(Tick{ticks}, kLastTick);
  if (!runs_script(replay->runner())) return answer(replay->playback->play_to(last), out);
  Playback before = *replay->playback;
  const Status played = replay->hear_unless_undone([&] { return replay->playback->play_to(last); });
  if (!unless_rules_failed(played)) replay->playback = std::move(before);
  return answer(played, out);
}
