#include "service/register/opening.h"

#include <cstdlib>
#include <filesystem>

namespace reprise {
namespace {

// Only its owner can enter it. It goes, with all that it holds, when the last pointer to it does.
Result<std::shared_ptr<const std::string>> make_scratch_folder() {
  std::error_code reported_below;
  std::string path = std::filesystem::temp_directory_path(reported_below) / "reprise-XXXXXX";
  if (reported_below || mkdtemp(path.data()) == nullptr)
    return fail_with(ErrorCode::kUnavailable, "cannot make a folder under TMPDIR");
  return std::shared_ptr<const std::string>(new std::string(path), [](const std::string* folder) {
    std::error_code ignored;
    std::filesystem::remove_all(*folder, ignored);
    delete folder;
  });
}

Result<int64_t> copy_table(Sql& from, Sql& to, const TableOutline& table) {
  REPRISE_LET(const int64_t taken, to.run(cat("SELECT 1 FROM ", table.name, " LIMIT 1")));
  if (taken != 0) {
    return fail_with(ErrorCode::kRefused, "the store to be written is not empty: it has ",
                     table.name);
  }
  std::string insert;
  Result<int64_t> written = 0;
  REPRISE_LET(const int64_t rows, from.run(cat("SELECT * FROM ", table.name), {}, [&](Row row) {
    if (insert.empty()) {
      for (size_t i = 1; i <= row.size(); ++i)
        insert += i == 1 ? cat("INSERT INTO ", table.name, " VALUES ($1") : cat(", $", i);
      insert += ')';
    }
    if (written) written = to.execute(insert, row, {});
  }));
  REPRISE_TRY(written);
  if (to.dialect() == Dialect::kPostgres && table.is_numbered) {
    REPRISE_TRY(to.run(cat("SELECT setval(pg_get_serial_sequence('", table.name,
                           "', 'number'), MAX(number)) FROM ", table.name)));
  }
  return rows;
}

Result<int64_t> copy_rows(Store& from, Store& to) {
  int64_t rows = 0;
  REPRISE_TRY(from.read([&](Sql& source) {
    return to.write([&](Sql& target) -> Status {
      REPRISE_LET(const size_t version, tables_version(source));
      REPRISE_TRY(make_tables(target, version));
      for (const TableOutline& table : tables_of(version)) {
        REPRISE_LET(const int64_t copied, copy_table(source, target, table));
        rows += copied;
      }
      return {};
    });
  }));
  return rows;
}

// Tables before version 3 left what was deleted in the file's free pages.
Status erase_free_pages(const Connector& connector) {
  REPRISE_LET(const std::unique_ptr<Sql> sql, connector.connect());
  if (sql->dialect() != Dialect::kSqlite) return {};
  REPRISE_TRY(sql->run("PRAGMA temp_store = FILE"));
  REPRISE_TRY(at(sql->run("VACUUM"),
                 "rewriting the file for this release, which needs free space of twice its size"));
  return {};
}

Result<std::unique_ptr<Store>> open_migrated_copy(Store& old, StoreOptions options,
                                                  GameMigration game) {
  REPRISE_LET(const std::shared_ptr<const std::string> folder, make_scratch_folder());
  REPRISE_LET(const Connector writer,
              sqlite_connector(*folder + "/register.db", {StoreAccess::kCreate, options.timeout}));
  REPRISE_LET(const std::unique_ptr<Store> copy, Store::connect(writer));
  REPRISE_TRY(copy_rows(old, *copy));
  REPRISE_TRY(copy->write([&](Sql& sql) { return migrate(sql, game); }));
  return Store::connect({options, [folder, connect = writer.connect] { return connect(); }});
}

Failure no_register() { return fail_with(ErrorCode::kNotFound, "the store holds no register"); }

}  // namespace

Result<std::unique_ptr<Store>> open_store(Connector connector, GameMigration game) {
  REPRISE_LET(std::unique_ptr<Store> store, Store::connect(connector));
  REPRISE_LET(const size_t version, store->get<size_t>(tables_version));
  if (version == kTablesVersion) return store;
  if (connector.options.access == StoreAccess::kRead)
    return version == 0 ? no_register() : open_migrated_copy(*store, connector.options, game);
  // First, so that it is tried again if it fails.
  if (version == 1 || version == 2) REPRISE_TRY(erase_free_pages(connector));
  REPRISE_TRY(store->write([&](Sql& sql) { return migrate(sql, game); }));
  return store;
}

Result<int64_t> copy_store(const Connector& from, const Connector& to, GameMigration game) {
  REPRISE_LET(std::unique_ptr<Store> source, at(Store::connect(from), "FROM"));
  REPRISE_LET(const size_t version, at(source->get<size_t>(tables_version), "FROM"));
  if (version == 0) return at(Result<int64_t>(no_register()), "FROM");
  REPRISE_LET(const std::unique_ptr<Store> target, at(Store::connect(to), "TO"));
  REPRISE_LET(const size_t made, at(target->get<size_t>(tables_version), "TO"));
  if (made > version) {
    REPRISE_LET(source, open_migrated_copy(*source, from.options, game));
  }
  return copy_rows(*source, *target);
}

}  // namespace reprise
