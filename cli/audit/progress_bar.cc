#include "cli/audit/progress_bar.h"

#include <unistd.h>

#include <cstdio>

#include "cli/audit/cases.h"
#include "cli/io/print.h"

namespace reprise::cli {

ProgressBar::ProgressBar(int64_t total) : total_(isatty(STDERR_FILENO) != 0 ? total : 0) {}

ProgressBar::ProgressBar(const std::vector<std::string>& paths,
                         const std::vector<std::string>& ours) {
  if (isatty(STDERR_FILENO) == 0) return;
  // The walk that does the work reports any fault.
  static_cast<void>(walk_cases(paths, ours, 1024, [&](const std::vector<Case>& cases) {
    total_ += static_cast<int64_t>(cases.size());
    return Status();
  }));
}

void ProgressBar::show(int64_t done) const {
  constexpr int64_t kWidth = 40;
  if (total_ == 0) return;
  const auto filled = static_cast<size_t>(std::min(done * kWidth / total_, kWidth));
  std::fflush(stdout);
  std::fputs(cat("\r[", padded(std::string(filled, '#'), kWidth), "] ", with_commas(done), " of ",
                 with_commas(total_))
                 .c_str(),
             stderr);
}

void ProgressBar::erase() const {
  if (total_ != 0) std::fputs("\r\x1B[K", stderr);
}

}  // namespace reprise::cli
