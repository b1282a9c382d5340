// Transactions on SQLite or PostgreSQL. A connection that fails is dropped and the next call makes
// another, so the store recovers by itself when its disk or its server does.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/register/group_commit.h"
#include "service/register/sql.h"

namespace reprise {

using Connector = std::function<Result<std::unique_ptr<Sql>>()>;

// For `sqlite:FILE` or `postgresql://...`. Only `create` makes a file that is missing.
Result<Connector> connector_for(const std::string& url, bool create);

class Store {
 public:
  using Work = std::function<Status(Sql&)>;

  // Brings the tables up to this build's version.
  static Result<std::unique_ptr<Store>> open(Connector connector);

  // Sees one snapshot throughout.
  Status read(const Work& work);

  // All of it or none, and durable by the time it returns. After ErrorCode::kUnavailable it may be
  // either. On PostgreSQL writes run side by side, so `work` begins by locking or updating the row
  // that guards the rest. On SQLite it may run on another thread, and must not call `write`.
  Status write(const Work& work);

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
  Status transact(std::string_view begin, const Work& work);
  Status write_group(const GroupCommit::NextJob& next_job);

  Connector connector_;
  Dialect dialect_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Sql>> idle_;
  std::unique_ptr<Sql> writer_;  // SQLite's one, whose page cache its own writes keep warm.
  GroupCommit group_;
};

}  // namespace reprise
