// Running a replay again.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "replay/file/replay_file.h"
#include "replay/file/replayer.h"
#include "replay/rules/library.h"
#include "replay/run/findings.h"
#include "replay/run/runner.h"

namespace reprise {

// A replay with what it takes to run it. All three must outlive whatever is made from this.
struct Replay {
  const ReplayFile& file;
  const Library& library;
  const Budget& budget;

  [[nodiscard]] Result<const Rules*> rules() const {
    return library.rules(file.header().start.game, file.header().start.rules_version);
  }
  // Those in force where `steps` stands.
  [[nodiscard]] Result<const Rules*> rules_at(const Steps& steps) const {
    return library.rules(file.header().start.game, steps.rules_version());
  }
};

// It plays on past any disagreement with the recording, and remembers the first. A copy goes on
// from the same place by itself.
class Playback {
 public:
  // Where this build first disagreed with the recording.
  struct Fault {
    Tick tick;
    Tick earliest_tick;
  };

  // At the start, before the commands of its tick.
  static Result<Playback> begin(const Replay& replay);
  // At `tick`, after its commands, played from the keyframe before it.
  static Result<Playback> seek(const Replay& replay, Tick tick);
  // At the tick before, or at the start, so that all of `tick` is still to come.
  static Result<Playback> approach(const Replay& replay, Tick tick);
  // The replay's commands played on another runner, whose rules and content then stay as they
  // are. A command that cannot be carried to them is refused.
  static Result<Playback> transplant(const Replay& replay, Runner runner);

  // Takes every step up to and including `tick`, or the replay's last. If there are more than
  // `most_actions` on the way, it stops on the tick of the first that it may not take.
  Status play_to(Tick tick, size_t most_actions = SIZE_MAX);
  // The same, but stops just after the first fault.
  Status check_to(Tick tick);

  [[nodiscard]] Runner& runner() { return runner_; }
  [[nodiscard]] const Runner& runner() const { return runner_; }
  [[nodiscard]] const Steps& steps() const { return steps_; }
  [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }
  // The first kMostListed, and how many there were.
  [[nodiscard]] const std::vector<Refusal>& refusals() const { return refusals_; }
  [[nodiscard]] uint64_t refusal_count() const { return refusal_count_; }
  [[nodiscard]] bool used_embedded_content() const { return used_embedded_content_; }

 private:
  Playback(const Replay& replay, Runner runner, Steps steps);
  Status play(Tick tick, size_t most_actions, bool stop_at_fault);
  [[nodiscard]] bool takes(const Step& step) const;
  [[nodiscard]] bool compares(const Step& step) const;
  Result<size_t> take_actions(Tick last_tick, size_t most);
  [[nodiscard]] Result<const Rules*> recorded_rules(const Steps& steps) const;
  Status carry(const Steps& steps, Action& action) const;
  Status refuse_step(std::string reason);
  Status compare_with(const Step& mark);
  void compare(bool agrees);

  const ReplayFile* file_;
  const Library* library_;
  Runner runner_;
  Steps steps_;
  Tick unproven_from_;
  uint64_t next_index_;
  std::optional<Fault> fault_;
  std::vector<Refusal> refusals_;
  uint64_t refusal_count_ = 0;
  bool transplanted_ = false;
  bool used_embedded_content_;
};

// Of a step that is an action.
Action action_at(const Step& step);

// Opens a keyframe's save under its own pack. `record` is the keyframe's, or any after it and
// before the next upgrade.
Result<Runner> open_keyframe(const Replay& replay, size_t record, Save save);

// How two runs differ where they stand, or nothing if they agree. An id that the second's pack
// renames is no difference. Of two versions of the rules, the older's state is migrated first.
Result<std::optional<Divergence>> departure_between(const Runner& a, const Runner& b);

// The first tick up to `last_tick` at which two playbacks' states so differ, where it leaves them
// both. They are compared about 60 times from one keyframe to the next, so a difference that heals
// in between may be missed.
Result<std::optional<Tick>> first_departure(Playback& a, Playback& b, Tick last_tick);

}  // namespace reprise
