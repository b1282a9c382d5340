// One spell of play: it is resumed from its save, and recorded as it goes.
#pragma once

#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include "cli/terminal/play.h"
#include "replay/file/recorder.h"

namespace reprise::cli {

class PlaySession {
 public:
  // Resumes `save_path`, or starts a new game if there is no such file. Nothing is written yet.
  static Result<std::unique_ptr<PlaySession>> open(App& app, const PlayOptions& options,
                                                   const std::string& save_path);

  Runner& runner() { return *runner_; }
  [[nodiscard]] const std::string& replay_path() const { return replay_path_; }

  // Writes the save, and the replay so far, which `repair` can finish after a crash.
  Status checkpoint();
  // Goes back to a tick played since `open`. The replay then holds only what led there.
  Status rewind_to(Tick tick);
  // Writes the save and ends the replay.
  Status close();

 private:
  PlaySession(App& app, std::string save_path) : app_(app), save_path_(std::move(save_path)) {}
  void begin_recording();
  Status append(std::string_view bytes);
  Status write_save();

  App& app_;
  Budget budget_{.most_ticks = kLastTick};
  std::string save_path_;
  std::string replay_path_;
  Save start_;
  std::optional<Runner> runner_;
  std::optional<Recorder> recorder_;
  std::string recorded_;  // What the replay's file holds.
  std::ofstream file_;
};

}  // namespace reprise::cli
