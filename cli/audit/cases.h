// The cases that audit and impact work through, in a fixed order and in bounded memory.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reprise/v1/simulator.pb.h"
#include "sim/kernel/base/result.h"

namespace reprise::cli {

// A replay file, or one line of a manifest.
struct Case {
  std::string name;  // The file's path, or the manifest's with the line's number.
  std::optional<std::string> line = {};  // Of a manifest.
  std::string folder = {};               // That the line's paths start from.
};

// Gives the cases under `paths` to `visit`, `most` at a time, leaving out the files in `ours`.
//
// A file is a manifest if its name ends in .jsonl. Under a folder every file is a replay, unless
// there is a manifest.jsonl: then the files there and below that are not replays are its parts.
Status walk_cases(const std::vector<std::string>& paths, const std::vector<std::string>& ours,
                  size_t most, const std::function<Status(std::vector<Case>&)>& visit);

// Reads the files that a manifest's line names.
Result<v1::VerifySaveRequest> claim_request(const Case& claim);

// What help says of the paths of cases.
inline constexpr const char* kCasesHelp =
    R"(Replays, folders of them, and manifests: JSON Lines of {"save", "log", "claim", "now"})";

}  // namespace reprise::cli
