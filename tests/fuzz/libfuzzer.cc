// Usage: fuzz --TARGET [LIBFUZZER-OPTION...] FOLDER|FILE...
// A folder is first given the target's seeds. scripts/fuzz runs this.
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.h"

namespace {

const reprise::fuzz::Target* chosen = nullptr;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own.

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace reprise;
  const std::span<char*> arguments(*argv, static_cast<size_t>(*argc));
  for (const fuzz::Target& target : fuzz::targets()) {
    if (std::ranges::find(arguments, cat("--", target.name)) != arguments.end()) chosen = &target;
  }
  fuzz::require(chosen != nullptr, "an argument names a target, such as --wire");
  const auto folder = std::ranges::find_if(
      arguments, [](const char* path) { return std::filesystem::is_directory(path); });
  if (folder == arguments.end() || chosen->seeds == nullptr) return 0;
  size_t number = 0;
  for (const std::string& seed : chosen->seeds())
    std::ofstream(cat(*folder, "/seed-", ++number), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  reprise::fuzz::Input in({data, size});
  chosen->run(in);
  return 0;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
