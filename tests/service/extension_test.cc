// The seam, with an extension that counts each player's commits and catch-ups.
#include "service/extension.h"

#include "service/register/opening.h"
#include "service/rpc/client.h"
#include "service/rpc/server.h"
#include "tests/service/register/harness.h"
#include "visits.pb.h"

namespace reprise::test {
namespace {

using Catch::Contains;

Status run_one(Sql& sql, std::string_view statement, std::initializer_list<Datum> values = {}) {
  return sql.run(statement, values).map([](int64_t /*rows*/) {});
}

// Version 2 counts joining as a visit too.
constexpr std::array<Migration, 2> kVisitMigrations = {{
    {"CREATE TABLE visits (player TEXT PRIMARY KEY REFERENCES players, plays BIGINT NOT NULL);"},
    {"ALTER TABLE visits RENAME COLUMN plays TO visits;",
     [](Sql& sql) { return run_one(sql, "UPDATE visits SET visits = visits + 1"); }},
}};
constexpr std::array<Migration, 1> kLaterTables = {{{"CREATE TABLE notes (number {SERIAL});"}}};

class VisitHooks final : public Hooks {
 public:
  Status joined(Sql& sql, const NewHead& head) override {
    return run_one(sql, "INSERT INTO visits VALUES ($1, 1)", {head.player});
  }
  Status played(Sql& sql, const NewHead& head, std::span<const PlayedEvent> /*events*/,
                std::span<const Queued> /*delivered*/) override {
    return run_one(sql, "UPDATE visits SET visits = visits + 1 WHERE player = $1", {head.player});
  }
  Status restored(Sql& /*sql*/, const NewHead& /*head*/, uint64_t /*target*/) override {
    return fail_with(ErrorCode::kRefused, "a visit cannot be undone");
  }
  Status deleting(Sql& sql, const std::string& player) override {
    return run_one(sql, "DELETE FROM visits WHERE player = $1", {player});
  }
  Result<std::vector<std::string>> audit(Sql& sql) override {
    std::vector<std::string> faults;
    REPRISE_TRY(sql.run("SELECT player FROM visits WHERE visits < 1", {},
                        [&](Row row) { faults.push_back(row[0].text() + " has no visits"); }));
    return faults;
  }
};

Status count_visits(Register& reg, const CountVisitsRequest& request, CountVisitsResponse& reply,
                    const Call& /*call*/) {
  REPRISE_LET(const int64_t visits, reg.store->get<int64_t>([&](Sql& sql) {
    return sql.number("SELECT visits FROM visits WHERE player = $1", {request.player()});
  }));
  reply.set_visits(visits);
  return {};
}

constexpr Extension kVisits = {
    .game = "platformer",
    .migrations = kVisitMigrations,
    .make_hooks = [](Register& /*reg*/) -> std::unique_ptr<Hooks> {
      return std::make_unique<VisitHooks>();
    },
    .add_register_methods =
        [](Register& reg, Methods& methods) { methods.add(reg, count_visits, Lane::kStoreRead); }};
constexpr Extension kFirstVisits = {.game = "platformer",
                                    .migrations = std::span(kVisitMigrations).first(1),
                                    .was_in_register = true};
constexpr Extension kNotes = {.game = "mossvale", .migrations = kLaterTables};

using Extensions = std::vector<Extension>;

Connector migrating_connector(const TempStore& store, StoreAccess access = StoreAccess::kCreate) {
  Connector connector = store.connector(access);
  connector.on_migrated = [] {};
  return connector;
}

// A server of a build that has these extensions.
struct Build : Replica {
  Build(const TempStore& store, const Extensions& extensions,
        StoreAccess access = StoreAccess::kCreate) {
    must(sim.add_builtin_games());
    reg = must(open_register(sim, extensions, migrating_connector(store, access), {}, methods));
  }

  template <class Response, class Request>
  Result<Response> call(const std::string& player, Request request) {
    request.set_player(player);
    Response reply;
    REPRISE_TRY(LocalBackend(methods, pool).call(request, reply));
    return reply;
  }

