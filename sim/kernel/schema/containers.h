// The containers that a described type may hold, beside std::vector, std::array and std::optional.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string>
#include <vector>

namespace reprise {

// Bytes that need not be text.
struct Bytes {
  std::string data;
};

// Names a piece of content: a dense index in memory, a string in bytes and JSON. `Kind` is a tag:
//
//   struct ItemKind {
//     static constexpr uint32_t kIndex = 0;  // Its place in the catalog, unique in a game.
//     static constexpr const char* kName = "item";
//   };
template <class Kind>
struct Id {
  uint16_t number = 0;  // 0 is none; otherwise one more than its place in sorted order.

  static constexpr Id at(size_t index) { return {static_cast<uint16_t>(index + 1)}; }
  [[nodiscard]] constexpr size_t index() const { return size_t{number} - 1; }
  explicit constexpr operator bool() const { return number != 0; }
  friend constexpr auto operator<=>(Id, Id) = default;
};

inline constexpr size_t kMostIds = 65535;

// A value for every id of one kind. In bytes and JSON it is a map that leaves out the zeros.
template <class Kind, class T>
class IdMap {
 public:
  IdMap() = default;
  explicit IdMap(size_t ids) : cells_(ids) {}

  T& operator[](Id<Kind> id) { return cells_[id.index()].value; }
  const T& operator[](Id<Kind> id) const { return cells_[id.index()].value; }

  [[nodiscard]] auto ids() const {
    return std::views::iota(size_t{0}, size()) | std::views::transform(&Id<Kind>::at);
  }
  [[nodiscard]] size_t size() const { return cells_.size(); }
  void resize(size_t ids) { cells_.resize(ids); }
  [[nodiscard]] void* data() { return cells_.data(); }

 private:
  struct Cell {  // Keeps std::vector<bool> away.
    T value{};
  };
  std::vector<Cell> cells_;
};

// A list of at most N elements that never allocates.
template <class T, size_t N>
class InlineList {
 public:
  [[nodiscard]] constexpr size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr bool full() const { return size_ == N; }
  [[nodiscard]] constexpr T* data() { return items_.data(); }
  [[nodiscard]] constexpr T* begin() { return items_.data(); }
  [[nodiscard]] constexpr T* end() { return begin() + size_; }
  [[nodiscard]] constexpr const T* begin() const { return items_.data(); }
  [[nodiscard]] constexpr const T* end() const { return begin() + size_; }
  constexpr T& operator[](size_t i) { return items_[i]; }
  constexpr const T& operator[](size_t i) const { return items_[i]; }

  // Does nothing to a full list, and says so.
  constexpr bool push_back(const T& item) {
    if (full()) return false;
    items_[size_++] = item;
    return true;
  }
  constexpr void resize(size_t size) {
    while (size_ < size && !full()) push_back(T{});
    size_ = static_cast<uint32_t>(std::min(size, N));
  }
  constexpr void clear() { size_ = 0; }
  template <class Predicate>
  constexpr void erase_if(Predicate predicate) {
    size_ = static_cast<uint32_t>(std::remove_if(begin(), end(), predicate) - begin());
  }

 private:
  std::array<T, N> items_{};
  uint32_t size_ = 0;
};

// The number of enumerators that REPRISE_ENUM lists for E.
template <class E>
inline constexpr size_t kEnumSize = reprise_enumerators(E{}).values.size();

// Every enumerator of E, in order.
template <class E>
inline constexpr auto kEnumValues = reprise_enumerators(E{}).values;

// A value for every enumerator. In bytes and JSON it is a message with a field for each.
template <class E, class T>
struct EnumArray {
  std::array<T, kEnumSize<E>> values{};

  constexpr T& operator[](E e) { return values[static_cast<size_t>(e)]; }
  constexpr const T& operator[](E e) const { return values[static_cast<size_t>(e)]; }
};

}  // namespace reprise
