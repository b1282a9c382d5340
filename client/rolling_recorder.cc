#include "client/rolling_recorder.h"

#include <limits>

namespace reprise {
namespace {

// A recorder attaches itself to the runner that it is given, so it is given a copy.
Result<Recorder> recorder_at(Runner runner, Detail detail) {
  REPRISE_LET(Save start, runner.snapshot());
  return Recorder(runner, std::move(start),
                  {.detail = detail, .most_bytes = std::numeric_limits<size_t>::max()});
}

// Copies the steps after tick `after`, all but the last keyframe.
Status copy_steps(const ReplayFile& file, Tick after, ReplayWriter& writer) {
  REPRISE_LET(Steps steps, Steps::from(file));
  while (!steps.done()) {
    const Step& step = steps.get();
    const bool is_last = step.is == Step::Is::kKeyframe && step.tick == file.last_tick();
    if (step.tick > after && !is_last) writer.copy(step);
    REPRISE_TRY(steps.next());
  }
  return {};
}

}  // namespace

Result<RollingRecorder> RollingRecorder::begin(const Runner& runner, Detail detail,
                                               size_t most_bytes) {
  REPRISE_LET(Recorder first, recorder_at(runner, detail));
  return RollingRecorder(detail, most_bytes, std::move(first));
}

Result<std::string> RollingRecorder::newer_half(Runner runner) const {
  REPRISE_LET(const std::string rest, Recorder(newer_).finish(runner));
  std::string whole;
  for (const auto& piece : taken_) whole += *piece;
  return whole.append(rest);
}

Result<Tick> RollingRecorder::leave_tick(const Runner& runner) {
  if (newer_.writer().size() > most_bytes_ / 2) {
    REPRISE_LET(std::string older, newer_half(runner));
    REPRISE_LET(newer_, recorder_at(runner, detail_));
    older_ = std::make_shared<const std::string>(std::move(older));
    taken_.clear();
  }
  if (std::string piece = newer_.writer().take(); !piece.empty())
    taken_.push_back(std::make_shared<const std::string>(std::move(piece)));
  return newer_.leave_tick(runner);
}

Result<std::string> RollingRecorder::replay(const Runner& runner) const {
  REPRISE_LET(std::string newer, newer_half(runner));
  if (!older_) return newer;
  REPRISE_LET(const ReplayFile first, ReplayFile::open(*older_));
  REPRISE_LET(const ReplayFile second, ReplayFile::open(newer));
  ReplayWriter writer(first.header());
  REPRISE_TRY(copy_steps(first, Tick{-1}, writer));
  writer.add(Keyframe{second.header().start});
  REPRISE_TRY(copy_steps(second, first.last_tick(), writer));
  REPRISE_LET(Save last, runner.snapshot());
  REPRISE_LET(End end, ending_of(runner));
  writer.finish(std::move(last), std::move(end));
  return writer.take();
}

}  // namespace reprise
