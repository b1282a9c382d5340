// Bytes that can be read at any place, and need not all be in memory.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "sim/kernel/base/result.h"

namespace reprise {

class ByteSource {
 public:
  using Fetch = std::function<Status(size_t offset, std::span<char> into)>;

  // Views them.
  explicit ByteSource(std::string_view bytes = {}) : size_(bytes.size()), bytes_(bytes) {}
  ByteSource(size_t size, Fetch fetch) : size_(size), fetch_(std::move(fetch)) {}

  [[nodiscard]] size_t size() const { return size_; }

  // Fewer than `count` only at the end. What it gives may be a view of `scratch`.
  Result<std::string_view> read(size_t offset, size_t count, std::string& scratch) const {
    offset = std::min(offset, size_);
    if (!fetch_) return bytes_.substr(offset, count);
    scratch.resize(std::min(count, size_ - offset));
    REPRISE_TRY(fetch_(offset, scratch));
    return scratch;
  }

 private:
  size_t size_;
  std::string_view bytes_;
  Fetch fetch_;
};

}  // namespace reprise
