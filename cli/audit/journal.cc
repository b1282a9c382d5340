#include "cli/audit/journal.h"

#include <filesystem>

#include "cli/io/files.h"

namespace reprise::cli {

AuditJournal::AuditJournal(std::string path, bool resumes) : path_(std::move(path)) {
  if (resumes) earlier_.open(path_, std::ios::binary);
}

std::optional<std::string> AuditJournal::next_earlier() {
  std::string line;
  // A last line with no line feed was cut short, and is judged again.
  if (!earlier_.is_open() || !std::getline(earlier_, line) || earlier_.eof()) return std::nullopt;
  return line;
}

Status AuditJournal::append(std::string_view lines) {
  namespace fs = std::filesystem;
  if (path_.empty()) return {};
  if (!file_.is_open()) {
    REPRISE_TRY(check_replaceable(path_));
    std::error_code absent;
    fs::resize_file(path_, retained_bytes_, absent);
    file_.open(path_, std::ios::binary | std::ios::app);
    // Its rows have seeds.
    if (file_.is_open() && fs::is_regular_file(path_, absent))
      fs::permissions(path_, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                      absent);
  }
  if (!(file_ << lines << std::flush)) return system_failure("write", path_);
  return {};
}

}  // namespace reprise::cli
