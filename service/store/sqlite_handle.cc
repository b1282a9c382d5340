#include "service/store/sqlite_handle.h"

#include <algorithm>
#include <system_error>

namespace reprise {
namespace {

int bind_value(sqlite3_stmt* statement, int index, const Datum& value) {
  // A null pointer would bind NULL, not an empty value.
  const char* data = value.bytes.empty() ? "" : value.bytes.data();
  switch (value.is) {
    case Datum::Is::kNumber: return sqlite3_bind_int64(statement, index, value.number);
    case Datum::Is::kText:
      return sqlite3_bind_text64(statement, index, data, value.bytes.size(), nullptr, SQLITE_UTF8);
    case Datum::Is::kBlob:
      return sqlite3_bind_blob64(statement, index, data, value.bytes.size(), nullptr);
    default: return sqlite3_bind_null(statement, index);
  }
}

Datum read_column(sqlite3_stmt* statement, int index) {
  const int type = sqlite3_column_type(statement, index);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return sqlite3_column_int64(statement, index);
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, index));
  const std::string_view bytes(data, static_cast<size_t>(sqlite3_column_bytes(statement, index)));
  return type == SQLITE_BLOB ? Datum(Blob{bytes}) : Datum(bytes);
}

ErrorCode kind_of_result(int code) {
  switch (code) {
    case SQLITE_TOOBIG: return ErrorCode::kInvalid;
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_CORRUPT:
    case SQLITE_MISMATCH:
    case SQLITE_NOTADB: return ErrorCode::kBroken;
    default: return ErrorCode::kUnavailable;
  }
}

}  // namespace

Status SqliteHandle::open(const std::string& uri, std::chrono::milliseconds timeout) {
  sqlite3* db = nullptr;
  // A file that cannot be written is opened to be read.
  const int code = sqlite3_open_v2(
      uri.c_str(), &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
  db_.reset(db);
  if (code != SQLITE_OK) return failure();
  sqlite3_busy_timeout(db, static_cast<int>(timeout.count()));
  return {};
}

Result<int64_t> SqliteHandle::execute(std::string_view statement, Row values, const OnRow& on_row) {
  REPRISE_LET(sqlite3_stmt * prepared, prepare(statement));
  // Values are bound without a copy, so the statement must let go of them.
  const Statement reset(prepared, [](sqlite3_stmt* used) {
    sqlite3_reset(used);
    return sqlite3_clear_bindings(used);
  });
  for (size_t i = 0; i < values.size(); ++i) {
    if (bind_value(prepared, static_cast<int>(i + 1), values[i]) != SQLITE_OK) return failure();
  }
  const int columns = sqlite3_column_count(prepared);
  int64_t rows = 0;
  int code = sqlite3_step(prepared);
  for (; code == SQLITE_ROW; code = sqlite3_step(prepared), ++rows) {
    row_.clear();
    for (int i = 0; i < columns; ++i) row_.push_back(read_column(prepared, i));
    if (on_row) on_row(row_);
  }
  if (code != SQLITE_DONE) return failure();
  return columns > 0 ? rows : sqlite3_changes64(db_.get());
}

Failure SqliteHandle::failure() const {
  // These two messages leave out the cause, such as a missing file or a lack of permission.
  const int code = sqlite3_errcode(get());
  const int cause =
      code == SQLITE_CANTOPEN || code == SQLITE_IOERR ? sqlite3_system_errno(get()) : 0;
  return fail_with(kind_of_result(code), "the store failed: ", sqlite3_errmsg(get()),
                   cause == 0 ? "" : ": " + std::generic_category().message(cause));
}

Result<sqlite3_stmt*> SqliteHandle::prepare(std::string_view statement) {
  if (const auto known = statements_.find(statement); known != statements_.end())
    return known->second.get();
  std::string text(statement);
  std::ranges::replace(text, '$', '?');
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v3(db_.get(), text.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &prepared,
                         nullptr) != SQLITE_OK)
    return failure();
  statements_.emplace(statement, Statement(prepared, sqlite3_finalize));
  return prepared;
}

}  // namespace reprise
