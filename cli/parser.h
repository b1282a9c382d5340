// From the command line, the environment and a settings file to a command that is ready to run.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "cli/command.h"

namespace reprise::cli {

// When there is nothing to run, it has printed help, the version or a mistake, and gives the exit.
std::variant<std::unique_ptr<Command>, Exit> parse_arguments(const CommandTree& program,
                                                             const std::string& version, int argc,
                                                             const char* const* argv);

}  // namespace reprise::cli
