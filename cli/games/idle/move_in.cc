// `reprise register import idle OLD.sqlite`.
#include "service/games/idle/moving/move_in.h"

#include <filesystem>

#include "cli/games/idle/commands.h"
#include "service/register/opening.h"

namespace reprise::cli {
namespace {

using dealings::MoveReport;

// It is first done on a scratch copy of the store, which is all that a dry run does. So whatever
// would go wrong is known before the store is touched, or even made.
class DatabaseMove {
 public:
  DatabaseMove(App& app, const DatabaseImport& asked) : app_(app), asked_(asked) {}

  Result<Exit> run() {
    REPRISE_TRY(open_old());
    REPRISE_LET(Connector scratch, scratch_connector());
    scratch.on_migrated = [] {};
    REPRISE_LET(const bool is_done, copy_unless_done(scratch));
    if (is_done) {
      app_.json() ? print_totals(0, true)
                  : say("this database is in the store already; nothing was changed");
      return Exit::kDone;
    }
    REPRISE_LET(MoveReport report, move_into(scratch, false));
    const Status acceptable = asked_.force ? Status() : check(report);
    if (acceptable && !asked_.dry_run) {
      REPRISE_LET(const Connector store, asked_.store.connector({StoreAccess::kCreate}));
      REPRISE_LET(report, move_into(store, true));
    }
    print_notes(report.moved);
    REPRISE_TRY(Status(acceptable));
    print_summary(report);
    return Exit::kDone;
  }

 private:
  Status open_old() {
    const std::string& path = asked_.path;
    std::error_code absent;
    if (std::filesystem::equivalent(path, asked_.store.url.substr(asked_.store.url.find(':') + 1),
                                    absent))
      return fail("--store names the old database; give it a new file");
    REPRISE_TRY(InputFile::open(path));
    if (!is_sqlite_file(path)) return fail(printable(path), ": it is not a SQLite database");
    return read_old().map_error([](Error error) {
      // It is read as a store is, but the owner's is not at fault.
      replace_all(error.message, "the store failed: ", "");
      return Error(error.code, std::move(error.message));
    });
  }

  Status read_old() {
    REPRISE_LET(Connector connector,
                sqlite_connector(asked_.path, {.access = StoreAccess::kRead, .frozen = true}));
    REPRISE_LET(database_, Store::connect(std::move(connector)));
    REPRISE_LET(old_, at(database_->get<dealings::OldRegister>(dealings::OldRegister::read),
                         printable(asked_.path)));
    return {};
  }

  // A store with no players may yet have packs.
  Result<bool> copy_unless_done(const Connector& scratch) {
    const Schema schema = schema_of(builtin_extensions());
    const Result<Connector> connector = asked_.store.connector({StoreAccess::kRead});
    const auto store =
        connector.and_then([&](const Connector& found) { return open_store(found, schema); });
    if (!store)
      return store.error().code == ErrorCode::kNotFound ? Result<bool>(false)
                                                        : Failure(store.error());
    REPRISE_LET(const bool is_done,
                (*store)->get<bool>([&](Sql& sql) { return dealings::was_moved_in(sql, old_); }));
    if (!is_done) REPRISE_TRY(copy_store(*connector, scratch, schema));
    return is_done;
  }

  Result<MoveReport> move_into(const Connector& store, bool is_kept) {
    Methods methods;
    REPRISE_LET(const std::unique_ptr<Register> reg,
                open_register(app_.sim, builtin_extensions(), store, {}, methods));
    const Call call{app_.pool};
    for (const PackRef& pack : app_.given_packs) REPRISE_TRY(put_in_force(*reg, *pack, call));
    REPRISE_LET(MoveReport report,
                at(dealings::move_in(*reg, *database_, old_, call), printable(asked_.path)));
    // It is durable whether or not this works.
    if (is_kept) static_cast<void>(reg->settle_all());
    return report;
  }

  static Status put_in_force(Register& reg, const Pack& pack, const Call& call) {
    const GameInfo& info = pack.rules.info();
    if (std::string_view(info.name) != "idle")
      return fail("--content: it is a pack of ", info.name, ", not of idle");
    REPRISE_LET(const StartingPack start, starting_pack(reg, "idle", reg.sim.clock(), false));
    if (start.context.activation != 0 && start.pack->hash == pack.hash) return {};
    v1::ActivateContentRequest request;
    request.set_game("idle");
    request.set_content_hash(pack.hash);
    request.set_rules_version(info.rules_version);
    v1::ActivateContentResponse reply;
    return rpc::activate_content(reg, request, reply, call);
  }

  [[nodiscard]] static Status check(const MoveReport& report) {
    if (!report.unreadable.empty()) {
      for (const std::string& line : report.unreadable) complain(line);
      return fail("nothing was imported, as ", counted(std::ssize(report.unreadable), "save"),
                  " cannot be read. Mend a copy of the database, or give --force to start those "
                  "players again as new heroes");
    }
    if (report.not_in_pack == 0 || report.is_pack_chosen) return {};
    return fail("nothing was imported, as the built-in pack lacks what the database names in ",
                counted(report.not_in_pack, "place"),
                ". Give your own pack with --content DIR, or give --force to drop those");
  }

  void print_notes_of(const std::string& kind, const std::string& name,
                      const dealings::Notes& notes) const {
    if (!app_.json()) {
      for (const std::string& note : notes)
        say(kind == "player" ? "" : kind + ' ', printable(name), ": ", note);
      return;
    }
    Json line = Json::object();
    line.add(kind, Json::string(printable(name)));
    Json& list = line.add("notes", Json::array());
    for (const std::string& note : notes) list.items.push_back(Json::string(note));
    print_line(line);
  }

  void print_notes(const dealings::OldRegister& moved) const {
    for (const auto& [id, user] : moved.users) print_notes_of("player", user.name, user.notes);
    for (const auto& [id, hall] : moved.halls) print_notes_of("hall", hall.name, hall.notes);
    for (const auto& [table, notes] : moved.table_notes) print_notes_of("table", table, notes);
  }

  [[nodiscard]] int64_t halls() const {
    return std::ranges::count_if(old_.halls,
                                 [](const auto& hall) { return !hall.second.members.empty(); });
  }

  void print_totals(int64_t not_in_pack, bool is_done) const {
    Json line = Json::object();
    line.add("players", Json::number(std::ssize(old_.users)));
    line.add("halls", Json::number(halls()));
    line.add("notInPack", Json::number(not_in_pack));
    line.add("alreadyImported", Json::boolean(is_done));
    print_line(line);
  }

  void print_summary(const MoveReport& report) const {
    if (app_.json()) return print_totals(report.not_in_pack, false);
    if (report.not_in_pack > 0)
      say("the pack lacks what the database names in ", counted(report.not_in_pack, "place"),
          ", listed above");
    say(counted(std::ssize(old_.users), "player"), " and ", counted(halls(), "hall"),
        asked_.dry_run ? " would be" : "", " imported, under the ",
        report.pack->source == ContentSource::kBuiltIn ? "built-in " : "", "pack ",
        report.pack->hash);
  }

  App& app_;
  const DatabaseImport& asked_;
  std::unique_ptr<Store> database_;
  dealings::OldRegister old_;
};

}  // namespace

Result<Exit> import_idle_database(App& app, const DatabaseImport& asked) {
  return DatabaseMove(app, asked).run();
}

}  // namespace reprise::cli
