// The screen and the keyboard, by ncurses, whose macros stay in terminal.cc.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/io/interrupt.h"
#include "sim/kernel/base/result.h"

namespace reprise::cli {

// Gives the terminal back as it was, however the program ends.
class Terminal {
 public:
  static Result<std::unique_ptr<Terminal>> open();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  // How many lines of a picture fit.
  static size_t picture_rows();
  static void draw(std::string_view picture, std::string_view status, std::string_view help);

  // The keys typed within the next frame. Arrows come as w, a, s and d, and as capitals with Shift.
  static std::string read_keys();

  // Reads a line at the bottom of the screen. Escape gives nothing.
  static std::optional<std::string> prompt(std::string_view label);

 private:
  Terminal() = default;

  Interrupts interrupts_;
};

}  // namespace reprise::cli
