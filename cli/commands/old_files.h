// The loose saves that `register import` is given, and whose each one is.
#pragma once

#include <string>
#include <vector>

#include "sim/kernel/base/result.h"

namespace reprise::cli {

struct OldFile {
  std::string path;
  std::string player = {};
  Status fault = {};  // Why it must not be imported.
  std::string note = {};
  bool is_save = true;  // If not, it is only mentioned.
};

// Every file under `paths`, once each and in order. A second save of one player has a fault.
Result<std::vector<OldFile>> find_old_files(const std::vector<std::string>& paths);

}  // namespace reprise::cli
