#include "cli/audit/cases.h"

#include <dirent.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

#include "cli/commands/claim_clock.h"
#include "cli/io/lines.h"
#include "cli/io/payloads.h"
#include "replay/file/replay_file.h"
#include "service/simulator/convert.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifestName = "manifest.jsonl";

struct ManifestLine {
  std::string save;
  std::string log;
  std::string claim;
  std::optional<Timestamp> now;
};
REPRISE_FIELDS(ManifestLine, "One claim to verify.", (1, save), (2, log), (3, claim), (4, now));

struct FolderEntry {
  std::string name;
  unsigned char type = DT_UNKNOWN;

  friend auto operator<=>(const FolderEntry&, const FolderEntry&) = default;
};

// The first `most` entries of a folder whose names come after `last`, in order, and how many there
// are in all. Reading a huge folder a few times over costs less than holding its names.
Result<std::vector<FolderEntry>> entries_after(const std::string& folder, const std::string& last,
                                               size_t most, size_t& total) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  if (!listing) return system_failure("read", folder);
  std::vector<FolderEntry> heap;
  total = 0;
  while (const dirent* entry = readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    ++total;
    if (name.starts_with('.') || name <= last || (heap.size() == most && name > heap.front().name))
      continue;
    heap.push_back({std::string(name), entry->d_type});
    std::ranges::push_heap(heap);
    if (heap.size() <= most) continue;
    std::ranges::pop_heap(heap);
    heap.pop_back();
  }
  std::ranges::sort_heap(heap);
  return heap;
}

bool begins_as_replay(const std::string& path) {
  std::string head(kReplayMagic.size(), '\0');
  std::ifstream(path, std::ios::binary)
      .read(head.data(), static_cast<std::streamsize>(head.size()));
  return is_replay(head);
}

class CaseWalker {
 public:
  CaseWalker(const std::vector<std::string>& ours, size_t most,
             const std::function<Status(std::vector<Case>&)>& visit)
      : ours_(ours), most_(most), visit_(visit) {}

  Status walk(const std::string& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return folder(path, false);
    if (!fs::exists(path, error))
      return fail_with(ErrorCode::kUnavailable, printable(path),
                       ": there is no such file or folder");
    return same_name(fs::path(path).extension().native(), ".jsonl") ? manifest(path) : add({path});
  }

  Status flush() {
    REPRISE_TRY(cases_.empty() ? Status() : visit_(cases_));
    cases_.clear();
    return {};
  }

 private:
  Status add(Case found) {
    cases_.push_back(std::move(found));
    return cases_.size() == most_ ? flush() : Status();
  }

  Status manifest(const std::string& path) {
    const std::string folder = fs::path(path).parent_path();
    return for_each_record(path, [&](size_t number, std::string line) {
      return add({cat(path, ':', number), std::move(line), folder});
    });
  }

  [[nodiscard]] bool is_ours(const std::string& path, const std::string& name) const {
    std::error_code error;
    return std::ranges::any_of(ours_, [&](const std::string& own) {
      return own.ends_with(name) && fs::equivalent(own, path, error);
    });
  }

  Status visit_entry(const std::string& parent, const FolderEntry& entry, bool has_parts) {
    const std::string path = cat(parent, parent.ends_with('/') ? "" : "/", entry.name);
    std::error_code error;
    // A link to a folder is not followed: it may lead back here.
    if (entry.type == DT_DIR ||
        (entry.type == DT_UNKNOWN && fs::is_directory(fs::symlink_status(path, error))))
      return folder(path, has_parts);
    if (is_ours(path, entry.name) || (entry.type != DT_REG && !fs::is_regular_file(path, error)))
      return {};
    if (entry.name == kManifestName) return manifest(path);
    return has_parts && !begins_as_replay(path) ? Status() : add({path});
  }

  Status folder(const std::string& path, bool has_parts) {
    constexpr size_t kMostPasses = 16;
    std::error_code error;
    has_parts = has_parts || fs::exists(fs::path(path) / kManifestName, error);
    std::string last;
    for (size_t window = 16'384, total = 0;; window = std::max(window, total / kMostPasses)) {
      REPRISE_LET(const std::vector<FolderEntry> entries, entries_after(path, last, window, total));
      for (const FolderEntry& entry : entries) REPRISE_TRY(visit_entry(path, entry, has_parts));
      if (entries.size() < window) return {};
      last = entries.back().name;
    }
  }

  const std::vector<std::string>& ours_;
  size_t most_;
  const std::function<Status(std::vector<Case>&)>& visit_;
  std::vector<Case> cases_;
};

}  // namespace

Status walk_cases(const std::vector<std::string>& paths, const std::vector<std::string>& ours,
                  size_t most, const std::function<Status(std::vector<Case>&)>& visit) {
  CaseWalker walker(ours, most, visit);
  for (const std::string& path : paths) REPRISE_TRY(walker.walk(path));
  return walker.flush();
}

Result<v1::VerifySaveRequest> claim_request(const Case& claim) {
  REPRISE_LET(const ManifestLine line, from_json<ManifestLine>(*claim.line));
  if (line.save.empty() || line.claim.empty())
    return fail(R"(a manifest's line needs "save" and "claim")");
  const auto path = [&](const std::string& name) {
    return name.empty() ? ""
                        : (fs::path(claim.folder.empty() ? "." : claim.folder) / name).native();
  };
  v1::VerifySaveRequest request;
  REPRISE_LET(*request.mutable_save(), read_payload(path(line.save)));
  REPRISE_LET(*request.mutable_claim(), read_payload(path(line.claim)));
  REPRISE_LET(*request.mutable_log(), read_log(path(line.log)));
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
  if (line.now) {
    set_millis(*request.mutable_now(), line.now->millis());
  } else {
    bound_by_present(request);
  }
  return request;
}

}  // namespace reprise::cli
