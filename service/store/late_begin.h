// A transaction whose BEGIN travels with its first statement.
//
// That statement always waits for its answer, and nothing is committed by then. So if the
// connection turns out to have been cut, it can be made again on another, unknown to its caller.
#pragma once

#include <memory>
#include <optional>

#include "service/store/sql.h"

namespace reprise {

class LateBegin final : public Sql {
 public:
  using Reconnect = std::function<Result<std::unique_ptr<Sql>>()>;

  // `begin` may be several statements, with "; " between them. If they fail and there is a
  // `reconnect`, `connection` is replaced, once. It is left null if the transaction cannot begin.
  LateBegin(std::unique_ptr<Sql>& connection, std::string_view begin, Reconnect reconnect);

  // Does nothing if it has begun.
  Status begin_now();

  [[nodiscard]] Dialect dialect() const override { return dialect_; }
  Result<int64_t> execute(std::string_view statement, Row values, const OnRow& on_row) override;
  Status send(std::string_view statement, Row values) override;
  // Since the transaction began.
  [[nodiscard]] int64_t rows_changed() const override;
  void allow(std::chrono::milliseconds time) override;
  void erase_deleted() override;

 private:
  Result<int64_t> begin_with(std::string_view statement, Row values, const OnRow& on_row);

  std::unique_ptr<Sql>& connection_;
  Dialect dialect_;
  std::string_view begin_;
  Reconnect reconnect_;
  std::optional<Status> begun_;
  int64_t rows_before_ = 0;
};

}  // namespace reprise
