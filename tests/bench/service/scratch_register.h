#pragma once

#include <unistd.h>

#include <filesystem>

#include "reprise/testing.h"
#include "service/games/idle/dealings.h"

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
    reg = must(Register::open(
        sim, must(connector_for("sqlite:" + (folder_ / "db").string(), {StoreAccess::kCreate}))));
    dealings_ = std::make_unique<Dealings>(*reg);
    reg->add_methods(methods);
    dealings_->add_methods(methods);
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
  std::unique_ptr<Dealings> dealings_;
};

}  // namespace reprise::bench
