#include "tests/bench/load/scratch_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <iostream>
#include <thread>

#include "reprise/testing.h"

namespace reprise::bench {
namespace {

using test::must;

constexpr std::chrono::minutes kLongestWait(10);
constexpr StoreOptions kPatient{StoreAccess::kCreate, kLongestWait};

std::unique_ptr<Sql> connection_to(const std::string& url) {
  return must(must(connector_for(url, kPatient)).connect());
}

}  // namespace

ScratchStore::ScratchStore(const std::string& where) : name_(cat("reprise_load_", getpid())) {
  if (where == "sqlite") {
    folder_ = std::filesystem::temp_directory_path() / name_;
    if (!std::filesystem::create_directory(folder_))
      throw std::runtime_error(cat(quote(folder_.string()), " is there already"));
    url_ = "sqlite:" + (folder_ / "db").string();
    return;
  }
  if (!where.starts_with("postgres"))
    throw std::runtime_error("--store: it is sqlite or postgresql://...");
  admin_ = connection_to(where);
  if (must(admin_->run("SELECT 1 WHERE current_setting('fsync') = 'off'")) != 0)
    std::cerr << "This PostgreSQL has fsync off, so these commits are not durable.\n";
  must(admin_->run(cat("CREATE DATABASE ", name_)));
  url_ = cat(where, where.find('?') == std::string::npos ? '?' : '&', "dbname=", name_);
  cleaner_ = connection_to(url_);
  watchers_process_ = static_cast<pid_t>(must(watcher().number("SELECT pg_backend_pid()")));
}

ScratchStore::~ScratchStore() {
  watcher_.reset();
  cleaner_.reset();
  std::error_code ignored;
  if (is_postgres()) {
    static_cast<void>(admin_->run(cat("DROP DATABASE ", name_, " WITH (FORCE)")));
  } else {
    std::filesystem::remove_all(folder_, ignored);
  }
}

Sql& ScratchStore::watcher() {
  if (!watcher_) watcher_ = connection_to(url_);
  return *watcher_;
}

Connector ScratchStore::hasty_connector() const {
  Connector usual = must(connector_for(url_, kPatient));
  if (is_postgres()) return usual;
  return {kPatient, [usual]() -> Result<std::unique_ptr<Sql>> {
            REPRISE_LET(std::unique_ptr<Sql> sql, usual.connect());
            REPRISE_TRY(sql->run("PRAGMA synchronous = OFF"));
            REPRISE_TRY(sql->run("PRAGMA cache_size = -256000"));
            return sql;
          }};
}

void ScratchStore::come_to_rest() {
  if (is_postgres()) {
    must(cleaner_->run("VACUUM ANALYZE"));
    must(cleaner_->run("CHECKPOINT"));
    return;
  }
  const int folder = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  syncfs(folder);
  close(folder);
}

bool ScratchStore::has_log() {
  return must(watcher().run(is_postgres() ? "SELECT 1 FROM pg_tables WHERE tablename = 'log'"
                                          : "SELECT 1 FROM sqlite_schema WHERE name = 'log'")) != 0;
}

void ScratchStore::finish_deferred_work() {
  const bool settles = has_log();
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (settles && must(watcher().run("SELECT 1 FROM log LIMIT 1")) != 0) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("the server did not settle its log in ten minutes");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  if (is_postgres()) must(cleaner_->run("VACUUM"));
}

void ScratchStore::count_settlings() {
  if (!has_log()) return;
  const std::string trigger =
      "CREATE TRIGGER counting AFTER UPDATE OF settled ON players FOR EACH ROW "
      "WHEN (new.settled <> old.settled) ";
  if (is_postgres()) {
    must(
        watcher().run("CREATE SEQUENCE settlings MINVALUE 0; SELECT nextval('settlings');"
                      "CREATE FUNCTION count_one() RETURNS trigger LANGUAGE plpgsql "
                      "AS 'BEGIN PERFORM nextval(''settlings''); RETURN NULL; END';" +
                      trigger + "EXECUTE FUNCTION count_one()"));
  } else {
    must(watcher().run("CREATE TABLE settlings AS SELECT 0 AS last_value"));
    must(watcher().run(trigger + "BEGIN UPDATE settlings SET last_value = last_value + 1; END"));
  }
}

int64_t ScratchStore::settlings() {
  return has_log() ? must(watcher().number("SELECT last_value FROM settlings")) : 0;
}

Usage ScratchStore::database_usage() const {
  if (!is_postgres()) return {};
  const pid_t postmaster = parent_of(watchers_process_);
  if (postmaster == 0) throw std::runtime_error("PostgreSQL's processes cannot be seen from here");
  return usage_of_family(postmaster) - usage_of(watchers_process_);
}

int64_t ScratchStore::stored_bytes() {
  if (!is_postgres()) return must(watcher().number("SELECT SUM(pgsize) FROM dbstat"));
  must(cleaner_->run("VACUUM FULL"));
  return must(
      watcher().number("SELECT CAST(SUM(pg_total_relation_size(relid)) AS BIGINT) "
                       "FROM pg_stat_user_tables"));
}

}  // namespace reprise::bench
