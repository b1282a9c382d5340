#include "replay/analysis/cut.h"

#include "replay/file/recorder.h"

namespace reprise {
namespace {

// The header of a cut that starts where `playback` stands.
Result<Header> header_at(const Replay& replay, const Playback& playback) {
  if (const std::optional<Playback::Fault>& fault = playback.fault()) {
    return fail_with(ErrorCode::kRefused, "the replay has diverged from this build by tick ",
                     fault->tick.count, ", so the state to start from is not known; cut from tick ",
                     fault->earliest_tick.count - 1, " or before");
  }
  Header header = replay.file.header();
  REPRISE_LET(header.start, playback.runner().snapshot());
  // A history may begin under a built-in pack, and move to one that only it or its store holds.
  const Pack& pack = *playback.runner().pack();
  if (!header.content.empty() || pack.source == ContentSource::kReplay ||
      pack.source == ContentSource::kStore)
    header.content = pack.files;
  return header;
}

}  // namespace

Result<Cut> cut(const Replay& replay, Tick from, Tick to) {
  const ReplayFile& file = replay.file;
  if (from > to || from < file.first_tick() || to > file.last_tick()) {
    return fail("ticks ", from.count, " to ", to.count,
                " are not a stretch of this replay, which runs from ", file.first_tick().count,
                " to ", file.last_tick().count);
  }
  // From the very start it keeps the first save as it is, and with it the proof of its origin.
  const bool from_start = from == file.first_tick();
  REPRISE_LET(Playback playback,
              from_start ? Playback::begin(replay) : Playback::seek(replay, from));
  REPRISE_LET(const Header header, from_start ? file.header() : header_at(replay, playback));
  ReplayWriter writer(header);
  Steps steps = playback.steps();
  REPRISE_TRY(playback.play_to(to));

  std::optional<Save> last;
  while (!steps.done() && !last && (steps.get().tick <= to || playback.fault())) {
    const Step& step = steps.get();
    if (step.is == Step::Is::kKeyframe && step.tick >= to) {
      last = std::get<Keyframe>(*step.record).save;
    } else {
      writer.copy(step);
    }
    to = std::max(to, step.tick);
    REPRISE_TRY(steps.next());
  }
  REPRISE_TRY(playback.play_to(to));
  // The outcome is the recording's own, where its last keyframe loads.
  const Result<Runner> recorded =
      last ? open_keyframe(replay, file.keyframe_before(to).value_or(0), *last) : playback.runner();
  REPRISE_TRY(unless_rules_failed(recorded));
  const Runner& ending = recorded ? *recorded : playback.runner();
  REPRISE_LET(End end, ending_of(ending));
  end.repaired = !file.end() || file.end()->repaired;
  if (!last) {
    REPRISE_LET(last, ending.snapshot());
  }
  writer.finish(std::move(*last), std::move(end));
  return Cut{writer.take(), from, to};
}

Result<Cut> repair(const Replay& replay) {
  if (replay.file.end()) return fail_with(ErrorCode::kRefused, "it is whole, and needs no repair");
  return cut(replay, replay.file.first_tick(), replay.file.last_tick());
}

}  // namespace reprise
