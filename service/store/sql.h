// The little SQL that SQLite and PostgreSQL share, over one connection.
//
// Statements are string literals with $1, $2 and so on for their values, so a caller's text is
// never part of one. Every number is a BIGINT.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/result.h"

namespace reprise {

struct Blob {
  std::string_view bytes;
};

// A value going into a statement or coming out of one. It only views its bytes.
struct Datum {
  enum class Is : uint8_t { kNull, kNumber, kText, kBlob };

  // NOLINTBEGIN(google-explicit-constructor): values are listed in braces.
  Datum() = default;
  template <std::integral T>
  Datum(T n) : is(Is::kNumber), number(static_cast<int64_t>(n)) {}
  Datum(std::string_view text) : is(Is::kText), bytes(text) {}
  Datum(const std::string& text) : is(Is::kText), bytes(text) {}
  Datum(Blob blob) : is(Is::kBlob), bytes(blob.bytes) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] std::string text() const { return std::string(bytes); }
  [[nodiscard]] uint64_t count() const { return static_cast<uint64_t>(number); }

  Is is = Is::kNull;
  int64_t number = 0;
  std::string_view bytes;
};

using Row = std::span<const Datum>;
// The row is valid only during the call, which must not use the same connection.
using OnRow = std::function<void(Row)>;

enum class Dialect : uint8_t { kSqlite, kPostgres };

class Sql {
 public:
  virtual ~Sql() = default;

  [[nodiscard]] virtual Dialect dialect() const = 0;

  // Returns how many rows it read or changed. A failure that may pass is ErrorCode::kUnavailable, a
  // value that the store cannot hold is kInvalid, and any other is kBroken.
  virtual Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) = 0;

  // For a statement in a transaction whose rows and count are not wanted. It may wait to travel
  // with the next `execute`, which then fails if it has, so success here promises nothing. The
  // values need not outlive the call.
  virtual Status send(std::string_view statement, Row values) {
    return execute(statement, values, {}).map([](int64_t /*rows*/) {});
  }

  // After a BEGIN was sent and an `execute` has failed: whether that transaction is known to be
  // open, so that the failure was the statement's own.
  [[nodiscard]] virtual bool has_begun() const { return true; }

  // Since the connection was made. What was sent may not count until the next `execute`.
  [[nodiscard]] virtual int64_t rows_changed() const = 0;

  // For work that grows with the data: up to its commit, this transaction's statements may each
  // take so long, and their rows are never all in memory at once.
  virtual void allow(std::chrono::milliseconds /*time*/) {}

  // What this transaction deletes must leave no copy in the store's files, where that is in our
  // hands.
  virtual void erase_deleted() {}

  Result<int64_t> run(std::string_view statement, std::initializer_list<Datum> values = {},
                      const OnRow& on_row = {}) {
    return execute(statement, values, on_row);
  }

  Status send(std::string_view statement, std::initializer_list<Datum> values = {}) {
    return send(statement, Row(values));
  }

  // The first column of the last row, or 0 if there is none.
  Result<int64_t> number(std::string_view statement, std::initializer_list<Datum> values = {}) {
    int64_t found = 0;
    REPRISE_TRY(run(statement, values, [&](Row row) { found = row[0].number; }));
    return found;
  }
};

// A SELECT that locks its rows on PostgreSQL. SQLite has one writer at a time.
inline std::string locking(const Sql& sql, std::string_view select, std::string_view strength) {
  return sql.dialect() == Dialect::kPostgres ? cat(select, " FOR ", strength) : cat(select);
}

// Whether it failed by the store's fault, and so says nothing of the data.
template <class T>
bool is_store_failure(const Result<T>& result) {
  return !result && (result.error().code == ErrorCode::kUnavailable ||
                     result.error().code == ErrorCode::kBroken);
}

}  // namespace reprise
