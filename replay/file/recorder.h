// Records what a runner does.
#pragma once

#include <string>

#include "replay/file/replay_writer.h"
#include "replay/run/runner.h"

namespace reprise {

struct Recording {
  Detail detail = Detail::kSparse;
  bool embed_content = false;
  bool embed_builtin = true;  // With `embed_content`, even a pack that every build has.
  // How long play will be, if that is known. A very long run gets its keyframes further apart.
  Tick expected_ticks = {};
  size_t most_bytes = size_t{1} << 30U;
  Signer signer = {};
};

// What a replay that ends where the runner stands says of the outcome.
Result<End> ending_of(const Runner& runner);

class Recorder final : public Observer {
 public:
  // Follows `runner`, which was opened from `start`, until `finish`. A copy follows no runner
  // until one is told to record to it.
  Recorder(Runner& runner, Save start, Recording recording);

  // Ends the replay, and returns what `writer().take()` has not had.
  Result<std::string> finish(Runner& runner);
  ReplayWriter& writer() { return writer_; }

  void command(const TimedCommand& command) override;
  void epoch_move(Tick tick, Timestamp epoch) override { writer_.add(EpochMove{tick, epoch}); }
  void upgrade(Tick tick, const Pack& pack) override;
  Result<Tick> leave_tick(const Runner& runner) override;

 private:
  Status mark(const Runner& runner);

  Recording recording_;
  Tick first_tick_;
  Tick keyframe_gap_;
  Tick hash_gap_;
  std::string last_state_;  // At the `fields` level only.
  const Type* last_type_;   // Of that state, which an upgrade leaves behind.
  ReplayWriter writer_;
};

}  // namespace reprise
