#include "service/store/store.h"

#include "service/store/late_begin.h"
#include "service/store/migration.h"

namespace reprise {

Store::Store(Connector connector, Dialect dialect)
    : connector_(std::move(connector)),
      dialect_(dialect),
      // A replica that is cut off must not hold its players' locks for long.
      begin_write_(cat("BEGIN ISOLATION LEVEL READ COMMITTED; "
                       "SET LOCAL idle_in_transaction_session_timeout = ",
                       2 * connector_.options.timeout.count())),
      reads_(connector_.options.timeout / 2),
      writes_(connector_.options.timeout / 2),
      group_([this](const GroupCommit::NextJob& next_job) { return write_group(next_job); }) {}

Result<std::unique_ptr<Store>> Store::connect(Connector connector) {
  REPRISE_LET(std::unique_ptr<Sql> first, connector.connect());
  std::unique_ptr<Store> store(new Store(std::move(connector), first->dialect()));
  store->keep_idle(std::move(first));
  return store;
}

Status Store::read(const Work& work) {
  return reads_.attempt([&] {
    return transact(
        dialect_ == Dialect::kSqlite ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        work);
  });
}

Status Store::write(const Work& work) {
  return writes_.attempt([&] { return write_unguarded(work); });
}

Status Store::glance(const Work& work) {
  if (dialect_ == Dialect::kSqlite) return read(work);
  return reads_.attempt([&] { return run_bare(work); });
}

Status Store::write_at_once(const Work& work) {
  if (dialect_ == Dialect::kSqlite || connector_.options.access == StoreAccess::kRead)
    return write(work);
  return writes_.attempt([&] { return run_bare(work); });
}

Result<bool> Store::try_write(const Attempt& attempt, Status (Store::*how)(const Work&)) {
  bool lost = false;
  const Status written = (this->*how)([&](Sql& sql) -> Status {
    REPRISE_LET(const bool stands, attempt(sql));
    lost = !stands;
    return lost ? fail_with(ErrorCode::kRefused, "the write was withdrawn") : Status();
  });
  // On SQLite it may have lost to a write of its own group, which has then failed.
  if (!lost || is_store_failure(written)) REPRISE_TRY(Status(written));
  return !lost;
}

Status Store::probe(const Work& check) {
  REPRISE_TRY(write_unguarded([&](Sql& sql) -> Status {
    if (check) REPRISE_TRY(check(sql));
    return touch(sql);
  }));
  reads_.clear();
  writes_.clear();
  return {};
}

Status Store::write_unguarded(const Work& work) {
  if (connector_.options.access == StoreAccess::kRead)
    return fail_with(ErrorCode::kBroken, "the store was opened only to be read");
  if (dialect_ == Dialect::kSqlite) return group_.submit(&work);
  // PostgreSQL groups its own commits. It waits for a standby only if there is something to send.
  return transact(begin_write_, [&](Sql& sql) -> Status {
    const int64_t before = sql.rows_changed();
    REPRISE_TRY(work(sql));
    return sql.rows_changed() == before ? touch(sql) : Status();
  });
}

Status Store::transact(std::string_view begin, const Work& work) {
  std::unique_ptr<Sql> connection = take_idle();
  LateBegin::Reconnect reconnect;
  if (connection) {
    // One that has lain idle may have been cut by a restart.
    reconnect = [this] {
      drop_idle();
      return connector_.connect();
    };
  } else {
    REPRISE_LET(connection, connector_.connect());
  }
  LateBegin transaction(connection, begin, std::move(reconnect));
  Status status = conclude(connection, [&](Sql& /*connection*/) -> Status {
    if (dialect_ == Dialect::kSqlite) REPRISE_TRY(transaction.begin_now());
    REPRISE_TRY(work(transaction));
    return transaction.begin_now();
  });
  if (connection) keep_idle(std::move(connection));
  return status;
}

Status Store::run_bare(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  for (std::unique_ptr<Sql> connection = take_idle();; connection.reset()) {
    const bool has_lain_idle = connection != nullptr;
    if (!has_lain_idle) {
      REPRISE_LET(connection, connector_.connect());
    }
    Status status = work(*connection);
    if (status || status.error().code != ErrorCode::kUnavailable) {
      keep_idle(std::move(connection));
      return status;
    }
    drop_idle();
    // One that a restart has cut fails at once. Nobody is made to wait twice.
    if (!has_lain_idle || std::chrono::steady_clock::now() - began > connector_.options.timeout / 2)
      return status;
  }
}

Status Store::write_group(const GroupCommit::NextJob& next_job) {
  const Work run_all = [&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run("BEGIN IMMEDIATE"));
    while (GroupCommit::Job* job = next_job()) {
      REPRISE_TRY(sql.run("SAVEPOINT job"));
      job->status = (*static_cast<const Work*>(job->work))(sql);
      if (!job->status && job->status.error().code == ErrorCode::kUnavailable) return job->status;
      if (!job->status) REPRISE_TRY(sql.run("ROLLBACK TO job"));
      REPRISE_TRY(sql.run("RELEASE job"));
    }
    return {};
  };
  if (!writer_) {
    REPRISE_LET(writer_, connector_.connect().map_error([&](Error error) {
      drop_idle();
      return error;
    }));
  }
  return conclude(writer_, run_all);
}

// Runs the work in the open transaction and ends it. Drops a connection whose state is in doubt,
// which also rolls it back.
Status Store::conclude(std::unique_ptr<Sql>& connection, const Work& work) {
  Status status = work(*connection);
  if (status) status = connection->run("COMMIT").map([](int64_t /*rows*/) {});
  if (!status && (!connection || status.error().code == ErrorCode::kUnavailable ||
                  !connection->run("ROLLBACK"))) {
    connection.reset();
    drop_idle();
  }
  return status;
}

std::unique_ptr<Sql> Store::take_idle() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Sql> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void Store::keep_idle(std::unique_ptr<Sql> connection) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(connection));
}

// They lead to the same server or the same files, and each would cost a call to find that out. But
// SQLite's can be asked at no cost, and on a full disk could not be made again.
void Store::drop_idle() {
  while (std::unique_ptr<Sql> connection = take_idle()) {
    if (dialect_ == Dialect::kSqlite && connection->run("BEGIN") && connection->run("ROLLBACK")) {
      keep_idle(std::move(connection));
      return;
    }
  }
}

}  // namespace reprise
