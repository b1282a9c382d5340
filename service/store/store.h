// Transactions on SQLite or PostgreSQL. A connection that fails is dropped and the next call
// makes another, so the store recovers by itself when its disk or its server does.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/store/connector.h"
#include "service/store/group_commit.h"
#include "service/store/stall_guard.h"

namespace reprise {

class Store {
 public:
  using Work = std::function<Status(Sql&)>;
  using Attempt = std::function<Result<bool>(Sql&)>;

  // Takes the tables as they are. `open_store` also brings them up to date.
  static Result<std::unique_ptr<Store>> connect(Connector connector);

  // Sees one snapshot throughout.
  Status read(const Work& work);

  // All of it or none. By the time it returns it is durable, and so is all that it saw, even if it
  // changed nothing. After ErrorCode::kUnavailable it may be either. On PostgreSQL writes run side
  // by side, so `work` begins by locking or updating the row that guards the rest. On SQLite it may
  // run on another thread, and must not call `write`.
  Status write(const Work& work);

  // With no transaction, which spares PostgreSQL its round trips. Statements may see different
  // moments, and `work` may be run twice.
  Status glance(const Work& work);

  // Likewise for a write, which on PostgreSQL must be one statement that does no harm if it is made
  // twice. What it changed is durable when it returns; what it only saw may not be.
  Status write_at_once(const Work& work);

  // For work that returns false if it must not stand, as when another write came first. That is
  // undone, and is no error. `how` is either of the writes above.
  Result<bool> try_write(const Attempt& attempt, Status (Store::*how)(const Work&) = &Store::write);

  // Whether the store can be written now, and `check` passes within that write. It takes no lock
  // that another replica could hold.
  Status probe(const Work& check = {});

  template <class T, class Function>
  Result<T> get(Function function) {
    std::optional<T> value;
    REPRISE_TRY(read([&](Sql& sql) {
      return function(sql).map([&](auto found) { value = std::move(found); });
    }));
    return std::move(*value);
  }

 private:
  Store(Connector connector, Dialect dialect);
  Status write_unguarded(const Work& work);
  Status transact(std::string_view begin, const Work& work);
  Status run_bare(const Work& work);
  Status write_group(const GroupCommit::NextJob& next_job);
  Status conclude(std::unique_ptr<Sql>& connection, const Work& work);
  std::unique_ptr<Sql> take_idle();
  void keep_idle(std::unique_ptr<Sql> connection);
  void drop_idle();

  Connector connector_;
  Dialect dialect_;
  std::string begin_write_;  // On PostgreSQL.
  // Apart, since a missing standby stalls writes alone.
  StallGuard reads_;
  StallGuard writes_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Sql>> idle_;
  std::unique_ptr<Sql> writer_;  // SQLite's one, whose page cache its own writes keep warm.
  GroupCommit group_;
};

}  // namespace reprise
