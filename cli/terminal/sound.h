// A user's own pictures and sounds, and the program that they name to play the sounds.
#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "sim/kernel/game/game_table.h"

namespace reprise::cli {

class AssetFolder {
 public:
  // With an empty path, it has no files.
  explicit AssetFolder(std::string path) : path_(std::move(path)) {}

  // The absolute path of a file, if it exists and its name does not lead out of the folder.
  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  // For a game to read. It must not outlive this.
  [[nodiscard]] Assets assets();

 private:
  std::string path_;
};

// One channel of music and one of sounds. The player is run directly, never through a shell.
class SoundPlayer {
 public:
  // `player` is a program and its arguments, between spaces. In them {file} stands for the file,
  // which otherwise comes last, {volume} for 0 to 100 and {gain} for 0 to 1.
  SoundPlayer(const AssetFolder& folder, std::string_view player);

  // Loops the file, unless it is the one already playing.
  void play_music(const std::string& name);
  // Plays the files in order, in place of any that are left from before.
  void play_sounds(const std::vector<std::string>& names);
  void switch_music(bool on);
  void set_volume(int percent);

 private:
  using Arguments = std::vector<std::string>;

  [[nodiscard]] std::optional<Arguments> arguments_for(const std::string& name) const;
  void restart_music();

  const AssetFolder& folder_;
  Arguments player_;
  std::string track_;
  bool music_on_ = true;
  int volume_ = 100;
  std::jthread music_;
  std::jthread sounds_;
};

}  // namespace reprise::cli
