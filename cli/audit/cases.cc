#include "cli/audit/cases.h"

#include <absl/strings/ascii.h>
#include <dirent.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/commands/claim_clock.h"
#include "cli/io/lines.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "replay/rules/magic.h"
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

// Logs end in .jsonl too, and a player may be called manifesto.
bool is_manifest_name(std::string_view name) {
  constexpr std::string_view kStem = "manifest";
  return name.starts_with(kStem) && name.ends_with(".jsonl") &&
         !absl::ascii_isalpha(static_cast<unsigned char>(name[kStem.size()]));
}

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

// The files that a manifest names, as eight bytes each.
class NamedFiles {
 public:
  explicit NamedFiles(const fs::path& manifest) {
    // Its faults are reported when it is walked.
    static_cast<void>(for_each_record(manifest, [&](size_t /*number*/, std::string line) {
      const CaseParts parts =
          parts_of({"", std::move(line), manifest.parent_path()}).value_or(CaseParts());
      for (const std::string* path : {&parts.replay, &parts.save, &parts.log, &parts.claim}) {
        if (!path->empty()) keys_.push_back(key_of(*path));
      }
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

  [[nodiscard]] const UnjudgedFiles& unjudged() const { return unjudged_; }

 private:
  Status add(Case found) {
    cases_.push_back(std::move(found));
    return cases_.size() == most_ ? flush() : Status();
  }

  Status manifest(const std::string& path) {
    const std::string folder = fs::path(path).parent_path();
    bool is_empty = true;
    REPRISE_TRY(for_each_record(path, [&](size_t number, std::string line) {
      is_empty = false;
      return add({cat(path, ':', number), std::move(line), folder});
    }));
    return is_empty ? add({path, std::string()}) : Status();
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
      return is_manifest_name(entry.name) || begins_as_replay(path) ? would_overwrite(path)
                                                                    : Status();
    if (is_manifest_name(entry.name)) return manifest(path);
    if (std::ranges::any_of(manifests_, [&](const auto& named) { return named.has(path); }))
      return {};
    if (manifests_.empty() || same_name(fs::path(path).extension().native(), ".replay") ||
        begins_as_replay(path))
      return add({path});
    if (unjudged_.count++ == 0) unjudged_.first = path;
    return {};
  }

  Status folder(const std::string& path) {
    const auto above = std::ssize(manifests_);
    std::error_code error;  // Reported by `entries_of`.
    for (fs::directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      if (std::error_code unknown;
          is_manifest_name(entry->path().filename().native()) && entry->is_regular_file(unknown))
        manifests_.emplace_back(entry->path());
    }
    Status walked = entries_of(path);
    manifests_.erase(manifests_.begin() + above, manifests_.end());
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
  UnjudgedFiles unjudged_;
  std::vector<NamedFiles> manifests_;  // Of the folder being walked, and those above it.
};

}  // namespace

std::string UnjudgedFiles::text() const {
  return cat("not judged: ", counted(count, "file"), " that no manifest names, such as ",
             printable(first));
}

Status walk_cases(const std::vector<std::string>& paths, const std::vector<std::string>& ours,
                  size_t most, const std::function<Status(std::vector<Case>&)>& visit,
                  UnjudgedFiles* unjudged) {
  CaseWalker walker(ours, most, visit);
  for (const std::string& path : paths) REPRISE_TRY(walker.walk(path));
  if (unjudged != nullptr) *unjudged = walker.unjudged();
  return walker.flush();
}

Result<CaseParts> parts_of(const Case& found) {
  if (!found.line) return CaseParts{.replay = found.name};
  if (found.line->empty()) return fail("the manifest is empty");
  REPRISE_LET(Json json, parse_json(*found.line));
  // Many games number their players.
  if (Json* player = json.find("player"); player != nullptr && player->form == Json::Form::kNumber)
    player->form = Json::Form::kString;
  if (Json* now = json.find("now"); now != nullptr && now->form == Json::Form::kString) {
    REPRISE_LET(now->text, at(parse_time(now->text).map(date_text), "now"));
  }
  Type type = kTypeOf<CaseParts>;
  type.name = "a manifest's line";
  REPRISE_LET(const std::string bytes, json_to_bytes(type, json));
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

Result<std::string> replay_bytes_of(const CaseParts& parts) {
  REPRISE_LET(std::string bytes, read_file(parts.replay));
  if (!looks_like_json(bytes)) return bytes;
  return fail(
      "it is JSON, and not a replay; a manifest's name must end in .jsonl, and in a folder it is "
      "manifest.jsonl");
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
