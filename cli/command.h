// What a command is, and the tree of them that makes the program.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "cli/flags.h"
#include "sim/kernel/base/result.h"

namespace reprise::cli {

enum class Exit : uint8_t {
  kDone = 0,      // Or accepted, or identical.
  kRejected = 1,  // Or diverged, or different.
  kFailed = 2,    // It could not judge.
};

// What --help says of a command, or of a family of them.
struct Help {
  const char* name;
  const char* summary;
  const char* example = "";  // What follows `reprise`.
};

// A command's members are its options, which its flags fill in. Each has a `static kHelp` too.
// Most derive from one of the kinds in app_command.h.
struct Command {
  virtual ~Command() = default;

  virtual void declare(Flags& flags) = 0;
  // An error is printed, and exits with kFailed.
  virtual Result<Exit> execute() = 0;
};

// A command, or else a family of them, such as `register` or the program itself.
struct CommandTree {
  Help help;
  const char* heading = "";  // That its parent's help lists it under.
  std::unique_ptr<Command> (*make)() = nullptr;
  std::vector<CommandTree> children = {};
  const char* next_heading = heading;  // For the children that are added from now on.

  template <class SomeCommand>
  void add() {
    children.push_back({SomeCommand::kHelp, next_heading,
                        [] { return std::unique_ptr<Command>(new SomeCommand()); }});
  }

  // The reference holds until this tree gets another child.
  CommandTree& add_family(const Help& family) {
    children.push_back({family, next_heading});
    return children.back();
  }
};

// Every command of this build.
CommandTree all_commands();

}  // namespace reprise::cli
