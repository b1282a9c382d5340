#include "client/rolling_recorder.h"

#include <limits>

namespace reprise {
namespace {

// A recorder attaches itself to the runner that it is given, so these two give it a copy.
Recorder recorder_at(Runner runner, Detail detail) {
  return {runner,
          runner.snapshot(),
          {.detail = detail, .most_bytes = std::numeric_limits<size_t>::max()}};
}

std::string finished_at(Runner runner, Recorder recorder) { return recorder.finish(runner); }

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

RollingRecorder::RollingRecorder(const Runner& runner, Detail detail, size_t most_bytes)
    : detail_(detail), most_bytes_(most_bytes), newer_(recorder_at(runner, detail)) {}

Result<Tick> RollingRecorder::leave_tick(const Runner& runner) {
  if (newer_.writer().size() > most_bytes_ / 2) {
    older_ = std::make_shared<const std::string>(finished_at(runner, std::move(newer_)));
    newer_ = recorder_at(runner, detail_);
  }
  return newer_.leave_tick(runner);
}

Result<std::string> RollingRecorder::replay(const Runner& runner) const {
  std::string newer = finished_at(runner, newer_);
  if (!older_) return newer;
  REPRISE_LET(const ReplayFile first, ReplayFile::open(*older_));
  REPRISE_LET(const ReplayFile second, ReplayFile::open(newer));
  ReplayWriter writer(first.header());
  REPRISE_TRY(copy_steps(first, Tick{-1}, writer));
  writer.add(Keyframe{second.header().start});
  REPRISE_TRY(copy_steps(second, first.last_tick(), writer));
  writer.finish(runner.snapshot(), {.finished = runner.finished(), .scores = runner.scores()});
  return writer.take();
}

}  // namespace reprise