  auto create(const std::string& player, const std::string& game = "platformer") {
    v1::CreatePlayerRequest request;
    request.set_game(game);
    return call<v1::CreatePlayerResponse>(player, request);
  }
  auto visit(const std::string& player) {
    v1::CatchUpRequest request;
    request.set_device("phone");
    return call<v1::CatchUpResponse>(player, request);
  }
  auto restore(const std::string& player) {
    v1::RestorePlayerRequest request;
    request.set_actor("desk");
    request.set_reason("a test");
    return call<v1::RestorePlayerResponse>(player, request);
  }
  auto remove(const std::string& player) {
    return call<v1::DeletePlayerResponse>(player, v1::DeletePlayerRequest());
  }
  uint64_t counter(const std::string& player) {
    return must(call<v1::GetSaveResponse>(player, v1::GetSaveRequest())).head().counter();
  }
  int64_t visits(const std::string& player) {
    return must(call<CountVisitsResponse>(player, CountVisitsRequest())).visits();
  }
};

std::string recorded_versions(const TempStore& store) {
  std::vector<std::string> lines;
  const TableVersions versions = must(Schema().versions_in(*store.connect()));
  lines.reserve(versions.games.size());
  for (const auto& [game, version] : versions.games) lines.push_back(cat(game, ' ', version));
  return join(lines, ", ");
}

Result<int64_t> copy_with(const Extensions& extensions, const TempStore& from,
                          const TempStore& to) {
  return copy_store(from.connector(StoreAccess::kRead), to.connector(), schema_of(extensions));
}

TEST_CASE("an extension hears of its own game's players, beside others, and its call is served") {
  const TempStore store(GENERATE(dialects()));
  Build build(store, {kNotes, kVisits});
  CHECK(recorded_versions(store) == "mossvale 1, platformer 2");
  must(build.create("ada"));
  must(build.create("bob", "mossvale"));
  for (const char* player : {"ada", "ada", "bob"}) must(build.visit(player));
  CHECK(build.visits("bob") == 0);

  const auto server = must(Server::start(build.methods, {"127.0.0.1:0", {.threads = 1}}));
  CountVisitsRequest request;
  request.set_player("ada");
  CountVisitsResponse reply;
  must(connect({server->address()})->call(request, reply));
  CHECK(reply.visits() == 3);

  // A hook's error undoes the write.
  CHECK_THAT(why(build.restore("ada")), Contains("cannot be undone"));
  CHECK(build.counter("ada") == 2);

  must(store.connect()->run("UPDATE visits SET visits = 0"));
  CHECK(join(must(build.reg->audit_game_tables()), "") == "ada has no visits");
  must(build.remove("ada"));
  CHECK(must(build.reg->audit_game_tables()).empty());
}

TEST_CASE("an extension's tables are migrated when that is asked for, and by nothing else") {
  const TempStore store(GENERATE(dialects()));
  Build old(store, {kFirstVisits});
  must(old.create("ada"));
  must(store.connect()->run("INSERT INTO visits VALUES ('ada', 5)"));

  CHECK(Build(store, {kVisits}, StoreAccess::kRead).visits("ada") == 6);
  CHECK_THAT(why(open_store(store.connector(), schema_of(Extensions{kVisits}))),
             Contains("register migrate"));
  const TempStore backup(GENERATE(dialects()));
  must(copy_with({kVisits}, store, backup));
  CHECK(recorded_versions(store) == "platformer 1");
  CHECK(recorded_versions(backup) == "platformer 1");
  CHECK(Build(backup, {kVisits}).visits("ada") == 6);
  CHECK_THAT(why(copy_with({kVisits}, backup, store)),
             Contains("TO") && Contains("register migrate"));

  must(old.reg->probe());
  for (int opened = 0; opened < 2; ++opened) CHECK(Build(store, {kVisits}).visits("ada") == 6);
  CHECK(recorded_versions(store) == "platformer 2");
  CHECK_THAT(why(old.reg->probe()), Contains("for platformer have changed to version 2"));
  CHECK_THAT(why(open_store(store.connector(), schema_of(Extensions{kFirstVisits}))),
             Contains("for platformer are at version 2, and this build knows up to 1"));
}

TEST_CASE("an extension that comes to a store later is told of the players who are there") {
  const TempStore store(GENERATE(dialects()));
  Build bare(store, {});
  must(bare.create("ada"));
  must(bare.create("bob", "mossvale"));
  CHECK(Build(store, {kVisits}, StoreAccess::kRead).counter("ada") == 0);
  CHECK(recorded_versions(store).empty());
  // Making its tables is no migration.
  must(open_store(store.connector(), schema_of(Extensions{kVisits})));

  for (int opened = 0; opened < 2; ++opened) {
    Build full(store, {kVisits});
    CHECK(full.visits("ada") == 1);
    CHECK(full.visits("bob") == 0);
  }
  // It would play on without telling the extension.
  CHECK((code_of(bare.reg->probe()) == ErrorCode::kBroken));
}

TEST_CASE("a build that lacks an extension serves other games, and leaves that one's rows whole") {
  const TempStore store(GENERATE(dialects()));
  must(Build(store, {kVisits}).create("ada"));

  Build lacking(store, {kNotes});
  must(lacking.reg->probe());
  must(lacking.create("bob", "mossvale"));
  must(lacking.visit("bob"));
  must(lacking.remove("bob"));
  const auto names_it = Contains("tables for platformer, whose server side this build lacks");
  CHECK_THAT(why(lacking.create("cy")), names_it);
  CHECK_THAT(why(lacking.visit("ada")), names_it);
  CHECK_THAT(why(lacking.restore("ada")), names_it);
  CHECK_THAT(why(lacking.remove("ada")), names_it);
  CHECK_THAT(join(must(lacking.reg->audit_game_tables()), ""), names_it);
  CHECK(lacking.counter("ada") == 0);

  const TempStore other(Dialect::kSqlite);
  CHECK_THAT(why(copy_with({kNotes}, store, other)), Contains("FROM") && names_it);
  must(open_store(other.connector()));
  CHECK_THAT(why(copy_with({kNotes}, other, store)), Contains("TO") && names_it);
  CHECK(Build(store, {kVisits, kNotes}).visits("ada") == 1);
}

TEST_CASE("the register's older versions are migrated with the tables that they included") {
  const TempStore store(GENERATE(dialects()));
  const size_t version = GENERATE(size_t{1}, size_t{2});
  Extension visits = kVisits;
  visits.was_in_register = true;
  {
    // The same player, in the columns that those versions had.
    const TempStore recent(Dialect::kSqlite);
    must(Build(recent, {}).create("ada"));
    const std::string head = must(read_player(*recent.connect(), "ada")).head_bytes;
    const auto old = must(Store::connect(store.connector()));
    must(old->write([&](Sql& sql) -> Status {
      REPRISE_TRY(
          schema_of({&visits, 1}).make_tables(sql, {version, {{"platformer", version - 1}}}));
      Result<int64_t> added = 0;
      REPRISE_TRY(recent.connect()->run(
          "SELECT id, game, joined, import_digest, hidden, writer, counter, head_hash FROM players",
          {}, [&](Row row) {
            std::vector<Datum> values(row.begin(), row.end());
            values.emplace_back(Blob{head});
            added = sql.execute(
                "INSERT INTO players (id, game, joined, import_digest, hidden, writer, counter, "
                "head_hash, head) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
                values, {});
          }));
      REPRISE_TRY(added);
      return version > 1 ? run_one(sql, "INSERT INTO visits VALUES ('ada', 5)") : Status();
    }));
  }
  if (version > 1)
    CHECK_THAT(why(open_store(store.connector())), Contains("a game that this build lacks"));
  Build build(store, {visits});
  CHECK(build.visits("ada") == std::array{1, 6}[version - 1]);
  CHECK(build.counter("ada") == 0);
  CHECK(recorded_versions(store) == "platformer 2");
  CHECK(must(store.connect()->run(
            "SELECT 1 FROM players WHERE rules_version > 0 AND LENGTH(content_hash) = 16 AND "
            "active_at = joined")) == 1);
}

TEST_CASE("a replica that is starting can read the version while another migrates the rows") {
  static const TempStore* migrating = nullptr;
  const TempStore store(GENERATE(dialects()));
  migrating = &store;
  const std::array<Migration, 2> migrations = {
      {kVisitMigrations[0], {.update_rows = [](Sql& /*sql*/) -> Status {
         REPRISE_LET(const int64_t version, stored_version(*migrating->connect()));
         return version == 2 ? Status() : fail("another connection sees version ", version);
       }}}};
  const Extension visits{.game = "platformer", .migrations = migrations, .was_in_register = true};
  must(must(Store::connect(store.connector()))->write([&](Sql& sql) {
    return schema_of({&visits, 1}).make_tables(sql, {2, {{"platformer", 1}}});
  }));
  must(open_store(migrating_connector(store), schema_of({&visits, 1})));
  CHECK(recorded_versions(store) == "platformer 2");
}

}  // namespace
}  // namespace reprise::test
