// Bytes that arrive in pieces. Past a few MiB they are kept in a temporary file, so that a long
// replay takes no more memory than a short one.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "replay/file/byte_source.h"

namespace reprise {

// An open file, which is closed when its last source is gone.
class SharedFile {
 public:
  explicit SharedFile(int descriptor);

  [[nodiscard]] int descriptor() const { return *descriptor_; }
  [[nodiscard]] ByteSource source(size_t first, size_t size) const;

 private:
  std::shared_ptr<const int> descriptor_;
};

class Spool {
 public:
  [[nodiscard]] size_t size() const { return size_; }
  Status append(std::string_view piece);
  // It may outlive the spool, which must not grow again.
  [[nodiscard]] ByteSource source(size_t first, size_t size) const;

 private:
  size_t size_ = 0;
  std::shared_ptr<std::string> memory_ = std::make_shared<std::string>();
  std::optional<SharedFile> file_;
};

}  // namespace reprise
