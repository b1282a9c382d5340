#pragma once

#include "cli/command.h"

namespace reprise::cli {

// Runs a command as the work of this process, and reports whatever makes it fail.
Exit execute(Command& command);

}  // namespace reprise::cli
