// The layout of pages is in sections 1.5 to 1.7 of https://sqlite.org/fileformat.html.
#include "service/store/sqlite_blanking.h"

#include <algorithm>
#include <span>
#include <vector>

namespace reprise {
namespace {

// A B-tree's page begins with a byte of at least 2, and any other that is in use with a page's
// number in four bytes. So they can be told apart up to 2^25 pages, and this leaves room to grow
// meanwhile.
constexpr int64_t kMostPages = int64_t{30} << 20U;

void blank_page(std::span<uint8_t> page) {
  const bool is_leaf = page[0] == 10 || page[0] == 13;
  if (!is_leaf && page[0] != 2 && page[0] != 5) return;
  const auto number_at = [&](size_t at) { return (size_t{page[at]} * 256) + page[at + 1]; };
  // Between the list of cells, which follows the header, and the cells themselves.
  const size_t first = (is_leaf ? 8 : 12) + (2 * number_at(3));
  const size_t end = number_at(5);
  if (first < end && end <= page.size()) std::ranges::fill(page.first(end).subspan(first), 0);
}

struct BlankingMethods : sqlite3_io_methods {
  explicit BlankingMethods(const sqlite3_io_methods* given)
      : sqlite3_io_methods(*given), usual(given) {
    xWrite = write;
  }

  // A checkpoint writes one whole page at a time.
  static int write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
    constexpr int kSmallestPage = 512;
    const auto* bytes = static_cast<const uint8_t*>(data);
    std::vector<uint8_t> page(bytes, bytes + size);
    if (size >= kSmallestPage && offset % size == 0) blank_page(page);
    return static_cast<const BlankingMethods*>(file->pMethods)
        ->usual->xWrite(file, page.data(), size, offset);
  }

  const sqlite3_io_methods* usual;
};

}  // namespace

void blank_unused_bytes(SqliteHandle& db) {
  // A database that vacuums itself has pages of yet another kind.
  if (db.number("PRAGMA page_count").value_or(kMostPages) >= kMostPages ||
      db.number("PRAGMA auto_vacuum").value_or(1) != 0)
    return;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(db.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  static const BlankingMethods kMethods(file->pMethods);
  if (file->pMethods == kMethods.usual) file->pMethods = &kMethods;
}

}  // namespace reprise
