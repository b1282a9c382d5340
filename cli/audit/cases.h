// The cases that audit and impact work through, in a fixed order and in bounded memory.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reprise/v1/simulator.pb.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise::cli {

// A replay file, or one line of a manifest.
struct Case {
  std::string name;  // The file's path, or the manifest's with the line's number.
  std::optional<std::string> line = {};  // Of a manifest. Empty if that has none.
  std::string folder = {};               // That the line's paths start from.
};

// The files beside or below a manifest that are neither cases nor the parts of one.
struct UnjudgedFiles {
  int64_t count = 0;
  std::string first;

  [[nodiscard]] std::string text() const;
};

// Gives the cases under `paths` to `visit`, `most` at a time, leaving out the files in `ours`.
//
// A file is a manifest if its name ends in .jsonl. Under a folder every file is a replay, unless
// there is a manifest.jsonl, a manifest-2.jsonl or the like. Then a file there or below that one of
// them names is a case only as its line, and any other only if it is called or begins as a replay.
Status walk_cases(const std::vector<std::string>& paths, const std::vector<std::string>& ours,
                  size_t most, const std::function<Status(std::vector<Case>&)>& visit,
                  UnjudgedFiles* unjudged = nullptr);

// What a case consists of: a replay, or else a claim. The paths are ready to open.
struct CaseParts {
  std::string player = {};            // Empty unless a manifest names one.
  std::optional<Timestamp> now = {};  // When it arrived.
  std::string replay = {};
  std::string save = {};
  std::string log = {};  // A claim may have none.
  std::string claim = {};

  [[nodiscard]] bool is_replay() const { return !replay.empty(); }
};

// Fails for a manifest's line that is malformed. It opens no file.
Result<CaseParts> parts_of(const Case& found);

// Reads a case's replay.
Result<std::string> replay_bytes_of(const CaseParts& parts);

// Reads a claim's files.
Result<v1::VerifySaveRequest> claim_request(const CaseParts& claim);

// What help says of the paths of cases.
inline constexpr const char* kCasesHelp =
    R"(Replays, folders, and manifests: JSON Lines of {"player", "now"} with )"
    R"({"replay"} or {"save", "log", "claim"})";

}  // namespace reprise::cli
