// The file of `audit --jsonl`, which is written as the audit goes, so that it can be resumed.
#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "sim/kernel/base/result.h"

namespace reprise::cli {

class AuditJournal {
 public:
  // An empty `path` keeps nothing.
  AuditJournal(std::string path, bool resumes);

  // The earlier audit's lines, in order. Only those that are retained stay in the file.
  std::optional<std::string> next_earlier();
  void retain(const std::string& line) { retained_bytes_ += line.size() + 1; }
  void drop_the_rest() { earlier_.close(); }

  Status append(std::string_view lines);
  [[nodiscard]] bool is_begun() const { return file_.is_open(); }

 private:
  std::string path_;
  std::ifstream earlier_;
  std::ofstream file_;
  size_t retained_bytes_ = 0;
};

}  // namespace reprise::cli
