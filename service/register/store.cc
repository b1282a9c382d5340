#include "service/register/store.h"

#include "service/register/tables.h"

namespace reprise {
namespace {

bool store_failed(const Status& status) {
  return !status && status.error().code == ErrorCode::kUnavailable;
}

// Runs the work in the open transaction and ends it. Drops a connection whose state is in doubt,
// which also rolls it back.
Status conclude(std::unique_ptr<Sql>& connection, const Store::Work& work) {
  Status status = work(*connection);
  if (status) status = connection->run("COMMIT").map([](int64_t /*rows*/) {});
  if (store_failed(status) || (!status && !connection->run("ROLLBACK"))) connection.reset();
  return status;
}

}  // namespace

Result<Connector> connector_for(const std::string& url, bool create) {
  constexpr std::string_view kSqlite = "sqlite:";
  if (url.starts_with("postgresql://") || url.starts_with("postgres://"))
    return Connector([url] { return connect_postgres(url); });
  const std::string path = url.starts_with(kSqlite) ? url.substr(kSqlite.size()) : "";
  if (path.empty() || path == ":memory:") return fail("a store is sqlite:FILE or postgresql://...");
  // Only the first connection may make the file. If it goes missing later, that must not pass
  // unseen.
  const auto may_create = std::make_shared<std::atomic<bool>>(create);
  return Connector(
      [path, may_create] { return connect_sqlite(path, may_create->exchange(false)); });
}

Store::Store(Connector connector, Dialect dialect)
    : connector_(std::move(connector)),
      dialect_(dialect),
      group_([this](const GroupCommit::NextJob& next_job) { return write_group(next_job); }) {}

Result<std::unique_ptr<Store>> Store::open(Connector connector) {
  REPRISE_LET(std::unique_ptr<Sql> first, connector());
  std::unique_ptr<Store> store(new Store(std::move(connector), first->dialect()));
  store->idle_.push_back(std::move(first));
  // An auditor's login may be unable to write, and then there must be nothing to do.
  REPRISE_LET(const bool current, store->get<bool>(tables_are_current));
  if (!current) REPRISE_TRY(store->write(migrate));
  return store;
}

Status Store::transact(std::string_view begin, const Work& work) {
  std::unique_ptr<Sql> connection;
  {
    const std::scoped_lock lock(mutex_);
    if (!idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  // One that has lain idle may have been cut by a restart.
  if (!connection || !connection->run(begin)) {
    REPRISE_LET(connection, connector_());
    REPRISE_TRY(connection->run(begin));
  }
  Status status = conclude(connection, work);
  const std::scoped_lock lock(mutex_);
  if (connection) idle_.push_back(std::move(connection));
  return status;
}

Status Store::read(const Work& work) {
  return transact(
      dialect_ == Dialect::kSqlite ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY",
      work);
}

// PostgreSQL groups its own commits.
Status Store::write(const Work& work) {
  return dialect_ == Dialect::kSqlite ? group_.submit(&work)
                                      : transact("BEGIN ISOLATION LEVEL READ COMMITTED", work);
}

Status Store::write_group(const GroupCommit::NextJob& next_job) {
  const Work run_all = [&](Sql& sql) -> Status {
    REPRISE_TRY(sql.run("BEGIN IMMEDIATE"));
    while (GroupCommit::Job* job = next_job()) {
      REPRISE_TRY(sql.run("SAVEPOINT job"));
      job->status = (*static_cast<const Work*>(job->work))(sql);
      if (store_failed(job->status)) return job->status;
      if (!job->status) REPRISE_TRY(sql.run("ROLLBACK TO job"));
      REPRISE_TRY(sql.run("RELEASE job"));
    }
    return {};
  };
  if (!writer_) {
    REPRISE_LET(writer_, connector_());
  }
  return conclude(writer_, run_all);
}

}  // namespace reprise
