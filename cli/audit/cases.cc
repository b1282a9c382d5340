#include "cli/audit/cases.h"

#include <dirent.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/commands/claim_clock.h"
#include "cli/io/lines.h"
#include "cli/io/payloads.h"
#include "replay/file/replay_file.h"
#include "service/register/requests.h"
#include "service/simulator/convert.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::cli {

REPRISE_FIELDS(CaseParts, "One line of a manifest.", (1, player), (2, now), (3, replay), (4, save),
               (5, log), (6, claim));

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifestName = "manifest.jsonl";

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

bool begins_as_replay(const std::string& path) { return file_begins_with(path, kReplayMagic); }

Failure would_overwrite(const std::string& path) {
  return fail(printable(path), ": it is one of the cases, so a report may not be written over it");
}

// The replays that a manifest names, as eight bytes each.
class NamedReplays {
 public:
  explicit NamedReplays(const fs::path& manifest) {
    // Its faults are reported when it is walked.
    static_cast<void>(for_each_record(manifest, [&](size_t /*number*/, std::string line) {
      const Result<CaseParts> parts = parts_of({"", std::move(line), manifest.parent_path()});
      if (parts && parts->is_replay()) keys_.push_back(key_of(parts->replay));
      return Status();
    }));
    std::ranges::sort(keys_);
  }

  [[nodiscard]] bool has(const std::string& path) const {
    return !keys_.empty() && std::ranges::binary_search(keys_, key_of(path));
  }

 private:
  // The same however its folder is spelt.
  static uint64_t key_of(const fs::path& path) {
    std::error_code absent;
    return hash_bytes((fs::canonical(path.parent_path(), absent) / path.filename()).native());
  }

  std::vector<uint64_t> keys_;
};

class CaseWalker {
 public:
  CaseWalker(const std::vector<std::string>& ours, size_t most,
             const std::function<Status(std::vector<Case>&)>& visit)
      : ours_(ours), most_(most), visit_(visit) {}

  Status walk(const std::string& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return folder(path);
    if (!fs::exists(path, error))
      return fail_with(ErrorCode::kUnavailable, printable(path),
                       ": there is no such file or folder");
    if (is_ours(path, "")) return would_overwrite(path);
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

  Status visit_entry(const std::string& parent, const FolderEntry& entry) {
    const std::string path = cat(parent, parent.ends_with('/') ? "" : "/", entry.name);
    std::error_code error;
    // A link to a folder is not followed: it may lead back here.
    if (entry.type == DT_DIR ||
        (entry.type == DT_UNKNOWN && fs::is_directory(fs::symlink_status(path, error))))
      return folder(path);
    if (entry.type != DT_REG && !fs::is_regular_file(path, error)) return {};
    if (is_ours(path, entry.name))
      return entry.name == kManifestName || begins_as_replay(path) ? would_overwrite(path)
                                                                   : Status();
    if (entry.name == kManifestName) return manifest(path);
    return is_part(path) ? Status() : add({path});
  }

  [[nodiscard]] bool is_part(const std::string& path) const {
    if (manifests_.empty()) return false;
    return std::ranges::any_of(manifests_, [&](const auto& named) { return named.has(path); }) ||
           !begins_as_replay(path);
  }

  Status folder(const std::string& path) {
    const fs::path own = fs::path(path) / kManifestName;
    std::error_code error;
    if (!fs::is_regular_file(own, error)) return entries_of(path);
    manifests_.emplace_back(own);
    Status walked = entries_of(path);
    manifests_.pop_back();
    return walked;
  }

  Status entries_of(const std::string& path) {
    constexpr size_t kMostPasses = 16;
    std::string last;
    for (size_t window = 16'384, total = 0;; window = std::max(window, total / kMostPasses)) {
      REPRISE_LET(const std::vector<FolderEntry> entries, entries_after(path, last, window, total));
      for (const FolderEntry& entry : entries) REPRISE_TRY(visit_entry(path, entry));
      if (entries.size() < window) return {};
      last = entries.back().name;
    }
  }

  const std::vector<std::string>& ours_;
  size_t most_;
  const std::function<Status(std::vector<Case>&)>& visit_;
  std::vector<Case> cases_;
  std::vector<NamedReplays> manifests_;  // Of the folder being walked, and those above it.
};

}  // namespace

Status walk_cases(const std::vector<std::string>& paths, const std::vector<std::string>& ours,
                  size_t most, const std::function<Status(std::vector<Case>&)>& visit) {
  CaseWalker walker(ours, most, visit);
  for (const std::string& path : paths) REPRISE_TRY(walker.walk(path));
  return walker.flush();
}

Result<CaseParts> parts_of(const Case& found) {
  if (!found.line) return CaseParts{.replay = found.name};
  REPRISE_LET(Json json, parse_json(*found.line));
  // Many games number their players.
  if (Json* player = json.find("player"); player != nullptr && player->form == Json::Form::kNumber)
    player->form = Json::Form::kString;
  REPRISE_LET(const std::string bytes, json_to_bytes(kTypeOf<CaseParts>, json));
  REPRISE_LET(CaseParts parts, decode<CaseParts>(bytes));
  REPRISE_TRY(check_name("player", parts.player, 0));
  if (parts.is_replay() && !(parts.save.empty() && parts.log.empty() && parts.claim.empty()))
    return fail(R"(a manifest's line with "replay" can have no "save", "log" or "claim")");
  if (!parts.is_replay() && (parts.save.empty() || parts.claim.empty()))
    return fail(R"(a manifest's line needs "save" and "claim", or else "replay")");
  for (std::string* path : {&parts.replay, &parts.save, &parts.log, &parts.claim}) {
    if (!path->empty()) *path = fs::path(found.folder.empty() ? "." : found.folder) / *path;
  }
  return parts;
}

Result<v1::VerifySaveRequest> claim_request(const CaseParts& claim) {
  v1::VerifySaveRequest request;
  REPRISE_LET(*request.mutable_save(), read_payload(claim.save));
  REPRISE_LET(*request.mutable_claim(), read_payload(claim.claim));
  REPRISE_LET(*request.mutable_log(), read_log(claim.log));
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
  if (claim.now) {
    set_millis(*request.mutable_now(), claim.now->millis());
  } else {
    bound_by_present(request);
  }
  return request;
}

}  // namespace reprise::cli
