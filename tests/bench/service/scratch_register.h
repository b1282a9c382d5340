#pragma once

#include <unistd.h>

#include <filesystem>

#include "reprise/testing.h"
#include "service/extension.h"

namespace reprise::bench {

using test::must;

// A register as `reprise serve` has it, on SQLite in a temporary folder.
class ScratchRegister {
 public:
  ScratchRegister() {
    static int made = 0;
    folder_ = std::filesystem::temp_directory_path() / cat("reprise-bench-", getpid(), '-', ++made);
    std::filesystem::create_directories(folder_);
    must(sim.add_builtin_games());
    const std::string url = "sqlite:" + (folder_ / "db").string();
    reg = must(open_register(sim, builtin_extensions(),
                             must(connector_for(url, {StoreAccess::kCreate})), {}, methods));
  }
  ScratchRegister(const ScratchRegister&) = delete;
  ScratchRegister& operator=(const ScratchRegister&) = delete;
  ~ScratchRegister() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  Simulator sim;
  std::unique_ptr<Register> reg;
  Methods methods;

 private:
  std::filesystem::path folder_;
};

}  // namespace reprise::bench
