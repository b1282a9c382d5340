#include "service/register/opening.h"

#include <cstdlib>
#include <filesystem>

#include "service/store/bulk.h"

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

Result<int64_t> copy_rows(Store& from, Store& to, const Schema& schema) {
  int64_t rows = 0;
  REPRISE_TRY(from.read([&](Sql& source) {
    return to.write([&](Sql& target) -> Status {
      REPRISE_LET(const TableVersions versions, schema.versions_in(source));
      REPRISE_TRY(schema.make_tables(target, versions));
      for (const TableOutline& table : schema.tables_at(versions)) {
        // A store that has been served but never used counts as empty.
        if (table.name == "heartbeat") REPRISE_TRY(target.send("DELETE FROM heartbeat"));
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
                                                  const Schema& schema) {
  REPRISE_LET(const Connector writer, scratch_connector());
  REPRISE_LET(const std::unique_ptr<Store> copy, Store::connect(writer));
  REPRISE_TRY(copy_rows(old, *copy, schema));
  REPRISE_TRY(copy->write([&](Sql& sql) { return schema.migrate(sql); }));
  return Store::connect({options, writer.connect});
}

Failure no_register() { return fail_with(ErrorCode::kNotFound, "the store holds no register"); }

Failure not_migrated() {
  return fail_with(ErrorCode::kRefused,
                   "the store's tables are an older release's, and this command would change them "
                   "for good; stop that release's servers, take a backup with `reprise register "
                   "copy`, and then run `reprise register migrate` or `reprise serve`");
}

Result<TableVersions> versions_in(Store& store, const Schema& schema) {
  return store.get<TableVersions>([&](Sql& sql) { return schema.versions_in(sql); });
}

// A copy would leave a source's unknown tables behind, and a target's out of step with its players.
Result<TableVersions> versions_to_copy(Store& store, const Schema& schema) {
  REPRISE_LET(TableVersions versions, versions_in(store, schema));
  const std::vector<std::string> unknown = schema.unknown_games(versions);
  if (unknown.empty()) return versions;
  return fail_with(ErrorCode::kRefused, "the store has tables for ", printable(join(unknown, ", ")),
                   ", whose server side this build lacks; copy it with a build that has that");
}

}  // namespace

Result<Connector> scratch_connector() {
  REPRISE_LET(const std::shared_ptr<const std::string> folder, make_scratch_folder());
  REPRISE_LET(const Connector file,
              sqlite_connector(*folder + "/register.db", {StoreAccess::kCreate}));
  return Connector{file.options, [folder, connect = file.connect] { return connect(); }};
}

Result<std::unique_ptr<Store>> open_store(Connector connector, const Schema& schema) {
  REPRISE_LET(std::unique_ptr<Store> store, Store::connect(connector));
  REPRISE_LET(const TableVersions versions, versions_in(*store, schema));
  if (!versions.is_behind(schema.newest())) return store;
  if (connector.options.access == StoreAccess::kRead)
    return versions.own == 0 ? no_register()
                             : open_migrated_copy(*store, connector.options, schema);
  const bool migrates = versions.needs_migration_to(schema.newest());
  if (migrates && !connector.on_migrated) return not_migrated();
  // First, so that it is tried again if it fails.
  if (versions.own == 1 || versions.own == 2) REPRISE_TRY(erase_free_pages(connector));
  REPRISE_TRY(store->write([&](Sql& sql) { return schema.migrate(sql); }));
  if (migrates) connector.on_migrated();
  return store;
}

Result<int64_t> copy_store(const Connector& from, const Connector& to, const Schema& schema) {
  REPRISE_LET(std::unique_ptr<Store> source, at(Store::connect(from), "FROM"));
  REPRISE_LET(const TableVersions versions, at(versions_to_copy(*source, schema), "FROM"));
  if (versions.own == 0) return at(Result<int64_t>(no_register()), "FROM");
  REPRISE_LET(const std::unique_ptr<Store> target, at(Store::connect(to), "TO"));
  REPRISE_LET(const TableVersions made, at(versions_to_copy(*target, schema), "TO"));
  if (made.needs_migration_to(versions)) return at(Result<int64_t>(not_migrated()), "TO");
  if (versions.is_behind(made)) {
    REPRISE_LET(source, open_migrated_copy(*source, from.options, schema));
  }
  return copy_rows(*source, *target, schema);
}

}  // namespace reprise
