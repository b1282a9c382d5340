// The pieces of the Protocol Buffers wire format that Reprise uses: varints and lengths.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace reprise::wire {

inline constexpr uint64_t kVarint = 0;
inline constexpr uint64_t kDelimited = 2;
inline constexpr size_t kLongestVarint = 10;

constexpr uint64_t tag(uint32_t number, uint64_t form) { return (uint64_t{number} << 3U) | form; }
constexpr uint64_t zigzag(uint64_t n) { return (n << 1U) ^ (0 - (n >> 63U)); }
constexpr uint64_t unzigzag(uint64_t n) { return (n >> 1U) ^ (0 - (n & 1U)); }

// Returns the end of what it wrote.
inline char* put_varint(char* out, uint64_t n) {
  for (; n >= 0x80; n >>= 7U) *out++ = static_cast<char>(n | 0x80U);
  *out++ = static_cast<char>(n);
  return out;
}

class Writer {
 public:
  [[nodiscard]] size_t size() const { return size_; }
  void truncate(size_t size) { size_ = size; }

  void varint(uint64_t n) { keep_to(put_varint(room(kLongestVarint), n)); }

  void number(uint32_t field, uint64_t n) {
    keep_to(put_varint(put_varint(room(2 * kLongestVarint), tag(field, kVarint)), n));
  }

  void delimited(std::string_view bytes) {
    char* out = put_varint(room(kLongestVarint + bytes.size()), bytes.size());
    // Not std::ranges::copy, which GCC 12 makes a loop over bytes.
    keep_to(out + bytes.copy(out, bytes.size()));
  }

  // The longest key with which an entry's length still takes one byte.
  static constexpr size_t kShortKey = 0x7F - 3 - kLongestVarint;

  // One entry of a map of numbers, with a short key. A late save is mostly these.
  [[gnu::always_inline]] void entry(uint32_t field, std::string_view key, uint64_t n) {
    char* const length = put_varint(room(kLongestVarint + 0x80), tag(field, kDelimited));
    length[1] = static_cast<char>(tag(1, kDelimited));
    length[2] = static_cast<char>(key.size());
    char* out = copy_short(key, length + 3);
    *out++ = static_cast<char>(tag(2, kVarint));
    out = put_varint(out, n);
    *length = static_cast<char>(out - length - 1);
    keep_to(out);
  }

  // Starts a delimited value whose length is not known yet. Most need one byte for it.
  size_t open() {
    room(1);
    return ++size_;
  }

  // Ends it, and says whether it holds anything.
  bool close(size_t start) {
    const size_t length = size_ - start;
    if (length >= 0x80) {
      size_t extra = 0;
      for (size_t rest = length >> 7U; rest != 0; rest >>= 7U) ++extra;
      room(extra);
      std::memmove(&buffer_[start + extra], &buffer_[start], length);
      size_ += extra;
    }
    put_varint(&buffer_[start - 1], length);
    return length != 0;
  }

  std::string take() && {
    buffer_.resize(size_);
    return std::move(buffer_);
  }

 private:
  // In whole words, the last of which may overlap: calling memcpy would cost more than the copy.
  static char* copy_short(std::string_view from, char* to) {
    const size_t size = from.size();
    if (size >= 8) {
      for (size_t i = 0; i + 8 < size; i += 8) std::memcpy(to + i, &from[i], 8);
      std::memcpy(to + size - 8, &from[size - 8], 8);
    } else if (size >= 4) {
      std::memcpy(to, from.data(), 4);
      std::memcpy(to + size - 4, &from[size - 4], 4);
    } else {
      from.copy(to, size);
    }
    return to + size;
  }

  char* room(size_t count) {
    if (buffer_.size() - size_ < count) [[unlikely]]
      grow(count);
    return buffer_.data() + size_;
  }
  [[gnu::noinline]] void grow(size_t count) { buffer_.resize(((size_ + 64) * 3) + count); }
  void keep_to(const char* end) { size_ = static_cast<size_t>(end - buffer_.data()); }

  std::string buffer_;
  size_t size_ = 0;
};

// Each takes a value off the front of `in`, and returns false if a whole one is not there.

[[gnu::always_inline]] inline bool take_varint(std::string_view& in, uint64_t& n) {
  n = 0;
  for (size_t i = 0; i < in.size() && i < kLongestVarint; ++i) {
    const auto byte = static_cast<uint8_t>(in[i]);
    n |= uint64_t{byte & 0x7FU} << (7 * i);
    if (byte < 0x80) {
      in.remove_prefix(i + 1);
      return i + 1 < kLongestVarint || byte <= 1;
    }
  }
  return false;
}

// Also false if the varint is longer than it need be.
[[gnu::always_inline]] inline bool take_shortest_varint(std::string_view& in, uint64_t& n) {
  if (!in.empty() && static_cast<uint8_t>(in[0]) < 0x80) [[likely]] {
    n = static_cast<uint8_t>(in[0]);
    in.remove_prefix(1);
    return true;
  }
  const std::string_view before = in;
  return take_varint(in, n) && before[before.size() - in.size() - 1] != 0;
}

inline bool take_bytes(std::string_view& in, uint64_t length, std::string_view& bytes) {
  if (length > in.size()) return false;
  bytes = in.substr(0, static_cast<size_t>(length));
  in.remove_prefix(bytes.size());
  return true;
}

}  // namespace reprise::wire
