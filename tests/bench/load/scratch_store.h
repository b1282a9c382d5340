// An empty store for one run, and what can be seen of it from outside the server.
#pragma once

#include <filesystem>

#include "service/store/connector.h"
#include "tests/bench/load/process.h"

namespace reprise::bench {

class ScratchStore {
 public:
  // `where` is "sqlite", for a file in a temporary folder, or the URL of a PostgreSQL on this
  // machine, in which it makes a database of its own. Either goes with this object.
  explicit ScratchStore(const std::string& where);
  ScratchStore(const ScratchStore&) = delete;
  ScratchStore& operator=(const ScratchStore&) = delete;
  ~ScratchStore();

  [[nodiscard]] const std::string& url() const { return url_; }
  // For making players. On SQLite it does not sync.
  [[nodiscard]] Connector hasty_connector() const;
  // Leaves the database and the disk no work from before the timing.
  void come_to_rest();

  // Waits until the server has settled every commit, and PostgreSQL has cleared the dead rows.
  void finish_deferred_work();
  // From here on. The store keeps no trace of them, so this adds a trigger.
  void count_settlings();
  // Of players. It is 0 if the server has no log to settle.
  [[nodiscard]] int64_t settlings();

  // Of all of PostgreSQL's processes, but for the one that answers this object's questions.
  [[nodiscard]] Usage database_usage() const;
  // Of tables and indexes, free pages not counted.
  [[nodiscard]] int64_t stored_bytes();

 private:
  [[nodiscard]] bool is_postgres() const { return admin_ != nullptr; }
  Sql& watcher();
  bool has_log();

  std::string name_;
  std::string url_;
  std::filesystem::path folder_;
  std::unique_ptr<Sql> admin_;  // To the database that `where` names.
  std::unique_ptr<Sql> watcher_;
  std::unique_ptr<Sql> cleaner_;
  pid_t watchers_process_ = 0;
};

}  // namespace reprise::bench
