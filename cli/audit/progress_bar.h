#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace reprise::cli {

// How much is done, on standard error if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(int64_t total);
  // Of the cases under some paths.
  ProgressBar(const std::vector<std::string>& paths, const std::vector<std::string>& ours);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void show(int64_t done) const;
  void erase() const;

 private:
  int64_t total_ = 0;  // 0 if there is no bar.
};

}  // namespace reprise::cli
