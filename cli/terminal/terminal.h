// The screen and the keyboard, by ncurses, whose macros stay in terminal.cc.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/io/interrupt.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/game/game_table.h"

namespace reprise::cli {

// Gives the terminal back as it was, however the program ends.
class Terminal {
 public:
  static Result<std::unique_ptr<Terminal>> open();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  static void draw(std::string_view picture, std::string_view status, std::string_view help);

  // The keys typed within the next frame. Arrows come as w, a, s and d, and as capitals with Shift.
  static std::string read_keys();

  // Reads a line at the bottom of the screen. Escape gives nothing.
  static std::optional<std::string> prompt(std::string_view label);

 private:
  Terminal() = default;

  Interrupts interrupts_;
};

// Turns wall time into ticks, with pause, step and speed.
class Pacer {
 public:
  explicit Pacer(const GameInfo& info);

  // Returns whether the key was one of its own: p . + -
  bool take_key(char key);
  void pause() { paused_ = true; }
  // The ticks that have fallen due since the last call.
  Tick due();
  // Forgets the time since then.
  void restart() { last_ = std::chrono::steady_clock::now(); }

  [[nodiscard]] Tick seconds(int64_t count) const { return Tick{count * ticks_per_second_}; }
  [[nodiscard]] std::string status() const;

 private:
  int64_t ticks_per_second_;
  int doublings_ = 0;  // Of the speed.
  bool paused_ = false;
  int64_t steps_ = 0;
  int64_t owed_ = 0;  // In millionths of a tick.
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace reprise::cli
