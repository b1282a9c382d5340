#include "service/store/late_begin.h"

#include <algorithm>
#include <utility>

namespace reprise {
namespace {

constexpr std::string_view kBetween = "; ";

Status send_each(Sql& sql, std::string_view statements) {
  while (!statements.empty()) {
    const std::string_view first = statements.substr(0, statements.find(kBetween));
    REPRISE_TRY(sql.send(first));
    statements.remove_prefix(std::min(statements.size(), first.size() + kBetween.size()));
  }
  return {};
}

}  // namespace

LateBegin::LateBegin(std::unique_ptr<Sql>& connection, std::string_view begin, Reconnect reconnect)
    : connection_(connection),
      dialect_(connection->dialect()),
      begin_(begin),
      reconnect_(std::move(reconnect)) {}

// With no `statement`, `begin` is run alone.
Result<int64_t> LateBegin::begin_with(std::string_view statement, Row values, const OnRow& on_row) {
  bool has_given_rows = false;
  const OnRow give = [&](Row row) {
    has_given_rows = true;
    if (on_row) on_row(row);
  };
  for (;;) {
    rows_before_ = connection_->rows_changed();
    const bool is_alone = statement.empty();
    const Status sent = is_alone ? Status() : send_each(*connection_, begin_);
    Result<int64_t> rows = sent ? connection_->execute(is_alone ? begin_ : statement, values, give)
                                : Failure(sent.error());
    if (rows || (sent && !is_alone && connection_->has_begun())) {
      begun_.emplace();
      return rows;
    }
    connection_.reset();
    Result<std::unique_ptr<Sql>> next =
        reconnect_ && !has_given_rows ? std::exchange(reconnect_, {})() : Failure(rows.error());
    if (!next) {
      begun_ = Failure(next.error());
      return Failure(next.error());
    }
    connection_ = std::move(*next);
  }
}

Status LateBegin::begin_now() {
  return begun_ ? *begun_ : begin_with({}, {}, {}).map([](int64_t /*rows*/) {});
}

Result<int64_t> LateBegin::execute(std::string_view statement, Row values, const OnRow& on_row) {
  if (!begun_) return begin_with(statement, values, on_row);
  REPRISE_TRY(*begun_);
  return connection_->execute(statement, values, on_row);
}

Status LateBegin::send(std::string_view statement, Row values) {
  return begun_ && *begun_ ? connection_->send(statement, values) : Sql::send(statement, values);
}

int64_t LateBegin::rows_changed() const {
  return begun_ && *begun_ ? connection_->rows_changed() - rows_before_ : 0;
}

// A connection that is silent must be found out in the usual time.
void LateBegin::allow(std::chrono::milliseconds time) {
  if (begin_now()) connection_->allow(time);
}

void LateBegin::erase_deleted() {
  if (begin_now()) connection_->erase_deleted();
}

}  // namespace reprise
