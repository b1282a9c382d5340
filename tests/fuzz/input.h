// A fuzzer's bytes, read as a series of choices. Past their end every choice is 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <string_view>
#include <utility>

#include "sim/kernel/base/result.h"

namespace reprise::fuzz {

class Input {
 public:
  explicit Input(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  // Little-endian, so that libFuzzer can put in a value that it saw compared.
  uint64_t number(size_t size) {
    const std::string_view bytes = take(size);
    uint64_t n = 0;
    for (size_t i = 0; i < bytes.size(); ++i)
      n |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    return n;
  }

  size_t below(size_t count) {
    return static_cast<size_t>(number(count > 256 ? 2 : 1) % std::max<size_t>(count, 1));
  }

  template <class List>
  auto& one_of(List& list) {
    return list[below(std::size(list))];
  }

  std::string_view text() { return take(static_cast<size_t>(number(1))); }
  std::string_view rest() { return std::exchange(rest_, {}); }

 private:
  std::string_view take(size_t size) {
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  std::string_view rest_;
};

// A broken promise ends the program, which is how a fuzzer learns of it.
inline void require(bool kept, std::string_view promise) {
  if (kept) return;
  std::fprintf(stderr, "Broken: %s\n", printable(promise, true).c_str());
  std::abort();
}

template <class T>
T must(Result<T> result, std::string_view promise) {
  if (!result) require(false, cat(promise, ": ", result.error().message));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// For a call that may fail, so long as it says why in text that is safe to show.
template <class T>
bool passes(const Result<T>& result) {
  if (result) return true;
  const std::string& why = result.error().message;
  require(!why.empty() && printable(why, true) == why, cat("an error is plain text: ", why));
  return false;
}

}  // namespace reprise::fuzz
