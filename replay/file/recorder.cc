#include "replay/file/recorder.h"

#include <algorithm>

#include "sim/kernel/base/hash.h"

namespace reprise {
namespace {

constexpr int64_t kHashesPerKeyframe = 12;
constexpr int64_t kMostKeyframes = 2048;

Tick keyframe_gap(const GameInfo& info, Tick expected_ticks) {
  const Tick usual{std::max<int64_t>(info.keyframe_ticks / kHashesPerKeyframe, 1) *
                   kHashesPerKeyframe};
  return usual * (1 + (expected_ticks / usual / kMostKeyframes));
}

std::vector<ContentFile> files_to_embed(const Pack& pack, const Recording& recording) {
  const bool wanted = recording.embed_content &&
                      (recording.embed_builtin || pack.source != ContentSource::kBuiltIn);
  return wanted ? pack.files : std::vector<ContentFile>();
}

Header header_for(const Pack& pack, Save start, const Recording& recording) {
  return {kReplayFormat, std::move(start), recording.detail,
          REPRISE_BUILD, REPRISE_PLATFORM, files_to_embed(pack, recording)};
}

}  // namespace

Result<End> ending_of(const Runner& runner) {
  REPRISE_LET(const Reading* reading, runner.read(Reading::kFinished | Reading::kScores));
  End end{.finished = reading->finished, .scores = reading->scores};
  // How a score is ranked is no part of play.
  for (Score& score : end.scores) score.ranking.reset();
  return end;
}

Recorder::Recorder(Runner& runner, Save start, Recording recording)
    : recording_(std::move(recording)),
      first_tick_(runner.tick()),
      keyframe_gap_(keyframe_gap(runner.info(), recording_.expected_ticks)),
      hash_gap_{recording_.detail == Detail::kSparse ? keyframe_gap_.count / kHashesPerKeyframe
                                                     : 1},
      last_state_(recording_.detail == Detail::kFields ? start.state->data : ""),
      last_type_(&runner.rules().state_type()),
      writer_(header_for(*runner.pack(), std::move(start), recording_)) {
  runner.record_to(this);
}

void Recorder::command(const TimedCommand& command) {
  const Tick tick = command.tick;
  if (command.notice != nullptr) {
    Notice notice = *command.notice;
    notice.tick = tick;
    writer_.add(std::move(notice));
  } else if (command.issuer == Issuer::kServer) {
    writer_.add(ServerCommand{tick, {std::string(command.bytes)}});
  } else if (command.seat != 0) {
    writer_.add(SeatCommand{tick, command.seat, {std::string(command.bytes)}});
  } else {
    writer_.command(tick, command.bytes);
  }
}

void Recorder::upgrade(Tick tick, const Pack& pack) {
  writer_.add(
      Upgrade{tick, pack.rules.info().rules_version, pack.hash, files_to_embed(pack, recording_)});
}

Status Recorder::mark(const Runner& runner) {
  REPRISE_LET(const Reading* reading, runner.read(Reading::kState));
  const std::string& state = reading->state;
  const uint64_t hash = hash_bytes(state);
  if (recording_.detail != Detail::kFields) {
    writer_.hash(runner.tick(), hash, nullptr);
    return {};
  }
  FieldChanges changes;
  if (const Type& type = runner.rules().state_type(); state != last_state_ || &type != last_type_) {
    REPRISE_LET(const Value before, value_from_bytes(*last_type_, last_state_));
    REPRISE_LET(const Value after, value_from_bytes(type, state));
    changes.fields = diff(*last_type_, before, type, after);
    last_state_ = state;
    last_type_ = &type;
  }
  writer_.hash(runner.tick(), hash, &changes);
  return {};
}

Result<Tick> Recorder::leave_tick(const Runner& runner) {
  const Tick tick = runner.tick();
  if (tick % hash_gap_ == Tick{0}) REPRISE_TRY(mark(runner));
  if (tick % keyframe_gap_ == Tick{0} && tick != first_tick_) {
    REPRISE_LET(Save save, runner.snapshot());
    writer_.add(Keyframe{std::move(save)});
  }
  if (writer_.size() > recording_.most_bytes) {
    return fail_with(ErrorCode::kTooLarge, "the replay passed ", recording_.most_bytes,
                     " bytes at tick ", tick.count, "; record fewer ticks, or less detail");
  }
  return tick - tick % hash_gap_ + hash_gap_;
}

Result<std::string> Recorder::finish(Runner& runner) {
  runner.record_to(nullptr);
  REPRISE_LET(End end, ending_of(runner));
  REPRISE_LET(Save last, runner.snapshot());
  // The last keyframe says all that this would, should the state be too large to compare.
  static_cast<void>(mark(runner));
  writer_.finish(std::move(last), std::move(end), recording_.signer);
  return writer_.take();
}

}  // namespace reprise
