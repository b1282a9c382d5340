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

class Writer {
 public:
  [[nodiscard]] size_t size() const { return size_; }
  void truncate(size_t size) { size_ = size; }

  void varint(uint64_t n) { size_ += put_varint(room(kLongestVarint), n); }

  void delimited(std::string_view bytes) {
    char* out = room(kLongestVarint + bytes.size());
    const size_t head = put_varint(out, bytes.size());
    std::ranges::copy(bytes, out + head);
    size_ += head + bytes.size();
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
  static size_t put_varint(char* out, uint64_t n) {
    size_t length = 0;
    for (; n >= 0x80; n >>= 7U) out[length++] = static_cast<char>(n | 0x80U);
    out[length++] = static_cast<char>(n);
    return length;
  }

  char* room(size_t count) {
    if (buffer_.size() - size_ < count) [[unlikely]]
      buffer_.resize((size_ + count + 32) * 4);
    return &buffer_[size_];
  }

  std::string buffer_;
  size_t size_ = 0;
};

// Each takes a value off the front of `in`, and returns false if a whole one is not there.

inline bool take_varint(std::string_view& in, uint64_t& n) {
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
inline bool take_shortest_varint(std::string_view& in, uint64_t& n) {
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
