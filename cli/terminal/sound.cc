#include "cli/terminal/sound.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <sstream>

#include "cli/io/files.h"
#include "cli/io/print.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::cli {
namespace {

bool fill_in(std::string& argument, std::string_view mark, std::string_view value) {
  const size_t at = argument.find(mark);
  if (at != std::string::npos) argument.replace(at, mark.size(), value);
  return at != std::string::npos;
}

// Whether the program ran to its end and succeeded.
bool run_player(std::vector<std::string> arguments, const std::stop_token& stop) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &streams, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) {
    complain(cat("cannot run ", arguments[0], ": ", std::generic_category().message(error)));
    return false;
  }
  for (int status = 0;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (const pid_t ended = waitpid(child, &status, WNOHANG); ended != 0) {
      return ended == child && status == 0;
    }
    if (stop.stop_requested()) kill(child, SIGKILL);
  }
}

}  // namespace

std::optional<std::string> AssetFolder::find(std::string_view name) const {
  const std::filesystem::path inside = std::filesystem::path(name).lexically_normal();
  if (path_.empty() || inside.empty() || inside.is_absolute() || *inside.begin() == "..") {
    return std::nullopt;
  }
  std::error_code unknown;
  const std::filesystem::path file = std::filesystem::absolute(path_, unknown) / inside;
  if (!std::filesystem::is_regular_file(file, unknown)) return std::nullopt;
  return file.string();
}

Assets AssetFolder::assets() {
  return {this, [](void* folder, Slice name, Output bytes) {
            if (const auto file = static_cast<AssetFolder*>(folder)->find(name.view())) {
              bytes.write(read_file(*file).value_or(""));
            }
          }};
}

SoundPlayer::SoundPlayer(const AssetFolder& folder, std::string_view player) : folder_(folder) {
  std::istringstream words{std::string(player)};
  for (std::string word; words >> word;) player_.push_back(word);
}

std::optional<SoundPlayer::Arguments> SoundPlayer::arguments_for(const std::string& name) const {
  const std::optional<std::string> file = folder_.find(name);
  if (!file || player_.empty() || volume_ == 0) return std::nullopt;
  Arguments arguments = player_;
  bool placed = false;
  for (size_t i = 1; i < arguments.size(); ++i) {
    fill_in(arguments[i], "{volume}", cat(volume_));
    fill_in(arguments[i], "{gain}", format_scaled(volume_, 2));
    placed = fill_in(arguments[i], "{file}", *file) || placed;
  }
  if (!placed) arguments.push_back(*file);
  return arguments;
}

void SoundPlayer::restart_music() {
  music_ = {};
  const std::optional<Arguments> track = music_on_ ? arguments_for(track_) : std::nullopt;
  if (!track) return;
  music_ = std::jthread([arguments = *track](const std::stop_token& stop) {
    while (run_player(arguments, stop) && !stop.stop_requested()) {
    }
  });
}

void SoundPlayer::play_music(const std::string& name) {
  if (std::exchange(track_, name) != name) restart_music();
}

void SoundPlayer::play_sounds(const std::vector<std::string>& names) {
  std::vector<Arguments> queue;
  for (const std::string& name : names) {
    if (std::optional<Arguments> sound = arguments_for(name)) queue.push_back(std::move(*sound));
  }
  if (queue.empty()) return;
  sounds_ = {};
  sounds_ = std::jthread([queue = std::move(queue)](const std::stop_token& stop) {
    for (const Arguments& sound : queue) {
      if (!run_player(sound, stop) || stop.stop_requested()) return;
    }
  });
}

void SoundPlayer::switch_music(bool on) {
  if (std::exchange(music_on_, on) != on) restart_music();
}

void SoundPlayer::set_volume(int percent) {
  volume_ = percent;
  sounds_ = {};
  restart_music();
}

}  // namespace reprise::cli
