#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/terminal/play.h"
#include "replay/file/recorder.h"

namespace reprise::cli {

// A typed game and its slots. Each slot is a save, and a replay of all the play that led to it.
class SaveSlots {
 public:
  static constexpr int kNumbered = 10;
  static constexpr std::string_view kAutosave = "autosave";

  static std::string numbered(uint64_t number) { return cat("slot-", number); }
  static std::string kept(uint64_t number) { return cat("kept-", number); }

  SaveSlots(App& app, const PlayOptions& options, std::string folder)
      : app_(app), options_(options), folder_(std::move(folder)) {}

  Runner& runner() { return *runner_; }
  [[nodiscard]] std::string path(std::string_view slot, std::string_view ending = ".save") const {
    return cat(folder_, '/', slot, ending);
  }
  [[nodiscard]] bool has(std::string_view slot) const;
  // The numbered slots, empty or not, and then the games that were kept.
  [[nodiscard]] std::vector<std::string> names() const;

  // For a game that is being left, since the next one will take over the autosave.
  Status keep_unsaved_play();
  // Starts a new game.
  Status begin();
  // Reads a slot, and leaves the game in play as it is.
  Result<Simulator::Opened> open(std::string_view slot);
  Status load(std::string_view slot);
  Status save(std::string_view slot);

 private:
  Result<bool> is_current(const Save& save);
  void record_from(Simulator::Opened opened);
  void begin_recording();
  Status resume(std::string_view replay);

  App& app_;
  const PlayOptions& options_;
  std::string folder_;
  Budget budget_{.most_ticks = kLastTick};
  Save start_;
  std::optional<Runner> runner_;
  std::optional<Recorder> recorder_;
};

}  // namespace reprise::cli
